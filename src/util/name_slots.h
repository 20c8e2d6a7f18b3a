// A hash table from names to pointers. Its owner allocates the entries, and chooses when to grow.
#ifndef BRM_UTIL_NAME_SLOTS_H
#define BRM_UTIL_NAME_SLOTS_H

#include "hash.h"

#include <string.h>

typedef struct brm_name_entry {
    const char *name; // NULL in an empty slot
    size_t length;
    const void *value;
} brm_name_entry;

// Start from all zero.
typedef struct brm_name_table {
    brm_name_entry *entries;
    size_t capacity, count;
} brm_name_table;

// The entry of that name, or the empty one where it would go. The table must have an empty one.
static inline brm_name_entry *brm_name_slot(const brm_name_table *table, const char *name,
                                            size_t length)
{
    size_t at = (size_t)brm_mix(brm_hash_bytes(BRM_HASH_START, name, length));
    for (;; at++) {
        brm_name_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (entry->name == NULL ||
            (entry->length == length && memcmp(entry->name, name, length) == 0)) {
            return entry;
        }
    }
}

// Moves the table into `capacity` zeroed entries, a power of two.
static inline void brm_name_slots_move(brm_name_table *table, brm_name_entry *entries,
                                       size_t capacity)
{
    brm_name_table grown = {entries, capacity, table->count};
    for (size_t i = 0; i < table->capacity; i++) {
        const brm_name_entry *entry = &table->entries[i];
        if (entry->name != NULL) {
            *brm_name_slot(&grown, entry->name, entry->length) = *entry;
        }
    }
    *table = grown;
}

// Adds or replaces. `name` is not copied.
static inline void brm_name_slots_set(brm_name_table *table, const char *name, size_t length,
                                      const void *value)
{
    brm_name_entry *entry = brm_name_slot(table, name, length);
    table->count += entry->name == NULL;
    *entry = (brm_name_entry){name, length, value};
}

#endif
