// Runs parts of the current agent's code from C.
#ifndef BRM_TICK_ROUTINES_H
#define BRM_TICK_ROUTINES_H

#include "tick/visit.h"

// For what a load or a change of group has to ask again: a running node's arguments, its limit or
// its time.
brm_cell brm_evaluate(brm_thread *thread, const brm_expr *expr);
void brm_evaluate_into(brm_thread *thread, const brm_expr *expr, uint32_t offset);

// When a node's time, if it began now, would run out.
brm_time brm_draw_deadline(brm_thread *thread, brm_node id);

// Sets the parameters and locals of a call or root.
void brm_bind_locals(brm_thread *thread, brm_node id);

// Stops what runs at a pc, beneath the node that is to be kept.
void brm_stop_strand(brm_thread *thread, brm_stopping how);

// Stops `top`, if it is running, and all beneath it.
void brm_stop_nodes(brm_thread *thread, brm_node top, brm_stop_reason reason);

#endif
