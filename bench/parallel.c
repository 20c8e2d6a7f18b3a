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

typedef struct mind {
    uint32_t until; // the end of the recoil, or of the reload
    uint8_t doing;
    uint8_t shots_left;
    bool is_advancing;
    bool is_recoiling;
} mind;

// Returns whether the attack goes on.
static inline bool attack(const game *play, creature *self, mind *state, game_leaves leaves)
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
    mind *state = memory;
    if (state->doing == RELOADING) {
        if (play->frame >= state->until) {
            state->doing = READY;
        }
        return;
    }
    if (state->doing == READY) {
        *state = (mind){.doing = ATTACKING, .shots_left = SHOTS, .is_advancing = true};
    }
    if (!attack(play, self, state, leaves)) {
        state->doing = RELOADING;
        state->until = play->frame + BY_HAND_FRAMES(300);
    }
}

static const by_hand code = {.mind_size = sizeof(mind), .think = think};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

const bench_workload bench_parallel = {
    .name = "parallel",
    .summary = "a parallel within a race, with four branches running",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1}, {"bramble", scenario_run, 1}, {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};
