// What the two halves of a graph share: states.c moves between its states, and handlers.c runs what
// they do meanwhile.
#ifndef BRM_EMIT_GRAPH_H
#define BRM_EMIT_GRAPH_H

#include "emit/emit.h"

#define BRM_TURN(member) BRM_THREAD_FIELD(turn.member)

typedef struct brm_graph {
    brm_node id;
    brm_context blocks;
    brm_label targets;     // one for each state, and then for success and failure
    brm_label moves;       // goes to the one that is chosen
    brm_label timers;      // one for each
    brm_label fires;       // plays those that have been found due, and returns
    brm_operand due;       // where they are listed
    brm_operand effects;   // as they were before its handlers were asked
    brm_label outermost;   // the guard above it at which a visit begins, if any
    bool has_lasting_mail; // a post or a request may outlast a step
    bool has_gotos, has_cues, has_pauses, has_post_handlers;
} brm_graph;

// The routines that run the handlers that apply in one state, or 0 where there are none. Each goes
// on to that of the state around it, and none returns once it has made a transition.
typedef struct brm_handlers {
    brm_label timers;
    brm_label cues;      // the timers that may be due as their state is entered
    brm_label pauses;    // asks the `while`s of timers
    brm_label reactions; // `on` and `when`
    brm_label updates;
    brm_label endings[2]; // of a `run`: by whether it succeeded
    bool needs_each_step; // whatever posts there are
} brm_handlers;

// Notes what kinds of handlers the graph has, and makes the code that they share.
void brm_begin_handlers(brm_emitter *e, brm_graph *graph);
// Of the state that is the assembler's node, given those of the one around it.
brm_handlers brm_emit_handlers(brm_emitter *e, const brm_graph *graph, brm_handlers outer);
// Its `enter` or `exit` blocks.
void brm_emit_blocks(brm_emitter *e, brm_clause_kind kind, brm_context blocks);
void brm_emit_timer_starts(brm_emitter *e, const brm_graph *graph);

// Takes the next transition that has been asked for, if any.
void brm_emit_next_transition(brm_emitter *e, const brm_graph *graph);

static inline void brm_call_if_any(brm_emitter *e, brm_label routine)
{
    if (routine != 0) {
        EMIT_TO(e, routine, CALL);
    }
}

#endif
