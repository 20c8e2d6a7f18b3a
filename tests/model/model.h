// A naive interpreter of random brains, written from the manual and sharing no code with the
// engine. It visits every running node of every agent on every step, and knows nothing of sleep.
#ifndef TESTS_MODEL_MODEL_H
#define TESTS_MODEL_MODEL_H

#include "support/game_leaves.h"

// Plays the game's script, filling its trace. Returns how many of its steps the manual decides:
// fewer than all if a graph passes the limit on transitions, or a field is read after a post of its
// event has made way for one that has yet to arrive.
int model_play(const random_brain *brain, random_game *game);

#endif
