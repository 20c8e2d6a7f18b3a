// Entering and leaving a graph's states.
#include "tick/graph.h"
#include "tick/graph_turn.h"
#include "tick/request.h"
#include "tick/stop.h"
#include "world/log.h"
#include "world/variables.h"

static void ask(brm_graph_turn *t, uint32_t target)
{
    if (target != BRM_TARGET_NONE && t->asked <= BRM_MAX_TRANSITIONS) {
        t->targets[t->asked++] = target;
    }
}

void brm_ask_transition(brm_thread *thread, brm_node node)
{
    // The exit blocks of a graph that is being stopped have no turn to ask in.
    if (thread->graph_turn != NULL &&
        thread->graph_turn->graph == brm_node_of(thread, node)->graph) {
        ask(thread->graph_turn, brm_node_of(thread, node)->clause->target);
    }
}

static void run_blocks(brm_thread *thread, brm_node state, brm_clause_kind kind)
{
    brm_handlers walk = brm_handlers_of(thread, state, state);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == kind) {
            brm_run_block(thread, walk.at);
        }
    }
}

void brm_fire_handler(brm_graph_turn *t, brm_node handler)
{
    brm_run_block(t->thread, handler);
    ask(t, brm_node_of(t->thread, handler)->clause->target);
}

static void count_tags(brm_thread *thread, brm_node state, int32_t change)
{
    const brm_plan_node *node = brm_node_of(thread, state);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_place *tag = &node->args[i].place;
        int32_t count = brm_load_int(thread->record, tag->offset) + change;
        brm_store_int(thread->record, tag->offset, count);
        if (count == (change > 0 ? 1 : 0)) {
            brm_note_write(thread, tag->bit);
        }
    }
}

void brm_enter_state(brm_graph_turn *t, brm_node state)
{
    brm_thread *thread = t->thread;
    t->state = state;
    if (state != t->graph) {
        brm_notify_pair(thread, BRM_NOTICE_ENTER, state, BRM_NO_NODE);
    }
    count_tags(thread, state, 1);
    run_blocks(thread, state, BRM_CLAUSE_HANDLE_ENTER);
    brm_start_timers(thread, state);
}

void brm_leave_state(brm_thread *thread, brm_node state)
{
    if (!thread->call.is_discarded) {
        run_blocks(thread, state, BRM_CLAUSE_HANDLE_EXIT);
    }
    count_tags(thread, state, -1);
    brm_finish_request(thread, state, state + 1, false);
}

brm_node brm_innermost_start(const brm_thread *thread, brm_node state)
{
    for (brm_node first; (first = brm_body_of(thread, state, BRM_CLAUSE_STATE)) != BRM_NO_NODE;) {
        state = first;
    }
    return state;
}

void brm_enter_down_to(brm_graph_turn *t, brm_node state)
{
    brm_node parent = brm_node_of(t->thread, state)->parent;
    if (parent != t->state) {
        brm_enter_down_to(t, parent);
    } else if (t->entered == BRM_NO_NODE || !brm_lies_within(t->thread->plan, state, t->entered)) {
        t->entered = state;
    }
    brm_enter_state(t, state);
}

static void stop_run(brm_graph_turn *t, brm_node by)
{
    if (t->run != BRM_NO_NODE) {
        brm_stop_nodes(t->thread, t->run, BRM_STOP_TRANSITION, by);
        t->run = BRM_NO_NODE;
    }
}

static void leave_innermost(brm_graph_turn *t, brm_node by)
{
    brm_stop_node(t->thread, t->state, BRM_STOP_TRANSITION, by);
    t->state = brm_node_of(t->thread, t->state)->parent;
}

static void end_graph(brm_graph_turn *t, bool succeeds)
{
    stop_run(t, t->graph);
    while (t->state != t->graph) {
        leave_innermost(t, t->graph);
    }
    if (brm_mail_phase_of(t->thread) == BRM_MAIL_TAKEN) {
        brm_play_request(t->thread, t->graph);
        brm_finish_request(t->thread, t->graph, t->graph + 1, succeeds);
    }
    brm_leave_state(t->thread, t->graph);
    t->ending = succeeds ? BRM_SUCCESS : BRM_FAILURE;
}

static void transition(brm_graph_turn *t, brm_node target)
{
    brm_thread *thread = t->thread;
    brm_node innermost = brm_innermost_start(thread, target);
    brm_notify_pair(thread, BRM_NOTICE_TRANSITION, innermost, t->state);
    stop_run(t, target);
    while (target <= t->state || target >= brm_node_of(thread, t->state)->end) {
        leave_innermost(t, target);
    }
    if (brm_mail_phase_of(thread) == BRM_MAIL_TAKEN && t->taken == t->for_request) {
        brm_play_request(thread, target);
    }
    brm_enter_down_to(t, innermost);
}

bool brm_take_transitions(brm_graph_turn *t)
{
    brm_thread *thread = t->thread;
    bool took_any = false;
    for (; t->taken < t->asked && t->ending == BRM_READY; t->taken++, took_any = true) {
        uint32_t target = t->targets[t->taken];
        if (thread->transitions >= BRM_MAX_TRANSITIONS) {
            if (thread->transitions == BRM_MAX_TRANSITIONS) {
                brm_log_error(thread, t->state,
                              "more than %d transitions in one step; staying in `%s`. Break the "
                              "chain with an event or a delay",
                              BRM_MAX_TRANSITIONS, brm_node_of(thread, t->state)->clause->name);
            }
            thread->transitions = BRM_MAX_TRANSITIONS + 1;
            t->taken = t->asked;
            break;
        }
        thread->transitions++;
        if (target >= BRM_TARGET_FAILURE) {
            end_graph(t, target == BRM_TARGET_SUCCESS);
        } else {
            transition(t, brm_node_of(thread, t->graph)->states[target]);
        }
    }
    return took_any;
}
