// Frees the strings that nothing in a world holds any more.
#ifndef BRM_WORLD_COLLECT_H
#define BRM_WORLD_COLLECT_H

#include "world/world.h"

// A copy of a world's memory, in the world's list of them. Either may be freed first.
typedef struct brm_kept_bytes {
    struct brm_kept_bytes *next, **link; // `link` is NULL while it is in no list
    char *bytes;
    size_t size;
} brm_kept_bytes;

void brm_list_kept_bytes(brm_core *core, brm_kept_bytes *kept);
void brm_unlist_kept_bytes(brm_kept_bytes *kept);
void brm_part_from_kept_bytes(brm_core *core);

// Between steps, with nothing queued. It acts only once enough strings have been added to pay for
// it.
void brm_collect_strings(brm_core *core);

#endif
