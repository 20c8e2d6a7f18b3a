// The mailbox through which a tree asks a graph of the same agent to play a request.
#ifndef BRM_TICK_REQUEST_H
#define BRM_TICK_REQUEST_H

#include "world/world.h"

// The tree's side.
const brm_op *brm_enter_request(brm_thread *thread, const brm_op *op);
const brm_op *brm_resume_request(brm_thread *thread, const brm_op *op);
void brm_withdraw_request(brm_thread *thread, brm_node node);

// The graph's side.
brm_mail_phase brm_mail_phase_of(const brm_thread *thread);
void brm_set_mail_phase(brm_thread *thread, brm_mail_phase phase);

// The request that a graph may take now, with its fields written; or NULL.
const brm_symbol *brm_offer_request(brm_thread *thread);

// From now on the request stands or falls with that state or graph.
void brm_play_request(brm_thread *thread, brm_node state);

// Ends the request, if a state from `first` up to `end` is playing it.
void brm_finish_request(brm_thread *thread, brm_node first, brm_node end, bool succeeds);

#endif
