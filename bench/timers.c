// A fighter with a blow that must cool down, a chase that it gives up, and a rest.
#include "by_hand.h"
#include "timers_brain.h"

enum {
    IN_REACH = 7,
    IN_SIGHT = 6,
    STRIKE = 1,
    REST = 2,
};

static const scenario rules = {
    .brain = "timers.brain", .compiled = &timers_brain_compiled, .flags = GAME_FLAGS_DRAWN};

typedef enum activity {
    CHOOSING,
    STRIKING,
    CHASING,
    RESTING,
} activity;

typedef struct agent_state {
    activity doing;
    uint32_t until;
    uint32_t next_strike;
} agent_state;

static inline void rest(const game *play, creature *self, agent_state *state, game_leaves leaves)
{
    leaves.act(play, self, REST);
    state->doing = RESTING;
    state->until = play->frame + BY_HAND_FRAMES(400);
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    uint32_t frame = play->frame;
    switch (state->doing) {
    case CHOOSING:
        if (frame >= state->next_strike && leaves.has_flag(self, IN_REACH)) {
            leaves.act(play, self, STRIKE);
            state->doing = STRIKING;
            state->until = frame + BY_HAND_FRAMES(300);
        } else if (leaves.has_flag(self, IN_SIGHT)) {
            state->doing = leaves.work(play, self) ? CHASING : CHOOSING;
            state->until = frame + BY_HAND_FRAMES(700);
        } else {
            rest(play, self, state, leaves);
        }
        break;
    case STRIKING:
        if (frame >= state->until) {
            state->doing = CHOOSING;
            state->next_strike = frame + BY_HAND_FRAMES(2000);
        }
        break;
    case CHASING:
        if (frame >= state->until) {
            rest(play, self, state, leaves);
        } else if (!leaves.work(play, self)) {
            state->doing = CHOOSING;
        }
        break;
    case RESTING:
        if (frame >= state->until) {
            state->doing = CHOOSING;
        }
        break;
    }
}

static const by_hand code = {.state_size = sizeof(agent_state), .think = think};

BY_HAND_WORKLOAD(timers, rules, code, 300, "a selector with a cooldown, a timeout and waits");
