// What restoring a world and restoring one agent have in common. Both first read the whole snapshot
// into memory of their own; only then do they change the world, and call the game about it.
#ifndef BRM_SNAPSHOT_LOADER_H
#define BRM_SNAPSHOT_LOADER_H

#include "snapshot/migrate.h"

// A tree of the snapshot, and the loaded one that stands for it.
typedef struct brm_saved_tree {
    uint32_t id;
    brm_image *image;
    brm_migration migration;
    struct brm_saved_event *events; // NULL until an agent has a post
} brm_saved_tree;

// A post that has been read, as brm_restore_post() takes it.
typedef struct brm_read_post {
    const brm_event_slot *event;
    const char *packed;
    brm_time deadline;
} brm_read_post;

// An agent that has been read, and what is left to do for it.
typedef struct brm_arrival {
    brm_agent agent;
    uint64_t id;
    size_t arming_end, loss_end; // its own follow the previous arrival's
} brm_arrival;

typedef struct brm_loader {
    brm_world *world;
    brm_restore_def def;
    brm_arena arena;
    brm_reader reader;
    brm_intake intake;
    bool *is_taken; // by tree id: a loaded tree stands for at most one saved one. May be NULL.
    brm_arrival *arrivals;
    brm_arming *armings;
    brm_loss *losses;
    size_t arrival_count, arming_count, loss_count;
    size_t arrival_capacity, arming_capacity, loss_capacity;
    size_t shared_loss_count; // these come first
    brm_read_post *posts;     // of the latest agent
    size_t post_count, post_capacity;
} brm_loader;

// Checks the call and the envelope, and locks the world. Unless it fails, the loader must be
// closed.
brm_result brm_open_loader(brm_loader *loader, brm_world *world, const brm_restore_def *def,
                           brm_snapshot_kind kind);

// Makes room for `needed` items in one of the loader's lists. Returns whether all is still well.
bool brm_loader_reserve(brm_loader *loader, void *list, size_t *capacity, size_t needed,
                        size_t size);

// NULL once the reader has failed.
brm_saved_tree *brm_get_tree(brm_loader *loader);

// Reads an agent into a record, all but its `generation`, and adds its arrival, all but its
// `agent`. `clock` is what its own is written against. NULL once the reader has failed.
brm_arrival *brm_get_agent(brm_loader *loader, brm_saved_tree *tree, brm_time clock,
                           brm_record *record);

// Gives an agent that has been read its clock and interval. False when out of memory.
bool brm_set_clock(brm_core *core, uint32_t index, const brm_image *image);

// For a migration, with the loader as its context.
void brm_note_loss(void *context, brm_loss loss);

// Unlocks the world, and says whether all was read.
brm_result brm_finish_reading(brm_loader *loader);

// Wakes the arrivals, which are now in the world, and calls `attach`, `resume` and `reset`.
// `prepare`, if not NULL, is called with each as the current agent, before its runs resume.
void brm_welcome(brm_loader *loader, void (*prepare)(brm_thread *thread));

void brm_close_loader(brm_loader *loader);

// Tells apart trees of one name, without giving a path away.
uint32_t brm_hash_source_name(const brm_plan *plan);

// The variable of that scope that a loaded program declares under a name's id, or NULL.
const brm_param_info *brm_shared_field(const brm_registry *registry, uint32_t id, brm_scope scope);

#endif
