// Places in a shared counter, or at an entity (reserve.h). Who gets one must not depend on the
// threads, so a visit that asks for a place that others may want is suspended, and goes on in agent
// order when the sweep is over.
#ifndef BRM_TICK_CLAIM_H
#define BRM_TICK_CLAIM_H

#include "tick/visit.h"

// What brm_ask_claim() leaves for a SWITCH.
enum {
    BRM_CLAIM_GRANTED,
    BRM_CLAIM_REFUSED,
    BRM_CLAIM_SUSPENDED, // it is asked again when the visit goes on
    BRM_CLAIM_STARVED,
};

brm_helper brm_ask_claim; // the `max`; and how many registers and ranks are in use
brm_helper brm_do_release;
void brm_release_claim(brm_thread *thread, brm_node id);

// After the sweep: decides the claims of the suspended visits, and takes those to their ends.
void brm_grant_claims(brm_world *world);

// For a current agent that is about to leave its group: frees its places there. Returns whether
// it has any running claim on a group's slot.
bool brm_leave_places(brm_thread *thread);

// For a current agent, with no command queued: each running claim that has no place takes one, if
// there is room. The others fail on its next step.
void brm_take_places_again(brm_thread *thread);

#endif
