// Compiling brain files, with their imports.
#ifndef CLI_BRAIN_H
#define CLI_BRAIN_H

#include "bramble/program.h"

// Prints the diagnostics. NULL if there were errors.
brm_program *cli_compile_file(const char *path, bool lint);

// The same for text in memory. Imports are found beside `source.name`.
brm_program *cli_compile_source(brm_source source, bool lint);

// Whether the result is BRM_OK. Prints a failure that the diagnostics have not told of.
bool cli_is_compiled(const char *name, brm_result result);

// Whether an agent can be spawned with it: a tree or graph that needs no arguments.
bool cli_can_be_root(const brm_decl *decl);
// Whether it is a leaf of a built-in import such as <creatures>, which an add-on binds.
bool cli_is_built_in_leaf(const brm_decl *decl);

// The context of cli_import(), for one compilation of the file named `root`.
typedef struct cli_importer cli_importer;
cli_importer *cli_importer_create(const char *root);
void cli_importer_destroy(cli_importer *importer);

// A brm_import_fn: a built-in name, or else a path from the importing file's folder.
const char *cli_import(void *context, const char *path, const char *from, brm_source *source);

// cli_compile_source(), with an importer that the caller can then ask for its files.
brm_program *cli_compile_with(cli_importer *importer, brm_source source, bool lint);

// The path of each file on disk that was read, the root first. NULL past the last.
const char *cli_importer_file(const cli_importer *importer, size_t index);

#endif
