// What the files of state graphs share. A graph's innermost live state is where its strand rests,
// or above that, and each timer of a live state keeps its deadline, BRM_NEVER once it has fired, or
// while it is frozen -1 less the time that it has left.
#ifndef BRM_TICK_GRAPH_TURN_H
#define BRM_TICK_GRAPH_TURN_H

#include "tick/graph.h"
#include "tick/visit.h"

// What one graph is in the middle of.
typedef struct brm_graph_turn {
    brm_thread *thread;
    brm_node graph;
    brm_node state;   // the innermost that is live
    brm_node entered; // the outermost that the latest transition entered, if there was one
    brm_node run;     // the RUN that is running, if any
    brm_status ending;
    bool owes_posts; // a transition came before its handlers had all been offered them
    uint32_t taken, asked;
    uint32_t for_request; // which of them is the last that a request's handler asked for
    uint32_t targets[BRM_MAX_TRANSITIONS + 1];
    struct brm_graph_turn *outer;
} brm_graph_turn;

// Goes through the handlers of a state, then of each state around it, as far as `last`.
typedef struct brm_handlers {
    const brm_plan_node *nodes;
    brm_node state, last, at;
} brm_handlers;

static inline brm_handlers brm_handlers_of(const brm_thread *thread, brm_node state, brm_node last)
{
    return (brm_handlers){thread->plan->nodes, state, last, state};
}

static inline const brm_plan_node *brm_next_handler(brm_handlers *walk)
{
    const brm_plan_node *nodes = walk->nodes;
    walk->at = walk->at == walk->state ? walk->at + 1 : nodes[walk->at].end;
    while (walk->at == nodes[walk->state].end || !brm_is_handler(&nodes[walk->at])) {
        if (walk->state == walk->last) {
            return NULL;
        }
        walk->state = nodes[walk->state].parent;
        walk->at = walk->state + 1;
    }
    return &nodes[walk->at];
}

// Whether a handler of that kind applies in the state. It saves most walks.
static inline bool brm_has_handler(const brm_thread *thread, brm_node state, brm_clause_kind kind)
{
    return (brm_node_of(thread, state)->handlers & brm_handler_bit(kind)) != 0;
}

// A state's first nested state or its RUN, as `kind` says; else BRM_NO_NODE.
static inline brm_node brm_body_of(const brm_thread *thread, brm_node state, brm_clause_kind kind)
{
    const brm_plan_node *node = brm_node_of(thread, state);
    brm_node body = state + 1;
    while (body < node->end && brm_is_handler(brm_node_of(thread, body))) {
        body = brm_node_of(thread, body)->end;
    }
    return body < node->end && brm_node_of(thread, body)->kind == kind ? body : BRM_NO_NODE;
}

// graph_states.c
void brm_fire_handler(brm_graph_turn *t, brm_node handler);
void brm_enter_state(brm_graph_turn *t, brm_node state);
brm_node brm_innermost_start(const brm_thread *thread, brm_node state);
// Enters the states between the live one and `state`, outermost first.
void brm_enter_down_to(brm_graph_turn *t, brm_node state);
// Takes the transitions that have been asked for. Returns whether there were any.
bool brm_take_transitions(brm_graph_turn *t);

// graph_timers.c
// Fires the earliest timer that is due in the states up to `last`. Returns false if there is none.
bool brm_fire_earliest_timer(brm_graph_turn *t, brm_node last);
void brm_gate_timers(brm_graph_turn *t);
void brm_start_timers(brm_thread *thread, brm_node state);

#endif
