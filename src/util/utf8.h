// Code points from UTF-8 and back.
#ifndef BRM_UTIL_UTF8_H
#define BRM_UTIL_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BRM_NOT_UTF8 UINT32_MAX

static inline bool brm_is_continuation_byte(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

static inline bool brm_is_scalar_value(uint32_t point)
{
    return point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF);
}

// The code point at `*at`, which is below `length` and is moved past it. For a byte that starts no
// well-formed sequence, BRM_NOT_UTF8. Never reads past a NUL.
static inline uint32_t brm_utf8_next(const char *text, size_t length, size_t *at)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)text[(*at)++];
    if (lead < 0x80) {
        return lead;
    }
    size_t extra = (size_t)1 + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead >= 0xF8 || length - *at < extra) {
        return BRM_NOT_UTF8;
    }
    uint32_t point = lead & (0x3FU >> extra);
    for (size_t i = 0; i < extra; i++) {
        if (!brm_is_continuation_byte(text[*at + i])) {
            return BRM_NOT_UTF8;
        }
        point = point << 6 | ((unsigned char)text[*at + i] & 0x3FU);
    }
    if (point < least[extra] || !brm_is_scalar_value(point)) {
        return BRM_NOT_UTF8;
    }
    *at += extra;
    return point;
}

// Writes up to 4 bytes, and returns how many.
static inline size_t brm_utf8_put(uint32_t point, char *bytes)
{
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t extra = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    for (size_t i = extra; i > 0; i--) {
        bytes[i] = (char)(0x80 | (point & 0x3F));
        point >>= 6;
    }
    bytes[0] = (char)(leads[extra] | point);
    return extra + 1;
}

#endif
