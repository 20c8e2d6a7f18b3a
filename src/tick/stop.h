// Interrupting nodes, and keeping an incumbent safe until a rival has earned that.
#ifndef BRM_TICK_STOP_H
#define BRM_TICK_STOP_H

#include "tick/running.h"
#include "tick/visit.h"

// Stops `top` and all beneath it, for `reason`, because of the node `by` if any.
void brm_stop_nodes(brm_thread *thread, brm_node top, brm_stop_reason reason, brm_node by);
// Stops that one running node alone.
void brm_stop_node(brm_thread *thread, brm_node id, brm_stop_reason reason, brm_node by);
// Keeps the pending incumbent's state safe from a rival that is about to overlay it.
void brm_shelve_pending(brm_thread *thread);
void brm_unshelve(brm_thread *thread);
// Goes through the running nodes of the pending incumbent, with its state in place.
void brm_each_pending(brm_thread *thread, brm_running_fn *each, void *context);
void brm_stop_pending(brm_thread *thread);
void brm_begin_cooldown(brm_thread *thread, brm_node id);
void brm_forget_cooldowns(brm_thread *thread, uint32_t first, uint32_t end);
// Ends the visit of a halted agent, leaving it at `pc` for the command that will stop it.
const brm_op *brm_abandon(brm_thread *thread, brm_pc pc);

static inline void brm_shelve(brm_thread *thread)
{
    if (thread->pending != NULL && !thread->is_shelved) {
        brm_shelve_pending(thread);
    }
}

// Stop comes before start.
static inline void brm_commit(brm_thread *thread)
{
    if (BRM_RARELY(thread->pending != NULL)) {
        brm_stop_pending(thread);
    }
}

// For after a callback. A handler's block is not cut short, since a graph cannot rest inside one.
static inline const brm_op *brm_unless_halted(brm_thread *thread, brm_pc pc, const brm_op *next)
{
    return BRM_RARELY(thread->is_halted) && thread->block_depth == 0 ? brm_abandon(thread, pc)
                                                                     : next;
}

#endif
