// Counting interruptions for a whole crowd. While it is off, no instruction of any tree knows of
// it.
#ifndef BRM_WORLD_THRASH_H
#define BRM_WORLD_THRASH_H

#include "world/world.h"

// Before each step while counting: takes in new agents and new code. What finds no memory is left
// out until the next.
void brm_prepare_thrash(brm_core *core);

void brm_free_thrash(brm_core *core);

// Sends for the counts of the agents of the page at `first` that are about to be visited.
void brm_prefetch_thrash(const brm_core *core, size_t first, uint64_t agents);

#endif
