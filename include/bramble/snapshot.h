/// Saving running minds, patching them, and rolling them back. Nothing here is for use from inside
/// a leaf. The callbacks `write`, `identify`, `remap`, `transfer` and `reset` must not call the
/// world; `attach` and `resume` may call whatever a leaf may.
#ifndef BRAMBLE_SNAPSHOT_H
#define BRAMBLE_SNAPSHOT_H

#include "base.h"
#include "leaf.h"
#include "world.h"

/// In a `transfer` hook: saves `*value`, or loads it, remapping an entity and interning a string.
/// Set its type first. Returns false if the snapshot has no value of that type next.
BRM_API bool brm_transfer(brm_archive *archive, brm_value *value);

/// In a `transfer` hook: whether this is a load that gives entities new ids.
BRM_API bool brm_is_remapping(const brm_archive *archive);

typedef struct brm_save_def {
    size_t size;
    brm_write_fn write;
    /// The game's lasting id for an agent, handed back on loading. Default: 0.
    uint64_t (*identify)(void *context, brm_agent agent, void *user);
    void *context;
} brm_save_def;

/// Write a snapshot that any platform can load.
BRM_API brm_result brm_save_world(brm_world *world, const brm_save_def *def);
BRM_API brm_result brm_save_agent(brm_world *world, brm_agent agent, const brm_save_def *def);

typedef struct brm_restore_def {
    size_t size;
    const void *bytes;
    size_t length;
    /// Returns the `user` pointer for an agent that was saved under `id`. Called once the snapshot
    /// is accepted, and for every agent before any `resume`. Default: NULL.
    void *(*attach)(void *context, brm_agent agent, uint64_t id);
    /// Returns today's id for a saved entity. Never given 0. Called while the snapshot is read, so
    /// before `attach`. Default: unchanged.
    brm_entity (*remap)(void *context, brm_entity saved);
    /// Default: the world's.
    brm_reset_fn reset;
    void *context;
    /// For one agent: the group that it joins.
    brm_group group;
} brm_restore_def;

/// Replaces the world's agents, groups and shared variables with a snapshot's, under the handles
/// that they had. Trees are found by name among those loaded, and may have been edited. The game's
/// clock may go on from the world's latest step, or from the time of saving. The old agents' tasks
/// are stopped with `is_discarded` set, and no `exit` block runs. Handles and tickets given out
/// since the save stay stale. A refused snapshot changes nothing.
BRM_API brm_result brm_restore_world(brm_world *world, const brm_restore_def *def);

/// Adds the agent of brm_save_agent() to this world, under a new handle. `agent` may be NULL.
BRM_API brm_result brm_restore_agent(brm_world *world, const brm_restore_def *def,
                                     brm_agent *agent);

/// Moves every tree and agent of `old_program` to `new_program`, keeping what still exists and
/// stopping what does not. Ids stay valid, so every loaded tree must still be there. On failure
/// nothing changes; on success the world has done with `old_program`. A NULL `reset` is the
/// world's.
BRM_API brm_result brm_reload(brm_world *world, const brm_program *old_program,
                              const brm_program *new_program, brm_reset_fn reset, void *context);

/// Gives the refusal that brm_reload() would, such as for a leaf that is not bound or a tree that
/// is gone. It changes nothing, and looks at no agent.
BRM_API brm_result brm_check_reload(brm_world *world, const brm_program *old_program,
                                    const brm_program *new_program);

/// A world's state in memory, clock included, for rollback.
typedef struct brm_checkpoint brm_checkpoint;

/// Copies the state into `*checkpoint`, which is made if NULL and else reused.
BRM_API brm_result brm_checkpoint_take(brm_world *world, brm_checkpoint **checkpoint);

/// Puts the same world back as it was. No leaf is called: the game rolls its own state back.
/// BRM_ERROR_STALE after a reload.
BRM_API brm_result brm_checkpoint_restore(brm_world *world, const brm_checkpoint *checkpoint);

/// Before or after its world. NULL is fine.
BRM_API void brm_checkpoint_destroy(brm_checkpoint *checkpoint);

/// A hash of all that decides what agents will do, the same on every platform and thread count.
/// The generations of handles and the serials of tickets do not count. It costs as much as a save.
BRM_API brm_result brm_hash(brm_world *world, uint64_t *hash);

#endif
