// Helpers for the nodes that take the posts that are present: `on`, `wait_for` and handlers.
#ifndef BRM_TICK_LISTENERS_H
#define BRM_TICK_LISTENERS_H

#include "tick/graph.h"

// The operand of these four is a register, in which an `on` keeps what it needs to give a post
// back.
brm_helper_test brm_takes_on_entry;
brm_helper_test brm_takes_while_running;
brm_helper brm_give_post_back;
brm_helper brm_note_takers; // for an `on` that takes nothing in this pass

brm_helper brm_note_parallel_entered;

// Begins a graph's turn, in which it handles each post at most once.
void brm_offer_posts_to_graph(brm_thread *thread, brm_node graph, brm_turn_cause cause);
// Whether a post is there for a handler. If so, its data shows until the next of these.
brm_helper_test brm_shows_post;
brm_helper_test brm_handles_post; // whether the handler's `if` lets it

// Whether the node holds an `on` of a post that is present.
brm_helper_test brm_holds_on;

// Whether a further pass has nothing to visit in a strand, beneath the node `above` if any. It goes
// in only as far as there is a listener.
bool brm_holds_no_listener(const brm_thread *thread, brm_pc pc, brm_node above);
brm_helper_test brm_is_passed_by; // the same, for a strand beneath the instruction's node

#endif
