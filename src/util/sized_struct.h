// Public structs that start with their own `size`, which may be that of another release.
#ifndef BRM_UTIL_SIZED_STRUCT_H
#define BRM_UTIL_SIZED_STRUCT_H

#include <stdbool.h>
#include <string.h>

static inline size_t brm_common_size(const void *theirs, size_t our_size)
{
    size_t size = 0;
    if (theirs != NULL) {
        memcpy(&size, theirs, sizeof size);
    }
    return size < our_size ? size : our_size;
}

// Copies a caller's def over a zeroed one of today's size. False if it is NULL or has no `size`.
static inline bool brm_read_def(void *ours, size_t our_size, const void *theirs)
{
    size_t size = brm_common_size(theirs, our_size);
    memset(ours, 0, our_size);
    if (theirs == NULL || size < sizeof size) {
        return false;
    }
    memcpy(ours, theirs, size);
    return true;
}

// Fills as much of a caller's info struct as its `size` has room for. False as above.
static inline bool brm_write_info(void *theirs, const void *ours, size_t our_size)
{
    size_t size = brm_common_size(theirs, our_size);
    if (theirs == NULL || size < sizeof size) {
        return false;
    }
    memcpy((char *)theirs + sizeof size, (const char *)ours + sizeof size, size - sizeof size);
    return true;
}

#endif
