// State graphs, in the order of a step.
#ifndef BRM_TICK_GRAPH_H
#define BRM_TICK_GRAPH_H

#include "world/world.h"

const brm_op *brm_enter_graph(brm_thread *thread, const brm_op *op);
const brm_op *brm_guard_state(brm_thread *thread, const brm_op *op);
const brm_op *brm_run_ended(brm_thread *thread, const brm_op *op);
void brm_ask_transition(brm_thread *thread, brm_node node);
void brm_leave_state(brm_thread *thread, brm_node state);
void brm_wake_for_timers(brm_thread *thread, brm_node state);

#endif
