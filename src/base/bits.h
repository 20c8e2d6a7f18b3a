// Bit counting, and a growable set of small numbers that is quick to walk when it is sparse.
#ifndef BRM_BASE_BITS_H
#define BRM_BASE_BITS_H

#include "base/memory.h"

#define BRM_NO_BIT UINT32_MAX

static inline uint64_t brm_bit(uint32_t index)
{
    return UINT64_C(1) << (index & 63);
}

static inline uint32_t brm_count_bits(uint64_t word)
{
    word -= (word >> 1) & UINT64_C(0x5555555555555555);
    word = (word & UINT64_C(0x3333333333333333)) + ((word >> 2) & UINT64_C(0x3333333333333333));
    word = (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    return (uint32_t)((word * UINT64_C(0x0101010101010101)) >> 56);
}

// `word` must not be 0.
static inline uint32_t brm_lowest_bit(uint64_t word)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(word);
#else
    return brm_count_bits(~word & (word - 1));
#endif
}

// Start from all zero. Each bit of `summary` says whether one of `words` has any bit set.
typedef struct brm_bitset {
    uint64_t *words, *summary;
    size_t word_count, summary_count;
} brm_bitset;

// Makes room for the numbers below `limit`.
bool brm_bitset_reserve(brm_bitset *set, const brm_allocator *allocator, uint32_t limit);
void brm_bitset_free(brm_bitset *set, const brm_allocator *allocator);
void brm_bitset_clear(brm_bitset *set);

static inline void brm_bitset_add_if(brm_bitset *set, uint32_t number, bool adds)
{
    set->words[number / 64] |= (uint64_t)adds << number % 64;
    set->summary[number / 4096] |= (uint64_t)adds << number / 64 % 64;
}

static inline void brm_bitset_add(brm_bitset *set, uint32_t number)
{
    brm_bitset_add_if(set, number, true);
}

static inline void brm_bitset_remove(brm_bitset *set, uint32_t number)
{
    if ((set->words[number / 64] &= ~brm_bit(number)) == 0) {
        set->summary[number / 4096] &= ~brm_bit(number / 64);
    }
}

// The least member that is at least `from`, or BRM_NO_BIT.
static inline uint32_t brm_bitset_next(const brm_bitset *set, uint32_t from)
{
    uint32_t word = from / 64;
    if (word >= set->word_count) {
        return BRM_NO_BIT;
    }
    uint64_t bits = set->words[word] >> (from & 63);
    if (bits != 0) {
        return from + brm_lowest_bit(bits);
    }
    uint64_t later = ~UINT64_C(1) << (word & 63);
    for (uint32_t at = word / 64; at < set->summary_count; at++, later = ~UINT64_C(0)) {
        if ((set->summary[at] & later) != 0) {
            word = at * 64 + brm_lowest_bit(set->summary[at] & later);
            return word * 64 + brm_lowest_bit(set->words[word]);
        }
    }
    return BRM_NO_BIT;
}

#endif
