#include "base/tally.h"

#include "base/hash.h"

static bool is_used(const brm_tally *tally, const brm_counts *slot)
{
    return slot->round == tally->round + 1;
}

static brm_counts *slot_for(const brm_tally *tally, uint64_t key)
{
    for (size_t at = (size_t)brm_mix(key);; at++) {
        brm_counts *slot = &tally->slots[at & (tally->capacity - 1)];
        if (!is_used(tally, slot) || slot->key == key) {
            return slot;
        }
    }
}

static bool grow(brm_tally *tally, const brm_allocator *allocator)
{
    brm_tally grown = *tally;
    grown.capacity = tally->capacity > 0 ? tally->capacity * 2 : 8;
    grown.slots = brm_allocate(allocator, grown.capacity * sizeof *grown.slots);
    if (grown.slots == NULL) {
        return false;
    }
    for (size_t i = 0; i < tally->capacity; i++) {
        if (is_used(tally, &tally->slots[i])) {
            *slot_for(&grown, tally->slots[i].key) = tally->slots[i];
        }
    }
    brm_tally_free(tally, allocator);
    *tally = grown;
    return true;
}

uint32_t *brm_tally_at(brm_tally *tally, const brm_allocator *allocator, uint64_t key)
{
    brm_counts *slot = tally->capacity > 0 ? slot_for(tally, key) : NULL;
    if (slot != NULL && is_used(tally, slot)) {
        return slot->counts;
    }
    if (tally->count >= tally->capacity / 2 && !grow(tally, allocator)) {
        return NULL;
    }
    slot = slot_for(tally, key);
    *slot = (brm_counts){key, tally->round + 1, {0}};
    tally->count++;
    return slot->counts;
}

void brm_tally_free(brm_tally *tally, const brm_allocator *allocator)
{
    brm_release(allocator, tally->slots, tally->capacity * sizeof *tally->slots);
}
