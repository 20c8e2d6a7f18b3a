// The game's own account of every post, kept for the twin that has no threads.
#ifndef TESTS_TWINS_LEDGER_H
#define TESTS_TWINS_LEDGER_H

#include "game.h"

#define MOST_POSTS 8     // the greatest `max_posts`
#define MAX_DEEDS 200000 // in one step

typedef enum deed_kind {
    DEED_POST, // these three are in the order of brm_scope
    DEED_POST_GROUP,
    DEED_POST_ALL,
    DEED_SPAWN,
    DEED_REMOVE,
    DEED_JOIN,
} deed_kind;

typedef struct deed {
    deed_kind kind;
    brm_agent agent;
    brm_group group;
    int event;
    int32_t n;
} deed;

typedef struct account {
    brm_agent handle; // all zero if there is no such agent
    brm_group group;
    bool is_due;    // the step under way is sure to take it all the way
    bool has_moved; // to another group, perhaps since it was last stepped
    bool was_moved_in_step;
    int owed; // posts from before the step under way that it has yet to hear
    int waiting_count;
    struct {
        int event;
        int32_t n;
    } waiting[EVENT_COUNT * MOST_POSTS]; // oldest first
} account;

// Posts are counted for each agent that they are addressed to.
typedef struct totals {
    uint64_t sent, heard, merged, abandoned, lost;
} totals;

typedef struct ledger {
    uint32_t max_posts;
    totals totals;
    account accounts[MAX_INDEX];
    int deed_count;
    deed deeds[MAX_DEEDS]; // that the clerk has been told of in this frame
} ledger;

// For a deed that the engine is applying now.
void ledger_enter(ledger *self, deed done);
// The same for a brm_post() between steps, whose result is checked.
void ledger_enter_post(ledger *self, deed post, brm_result result);
// Fails the test unless this is the agent's oldest waiting post.
void ledger_hear(ledger *self, brm_agent agent, int event, int32_t n);

void ledger_begin_step(ledger *self, brm_world *world, bool has_budget);
// Fails the test if an agent that was due has left a post unheard, or the world disagrees on who is
// alive, in which group, or how many posts were lost.
void ledger_end_step(ledger *self, brm_world *world);

#endif
