// A sentry stands, patrols, and answers an alarm that comes about every three seconds.
#include "by_hand.h"
#include "graph_brain.h"

enum {
    STAND,
    WALK,
    DRAW,
    SHOUT,
};

static bool is_alarm(game_input input)
{
    return input.draw % 3 == 0;
}

static void send_input(scenario_crowd *self, game_input input)
{
    if (is_alarm(input)) {
        scenario_post(self, input.index, 0, NULL, 0);
    }
}

static const scenario rules = {
    .brain = "graph.brain",
    .compiled = &graph_brain_compiled,
    .input_rate = 1,
    .events = {"alarm"},
    .send_input = send_input,
};

typedef enum activity {
    NEW,
    STANDING,
    PATROLLING,
    DRAWING,
    SHOUTING,
} activity;

typedef struct agent_state {
    uint32_t until;
    uint8_t doing;
    bool heard_alarm;
} agent_state;

static inline void receive_input(const game *play, void *memory, game_input input)
{
    (void)play;
    ((agent_state *)memory)->heard_alarm |= is_alarm(input);
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    uint32_t frame = play->frame;
    if (frame >= state->until) {
        switch (state->doing) {
        case NEW:
        case PATROLLING:
            leaves.act(play, self, STAND);
            state->doing = STANDING;
            state->until = frame + BY_HAND_FRAMES(1000);
            break;
        case DRAWING:
            leaves.act(play, self, SHOUT);
            state->doing = SHOUTING;
            state->until = frame + BY_HAND_FRAMES(800) - BY_HAND_FRAMES(300);
            break;
        default:
            state->doing = PATROLLING;
            state->until = frame + BY_HAND_FRAMES(2000);
        }
    }
    if (state->heard_alarm) {
        state->heard_alarm = false;
        leaves.act(play, self, DRAW);
        state->doing = DRAWING;
        state->until = frame + BY_HAND_FRAMES(300);
    } else if (state->doing == PATROLLING) {
        leaves.act(play, self, WALK);
    }
}

static const by_hand code = {
    .state_size = sizeof(agent_state), .receive_input = receive_input, .think = think};

BY_HAND_WORKLOAD(graph, rules, code, 300, "three states with timers and an event");
