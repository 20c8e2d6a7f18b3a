// A naive interpreter of random brains, written from the manual and sharing no code with the
// engine. It visits every running node of every agent on every step, and knows nothing of sleep.
#ifndef TESTS_MODEL_MODEL_H
#define TESTS_MODEL_MODEL_H

#include "cases.h"
#include "support/game_leaves.h"

// Plays the game's script, filling its trace and adding to `counts`. Returns how many of its steps
// the manual decides. That is fewer than all if a graph passes the limit on transitions, if a field
// is read after a post of its event has made way for one that has yet to arrive, or if what a
// stopwatch does depends on how constants are folded.
int model_play(const random_brain *brain, random_game *game, uint64_t counts[CASE_COUNT]);

#endif
