// A villager weighs five needs on every frame, and sees to the greatest.
#include "by_hand.h"
#include "utility_brain.h"

enum {
    NEED_COUNT = 5
};

static const scenario rules = {
    .brain = "utility.brain", .compiled = &utility_brain_compiled, .flags = GAME_FLAGS_DRAWN};

typedef struct mind {
    uint8_t doing; // NEED_COUNT before the first choice
} mind;

static void begin(void *memory, uint32_t index)
{
    (void)index;
    *(mind *)memory = (mind){.doing = NEED_COUNT};
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    mind *state = memory;
    static const float weights[NEED_COUNT] = {1.2F, 1.1F, 1, 0.9F, 0.8F};
    uint32_t best = 0;
    float best_score = -1;
    for (uint32_t kind = 0; kind < NEED_COUNT; kind++) {
        float score = leaves.need(play, self, kind) * weights[kind];
        bool is_current = kind == state->doing;
        if (is_current) {
            score += 0.05F;
        }
        if (is_current ? score >= best_score : score > best_score) {
            best = kind;
            best_score = score;
        }
    }
    state->doing = (uint8_t)best;
    leaves.act(play, self, best);
}

static const by_hand code = {.mind_size = sizeof(mind), .begin = begin, .think = think};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

const bench_workload bench_utility = {
    .name = "utility",
    .summary = "a utility scores five queries on every frame",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1}, {"bramble", scenario_run, 1}, {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};
