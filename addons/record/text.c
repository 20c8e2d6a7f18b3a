#include "text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/utf8.h"
#include "../../src/util/value_text.h"

#define ROUNDED_DIGITS 4

rec_text brm_rec_text_on(char *bytes, size_t size)
{
    bool has_room = bytes != NULL && size > 0;
    if (has_room) {
        bytes[0] = '\0';
    }
    return (rec_text){.bytes = bytes, .size = size, .is_full = !has_room};
}

static void add(rec_text *text, const char *bytes, size_t length)
{
    if (text->is_full) {
        return;
    }
    if (length >= text->size - text->length) {
        text->is_full = true;
        length = text->size - text->length;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    if (text->is_full) {
        do {
            text->length--;
        } while (text->length > 0 && brm_is_continuation_byte(text->bytes[text->length]));
    }
    text->bytes[text->length] = '\0';
}

static void add_string(rec_text *text, const char *string)
{
    size_t length = 0;
    while (!text->is_full && length < text->size && string[length] != 0) {
        length++;
    }
    add(text, string, length);
}

static void add_number(rec_text *text, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    add_string(text, digits);
}

static void add_time(rec_text *text, brm_time time)
{
    char fraction[16];
    snprintf(fraction, sizeof fraction, ".%06d", abs((int)(time % BRM_SECOND)));
    size_t length = strlen(fraction);
    while (fraction[length - 1] == '0') {
        length--;
    }
    add_string(text, time < 0 ? "-" : "");
    add_number(text, (uint64_t)llabs(time / BRM_SECOND));
    add(text, fraction, length > 1 ? length : 0);
    add_string(text, "s");
}

// A rounded float has four digits or more, and a fraction, so that it does not pass for a
// threshold: 0.3899999 for 0.39, or 1234.2 for 1234.
static brm_float_text float_text(const rec_text *text, float number)
{
    for (int digits = ROUNDED_DIGITS; !text->is_exact && digits < FLT_DIG; digits++) {
        brm_float_text rounded = brm_number_to_text(number, digits);
        bool is_shorter = strcmp(rounded.text, brm_number_to_text(number, digits - 1).text) == 0;
        if (!is_shorter && strchr(rounded.text, '.') != NULL &&
            strstr(rounded.text, "e+") == NULL) {
            return rounded;
        }
    }
    return brm_float_to_text(number);
}

static void add_value(rec_text *text, brm_value value)
{
    switch (value.type) {
    case BRM_BOOL:
    case BRM_INT:
        add_string(text, brm_value_to_text(value).text);
        break;
    case BRM_FLOAT:
        add_string(text, float_text(text, value.as_float).text);
        break;
    case BRM_VEC3:
        brm_rec_say(text, "vec3(%s, %s, %s)", float_text(text, value.as_vec3.x).text,
                    float_text(text, value.as_vec3.y).text, float_text(text, value.as_vec3.z).text);
        break;
    case BRM_STRING:
        brm_rec_say(text, "\"%s\"", value.as_string);
        break;
    case BRM_ENTITY:
        brm_rec_say(text, value.as_entity != 0 ? "entity %U" : "none", value.as_entity);
        break;
    case BRM_DURATION:
        add_time(text, value.as_duration);
        break;
    default:
        add_string(text, "nothing");
    }
}

void brm_rec_say(rec_text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    for (const char *mark; (mark = strchr(format, '%')) != NULL; format = mark + 2) {
        add(text, format, (size_t)(mark - format));
        if (mark[1] == 's') {
            add_string(text, va_arg(values, const char *));
        } else if (mark[1] == 'S') {
            rec_span span = va_arg(values, rec_span);
            add(text, span.start, span.length);
        } else if (mark[1] == 't') {
            add_time(text, rec_round_up(va_arg(values, brm_time)));
        } else if (mark[1] == 'v') {
            add_value(text, va_arg(values, brm_value));
        } else {
            add_number(text, mark[1] == 'U' ? va_arg(values, uint64_t) : va_arg(values, uint32_t));
        }
    }
    add_string(text, format);
    // Only our own words can end a sentence, never a name or a string.
    if (text->first_stop == 0 && *format != '\0' && format[strlen(format) - 1] == '.') {
        text->first_stop = text->length;
    }
    va_end(values);
}

// The length of the character at `bytes`, or 0 if it is a control character or not UTF-8.
static size_t printable_length(const uint8_t *bytes, size_t left)
{
    size_t length = 0;
    uint32_t code = brm_utf8_next((const char *)bytes, left, &length);
    return code == BRM_NOT_UTF8 || code < 0x20 || (code >= 0x7f && code < 0xa0) ? 0 : length;
}

size_t brm_rec_escape(char *out, const uint8_t *bytes, size_t length)
{
    static const char hex[] = "0123456789abcdef";
    size_t size = 0;
    for (size_t i = 0; i < length;) {
        size_t whole = printable_length(bytes + i, length - i);
        char escape[] = {'\\', 'x', hex[bytes[i] >> 4], hex[bytes[i] & 15]};
        size_t added = whole > 0 ? whole : sizeof escape;
        if (out != NULL) {
            memcpy(out + size, whole > 0 ? (const char *)bytes + i : escape, added);
        }
        size += added;
        i += whole > 0 ? whole : 1;
    }
    if (out != NULL) {
        out[size] = '\0';
    }
    return size + 1;
}
