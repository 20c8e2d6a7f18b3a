// A set of numbers that takes room only near those that it has held, however large they are.
#ifndef BRM_BASE_SPARSE_SET_H
#define BRM_BASE_SPARSE_SET_H

#include "base/bits.h"

typedef struct brm_sparse_word {
    uint64_t bits;
    uint32_t position; // of the numbers from 64 times this
} brm_sparse_word;

// Start from all zero.
typedef struct brm_sparse_set {
    brm_sparse_word *words; // in order
    size_t count, capacity;
    size_t lowest; // no earlier word has a member
} brm_sparse_set;

// Makes room for the number. False when out of memory.
bool brm_sparse_reserve(brm_sparse_set *set, const brm_allocator *allocator, uint32_t number);

// There must be room for the number.
void brm_sparse_put(brm_sparse_set *set, uint32_t number, bool is_member);

// The least member that is at least `from`, or BRM_NO_BIT.
uint32_t brm_sparse_next(const brm_sparse_set *set, uint32_t from);

void brm_sparse_clear(brm_sparse_set *set);
void brm_sparse_free(brm_sparse_set *set, const brm_allocator *allocator);

#endif
