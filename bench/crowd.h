// The game's creatures as agents of a Bramble world, with the leaves of leaves.h bound.
#ifndef BENCH_CROWD_H
#define BENCH_CROWD_H

#include "game.h"

typedef struct crowd {
    game play;
    brm_program *program;
    brm_world *world;
    brm_tree tree;
    brm_agent *agents; // one for each creature
} crowd;

// Makes the game and the world and loads `brain`, but spawns no one. The crowd must not move.
void crowd_create(crowd *herd, const bench_run *run, const char *brain, game_flags flags,
                  brm_jobs jobs);

// Gives creature `index` an agent.
void crowd_spawn(crowd *herd, uint32_t index, brm_tree tree, brm_time first_step);
void crowd_spawn_all(crowd *herd);
void crowd_set_phase(crowd *herd, uint32_t index, float share);

// Steps the world at the game's frame, then moves on to the next.
void crowd_step(crowd *herd);

// Times the run's frames, with flags changing before each.
void crowd_play(crowd *herd, bench_run *run);

// Puts the bytes and the checksum in `run`, and frees everything.
void crowd_finish(crowd *herd, bench_run *run);

// Whole runs, for workloads that repeat them at other sizes.
void crowd_run_poll(bench_run *run);
void crowd_run_sleepy(bench_run *run);

#endif
