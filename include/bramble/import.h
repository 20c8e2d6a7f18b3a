/// Turns other tools' behaviour trees into brain text. Link `bramble::import`.
#ifndef BRAMBLE_IMPORT_H
#define BRAMBLE_IMPORT_H

#include "program.h"

typedef enum brm_import_format {
    BRM_IMPORT_DETECT,            ///< From the content, or failing that the name's extension.
    BRM_IMPORT_BTCPP,             ///< BehaviorTree.CPP XML, formats 3 and 4.
    BRM_IMPORT_BEHAVIOR3,         ///< A Behavior3 editor tree or project.
    BRM_IMPORT_BEHAVIOR_DESIGNER, ///< A Unity asset with JSON serialisation.
} brm_import_format;

typedef struct brm_import_def {
    size_t size;
    /// The other tool's file. With no `text`, every tree of the `project` is imported.
    brm_source source;
    brm_import_format format;
    /// The actions that finish at once, ending with NULL. Any other becomes a task.
    const char *const *instant;
    /// Makes every warning an error.
    bool strict;
    /// Finds the file that an `<include>` names. Default: an include is an error.
    brm_import_fn include;
    /// Gets each warning, in order of position, or the error. Default: they are dropped.
    void (*report)(void *context, const brm_diagnostic *diagnostic);
    /// Gets the brain, which is known to compile. Not called if the import fails.
    brm_write_fn write;
    void *context;
    /// The paths of the project's files, ending with NULL: where to look for the subtrees, external
    /// trees and C# tasks that `source` names. They are read with `include`, from the importer "".
    const char *const *project;
    /// The leaves that only ask a question, where the file does not say; ending with NULL.
    const char *const *conditions;
} brm_import_def;

/// What the file itself holds: includes are not counted, and a call of a subtree is one node.
typedef struct brm_import_info {
    size_t size; ///< Set it to the struct's `sizeof`.
    uint32_t trees;
    uint32_t nodes;
} brm_import_info;

/// Imports one file. Gives BRM_ERROR_FORMAT if it is malformed, BRM_ERROR_LIMIT if it is too big
/// and BRM_ERROR_BRAIN if `strict` met a warning. `info` may be NULL. Safe on any thread.
BRM_API brm_result brm_import_trees(const brm_import_def *def, brm_import_info *info);

#endif
