// `bramble import`: gives another tool's files to the importers.
#include "bramble/import.h"

#include <dirent.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "brain.h"
#include "command.h"
#include "files.h"
#include "output.h"
#include "report.h"

enum {
    OPTION_OUTPUT,
    OPTION_FROM,
    OPTION_INSTANT,
    OPTION_CONDITIONS,
    OPTION_PROJECT,
    OPTION_STRICT,
    OPTION_REPORT,
};

typedef struct outcome {
    cli_importer *includes;
    brm_buffer brain;
    json_t *warnings;
} outcome;

static const char *find_include(void *context, const char *path, const char *from,
                                brm_source *source)
{
    return cli_import(((outcome *)context)->includes, path, from, source);
}

static bool keep_brain(void *context, const void *bytes, size_t size)
{
    return cli_append(&((outcome *)context)->brain, bytes, size);
}

static void report(void *context, const brm_diagnostic *diagnostic)
{
    cli_print_diagnostic(NULL, diagnostic);
    // A path need not be UTF-8, as JSON must; the file is then null.
    json_t *file = json_string(diagnostic->position.file);
    json_array_append_new(((outcome *)context)->warnings,
                          json_pack("{s:o?, s:i, s:i, s:o?}", "file", file, "line",
                                    (int)diagnostic->position.line, "column",
                                    (int)diagnostic->position.column, "message",
                                    json_string(diagnostic->message)));
}

static bool parse_format(const char *name, brm_import_format *format)
{
    static const char *const names[] = {
        [BRM_IMPORT_BTCPP] = "btcpp",
        [BRM_IMPORT_BEHAVIOR3] = "behavior3",
        [BRM_IMPORT_BEHAVIOR_DESIGNER] = "behavior-designer",
    };
    for (int i = BRM_IMPORT_BTCPP; name && i <= BRM_IMPORT_BEHAVIOR_DESIGNER; i++) {
        if (strcmp(name, names[i]) == 0) {
            *format = (brm_import_format)i;
            return true;
        }
    }
    return !name;
}

// Cuts `list` in place. The array ends with NULL.
static const char **split_names(char *list)
{
    const char **names = cli_must(calloc(strlen(list) + 1, sizeof *names));
    size_t count = 0;
    char *rest = NULL;
    for (char *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        names[count++] = name + strspn(name, " ");
    }
    return names;
}

static bool is_folder(const char *path)
{
    struct stat file;
    return strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

// Unity keeps copies of packages in Library.
static int is_listed(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && strcmp(entry->d_name, "Library") != 0;
}

// Adds the path of each file beneath it to `paths`. Links to folders are not followed.
static bool list_files(const char *folder, brm_buffer *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_listed, alphasort);
    if (count < 0) {
        cli_error(folder, "cannot read the folder: %s", strerror(errno));
        return false;
    }
    bool is_fine = true;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = cli_format("%s%s%s", folder, slash, entries[i]->d_name);
        struct stat file;
        if (lstat(path, &file) == 0 && S_ISDIR(file.st_mode)) {
            is_fine = is_fine && list_files(path, paths);
        } else if (stat(path, &file) == 0 && S_ISREG(file.st_mode)) {
            cli_append(paths, (void *)&path, sizeof path);
            path = NULL;
        }
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return is_fine;
}

static void print_report(brm_import_info counts, json_t *warnings)
{
    json_t *summary = cli_must(json_pack("{s:i, s:i, s:O}", "trees", (int)counts.trees,
                                         "nodes_read", (int)counts.nodes, "warnings", warnings));
    json_dumpf(summary, stdout, 0);
    putchar('\n');
    json_decref(summary);
}

static cli_exit import(const cli_args *args, brm_import_def def)
{
    outcome s = {cli_importer_create(def.source.name), {0}, cli_must(json_array())};
    def.context = &s;
    brm_import_info counts = {.size = sizeof counts};
    brm_result result = brm_import_trees(&def, &counts);
    const char *output = args->values[OPTION_OUTPUT];
    bool is_refused = result == BRM_OK && !cli_may_replace(output, CLI_OUTPUT_BRAIN);
    bool is_fine = result == BRM_OK && !is_refused;
    if (is_fine && (output || !args->values[OPTION_REPORT])) {
        is_fine = cli_replace_file(output ? output : "-", s.brain.bytes, s.brain.length);
    }
    if (args->values[OPTION_REPORT] && (is_fine || result == BRM_ERROR_BRAIN)) {
        print_report(counts, s.warnings);
    }
    json_decref(s.warnings);
    free(s.brain.bytes);
    cli_importer_destroy(s.includes);
    if (is_refused) {
        return CLI_BAD_USAGE;
    }
    return is_fine ? CLI_OK : CLI_BAD_INPUT;
}

static cli_exit import_with_names(const cli_args *args, brm_import_def def)
{
    const char *given[] = {args->values[OPTION_INSTANT], args->values[OPTION_CONDITIONS]};
    char *lists[2];
    const char **names[2];
    for (size_t i = 0; i < 2; i++) {
        lists[i] = cli_format("%s", given[i] ? given[i] : "");
        names[i] = split_names(lists[i]);
    }
    def.instant = names[0];
    def.conditions = names[1];
    cli_exit status = import(args, def);
    for (size_t i = 0; i < 2; i++) {
        free((void *)names[i]);
        free(lists[i]);
    }
    return status;
}

static cli_exit run(const cli_args *args)
{
    const char *path = args->operands[0];
    const char *output = args->values[OPTION_OUTPUT];
    brm_import_def def = {
        .size = sizeof def,
        .strict = args->values[OPTION_STRICT] != NULL,
        .include = find_include,
        .report = report,
        .write = keep_brain,
    };
    if (!parse_format(args->values[OPTION_FROM], &def.format)) {
        return cli_usage_error(args->command, "--from takes btcpp, behavior3 or behavior-designer");
    }
    if (output && strcmp(output, "-") == 0 && args->values[OPTION_REPORT]) {
        return cli_usage_error(args->command, "--report needs the standard output to itself");
    }
    const char *folder = is_folder(path) ? path : args->values[OPTION_PROJECT];
    if (folder == path && args->values[OPTION_PROJECT]) {
        return cli_usage_error(args->command, "--project goes with a file, not with a folder");
    }
    brm_buffer file = {0};
    brm_buffer paths = {0};
    bool is_read = (folder == path || cli_read_file(path, CLI_MAX_TEXT_BYTES, &file)) &&
                   (!folder || list_files(folder, &paths));
    cli_append(&paths, (void *)&(char *){NULL}, sizeof(char *));
    char **project = (char **)(void *)paths.bytes;
    def.project = folder ? (const char *const *)project : NULL;
    def.source = (brm_source){cli_file_name(path), file.bytes, file.length};
    cli_exit status = is_read ? import_with_names(args, def) : CLI_BAD_INPUT;
    for (char **each = project; *each; each++) {
        free(*each);
    }
    free(paths.bytes);
    free(file.bytes);
    return status;
}

const cli_command cli_import_command = {
    .name = "import",
    .summary = "Turn another tool's trees into a brain",
    .usage = "FILE|FOLDER [-o OUT.brain] [--project FOLDER] [--instant NAME,...] [OPTION...]",
    .details = "Reads BehaviorTree.CPP XML, Behavior3 JSON and Behavior Designer assets.\n"
               "What cannot be carried over exactly gets a warning, and a comment in the brain.\n",
    .options =
        {
            [OPTION_OUTPUT] = {"output", "FILE", "write the brain here instead of printing it",
                               'o'},
            [OPTION_FROM] = {"from", "FORMAT", "btcpp, behavior3 or behavior-designer"},
            [OPTION_INSTANT] = {"instant", "NAME,...",
                                "the actions that finish at once; others become tasks"},
            [OPTION_CONDITIONS] = {"conditions", "NAME,...", "the leaves that only ask a question"},
            [OPTION_PROJECT] = {"project", "FOLDER",
                                "where to find the trees and tasks that FILE names"},
            [OPTION_STRICT] = {"strict", NULL, "make every warning an error"},
            [OPTION_REPORT] = {"report", NULL, "print the counts and warnings as JSON"},
        },
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
