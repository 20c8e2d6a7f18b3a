// Helpers for a graph's turn: its queue of transitions, and its timers. Each timer of a live state
// keeps its deadline, BRM_NEVER once it has fired, or while it is paused -1 less the time that it
// has left.
#ifndef BRM_TICK_GRAPH_H
#define BRM_TICK_GRAPH_H

#include "tick/visit.h"

typedef enum brm_turn_cause {
    BRM_GRAPH_ENTERED,
    BRM_GRAPH_RESUMED,
    BRM_NO_POSTS_OWED, // for `update` blocks, or the end of a `run`
} brm_turn_cause;

brm_helper brm_begin_turn; // the pc, and the cause

// The innermost, in the graph whose turn it is.
brm_node brm_live_state(const brm_thread *thread);

brm_helper brm_ask_transition; // the graph, and the number of the target
// Chooses the next that has been asked for, if any, and drops the calls that are under way.
brm_helper_test brm_takes_transition;

// The last operand of each is where in the ranks the timers that are due are listed.
brm_helper brm_list_due_timer; // the timer, and its number
brm_helper_test brm_chooses_due_timer;

brm_helper_test brm_may_pause_timer; // the timer
brm_helper brm_pause_timer;          // the timer, and whether it is to run

// Whether the next step could have posts or a request for the graph.
brm_helper_test brm_has_mail;

#endif
