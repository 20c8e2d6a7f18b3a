// Shares a sweep out among the game's threads.
#ifndef BRM_RUN_WORKERS_H
#define BRM_RUN_WORKERS_H

#include "run/world.h"

// Visits the agents that are due in a stretch, with or without threads, and counts them.
void brm_sweep_stretch(brm_world *world, brm_stretch stretch, bool counts_actors);

// Waits until the workers with earlier shares have done. False if it seems that they never will.
bool brm_await_earlier_workers(const brm_lane *worker);

#endif
