// Which of an agent's nodes are running, as its strands say. Not for the middle of a visit.
#ifndef BRM_TICK_RUNNING_H
#define BRM_TICK_RUNNING_H

#include "plan/plan.h"

static inline bool brm_rests_within(const brm_plan *plan, brm_pc pc, brm_node node)
{
    return brm_lies_within(plan, brm_pc_node(pc), node) &&
           (brm_pc_node(pc) != node || !brm_pc_is_outside(pc));
}

// `child` is the running or about to be entered child of a node that has just one, or BRM_NO_NODE.
typedef void brm_running_fn(void *context, brm_node node, brm_node child);

// Calls `each` for `top`, if it is running, and for every running node beneath it: children before
// their parent, and a parallel's in written order. The parent of `top` must be running.
void brm_each_running(const brm_plan *plan, const brm_record *record, brm_node top,
                      brm_running_fn *each, void *context);

// A root counts as running between its passes too.
bool brm_is_running(const brm_plan *plan, const brm_record *record, brm_node node);

#endif
