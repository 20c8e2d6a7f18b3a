// The `always` blocks, which hear a post as it arrives or run on a period, and choose no branch.
#ifndef BRM_TICK_ALWAYS_H
#define BRM_TICK_ALWAYS_H

#include "tick/visit.h"

// Runs those from `first` on, through `next_always`, whose trees are there to hear.
void brm_run_always(brm_thread *thread, brm_node first);

// A visit begins with these: the first before its first posts arrive, and the second after. They
// run the `always every` blocks that are due, and then the stopwatches, and see to the next visit.
void brm_run_every(brm_thread *thread);
void brm_run_stopwatches(brm_thread *thread);

brm_helper brm_await_beat; // the period: has the agent visited then, wherever it rests

#endif
