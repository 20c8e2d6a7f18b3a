/// Turns other tools' behaviour trees into brain text. Link `bramble::import`.
#ifndef BRAMBLE_IMPORT_H
#define BRAMBLE_IMPORT_H

#include "program.h"

typedef enum brm_import_format {
    BRM_IMPORT_DETECT,            ///< Detect it from the content, or else the file extension.
    BRM_IMPORT_BTCPP,             ///< BehaviorTree.CPP XML, formats 3 and 4.
    BRM_IMPORT_BEHAVIOR3,         ///< A Behavior3 editor tree or project.
    BRM_IMPORT_BEHAVIOR_DESIGNER, ///< A Unity asset with JSON serialisation.
} brm_import_format;

typedef struct brm_import_def {
    size_t size;
    /// The other tool's file. If its `text` is NULL, every tree in `project` is imported.
    brm_source source;
    brm_import_format format;
    /// The names of the actions that finish at once, ending with NULL. Other actions become tasks.
    const char *const *instant;
    /// Makes every warning an error.
    bool strict;
    /// Finds the file that an `<include>` names. Default: an include is an error.
    brm_import_fn include;
    /// Receives each warning in order of position, or the error. Default: they are dropped.
    void (*report)(void *context, const brm_diagnostic *diagnostic);
    /// Receives the brain text, which is known to compile. It is not called if the import fails.
    brm_write_fn write;
    void *context;
    /// The paths of the project's files, ending with NULL. They are searched for the subtrees,
    /// external trees and C# tasks that `source` names. They are read through `include`, with "" as
    /// the importer.
    const char *const *project;
    /// The names of the leaves that are conditions, for files that do not say. It ends with NULL.
    const char *const *conditions;
    /// Supplies the import's memory, except what the XML, JSON and YAML libraries take for
    /// themselves. Default: malloc().
    brm_allocator allocator;
} brm_import_def;

/// Counts what the file itself holds. Includes are not counted, and a subtree call is one node.
typedef struct brm_import_info {
    size_t size; ///< Set it to the struct's `sizeof`.
    uint32_t trees;
    uint32_t nodes;
} brm_import_info;

/// Imports one file, or a whole project. Returns BRM_ERROR_FORMAT if a file is malformed,
/// BRM_ERROR_LIMIT if it is too big, and BRM_ERROR_BRAIN if `strict` is set and there is a warning.
/// `info` may be NULL. You may call it from any thread.
BRM_API brm_result brm_import_trees(const brm_import_def *def, brm_import_info *info);

#endif
