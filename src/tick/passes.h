// What goes round again: loops and the root. A pass that began in this visit and had no effect
// would go the same way on every later step, so the agent sleeps until something that it read
// changes.
#ifndef BRM_TICK_PASSES_H
#define BRM_TICK_PASSES_H

#include "world/world.h"

// passes.c: what goes round again.
const brm_op *brm_loop_again(brm_thread *thread, const brm_op *op);
const brm_op *brm_resume_start(brm_thread *thread, const brm_op *op);
const brm_op *brm_resume_root(brm_thread *thread, const brm_op *op);
const brm_op *brm_begin_root(brm_thread *thread, const brm_op *op);
const brm_op *brm_end_root(brm_thread *thread, const brm_op *op);

#endif
