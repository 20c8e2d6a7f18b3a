// The game's own decorators and composites.
#ifndef BRM_TICK_CONTROL_H
#define BRM_TICK_CONTROL_H

#include "world/world.h"

const brm_op *brm_enter_control(brm_thread *thread, const brm_op *op);
const brm_op *brm_guard_control(brm_thread *thread, const brm_op *op);
const brm_op *brm_control_child_ended(brm_thread *thread, const brm_op *op);
void brm_clear_turns(brm_thread *thread, brm_node id);

#endif
