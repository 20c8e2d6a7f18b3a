// A world. What all its threads share is the *core*. A brm_world is one thread's own part: the
// agent that it is visiting and the effects that it has queued. The game holds the first.
#ifndef BRM_WORLD_WORLD_H
#define BRM_WORLD_WORLD_H

#include "base/sparse_set.h"
#include "base/tally.h"
#include "bramble/observe.h"
#include "bramble/world.h"
#include "plan/plan.h"
#include "world/reservations.h"

#define BRM_PAGE_AGENTS 64
#define BRM_MAX_OBSERVERS 8
#define BRM_MAX_TREES UINT16_MAX
#define BRM_MAX_PAGES (UINT32_C(1) << 24)

// What few agents need. All zero is the default.
typedef struct brm_extra {
    union {
        brm_time lag;       // of its clock behind the core's
        brm_time paused_at; // what its clock reads while it is paused
    };
    brm_time interval;
    uint32_t group;
    uint32_t next_member, previous_member; // of that group: an index plus 1, or 0
} brm_extra;

// Belongs to the observers, and is no part of an agent's state.
typedef struct brm_watching {
    uint8_t *results; // by node: the brm_status with which it ended in step number `step`
    size_t capacity;
    uint64_t step;
    uint8_t observers; // a bit for each
    uint8_t woken_by;
} brm_watching;

// 64 agents with consecutive indices. Their records follow it, `stride` bytes apart.
typedef struct brm_page {
    uint64_t live;
    uint64_t awake;
    uint64_t quick; // awake, but only to have one task updated
    uint64_t with_posts;
    struct brm_inbox *inbox; // NULL until it is needed
    brm_extra *extras;       // NULL, or one for each
    brm_watching *watches;   // likewise
    uint32_t stride;
    uint16_t kind;                   // the tree that it is kept for; 0 while it is vacant
    bool is_mixed;                   // some of its agents have since been given other trees
    int32_t timers[BRM_PAGE_AGENTS]; // see schedule.h
} brm_page;

typedef struct brm_page_entry {
    brm_page *page;
    int32_t earliest; // no timer of the page is earlier
    bool has_awake;   // as its latest sweep left it
} brm_page_entry;

typedef struct brm_loaded {
    brm_plan *plan;            // NULL while the id is free
    uint64_t freed_at;         // the core's `unload_count` when it last became so
    brm_sparse_set open_pages; // those of its kind that have room
    uint32_t older_namesake;   // a tree's id, or 0
    // While workers promise handles in round `promise_round`: the page, and its slots that are
    // left.
    uint64_t promise_round, promised_slots;
    uint32_t promise_page, next_open_page;
} brm_loaded;

typedef struct brm_group_slot {
    uint32_t generation;   // 0 while it is free
    uint32_t first_member; // an index plus 1, or 0
    uint64_t changed;      // as a wake set, since the latest step began
    brm_value *values;     // by each name's `group_slot`
    size_t value_capacity;
    char *rooms; // of its lists and structs
    size_t room_capacity;
} brm_group_slot;

// Agents from `from` up to `to`, which a step last reached at the time `previous`.
typedef struct brm_index_range {
    uint32_t from, to;
    brm_time previous;
} brm_index_range;

// After a step that ran out of budget: every index, in the order in which the next will take them.
typedef struct brm_backlog {
    brm_index_range *ranges;
    size_t first, end, capacity; // empty when nothing is left over
    size_t unreached;            // how many of them the latest step did not get to
} brm_backlog;

typedef struct brm_observer_slot {
    brm_notice_fn notice;
    void *context;
    uint32_t id; // 0 while it is free
} brm_observer_slot;

typedef struct brm_forced {
    brm_agent agent;
    uint32_t tree;
    brm_node node;
    brm_status result;
    uint64_t reload_count; // it lapses with the next
} brm_forced;

typedef struct brm_thrash_count {
    bool is_on;
    struct brm_interruptions *agents; // by index
    size_t capacity;
    uint64_t reload_count; // when they were begun
} brm_thrash_count;

typedef enum brm_phase {
    BRM_IDLE,
    BRM_STEPPING,
    BRM_FLUSHING, // applying effects, on the game's thread
} brm_phase;

typedef struct brm_queue {
    char *bytes;
    size_t size, capacity;
} brm_queue;

// A handle that a worker has given out, for an agent that gets its slot when the workers have done.
typedef struct brm_promise {
    brm_agent agent;
    brm_agent_def def;
} brm_promise;

typedef struct brm_promises {
    brm_promise *items; // in the order of their generations
    size_t count, capacity;
    brm_lock lock;
    uint64_t round;
    uint32_t next_vacant_page, new_pages;
} brm_promises;

typedef struct brm_core {
    brm_phase phase;
    bool is_closing;
    brm_time now, previous; // of the latest step, and of the one before
    brm_time epoch;         // how far every agent's clock is behind the game's
    uint64_t step_count;
    bool has_stepped;  // this world itself, whatever it has loaded
    bool awaits_clock; // the next step decides where a load's moment of saving falls
    brm_time saved_at; // that moment, on the clock of the game that saved

    brm_loaded *trees; // by id; 0 is unused
    size_t tree_capacity;
    uint32_t tree_count, free_tree_count;
    brm_name_table trees_by_name; // see load.c
    brm_registry registry;

    brm_page_entry *pages;
    size_t page_capacity;
    uint32_t page_count;
    brm_bitset vacant_pages;
    uint32_t agent_count;
    uint64_t spawn_count;
    // Unlike `spawn_count`, a load never turns these back: they keep old handles and tickets stale.
    uint32_t generation, generation_before_step;
    uint32_t highest_ticket; // of the agents that are gone

    // The schedule. Each level holds a bound on the timers below it, bar those of active pages.
    brm_bitset active_pages;
    int32_t *region_earliest; // for each 64 pages
    size_t region_capacity;
    int32_t earliest;
    int32_t timer_now; // `now`, as a timer
    brm_time timer_origin;
    brm_backlog backlog;

    brm_group_slot *groups; // 0 is unused: the common group's values are in the names
    size_t group_capacity;
    uint32_t group_end, groups_made;
    uint32_t fitted_slots, fitted_rooms; // every group has room for that many values, and bytes
    char *rooms;                         // of the world's and the common group's lists and structs
    size_t room_capacity;
    brm_reservations reservations;
    brm_bitset free_groups, changed_groups;
    uint64_t world_changed, common_changed; // as a group's `changed`

    brm_observer_slot observers[BRM_MAX_OBSERVERS];
    uint32_t observers_made;
    brm_forced *forced;
    size_t forced_count, forced_capacity;
    brm_thrash_count thrash;

    brm_world **workers;
    uint32_t worker_count;
    bool is_parallel;        // workers may be running
    atomic_uint next_worker; // whose share has not been begun
    atomic_uint was_misused; // during a step, by a call that did not come through a leaf's thread
    brm_promises promises;

    brm_queue draining;
    size_t drained;        // of its bytes
    bool is_draining;      // one of its commands is being applied
    bool is_behind;        // memory ran out before all commands were applied
    bool has_uncollected;  // commands are left in workers' queues
    size_t effect_reserve; // room that every queue keeps for what one visit's own nodes ask
    // While claims are decided, the places that agents have gained; after that, posts to many.
    brm_tally tally;
    brm_tally entity_gains; // likewise, of entities
    bool is_granting, has_counted_posts;
    bool reads_posts_between_steps; // some tree may, so even a first post may need room
    uint32_t audience_changes;      // spawns, removals, joins and changes of tree
    uint64_t fan_out_count, posts_lost;
    brm_fault error;             // that the next step is to return; empty if there is none
    struct brm_kept_bytes *kept; // copies of the world, which may hold its strings

    uint32_t visited, acted;
    uint64_t woken_by[BRM_WOKEN_BY_GAME + 1];
    size_t bytes, peak_bytes;
    brm_lock bytes_lock;
    uint64_t reload_count, unload_count;
    brm_allocator allocator; // the def's, counting `bytes`
    brm_world_def def;
} brm_core;

// Who has taken a post in this pass, or BRM_NO_NODE: the latest, and the outermost `on` or graph.
typedef struct brm_takers {
    brm_node latest, outer;
} brm_takers;

// The post of one event that is present.
typedef struct brm_offer {
    struct brm_waiting_post *post; // NULL for one that is kept in the record alone
    brm_takers takers;
    bool is_present, is_taken;
    bool is_turned_down; // by a handler's `if`
    bool is_handled;     // by the graph whose turn it is
} brm_offer;

// Working space of the nodes that put things in order.
typedef union brm_rank {
    struct {
        uint64_t key; // the lower goes first
        uint32_t number;
    };
    struct {
        uint32_t count, taken;
    } heading;     // of the ranks that follow it
    double weight; // in a tree of sums
    bool had_turn; // of a custom composite's child
} brm_rank;

// The stop that is being made.
typedef struct brm_stopping {
    brm_pc pc;
    brm_node keep;
    uint32_t reason; // a brm_stop_reason
    brm_node by;
    const brm_op *challenge; // if it is of an incumbent
    bool was_saved;
} brm_stopping;

#define BRM_MAX_TRANSITIONS 64 // of one agent, in one pass

// What one graph is in the middle of. Its turn is over before anything beneath it is visited.
typedef struct brm_turn {
    brm_node graph;
    brm_pc pc;        // at its innermost live state, or beneath that
    uint32_t entered; // the depth of the outermost state that transitions have entered
    uint32_t taken, asked;
    uint32_t for_request; // how many had been asked for when a request's handler ended
    uint32_t timers_due, timers_fired;
    bool is_for_posts;         // other handlers are passed over
    bool owes_pauses;          // the `while`s of its timers are yet to be asked
    const brm_symbol *request; // that is on offer
    uint32_t targets[BRM_MAX_TRANSITIONS + 1];
} brm_turn;

// A write to a shared variable, which only its writer sees until the step ends.
typedef struct brm_overlay {
    uint64_t stamp;
    uint32_t writer;
    uint32_t next;   // the id of the one that this visit made before, or 0
    int32_t places;  // that its claims have taken in this visit, less those that they have freed
    brm_value value; // a list or struct is in the thread's `rooms`
} brm_overlay;

typedef struct brm_world brm_thread;

struct brm_world {
    brm_vm vm;
    brm_core *core;

    // With `vm`, from here to `turn` is all that a suspended visit must keep.
    const brm_plan *plan;
    uint8_t halt_reason; // a brm_stop_reason
    bool is_watched;
    bool is_delivering;   // the agent's posts
    bool is_further_pass; // for a post, after the step's ordinary one
    bool is_rethinking;   // every period is on the beat
    bool is_stopping;     // a `stop` callback is being made
    brm_node rival;       // for an observer: the challenger that was last entered
    uint32_t next_post;   // the first in the inbox that has not arrived, or 0
    uint32_t offer_count;
    uint32_t last_overlay; // the id of the latest that this visit made, or 0
    brm_turn turn;
    brm_stopping stopping;

    // Working space, as much as any loaded tree needs.
    brm_frame *frames;
    brm_rank *ranks;
    brm_value *args;       // of the running leaf that is being called
    char *spare_records;   // room for two
    char *scratch;         // for the lists and structs that an expression makes
    char *admitted;        // for one that the game gives
    char *rooms;           // for those that are shared, once the agent has changed them
    brm_overlay *overlays; // by name
    brm_offer *offers;     // by event
    uint32_t *offered;     // the events of which a post is present
    size_t offer_capacity, offered_capacity;
    size_t frame_capacity, rank_capacity, register_capacity, arg_capacity;
    size_t spare_capacity, block_capacity, overlay_capacity;
    size_t scratch_capacity, admitted_capacity, room_capacity;
    uint64_t overlay_stamp; // changes whenever the overlays are out of date

    brm_index_range range; // that it is sweeping
    bool counts_actors;    // for a budget
    uint32_t visited, woken, idle;
    brm_queue queue;
    size_t suspended_reserve; // room that the queue keeps for its suspended visits
    bool is_worker;
    uint32_t number;     // among the workers
    atomic_uint is_done; // with its share
    bool is_starved;     // its queue cannot grow, so it is to begin no other visit
    bool lost_effect;    // for want of memory
    bool has_queued_error;
    brm_record promised; // stands in for an agent that has only been promised
    brm_group promised_group;
    brm_fault fault;
};

static inline brm_page *brm_page_of(const brm_core *core, uint32_t index)
{
    return core->pages[index / BRM_PAGE_AGENTS].page;
}

static inline brm_record *brm_record_in(const brm_page *page, uint32_t index)
{
    return (brm_record *)((char *)(page + 1) + (size_t)(index % BRM_PAGE_AGENTS) * page->stride);
}

static inline brm_record *brm_record_at(const brm_core *core, uint32_t index)
{
    return brm_record_in(brm_page_of(core, index), index);
}

static inline brm_plan *brm_plan_of(const brm_core *core, const brm_record *record)
{
    return core->trees[record->tree].plan;
}

// Where the agent keeps the variable of that name, or NULL if its program has none.
BRM_INLINE const brm_place *brm_place_in(const brm_core *core, const brm_record *record,
                                         uint32_t id)
{
    return brm_meaning_of(brm_plan_of(core, record)->layout, id)->place;
}

// Whether a change to the variable could move the agent from where it rests.
BRM_INLINE bool brm_is_read_now(const brm_core *core, const brm_record *record,
                                const brm_place *place)
{
    return (brm_plan_of(core, record)->wake_sets[record->pc] & place->bit) != 0;
}

// The agents of one call lie far apart, so a loop over them would wait for each in turn.
static inline void brm_prefetch_agent(const brm_core *core, brm_agent agent)
{
    if (agent.index / BRM_PAGE_AGENTS < core->page_count) {
        BRM_PREFETCH(brm_record_at(core, agent.index));
    }
}

static inline bool brm_has_tree(const brm_core *core, uint32_t id)
{
    return id > 0 && id <= core->tree_count && core->trees[id].plan != NULL;
}

// For reading; brm_need_extra() gives one to write.
static inline const brm_extra *brm_extra_at(const brm_core *core, uint32_t index)
{
    static const brm_extra none;
    const brm_extra *extras = brm_page_of(core, index)->extras;
    return extras != NULL ? &extras[index % BRM_PAGE_AGENTS] : &none;
}

// The agent's own clock, as of the latest step.
static inline brm_time brm_clock_of(const brm_core *core, uint32_t index)
{
    const brm_extra *extra = brm_extra_at(core, index);
    bool is_paused = (brm_record_at(core, index)->flags & BRM_AGENT_PAUSED) != 0;
    return is_paused ? extra->paused_at : core->now - core->epoch - extra->lag;
}

static inline void brm_put_clock(const brm_core *core, brm_extra *extra, brm_time clock,
                                 bool is_paused)
{
    if (is_paused) {
        extra->paused_at = clock;
    } else {
        extra->lag = core->now - core->epoch - clock;
    }
}

// NULL for a stale handle.
static inline brm_record *brm_record_for(const brm_core *core, brm_agent agent)
{
    if (agent.index / BRM_PAGE_AGENTS >= core->page_count) {
        return NULL;
    }
    const brm_page *page = brm_page_of(core, agent.index);
    brm_record *record = brm_record_in(page, agent.index);
    bool is_live = (page->live & brm_bit(agent.index)) != 0;
    return is_live && record->generation == agent.generation ? record : NULL;
}

static inline void brm_set_flags(brm_record *record, unsigned mask, unsigned flags)
{
    record->flags = (uint16_t)((record->flags & ~mask) | flags);
}

// What public functions start with. Each explains a refusal through brm_last_error().
brm_result brm_refuse_caller(brm_world *world);
brm_result brm_refuse_agent(brm_world *world, brm_agent agent);
brm_result brm_check_between_steps(brm_world *world);
// That, and applies the commands that were left for want of memory.
brm_result brm_check_idle(brm_world *world);
brm_result brm_check_tree(brm_world *world, brm_tree tree);
brm_result brm_take_def(brm_world *world, void *ours, size_t our_size, const void *theirs);
brm_result brm_refuse_null(brm_world *world, const char *name);

// For a leaf on a worker: a record for an agent that has been promised, or NULL.
brm_record *brm_stand_in(brm_world *world, brm_agent agent);

// During a step, only a leaf may call, and only through its own thread.
static inline brm_result brm_check_caller(brm_world *world)
{
    bool may_call =
        world != NULL && (world->vm.record != NULL || world->core->phase != BRM_STEPPING);
    return may_call ? BRM_OK : brm_refuse_caller(world);
}

// The record may be the thread's `promised`, of which only the header is set.
static inline brm_result brm_check_agent(brm_world *world, brm_agent agent, brm_record **record)
{
    *record = world != NULL && brm_check_caller(world) == BRM_OK
                  ? brm_record_for(world->core, agent)
                  : NULL;
    if (BRM_USUALLY(*record != NULL)) {
        return BRM_OK;
    }
    *record = world != NULL ? brm_stand_in(world, agent) : NULL;
    return *record != NULL ? BRM_OK : brm_refuse_agent(world, agent);
}

// Grows every thread's working space to what the plan needs. False when out of memory.
bool brm_fit_threads(brm_world *world, const brm_plan *plan);

// The tree or graph that brm_load() would take for `name`.
brm_result brm_pick_tree(brm_world *world, const brm_program *program, const char *name,
                         const brm_symbol **tree);

// For a world that is being destroyed.
void brm_free_trees(brm_core *core);

// The newest loaded tree of that name, or 0.
uint32_t brm_newest_namesake(const brm_core *core, const char *name, size_t length);

// While the world is locked, it refuses every call, as it does during a step from outside a leaf.
static inline brm_phase brm_lock_world(brm_core *core)
{
    brm_phase was = core->phase;
    core->phase = BRM_STEPPING;
    core->generation_before_step = core->generation;
    return was;
}

#endif
