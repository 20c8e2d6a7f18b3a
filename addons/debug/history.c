// An agent's past. A live agent is asked through a view of the recorder, so that it and an opened
// recording are answered alike.
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define NOTICES_KEPT 8192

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

// Puts the agent first among those recorded, which may push the last one out.
static bool record(brm_request *request, brm_agent agent)
{
    brm_debug_session *session = request->session;
    brm_history *history = &session->history;
    uint32_t place = 0;
    while (place < history->recorded_count && !brm_same_agent(history->recorded[place], agent)) {
        place++;
    }
    if (place == history->recorded_count) {
        if (!brm_is_alive(session->world, agent)) {
            return brm_refuse(request, "that agent is gone, and was not being recorded");
        }
        const brm_recorder_def def = {.size = sizeof def, .capacity = NOTICES_KEPT};
        char name[BRM_NAME_SIZE];
        brm_agent_name(session, agent, name);
        brm_result result = history->recorder
                                ? BRM_OK
                                : brm_recorder_create(session->world, &def, &history->recorder);
        result = result == BRM_OK ? brm_record(history->recorder, agent, name) : result;
        if (result != BRM_OK) {
            return brm_refuse(request, "cannot record the agent: %s", brm_result_name(result));
        }
        if (place == BRM_MAX_RECORDED) {
            brm_recorder_forget(history->recorder, history->recorded[--place]);
        } else {
            history->recorded_count++;
        }
    }
    memmove(history->recorded + 1, history->recorded, place * sizeof agent);
    history->recorded[0] = agent;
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

static const brm_recording *recording_of(brm_request *request, brm_agent agent)
{
    brm_history *history = &request->session->history;
    if (request->session->world == NULL) {
        return history->opened;
    }
    if (history->view == NULL || !brm_same_agent(history->viewed, agent)) {
        brm_history_drop_view(history);
        history->viewed = agent;
        if (record(request, agent)) {
            brm_recorder_view(history->recorder, agent, &history->view);
        }
    }
    return history->view;
}

static const brm_track *take_track(brm_request *request)
{
    brm_agent agent;
    const brm_recording *recording =
        brm_take_agent(request, &agent) ? recording_of(request, agent) : NULL;
    const brm_track *track;
    for (uint32_t i = 0; recording && (track = brm_recording_track(recording, i)) != NULL; i++) {
        if (brm_same_agent(track->agent, agent)) {
            return track;
        }
    }
    brm_refuse(request, "there is no record of that agent");
    return NULL;
}

// Takes an agent and a time, which is brought within its track.
static const brm_track *take_moment(brm_request *request, brm_time *at)
{
    const brm_track *track = take_track(request);
    if (track == NULL || !brm_take_time(request, at)) {
        return NULL;
    }
    *at = *at < track->from ? track->from : *at > track->to ? track->to : *at;
    return track;
}

static void expect(brm_request *request, brm_result result)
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

void brm_answer_tree(brm_request *request)
{
    brm_time at;
    const brm_track *track = take_moment(request, &at);
    if (track != NULL) {
        brm_json_open(request->out, "nodes", '[');
        expect(request, brm_report_nodes(track, at, write_node, request->out));
        brm_json_close(request->out, ']');
    }
}

static const char *const status_names[] = {"ready", "running", "success", "failure"};

typedef struct mind {
    brm_buffer *out;
    uint64_t shape;
} mind;

static void write_status(void *context, brm_node node, const brm_node_info *info, brm_status status)
{
    mind *seen = context;
    seen->shape = seen->shape * 31 + info->key + node;
    if (status != BRM_READY) {
        brm_json_hex(seen->out, NULL, info->key);
        brm_buffer_add_string(seen->out, ":");
        brm_json_string(seen->out, NULL, status_names[status]);
    }
}

void brm_answer_mind(brm_request *request)
{
    brm_time at;
    const brm_track *track = take_moment(request, &at);
    if (track == NULL) {
        return;
    }
    mind seen = {request->out, 0};
    brm_json_string(seen.out, "name", track->name);
    brm_json_number(seen.out, "from", track->from);
    brm_json_number(seen.out, "to", track->to);
    brm_json_number(seen.out, "at", at);
    brm_json_open(seen.out, "statuses", '{');
    expect(request, brm_report_nodes(track, at, write_status, &seen));
    brm_json_close(seen.out, '}');
    brm_json_hex(seen.out, "shape", seen.shape);
}

// The nodes of the tree that an agent had at some time.
typedef struct lane {
    uint64_t key;
    brm_time since; // of its run, or -1
} lane;

static void add_lane(void *lanes, brm_node node, const brm_node_info *info, brm_status status)
{
    (void)node;
    (void)status;
    brm_buffer_add(lanes, &(lane){info->key, -1}, sizeof(lane));
}

static lane *lane_of(const brm_buffer *lanes, brm_node node)
{
    return node < lanes->length / sizeof(lane) ? (lane *)lanes->bytes + node : NULL;
}

static lane *find_lane(const brm_buffer *lanes, uint64_t key, brm_node *node)
{
    lane *found;
    for (*node = 0; (found = lane_of(lanes, *node)) != NULL && found->key != key; ++*node) {
    }
    return found;
}

void brm_answer_why(brm_request *request)
{
    brm_question_def question = {.size = sizeof question};
    const brm_track *track = take_moment(request, &question.at);
    uint64_t key = 0;
    if (track == NULL) {
        return;
    }
    char text[BRM_ANSWER_SIZE] = "This node was not in the agent's tree at that time.";
    brm_buffer lanes = {0};
    bool is_found = true;
    if (*request->args != '\0' && brm_take_key(request, &key)) {
        expect(request, brm_report_nodes(track, question.at, add_lane, &lanes));
        is_found = find_lane(&lanes, key, &question.node) != NULL;
    }
    if (is_found) {
        expect(request, brm_explain(track, &question, text, sizeof text));
    }
    brm_json_string(request->out, "text", text);
    request->out->failed |= lanes.failed;
    brm_buffer_free(&lanes);
}

typedef struct timeline {
    const brm_track *track;
    brm_time since;
    brm_buffer lanes;
    brm_buffer *runs;
    brm_buffer marks;
} timeline;

static void end_run(timeline *line, lane *node, brm_time until, const char *end)
{
    bool is_open = strcmp(end, "running") == 0;
    if (node->since >= 0 && (until > node->since || is_open) && until >= line->since) {
        brm_json_open(line->runs, NULL, '{');
        brm_json_hex(line->runs, "key", node->key);
        brm_json_number(line->runs, "from", node->since);
        brm_json_number(line->runs, "to", until);
        brm_json_string(line->runs, "end", end);
        brm_json_close(line->runs, '}');
    }
    node->since = -1;
}

// A run goes on through a reload if the new tree has its node, and the node is running there.
static void carry_lane(void *context, brm_node node, const brm_node_info *info, brm_status status)
{
    brm_buffer *old_and_new = context;
    const lane *old = status == BRM_RUNNING ? find_lane(&old_and_new[0], info->key, &node) : NULL;
    brm_buffer_add(&old_and_new[1], &(lane){info->key, old ? old->since : -1}, sizeof(lane));
}

static const char *mark_kind(brm_notice_kind kind)
{
    switch (kind) {
    case BRM_NOTICE_EVENT:
    case BRM_NOTICE_TAKE:
    case BRM_NOTICE_DROP:
        return "event";
    case BRM_NOTICE_WRITE:
        return "write";
    default:
        return "node";
    }
}

static void take_moment_of_timeline(void *context, const brm_moment *moment)
{
    timeline *line = context;
    if (moment->kind == BRM_NOTICE_TREE) {
        brm_buffer old_and_new[2] = {line->lanes, {0}};
        brm_report_nodes(line->track, moment->time, carry_lane, old_and_new);
        brm_buffer_free(&line->lanes);
        line->lanes = old_and_new[1];
    }
    lane *node = lane_of(&line->lanes, moment->node);
    if (node != NULL && moment->kind == BRM_NOTICE_ENTER) {
        node->since = moment->time;
    } else if (node != NULL && moment->kind == BRM_NOTICE_RESULT) {
        node->since = moment->since;
        end_run(line, node, moment->time, status_names[moment->status]);
    } else if (node != NULL && moment->kind == BRM_NOTICE_STOP) {
        node->since = moment->since;
        end_run(line, node, moment->time, "interrupted");
    }
    if (moment->is_notable && moment->time >= line->since) {
        brm_json_open(&line->marks, NULL, '{');
        brm_json_number(&line->marks, "at", moment->time);
        brm_json_string(&line->marks, "kind", mark_kind(moment->kind));
        brm_json_string(&line->marks, "text", moment->text);
        brm_json_close(&line->marks, '}');
    }
}

void brm_answer_timeline(brm_request *request)
{
    timeline line = {.runs = request->out};
    line.track = take_moment(request, &line.since);
    if (line.track == NULL) {
        return;
    }
    brm_json_number(line.runs, "since", line.since);
    brm_json_open(line.runs, "runs", '[');
    expect(request, brm_report_timeline(line.track, take_moment_of_timeline, &line));
    lane *open;
    for (brm_node node = 0; (open = lane_of(&line.lanes, node)) != NULL; node++) {
        end_run(&line, open, line.track->to, "running");
    }
    brm_json_close(line.runs, ']');
    brm_json_open(line.runs, "marks", '[');
    brm_buffer_add(line.runs, line.marks.bytes, line.marks.length);
    brm_json_close(line.runs, ']');
    line.runs->failed |= line.marks.failed || line.lanes.failed;
    brm_buffer_free(&line.marks);
    brm_buffer_free(&line.lanes);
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
    const brm_track *track = take_track(request);
    if (track != NULL) {
        brm_json_open(request->out, "spells", '[');
        expect(request, brm_report_thrash(track, write_thrash, request->out));
        brm_json_close(request->out, ']');
    }
}

void brm_answer_export(brm_request *request)
{
    brm_agent agent;
    if (brm_take_agent(request, &agent) && record(request, agent)) {
        brm_buffer recording = {0};
        expect(request, brm_recorder_save(request->session->history.recorder, agent, brm_buffer_add,
                                          &recording));
        brm_json_base64(request->out, "recording", &recording);
        brm_buffer_free(&recording);
    }
}

void brm_answer_open(brm_request *request)
{
    brm_history *history = &request->session->history;
    const brm_recording_def def = {
        .size = sizeof def, .bytes = request->body, .length = request->body_length};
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
