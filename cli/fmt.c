// `bramble fmt`: rewrites brains in the standard layout.
#include <stdlib.h>
#include <string.h>

#include "brain.h"
#include "bramble/tools.h"
#include "command.h"
#include "files.h"
#include "report.h"

enum {
    OPTION_CHECK
};

static size_t first_changed_line(const brm_buffer *before, const brm_buffer *after)
{
    size_t line = 1;
    for (size_t i = 0; i < before->length && before->bytes[i] == after->bytes[i]; i++) {
        line += before->bytes[i] == '\n';
    }
    return line;
}

static bool save_or_compare(const char *path, const brm_buffer *before, const brm_buffer *after,
                            bool only_checks)
{
    bool is_same =
        before->length == after->length && memcmp(before->bytes, after->bytes, after->length) == 0;
    if (only_checks && !is_same) {
        cli_print_escaped(stdout, cli_file_name(path));
        printf(":%zu: not formatted\n", first_changed_line(before, after));
        return false;
    }
    if (only_checks || (is_same && strcmp(path, "-") != 0)) {
        return true;
    }
    if (after->length > CLI_MAX_TEXT_BYTES) {
        cli_error(cli_file_name(path), "once formatted it would be past the limit of 64 MiB");
        cli_hint("split it, and `import` the parts");
        return false;
    }
    return cli_replace_file(path, after->bytes, after->length);
}

static bool format_file(const char *path, bool only_checks)
{
    brm_buffer before;
    if (!cli_read_file(path, CLI_MAX_TEXT_BYTES, &before)) {
        return false;
    }
    brm_buffer after = {0};
    brm_compile_def def = {.size = sizeof def,
                           .source = {cli_file_name(path), before.bytes, before.length},
                           .report = cli_print_diagnostic};
    bool is_fine = cli_is_compiled(def.source.name, brm_format(&def, cli_append, &after)) &&
                   save_or_compare(path, &before, &after, only_checks);
    free(before.bytes);
    free(after.bytes);
    return is_fine;
}

static cli_exit run(const cli_args *args)
{
    cli_exit status = CLI_OK;
    for (int i = 0; i < args->operand_count; i++) {
        if (!format_file(args->operands[i], args->values[OPTION_CHECK] != NULL)) {
            status = CLI_BAD_INPUT;
        }
    }
    return status;
}

const cli_command cli_fmt_command = {
    .name = "fmt",
    .summary = "Rewrite brains in the standard layout",
    .usage = "[--check] FILE...",
    .details = "Keeps comments and line endings. A file with a syntax error is left as it is.\n"
               "The FILE - is read from the standard input and written to the standard output.\n",
    .options =
        {[OPTION_CHECK] = {"check", NULL,
                           .help = "change nothing; name each file that would change, and exit 1"}},
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .run = run,
};
