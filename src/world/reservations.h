// Which agents hold which entities. It follows from their running claims, so it is not saved.
#ifndef BRM_WORLD_RESERVATIONS_H
#define BRM_WORLD_RESERVATIONS_H

#include "base/memory.h"

#define BRM_ANY_HOLDER UINT32_MAX

typedef struct brm_reservation {
    brm_entity entity;
    uint32_t holder; // an agent's index, or BRM_ANY_HOLDER
    uint32_t count;  // of that agent's claims, or of the agents; 0 in a free slot
} brm_reservation;

// A hash table. Start from all zero.
typedef struct brm_reservations {
    brm_reservation *slots;
    size_t capacity, count;
} brm_reservations;

uint32_t brm_count_reservations(const brm_reservations *table, brm_entity entity, uint32_t holder);

// Makes room for that many slots in use. False when out of memory.
bool brm_fit_reservations(brm_reservations *table, const brm_allocator *allocator, size_t count);

// Adds 1 or -1 to an agent's claims. Adding needs room for two more slots. Returns whether the
// agent has begun or ceased to hold the entity.
bool brm_change_reservation(brm_reservations *table, brm_entity entity, uint32_t holder,
                            int change);

// Replaces what it holds, for which it must have room.
void brm_refill_reservations(brm_reservations *table, const brm_reservation *slots, size_t count);

void brm_free_reservations(brm_reservations *table, const brm_allocator *allocator);

#endif
