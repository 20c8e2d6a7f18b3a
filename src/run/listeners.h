// The nodes that take the posts that are present: `on`, `wait_for` and a graph's handlers.
#ifndef BRM_RUN_LISTENERS_H
#define BRM_RUN_LISTENERS_H

#include "run/world.h"

const brm_op *brm_enter_on(brm_lane *lane, const brm_op *op);
const brm_op *brm_guard_on(brm_lane *lane, const brm_op *op);
void brm_fail_on(brm_lane *lane, const brm_op *op);
const brm_op *brm_enter_wait_for(brm_lane *lane, const brm_op *op);
const brm_op *brm_resume_wait_for(brm_lane *lane, const brm_op *op);
void brm_note_parallel_entered(brm_lane *lane, brm_node id);

// Begins a graph's turn, in which it handles each post at most once.
void brm_offer_posts_to_graph(brm_lane *lane, brm_node graph, bool is_entering);
// Whether the handler takes a post.
bool brm_handles_post(brm_lane *lane, brm_node handler);

// Whether the node holds, or is, a listener of a post that is present; or only an `on`.
bool brm_holds_listener(const brm_lane *lane, brm_node id);
bool brm_holds_on(const brm_lane *lane, brm_node id);

// brm_open_strand() for a further pass, which goes in only as far as there is a listener.
const brm_op *brm_reopen_strand(brm_lane *lane, brm_pc pc);

#endif
