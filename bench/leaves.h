// The game's leaves, as a brain declares them:
//
//   condition flag(bit: int)   query need(kind: int): float   task work
//   action probe(bit: int)     action find(kind: int, out amount: int)
//   action mark(kind: int)     acts once
//   task act(kind: int)        acts on every step
//   task doze(kind: int)       acts, then sleeps for some periods
//   task settle(kind: int)     acts once, then sleeps for ever
//
// and the leaves of brains/rabbit.brain and best.brain. An agent's pointer must be its creature.
#ifndef BENCH_LEAVES_H
#define BENCH_LEAVES_H

#include "game.h"

void leaves_bind(brm_world *world, game *play);

#endif
