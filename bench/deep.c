// Twelve nested sequences and selectors, with one long action at the bottom.
#include "by_hand.h"
#include "deep_brain.h"

static const scenario rules = {
    .brain = "deep.brain", .compiled = &deep_brain_compiled, .flags = GAME_FLAGS_FIXED};

// Even levels are sequences, which go on after a success; odd ones go on after a failure.
GAME_INLINE bool reaches_the_action(creature *self, game_leaves leaves)
{
    for (uint32_t level = 0; level < GAME_DEEP_LEVELS; level++) {
        if (leaves.probe(self, level % 2) != (level % 2 == 0)) {
            return false;
        }
    }
    return true;
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    (void)memory;
    if (self->is_mid_action || reaches_the_action(self, leaves)) {
        self->is_mid_action = leaves.work(play, self);
    }
}

static const by_hand code = {.think = think};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

static void run_c_inline(bench_run *run)
{
    by_hand_run(run, &rules, &code, GAME_INLINE_LEAVES);
}

const bench_workload bench_deep = {
    .name = "deep",
    .summary = "an action runs twelve levels down",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1},
             {"c-inline", run_c_inline, 1},
             {"bramble", scenario_run, 1},
             {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};
