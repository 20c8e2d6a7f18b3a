// The model's state.
#ifndef TESTS_MODEL_MIND_H
#define TESTS_MODEL_MIND_H

#include <setjmp.h>

#include "cases.h"
#include "support/game_leaves.h"

#define MAX_CHILDREN 32
#define MAX_TRANSITIONS 64
#define DEFAULT_MAX_POSTS 256
#define ENTITY_COUNT (MAX_AGENTS + 1)
#define MAX_PATH 4

typedef struct hold_memory {
    int expr;
    brm_value value;
    brm_time until;
    struct hold_memory *next;
} hold_memory;

// Of a `within`, `sustained` or `since`.
typedef struct stopwatch {
    struct copy *at;
    int expr;
    brm_time period;  // the nearest around it
    bool may_be_dead; // in an operand that a constant could rule out
    bool is_true, was_ever_true;
    brm_time changed;
    struct stopwatch *next;
} stopwatch;

// The parameters and locals of one call.
typedef struct frame {
    brm_value vars[FIRST_BLOCK_VAR - FIRST_FRAME_VAR];
    struct copy *call;
} frame;

// One agent's copy of one node, with subtrees expanded. A call's `always` blocks follow its body.
typedef struct copy {
    const node *node;
    struct copy *parent, *children[MAX_CHILDREN];
    int child_count;
    frame *frame;       // that its expressions read
    struct copy *block; // the nearest around it, as written, that declares a local
    frame callee;
    brm_value local;
    const brm_value *judged; // the item that a `best` is asking about
    hold_memory *holds;

    bool is_running;
    bool is_kept_open; // and so not running
    int at, count, limit;
    int order[MAX_CHILDREN];
    brm_status results[MAX_CHILDREN];
    brm_status result; // given by a ticket or a graph
    brm_time until;
    bool is_cooling, is_asleep, is_spent, is_counting, is_new;
    brm_time turned; // when its graph last had a turn
    bool has_place;  // of a claim
    int32_t n;
    brm_value goal;
    unsigned char state[MAX_STATE_BYTES];
    brm_value items; // that a `for_each` has copied, or that have failed a `best`
    brm_entity entity;
    int resume_at;
    bool is_slow; // of a try

    // Of a node that waits for a slow exit: what it will end with, or BRM_RUNNING to go on afresh.
    brm_status awaited;
    brm_stop_reason reason;
    unsigned owed; // a bit for each event of which a rival that withdrew had taken a post

    // Of a graph.
    struct copy *innermost;
    int targets[2 * MAX_TRANSITIONS];
    int target_count;
    bool is_offered[EVENT_COUNT]; // present, and still to be put to its handlers
} copy;

typedef struct post_data {
    int32_t n;
    brm_value goal;
} post_data;

typedef struct post {
    int event;
    post_data data;
    bool has_arrived;
    bool is_turned_down; // in this step
    brm_time until;      // of a kept one that has arrived
} post;

// An event in one pass.
typedef struct signal {
    post *post;               // the one that is present, if any
    const copy *taker;        // the latest whose taking hides it from nodes that are entered now
    const copy *taker_beside; // in an earlier child of a parallel that is being visited
    bool is_taken, is_turned_down;
} signal;

typedef enum change_kind {
    CHANGE_SET,
    CHANGE_ADD,
    CHANGE_SUBTRACT,
} change_kind;

// To a variable, or to the part of it that some fields and indexes lead to.
typedef struct change {
    change_kind kind;
    brm_value value;
    int path[MAX_PATH], depth;
} change;

typedef enum effect_kind {
    EFFECT_CHANGE,
    EFFECT_POST,
    EFFECT_LOG,
} effect_kind;

typedef struct effect {
    effect_kind kind;
    int subject;
    change change;
    post_data data; // a log's too
    brm_scope audience;
    struct mind *author;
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
    bool was_entered;            // its tree, in this step
    bool is_further;             // the pass is not the first of its step
    brm_time now, previous_step; // on its own clock
    brm_time lag, interval;
    bool is_paused, is_stopped, has_ended, is_resting, is_woken, rethinks;
    copy *incumbent;    // stopped if the challenger that is being tried takes over
    copy *debtor;       // that owed the post which a listener has just taken
    copy *innermost;    // of the nodes that are being visited
    jmp_buf *retreat;   // to where the challenger is being tried
    copy *job;          // the run that the game has a ticket for
    copy *asker;        // the request that has been put to the body
    copy *player;       // the state that is playing it
    copy *next_player;  // the state that its handler is going to
    bool is_asking;     // no handler has taken it yet
    bool is_making_way; // for `next_player`
    int last_move;      // the place in the queue of the transition to it
    int transitions;
    bool has_stepped; // since it began or was restarted
    bool owes_beat;   // to the rivals that a `commit` held off
    stopwatch *stopwatches;
    bool held[ENTITY_COUNT]; // when the step began
    brm_status status;       // of its tree, in its own latest step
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
    uint64_t *counts;
    void **blocks; // the latest from allocate(), each of which begins with the one before
} crowd;

// Zeroed, and freed when the game ends.
void *allocate(crowd *self, size_t size);
void count_case(const mind *self, case_id which, bool has_happened);
void note_error(const mind *self, case_id which);
// Gives the agent its copies of the brain's nodes.
void expand_brain(mind *self);

void queue_effect(mind *self, effect made);
bool is_on_beat(const mind *self, brm_time period);
brm_value *home_of(mind *self, int var);
void read_shared(mind *self);
void make_pass(mind *self);

// Returns false if there is no room.
bool receive_post(mind *self, int event, post_data data);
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

brm_status visit_reservation(mind *self, copy *at);
void note_reservations(crowd *self);
bool is_claimed(const mind *self, brm_entity entity);

// Adds those of an expression that `at` asks.
void add_stopwatches(mind *self, copy *at, int index, brm_time period);
void keep_watch(mind *self);
void notice_post(mind *self, int event);
brm_value read_stopwatch(mind *self, copy *at, int index);

// Lists and structs never change, so a copy of one is the same items.
brm_value make_aggregate(mind *self, brm_type type, const brm_value *items, uint32_t count);
brm_value fit_list(mind *self, brm_value list, uint32_t capacity);
int find_item(brm_value list, brm_value item);
// Goes from a name, as `*at` reads it, to the variable that it stands for and a node that reads
// that.
brm_value *resolve(mind *self, copy **at, int *var);
// The expression that a call was given for a parameter, and who asks it; 0 for the default.
int argument_of(copy **call, int var);
// These return false, after an error, if the change cannot be made.
bool apply_change(mind *self, brm_value *place, int var, const change *made);
bool change_var(mind *self, copy *at, int var, change made);
brm_status visit_set(mind *self, copy *at);
void set_local(mind *self, copy *at);

brm_status visit_for_each(mind *self, copy *at);
brm_status visit_best(mind *self, copy *at);
// Returns false if it has no candidate.
bool score_best(mind *self, copy *at, float *score);

brm_status visit_commit(mind *self, copy *at);
void stop_commit(mind *self, const copy *at, brm_stop_reason reason);
bool is_held_off(const mind *self, const copy *at);
bool holds_commit(const copy *at);

brm_status visit_try(mind *self, copy *at);
brm_status visit_finally(mind *self, copy *at);
// Runs those that end at once, from `first` on.
void run_steps_left(mind *self, copy *finally, int first);
bool has_slow_exit(const copy *at);
// Stops the node's children, or begins to wait for them. Returns whether it waits.
bool begin_interruption(mind *self, copy *at, brm_stop_reason reason, brm_status then);
// These return BRM_RUNNING while it waits, and afterwards `then`, with BRM_READY for BRM_RUNNING.
brm_status interrupt(mind *self, copy *at, brm_stop_reason reason, brm_status then);
brm_status await_exit(mind *self, copy *at);
// Returns BRM_READY if the rival has had to give way to the incumbent's slow exit.
brm_status challenge(mind *self, copy *incumbent, copy *rival);
// What the other children of a parallel have taken in this pass is there for this one.
brm_status go_beside(mind *self, copy *child, const signal at_first[EVENT_COUNT],
                     brm_status (*go)(mind *self, copy *at));

// Whether the incumbent stays while this task starts, or while this node reports running.
bool may_overlap(const mind *self, const copy *task);
bool may_run_beside(const mind *self, const copy *at);
// For an incumbent that is about to be stopped.
void keep_open(const mind *self, copy *incumbent);
bool holds_exclusive_action(const copy *at);
// Whether a node that is being entered goes on where it was.
bool reopen(const mind *self, copy *at);
void close_open_nodes(mind *self, copy *at);

brm_value evaluate(mind *self, copy *at, int index);
brm_value combine(expr_op op, brm_type type, const brm_value *operands);
float as_number(brm_value value);
void assign(mind *self, copy *at, int var, brm_value value, bool adds);

// These take the place of an expression among the node's own.
bool holds_true(mind *self, copy *at, int place);
int32_t int_or(mind *self, copy *at, int place, int32_t otherwise);
brm_time duration_of(mind *self, copy *at, int place);
brm_value goal_of(mind *self, copy *at, int place);

brm_status visit(mind *self, copy *at);
// For the child that a running node has got to, which may be waiting to be entered.
brm_status resume(mind *self, copy *child);
void stop(mind *self, copy *at, brm_stop_reason reason);
void preempt(mind *self);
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
void end_run(mind *self, copy *at, brm_stop_reason reason);
// Ends the run of a task or custom node, if `status` is a result.
brm_status close_run(mind *self, copy *at, brm_status status);

#endif
