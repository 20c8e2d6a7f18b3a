// Walks over JSON as text. jansson keeps no positions, but it keeps order: so the nth key or value
// that it gives is the nth token here. The text ends with a NUL, and need not be valid.
#ifndef ADDONS_SUPPORT_JSON_SCAN_H
#define ADDONS_SUPPORT_JSON_SCAN_H

#include <string.h>

#define SCAN_JSON_GAPS " \t\r\n,:]}"

// Past one character, or past the whole string that it opens. `at` must not be at the end.
static inline const char *scan_json_step(const char *at)
{
    if (*at++ != '"') {
        return at;
    }
    while (*at != '\0' && *at != '"') {
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    }
    return at + (*at != '\0');
}

// A token is a key, a plain value, or the bracket that opens an object or an array. These give the
// end of the text if there is none.
static inline const char *scan_json_first(const char *text)
{
    return text + strspn(text, SCAN_JSON_GAPS);
}

static inline const char *scan_json_next(const char *token)
{
    if (*token == '{' || *token == '[') {
        return scan_json_first(token + 1);
    }
    while (*token != '\0' && strchr(SCAN_JSON_GAPS, *token) == NULL) {
        token = scan_json_step(token);
    }
    return scan_json_first(token);
}

#endif
