// `bramble trace`: its options and files.
#include <stdlib.h>
#include <string.h>

#include "../brain.h"
#include "../command.h"
#include "../files.h"
#include "../output.h"
#include "tracer.h"

enum {
    OPTION_SCRIPT,
    OPTION_RECORD,
};

static cli_exit run(const cli_args *args)
{
    const char *script_path = args->values[OPTION_SCRIPT];
    if (strcmp(script_path, "-") == 0 && strcmp(args->operands[0], "-") == 0) {
        return cli_usage_error(args->command,
                               "the brain and the script cannot both be the standard input");
    }
    const char *record_path = args->values[OPTION_RECORD];
    if (record_path && strcmp(record_path, "-") == 0) {
        return cli_usage_error(args->command, "--record needs a file: the trace takes the output");
    }
    brm_program *program = cli_compile_file(args->operands[0], false);
    brm_buffer script = {0};
    cli_exit status = CLI_BAD_INPUT;
    if (program && cli_read_file(script_path, CLI_MAX_TEXT_BYTES, &script)) {
        const cli_trace_def def = {
            .program = program,
            .script = {cli_file_name(script_path), script.bytes, script.length},
            .out = stdout,
            .record_path = record_path,
        };
        if (!cli_may_replace(record_path, CLI_OUTPUT_RECORDING)) {
            status = CLI_BAD_USAGE;
        } else if (cli_trace(&def)) {
            status = CLI_OK;
        }
    }
    free(script.bytes);
    brm_program_destroy(program);
    return status;
}

const cli_command cli_trace_command = {
    .name = "trace",
    .summary = "Run one agent with scripted leaves, and print what it does on each step",
    .usage = "BRAIN --script FILE [--record FILE]",
    .details =
        "The script is JSON, and every key but `steps` is optional:\n\n"
        "  {\"steps\": 40, \"step_ms\": 100, \"tree\": \"rabbit\", \"seed\": 0,\n"
        "   \"vars\": {\"on_fire\": {\"7\": true, \"12\": false}},\n"
        "   \"events\": {\"gohome\": [20], \"hit\": {\"3\": {\"damage\": 5}}},\n"
        "   \"leaves\": {\"run_away\": \"DDDRRSD\"}, \"sleep_ms\": {\"wander\": 250}}\n\n"
        "The posts of one step are made in written order. To mix events, write a list of posts:\n\n"
        "  \"events\": [[3, \"hit\", {\"damage\": 5}], [3, \"gohome\"], [3, \"hit\"]]\n\n"
        "A leaf has a letter for each step, and its last repeats: T or F for a condition, S or F\n"
        "for an action, and R, S, F or D (declines to start) for a task.\n\n"
        "In the output `+name` is a start, `name:R` an update or action, `-name` an interruption\n"
        "and `>name` a transition to a state.\n",
    .options = {[OPTION_SCRIPT] = {"script", "FILE", "what the game and the leaves do", 0, true},
                [OPTION_RECORD] = {"record", "FILE",
                                   "also save a recording, for `why` and `replay`"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
