// Strings and numerals, read and written alike in every locale.
#ifndef IMPORT_TEXT_H
#define IMPORT_TEXT_H

#include "job.h"

#define IMP_SPACES " \t\r\n"

// The first argument of these may be NULL.
bool imp_is(const char *text, const char *other);
bool imp_is_blank(const char *text);
bool imp_starts_with(const char *text, const char *prefix);
bool imp_ends_with(const char *text, const char *suffix);
// `words` are separated by single spaces.
bool imp_is_one_of(const char *text, const char *words);
// Equal but for spaces and the case of ASCII letters.
bool imp_is_alike(const char *text, const char *other);

// In a table of pairs, the second of the first pair whose words include `text`; or NULL.
const char *imp_look_up(const char *text, const char *const (*pairs)[2], size_t count);
#define IMP_LOOK_UP(text, pairs) imp_look_up(text, pairs, IMP_COUNT(pairs))

bool imp_is_digit(char c);
bool imp_is_upper(char c);
bool imp_is_lower(char c);

char *imp_trim(imp_job *job, const char *text, size_t length);

// What follows the last dot: `Seek` for `Tasks.Movement.Seek`.
const char *imp_last_part(const char *dotted);
// Whether its extension, in any letter case, is one of `words`, which are in lower case.
bool imp_has_extension(imp_job *job, const char *path, const char *words);

// The code point at `*text`, which moves past it. A stray byte reads as U+FFFD.
uint32_t imp_next_code_point(const char **text);

// True for what would break a line, reorder it or not show in it.
bool imp_is_unprintable(uint32_t code_point);

// Moves `*position` from the start of `text` to its end.
void imp_advance(brm_position *position, const char *text, size_t length);

// The length of the decimal numeral that starts `text`, or 0 if there is none.
size_t imp_scan_number(const char *text, double *value);
// True if all of `text` is one.
bool imp_parse_number(const char *text, double *value);
const char *imp_numeral(imp_job *job, double value, int digits);

#endif
