#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *brm_allocate_uncleared(const brm_allocator *allocator, size_t size)
{
    size += size == 0;
    return allocator->allocate != NULL ? allocator->allocate(allocator->context, size)
                                       : malloc(size);
}

void *brm_allocate(const brm_allocator *allocator, size_t size)
{
    void *block = brm_allocate_uncleared(allocator, size);
    return block != NULL ? memset(block, 0, size) : NULL;
}

void brm_release(const brm_allocator *allocator, void *block, size_t size)
{
    if (allocator->allocate == NULL) {
        free(block);
    } else if (block != NULL && allocator->release != NULL) {
        allocator->release(allocator->context, block, size + (size == 0));
    }
}

bool brm_reserve(const brm_allocator *allocator, void *items, size_t *capacity, size_t needed,
                 size_t item_size)
{
    if (needed <= *capacity) {
        return true;
    }
    size_t grown = *capacity * 2 > needed ? *capacity * 2 : needed;
    if (grown > SIZE_MAX / 2 / item_size) {
        return false;
    }
    char *block = brm_allocate_uncleared(allocator, grown * item_size);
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
    brm_release(allocator, old, old_size);
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

void brm_exchange_bytes(void *a, void *b, size_t size)
{
    for (unsigned char *left = a, *right = b; size > 0; size--, left++, right++) {
        unsigned char byte = *left;
        *left = *right;
        *right = byte;
    }
}

static size_t shared_size(const void *theirs, size_t our_size)
{
    size_t size = 0;
    if (theirs != NULL) {
        memcpy(&size, theirs, sizeof size);
    }
    return size < our_size ? size : our_size;
}

bool brm_read_def(void *ours, size_t our_size, const void *theirs)
{
    size_t size = shared_size(theirs, our_size);
    memset(ours, 0, our_size);
    if (theirs == NULL || size < sizeof size) {
        return false;
    }
    memcpy(ours, theirs, size);
    return true;
}

bool brm_write_info(void *theirs, const void *ours, size_t our_size)
{
    size_t size = shared_size(theirs, our_size);
    if (theirs == NULL || size < sizeof size) {
        return false;
    }
    memcpy((char *)theirs + sizeof size, (const char *)ours + sizeof size, size - sizeof size);
    return true;
}
