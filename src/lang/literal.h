// What numbers and strings stand for. Each reports its own errors.
#ifndef BRM_LANG_LITERAL_H
#define BRM_LANG_LITERAL_H

#include "lang/diagnostics.h"

// An int, float or duration; after an error, a value of no type. `is_negated` says that a minus
// goes before it, which the lowest int needs.
brm_value brm_read_number(brm_diagnostics *diagnostics, const brm_span *span, bool is_negated);

// The text between the quotes, in the diagnostics' arena. Never NULL.
const char *brm_read_string(brm_diagnostics *diagnostics, const brm_span *span);

// False for a value that a brain cannot spell.
bool brm_write_literal(brm_buffer *text, const brm_value *value);

#endif
