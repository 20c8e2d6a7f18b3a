// Agents that live for one frame.
#include "crowd.h"

#include <stdlib.h>

// The least that an agent can be: a block from the heap that points to its creature.
typedef struct agent_state {
    creature *self;
} agent_state;

static void run_c(bench_run *run)
{
    game_leaves leaves = game_opaque_leaves();
    game play = game_create(run->agents, GAME_FLAGS_DRAWN);
    agent_state **states = bench_allocate(run->agents, sizeof *states);
    bench_start(run);
    for (; play.frame < run->frames; play.frame++) {
        for (uint32_t i = 0; i < run->agents; i++) {
            states[i] = bench_allocate(1, sizeof(agent_state));
            states[i]->self = &play.creatures[i];
        }
        for (uint32_t i = 0; i < run->agents; i++) {
            leaves.act(&play, states[i]->self, game_choose(states[i]->self, leaves));
        }
        for (uint32_t i = 0; i < run->agents; i++) {
            free(states[i]);
        }
    }
    bench_stop(run);
    free(states);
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
