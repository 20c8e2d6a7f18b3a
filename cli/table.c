#include "table.h"

#include <stdlib.h>

#include "memory.h"

void cli_make_room(brm_name_table *table)
{
    if (2 * table->count >= table->capacity) {
        size_t capacity = table->capacity ? 2 * table->capacity : 64;
        brm_name_entry *old = table->entries;
        brm_name_slots_move(table, cli_must(calloc(capacity, sizeof *old)), capacity);
        free(old);
    }
}

typedef struct numbered {
    size_t number;
    char name[];
} numbered;

size_t cli_number_of(brm_name_table *table, const char *name)
{
    cli_make_room(table);
    size_t length = strlen(name);
    const numbered *known = brm_name_slot(table, name, length)->value;
    if (known) {
        return known->number;
    }
    numbered *made = cli_must(malloc(sizeof *made + length + 1));
    made->number = table->count;
    brm_name_slots_set(table, memcpy(made->name, name, length + 1), length, made);
    return table->count - 1;
}

bool cli_has_number(const brm_name_table *table, const char *name)
{
    return table->count > 0 && brm_name_slot(table, name, strlen(name))->value != NULL;
}

void cli_free_numbers(brm_name_table *table)
{
    for (size_t i = 0; i < table->capacity; i++) {
        free((void *)table->entries[i].value);
    }
    free(table->entries);
}
