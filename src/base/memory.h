// Allocation through the caller's allocator, and growable arrays on top of it.
#ifndef BRM_BASE_MEMORY_H
#define BRM_BASE_MEMORY_H

#include "bramble/base.h"

// Zeroed memory, or NULL.
void *brm_allocate(const brm_allocator *allocator, size_t size);
void *brm_allocate_uncleared(const brm_allocator *allocator, size_t size);
void brm_release(const brm_allocator *allocator, void *block, size_t size);

// Makes room for `needed` items in the array whose pointer is at `items`, at least doubling it.
// New room is zeroed. On failure the array is as it was.
bool brm_reserve(const brm_allocator *allocator, void *items, size_t *capacity, size_t needed,
                 size_t item_size);

void brm_exchange_bytes(void *a, void *b, size_t size);

// Copies a caller's def over a zeroed one of today's size. False if it is NULL or has no `size`.
bool brm_read_def(void *ours, size_t our_size, const void *theirs);

// Fills as much of a caller's info struct as its `size` has room for. False as above.
bool brm_write_info(void *theirs, const void *ours, size_t our_size);

#endif
