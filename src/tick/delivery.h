// An agent's posts in one visit: they arrive in order, and each that has a listener gets a pass.
#ifndef BRM_TICK_DELIVERY_H
#define BRM_TICK_DELIVERY_H

#include "world/inbox.h"

// Before the step's ordinary pass.
void brm_begin_delivery(brm_thread *thread);
// After a pass: makes ready for a further one and returns true, or ends the delivery.
bool brm_next_pass(brm_thread *thread);

// Whether a post's data stays out of its event's fields until it is taken.
static inline bool brm_shows_when_taken(const brm_thread *thread, const brm_event_slot *event)
{
    return event->symbol->keep > 0 && thread->plan->event_uses[event->index].has_listener;
}

#endif
