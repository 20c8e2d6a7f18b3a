// The tree of `poll`, evaluated on every eighth frame, with actions that sleep.
#include "by_hand.h"
#include "sleepy_brain.h"

static void spawn(crowd *herd, uint32_t index)
{
    uint32_t turn = index % GAME_SLEEPY_PERIOD;
    crowd_spawn(herd, index, herd->tree, turn * BENCH_FRAME);
    crowd_set_phase(herd, index, (float)turn / GAME_SLEEPY_PERIOD);
}

static const scenario rules = {.brain = "sleepy.brain",
                               .compiled = &sleepy_brain_compiled,
                               .flags = GAME_FLAGS_DRAWN,
                               .spawn = spawn};

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    (void)memory;
    leaves.act_sleepily(play, self, game_choose(self, leaves));
}

static const by_hand code = {.think = think, .period = GAME_SLEEPY_PERIOD};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

static void run_c_inline(bench_run *run)
{
    by_hand_run(run, &rules, &code, GAME_INLINE_LEAVES);
}

void crowd_run_sleepy(bench_run *run)
{
    scenario_run_with(run, &rules);
}

const bench_workload bench_sleepy = {
    .name = "sleepy",
    .summary = "poll on every eighth frame, with actions that sleep",
    .agents = 100000,
    .frames = 300,
    .rows = {{"c", run_c, 1},
             {"c-inline", run_c_inline, 1},
             {"bramble", scenario_run, 1},
             {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};
