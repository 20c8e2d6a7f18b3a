// Gives Recast and Detour an allocator of a fixed capacity, as a game that uses them itself may.
#ifndef TESTS_PATHS_RECAST_HEAP_H
#define TESTS_PATHS_RECAST_HEAP_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct recast_heap {
    size_t capacity, live_bytes;
    size_t needed; // the capacity that the first refused allocation called for, or 0
} recast_heap;

// With NULL, they go back to malloc(). Neither may hold any memory at the time.
void use_recast_heap(void *heap);

#ifdef __cplusplus
}
#endif

#endif
