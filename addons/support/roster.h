// Items of one size that are found by id, walked in a repeatable order, and never move in memory.
#ifndef ADDONS_SUPPORT_ROSTER_H
#define ADDONS_SUPPORT_ROSTER_H

#include "map.h"

// The first member of every item.
typedef struct roster_key {
    uint64_t id;
    size_t place;
} roster_key;

// Zero it, and set `allocator` and `item_size`.
typedef struct roster {
    const brm_allocator *allocator;
    size_t item_size;
    void **items;
    size_t count, capacity;
    id_map by_id;
} roster;

static inline void *roster_find(const roster *list, uint64_t id)
{
    return map_get(&list->by_id, id);
}

// A zeroed item for an id that is not there yet, or NULL if memory ran out.
static inline void *roster_add(roster *list, uint64_t id)
{
    roster_key *item = brm_allocate_array(list->allocator, 1, list->item_size);
    if (item == NULL ||
        !brm_reserve_array(list->allocator, &list->items, &list->capacity, list->count + 1,
                           sizeof *list->items) ||
        !map_put(&list->by_id, list->allocator, id, item)) {
        brm_release_array(list->allocator, item, 1, list->item_size);
        return NULL; // NOLINT(clang-analyzer-unix.Malloc): it supposes that the allocator changes
    }
    *item = (roster_key){id, list->count};
    list->items[list->count++] = item;
    return item;
}

// Frees the item. The last one takes its place, so a walk that removes must go backwards.
static inline void roster_remove(roster *list, void *item)
{
    const roster_key *key = item;
    roster_key *last = list->items[--list->count];
    last->place = key->place;
    list->items[last->place] = last;
    map_remove(&list->by_id, key->id);
    brm_release_array(list->allocator, item, 1, list->item_size);
}

static inline void roster_free(roster *list)
{
    for (size_t i = 0; i < list->count; i++) {
        brm_release_array(list->allocator, list->items[i], 1, list->item_size);
    }
    brm_release_array(list->allocator, list->items, list->capacity, sizeof *list->items);
    map_free(&list->by_id, list->allocator);
    *list = (roster){.allocator = list->allocator, .item_size = list->item_size};
}

#endif
