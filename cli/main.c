// The `bramble` program: picks the subcommand.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "command.h"
#include "report.h"

// A row for each subcommand, in the order of the help. NAME.c defines `cli_NAME_command`.
// clang-format off
#ifdef CLI_IS_SMALL
#define COMMANDS(ROW) ROW(check) ROW(fmt) ROW(test) ROW(leaves) ROW(build)
#else
#define COMMANDS(ROW) \
    ROW(new) \
    ROW(check) \
    ROW(fmt) \
    ROW(test) \
    ROW(leaves) \
    ROW(build) \
    ROW(graph) \
    ROW(trace) \
    ROW(replay) \
    ROW(why) \
    ROW(import) \
    ROW(studio) \
    ROW(lsp)
#endif
// clang-format on

#define DECLARE(name) extern const cli_command cli_##name##_command;
#define ADDRESS(name) &cli_##name##_command,
COMMANDS(DECLARE)
static const cli_command *const commands[] = {COMMANDS(ADDRESS) NULL};

static void print_help(FILE *out)
{
    fputs("usage: bramble COMMAND [ARGUMENT...]\n\n", out);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(out, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`bramble COMMAND --help` describes one, and `bramble --version` names the release.\n"
          "Exit status: 0 for success (warnings too), 1 for bad input, 2 for bad usage.\n",
          out);
}

static cli_exit dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return CLI_BAD_USAGE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return CLI_OK;
    }
    if (strcmp(word, "--version") == 0) {
        puts("bramble " BRM_VERSION);
        return CLI_OK;
    }
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp(word, (*command)->name) == 0) {
            return cli_run_command(*command, argc - 1, argv + 1);
        }
    }
    cli_error(NULL, "unknown %s `%s`", word[0] == '-' ? "option" : "command", word);
    print_help(stderr);
    return CLI_BAD_USAGE;
}

int main(int argc, char **argv)
{
    // Messages are written in small pieces; unbuffered, each would be a system call.
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    cli_exit status = dispatch(argc, argv);
    // Commands print without checking: the stream remembers a failure.
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_error(NULL, "cannot write the output: %s", strerror(errno));
        return CLI_BAD_INPUT;
    }
    return (int)status;
}
