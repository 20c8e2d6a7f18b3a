// Runs a scenario with no tree: its brain is C, written by hand.
#ifndef BENCH_BY_HAND_H
#define BENCH_BY_HAND_H

#include "scenario.h"

#include <stdlib.h>

// The frames that it takes for so many milliseconds to pass.
#define BY_HAND_FRAMES(ms) ((uint32_t)((BRM_MILLISECOND * (ms) + BENCH_FRAME - 1) / BENCH_FRAME))

// Only `think` is required. `memory` is the creature's own `mind_size` bytes, zeroed at first.
typedef struct by_hand {
    size_t mind_size;
    uint32_t period; // creatures take turns to think, each once in so many frames; 0 means 1
    void (*begin)(void *memory, uint32_t index);
    void (*hear)(const game *play, void *memory, game_news news);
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
    char *minds = bench_allocate(count * code->mind_size + 1, 1); // never of no bytes
    for (uint32_t i = 0; code->begin && i < count; i++) {
        code->begin(minds + i * code->mind_size, i);
    }
    bench_start(run);
    for (; play.frame < run->frames; play.frame++) {
        if (rules->flags == GAME_FLAGS_DRAWN) {
            game_change_flags(&play);
        }
        for (uint32_t left = rules->news_rate * game_changes(&play); left > 0; left--) {
            game_news news = game_draw_news(&play);
            code->hear(&play, minds + news.index * code->mind_size, news);
        }
        for (size_t i = play.frame % period; i < count; i += period) {
            code->think(&play, &creatures[i], minds + i * code->mind_size, leaves);
        }
    }
    bench_stop(run);
    free(minds);
    run->bytes = count * (sizeof(creature) + code->mind_size);
    game_finish(&play, run);
}

#endif
