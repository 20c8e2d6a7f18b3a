// A gunner picks its tactic from four numbers that the game keeps up to date.
#include "by_hand.h"
#include "guards_brain.h"

#include <stdlib.h>

typedef enum variable {
    HEALTH,
    AMMO,
    FEAR,
    DISTANCE,
} variable;

// Five writes in eight are of the distance.
static variable written(game_input input)
{
    return input.draw % 8 < DISTANCE ? (variable)(input.draw % 8) : DISTANCE;
}

static int32_t health(game_input input)
{
    return (int32_t)(1 + input.draw / 8 % 100);
}

static int32_t ammo(game_input input)
{
    return (int32_t)(input.draw / 8 % 8);
}

static float fear(game_input input)
{
    return (float)(input.draw / 8 % 64) / 64;
}

// The enemy comes and goes.
static float distance(const game *play, game_input input)
{
    return (float)abs((int)((play->frame + 7 * input.index) % 256) - 128) / 4;
}

static void send_input(scenario_crowd *self, game_input input)
{
    switch (written(input)) {
    case HEALTH:
        scenario_set(self, input.index, HEALTH, brm_int(health(input)));
        break;
    case AMMO:
        scenario_set(self, input.index, AMMO, brm_int(ammo(input)));
        break;
    case FEAR:
        scenario_set(self, input.index, FEAR, brm_float(fear(input)));
        break;
    case DISTANCE:
        scenario_set(self, input.index, DISTANCE, brm_float(distance(&self->herd.play, input)));
        break;
    }
}

static const scenario rules = {
    .brain = "guards.brain",
    .compiled = &guards_brain_compiled,
    .input_rate = 8,
    .variables = {[HEALTH] = "health", [AMMO] = "ammo", [FEAR] = "fear", [DISTANCE] = "distance"},
    .send_input = send_input,
};

typedef enum tactic {
    FLEE,
    RELOAD,
    STAB,
    SHOOT,
    HIDE,
    PATROL,
} tactic;

typedef struct agent_state {
    int32_t health, ammo;
    float fear, distance;
    tactic doing;
} agent_state;

static inline tactic choose(const agent_state *state)
{
    if (state->health < 25 && state->distance < 10) {
        return FLEE;
    }
    if (state->ammo == 0 && state->distance > 4) {
        return RELOAD;
    }
    if (state->distance < 2.5F) {
        return STAB;
    }
    if (state->ammo > 0 && state->distance * (1 + state->fear) < 20) {
        return SHOOT;
    }
    return state->health + 5 * state->ammo < 60 || state->fear > 0.8F ? HIDE : PATROL;
}

static void begin(void *memory, uint32_t index)
{
    (void)index;
    agent_state *state = memory;
    *state = (agent_state){.health = 100, .ammo = 6, .distance = 30};
    state->doing = choose(state);
}

// The tactic depends on nothing else, so it is chosen only when a number is written.
static inline void receive_input(const game *play, void *memory, game_input input)
{
    agent_state *state = memory;
    switch (written(input)) {
    case HEALTH:
        state->health = health(input);
        break;
    case AMMO:
        state->ammo = ammo(input);
        break;
    case FEAR:
        state->fear = fear(input);
        break;
    case DISTANCE:
        state->distance = distance(play, input);
        break;
    }
    state->doing = choose(state);
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    leaves.act(play, self, state->doing);
}

static const by_hand code = {
    .state_size = sizeof(agent_state),
    .begin = begin,
    .receive_input = receive_input,
    .think = think,
};

BY_HAND_WORKLOAD(guards, rules, code, 300,
                 "expression guards over ints and floats; the writes are timed too");
