// A monster is hit, at times by three pellets at once, and turns to noises.
#include "by_hand.h"
#include "posts_brain.h"

enum {
    HIT,
    NOISE,
};

enum {
    FULL_HEALTH = 100,
    DIE = 20,
    INBOX_SIZE = 16,
};

typedef struct post {
    uint8_t event;
    uint8_t side;
    uint8_t damage;
} post;

static uint32_t count_posts(game_input input)
{
    return input.draw % 8 == 0 ? 3 : 1;
}

static post read_post(game_input input, uint32_t number)
{
    return (post){
        .event = input.draw % 8 < 3 ? HIT : NOISE,
        .side = (uint8_t)(input.draw / 8 % 4),
        .damage = (uint8_t)(1 + (input.draw >> (5 + 4 * number)) % 16),
    };
}

static void send_input(scenario_crowd *self, game_input input)
{
    for (uint32_t i = 0; i < count_posts(input); i++) {
        post next = read_post(input, i);
        brm_value data[] = {brm_int(next.side), brm_int(next.damage)};
        scenario_post(self, input.index, next.event, data, next.event == HIT ? 2 : 1);
    }
}

static const scenario rules = {
    .brain = "posts.brain",
    .compiled = &posts_brain_compiled,
    .input_rate = 3,
    .events = {[HIT] = "hit", [NOISE] = "noise"},
    .send_input = send_input,
};

typedef enum activity {
    IDLING,
    FLINCHING,
    LOOKING,
} activity;

typedef struct agent_state {
    uint32_t until;
    int16_t health;
    uint8_t doing;
    uint8_t side;
    uint8_t post_count;
    post inbox[INBOX_SIZE];
} agent_state;

static void begin(void *memory, uint32_t index)
{
    (void)index;
    *(agent_state *)memory = (agent_state){.health = FULL_HEALTH};
}

static inline void receive_input(const game *play, void *memory, game_input input)
{
    (void)play;
    agent_state *state = memory;
    for (uint32_t i = 0; i < count_posts(input) && state->post_count < INBOX_SIZE; i++) {
        state->inbox[state->post_count++] = read_post(input, i);
    }
}

static inline void react(const game *play, creature *self, agent_state *state, game_leaves leaves,
                         post next)
{
    if (next.event == HIT) {
        state->health = (int16_t)(state->health - next.damage);
        if (state->health <= 0) {
            leaves.act(play, self, DIE);
            state->health = FULL_HEALTH;
        }
        leaves.act(play, self, (uint32_t)next.side + next.damage);
        state->doing = FLINCHING;
        state->until = play->frame + BY_HAND_FRAMES(200);
    } else if (state->doing != FLINCHING) {
        leaves.act(play, self, next.side);
        state->doing = LOOKING;
        state->side = next.side;
        state->until = play->frame + BY_HAND_FRAMES(300);
    } else if (play->frame >= state->until) {
        state->doing = IDLING;
    }
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    if (state->post_count > 0) {
        for (uint32_t i = 0; i < state->post_count; i++) {
            react(play, self, state, leaves, state->inbox[i]);
        }
        state->post_count = 0;
    } else if (play->frame >= state->until) {
        state->doing = IDLING;
    } else if (state->doing == LOOKING) {
        leaves.act(play, self, state->side);
    }
}

static const by_hand code = {
    .state_size = sizeof(agent_state),
    .begin = begin,
    .receive_input = receive_input,
    .think = think,
};

BY_HAND_WORKLOAD(posts, rules, code, 300,
                 "events with data, some in bursts; the posting is timed too");
