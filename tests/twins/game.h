// The game that each twin plays: a crowd whose leaves spawn, remove, post and change groups.
// All that it does follows from its seed, its step and its agents' indices, which twins share.
#ifndef TESTS_TWINS_GAME_H
#define TESTS_TWINS_GAME_H

#include "bramble/bramble.h"
#include "support/brain_shape.h"

#define MAX_INDEX 768
#define GROUPS 3 // with the common one
#define TREES 2

// Only its own agent's leaves write to it during a step, so threads need no lock.
typedef struct creature {
    brm_agent handle;
    brm_agent young;   // the latest that it spawned and asked the handle of
    brm_ticket ticket; // of its latest `job`
    uint64_t digest;   // of what its leaves were given and told
    int spawned_in;    // the step, plus 1
} creature;

// What a game would save. Plain data.
typedef struct progress {
    int step;
    brm_time now; // of the latest step, less the game's `epoch`
    uint32_t population, index_count;
    uint64_t digest; // of the log, and of what the game was told between steps
    brm_agent clerk;
    brm_group groups[GROUPS];
    creature creatures[MAX_INDEX];
} progress;

// Do not move it while it has a world.
typedef struct game {
    uint64_t seed;
    uint32_t crowd; // at first; leaves stop spawning at half as many again
    uint32_t max_posts;
    bool is_regular; // its frames are all of one length
    progress progress;
    brm_world *world;
    brm_tree trees[TREES];
    brm_time epoch;
    brm_tree clerk_tree;
    struct ledger *ledger;      // may be NULL
    leaf_id leaves[LEAF_TOTAL]; // the contexts of their bindings
} game;

#define MUST(game, call) must_be_ok((game)->world, (call), #call)
void must_be_ok(const brm_world *world, brm_result result, const char *call);

static inline void mix(uint64_t *digest, uint64_t number)
{
    *digest = (*digest ^ number) * 0x9e3779b97f4a7c15u;
    *digest ^= *digest >> 29;
}

static inline void mix_text(uint64_t *digest, const char *letters)
{
    for (; *letters; letters++) {
        mix(digest, (unsigned char)*letters);
    }
}

// The game cannot see when a kept post is taken, so it cannot tell whether the next finds room
// except from brm_post()'s result. Only the game posts those, between steps and to one agent.
static inline int event_for_anyone(int event)
{
    return event == EVENT_ALARM ? EVENT_HIT : event == EVENT_NOISE ? EVENT_CALL : event;
}

// Gives the game a new world, with the trees loaded and no agents.
void open_world(game *self, const brm_program *program, brm_jobs jobs);
void bind_leaves(game *self);
void populate(game *self);

// What the game does before a step; other dice give other play.
void give_inputs(game *self, dice *luck);
// Resumes and restarts those that need it, and ends their intervals.
void rouse_all(game *self);
brm_time pick_frame(const game *self, dice *luck);
void take_step(game *self, brm_time frame, const brm_budget_def *budget);

// Calls for the game and its leaves alike, which tell the ledger. `world` is the caller's.
brm_result spawn_creature(game *self, brm_world *world, dice *luck, brm_agent *handle);
brm_result post_to(game *self, brm_world *world, brm_agent agent, int event, int32_t n);
// One of those, or a removal, a post to many, a change of group, or a control of `target`.
brm_result meddle(game *self, brm_world *world, dice *luck, brm_agent target);

// Any agent that there has been, so often a stale handle.
brm_agent pick_agent(const game *self, dice *luck);

#endif
