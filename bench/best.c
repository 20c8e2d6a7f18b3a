// A hunter scores 32 targets on every frame, and pursues the best.
#include "best_brain.h"
#include "by_hand.h"

static const scenario rules = {
    .brain = "best.brain", .compiled = &best_brain_compiled, .flags = GAME_FLAGS_DRAWN};

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    brm_entity *pursued = memory;
    uint32_t count;
    const brm_entity *targets = leaves.targets(&count);
    brm_entity best = 0;
    float best_score = -1;
    for (uint32_t i = 0; i < count; i++) {
        float score = leaves.need(play, self, (uint32_t)targets[i]);
        bool is_current = targets[i] == *pursued;
        if (is_current) {
            score += 0.05F;
        }
        if (is_current ? score >= best_score : score > best_score) {
            best = targets[i];
            best_score = score;
        }
    }
    *pursued = best;
    leaves.act(play, self, (uint32_t)best);
}

static const by_hand code = {.state_size = sizeof(brm_entity), .think = think};

BY_HAND_WORKLOAD(best, rules, code, 60, "the best of 32 candidates is picked on every frame");
