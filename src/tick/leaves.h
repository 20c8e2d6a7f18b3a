// Calls to the game's running tasks and custom nodes, but for the commonest.
#ifndef BRM_TICK_LEAVES_H
#define BRM_TICK_LEAVES_H

#include "tick/visit.h"

// The arguments of a running task, custom node or request. They last until this is next called.
const brm_value *brm_kept_args(brm_thread *thread, brm_node id);

// Points the thread's call at a running task or custom node.
void brm_aim_call(brm_thread *thread, brm_node id);

// Ends such a node with its own result. True if that is success, and the agent is not halted.
bool brm_end_run(brm_thread *thread, brm_node id, brm_status status);
brm_helper_test brm_ends_well; // the same, after an UPDATE

brm_helper brm_do_stop_leaf;

brm_helper brm_report_unfilled; // the name that a slot was given

#endif
