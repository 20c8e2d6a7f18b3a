// The mailbox through which a tree asks a graph of the same agent to play a request.
#ifndef BRM_TICK_REQUEST_H
#define BRM_TICK_REQUEST_H

#include "tick/visit.h"

brm_mail_phase brm_mail_phase_of(const brm_thread *thread);
void brm_set_mail_phase(brm_thread *thread, brm_mail_phase phase);

// The tree's side.
brm_helper_test brm_request_has_ended; // sends it, if it can. The result is in `vm.status`.
brm_helper brm_withdraw_request;

// The graph's side, in the order of a turn.
brm_helper brm_offer_request;        // writes the fields of any that the graph may take now
brm_helper_test brm_handles_request; // whether that is the one that the handler names
brm_helper brm_take_request;         // before the handler's block
brm_helper brm_await_transitions;    // after it
brm_helper brm_play_request;         // in the state that a transition goes to
brm_helper brm_refuse_request;       // if no handler has taken it
brm_helper brm_finish_request; // its result, if a state from one node up to another is playing it
brm_helper brm_end_with_graph; // the graph's result

#endif
