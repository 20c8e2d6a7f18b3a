// Writes JSON values, with their commas and escapes.
#include "json.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "../../src/util/utf8.h"
#include "../../src/util/value_text.h"

static void quote(brm_buffer *out, const char *text, size_t length)
{
    brm_buffer_add_string(out, "\"");
    size_t plain = 0;
    for (size_t next = 0; next < length;) {
        size_t at = next;
        uint32_t point = brm_utf8_next(text, length, &next);
        if (point >= ' ' && point != '"' && point != '\\' && point != BRM_NOT_UTF8) {
            continue;
        }
        char escape[8];
        snprintf(escape, sizeof escape, "\\u%04x", point == BRM_NOT_UTF8 ? 0xfffdU : point & 0xff);
        brm_buffer_add(out, text + plain, at - plain);
        brm_buffer_add_string(out, point == '\n' ? "\\n" : escape);
        plain = next;
    }
    brm_buffer_add(out, text + plain, length - plain);
    brm_buffer_add_string(out, "\"");
}

static void add_key(brm_buffer *out, const char *key)
{
    if (out->length > 0 && strchr("[{:", out->bytes[out->length - 1]) == NULL) {
        brm_buffer_add_string(out, ",");
    }
    if (key != NULL) {
        quote(out, key, strlen(key));
        brm_buffer_add_string(out, ":");
    }
}

void brm_json_open(brm_buffer *out, const char *key, char bracket)
{
    add_key(out, key);
    brm_buffer_add(out, &bracket, 1);
}

void brm_json_close(brm_buffer *out, char bracket)
{
    brm_buffer_add(out, &bracket, 1);
}

void brm_json_text(brm_buffer *out, const char *key, const char *text, size_t length)
{
    add_key(out, key);
    quote(out, text, length);
}

void brm_json_string(brm_buffer *out, const char *key, const char *text)
{
    brm_json_text(out, key, text ? text : "", text ? strlen(text) : 0);
}

void brm_json_number(brm_buffer *out, const char *key, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    add_key(out, key);
    brm_buffer_add_string(out, digits);
}

void brm_json_float(brm_buffer *out, const char *key, float number)
{
    float finite = number > FLT_MAX ? FLT_MAX : number >= -FLT_MAX ? number : -FLT_MAX;
    add_key(out, key);
    brm_buffer_add_string(out, brm_float_to_text(finite).text);
}

void brm_json_bool(brm_buffer *out, const char *key, bool truth)
{
    add_key(out, key);
    brm_buffer_add_string(out, truth ? "true" : "false");
}

void brm_json_hex(brm_buffer *out, const char *key, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%016" PRIx64, number);
    brm_json_string(out, key, digits);
}

void brm_json_agent(brm_buffer *out, const char *key, brm_agent agent)
{
    char id[24];
    snprintf(id, sizeof id, "%" PRIu32 ":%" PRIu32, agent.index, agent.generation);
    brm_json_string(out, key, id);
}

void brm_json_base64(brm_buffer *out, const char *key, const brm_buffer *data)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    brm_json_open(out, key, '"');
    for (size_t at = 0; at < data->length; at += 3) {
        size_t count = data->length - at;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (i < count ? (unsigned char)data->bytes[at + i] : 0U);
        }
        char group[4];
        for (size_t i = 0; i < 4; i++) {
            group[i] = digits[i <= count ? bits >> (18 - 6 * i) & 63 : 64];
        }
        brm_buffer_add(out, group, sizeof group);
    }
    brm_json_close(out, '"');
}
