// Scans the text before a cursor.
#include "cursor.h"

#include <string.h>

#define MAX_NESTING 256
#define BOM "\xEF\xBB\xBF"

static bool is_in_word(char letter)
{
    return (unsigned char)letter >= 0x80 || letter == '_' || (letter >= '0' && letter <= '9') ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

bool brm_slice_is(brm_slice slice, const char *text)
{
    return slice.length > 0 && strlen(text) == slice.length &&
           memcmp(slice.text, text, slice.length) == 0;
}

typedef struct scan {
    brm_cursor cursor;
    brm_slice callees[MAX_NESTING];
    size_t parentheses, braces;
} scan;

static void pass_punctuation(scan *seen, char letter)
{
    brm_cursor *cursor = &seen->cursor;
    if (letter == '(' && seen->parentheses < MAX_NESTING) {
        seen->callees[seen->parentheses++] = cursor->previous;
    } else if (letter == ')' && seen->parentheses > 0) {
        seen->parentheses--;
    } else if (letter == '{' || letter == '}') {
        // A parenthesis that was left open reaches no further than its block.
        seen->parentheses = 0;
        seen->braces = letter == '{' ? seen->braces + 1 : seen->braces - (seen->braces > 0);
    }
    cursor->is_in_comment = letter == '#';
    cursor->is_in_string = letter == '"';
    if (letter == '"') {
        cursor->before = 'a';
    } else if (letter == '-') {
        cursor->before = '+';
    } else if (letter == '>' && cursor->before == '+') {
        cursor->before = '-';
    } else if (letter != ' ' && letter != '\t' && letter != '#') {
        cursor->before = letter;
    }
}

brm_cursor brm_cursor_at(const char *text, size_t length, size_t offset)
{
    size_t first = length >= 3 && memcmp(text, BOM, 3) == 0 ? 3 : 0;
    size_t start = offset < first ? first : offset > length ? length : offset;
    size_t end = start;
    scan seen = {.cursor = {.offset = start, .before = ';'}};
    brm_cursor *cursor = &seen.cursor;
    while (start > first && is_in_word(text[start - 1])) {
        start--;
    }
    while (end < length && is_in_word(text[end])) {
        end++;
    }
    for (size_t at = first; at < start; at++) {
        char letter = text[at];
        if (letter == '\n' || letter == '\r') {
            cursor->is_in_comment = cursor->is_in_string = false;
            if (seen.parentheses == 0) {
                cursor->before = ';';
            }
        } else if (cursor->is_in_string) {
            cursor->is_in_string = letter != '"';
            at += letter == '\\';
        } else if (!cursor->is_in_comment && is_in_word(letter)) {
            bool goes_on = cursor->previous.text != NULL &&
                           cursor->previous.text + cursor->previous.length == text + at;
            cursor->previous = goes_on
                                   ? (brm_slice){cursor->previous.text, cursor->previous.length + 1}
                                   : (brm_slice){text + at, 1};
            cursor->before = 'a';
        } else if (!cursor->is_in_comment) {
            pass_punctuation(&seen, letter);
        }
    }
    cursor->word = (brm_slice){text + start, end - start};
    cursor->is_in_parentheses = seen.parentheses > 0;
    cursor->is_in_block = seen.braces > 0;
    cursor->is_before_colon = end < length && text[end] == ':';
    if (seen.parentheses > 0) {
        cursor->callee = seen.callees[seen.parentheses - 1];
    }
    return *cursor;
}
