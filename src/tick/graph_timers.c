// The timers of a graph's live states.
#include "tick/expr.h"
#include "tick/graph.h"
#include "tick/graph_turn.h"

// Freezes or thaws a timer, as its `while` says.
static void gate_timer(brm_thread *thread, brm_node id)
{
    const brm_plan_node *timer = brm_node_of(thread, id);
    brm_time time = brm_load_time(thread->record, timer->state);
    if (timer->third == NULL || time == BRM_NEVER || (time >= 0 && time <= thread->call.now)) {
        return;
    }
    bool runs = (brm_judge(thread, id, timer->third).low != 0);
    if (runs != (time >= 0)) {
        time = runs ? brm_deadline(thread, -1 - time) : -1 - (time - thread->call.now);
        brm_store_time(thread->record, timer->state, time);
    }
}

bool brm_fire_earliest_timer(brm_graph_turn *t, brm_node last)
{
    brm_thread *thread = t->thread;
    brm_node earliest = BRM_NO_NODE;
    brm_time bound = thread->call.now + 1;
    brm_handlers walk = brm_handlers_of(thread, t->state, last);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        bool is_timer = handler->kind == BRM_CLAUSE_HANDLE_TIMER;
        brm_time time = is_timer ? brm_load_time(thread->record, handler->state) : BRM_NEVER;
        if (time >= 0 && time < bound) {
            bound = time;
            earliest = walk.at;
        }
    }
    if (earliest != BRM_NO_NODE) {
        brm_store_time(thread->record, brm_node_of(thread, earliest)->state, BRM_NEVER);
        brm_fire_handler(t, earliest);
    }
    return earliest != BRM_NO_NODE;
}

void brm_wake_for_timers(brm_thread *thread, brm_node state)
{
    if (!brm_has_handler(thread, state, BRM_CLAUSE_HANDLE_TIMER)) {
        return;
    }
    brm_handlers walk = brm_handlers_of(thread, state, brm_node_of(thread, state)->graph);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == BRM_CLAUSE_HANDLE_TIMER &&
            brm_load_time(thread->record, handler->state) >= 0) {
            brm_wake_by(thread, brm_load_time(thread->record, handler->state));
        }
    }
}

void brm_gate_timers(brm_graph_turn *t)
{
    brm_handlers walk = brm_handlers_of(t->thread, t->state, t->graph);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == BRM_CLAUSE_HANDLE_TIMER && t->entered > walk.at) {
            gate_timer(t->thread, walk.at);
        }
    }
}

void brm_start_timers(brm_thread *thread, brm_node state)
{
    brm_handlers walk = brm_handlers_of(thread, state, state);
    for (const brm_plan_node *handler; (handler = brm_next_handler(&walk)) != NULL;) {
        if (handler->kind == BRM_CLAUSE_HANDLE_TIMER) {
            brm_time deadline = brm_deadline(thread, brm_draw_duration(thread, walk.at));
            brm_store_time(thread->record, handler->state, deadline);
            gate_timer(thread, walk.at);
        }
    }
}
