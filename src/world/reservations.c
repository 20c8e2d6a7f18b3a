#include "world/reservations.h"

#include "base/hash.h"

#include <string.h>

static size_t home_of(const brm_reservations *table, brm_entity entity, uint32_t holder)
{
    return (size_t)brm_mix(entity + holder * BRM_GOLDEN_GAMMA) & (table->capacity - 1);
}

// Where it is, or else would go.
static brm_reservation *slot_for(const brm_reservations *table, brm_entity entity, uint32_t holder)
{
    for (size_t at = home_of(table, entity, holder);; at = (at + 1) & (table->capacity - 1)) {
        brm_reservation *slot = &table->slots[at];
        if (slot->count == 0 || (slot->entity == entity && slot->holder == holder)) {
            return slot;
        }
    }
}

uint32_t brm_count_reservations(const brm_reservations *table, brm_entity entity, uint32_t holder)
{
    return table->count > 0 ? slot_for(table, entity, holder)->count : 0;
}

void brm_refill_reservations(brm_reservations *table, const brm_reservation *slots, size_t count)
{
    if (table->count > 0) {
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    }
    table->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (slots[i].count > 0) {
            *slot_for(table, slots[i].entity, slots[i].holder) = slots[i];
            table->count++;
        }
    }
}

bool brm_fit_reservations(brm_reservations *table, const brm_allocator *allocator, size_t count)
{
    brm_reservations grown = {.capacity = 16};
    if (2 * count <= table->capacity) {
        return true;
    }
    while (grown.capacity < 2 * count) {
        grown.capacity *= 2;
    }
    grown.slots = brm_allocate(allocator, grown.capacity * sizeof *grown.slots);
    if (grown.slots != NULL) {
        brm_refill_reservations(&grown, table->slots, table->capacity);
        brm_free_reservations(table, allocator);
        *table = grown;
    }
    return grown.slots != NULL;
}

// Later slots move into the gap, unless that would put them before their homes.
static void close_gap(brm_reservations *table, size_t gap)
{
    size_t mask = table->capacity - 1;
    for (size_t at = (gap + 1) & mask; table->slots[at].count > 0; at = (at + 1) & mask) {
        brm_reservation *slot = &table->slots[at];
        if (((at - home_of(table, slot->entity, slot->holder)) & mask) >= ((at - gap) & mask)) {
            table->slots[gap] = *slot;
            slot->count = 0;
            gap = at;
        }
    }
}

// Returns whether the slot has come into use, or gone out of it.
static bool add(brm_reservations *table, brm_entity entity, uint32_t holder, int change)
{
    brm_reservation *slot = slot_for(table, entity, holder);
    *slot = (brm_reservation){entity, holder, slot->count + (uint32_t)change};
    if (slot->count != (change > 0)) {
        return false;
    }
    table->count += (size_t)change;
    if (change < 0) {
        close_gap(table, (size_t)(slot - table->slots));
    }
    return true;
}

bool brm_change_reservation(brm_reservations *table, brm_entity entity, uint32_t holder, int change)
{
    bool is_new = (change > 0 || brm_count_reservations(table, entity, holder) > 0) &&
                  add(table, entity, holder, change);
    if (is_new) {
        add(table, entity, BRM_ANY_HOLDER, change);
    }
    return is_new;
}

void brm_free_reservations(brm_reservations *table, const brm_allocator *allocator)
{
    brm_release(allocator, table->slots, table->capacity * sizeof *table->slots);
}
