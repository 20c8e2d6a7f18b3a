// Counts by key, which are all forgotten at once and at no cost.
#ifndef BRM_BASE_TALLY_H
#define BRM_BASE_TALLY_H

#include "base/memory.h"

typedef struct brm_counts {
    uint64_t key;
    uint64_t round; // the tally's, plus 1, if the slot is in use
    uint32_t counts[3];
} brm_counts;

// Start from all zero.
typedef struct brm_tally {
    brm_counts *slots;
    size_t capacity, count;
    uint64_t round;
} brm_tally;

// The key's counts, which start at 0. They move when a key is added. NULL when out of memory.
uint32_t *brm_tally_at(brm_tally *tally, const brm_allocator *allocator, uint64_t key);

static inline void brm_tally_clear(brm_tally *tally)
{
    tally->round++;
    tally->count = 0;
}

void brm_tally_free(brm_tally *tally, const brm_allocator *allocator);

#endif
