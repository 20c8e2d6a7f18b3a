// One agent's state, apart from where a plan keeps it: nodes are those of a schema, and times
// are what is left of them. It holds only what decides the agent's future, in one fixed form. Its
// posts are not here, since they have no bound that the tree gives: see saved_posts.h.
//
//     record --brm_capture--> image --brm_put_image--> bytes
//     record <--brm_migrate-- image <--brm_get_image-- bytes
#ifndef BRM_SNAPSHOT_IMAGE_H
#define BRM_SNAPSHOT_IMAGE_H

#include "snapshot/schema.h"
#include "world/world.h"

// Snapshots store the numbers of these enums.
typedef enum brm_standing {
    BRM_STANDING_RUNNING,
    BRM_STANDING_NEXT,  // it will be entered on the next step or, with an outcome, end so
    BRM_STANDING_ENDED, // a parallel's child, or a root between its passes
} brm_standing;

typedef enum brm_outcome {
    BRM_OUTCOME_NONE,    // of a task: no ticket has finished it; of a request: it is not yet sent
    BRM_OUTCOME_SUCCESS, // of a claim: granted
    BRM_OUTCOME_FAILURE,
    BRM_OUTCOME_ASKED, // the rest are of requests
    BRM_OUTCOME_REFUSED,
    BRM_OUTCOME_PLAYING,
} brm_outcome;

typedef enum brm_block_form {
    BRM_BLOCK_BYTES,       // `block` starts the `state_size` bytes, and the rest are zero
    BRM_BLOCK_TRANSFERRED, // `block` is what a `transfer` hook wrote
    BRM_BLOCK_REFUSED,     // by that hook, or for holding a string with none
    BRM_BLOCK_LIVE,        // `block` is the state itself; never in a snapshot
} brm_block_form;

typedef enum brm_fate {
    BRM_FATE_LOST,
    BRM_FATE_KEPT,
    BRM_FATE_UNWRAPPED, // it is gone, but what it was running goes on
} brm_fate;

// A node that is running, or that its parent has something to say of. Fields that its role has no
// use for are zero.
typedef struct brm_part {
    brm_node node;
    uint32_t end; // one past its last descendant, among the parts
    uint8_t standing, outcome, block_form;
    uint8_t fate;      // set by brm_migrate()
    uint8_t ends_as;   // set by brm_migrate(): the brm_status of one that the edit decides
    bool is_frozen;    // a graph's timer
    brm_time left;     // of a timer or a sleep; BRM_NEVER for ever; below 0 if a cue is overdue
    uint32_t count;    // passes left, children tried or succeeded, or a ticket's serial
    uint32_t failures; // of a parallel's children
    brm_node player;   // the state that plays a request
    brm_group group;   // where a claim of format 1 has its place
    brm_value *held;
    brm_node *order; // of a random or ranked composite: its children
    const uint8_t *block;
    size_t block_size;
    uint32_t version, state_size;
    const char *why_lost; // set by brm_migrate(), on the node that could not be kept
} brm_part;

// A cooldown that is running, a hold that has a value, a stopwatch that has started or a sequence
// that will resume. A stopwatch has in `left` how long its `value` has been so, and a sequence has
// in `value` how far beneath it the child is. So has a node that is kept open, or 0 with no child.
typedef struct brm_memory {
    brm_node node;
    uint32_t field; // among the node's `memories`
    brm_time left;
    brm_value value;
    brm_part *open; // the state of a node that is kept open; else NULL
} brm_memory;

// Format 1 has at most one post of each event, and its data is in the event's fields.
typedef struct brm_pending_event {
    uint32_t event;
    bool has_arrived; // then it is kept for the time `left`
    brm_time left;
} brm_pending_event;

typedef struct brm_image {
    const brm_tree_schema *schema;
    brm_time clock, interval;
    uint64_t random;
    uint32_t tickets;
    uint16_t phase;
    uint8_t status;
    bool is_gated, just_ended, rethinks, is_paused, is_stopped;

    brm_value *variables;
    brm_pending_event *events;
    brm_memory *memories;
    brm_part *parts;      // parents first; the first is of node 0
    brm_part *open_parts; // that memories point at
    uint32_t event_count, memory_count, part_count, open_count;

    // Room for the parts' `held` and `order`.
    brm_value *values;
    brm_node *orders;
    size_t value_count, order_count;
    size_t value_capacity, memory_capacity;
} brm_image;

// With room for any agent of the schema. NULL when out of memory.
brm_image *brm_make_image(const brm_tree_schema *schema, brm_arena *arena);

// Empties the image's lists.
void brm_clear_image(brm_image *image);

// Each node gets at most one part. The caller sets its `end`.
brm_part *brm_add_part(brm_image *image, brm_node node, brm_standing standing);

// And at most one of these.
brm_part *brm_add_open_part(brm_image *image, brm_node node);

// Fills the image of the plan's schema, which must have been made, from a record: the agent's at
// `index`, or a copy of it. Blocks point into that record.
brm_image *brm_capture(const brm_core *core, uint32_t index, const brm_plan *plan,
                       const brm_record *record);

// All but the clock. `spare` is for what `transfer` hooks write.
void brm_put_image(brm_writer *writer, brm_writer *spare, const brm_image *image,
                   const brm_plan *plan, const brm_string_pool *strings);
void brm_get_image(brm_reader *reader, brm_image *image);

// What is left of a timer.
void brm_put_time(brm_writer *writer, brm_time left);
brm_time brm_get_time(brm_reader *reader);

static inline brm_time brm_time_left(brm_time deadline, brm_time clock)
{
    return deadline == BRM_NEVER ? BRM_NEVER : deadline > clock ? deadline - clock : 0;
}

#endif
