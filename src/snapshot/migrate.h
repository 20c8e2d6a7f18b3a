// Fits an agent's image to a plan, which may be of an edited tree. Loading and reloading both go
// through here. Whatever the image says, the record that results is one that the engine can run.
#ifndef BRM_SNAPSHOT_MIGRATE_H
#define BRM_SNAPSHOT_MIGRATE_H

#include "snapshot/archive.h"
#include "snapshot/image.h"
#include "snapshot/match.h"
#include "world/carry.h"

#define BRM_NO_FIELD UINT32_MAX

// State that the image had nothing for, and that takes an expression to make.
typedef struct brm_arming {
    brm_node node;
    uint32_t field; // among its `held`; BRM_NO_FIELD for its timer or its count of passes
} brm_arming;

// From one schema to one plan, for any number of agents.
typedef struct brm_migration {
    const brm_tree_schema *from, *to;
    const brm_plan *plan;
    brm_match match;              // all NULL if the schemas are one
    uint32_t *variables, *events; // for each old one, the new one or BRM_NO_FIELD; likewise

    bool *is_new_variable; // by new one: it has no namesake; likewise
    bool gains_variables, loses_variables;

    brm_intake *intake;
    void (*report)(void *context, brm_loss loss); // may be NULL
    void *context;

    // Of the latest agent.
    brm_image *image;
    brm_record *record;
    brm_arming *armings;
    uint32_t arming_count;
    bool *is_carried; // by old variable, then by held value: it has found a place under its name
    uint32_t *blanks; // the offsets of variables that may be lost ones under a new name or type
    uint32_t blank_count;
    uint32_t *marks; // by new node: `mark` if its parent has dealt with it
    uint32_t mark;
} brm_migration;

// `plan` must have its schema. False when out of memory.
bool brm_prepare_migration(brm_migration *migration, const brm_tree_schema *from,
                           const brm_plan *plan, brm_arena *arena);

// Fills a record of the plan's size, all but its `user`, `generation` and `tree`, and sets the fate
// of each of the image's parts. It allocates only to intern a string that is new to the world.
void brm_migrate(brm_migration *migration, brm_image *image, brm_record *record);

// Makes what an arming asks for, in the thread's current agent.
void brm_arm(brm_thread *thread, brm_arming arming);

// The rest is what migrate.c, place.c, fill.c and values.c share.

// Before the running nodes are placed, and after.
void brm_migrate_variables(brm_migration *migration);
void brm_report_lost_values(const brm_migration *migration);

// Gives the new node its arguments and locals. `part` is NULL for one that is adopted; `near` is
// the part that is being placed. False if what the node keeps for itself cannot be carried.
bool brm_fill_held(brm_migration *migration, const brm_part *part, const brm_part *near,
                   brm_node id);

// A sequence cannot go on from `child` if that or a later one needs a value that the edit has left
// blank, and an earlier one writes it. Returns the first such earlier child, or BRM_NO_NODE.
brm_node brm_writer_of_blank(const brm_migration *migration, brm_node sequence, brm_node child);

static inline void brm_arm_later(brm_migration *migration, brm_node id, uint32_t field)
{
    migration->armings[migration->arming_count++] = (brm_arming){id, field};
}

// The child of the new node `parent` that an old node has become, or that holds what is left of it;
// or BRM_NO_NODE.
brm_node brm_heir_of(const brm_migration *migration, brm_node old, brm_node parent);

// For a node that is kept open. Sets the fate of its part.
void brm_place_open(brm_migration *migration, const brm_memory *memory);

// The number of the child of the new node `id` to go on at, in place of the one that lay `distance`
// beneath `old`: if that is gone, the next that is left; or else 0.
uint32_t brm_place_in_series(const brm_migration *migration, brm_node old, uint32_t distance,
                             brm_node id);

// Puts the image's running nodes in the record.
void brm_place_parts(brm_migration *migration);

static inline brm_node brm_successor(const brm_migration *migration, brm_node old)
{
    return migration->match.new_of != NULL ? migration->match.new_of[old] : old;
}

// When a time that is left runs out; no later than `limit` would, if that is a constant.
brm_time brm_migrated_deadline(const brm_migration *migration, brm_time left,
                               const brm_expr *limit);

void brm_lose(const brm_migration *migration, const char *name, const char *label, const char *why);

#endif
