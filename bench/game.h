// The game that every engine drives. Its leaves are trivial, so the time measured is the engine's,
// and they are written once, so every engine does the same work.
#ifndef BENCH_GAME_H
#define BENCH_GAME_H

#include "bench.h"

enum {
    GAME_FLAG_COUNT = 8,
    GAME_DEEP_LEVELS = 12,
    GAME_DEEP_FRAMES = 30,
    GAME_SLEEPY_PERIOD = 8, // in frames
};

// What a rabbit's tasks add up, as kinds of action.
enum {
    GAME_PANIC,
    GAME_FLEE,
    GAME_GO_HOME,
    GAME_EAT,
    GAME_WANDER,
};

typedef enum game_thing {
    GAME_PLAYER,
    GAME_FOOD,
} game_thing;

typedef struct creature {
    uint32_t total; // what its actions have added up
    uint32_t wake;  // the frame on which its sleepy action has more to do
    uint8_t flags;
    uint8_t action;        // the latest sleepy action
    uint8_t left;          // frames until its work succeeds, or hops until it arrives
    uint8_t is_mid_action; // all that the hand-written `deep` keeps of its tree
} creature;

typedef struct game {
    creature *creatures;
    uint32_t count;
    uint32_t frame;
    uint32_t random;
} game;

typedef enum game_flags {
    GAME_FLAGS_FIXED, // all 1
    GAME_FLAGS_DRAWN,
} game_flags;

game game_create(uint32_t count, game_flags flags);

// Puts the checksum in `run`, and frees the game.
void game_finish(game *play, bench_run *run);

static inline uint32_t game_random(game *play)
{
    play->random = (uint32_t)((uint64_t)play->random * 48271 % 2147483647);
    return play->random;
}

// The lowest bit set is equally likely to be any of the eight, or none.
static inline uint8_t game_draw_flags(game *play)
{
    uint32_t draw = game_random(play);
    return (uint8_t)((draw / 9 % 128 * 2 + 1) << (draw % 9));
}

// How many creatures get new flags on each frame.
static inline uint32_t game_changes(const game *play)
{
    return play->count / 30;
}

void game_change_flags(game *play);

// Something that has happened to one creature. A workload makes a write or a post of `draw`.
typedef struct game_input {
    uint32_t index;
    uint32_t draw;
} game_input;

static inline game_input game_draw_input(game *play)
{
    uint32_t index = game_random(play) % play->count;
    return (game_input){index, game_random(play)};
}

static inline bool game_has_flag(const creature *self, uint32_t bit)
{
    return (self->flags >> bit) & 1;
}

static inline void game_act(const game *play, creature *self, uint32_t action)
{
    self->total += (action + 1) * (play->frame + 1);
}

// The creature has nothing more to do until the frame `self->wake`.
static inline void game_act_sleepily(const game *play, creature *self, uint32_t action)
{
    uint32_t frame = play->frame;
    if (self->action != action || frame >= self->wake) {
        uint32_t index = (uint32_t)(self - play->creatures);
        self->action = (uint8_t)action;
        game_act(play, self, action);
        self->wake = frame + GAME_SLEEPY_PERIOD * (4 + (frame / 8 + index + action) % 8);
    }
}

static inline bool game_probe(creature *self, uint32_t bit)
{
    self->total++;
    return game_has_flag(self, bit);
}

// Returns whether the action goes on.
static inline bool game_work(const game *play, creature *self)
{
    game_act(play, self, 0);
    if (--self->left > 0) {
        return true;
    }
    self->left = GAME_DEEP_FRAMES;
    return false;
}

// From 0 up to 1. Each need grows at its own rate until it is met, and moves with the flags.
static inline float game_need(const game *play, const creature *self, uint32_t kind)
{
    uint32_t level = (self->flags * 37U + play->frame) * (kind + 1) + kind * 200;
    return (float)(level % 1024) / 1024;
}

// What a hunter sees. Its worth is the need of that kind.
static inline const brm_entity *game_targets(uint32_t *count)
{
    static const brm_entity targets[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,
                                         12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                                         23, 24, 25, 26, 27, 28, 29, 30, 31, 32};
    *count = sizeof targets / sizeof *targets;
    return targets;
}

// How much of one of four kinds of goods lies nearby: from 0 to 3.
static inline uint32_t game_find(const creature *self, uint32_t kind)
{
    return (self->flags >> (6 - 2 * kind)) & 3U;
}

static inline bool game_is_near(const creature *self, game_thing thing, float range)
{
    return (float)((self->flags * 5U + 13 + thing * 17) % 41) < range;
}

static inline void game_set_out(creature *self)
{
    self->left = (uint8_t)(3 + self->flags % 3);
}

// This and game_flee() return the frames until there is more to do, or 0 when it is done.
static inline uint32_t game_hop(const game *play, creature *self, uint32_t action)
{
    game_act(play, self, action);
    return --self->left > 0 ? 4 * action + self->flags % 7U : 0;
}

static inline uint32_t game_flee(const game *play, creature *self, float safe)
{
    game_act(play, self, GAME_FLEE);
    return game_is_near(self, GAME_PLAYER, safe) ? 4 : 0;
}

// The leaves as an engine must call them.
typedef struct game_leaves {
    bool (*has_flag)(const creature *self, uint32_t bit);
    void (*act)(const game *play, creature *self, uint32_t action);
    void (*act_sleepily)(const game *play, creature *self, uint32_t action);
    bool (*probe)(creature *self, uint32_t bit);
    bool (*work)(const game *play, creature *self);
    float (*need)(const game *play, const creature *self, uint32_t kind);
    uint32_t (*find)(const creature *self, uint32_t kind);
    bool (*is_near)(const creature *self, game_thing thing, float range);
    void (*set_out)(creature *self);
    uint32_t (*hop)(const game *play, creature *self, uint32_t action);
    uint32_t (*flee)(const game *play, creature *self, float safe);
    const brm_entity *(*targets)(uint32_t *count);
} game_leaves;

// Pointers that no optimiser can see through, and that then cost only an indirect call.
game_leaves game_opaque_leaves(void);

// Pointers that fold away, once a function that takes them is inlined.
#define GAME_INLINE_LEAVES                                                                       \
    ((game_leaves){game_has_flag, game_act, game_act_sleepily, game_probe, game_work, game_need, \
                   game_find, game_is_near, game_set_out, game_hop, game_flee, game_targets})
#define GAME_INLINE static inline __attribute__((always_inline))

// The first of the eight flags that is set, or 8.
GAME_INLINE uint32_t game_choose(const creature *self, game_leaves leaves)
{
    uint32_t action = 0;
    while (action < GAME_FLAG_COUNT && !leaves.has_flag(self, action)) {
        action++;
    }
    return action;
}

#endif
