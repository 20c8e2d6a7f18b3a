// Allocation in the core: util/allocator.h compiled once, since inline copies make the core larger.
#ifndef BRM_BASE_MEMORY_H
#define BRM_BASE_MEMORY_H

#include "bramble/base.h"
#include "util/sized_struct.h"

// Zeroed memory, or NULL.
void *brm_allocate(const brm_allocator *allocator, size_t size);
void *brm_allocate_uncleared(const brm_allocator *allocator, size_t size);
void brm_release(const brm_allocator *allocator, void *block, size_t size);

// As brm_reserve_array().
bool brm_reserve(const brm_allocator *allocator, void *items, size_t *capacity, size_t needed,
                 size_t item_size);

void brm_exchange_bytes(void *a, void *b, size_t size);

#endif
