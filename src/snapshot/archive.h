// Bringing values in from a snapshot, and running the game's `transfer` hooks.
#ifndef BRM_SNAPSHOT_ARCHIVE_H
#define BRM_SNAPSHOT_ARCHIVE_H

#include "bramble/snapshot.h"
#include "plan/registry.h"
#include "snapshot/wire.h"

// What saved values pass through on their way into a world.
typedef struct brm_intake {
    brm_registry *registry;
    brm_entity (*remap)(void *context, brm_entity saved); // may be NULL
    void *context;
    bool is_out_of_memory;
} brm_intake;

// Makes a value of the field `from` into one of the field `to`, fit for the world. Returns why it
// cannot, or NULL.
const char *brm_take_in(brm_intake *intake, brm_value *value, const brm_param_info *from,
                        const brm_param_info *to);

// Remaps the entities in a block that was saved as bytes. Returns why it cannot, or NULL.
const char *brm_remap_block(brm_intake *intake, const brm_state_block *def, char *state);

// Each returns whether the hook accepted. The first replaces what the writer holds.
bool brm_transfer_out(const brm_binding *binding, void *state, brm_writer *writer);
bool brm_transfer_in(const brm_binding *binding, void *state, brm_intake *intake,
                     const uint8_t *bytes, size_t size, uint32_t version);

#endif
