// What the text just before a cursor says of the word there. Text that is being typed seldom
// parses, so this looks only at punctuation.
#ifndef BRAMBLE_EDITOR_CURSOR_H
#define BRAMBLE_EDITOR_CURSOR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct brm_slice {
    const char *text;
    size_t length;
} brm_slice;

typedef struct brm_cursor {
    size_t offset;
    brm_slice word;     // the whole word at the cursor; may be empty
    brm_slice previous; // the word before it, with only punctuation between
    brm_slice callee;   // the word before the innermost open parenthesis
    // The last character before `word` that is not a space: 'a' for any word or string, ';' for a
    // line break, and '-' for "->".
    char before;
    bool is_in_comment, is_in_string, is_in_parentheses, is_in_block, is_before_colon;
} brm_cursor;

brm_cursor brm_cursor_at(const char *text, size_t length, size_t offset);

bool brm_slice_is(brm_slice slice, const char *text);

#endif
