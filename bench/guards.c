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
static variable written(game_news news)
{
    return news.draw % 8 < DISTANCE ? (variable)(news.draw % 8) : DISTANCE;
}

static int32_t health(game_news news)
{
    return (int32_t)(1 + news.draw / 8 % 100);
}

static int32_t ammo(game_news news)
{
    return (int32_t)(news.draw / 8 % 8);
}

static float fear(game_news news)
{
    return (float)(news.draw / 8 % 64) / 64;
}

// The enemy comes and goes.
static float distance(const game *play, game_news news)
{
    return (float)abs((int)((play->frame + 7 * news.index) % 256) - 128) / 4;
}

static void tell(scenario_crowd *cast, game_news news)
{
    switch (written(news)) {
    case HEALTH:
        scenario_set(cast, news.index, HEALTH, brm_int(health(news)));
        break;
    case AMMO:
        scenario_set(cast, news.index, AMMO, brm_int(ammo(news)));
        break;
    case FEAR:
        scenario_set(cast, news.index, FEAR, brm_float(fear(news)));
        break;
    case DISTANCE:
        scenario_set(cast, news.index, DISTANCE, brm_float(distance(&cast->herd.play, news)));
        break;
    }
}

static const scenario rules = {
    .brain = "guards.brain",
    .compiled = &guards_brain_compiled,
    .news_rate = 8,
    .variables = {[HEALTH] = "health", [AMMO] = "ammo", [FEAR] = "fear", [DISTANCE] = "distance"},
    .tell = tell,
};

typedef enum tactic {
    FLEE,
    RELOAD,
    STAB,
    SHOOT,
    HIDE,
    PATROL,
} tactic;

typedef struct mind {
    int32_t health, ammo;
    float fear, distance;
    tactic doing;
} mind;

static inline tactic choose(const mind *state)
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
    mind *state = memory;
    *state = (mind){.health = 100, .ammo = 6, .distance = 30};
    state->doing = choose(state);
}

// The tactic depends on nothing else, so it is chosen only when a number is written.
static inline void hear(const game *play, void *memory, game_news news)
{
    mind *state = memory;
    switch (written(news)) {
    case HEALTH:
        state->health = health(news);
        break;
    case AMMO:
        state->ammo = ammo(news);
        break;
    case FEAR:
        state->fear = fear(news);
        break;
    case DISTANCE:
        state->distance = distance(play, news);
        break;
    }
    state->doing = choose(state);
}

static inline void think(const game *play, creature *self, void *memory, game_leaves leaves)
{
    mind *state = memory;
    leaves.act(play, self, state->doing);
}

static const by_hand code = {
    .mind_size = sizeof(mind),
    .begin = begin,
    .hear = hear,
    .think = think,
};

static void run_c(bench_run *run)
{
    by_hand_run(run, &rules, &code, game_opaque_leaves());
}

const bench_workload bench_guards = {
    .name = "guards",
    .summary = "expression guards over ints and floats; the writes are timed too",
    .agents = 10000,
    .frames = 300,
    .rows = {{"c", run_c, 1}, {"bramble", scenario_run, 1}, {"compiled", scenario_run_compiled, 1}},
    .scenario = &rules,
};
