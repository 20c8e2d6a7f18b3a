// One checkpoint as its difference from the one before. Little of one changes in a second, and
// every machine is sent every checkpoint.
#ifndef NET_PATCH_H
#define NET_PATCH_H

#include "../support/bytes.h"

// The most by which a patch is longer than what it makes.
enum {
    PATCH_OVERHEAD = 16
};

// Adds the patch to `out`.
void brm_patch_make(brm_buffer *out, byte_reader before, byte_reader after);

// Fills `after`. False if the patch is malformed, or makes more than `limit` bytes.
bool brm_patch_apply(brm_buffer *after, byte_reader before, byte_reader patch, size_t limit);

#endif
