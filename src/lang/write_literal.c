// From a value to the text that reads back as it.
#include "lang/literal.h"
#include "lang/unicode.h"
#include "util/value_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool write_float(brm_buffer *text, float number)
{
    if (!isfinite(number)) {
        return false;
    }
    brm_float_text digits = brm_float_to_text(number);
    brm_buffer_add_string(text, digits.text);
    // Digits alone would be read as an int.
    brm_buffer_add_string(text, digits.text[strcspn(digits.text, ".e")] == '\0' ? ".0" : "");
    return true;
}

static void write_string(brm_buffer *text, const char *string)
{
    size_t length = strlen(string);
    brm_buffer_add_string(text, "\"");
    for (size_t at = 0; at < length;) {
        size_t start = at;
        uint32_t point = brm_utf8_next(string, length, &at);
        if (brm_is_control_point(point)) {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u{%" PRIX32 "}", point);
            brm_buffer_add_string(text, escape);
        } else {
            brm_buffer_add_string(text, point == '"' || point == '\\' ? "\\" : "");
            brm_buffer_add(text, string + start, at - start);
        }
    }
    brm_buffer_add_string(text, "\"");
}

static bool write_vector(brm_buffer *text, brm_vec3 vector)
{
    const float parts[] = {vector.x, vector.y, vector.z};
    bool is_written = true;
    for (size_t i = 0; i < 3; i++) {
        brm_buffer_add_string(text, i == 0 ? "vec3(" : ", ");
        is_written &= write_float(text, parts[i]);
    }
    brm_buffer_add_string(text, ")");
    return is_written;
}

bool brm_write_literal(brm_buffer *text, const brm_value *value)
{
    switch (value->type) {
    case BRM_BOOL:
    case BRM_INT:
    case BRM_DURATION:
        brm_buffer_add_string(text, brm_value_to_text(*value).text);
        return true;
    case BRM_FLOAT:
        return write_float(text, value->as_float);
    case BRM_STRING:
        write_string(text, value->as_string != NULL ? value->as_string : "");
        return value->as_string != NULL;
    case BRM_VEC3:
        return write_vector(text, value->as_vec3);
    case BRM_ENTITY:
        brm_buffer_add_string(text, "none");
        return value->as_entity == 0;
    default:
        return false;
    }
}
