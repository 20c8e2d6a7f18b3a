// Runs a scenario with no tree: its brain is C, written by hand.
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include "scenario.h"

#include <stdlib.h>

// The frames that it takes for so many milliseconds to pass.
#define BY_HAND_FRAMES(ms) ((uint32_t)((BRM_MILLISECOND * (ms) + BENCH_FRAME - 1) / BENCH_FRAME))

// Only `think` is required. `memory` is the creature's own `state_size` bytes, zeroed at first.
typedef struct by_hand {
    size_t state_size;
    uint32_t period; // creatures take turns to think, each once in so many frames; 0 means 1
    void (*begin)(void *memory, uint32_t index);
    void (*receive_input)(const game *play, void *memory, game_input input);
    void (*think)(const game *play, creature *self, void *memory, game_leaves leaves);
} by_hand;

// Give it constant `rules` and `code`: they then fold into the loop, and only the leaves are called
// through pointers.
GAME_INLINE void by_hand_run(bench_run *run, const scenario *rules, const by_hand *code,
                             game_leaves leaves)
{
    game play = game_create(run->agents, rules->flags);
    creature *creatures = play.creatures;
    size_t count = play.count;
    size_t period = code->period ? code->period : 1;
    char *states = bench_allocate(count * code->state_size + 1, 1); // never of no bytes
    for (uint32_t i = 0; code->begin && i < count; i++) {
        code->begin(states + i * code->state_size, i);
    }
    bench_start(run);
    for (; play.frame < run->frames; play.frame++) {
        if (rules->flags == GAME_FLAGS_DRAWN) {
            game_change_flags(&play);
        }
        for (uint32_t left = rules->input_rate * game_changes(&play); left > 0; left--) {
            game_input input = game_draw_input(&play);
            code->receive_input(&play, states + input.index * code->state_size, input);
        }
        for (size_t i = play.frame % period; i < count; i += period) {
            code->think(&play, &creatures[i], states + i * code->state_size, leaves);
        }
    }
    bench_stop(run);
    free(states);
    run->bytes = count * (sizeof(creature) + code->state_size);
    game_finish(&play, run);
}

// Defines bench_ID, which runs 10,000 creatures by hand, interpreted and compiled.
#define BY_HAND_WORKLOAD(id, rules, code, frame_count, text)       \
    static void run_c(bench_run *run)                              \
    {                                                              \
        by_hand_run(run, &(rules), &(code), game_opaque_leaves()); \
    }                                                              \
    const bench_workload bench_##id = {                            \
        .name = #id,                                               \
        .summary = (text),                                         \
        .agents = 10000,                                           \
        .frames = (frame_count),                                   \
        .rows = {{"c", run_c, 1},                                  \
                 {"bramble", scenario_run, 1},                     \
                 {"compiled", scenario_run_compiled, 1}},          \
        .scenario = &(rules),                                      \
    }

#endif
