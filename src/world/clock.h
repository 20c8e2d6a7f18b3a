// After a load, the game's clock may go on from the world's latest step, from the time of saving,
// or from anywhere at all. The first step shows which.
#ifndef BRM_WORLD_CLOCK_H
#define BRM_WORLD_CLOCK_H

#include "world/world.h"

// Where the moment of saving falls on the game's clock, given the time of the first step after it.
brm_time brm_moment_of_saving(const brm_core *core, brm_time now);

// Puts the latest step at that time, and leaves every agent's own clock as it reads.
void brm_move_clock(brm_core *core, brm_time latest);

#endif
