#include "surrogates.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define ESCAPE_SIZE 6

// `seconds` are the second hex digits that the half may have.
static bool is_half(const char *text, const char *seconds)
{
    return strncasecmp(text, "\\ud", 3) == 0 && strspn(text + 3, seconds) > 0 &&
           strspn(text + 2, "0123456789abcdefABCDEF") >= 4;
}

void cli_lsp_replace_lone_surrogates(char *json, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        char *here = json + at;
        if (*here == '\\') {
            bool is_high = is_half(here, "89abAB");
            if (is_high && is_half(here + ESCAPE_SIZE, "cdefCDEF")) {
                at += ESCAPE_SIZE;
            } else if (is_high || is_half(here, "cdefCDEF")) {
                memmove(here + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
            }
            at++;
        } else if (*here == '\xED' && (here[1] & 0xE0) == 0xA0 && (here[2] & 0xC0) == 0x80) {
            // Some editors send it unescaped, as if it were a code point.
            memmove(here, (char[]){'\xEF', '\xBF', '\xBD'}, 3);
        }
    }
}
