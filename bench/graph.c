// A sentry stands, patrols, and answers an alarm that comes about every three seconds.
#include "by_hand.h"
#include "graph_brain.h"

enum {
    STAND,
    WALK,
    DRAW,
    SHOUT,
};

static bool is_alarm(game_news news)
{
    return news.draw % 3 == 0;
}

static void tell(scenario_crowd *cast, game_news news)
{
    if (is_alarm(news)) {
        scenario_post(cast, news.index, 0, NULL, 0);
    }
}

static const scenario rules = {
    .brain = "graph.brain",
    .compiled = &graph_brain_compiled,
    .news_rate = 1,
    .events = {"alarm"},
    .tell = tell,
};

typedef enum activity {
    NEW,
    STANDING,
    PATROLLING,
    DRAWING,
    SHOUTING,
} activity;

typedef struct mind {
    uint32_t until;
    uint8_t doing;
    bool heard_alarm;
} mind;

static inline void hear(const game *play, void *memory, game_news news)
{
    (void)play;
    ((mind *)memory)->heard_alarm |= is_alarm(news);
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    mind *state = memory;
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

static const by_hand code = {.mind_size = sizeof(mind), .hear = hear, .think = think};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

const bench_workload bench_graph = {
    .name = "graph",
    .summary = "three states with timers and an event",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1}, {"bramble", scenario_run, 1}, {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};
