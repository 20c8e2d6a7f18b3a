// Parallels and races. Each child runs in a strand of its own.
#ifndef BRM_TICK_PARALLEL_H
#define BRM_TICK_PARALLEL_H

#include "world/world.h"

void brm_enter_parallel(brm_thread *thread, const brm_op *op);
const brm_op *brm_visit_strand(brm_thread *thread, const brm_op *op);
const brm_op *brm_end_strand(brm_thread *thread, const brm_op *op);

#endif
