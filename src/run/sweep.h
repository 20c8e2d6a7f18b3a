// Goes through the agents that are due, page by page, and decides when each is next due.
#ifndef BRM_RUN_SWEEP_H
#define BRM_RUN_SWEEP_H

#include "run/world.h"

// Visits the agents that are due in the lane's stretch.
void brm_sweep(brm_lane *lane);
// Takes a visit that was suspended from `op` to its end, and schedules the agent.
void brm_continue_visit(brm_lane *lane, const brm_op *op);
// Bracket callbacks for an agent outside a step, with the core in BRM_SETTLING.
void brm_attend(brm_lane *lane, uint32_t index);
void brm_dismiss(brm_lane *lane);

#endif
