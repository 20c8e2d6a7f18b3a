// A brain of brains/, what the game does to it, and the one way to run that on the engine.
#ifndef BENCH_SCENARIO_H
#define BENCH_SCENARIO_H

#include "crowd.h"

enum {
    SCENARIO_MAX_NAMES = 4
};

// A crowd, with the ids of its scenario's variables and events.
typedef struct scenario_crowd {
    crowd herd;
    brm_var variables[SCENARIO_MAX_NAMES];
    brm_event events[SCENARIO_MAX_NAMES];
} scenario_crowd;

// Only the first two are required.
typedef struct scenario {
    const char *brain;
    const brm_compiled *compiled;
    game_flags flags;    // drawn flags also change before each frame
    uint32_t input_rate; // inputs for each creature in a game second, on average
    const char *variables[SCENARIO_MAX_NAMES];
    const char *events[SCENARIO_MAX_NAMES];
    void (*spawn)(crowd *herd, uint32_t index);
    void (*send_input)(scenario_crowd *self, game_input input);
    void (*before_step)(scenario_crowd *self);
} scenario;

// The rows that run their workload's scenario.
void scenario_run(bench_run *run);
void scenario_run_compiled(bench_run *run);
void scenario_run_with(bench_run *run, const scenario *rules);

// `variable` and `event` are places in the scenario's lists.
static inline void scenario_set(scenario_crowd *self, uint32_t index, uint32_t variable,
                                brm_value value)
{
    brm_world *world = self->herd.world;
    bench_check(world, brm_set(world, self->herd.agents[index], self->variables[variable], value));
}

static inline void scenario_post(scenario_crowd *self, uint32_t index, uint32_t event,
                                 const brm_value *data, uint32_t count)
{
    brm_world *world = self->herd.world;
    bench_check(world, brm_post(world, self->herd.agents[index], self->events[event], data, count));
}

#endif
