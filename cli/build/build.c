// `bramble build`: its options, and the files that it writes.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../brain.h"
#include "../command.h"
#include "../files.h"
#include "../output.h"
#include "../report.h"
#include "bramble/compiled.h"
#include "csharp.h"
#include "csharp_words.h"
#include "depfile.h"
#include "header.h"

enum {
    OPTION_OUTPUT,
    OPTION_PREFIX,
    OPTION_DEPFILE,
    OPTION_CSHARP,
};

// In the order of writing. A build tool looks at the C, so a run that stops short is run again.
enum {
    HEADER,
    DEPFILE,
    CODE,
    OUTPUT_COUNT,
};

typedef struct output {
    const char *path; // NULL if it is not wanted
    cli_text text;
} output;

typedef struct job {
    const char *brain_path, *prefix;
    bool is_csharp;
    output outputs[OUTPUT_COUNT];
    cli_c_names names;
} job;

static bool is_word_character(char c)
{
    return (unsigned char)c < 0x80 && (isalnum((unsigned char)c) || c == '_');
}

static char *prefix_from(const char *code_path)
{
    const char *name = cli_base_name(code_path);
    char *prefix = cli_format("%.*s", (int)(strrchr(name, '.') - name), name);
    for (char *at = prefix; *at; at++) {
        if (!is_word_character(*at)) {
            *at = '_';
        }
    }
    return prefix;
}

// NULL if it will do.
static const char *prefix_problem(const char *prefix)
{
    for (const char *at = prefix; *at; at++) {
        if (!is_word_character(*at)) {
            return "may hold only ASCII letters, digits and `_`";
        }
    }
    if (!isalpha((unsigned char)prefix[0])) {
        return "must start with an ASCII letter";
    }
    bool is_ours = strncasecmp(prefix, "brm", 3) == 0 && (!prefix[3] || prefix[3] == '_');
    return is_ours ? "would clash with Bramble's own names" : NULL;
}

static cli_exit read_options(job *self, const cli_args *args)
{
    const char *code = args->values[OPTION_OUTPUT];
    const char *extension = strrchr(cli_base_name(code), '.');
    self->is_csharp = args->values[OPTION_CSHARP] != NULL;
    const char *wanted = self->is_csharp ? ".cs" : ".c";
    if (!extension || strcmp(extension, wanted) != 0) {
        return cli_usage_error(
            args->command, "--output takes a name that ends in `%s`, not `%s`%s", wanted, code,
            extension && strcmp(extension, ".cs") == 0 ? "; for C#, add --csharp" : "");
    }
    const char *header =
        self->is_csharp
            ? NULL
            : cli_c_keep(&self->names, cli_format("%.*s.h", (int)(extension - code), code));
    const char *depfile = args->values[OPTION_DEPFILE];
    if (depfile && (strcmp(cli_base_name(depfile), cli_base_name(code)) == 0 ||
                    (header && strcmp(cli_base_name(depfile), cli_base_name(header)) == 0))) {
        return cli_usage_error(args->command, "--depfile needs a name of its own");
    }
    const char *given = args->values[OPTION_PREFIX];
    self->prefix = given ? given : cli_c_keep(&self->names, prefix_from(code));
    const char *problem =
        (self->is_csharp ? cli_csharp_name_problem : prefix_problem)(self->prefix);
    if (problem) {
        return cli_usage_error(args->command, "the prefix `%s` %s; give another with --prefix",
                               self->prefix, problem);
    }
    self->brain_path = args->operands[0];
    self->outputs[HEADER].path = header;
    self->outputs[DEPFILE].path = depfile;
    self->outputs[CODE].path = code;
    return CLI_OK;
}

// Each output names the brain without its folder, to be the same wherever it is made.
static bool compose(job *self, const brm_program *program, const cli_importer *importer)
{
    output *outputs = self->outputs;
    const char *brain = cli_file_name(self->brain_path);
    char *banner = cli_format(CLI_CODE_MARK " from %s. Edits will be lost.\n",
                              cli_c_string(&self->names, cli_base_name(brain)));
    fputs(banner, outputs[HEADER].text.stream);
    fputs(banner, outputs[CODE].text.stream);
    free(banner);
    if (outputs[DEPFILE].path &&
        !cli_write_depfile(outputs[DEPFILE].text.stream, outputs[CODE].path, importer)) {
        return false;
    }
    if (self->is_csharp) {
        return cli_write_csharp(outputs[CODE].text.stream, program, self->prefix, &self->names);
    }
    if (!cli_write_header(outputs[HEADER].text.stream, program, self->prefix, &self->names)) {
        return false;
    }
    const char *name = cli_c_keep(&self->names, cli_format("%s_compiled", self->prefix));
    brm_result result = brm_generate_c(program, name, cli_write_stream, outputs[CODE].text.stream);
    if (result != BRM_OK) {
        cli_error(brain, "cannot write the brain as C: %s", brm_result_name(result));
    }
    return result == BRM_OK;
}

static bool is_on_disk_already(const output *wanted)
{
    struct stat file;
    brm_buffer old = {0};
    bool is_same = stat(wanted->path, &file) == 0 && S_ISREG(file.st_mode) &&
                   !cli_try_read_file(wanted->path, wanted->text.length, &old) &&
                   old.length == wanted->text.length &&
                   memcmp(old.bytes, wanted->text.bytes, old.length) == 0;
    free(old.bytes);
    return is_same;
}

static cli_exit save(const job *self)
{
    const output *outputs = self->outputs;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        if (!cli_may_replace(outputs[i].path,
                             i == DEPFILE ? CLI_OUTPUT_DEPFILE : CLI_OUTPUT_CODE)) {
            return CLI_BAD_USAGE;
        }
    }
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        // A new date on the header, or on C#, would recompile much of the game.
        bool is_costly = i == HEADER || (i == CODE && self->is_csharp && !outputs[DEPFILE].path);
        bool is_needed = outputs[i].path && !(is_costly && is_on_disk_already(&outputs[i]));
        if (is_needed &&
            !cli_replace_file(outputs[i].path, outputs[i].text.bytes, outputs[i].text.length)) {
            return CLI_BAD_INPUT;
        }
    }
    return CLI_OK;
}

static cli_exit write_outputs(job *self, const brm_program *program, const cli_importer *importer)
{
    output *outputs = self->outputs;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        cli_open_text(&outputs[i].text);
    }
    bool is_composed = compose(self, program, importer);
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        cli_close_text(&outputs[i].text);
    }
    cli_exit status = is_composed ? save(self) : CLI_BAD_INPUT;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        free(outputs[i].text.bytes);
    }
    return status;
}

static cli_exit build(job *self)
{
    brm_buffer file;
    if (!cli_read_file(self->brain_path, CLI_MAX_TEXT_BYTES, &file)) {
        return CLI_BAD_INPUT;
    }
    const brm_source source = {cli_file_name(self->brain_path), file.bytes, file.length};
    cli_importer *importer = cli_importer_create(source.name);
    brm_program *program = cli_compile_with(importer, source, false);
    cli_exit status = program ? write_outputs(self, program, importer) : CLI_BAD_INPUT;
    brm_program_destroy(program);
    cli_importer_destroy(importer);
    free(file.bytes);
    return status;
}

static cli_exit run(const cli_args *args)
{
    job self = {0};
    cli_exit status = read_options(&self, args);
    if (status == CLI_OK) {
        status = build(&self);
    }
    cli_c_names_free(&self.names);
    return status;
}

const cli_command cli_build_command = {
    .name = "build",
    .summary = "Compile a brain to C with typed ids, or write its names for C#",
    .usage = "BRAIN --output FILE [--csharp] [--prefix NAME] [--depfile FILE]",
    .details =
        "Writes FILE.c and, if its text has changed, FILE.h. Compile the first into the game,\n"
        "include the second, and call PREFIX_attach() after brm_load(). The game still loads\n"
        "the brain's text, and a tree that has been edited since is interpreted.\n\n"
        "With --csharp, writes FILE.cs: a class with the brain's trees, variables, events, types\n"
        "and leaf interfaces. The prefix is its name, and may have a namespace: Game.WolfBrain.\n",
    .options = {[OPTION_OUTPUT] = {"output", "FILE",
                                   "FILE.c, with the header beside it; or FILE.cs", 'o', true},
                [OPTION_PREFIX] = {"prefix", "NAME", "what the names start with; default: FILE"},
                [OPTION_DEPFILE] = {"depfile", "FILE",
                                    "also list the brain and its imports, for Make or Ninja"},
                [OPTION_CSHARP] = {"csharp", NULL, "write typed names and leaf interfaces in C#"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
