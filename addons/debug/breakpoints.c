// Breakpoints. Notices arrive when a step ends, so that is where a breakpoint stops the game.
//
// A node is entered whenever it is tried. It has *started* only if it then succeeds, is left
// running, or has a task started or an action done in it; else the try has failed.
#include <stdlib.h>
#include <string.h>

#include "../../src/util/allocator.h"
#include "session.h"

#define NEWCOMERS_PER_POLL 4096

static const char *const moment_names[] = {"start", "end", "interrupt", "try"};

static bool is_for(const brm_breakpoint *point, brm_tree tree, brm_agent agent)
{
    return point->ref.tree.id == tree.id &&
           (brm_is_no_agent(point->agent) || brm_same_agent(point->agent, agent));
}

static void reach(brm_debug_session *session, const brm_breakpoint *point, brm_break_moment moment,
                  brm_agent agent)
{
    brm_control *control = &session->control;
    if (point->when == moment && !control->has_hit &&
        brm_condition_holds(&point->condition, session->world, agent)) {
        control->hit =
            (brm_hit){{point->ref.tree, point->ref.node, point->ref.key, {0}}, moment, agent};
        control->hit_count++;
        control->has_hit = control->is_paused = true;
        control->steps_owed = 0;
    }
}

static brm_tries *tries_of(brm_control *control, brm_agent agent)
{
    if (!brm_reserve_array(&(brm_allocator){0}, &control->tries, &control->try_capacity,
                           (size_t)agent.index + 1, sizeof *control->tries)) {
        return NULL;
    }
    return &control->tries[agent.index];
}

static bool is_work(brm_world *world, const brm_notice *notice)
{
    brm_node_info info = {.size = sizeof info, .kind = ""};
    brm_describe_node(world, notice->tree, notice->node, &info);
    return strcmp(info.kind, "task") == 0 || strstr(info.kind, "action") != NULL;
}

static void take_ending(brm_debug_session *session, const brm_breakpoint *point, bool is_new,
                        bool has_worked, const brm_notice *notice)
{
    if (is_new && !has_worked && notice->status == BRM_FAILURE) {
        reach(session, point, BRM_BREAK_TRY, notice->agent);
        return;
    }
    if (is_new) {
        reach(session, point, BRM_BREAK_START, notice->agent);
    }
    reach(session, point, notice->kind == BRM_NOTICE_STOP ? BRM_BREAK_INTERRUPT : BRM_BREAK_END,
          notice->agent);
}

static void settle(brm_debug_session *session, brm_agent agent)
{
    brm_control *control = &session->control;
    if (agent.index >= control->try_capacity) {
        return;
    }
    brm_tries *tries = &control->tries[agent.index];
    for (uint32_t i = 0; tries->entered != 0 && i < control->breakpoint_count; i++) {
        if (tries->entered >> i & 1) {
            reach(session, &control->breakpoints[i], BRM_BREAK_START, agent);
        }
    }
    *tries = (brm_tries){0};
}

static void take_notice(void *context, const brm_notice *notice)
{
    brm_debug_session *session = context;
    brm_control *control = &session->control;
    brm_notice_kind kind = notice->kind;
    bool is_ending = kind == BRM_NOTICE_RESULT || kind == BRM_NOTICE_STOP;
    bool is_refusal = kind == BRM_NOTICE_DECLINE || kind == BRM_NOTICE_FORCE;
    // The game may reload and step between two polls, and node numbers are then new.
    if (kind == BRM_NOTICE_TREE && brm_has_reloaded(session)) {
        control->is_stale = true;
    } else if (kind == BRM_NOTICE_VISIT) {
        settle(session, notice->agent);
    }
    brm_tries *tries = (is_ending || is_refusal || kind == BRM_NOTICE_ENTER) && !control->has_hit &&
                               !control->is_stale
                           ? tries_of(control, notice->agent)
                           : NULL;
    if (tries == NULL) {
        return;
    }
    if (is_refusal || tries->is_at_work) {
        tries->worked |= is_refusal ? 0 : tries->entered;
        tries->is_at_work = false;
    }
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        const brm_breakpoint *point = &control->breakpoints[i];
        uint64_t bit = UINT64_C(1) << i;
        if (point->ref.node != notice->node || !is_for(point, notice->tree, notice->agent)) {
            continue;
        }
        if (is_ending) {
            take_ending(session, point, tries->entered & bit, tries->worked & bit, notice);
            tries->entered &= ~bit;
        } else if (kind == BRM_NOTICE_ENTER) {
            if (tries->entered == 0) {
                brm_buffer_add(&control->entrants, &notice->agent, sizeof notice->agent);
            }
            tries->entered |= bit;
            tries->worked &= ~bit;
        }
    }
    tries->is_at_work =
        kind == BRM_NOTICE_ENTER && tries->entered != 0 && is_work(session->world, notice);
}

void brm_settle_breakpoints(brm_debug_session *session)
{
    brm_buffer *entrants = &session->control.entrants;
    for (size_t place = 0; place < entrants->length / sizeof(brm_agent); place++) {
        settle(session, ((const brm_agent *)entrants->bytes)[place]);
    }
    brm_buffer_clear(entrants);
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
            if (is_for(&control->breakpoints[i], about.tree, agent)) {
                brm_watch(session->world, control->observer, agent, true);
            }
        }
    }
}

void brm_watch_newcomers(brm_debug_session *session)
{
    watch_newcomers(session, NEWCOMERS_PER_POLL);
}

// A new observer is the quickest way to stop watching those that nothing needs.
brm_result brm_renew_observer(brm_debug_session *session)
{
    brm_control *control = &session->control;
    if (control->observer.id != 0) {
        brm_observer_remove(session->world, control->observer);
        control->observer.id = 0;
    }
    brm_release_array(&(brm_allocator){0}, control->tries, control->try_capacity,
                      sizeof *control->tries);
    control->tries = NULL;
    control->try_capacity = 0;
    control->is_stale = false;
    brm_buffer_free(&control->entrants);
    if (control->breakpoint_count == 0 && control->force_count == 0) {
        return BRM_OK;
    }
    brm_result result = brm_observer_add(session->world, take_notice, session, &control->observer);
    for (uint32_t i = 0; result == BRM_OK && i < control->breakpoint_count + control->force_count;
         i++) {
        brm_agent agent = i < control->breakpoint_count
                              ? control->breakpoints[i].agent
                              : control->forces[i - control->breakpoint_count].agent;
        if (brm_is_alive(session->world, agent)) {
            result = brm_watch(session->world, control->observer, agent, true);
        }
    }
    control->newcomer_cursor = (brm_agent){0};
    watch_newcomers(session, result == BRM_OK ? UINT32_MAX : 0);
    return result;
}

static void free_breakpoint(brm_breakpoint *point)
{
    brm_buffer_free(&point->ref.names);
    brm_suite_destroy(point->condition.suite);
}

void brm_drop_breakpoint(brm_control *control, uint32_t index)
{
    brm_breakpoint *point = &control->breakpoints[index];
    free_breakpoint(point);
    memmove(point, point + 1, (--control->breakpoint_count - index) * sizeof *point);
}

void brm_move_breakpoints(brm_debug_session *session)
{
    brm_control *control = &session->control;
    for (uint32_t i = control->breakpoint_count; i-- > 0;) {
        brm_breakpoint *point = &control->breakpoints[i];
        bool was_hit = control->has_hit && control->hit.ref.key == point->ref.key;
        if (brm_move_node_ref(session->world, &point->ref)) {
            brm_compile_condition(&point->condition, session->world, point->ref.tree);
        }
        if (was_hit) {
            control->hit.ref.node = point->ref.node;
            control->hit.ref.key = point->ref.key;
            control->has_hit = point->ref.node != BRM_NO_NODE;
        }
        if (point->ref.node == BRM_NO_NODE) {
            brm_drop_breakpoint(control, i);
        }
    }
}

static void write_place(const brm_debug_session *session, brm_buffer *out, const brm_node_ref *ref,
                        brm_break_moment when, brm_agent agent)
{
    brm_write_node_ref(out, session->world, ref);
    brm_json_string(out, "when", moment_names[when]);
    brm_write_agent(out, session, agent);
}

void brm_write_breakpoints(const brm_debug_session *session, brm_buffer *out)
{
    const brm_control *control = &session->control;
    brm_json_open(out, "breakpoints", '[');
    for (uint32_t i = 0; i < control->breakpoint_count; i++) {
        const brm_breakpoint *point = &control->breakpoints[i];
        brm_json_open(out, NULL, '{');
        write_place(session, out, &point->ref, point->when, point->agent);
        brm_json_string(out, "condition", point->condition.text);
        brm_json_string(out, "problem", point->condition.problem);
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
    brm_json_number(out, "hits", control->hit_count);
    if (control->has_hit) {
        brm_json_open(out, "hit", '{');
        write_place(session, out, &control->hit.ref, control->hit.when, control->hit.agent);
        brm_json_close(out, '}');
    }
}

static bool take_breakpoint(brm_request *request, brm_breakpoint *point, uint64_t *is_on)
{
    brm_tree tree;
    brm_tree_info info;
    char when[BRM_NAME_SIZE];
    if (!brm_take_tree(request, &tree, &info) || !brm_take_node_ref(request, tree, &point->ref) ||
        !brm_take_word(request, when) || !brm_take_agent(request, &point->agent) ||
        !brm_take_number(request, 1, is_on)) {
        return false;
    }
    while (strcmp(when, moment_names[point->when]) != 0) {
        if (point->when++ == BRM_BREAK_TRY) {
            return brm_refuse(request, "a breakpoint is on start, end, interrupt or try, not `%s`",
                              when);
        }
    }
    if (request->payload_length >= sizeof point->condition.text) {
        return brm_refuse(request, "a condition takes %zu bytes at most",
                          sizeof point->condition.text - 1);
    }
    memcpy(point->condition.text, request->payload, request->payload_length);
    return brm_compile_condition(&point->condition, request->session->world, tree) ||
           brm_refuse(request, "%s", point->condition.problem);
}

void brm_answer_break(brm_request *request)
{
    brm_control *control = &request->session->control;
    brm_breakpoint point = {0};
    uint64_t is_on = 0;
    if (!take_breakpoint(request, &point, &is_on)) {
        free_breakpoint(&point);
        return;
    }
    for (uint32_t i = control->breakpoint_count; i-- > 0;) {
        const brm_breakpoint *old = &control->breakpoints[i];
        if (old->ref.tree.id == point.ref.tree.id && old->ref.key == point.ref.key &&
            old->when == point.when && brm_same_agent(old->agent, point.agent)) {
            brm_drop_breakpoint(control, i);
        }
    }
    if (is_on &&
        (control->breakpoint_count < BRM_MAX_BREAKPOINTS ||
         brm_refuse(request, "there can be %d breakpoints at most", BRM_MAX_BREAKPOINTS))) {
        control->breakpoints[control->breakpoint_count++] = point;
    } else {
        free_breakpoint(&point);
    }
    brm_require_ok(request, brm_renew_observer(request->session));
}
