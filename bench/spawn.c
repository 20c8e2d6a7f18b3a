// Agents that live for one frame.
#include "crowd.h"

#include <stdlib.h>

// The least that a mind can be: a block from the heap that points to its creature.
typedef struct mind {
    creature *self;
} mind;

static void run_c(bench_run *run)
{
    game_leaves leaves = game_opaque_leaves();
    game play = game_create(run->agents, GAME_FLAGS_DRAWN);
    mind **minds = bench_allocate(run->agents, sizeof *minds);
    bench_start(run);
    for (; play.frame < run->frames; play.frame++) {
        for (uint32_t i = 0; i < run->agents; i++) {
            minds[i] = bench_allocate(1, sizeof(mind));
            minds[i]->self = &play.creatures[i];
        }
        for (uint32_t i = 0; i < run->agents; i++) {
            leaves.act(&play, minds[i]->self, game_choose(minds[i]->self, leaves));
        }
        for (uint32_t i = 0; i < run->agents; i++) {
            free(minds[i]);
        }
    }
    bench_stop(run);
    free(minds);
    game_finish(&play, run);
}

static void run_bramble(bench_run *run)
{
    crowd herd;
    crowd_create(&herd, run, bench_brain("poll.brain"), GAME_FLAGS_DRAWN, (brm_jobs){0});
    bench_start(run);
    while (herd.play.frame < run->frames) {
        crowd_spawn_all(&herd);
        crowd_step(&herd);
        for (uint32_t i = 0; i < run->agents; i++) {
            bench_check(herd.world, brm_remove(herd.world, herd.agents[i]));
        }
    }
    bench_stop(run);
    crowd_finish(&herd, run);
}

const bench_workload bench_spawn = {
    .name = "spawn",
    .summary = "spawn, one frame of poll, remove; beside calloc and free",
    .agents = 100000,
    .frames = 10,
    .rows = {{"c", run_c, 1}, {"bramble", run_bramble, 1}},
};
