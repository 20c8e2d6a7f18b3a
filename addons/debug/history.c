// An agent's past. A live agent is asked through a view of the recorder, so that it and an opened
// recording are answered alike.
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define NOTICES_KEPT 8192
#define MAX_REASONS 200

void brm_history_drop_view(brm_history *history)
{
    brm_recording_destroy(history->view);
    history->view = NULL;
}

void brm_history_reset(brm_history *history)
{
    brm_history_drop_view(history);
    brm_recording_destroy(history->opened);
    brm_recorder_destroy(history->recorder);
    *history = (brm_history){0};
}

static uint32_t place_among(const brm_agent *agents, uint32_t count, brm_agent agent)
{
    uint32_t place = 0;
    while (place < count && !brm_same_agent(agents[place], agent)) {
        place++;
    }
    return place;
}

static bool is_recorded(const brm_history *history, brm_agent agent)
{
    return place_among(history->recorded, history->recorded_count, agent) <
               history->recorded_count ||
           (!brm_is_no_agent(agent) &&
            place_among(history->listed, BRM_MAX_LISTED, agent) < BRM_MAX_LISTED);
}

static bool begin_record(brm_request *request, brm_agent agent)
{
    brm_debug_session *session = request->session;
    brm_history *history = &session->history;
    if (is_recorded(history, agent)) {
        return true;
    }
    if (!brm_is_alive(session->world, agent)) {
        return brm_refuse(request, "that agent is gone, and was not being recorded");
    }
    const brm_recorder_def def = {.size = sizeof def, .capacity = NOTICES_KEPT};
    char name[BRM_NAME_SIZE];
    brm_agent_name(session, agent, name);
    brm_result result =
        history->recorder ? BRM_OK : brm_recorder_create(session->world, &def, &history->recorder);
    result = result == BRM_OK ? brm_record(history->recorder, agent, name) : result;
    return result == BRM_OK ||
           brm_refuse(request, "cannot record the agent: %s", brm_result_name(result));
}

static void forget_unless_needed(brm_history *history, brm_agent agent)
{
    if (!is_recorded(history, agent)) {
        brm_recorder_forget(history->recorder, agent);
    }
}

void brm_history_list(brm_request *request, uint32_t place, brm_agent agent)
{
    brm_history *history = &request->session->history;
    brm_agent old = history->listed[place];
    if (begin_record(request, agent)) {
        history->listed[place] = agent;
        forget_unless_needed(history, old);
    }
}

// Puts the agent first among those recorded, which may push the last one out.
static bool record(brm_request *request, brm_agent agent)
{
    brm_history *history = &request->session->history;
    if (!begin_record(request, agent)) {
        return false;
    }
    uint32_t place = place_among(history->recorded, history->recorded_count, agent);
    place -= place == BRM_MAX_RECORDED;
    brm_agent old = history->recorded[place];
    history->recorded_count += place == history->recorded_count;
    memmove(history->recorded + 1, history->recorded, place * sizeof agent);
    history->recorded[0] = agent;
    forget_unless_needed(history, old);
    return true;
}

void brm_answer_record(brm_request *request)
{
    brm_agent agent;
    for (int count = 0; count < BRM_MAX_RECORDED && *request->args != '\0'; count++) {
        if (!brm_take_agent(request, &agent) ||
            (brm_is_alive(request->session->world, agent) && !record(request, agent))) {
            return;
        }
    }
}

// To ask only for the cause of a listed thrasher pushes no one out.
static const brm_recording *recording_of(brm_request *request, brm_agent agent, bool is_chosen)
{
    brm_history *history = &request->session->history;
    if (request->session->world == NULL) {
        return history->opened;
    }
    if (history->view == NULL || !brm_same_agent(history->viewed, agent)) {
        brm_history_drop_view(history);
        history->viewed = agent;
        bool is_listed = place_among(history->listed, BRM_MAX_LISTED, agent) < BRM_MAX_LISTED;
        if ((is_listed && !is_chosen) || record(request, agent)) {
            brm_recorder_view(history->recorder, agent, &history->view);
        }
    }
    return history->view;
}

static const brm_track *take_track(brm_request *request, bool is_chosen)
{
    brm_agent agent;
    const brm_recording *recording =
        brm_take_agent(request, &agent) ? recording_of(request, agent, is_chosen) : NULL;
    const brm_track *track;
    for (uint32_t i = 0; recording && (track = brm_recording_track(recording, i)) != NULL; i++) {
        if (brm_same_agent(track->agent, agent)) {
            return track;
        }
    }
    brm_refuse(request, "there is no record of that agent");
    return NULL;
}

const brm_track *brm_take_moment(brm_request *request, brm_time *at)
{
    const brm_track *track = take_track(request, true);
    if (track == NULL || !brm_take_time(request, at)) {
        return NULL;
    }
    *at = *at < track->from ? track->from : *at > track->to ? track->to : *at;
    return track;
}

void brm_require_readable(brm_request *request, brm_result result)
{
    if (result != BRM_OK) {
        brm_refuse(request, "cannot read the record: %s", brm_result_name(result));
    }
}

static void write_node(void *out, brm_node node, const brm_node_info *info, brm_status status)
{
    (void)node;
    (void)status;
    brm_write_node(out, info);
}

typedef struct node_report {
    brm_buffer *out; // or NULL
    brm_buffer names;
} node_report;

static void write_status(void *context, brm_node node, const brm_node_info *info, brm_status status)
{
    (void)node;
    node_report *seen = context;
    brm_add_node_name(&seen->names, info);
    if (status != BRM_READY && seen->out != NULL) {
        brm_json_hex(seen->out, NULL, info->key);
        brm_buffer_add_string(seen->out, ":");
        brm_json_string(seen->out, NULL, brm_status_names[status]);
    }
}

static void write_shape(brm_buffer *out, node_report *seen)
{
    brm_json_hex(out, "shape", brm_shape_of_names(&seen->names));
    out->failed |= seen->names.failed;
    brm_buffer_free(&seen->names);
}

void brm_answer_tree(brm_request *request)
{
    brm_time at;
    const brm_track *track = brm_take_moment(request, &at);
    if (track != NULL) {
        node_report seen = {0};
        brm_json_open(request->out, "nodes", '[');
        brm_require_readable(request, brm_report_nodes(track, at, write_node, request->out));
        brm_json_close(request->out, ']');
        brm_require_readable(request, brm_report_nodes(track, at, write_status, &seen));
        write_shape(request->out, &seen);
    }
}

void brm_answer_statuses(brm_request *request)
{
    brm_time at;
    const brm_track *track = brm_take_moment(request, &at);
    if (track == NULL) {
        return;
    }
    node_report seen = {.out = request->out};
    brm_json_string(seen.out, "name", track->name);
    brm_json_number(seen.out, "from", track->from);
    brm_json_number(seen.out, "to", track->to);
    brm_json_number(seen.out, "at", at);
    brm_json_open(seen.out, "statuses", '{');
    brm_require_readable(request, brm_report_nodes(track, at, write_status, &seen));
    brm_json_close(seen.out, '}');
    write_shape(seen.out, &seen);
}

typedef struct answer {
    brm_buffer *out;
    const brm_buffer *names;
    uint32_t count;
} answer;

static void write_reason(void *context, const brm_reason *reason)
{
    static const char *const kinds[] = {"answer", "note", "choice", "branch"};
    answer *rows = context;
    const brm_node_name *name = brm_node_name_at(rows->names, reason->node);
    if (name == NULL || rows->count++ >= MAX_REASONS) {
        return;
    }
    brm_json_open(rows->out, NULL, '{');
    brm_json_string(rows->out, "kind", kinds[reason->kind]);
    brm_json_hex(rows->out, "key", name->key);
    brm_json_string(rows->out, "status", brm_status_names[reason->status]);
    if (reason->has_score) {
        brm_json_float(rows->out, "score", reason->score);
    }
    brm_json_string(rows->out, "text", reason->text);
    brm_json_close(rows->out, '}');
}

void brm_answer_why(brm_request *request)
{
    brm_time at;
    const brm_track *track = brm_take_moment(request, &at);
    uint64_t key = 0;
    bool has_key = *request->args != '\0';
    if (track == NULL || (has_key && !brm_take_key(request, &key))) {
        return;
    }
    node_report seen = {0};
    brm_require_readable(request, brm_report_nodes(track, at, write_status, &seen));
    brm_node node = has_key ? brm_find_key(&seen.names, key) : 0;
    answer rows = {request->out, &seen.names, 0};
    brm_json_open(request->out, "reasons", '[');
    if (node != BRM_NO_NODE) {
        brm_require_readable(request, brm_report_reasons(track, at, node, write_reason, &rows));
    }
    brm_json_close(request->out, ']');
    brm_json_number(request->out, "leftOut",
                    rows.count > MAX_REASONS ? rows.count - MAX_REASONS : 0);
    write_shape(request->out, &seen);
}

// With no world, the brain is the first file's, and the caller destroys `*compiled`.
static const brm_program *take_program(brm_request *request, brm_program **compiled)
{
    brm_debug_session *session = request->session;
    brm_tree tree;
    brm_tree_info info;
    if (session->world != NULL) {
        return brm_take_tree(request, &tree, &info) ? info.program : NULL;
    }
    if (session->file_count > 0 && brm_take_drafts(request)) {
        *compiled = brm_session_compile(session, &session->files[0], false, NULL);
    }
    if (*compiled == NULL) {
        brm_refuse(request, "a test needs the recorded brain with its imports, and no errors");
    }
    return *compiled;
}

void brm_answer_test(brm_request *request)
{
    brm_buffer text = {0};
    brm_program *compiled = NULL;
    brm_test_def def = {.size = sizeof def, .write = brm_buffer_add, .context = &text};
    const brm_track *track = brm_take_moment(request, &def.from);
    if (track != NULL && brm_take_time(request, &def.to)) {
        def.program = take_program(request, &compiled);
    }
    if (def.program == NULL) {
        return;
    }
    char note[BRM_ANSWER_SIZE];
    brm_result result = brm_write_test(track, &def, note, sizeof note);
    if (result != BRM_OK) {
        brm_refuse(request, "%s", *note != '\0' ? note : brm_result_name(result));
    }
    brm_json_string(request->out, "text", brm_buffer_string(&text));
    brm_json_string(request->out, "note", note);
    brm_program_destroy(compiled);
    brm_buffer_free(&text);
}

static void write_thrash(void *out, const brm_thrash *thrash)
{
    brm_json_open(out, NULL, '{');
    brm_json_number(out, "from", thrash->from);
    brm_json_number(out, "to", thrash->to);
    brm_json_number(out, "count", thrash->count);
    brm_json_string(out, "text", thrash->text);
    brm_json_close(out, '}');
}

void brm_answer_thrash(brm_request *request)
{
    const brm_track *track = take_track(request, false);
    if (track != NULL) {
        brm_json_open(request->out, "spells", '[');
        brm_require_readable(request, brm_report_thrash(track, write_thrash, request->out));
        brm_json_close(request->out, ']');
    }
}

void brm_answer_export(brm_request *request)
{
    brm_agent agent;
    if (brm_take_agent(request, &agent) && record(request, agent)) {
        brm_buffer recording = {0};
        brm_require_readable(request, brm_recorder_save(request->session->history.recorder, agent,
                                                        brm_buffer_add, &recording));
        brm_json_base64(request->out, "recording", &recording);
        brm_buffer_free(&recording);
    }
}

void brm_answer_open(brm_request *request)
{
    brm_history *history = &request->session->history;
    const brm_recording_def def = {
        .size = sizeof def, .bytes = request->payload, .length = request->payload_length};
    brm_recording *recording = NULL;
    char problem[BRM_ANSWER_SIZE] = "a session with a world opens no recording";
    if (request->session->world != NULL ||
        brm_recording_open(&def, &recording, problem, sizeof problem) != BRM_OK) {
        brm_refuse(request, "%s", problem);
        return;
    }
    brm_recording_destroy(history->opened);
    history->opened = recording;
    brm_json_open(request->out, "agents", '[');
    const brm_track *track;
    for (uint32_t i = 0; (track = brm_recording_track(recording, i)) != NULL; i++) {
        brm_json_open(request->out, NULL, '{');
        brm_json_agent(request->out, "id", track->agent);
        brm_json_string(request->out, "name", track->name);
        brm_json_close(request->out, '}');
    }
    brm_json_close(request->out, ']');
}
