// Sets a visit aside between two instructions, to go on with it once the sweep is over. It waits in
// the queue of commands, where it keeps the agent's place for the effects that it has yet to make.
#ifndef BRM_TICK_SUSPEND_H
#define BRM_TICK_SUSPEND_H

#include "world/commands.h"

// `op` is where it is to go on: its second and third operands are how many registers and ranks it
// needs. The thread is left as if the visit had ended, with the agent awake. False when out of
// memory.
bool brm_suspend(brm_thread *thread, const brm_op *op);

// Brings back each visit in the thread's queue, in order, and has `go_on` take it to its end.
void brm_resume_suspended(brm_thread *thread, void (*go_on)(brm_thread *thread, const brm_op *op));

// Whether the command stands for a suspended visit's later effects. If so, gives where in its queue
// they lie: after all the commands that were queued before any visit was resumed.
bool brm_find_later_effects(brm_command *command, size_t *from, size_t *to);

#endif
