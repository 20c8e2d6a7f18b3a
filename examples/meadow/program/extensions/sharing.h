// What a session and a fleet both need in order to pass the meadow's entities between machines.
// Every machine makes the same meadow, so an entity has one id on all of them.
#ifndef MEADOW_SHARING_H
#define MEADOW_SHARING_H

#include <bramble/handover.h>

#include <meadow.h>

enum {
    CONDITION_SIZE = 64
};

// Flags, health and look. `bytes` has room for CONDITION_SIZE; returns how many were used.
size_t write_condition(const meadow_view *view, uint8_t *bytes);

// Leaves `view` alone if the bytes are not a condition. Its `look` points into them.
void read_condition(const uint8_t *bytes, size_t length, meadow_view *view);

void put_u32(uint8_t *bytes, uint32_t number);
uint32_t get_u32(const uint8_t *bytes);

// False if there is no such entity, whatever number another machine gave.
bool look_at(const meadow *m, brm_entity id, meadow_view *view);

// Takes a creature out of sight and removes its agent, until it is next mirrored.
void put_away(meadow *m, meadow_id id);

// With `attach`, `spawn` and `depart` filled in, and the meadow as its context.
brm_handover_def meadow_handover(meadow *m);

#endif
