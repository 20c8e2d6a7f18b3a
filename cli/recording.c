#include "recording.h"

#include <stdlib.h>
#include <string.h>

#include "../src/util/value_text.h"
#include "files.h"
#include "report.h"

#define MAX_RECORDING_BYTES ((size_t)1 << 30)
#define AGENTS_LISTED 12

brm_recording *cli_open_recording(const char *path)
{
    brm_buffer file = {0};
    if (!cli_read_file(path, MAX_RECORDING_BYTES, &file)) {
        return NULL;
    }
    char cause[BRM_ANSWER_SIZE];
    brm_recording *recording;
    brm_recording_def def = {.size = sizeof def, .bytes = file.bytes, .length = file.length};
    if (brm_recording_open(&def, &recording, cause, sizeof cause) != BRM_OK) {
        cli_error(cli_file_name(path), "%s", cause);
    }
    free(file.bytes);
    return recording;
}

static void list_agents(const brm_recording *recording)
{
    brm_buffer list = {0};
    const brm_track *track;
    for (uint32_t i = 0; i <= AGENTS_LISTED && (track = brm_recording_track(recording, i)); i++) {
        const char *name = i < AGENTS_LISTED ? track->name : "...";
        cli_append(&list, ", ", i > 0 ? 2 : 0);
        cli_append(&list, name, strlen(name));
    }
    if (list.length > 0) {
        cli_hint("--agent takes one of: %s", list.bytes);
    }
    free(list.bytes);
}

const brm_track *cli_find_track(const char *path, const brm_recording *recording, const char *agent)
{
    const brm_track *track;
    const brm_track *named = NULL;
    const brm_track *numbered = NULL;
    uint64_t index = 0;
    bool is_number = agent != NULL && cli_parse_number(agent, UINT32_MAX, &index);
    uint32_t matches = 0;
    for (uint32_t i = 0; (track = brm_recording_track(recording, i)); i++) {
        if (agent == NULL || strcmp(track->name, agent) == 0) {
            named = track;
            matches++;
        }
        numbered = is_number && track->agent.index == index ? track : numbered;
    }
    // An index that was used again means the latest agent to have it.
    if (matches == 1 || numbered != NULL) {
        return matches == 1 ? named : numbered;
    }
    if (agent == NULL) {
        cli_error(cli_file_name(path), "the recording holds %u agents", matches);
    } else if (matches > 1) {
        cli_error(cli_file_name(path), "%u agents are called `%s`", matches, agent);
        cli_hint("give its index instead, such as --agent %u", named->agent.index);
        return NULL;
    } else {
        cli_error(cli_file_name(path), "no agent called `%s` was recorded", agent);
    }
    list_agents(recording);
    return NULL;
}

static bool parse_time(const char *text, brm_time *time)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text || end != text + strspn(text, "0123456789.")) {
        return false;
    }
    brm_time unit = *end == '\0' ? BRM_SECOND : brm_time_unit(end, strlen(end));
    double scaled = number * (double)unit + 0.5;
    if (unit == 0 || scaled >= (double)BRM_TIME_MAX) {
        return false;
    }
    *time = (brm_time)scaled;
    return true;
}

bool cli_time_option(const cli_args *args, int option, brm_time *time)
{
    const char *text = args->values[option];
    if (text == NULL || parse_time(text, time)) {
        return true;
    }
    cli_usage_error(args->command, "--%s takes a time such as 12.5s, 250ms or 2min, not `%s`",
                    args->command->options[option].name, text);
    return false;
}

static void print_thrash(void *context, const brm_thrash *thrash)
{
    const brm_time *span = context;
    if (thrash->from <= span[1] && thrash->to >= span[0]) {
        printf("Thrash: %s\n", thrash->text);
    }
}

bool cli_print_thrash(const brm_track *track, brm_time from, brm_time to)
{
    brm_time span[] = {from, to};
    if (brm_report_thrash(track, print_thrash, span) != BRM_OK) {
        cli_error(NULL, "out of memory");
        return false;
    }
    return true;
}
