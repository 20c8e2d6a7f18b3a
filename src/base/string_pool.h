// Interned strings, of which equal ones have one address. Those that are not pinned can be
// collected: mark all the memory that may hold their addresses, then sweep.
#ifndef BRM_BASE_STRING_POOL_H
#define BRM_BASE_STRING_POOL_H

#include "base/lock.h"
#include "base/memory.h"

typedef struct brm_string_table {
    struct brm_pooled **by_text, **by_address; // halves of one block
    size_t capacity, count;
} brm_string_table;

// Start from all zero but for `allocator`.
typedef struct brm_string_pool {
    brm_allocator allocator;
    brm_string_table table;
    // While threads share the pool `table` is only read, and new strings go to `fresh`.
    bool is_shared;
    brm_string_table fresh;
    brm_lock lock;
    uintptr_t lowest, highest; // no string's address lies outside
    size_t kept_bytes;         // by the latest sweep
    size_t added_bytes;        // since then
} brm_string_pool;

// NULL when out of memory.
const char *brm_pool_string(brm_string_pool *pool, const char *text, bool pins);

// Begins and ends a time in which several threads may call brm_pool_string().
void brm_share_strings(brm_string_pool *pool, bool is_shared);

// Whether the bytes hold the address of one of the strings, at any offset.
bool brm_holds_string(const brm_string_pool *pool, const void *bytes, size_t size);

// Has the next sweep keep each string whose address the bytes hold.
void brm_mark_strings(brm_string_pool *pool, const void *bytes, size_t size);
void brm_sweep_strings(brm_string_pool *pool);

void brm_free_strings(brm_string_pool *pool);

#endif
