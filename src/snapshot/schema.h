// All that must be known of a tree to make sense of its agents once it has been edited: the shape
// of its nodes, and the names and types of what an agent keeps. A snapshot holds one for each tree.
#ifndef BRM_SNAPSHOT_SCHEMA_H
#define BRM_SNAPSHOT_SCHEMA_H

#include "plan/plan.h"
#include "snapshot/wire.h"

// Nodes of one role keep the same state. Snapshots store these numbers: only ever add to the end.
typedef enum brm_schema_role {
    BRM_ROLE_INSTANT, // never running between steps
    BRM_ROLE_ROOT,
    BRM_ROLE_PAIR,
    BRM_ROLE_CALL,
    BRM_ROLE_TASK,
    BRM_ROLE_REQUEST,
    BRM_ROLE_WAIT,
    BRM_ROLE_WATCH, // wait_until, wait_for and idle
    BRM_ROLE_SERIES,
    BRM_ROLE_ORDERED,
    BRM_ROLE_PARALLEL,
    BRM_ROLE_PRIORITY,
    BRM_ROLE_CONTROL,
    BRM_ROLE_WRAPPER, // a decorator with no state
    BRM_ROLE_ON,
    BRM_ROLE_LOOP,
    BRM_ROLE_TIMEOUT,
    BRM_ROLE_GROUP_CLAIM,
    BRM_ROLE_WORLD_CLAIM,
    BRM_ROLE_GRAPH,
    BRM_ROLE_STATE,
    BRM_ROLE_RUN,
    BRM_ROLE_TIMER,
    BRM_ROLE_EXIT,
    BRM_ROLE_ENTITY_CLAIM,
    BRM_ROLE_ITEMS, // for_each and best
    BRM_ROLE_TRY,
    BRM_ROLE_FINALLY,
    BRM_LAST_ROLE = BRM_ROLE_FINALLY,
} brm_schema_role;

// Named values that an agent keeps. The last two are NULL in a schema read from a snapshot.
typedef struct brm_fields {
    uint32_t count;
    brm_param_info *infos;
    uint32_t *offsets;        // in the record
    const brm_expr **sources; // what gives each its first value; NULL for a node's own memory
} brm_fields;

typedef struct brm_schema_node {
    uint8_t role;
    brm_node parent, end;
    uint32_t child_count;
    const char *name, *label;
    uint32_t text;       // a hash, of its arguments too
    uint64_t likeness;   // a hash of its role and name
    uint64_t content;    // a hash of all that it says, and of all beneath it
    brm_fields held;     // while it runs: arguments and locals that are not constants
    brm_fields memories; // at other times too: its cooldown or its place, its holds, and then its
                         // stopwatches
} brm_schema_node;

typedef struct brm_tree_schema {
    brm_schema_node *nodes;
    uint32_t node_count;
    brm_fields variables; // an agent's own, and as "event.field" the data of events and requests
    const char **events;
    uint32_t event_count;

    // Only in the schema of a plan.
    const uint8_t *bytes; // as a snapshot holds it
    size_t size;
    brm_node *remembering; // the nodes that have memories
    uint32_t remembering_count;
    bool has_resume_hooks;
    struct brm_image *image; // working space for one agent
} brm_tree_schema;

// The plan's own, made when first asked for. NULL when out of memory.
const brm_tree_schema *brm_schema_of(brm_plan *plan);

// Into the reader's arena. NULL once the reader has failed.
const brm_tree_schema *brm_get_schema(brm_reader *reader);
void brm_put_schema(brm_writer *writer, const brm_tree_schema *schema);

// Fills in each node's `likeness` and `content`.
void brm_hash_schema(brm_tree_schema *schema);

// The name of a stopwatch among a node's memories.
#define BRM_STOPWATCH_NAME "since"
// And of what says that it is kept open, which comes first.
#define BRM_OPEN_NAME "open"

static inline bool brm_is_openable(const brm_schema_node *node)
{
    bool has_state = node->role == BRM_ROLE_TASK || node->role == BRM_ROLE_WAIT ||
                     node->role == BRM_ROLE_TIMEOUT || node->role == BRM_ROLE_LOOP ||
                     node->role == BRM_ROLE_SERIES;
    return has_state && node->memories.count > 0 &&
           strcmp(node->memories.infos->name, BRM_OPEN_NAME) == 0;
}

static inline bool brm_is_claim(uint8_t role)
{
    return role == BRM_ROLE_GROUP_CLAIM || role == BRM_ROLE_WORLD_CLAIM ||
           role == BRM_ROLE_ENTITY_CLAIM;
}

#endif
