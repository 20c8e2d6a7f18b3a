// Tasks' own state in a snapshot, and the game's `transfer` hooks.
#ifndef BRM_SNAPSHOT_ARCHIVE_H
#define BRM_SNAPSHOT_ARCHIVE_H

#include "bramble/snapshot.h"
#include "snapshot/wire.h"
#include "world/convert.h"

// Remaps the entities in a block that was saved as bytes. Returns why it cannot, or NULL.
const char *brm_remap_block(brm_intake *intake, const brm_state_block *def, char *state);

// Each returns whether the hook accepted. The first replaces what the writer holds.
bool brm_transfer_out(const brm_binding *binding, void *state, brm_writer *writer);
bool brm_transfer_in(const brm_binding *binding, void *state, brm_intake *intake,
                     const uint8_t *bytes, size_t size, uint32_t version);

#endif
