// Interrupting nodes, and keeping an incumbent safe until a rival has earned that.
#ifndef BRM_RUN_STOP_H
#define BRM_RUN_STOP_H

#include "run/running.h"
#include "run/visit.h"

// Stops `top` and all beneath it, for `reason`, because of the node `by` if any.
void brm_stop_nodes(brm_lane *lane, brm_node top, brm_stop_reason reason, brm_node by);
// Stops that one running node alone.
void brm_stop_node(brm_lane *lane, brm_node id, brm_stop_reason reason, brm_node by);
// Keeps the pending incumbent's state safe from a rival that is about to overlay it.
void brm_shelve_pending(brm_lane *lane);
void brm_unshelve(brm_lane *lane);
// Goes through the running nodes of the pending incumbent, with its state in place.
void brm_each_pending(brm_lane *lane, brm_running_fn *each, void *context);
void brm_stop_pending(brm_lane *lane);
void brm_begin_cooldown(brm_lane *lane, brm_node id);
void brm_forget_cooldowns(brm_lane *lane, uint32_t first, uint32_t end);
// Ends the visit of a halted agent, leaving it at `pc` for the command that will stop it.
const brm_op *brm_abandon(brm_lane *lane, brm_pc pc);

static inline void brm_shelve(brm_lane *lane)
{
    if (lane->pending != NULL && !lane->is_shelved) {
        brm_shelve_pending(lane);
    }
}

// Stop comes before start.
static inline void brm_commit(brm_lane *lane)
{
    if (BRM_RARELY(lane->pending != NULL)) {
        brm_stop_pending(lane);
    }
}

// For after a callback. A handler's block is not cut short, since a graph cannot rest inside one.
static inline const brm_op *brm_unless_halted(brm_lane *lane, brm_pc pc, const brm_op *next)
{
    return BRM_RARELY(lane->is_halted) && lane->block_depth == 0 ? brm_abandon(lane, pc) : next;
}

#endif
