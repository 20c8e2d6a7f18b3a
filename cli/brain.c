#include "brain.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bramble/creatures.h"
#include "files.h"
#include "report.h"
#include "table.h"

struct cli_importer {
    // The compiler tells files apart by name, and one file can have many. So the first is kept.
    brm_name_table files;
    char **first_names; // by the numbers in `files`
    brm_buffer text;
    char *problem;
};

static const char *first_name(cli_importer *importer, const struct stat *file, const char *path)
{
    size_t known = importer->files.count;
    size_t number = cli_number_of(&importer->files, cli_key_of(file).text);
    if (number == known) {
        importer->first_names = cli_grow(importer->first_names, known, sizeof(char *));
        importer->first_names[number] = cli_format("%s", path);
    }
    return importer->first_names[number];
}

const char *cli_importer_file(const cli_importer *importer, size_t index)
{
    return index < importer->files.count ? importer->first_names[index] : NULL;
}

cli_importer *cli_importer_create(const char *root)
{
    cli_importer *importer = cli_must(calloc(1, sizeof *importer));
    struct stat file;
    if (stat(root, &file) == 0) {
        first_name(importer, &file, root);
    }
    return importer;
}

void cli_importer_destroy(cli_importer *importer)
{
    for (size_t i = 0; i < importer->files.count; i++) {
        free(importer->first_names[i]);
    }
    free(importer->first_names);
    cli_free_numbers(&importer->files);
    free(importer->text.bytes);
    free(importer->problem);
    free(importer);
}

static char *path_beside(const char *file, const char *path)
{
    const char *slash = strrchr(file, '/');
    if (slash && path[0] != '/') {
        return cli_format("%.*s/%s", (int)(slash - file), file, path);
    }
    // A lone dash would be read as the standard input.
    return cli_format("%s%s", strcmp(path, "-") == 0 ? "./" : "", path);
}

static const char *read_import(cli_importer *importer, const char *path, brm_source *source)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(file.st_mode)) {
        return "not a regular file";
    }
    free(importer->text.bytes);
    const char *problem = cli_try_read_file(path, CLI_MAX_TEXT_BYTES, &importer->text);
    if (!problem) {
        *source = (brm_source){first_name(importer, &file, path), importer->text.bytes,
                               importer->text.length};
    }
    return problem;
}

const char *cli_import(void *context, const char *path, const char *from, brm_source *source)
{
    if (!brm_import_creatures(NULL, path, from, source)) {
        return NULL;
    }
    cli_importer *importer = context;
    char *found = path_beside(from, path);
    const char *problem = read_import(importer, found, source);
    free(importer->problem);
    importer->problem = problem ? cli_format("%s: %s", found, problem) : NULL;
    free(found);
    return importer->problem;
}

bool cli_is_compiled(const char *name, brm_result result)
{
    if (result != BRM_OK && result != BRM_ERROR_BRAIN) {
        cli_error(name, "cannot compile the brain: %s", brm_result_name(result));
    }
    return result == BRM_OK;
}

brm_program *cli_compile_with(cli_importer *importer, brm_source source, bool lint)
{
    brm_compile_def def = {
        .size = sizeof def,
        .source = source,
        .import = cli_import,
        .report = cli_print_diagnostic,
        .context = importer,
        .lint = lint,
    };
    brm_program *program = NULL;
    cli_is_compiled(source.name, brm_compile(&def, &program));
    return program;
}

brm_program *cli_compile_source(brm_source source, bool lint)
{
    cli_importer *importer = cli_importer_create(source.name);
    brm_program *program = cli_compile_with(importer, source, lint);
    cli_importer_destroy(importer);
    return program;
}

brm_program *cli_compile_file(const char *path, bool lint)
{
    brm_buffer file;
    if (!cli_read_file(path, CLI_MAX_TEXT_BYTES, &file)) {
        return NULL;
    }
    brm_source source = {cli_file_name(path), file.bytes, file.length};
    brm_program *program = cli_compile_source(source, lint);
    free(file.bytes);
    return program;
}

bool cli_can_be_root(const brm_decl *decl)
{
    const brm_param_info *param;
    for (uint32_t i = 0; (param = brm_decl_param(decl, i)); i++) {
        if (!param->has_default && !param->is_out) {
            return false;
        }
    }
    return decl->kind == BRM_DECL_TREE || decl->kind == BRM_DECL_GRAPH;
}

bool cli_is_built_in_leaf(const brm_decl *decl)
{
    return decl->kind >= BRM_DECL_CONDITION && decl->is_imported && decl->position.file[0] == '<';
}
