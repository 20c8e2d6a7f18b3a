#include "base/sparse_set.h"

#include <string.h>

// The first word that is not before the number's.
static size_t find(const brm_sparse_set *set, uint32_t number)
{
    if (set->lowest < set->count && set->words[set->lowest].position == number / 64) {
        return set->lowest;
    }
    size_t low = 0;
    for (size_t high = set->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (set->words[middle].position < number / 64) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool brm_sparse_reserve(brm_sparse_set *set, const brm_allocator *allocator, uint32_t number)
{
    size_t at = find(set, number);
    if (at < set->count && set->words[at].position == number / 64) {
        return true;
    }
    if (!brm_reserve(allocator, &set->words, &set->capacity, set->count + 1, sizeof *set->words)) {
        return false;
    }
    memmove(set->words + at + 1, set->words + at, (set->count++ - at) * sizeof *set->words);
    set->words[at] = (brm_sparse_word){0, number / 64};
    return true;
}

void brm_sparse_put(brm_sparse_set *set, uint32_t number, bool is_member)
{
    size_t at = find(set, number);
    if (is_member) {
        set->words[at].bits |= brm_bit(number);
        set->lowest = at < set->lowest ? at : set->lowest;
    } else {
        set->words[at].bits &= ~brm_bit(number);
    }
    while (set->lowest + 1 < set->count && set->words[set->lowest].bits == 0) {
        set->lowest++;
    }
}

uint32_t brm_sparse_next(const brm_sparse_set *set, uint32_t from)
{
    for (size_t at = from > 0 ? find(set, from) : set->lowest; at < set->count; at++) {
        const brm_sparse_word *word = &set->words[at];
        uint64_t bits = word->bits & (word->position == from / 64 ? 0 - brm_bit(from) : UINT64_MAX);
        if (bits != 0) {
            return word->position * 64 + brm_lowest_bit(bits);
        }
    }
    return BRM_NO_BIT;
}

void brm_sparse_clear(brm_sparse_set *set)
{
    for (size_t at = 0; at < set->count; at++) {
        set->words[at].bits = 0;
    }
}

void brm_sparse_free(brm_sparse_set *set, const brm_allocator *allocator)
{
    brm_release(allocator, set->words, set->capacity * sizeof *set->words);
    *set = (brm_sparse_set){0};
}
