// A hash table from a number to a pointer that is not NULL.
#ifndef ADDONS_SUPPORT_MAP_H
#define ADDONS_SUPPORT_MAP_H

#include "../../src/util/allocator.h"

typedef struct map_slot {
    uint64_t key;
    void *item;
} map_slot;

// Zero it to begin.
typedef struct id_map {
    map_slot *slots;
    size_t count, capacity;
} id_map;

static inline size_t map_home(const id_map *map, uint64_t key)
{
    key = (key ^ (key >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    return (size_t)(key >> 32) & (map->capacity - 1);
}

static inline map_slot *map_probe(const id_map *map, uint64_t key)
{
    size_t place = map_home(map, key);
    while (map->slots[place].item != NULL && map->slots[place].key != key) {
        place = (place + 1) & (map->capacity - 1);
    }
    return &map->slots[place];
}

static inline void *map_get(const id_map *map, uint64_t key)
{
    return map->count > 0 ? map_probe(map, key)->item : NULL;
}

static inline void map_free(id_map *map, const brm_allocator *allocator)
{
    brm_release_array(allocator, map->slots, map->capacity, sizeof *map->slots);
    *map = (id_map){0};
}

static inline bool map_put(id_map *map, const brm_allocator *allocator, uint64_t key, void *item)
{
    if (map->count * 2 >= map->capacity) {
        id_map grown = {NULL, map->count, map->capacity > 0 ? map->capacity * 2 : 16};
        grown.slots = brm_allocate_array(allocator, grown.capacity, sizeof *grown.slots);
        if (grown.slots == NULL) {
            return false;
        }
        for (size_t i = 0; i < map->capacity; i++) {
            if (map->slots[i].item != NULL) {
                *map_probe(&grown, map->slots[i].key) = map->slots[i];
            }
        }
        map_free(map, allocator);
        *map = grown;
    }
    map_slot *slot = map_probe(map, key);
    map->count += slot->item == NULL;
    *slot = (map_slot){key, item};
    return true;
}

static inline void map_remove(id_map *map, uint64_t key)
{
    if (map_get(map, key) == NULL) {
        return;
    }
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(map_probe(map, key) - map->slots);
    // Pull back each later item of the run that could no longer be reached across the hole.
    for (size_t next = (hole + 1) & mask; map->slots[next].item != NULL; next = (next + 1) & mask) {
        if (((next - map_home(map, map->slots[next].key)) & mask) >= ((next - hole) & mask)) {
            map->slots[hole] = map->slots[next];
            hole = next;
        }
    }
    map->slots[hole] = (map_slot){0};
    map->count--;
}

#endif
