// `bramble replay`: prints a recording.
#include <inttypes.h>
#include <stdlib.h>

#include "brain.h"
#include "files.h"
#include "recording.h"
#include "report.h"

enum {
    OPTION_AGENT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_ALL,
    OPTION_AT,
    OPTION_TEST,
};

typedef struct replay {
    const char *path;
    brm_time from, to, at;
    bool shows_all, shows_tree;
    brm_node *ends; // of the nodes above the one being printed
    size_t depth;
} replay;

// Rounded up, so that giving it back to --at shows what the line says.
static void print_time(const char *before, brm_time time, int width)
{
    int64_t milliseconds = (time + BRM_MILLISECOND - 1) / BRM_MILLISECOND;
    printf("%s%*" PRId64 ".%03" PRId64 "s", before, width, milliseconds / 1000,
           milliseconds % 1000);
}

static void print_moment(void *context, const brm_moment *moment)
{
    const replay *play = context;
    if ((moment->is_notable || play->shows_all) && moment->time > play->from - BRM_MILLISECOND &&
        moment->time <= play->to) {
        print_time("", moment->time, 5);
        printf("%*s%s\n", moment->is_notable ? 2 : 4, "", moment->text);
    }
}

static void print_node(void *context, brm_node node, const brm_node_info *info, brm_status status)
{
    static const char *const words[] = {"", "running", "success", "failure"};
    replay *play = context;
    while (play->depth > 0 && play->ends[play->depth - 1] <= node) {
        play->depth--;
    }
    printf("  %-8s %*s%s", words[status], (int)play->depth * 2, "", info->text);
    printf(*info->label != '\0' ? " \"%s\"\n" : "%s\n", info->label);
    play->ends = cli_must(realloc(play->ends, (play->depth + 1) * sizeof *play->ends));
    play->ends[play->depth++] = info->end;
}

static bool play_track(replay *play, const brm_track *track)
{
    printf("%s (agent %u)", track->name, track->agent.index);
    print_time(", from ", track->from, 0);
    print_time(" to ", track->to, 0);
    puts(track->is_partial ? "; what came earlier was overwritten" : "");
    play->depth = 0;
    brm_result result = play->shows_tree ? brm_report_nodes(track, play->at, print_node, play)
                                         : brm_report_timeline(track, print_moment, play);
    if (result != BRM_OK) {
        cli_error(cli_file_name(play->path),
                  result == BRM_ERROR_TIME ? "that time is outside the recording of %s"
                                           : "memory ran out on %s",
                  track->name);
        return false;
    }
    return play->shows_tree || cli_print_thrash(track, play->from, play->to);
}

static bool play_recording(replay *play, const brm_recording *recording, const char *agent)
{
    const brm_track *track;
    if (agent != NULL) {
        track = cli_find_track(play->path, recording, agent);
        return track != NULL && play_track(play, track);
    }
    bool is_played = true;
    for (uint32_t i = 0; (track = brm_recording_track(recording, i)); i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        is_played &= play_track(play, track);
    }
    if (brm_recording_track(recording, 0) == NULL) {
        puts("no agent was recorded");
    }
    return is_played;
}

// The import is by the brain's own name, so the test belongs beside it.
static void print_import(const char *brain)
{
    fputs("import ", stdout);
    cli_print_quoted(stdout, cli_base_name(brain));
    puts("\n");
}

static bool print_test(const replay *play, const brm_track *track, const char *brain)
{
    brm_program *program = track != NULL ? cli_compile_file(brain, false) : NULL;
    if (program == NULL) {
        return false;
    }
    brm_buffer test = {0};
    char note[BRM_ANSWER_SIZE];
    const brm_test_def def = {sizeof def, program, play->from, play->to, cli_append, &test};
    brm_result result = brm_write_test(track, &def, note, sizeof note);
    if (result == BRM_OK) {
        print_import(brain);
        printf(*note != '\0' ? "# %s\n%s" : "%s%s", note, test.bytes);
    } else {
        cli_error(cli_file_name(play->path), "%s", *note != '\0' ? note : brm_result_name(result));
    }
    brm_buffer_free(&test);
    brm_program_destroy(program);
    return result == BRM_OK;
}

static cli_exit run(const cli_args *args)
{
    replay play = {.path = args->operands[0],
                   .to = BRM_TIME_MAX,
                   .shows_all = args->values[OPTION_ALL] != NULL,
                   .shows_tree = args->values[OPTION_AT] != NULL};
    if (!cli_time_option(args, OPTION_FROM, &play.from) ||
        !cli_time_option(args, OPTION_TO, &play.to) ||
        !cli_time_option(args, OPTION_AT, &play.at)) {
        return CLI_BAD_USAGE;
    }
    if (play.from > play.to) {
        return cli_usage_error(args->command, "--from is later than --to");
    }
    if (play.shows_tree &&
        (play.shows_all || args->values[OPTION_FROM] || args->values[OPTION_TO])) {
        return cli_usage_error(args->command,
                               "--at shows one moment, so --from, --to and --all do not apply");
    }
    const char *agent = args->values[OPTION_AGENT];
    const char *brain = args->values[OPTION_TEST];
    if (brain != NULL && (play.shows_all || play.shows_tree)) {
        return cli_usage_error(args->command,
                               "--test writes a test, so --at and --all do not apply");
    }
    brm_recording *recording = cli_open_recording(play.path);
    bool is_played =
        recording && (brain ? print_test(&play, cli_find_track(play.path, recording, agent), brain)
                            : play_recording(&play, recording, agent));
    brm_recording_destroy(recording);
    free(play.ends);
    return is_played ? CLI_OK : CLI_BAD_INPUT;
}

const cli_command cli_replay_command = {
    .name = "replay",
    .summary = "Play a recording, with no game present",
    .usage = "FILE [--agent A] [--from TIME] [--to TIME] [--all] [--at TIME] [--test BRAIN]",
    .details = "Prints what each agent did and what happened to it, then any thrash.\n",
    .options = {[OPTION_AGENT] = {"agent", "A", "only the agent with this name or index"},
                [OPTION_FROM] = {"from", "TIME", "skip what came before, such as 12.5s"},
                [OPTION_TO] = {"to", "TIME", "skip what came after"},
                [OPTION_ALL] = {"all", NULL, "show the thinking too: each entry, read and wake"},
                [OPTION_AT] = {"at", "TIME",
                               "show the tree at one moment, with each node's status"},
                [OPTION_TEST] = {"test", "BRAIN",
                                 "print that span of time as a test of the brain"}},
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
