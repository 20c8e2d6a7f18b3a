// Strings and numerals, read and written alike in every locale.
#ifndef IMPORT_TEXT_H
#define IMPORT_TEXT_H

#include "job.h"

#define BRI_SPACES " \t\r\n"

// The first argument of these may be NULL.
bool bri_is(const char *text, const char *other);
bool bri_is_blank(const char *text);
bool bri_starts_with(const char *text, const char *prefix);
bool bri_ends_with(const char *text, const char *suffix);
// `words` are separated by single spaces.
bool bri_is_one_of(const char *text, const char *words);
// Equal but for spaces and the case of ASCII letters.
bool bri_is_alike(const char *text, const char *other);

// In a table of pairs, the second of the first pair whose words include `text`; or NULL.
const char *bri_look_up(const char *text, const char *const (*pairs)[2], size_t count);
#define BRI_LOOK_UP(text, pairs) bri_look_up(text, pairs, BRI_COUNT(pairs))

bool bri_is_digit(char c);
bool bri_is_upper(char c);
bool bri_is_lower(char c);

char *bri_trim(bri_job *job, const char *text, size_t length);

// What follows the last dot: `Seek` for `Tasks.Movement.Seek`.
const char *bri_last_part(const char *dotted);
// Whether its extension, in any letter case, is one of `words`, which are in lower case.
bool bri_has_extension(bri_job *job, const char *path, const char *words);

// The code point at `*text`, which moves past it. A stray byte reads as U+FFFD.
uint32_t bri_next_code_point(const char **text);

// True for what would break a line, reorder it or not show in it.
bool bri_is_unprintable(uint32_t code_point);

// Moves `*position` from the start of `text` to its end.
void bri_advance(brm_position *position, const char *text, size_t length);

// The length of the decimal numeral that starts `text`, or 0 if there is none.
size_t bri_scan_number(const char *text, double *value);
// True if all of `text` is one.
bool bri_parse_number(const char *text, double *value);
const char *bri_numeral(bri_job *job, double value, int digits);

#endif
