// Shares a sweep out among the game's threads.
#ifndef BRM_WORLD_WORKERS_H
#define BRM_WORLD_WORKERS_H

#include "world/world.h"

// Visits the agents that are due in a range, with or without threads, and counts them.
void brm_sweep_range(brm_world *world, brm_index_range range, bool counts_actors);

// Waits until the workers with earlier shares have done. False if it seems that they never will.
bool brm_await_earlier_workers(const brm_thread *worker);

#endif
