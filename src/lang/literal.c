#include "lang/literal.h"

#include "lang/unicode.h"
#include "util/value_text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KEPT_DIGITS 40
#define LARGEST_EXPONENT 100000000

typedef struct decimal {
    double value;
    bool is_whole; // written with digits alone
    const char *end;
} decimal;

// Hands strtod digits and an exponent but no point, whose spelling depends on the game's locale.
static decimal read_decimal(const char *text)
{
    char digits[KEPT_DIGITS + 24] = "0";
    size_t count = 1;
    long exponent = 0;
    bool in_fraction = false;
    for (; brm_is_digit(*text) || (*text == '.' && !in_fraction && brm_is_digit(text[1])); text++) {
        if (*text == '.') {
            in_fraction = true;
        } else if (count > KEPT_DIGITS) {
            exponent += !in_fraction;
        } else {
            digits[count] = *text;
            count += count > 1 || *text != '0';
            exponent -= in_fraction;
        }
    }
    bool has_exponent = (*text | 0x20) == 'e';
    size_t sign_length = has_exponent && (text[1] == '-' || text[1] == '+');
    has_exponent = has_exponent && brm_is_digit(text[1 + sign_length]);
    if (has_exponent) {
        bool is_negative = text[1] == '-';
        long written = 0;
        for (text += 1 + sign_length; brm_is_digit(*text); text++) {
            written = written < LARGEST_EXPONENT ? written * 10 + (*text - '0') : written;
        }
        exponent += is_negative ? -written : written;
    }
    snprintf(digits + count, sizeof digits - count, "e%ld", exponent);
    return (decimal){strtod(digits, NULL), !in_fraction && !has_exponent, text};
}

brm_value brm_read_number(brm_diagnostics *diagnostics, const brm_span *span, bool is_negated)
{
    const char *text = span->file->text + span->start;
    int length = (int)(span->end - span->start);
    decimal number = read_decimal(text);
    size_t unit_length = (size_t)(text + length - number.end);
    double value = is_negated ? 0.0 - number.value : number.value;
    brm_time unit = brm_time_unit(number.end, unit_length);
    if (unit != 0) {
        double exact = number.value * (double)unit;
        brm_time time = exact < (double)BRM_TIME_MAX ? (brm_time)(exact + 0.5) : BRM_TIME_MAX;
        return brm_duration(is_negated ? -time : time);
    }
    if (unit_length > 0) {
        brm_complain(diagnostics, span, "bad-number", "`%.*s` is not a number or a duration",
                     length, text);
        brm_hint(diagnostics, "the units are `us`, `ms`, `s`, `min` and `h`, as in `1.5s`; "
                              "a name cannot start with a digit");
    } else if (number.is_whole && (value > INT32_MAX || value < INT32_MIN)) {
        brm_complain(diagnostics, span, "bad-number", "`%.*s` is too large for an int", length,
                     text);
        brm_hint(diagnostics, "ints reach 2147483647; for a float, add `.0`");
    } else if (number.value > (double)FLT_MAX * (1.0 + (double)FLT_EPSILON / 4)) {
        brm_complain(diagnostics, span, "bad-number", "`%.*s` is too large for a float", length,
                     text);
        brm_hint(diagnostics, "floats reach 3.4e38");
    } else {
        return number.is_whole ? brm_int((int32_t)value) : brm_float((float)value);
    }
    return (brm_value){BRM_NONE, {false}};
}

static uint32_t read_braced_hex(const char *text, size_t *at)
{
    static const char hex[] = "0123456789abcdef";
    if (text[*at] != '{') {
        return 0;
    }
    uint32_t point = 0;
    for (size_t i = *at + 1; i <= *at + 7; i++) {
        if (text[i] == '}') {
            *at = i + 1;
            return brm_is_scalar_value(point) ? point : 0;
        }
        const char *digit = text[i] >= '0' ? strchr(hex, text[i] | 0x20) : NULL;
        if (digit == NULL) {
            break;
        }
        point = point * 16 + (uint32_t)(digit - hex);
    }
    return 0;
}

// What the text after a backslash stands for, or 0.
static uint32_t read_escape(const brm_file *file, size_t *at)
{
    uint32_t letter = brm_utf8_next(file->text, file->length, at);
    switch (letter) {
    case '"':
    case '\\':
        return letter;
    case 'n':
        return '\n';
    case 't':
        return '\t';
    case 'u':
        return read_braced_hex(file->text, at);
    default:
        return 0;
    }
}

const char *brm_read_string(brm_diagnostics *diagnostics, const brm_span *span)
{
    const brm_file *file = span->file;
    char *string = brm_arena_allocate(diagnostics->arena, span->end - span->start, 1);
    size_t length = 0;
    brm_span piece = *span;
    piece.column++;
    for (size_t at = span->start + 1; string != NULL && at + 1 < span->end;) {
        piece.start = (uint32_t)at;
        uint32_t point = brm_utf8_next(file->text, file->length, &at);
        bool is_escape = point == '\\';
        point = is_escape ? read_escape(file, &at) : point;
        piece.end = (uint32_t)at;
        if (point == 0) {
            brm_complain(diagnostics, &piece, "bad-string", "`%.*s` is not a valid escape",
                         (int)(piece.end - piece.start), file->text + piece.start);
            brm_hint(diagnostics, "write `\\\\` for a backslash; the others are `\\\"`, `\\n`, "
                                  "`\\t` and `\\u{1F407}`, which cannot be 0");
        } else if (!is_escape && (point < ' ' || point == 0x7F) && point != '\t') {
            brm_complain(diagnostics, &piece, "bad-string",
                         "the control character U+%04X is in this string", point);
            brm_hint(diagnostics, "delete it, or write `\\u{%X}`", point);
        } else {
            length += brm_utf8_put(point, string + length);
        }
        for (uint32_t i = piece.start; i < piece.end; i++) {
            piece.column += !brm_is_continuation_byte(file->text[i]);
        }
    }
    return string != NULL ? string : "";
}
