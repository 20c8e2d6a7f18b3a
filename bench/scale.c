// The same jobs on more agents, after churn, and on more threads.
#include "crowd.h"

#include <bramble/pool.h>

#include <stdlib.h>

static void shuffle(uint32_t *items, uint32_t count, game *dice)
{
    for (uint32_t left = count; left > 1; left--) {
        uint32_t chosen = game_random(dice) % left;
        uint32_t item = items[chosen];
        items[chosen] = items[left - 1];
        items[left - 1] = item;
    }
}

// Half the creatures lose their agents, and get new ones in another order. So the order of agents
// no longer follows the game's memory either.
static void churn(crowd *herd)
{
    uint32_t count = herd->play.count;
    uint32_t *order = bench_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    game dice = {.random = 2};
    shuffle(order, count, &dice);
    for (uint32_t i = 0; i < count / 2; i++) {
        bench_check(herd->world, brm_remove(herd->world, herd->agents[order[i]]));
    }
    shuffle(order, count / 2, &dice);
    for (uint32_t i = 0; i < count / 2; i++) {
        crowd_spawn(herd, order[i], herd->tree, 0);
    }
    free(order);
}

static void run_churned(bench_run *run)
{
    crowd herd;
    crowd_create(&herd, run, bench_brain("poll.brain"), GAME_FLAGS_DRAWN, (brm_jobs){0});
    crowd_spawn_all(&herd);
    churn(&herd);
    crowd_play(&herd, run);
    crowd_finish(&herd, run);
}

static void run_on_two_threads(bench_run *run)
{
    brm_pool_def def = {.size = sizeof def, .thread_count = 2};
    brm_pool *pool = NULL;
    bench_check(NULL, brm_pool_create(&def, &pool));
    crowd herd;
    crowd_create(&herd, run, bench_brain("poll.brain"), GAME_FLAGS_DRAWN, brm_pool_jobs(pool));
    crowd_spawn_all(&herd);
    crowd_play(&herd, run);
    crowd_finish(&herd, run);
    brm_pool_destroy(pool);
}

const bench_workload bench_scale = {
    .name = "scale",
    .summary = "poll, then on ten times the agents",
    .agents = 100000,
    .frames = 30,
    .rows = {{"bramble", crowd_run_poll, 1}, {"bramble", crowd_run_poll, 10}},
};

const bench_workload bench_scale_sleepy = {
    .name = "scale-sleepy",
    .summary = "sleepy, then on ten times the agents",
    .agents = 100000,
    .frames = 120,
    .rows = {{"bramble", crowd_run_sleepy, 1}, {"bramble", crowd_run_sleepy, 10}},
};

const bench_workload bench_churn = {
    .name = "churn",
    .summary = "scale, after half the agents were removed and respawned at random",
    .agents = 100000,
    .frames = 30,
    .rows = {{"bramble", run_churned, 1}, {"bramble", run_churned, 10}},
};

const bench_workload bench_threads = {
    .name = "threads",
    .summary = "poll on one thread and on two, by the wall clock",
    .agents = 1000000,
    .frames = 30,
    .by_wall_clock = true,
    .rows = {{"bramble", crowd_run_poll, 1}, {"bramble-2-threads", run_on_two_threads, 1}},
};
