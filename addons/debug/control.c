// Pausing, stepping and breakpoints. Notices arrive when a step ends, so that is where a
// breakpoint stops the game.
#include <string.h>

#include "session.h"

#define MAX_STEPS 100000
#define NEWCOMERS_PER_POLL 4096

static const struct moment {
    const char *name;
    brm_notice_kind kind;
} moments[] = {
    {"enter", BRM_NOTICE_ENTER}, {"result", BRM_NOTICE_RESULT}, {"interrupt", BRM_NOTICE_STOP}};

#define MOMENT_COUNT (sizeof moments / sizeof *moments)

static void take_notice(void *context, const brm_notice *notice)
{
    brm_control *control = context;
    for (uint32_t i = 0; i < control->breakpoint_count && !control->has_hit; i++) {
        const brm_breakpoint *point = &control->breakpoints[i];
        if (point->when == notice->kind && point->node == notice->node &&
            point->tree.id == notice->tree.id &&
            (brm_is_no_agent(point->agent) || brm_same_agent(point->agent, notice->agent))) {
            control->hit = *point;
            control->hit.agent = notice->agent;
            control->hit_count++;
            control->has_hit = control->is_paused = true;
            control->steps_owed = 0;
        }
    }
}

// Goes on round the world, watching those agents that a breakpoint for any agent is about.
static void watch_newcomers(brm_debug_session *session, uint32_t limit)
{
    brm_control *control = &session->control;
    bool is_needed = false;
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        is_needed |= brm_is_no_agent(control->breakpoints[i].agent);
    }
    for (; is_needed && limit > 0; limit--) {
        brm_agent agent = brm_next_agent(session->world, control->newcomer_cursor);
        brm_agent_info about = {.size = sizeof about};
        control->newcomer_cursor = agent;
        if (brm_is_no_agent(agent) || brm_describe_agent(session->world, agent, &about) != BRM_OK) {
            return;
        }
        for (uint32_t i = 0; i < control->breakpoint_count; i++) {
            const brm_breakpoint *point = &control->breakpoints[i];
            if (brm_is_no_agent(point->agent) && point->tree.id == about.tree.id) {
                brm_watch(session->world, control->observer, agent, true);
            }
        }
    }
}

// A new observer is the quickest way to stop watching those that no breakpoint needs.
static brm_result watch_afresh(brm_debug_session *session)
{
    brm_control *control = &session->control;
    if (control->observer.id != 0) {
        brm_observer_remove(session->world, control->observer);
        control->observer.id = 0;
    }
    if (control->breakpoint_count == 0) {
        return BRM_OK;
    }
    brm_result result = brm_observer_add(session->world, take_notice, control, &control->observer);
    if (result != BRM_OK) {
        control->breakpoint_count = 0;
        return result;
    }
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        if (brm_is_alive(session->world, control->breakpoints[i].agent)) {
            brm_watch(session->world, control->observer, control->breakpoints[i].agent, true);
        }
    }
    control->newcomer_cursor = (brm_agent){0};
    watch_newcomers(session, UINT32_MAX);
    return BRM_OK;
}

static brm_node find_key(brm_world *world, brm_tree tree, uint64_t key)
{
    brm_node_info info = {.size = sizeof info};
    for (brm_node node = 0; brm_describe_node(world, tree, node, &info) == BRM_OK; node++) {
        if (info.key == key) {
            return node;
        }
    }
    return BRM_NO_NODE;
}

void brm_control_resolve(brm_debug_session *session)
{
    brm_control *control = &session->control;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        brm_breakpoint point = control->breakpoints[i];
        point.node = find_key(session->world, point.tree, point.key);
        if (point.node != BRM_NO_NODE) {
            control->breakpoints[kept++] = point;
        }
    }
    control->breakpoint_count = kept;
    watch_afresh(session);
}

void brm_control_reset(brm_debug_session *session)
{
    session->control = (brm_control){.observer = session->control.observer,
                                     .hit_count = session->control.hit_count};
    watch_afresh(session);
}

bool brm_control_poll(brm_debug_session *session)
{
    brm_control *control = &session->control;
    if (control->breakpoint_count > 0) {
        brm_session_notice_reloads(session);
        watch_newcomers(session, NEWCOMERS_PER_POLL);
    }
    if (control->steps_owed > 0) {
        control->steps_owed--;
        return true;
    }
    return !control->is_paused;
}

static void write_breakpoint(brm_buffer *out, const char *key, const brm_breakpoint *point)
{
    brm_json_open(out, key, '{');
    brm_json_number(out, "tree", point->tree.id);
    brm_json_hex(out, "key", point->key);
    for (size_t i = 0; i < MOMENT_COUNT; i++) {
        if (moments[i].kind == point->when) {
            brm_json_string(out, "when", moments[i].name);
        }
    }
    brm_json_agent(out, "agent", point->agent);
    brm_json_close(out, '}');
}

static void write_trees(const brm_debug_session *session, brm_buffer *out)
{
    brm_tree_info info = {.size = sizeof info};
    brm_json_open(out, "trees", '[');
    for (brm_tree tree = {1}; brm_describe_tree(session->world, tree, &info) == BRM_OK; tree.id++) {
        brm_json_open(out, NULL, '{');
        brm_json_number(out, "id", tree.id);
        brm_json_string(out, "name", info.name);
        for (uint32_t i = 0; i < session->file_count; i++) {
            if (session->files[i].program && *session->files[i].program == info.program) {
                brm_json_number(out, "file", i);
                break;
            }
        }
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

void brm_answer_world(brm_request *request)
{
    const brm_debug_session *session = request->session;
    const brm_control *control = &session->control;
    brm_buffer *out = request->out;
    brm_world_info info = {.size = sizeof info};
    brm_world_agrees(request, brm_describe_world(session->world, &info));
    brm_json_number(out, "now", brm_now(session->world));
    brm_json_number(out, "epoch", session->epoch);
    brm_json_number(out, "agents", info.agents);
    brm_json_number(out, "asleep", info.asleep);
    brm_json_number(out, "visited", info.visited);
    brm_json_number(out, "postsLost", (int64_t)info.posts_lost);
    if (session->rehearsal.step_error[0] != '\0') {
        brm_json_string(out, "stepError", session->rehearsal.step_error);
    }
    brm_json_bool(out, "isPaused", control->is_paused);
    write_trees(session, out);
    brm_json_open(out, "breakpoints", '[');
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        write_breakpoint(out, NULL, &control->breakpoints[i]);
    }
    brm_json_close(out, ']');
    brm_json_number(out, "hits", control->hit_count);
    if (control->has_hit) {
        write_breakpoint(out, "hit", &control->hit);
    }
}

void brm_answer_pause(brm_request *request)
{
    request->session->control.is_paused = true;
    request->session->control.steps_owed = 0;
}

void brm_answer_resume(brm_request *request)
{
    brm_control *control = &request->session->control;
    control->is_paused = control->has_hit = false;
    control->steps_owed = 0;
}

void brm_answer_step(brm_request *request)
{
    brm_control *control = &request->session->control;
    uint64_t count = 0;
    if (brm_take_number(request, MAX_STEPS - control->steps_owed, &count)) {
        control->is_paused = true;
        control->has_hit = false;
        control->steps_owed += (uint32_t)count;
    }
}

static bool take_breakpoint(brm_request *request, brm_breakpoint *point)
{
    brm_tree_info info;
    char when[BRM_NAME_SIZE];
    if (!brm_take_tree(request, &point->tree, &info) || !brm_take_key(request, &point->key) ||
        !brm_take_word(request, when) || !brm_take_agent(request, &point->agent)) {
        return false;
    }
    point->node = find_key(request->session->world, point->tree, point->key);
    if (point->node == BRM_NO_NODE) {
        return brm_refuse(request, "the running %s has no such node; save first", info.name);
    }
    for (size_t i = 0; i < MOMENT_COUNT; i++) {
        if (strcmp(when, moments[i].name) == 0) {
            point->when = moments[i].kind;
            return true;
        }
    }
    return brm_refuse(request, "a breakpoint is on enter, result or interrupt, not `%s`", when);
}

void brm_answer_break(brm_request *request)
{
    brm_control *control = &request->session->control;
    brm_breakpoint point = {0};
    uint64_t is_on = 0;
    if (!take_breakpoint(request, &point) || !brm_take_number(request, 1, &is_on)) {
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        const brm_breakpoint *old = &control->breakpoints[i];
        if (old->tree.id != point.tree.id || old->key != point.key || old->when != point.when ||
            !brm_same_agent(old->agent, point.agent)) {
            control->breakpoints[kept++] = *old;
        }
    }
    if (is_on && kept == BRM_MAX_BREAKPOINTS) {
        brm_refuse(request, "there can be %d breakpoints at most", BRM_MAX_BREAKPOINTS);
        return;
    }
    if (is_on) {
        control->breakpoints[kept++] = point;
    }
    control->breakpoint_count = kept;
    brm_world_agrees(request, watch_afresh(request->session));
}
