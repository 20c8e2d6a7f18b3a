// A worker fetches wood and stone, and delivers what it got.
#include "by_hand.h"
#include "subtrees_brain.h"

enum {
    WOOD,
    STONE,
    STORE,
};

static const scenario rules = {
    .brain = "subtrees.brain", .compiled = &subtrees_brain_compiled, .flags = GAME_FLAGS_DRAWN};

// The first three are trips, numbered as their goals are.
typedef enum activity {
    TO_WOOD = WOOD,
    TO_STONE = STONE,
    TO_STORE = STORE,
    LOAFING,
    READY,
} activity;

typedef struct agent_state {
    uint32_t until;
    uint8_t doing;
    uint8_t found;
    uint8_t load;
} agent_state;

static void begin(void *memory, uint32_t index)
{
    (void)index;
    *(agent_state *)memory = (agent_state){.doing = READY};
}

// Sets out for the first goods that it finds from `kind` on, or else for the store.
static inline void go_on(const game *play, creature *self, agent_state *state, game_leaves leaves,
                         uint32_t kind)
{
    static const uint8_t trips[] = {BY_HAND_FRAMES(300), BY_HAND_FRAMES(400), BY_HAND_FRAMES(500)};
    for (; kind < STORE; kind++) {
        state->found = (uint8_t)leaves.find(self, kind);
        if (state->found > 0) {
            break;
        }
    }
    if (kind == STORE && state->load == 0) {
        state->doing = LOAFING;
        state->until = play->frame + BY_HAND_FRAMES(600);
        return;
    }
    state->doing = (uint8_t)kind;
    state->until = play->frame + trips[kind];
    leaves.act(play, self, kind);
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    agent_state *state = memory;
    if (play->frame < state->until) {
        if (state->doing != LOAFING) {
            leaves.act(play, self, state->doing);
        }
        return;
    }
    switch (state->doing) {
    case READY:
        state->load = 0;
        go_on(play, self, state, leaves, WOOD);
        break;
    case TO_WOOD:
    case TO_STONE:
        state->load = (uint8_t)(state->load + state->found);
        go_on(play, self, state, leaves, state->doing + 1U);
        break;
    case TO_STORE:
        leaves.act(play, self, STORE + state->load);
        state->doing = READY;
        break;
    default:
        state->doing = READY;
    }
}

static const by_hand code = {.state_size = sizeof(agent_state), .begin = begin, .think = think};

BY_HAND_WORKLOAD(subtrees, rules, code, 300,
                 "subtrees with arguments, locals and an out parameter");
