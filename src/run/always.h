// The `always` blocks, which hear a post as it arrives and choose no branch.
#ifndef BRM_RUN_ALWAYS_H
#define BRM_RUN_ALWAYS_H

#include "run/world.h"

// Runs those from `first` on, through `next_always`, whose trees are there to hear.
void brm_run_always(brm_lane *lane, brm_node first);

#endif
