// A table from strings to numbers.
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include <stdbool.h>

#include "../src/util/name_slots.h"

// Makes room for one more entry.
void cli_make_room(brm_name_table *table);

// The number of a copy of `name`. A new name gets the count of those before it.
size_t cli_number_of(brm_name_table *table, const char *name);

// Whether cli_number_of() has been given it.
bool cli_has_number(const brm_name_table *table, const char *name);
// For a table that cli_number_of() has filled.
void cli_free_numbers(brm_name_table *table);

#endif
