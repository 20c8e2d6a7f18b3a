// A demo's command line, from a table.
#ifndef TERMINAL_FLAGS_H
#define TERMINAL_FLAGS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_FLAGS = 64
};

typedef struct flag {
    const char *name;  // Without its dashes.
    const char *value; // Its name in the help, such as "FILE"; NULL if it takes none.
    const char *help;
    // Stores `value` in `target`. Returns NULL, or what is wrong with it. `value` lasts as long as
    // the program.
    const char *(*take)(void *target, const char *value);
    void *target;
} flag;

typedef struct flag_table {
    const char *program;
    const char *summary;
    const flag *flags[MOST_FLAGS];
    int count;
} flag_table;

// `flags` may be NULL, and ends with a NULL name.
void flags_add(flag_table *table, const flag *flags);

// Returns -1 to go on, or the program's exit status: 0 once it has printed the help.
int flags_read(flag_table *table, int argc, char **argv);

bool read_count(const char *text, uint64_t most, uint64_t *count);

// Each is a `take` for a target of the type that is given.
const char *take_switch(void *target, const char *value);  // bool
const char *take_text(void *target, const char *value);    // const char *
const char *take_seed(void *target, const char *value);    // uint64_t
const char *take_seconds(void *target, const char *value); // double, never below 0

#endif
