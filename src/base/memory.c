#include "base/memory.h"

#include "util/allocator.h"

#include <string.h>

void *brm_allocate_uncleared(const brm_allocator *allocator, size_t size)
{
    return brm_allocate_block(allocator, size);
}

void *brm_allocate(const brm_allocator *allocator, size_t size)
{
    void *block = brm_allocate_uncleared(allocator, size);
    return block != NULL ? memset(block, 0, size) : NULL;
}

void brm_release(const brm_allocator *allocator, void *block, size_t size)
{
    brm_release_block(allocator, block, size);
}

bool brm_reserve(const brm_allocator *allocator, void *items, size_t *capacity, size_t needed,
                 size_t item_size)
{
    return brm_reserve_array(allocator, items, capacity, needed, item_size);
}

void brm_exchange_bytes(void *a, void *b, size_t size)
{
    for (unsigned char *left = a, *right = b; size > 0; size--, left++, right++) {
        unsigned char byte = *left;
        *left = *right;
        *right = byte;
    }
}
