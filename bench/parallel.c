// A soldier advances, fires and aims at once, until it has done so or is pinned down.
#include "by_hand.h"
#include "parallel_brain.h"

enum {
    PINNED = 0,
    FIRE = 1,
    AIM = 2,
    DUCK = 3,
    SHOTS = 3,
};

static const scenario rules = {
    .brain = "parallel.brain", .compiled = &parallel_brain_compiled, .flags = GAME_FLAGS_DRAWN};

typedef enum activity {
    READY,
    ATTACKING,
    RELOADING,
} activity;

typedef struct agent_state {
    uint32_t until; // the end of the recoil, or of the reload
    uint8_t doing;
    uint8_t shots_left;
    bool is_advancing;
    bool is_recoiling;
} agent_state;

// Returns whether the attack goes on.
static inline bool attack(const game *play, creature *self, agent_state *state, game_leaves leaves)
{
    if (state->is_advancing) {
        state->is_advancing = leaves.work(play, self);
    }
    if (state->is_recoiling) {
        if (play->frame >= state->until) {
            state->is_recoiling = false;
            state->shots_left--;
        }
    } else if (state->shots_left > 0) {
        leaves.act(play, self, FIRE);
        state->is_recoiling = true;
        state->until = play->frame + BY_HAND_FRAMES(200);
    }
    if (!state->is_advancing && state->shots_left == 0) {
        return false;
    }
    leaves.act(play, self, AIM);
    if (leaves.has_flag(self, PINNED)) {
        leaves.act(play, self, DUCK);
        return false;
    }
    return true;
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    if (state->doing == RELOADING) {
        if (play->frame >= state->until) {
            state->doing = READY;
        }
        return;
    }
    if (state->doing == READY) {
        *state = (agent_state){.doing = ATTACKING, .shots_left = SHOTS, .is_advancing = true};
    }
    if (!attack(play, self, state, leaves)) {
        state->doing = RELOADING;
        state->until = play->frame + BY_HAND_FRAMES(300);
    }
}

static const by_hand code = {.state_size = sizeof(agent_state), .think = think};

BY_HAND_WORKLOAD(parallel, rules, code, 300,
                 "a parallel within a race, with four branches running");
