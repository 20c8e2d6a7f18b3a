// The `always` blocks, which hear a post as it arrives and choose no branch.
#ifndef BRM_TICK_ALWAYS_H
#define BRM_TICK_ALWAYS_H

#include "world/world.h"

// Runs those from `first` on, through `next_always`, whose trees are there to hear.
void brm_run_always(brm_thread *thread, brm_node first);

#endif
