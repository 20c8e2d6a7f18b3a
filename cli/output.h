// The file that an option names for a command's results. It may replace an earlier output of its
// kind and nothing else, so that a slip such as `--record *.brain` costs no one their work.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum cli_output_kind {
    CLI_OUTPUT_BRAIN,
    CLI_OUTPUT_RECORDING,
    CLI_OUTPUT_JUNIT,
    CLI_OUTPUT_CODE,
    CLI_OUTPUT_DEPFILE,
} cli_output_kind;

// What generated code starts with. It is also used as a regular expression.
#define CLI_CODE_MARK "// Written by `bramble build`"

// False, after printing why, if `path` holds something else or has been read by this command. Ask
// once the inputs are read. A NULL `path` is fine.
bool cli_may_replace(const char *path, cli_output_kind kind);

#endif
