// Goes through the agents that are due, page by page, and decides when each is next due.
#ifndef BRM_WORLD_SWEEP_H
#define BRM_WORLD_SWEEP_H

#include "world/world.h"

// Visits the agents that are due in the thread's range.
void brm_sweep(brm_thread *thread);
// Takes a visit that was suspended from `op` to its end, and schedules the agent.
void brm_continue_visit(brm_thread *thread, const brm_op *op);
// Bracket callbacks for an agent outside a step, with the core in BRM_FLUSHING.
void brm_begin_agent(brm_thread *thread, uint32_t index);
void brm_end_agent(brm_thread *thread);

#endif
