// A villager weighs five needs on every frame, and sees to the greatest.
#include "by_hand.h"
#include "utility_brain.h"

enum {
    NEED_COUNT = 5
};

static const scenario rules = {
    .brain = "utility.brain", .compiled = &utility_brain_compiled, .flags = GAME_FLAGS_DRAWN};

typedef struct agent_state {
    uint8_t doing; // NEED_COUNT before the first choice
} agent_state;

static void begin(void *memory, uint32_t index)
{
    (void)index;
    *(agent_state *)memory = (agent_state){.doing = NEED_COUNT};
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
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

static const by_hand code = {.state_size = sizeof(agent_state), .begin = begin, .think = think};

BY_HAND_WORKLOAD(utility, rules, code, 300, "a utility scores five queries on every frame");
