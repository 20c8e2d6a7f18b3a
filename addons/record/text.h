// Writing into a caller's buffer, which always ends in a NUL after a whole character.
#ifndef RECORD_TEXT_H
#define RECORD_TEXT_H

#include "bramble/base.h"

typedef struct rec_text {
    char *bytes;
    size_t size, length;
    bool is_full;
    bool is_brief;     // lists of branches are left out
    bool is_exact;     // floats are not rounded
    size_t first_stop; // the length of its first sentence, or 0
} rec_text;

// A part of a string.
typedef struct rec_span {
    const char *start;
    size_t length;
} rec_span;

// `bytes` may be NULL, to write nowhere.
rec_text brm_rec_text_on(char *bytes, size_t size);

// Like printf with its own conversions: %s a string, %S a rec_span, %u a uint32_t, %U a uint64_t,
// %t a moment, rounded up, and %v a brm_value.
void brm_rec_say(rec_text *text, const char *format, ...);

// To the next millisecond. Asking about the result gives the state just after `time`.
static inline brm_time rec_round_up(brm_time time)
{
    brm_time rest = time % BRM_MILLISECOND;
    return rest > 0 && time < BRM_TIME_MAX ? time - rest + BRM_MILLISECOND : time;
}

// Copies bytes, spelling out control characters and whatever is not UTF-8, and adds a NUL. Returns
// the room that this takes, which `out` must have unless it is NULL.
size_t brm_rec_escape(char *out, const uint8_t *bytes, size_t length);

#endif
