// The model's state.
#ifndef TESTS_MODEL_MIND_H
#define TESTS_MODEL_MIND_H

#include "support/game_leaves.h"

#define MAX_CHILDREN 32
#define MAX_TRANSITIONS 64
#define DEFAULT_MAX_POSTS 256

typedef struct hold_memory {
    int expr;
    brm_value value;
    brm_time until;
    struct hold_memory *next;
} hold_memory;

// The parameters and locals of one call.
typedef struct frame {
    brm_value vars[VAR_COUNT - FIRST_FRAME_VAR];
    int out; // the caller's variable, or 0
    struct frame *caller;
} frame;

// One agent's copy of one node, with subtrees expanded. A call's `always` blocks follow its body.
typedef struct copy {
    const node *node;
    struct copy *parent, *children[MAX_CHILDREN];
    int child_count;
    frame *frame; // that its expressions read
    frame callee;
    hold_memory *holds;

    bool is_running; // of a state: whether it is live
    int at, count, limit;
    int order[MAX_CHILDREN];
    brm_status results[MAX_CHILDREN];
    brm_status result; // given by a ticket or a graph
    brm_time until;
    bool is_cooling, is_asleep, is_spent, is_counting, is_new;
    bool has_place; // of a claim
    int32_t n;
    unsigned char state[MAX_STATE_BYTES];

    // Of a graph.
    struct copy *innermost;
    int targets[2 * MAX_TRANSITIONS];
    int target_count;
    bool is_offered[EVENT_COUNT]; // present, and still to be put to its handlers
} copy;

typedef struct post {
    int event;
    int32_t n;
    bool has_arrived;
    bool is_turned_down; // in this step
    brm_time until;      // of a kept one that has arrived
} post;

// An event in one pass.
typedef struct signal {
    post *post;        // the one that is present, if any
    const copy *taker; // the latest whose taking hides it from nodes that are entered now
    bool is_taken, is_turned_down;
} signal;

typedef enum effect_kind {
    EFFECT_SET,
    EFFECT_ADD,
    EFFECT_POST,
    EFFECT_LOG,
} effect_kind;

typedef struct effect {
    effect_kind kind;
    struct mind *author;
    int subject;
    brm_value value;
    copy *source;
} effect;

typedef struct mind {
    struct crowd *crowd;
    int number, group;
    copy *tree, *body;
    brm_value vars[FIRST_FRAME_VAR]; // shared ones as it sees them in this step
    bool is_unsure[VAR_COUNT];
    int tags[TAG_COUNT];
    post posts[EVENT_COUNT * DEFAULT_MAX_POSTS]; // oldest first
    int post_count;
    signal events[EVENT_COUNT];
    bool was_entered;                    // its tree, in this step
    bool is_further;                     // the pass is not the first of its step
    brm_time now, previous_step, before; // on its own clock; `before` is when it last took a step
    brm_time lag, interval;
    bool is_paused, is_stopped, has_ended, is_resting, is_woken, rethinks;
    copy *incumbent;    // stopped if the challenger that is being tried commits itself
    copy *job;          // the run that the game has a ticket for
    copy *asker;        // the request that has been put to the body
    copy *player;       // the state that is playing it
    copy *next_player;  // the state that its handler is going to
    bool is_asking;     // no handler has taken it yet
    bool is_making_way; // for `next_player`
    int last_move;      // the place in the queue of the transition to it
    int transitions;
    brm_status status; // of its tree, in its own latest step
} mind;

typedef struct crowd {
    const random_brain *brain;
    random_game *game;
    mind minds[MAX_AGENTS];
    brm_value shared[GROUP_COUNT + 1][DECLARED_VARS]; // the world's come last
    effect *effects;
    int effect_count;
    int gains[DECLARED_VARS][GROUP_COUNT + 1]; // of places, by the agents so far in this step
    uint64_t posts_lost;
    brm_time now;
    bool is_undecided;
} crowd;

void queue_effect(mind *self, effect_kind kind, int subject, brm_value value, copy *source);
bool is_on_beat(const mind *self, brm_time period);
brm_value *home_of(mind *self, int var);
void read_shared(mind *self);
void make_pass(mind *self);

// Returns false if there is no room.
bool receive_post(mind *self, int event, int32_t n);
// All the passes of one step, with the posts that arrive before each.
void make_passes(mind *self);
// Whether an `on` at or beneath the node names an event that is present.
bool hears_event(const mind *self, const copy *at);
// Whether this pass leaves the node alone, if it is running or is the next child of one that waits.
bool is_passed_over(const mind *self, const copy *at);
// For an `on` or `wait_for`: takes its event's post, if that is there for it.
bool take_if_there(mind *self, copy *at);
// For a graph's handler: takes the post, unless its `if` turns it down.
bool take_if_wanted(mind *self, copy *graph, copy *handler);

brm_status visit_claim(mind *self, copy *at);
void free_place(mind *self, copy *claim);
// When the agent's step is over.
void count_gains(mind *self);
void change_group(mind *self, int group);

brm_value evaluate(mind *self, copy *at, int index);
brm_value combine(expr_op op, brm_type type, const brm_value *operands);
float as_number(brm_value value);
void assign(mind *self, frame *frame, int var, brm_value value, bool adds);

// These take the place of an expression among the node's own.
bool holds_true(mind *self, copy *at, int place);
int32_t int_or(mind *self, copy *at, int place, int32_t otherwise);
brm_time duration_of(mind *self, copy *at, int place);

brm_status visit(mind *self, copy *at);
// For the child that a running node has got to, which may be waiting to be entered.
brm_status resume(mind *self, copy *child);
void stop(mind *self, copy *at, brm_stop_reason reason);
void commit(mind *self);
void tell_of_pause(mind *self, copy *at);
void start_cooling(mind *self, copy *at);
void forget_cooldowns(copy *at);
// Sets the parameters and locals of a call.
void fill_frame(mind *self, copy *at);
leaf_call call_of(mind *self, copy *at);

brm_status visit_leaf(mind *self, copy *at);
brm_status visit_composite(mind *self, copy *at);
brm_status visit_decorator(mind *self, copy *at);
brm_status visit_graph(mind *self, copy *graph);
void stop_graph(mind *self, copy *graph, brm_stop_reason reason);
void ask_for_transition(copy *from, int target);
void finish_request(mind *self, brm_status result);

// Returns false if the custom node declines.
bool enter_custom(mind *self, copy *at);
// An update of a task or of `watch`, unless it sleeps.
brm_status update_unless_asleep(mind *self, copy *at);
// Ends the run of a task or custom node, if `status` is a result.
brm_status close_run(mind *self, copy *at, brm_status status);

#endif
