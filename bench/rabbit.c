// The README's rabbit, with fires, calls to go home, and nights.
#include "by_hand.h"
#include "rabbit_brain.h"

enum {
    ON_FIRE,
    IS_DAY,
};

enum {
    PERIOD = 250 * BRM_MILLISECOND,
    PHASES = 16,
};

static bool is_day(const game *play)
{
    return play->frame % 256 < 192;
}

static bool is_called_home(game_input input)
{
    return input.draw % 8 == 0;
}

// Any other input says whether the rabbit burns.
static bool is_on_fire(game_input input)
{
    return input.draw / 8 % 32 == 0;
}

static void spawn(crowd *herd, uint32_t index)
{
    crowd_spawn(herd, index, herd->tree, 0);
    crowd_set_phase(herd, index, (float)(index % PHASES) / PHASES);
}

static void before_step(scenario_crowd *self)
{
    scenario_set(self, 0, IS_DAY, brm_bool(is_day(&self->herd.play)));
}

static void send_input(scenario_crowd *self, game_input input)
{
    if (is_called_home(input)) {
        scenario_post(self, input.index, 0, NULL, 0);
    } else {
        scenario_set(self, input.index, ON_FIRE, brm_bool(is_on_fire(input)));
    }
}

static const scenario rules = {
    .brain = "rabbit.brain",
    .compiled = &rabbit_brain_compiled,
    .flags = GAME_FLAGS_DRAWN,
    .input_rate = 1,
    .variables = {[ON_FIRE] = "on_fire", [IS_DAY] = "is_day"},
    .events = {"gohome"},
    .spawn = spawn,
    .before_step = before_step,
    .send_input = send_input,
};

typedef enum activity {
    NOTHING,
    PANICKING,
    FLEEING,
    ANSWERING_CALL,
    SHELTERING,
    EATING,
    WANDERING,
} activity;

typedef struct agent_state {
    brm_time next_beat;
    uint32_t wake; // the frame on which what it is doing has more to do
    uint8_t doing;
    bool on_fire;
    bool is_called;
} agent_state;

static void begin(void *memory, uint32_t index)
{
    *(agent_state *)memory =
        (agent_state){.next_beat = (brm_time)(index % PHASES) * PERIOD / PHASES};
}

static inline void receive_input(const game *play, void *memory, game_input input)
{
    (void)play;
    agent_state *state = memory;
    if (is_called_home(input)) {
        state->is_called = true;
    } else {
        state->on_fire = is_on_fire(input);
    }
}

static inline activity choose(const game *play, const creature *self, const agent_state *state,
                              game_leaves leaves)
{
    if (state->on_fire) {
        return PANICKING;
    }
    if (state->doing == FLEEING || leaves.is_near(self, GAME_PLAYER, 3)) {
        return FLEEING;
    }
    if (state->doing == ANSWERING_CALL || state->is_called) {
        return ANSWERING_CALL;
    }
    if (!is_day(play)) {
        return SHELTERING;
    }
    return state->doing == EATING || leaves.is_near(self, GAME_FOOD, 20) ? EATING : WANDERING;
}

// Returns the frames until there is more to do, or 0 when it is done.
static inline uint32_t carry_on(const game *play, creature *self, activity doing,
                                game_leaves leaves)
{
    switch (doing) {
    case PANICKING:
        leaves.act(play, self, GAME_PANIC);
        return 1;
    case FLEEING:
        return leaves.flee(play, self, 6);
    case EATING:
        return leaves.hop(play, self, GAME_EAT);
    case WANDERING:
        return leaves.hop(play, self, GAME_WANDER);
    default:
        return leaves.hop(play, self, GAME_GO_HOME);
    }
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    bool is_beat = play->frame * BENCH_FRAME >= state->next_beat;
    if (is_beat) {
        state->next_beat += PERIOD;
    }
    if (is_beat || state->is_called || state->doing == NOTHING ||
        (state->doing == PANICKING && !state->on_fire) ||
        (state->doing == SHELTERING && is_day(play))) {
        activity next = choose(play, self, state, leaves);
        if (next != state->doing || (next == ANSWERING_CALL && state->is_called)) {
            if (next != PANICKING && next != FLEEING) {
                leaves.set_out(self);
            }
            state->doing = (uint8_t)next;
            state->wake = 0;
        }
        state->is_called = false;
    }
    if (play->frame >= state->wake) {
        uint32_t frames = carry_on(play, self, state->doing, leaves);
        state->wake = play->frame + frames;
        if (frames == 0) {
            state->doing = NOTHING;
        }
    }
}

static const by_hand code = {
    .state_size = sizeof(agent_state),
    .begin = begin,
    .receive_input = receive_input,
    .think = think,
};

BY_HAND_WORKLOAD(rabbit, rules, code, 300,
                 "the README's brain: a period, an event and tasks that sleep");
