// `bramble why`: puts one question to a recording.
#include "files.h"
#include "recording.h"
#include "report.h"

// Thrash this close to the moment asked about is likely to be what the question is about.
#define NEARBY (3 * BRM_SECOND)

enum {
    OPTION_AGENT,
    OPTION_AT,
    OPTION_NODE,
};

static bool answer(const char *path, const brm_track *track, const brm_question_def *question)
{
    static char text[16 * BRM_ANSWER_SIZE];
    brm_result result = brm_explain(track, question, text, sizeof text);
    if (result != BRM_OK) {
        cli_error(cli_file_name(path), "%s", *text != '\0' ? text : "out of memory");
        if (result == BRM_ERROR_NOT_FOUND) {
            cli_hint("`bramble replay --at TIME` shows the tree");
        }
        return false;
    }
    puts(text);
    if (question->at == BRM_TIME_MAX) {
        return cli_print_thrash(track, 0, BRM_TIME_MAX);
    }
    return cli_print_thrash(track, question->at - NEARBY, question->at + NEARBY);
}

static cli_exit run(const cli_args *args)
{
    const char *path = args->operands[0];
    brm_question_def question = {sizeof question, BRM_TIME_MAX, args->values[OPTION_NODE], 0};
    if (!cli_time_option(args, OPTION_AT, &question.at)) {
        return CLI_BAD_USAGE;
    }
    brm_recording *recording = cli_open_recording(path);
    const brm_track *track =
        recording != NULL ? cli_find_track(path, recording, args->values[OPTION_AGENT]) : NULL;
    bool is_answered = track != NULL && answer(path, track, &question);
    brm_recording_destroy(recording);
    return is_answered ? CLI_OK : CLI_BAD_INPUT;
}

const cli_command cli_why_command = {
    .name = "why",
    .summary = "Say why a recorded agent did what it did, or why a node did not run",
    .usage = "FILE [--agent A] [--at TIME] [--node NAME]",
    .details = "Also points out thrash near that time; without --at, all of it.\n",
    .options = {[OPTION_AGENT] = {"agent", "A", "its name or index; needed if there are several"},
                [OPTION_AT] = {"at", "TIME", "such as 12.5s; default: the end"},
                [OPTION_NODE] = {"node", "NAME", "a node's label, name or text"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
