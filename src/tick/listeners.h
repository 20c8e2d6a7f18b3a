// The nodes that take the posts that are present: `on`, `wait_for` and a graph's handlers.
#ifndef BRM_TICK_LISTENERS_H
#define BRM_TICK_LISTENERS_H

#include "world/world.h"

const brm_op *brm_enter_on(brm_thread *thread, const brm_op *op);
const brm_op *brm_guard_on(brm_thread *thread, const brm_op *op);
void brm_fail_on(brm_thread *thread, const brm_op *op);
const brm_op *brm_enter_wait_for(brm_thread *thread, const brm_op *op);
const brm_op *brm_resume_wait_for(brm_thread *thread, const brm_op *op);
void brm_note_parallel_entered(brm_thread *thread, brm_node id);

// Begins a graph's turn, in which it handles each post at most once.
void brm_offer_posts_to_graph(brm_thread *thread, brm_node graph, bool is_entering);
// Whether the handler takes a post.
bool brm_handles_post(brm_thread *thread, brm_node handler);

// Whether the node holds, or is, a listener of a post that is present; or only an `on`.
bool brm_holds_listener(const brm_thread *thread, brm_node id);
bool brm_holds_on(const brm_thread *thread, brm_node id);

// brm_open_strand() for a further pass, which goes in only as far as there is a listener.
const brm_op *brm_reopen_strand(brm_thread *thread, brm_pc pc);

#endif
