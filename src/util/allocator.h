// Allocation through a caller's allocator, and growing arrays on top of it. An allocator with no
// functions stands for malloc().
#ifndef BRM_UTIL_ALLOCATOR_H
#define BRM_UTIL_ALLOCATOR_H

#include "bramble/base.h"

#include <stdlib.h>
#include <string.h>

static inline bool brm_allocator_is_whole(const brm_allocator *allocator)
{
    return (allocator->allocate == NULL) == (allocator->release == NULL);
}

// Not cleared. An empty block takes one byte, so that NULL always means failure.
static inline void *brm_allocate_block(const brm_allocator *allocator, size_t size)
{
    size += size == 0;
    return allocator->allocate != NULL ? allocator->allocate(allocator->context, size)
                                       : malloc(size);
}

static inline void brm_release_block(const brm_allocator *allocator, void *block, size_t size)
{
    if (allocator->allocate == NULL) {
        free(block);
    } else if (block != NULL && allocator->release != NULL) {
        allocator->release(allocator->context, block, size + (size == 0));
    }
}

// Zeroed items, or NULL. An empty array takes the room of one item. Not for the core, which does
// not ask the system for calloc().
static inline void *brm_allocate_array(const brm_allocator *allocator, size_t count,
                                       size_t item_size)
{
    count += count == 0;
    if (count > SIZE_MAX / item_size) {
        return NULL;
    }
    if (allocator->allocate == NULL) {
        return calloc(count, item_size);
    }
    void *block = brm_allocate_block(allocator, count * item_size);
    return block != NULL ? memset(block, 0, count * item_size) : NULL;
}

static inline void brm_release_array(const brm_allocator *allocator, void *items, size_t count,
                                     size_t item_size)
{
    brm_release_block(allocator, items, (count + (count == 0)) * item_size);
}

// Makes room for `needed` items in the array whose pointer is at `items`, at least doubling it.
// New room is zeroed. On failure the array is as it was.
static inline bool brm_reserve_array(const brm_allocator *allocator, void *items, size_t *capacity,
                                     size_t needed, size_t item_size)
{
    if (needed <= *capacity) {
        return true;
    }
    size_t grown = *capacity * 2 > needed ? *capacity * 2 : needed;
    if (grown > SIZE_MAX / 2 / item_size) {
        return false;
    }
    char *block = brm_allocate_block(allocator, grown * item_size);
    if (block == NULL) {
        return false;
    }
    void *old;
    memcpy(&old, items, sizeof old);
    size_t old_size = *capacity * item_size;
    if (old != NULL) {
        memcpy(block, old, old_size);
    }
    memset(block + old_size, 0, grown * item_size - old_size);
    brm_release_block(allocator, old, old_size);
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

#endif
