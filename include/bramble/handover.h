/// The callbacks through which a creature moves to another machine with its running brain.
/// Multiplayer sessions (net.h) and fleets (fleet.h) both use them.
#ifndef BRAMBLE_HANDOVER_H
#define BRAMBLE_HANDOVER_H

#include "base.h"

/// A creature is identified by an entity id, which must mean the same on every machine. So must
/// every entity that its brain holds. Every callback is optional.
typedef struct brm_handover_def {
    size_t size;
    void *context; ///< Passed to every callback.

    /// Saves your game's own data for the creature, such as its health, by calling `write` with
    /// `write_context`. Bramble saves the brain itself.
    void (*save)(void *context, brm_entity creature, brm_write_fn write, void *write_context);

    /// Called when the creature's brain is about to run on this machine. `data` holds what `save`
    /// last wrote. It may come from another machine, so validate it. `length` is 0 if the creature
    /// has never been saved. A call to `attach` or `spawn` follows.
    void (*arrive)(void *context, brm_entity creature, const void *data, size_t length);

    /// Called while the creature's brain is restored as `agent`, before any task is resumed.
    /// Returns the agent's `user` pointer.
    void *(*attach)(void *context, brm_entity creature, brm_agent agent);

    /// Called if the creature arrived with no brain, or with one that cannot be restored. Spawn an
    /// agent and return it. Return an all-zero handle if the creature needs no agent.
    brm_agent (*spawn)(void *context, brm_entity creature);

    /// Called when the creature's brain stops running on this machine. Afterwards, Bramble removes
    /// `agent` if it still exists.
    void (*depart)(void *context, brm_entity creature, brm_agent agent);
} brm_handover_def;

#endif
