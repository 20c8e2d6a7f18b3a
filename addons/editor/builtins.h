// The language's own words, with a line of help for each.
#ifndef BRAMBLE_EDITOR_BUILTINS_H
#define BRAMBLE_EDITOR_BUILTINS_H

#include <stdbool.h>
#include <stdint.h>

// A node, a handler, a function, a keyword, a modifier, a type or a value.
typedef struct brm_word_info {
    const char *name, *kind, *example, *doc;
    const char *const *params; // ends with NULL
} brm_word_info;

// False past the last.
bool brm_word_at(uint32_t index, brm_word_info *word);

#endif
