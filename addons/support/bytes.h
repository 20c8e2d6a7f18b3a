// Numbers and values in a message or a file. A buffer or reader remembers a failure, so that a
// whole message can be written or read before one check.
#ifndef ADDONS_SUPPORT_BYTES_H
#define ADDONS_SUPPORT_BYTES_H

#include "../../src/util/buffer.h"
#include "../../src/util/hash.h"
#include "../../src/util/number_bytes.h"

static inline void put_fixed(brm_buffer *out, uint64_t number, unsigned size)
{
    uint8_t bytes[8];
    brm_store_fixed(bytes, number, size);
    brm_buffer_add(out, bytes, size);
}

static inline void put_number(brm_buffer *out, uint64_t number)
{
    uint8_t bytes[BRM_LONGEST_VARINT];
    brm_buffer_add(out, bytes, (size_t)(brm_store_varint(bytes, number) - bytes));
}

static inline void put_signed(brm_buffer *out, int64_t number)
{
    put_number(out, brm_zigzag(number));
}

static inline void put_float(brm_buffer *out, float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    put_fixed(out, bits, sizeof bits);
}

static inline void put_blob(brm_buffer *out, const void *bytes, size_t size)
{
    put_number(out, size);
    brm_buffer_add(out, bytes, size);
}

// Any value but a string, without its type.
static inline void put_plain_value(brm_buffer *out, brm_value value)
{
    switch (value.type) {
    case BRM_BOOL:
        put_number(out, value.as_bool);
        break;
    case BRM_INT:
    case BRM_ENUM:
        put_signed(out, value.as_int);
        break;
    case BRM_FLOAT:
        put_float(out, value.as_float);
        break;
    case BRM_VEC3:
        put_float(out, value.as_vec3.x);
        put_float(out, value.as_vec3.y);
        put_float(out, value.as_vec3.z);
        break;
    case BRM_ENTITY:
        put_number(out, value.as_entity);
        break;
    case BRM_DURATION:
        put_signed(out, value.as_duration);
        break;
    default:
        break;
    }
}

// After a failure every read gives zero.
typedef struct byte_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
} byte_reader;

static inline bool reader_require(byte_reader *in, bool holds)
{
    if (!holds) {
        in->failed = true;
        in->left = 0;
    }
    return !in->failed;
}

static inline bool reader_is_done(const byte_reader *in)
{
    return !in->failed && in->left == 0;
}

// NULL if there are too few.
static inline const uint8_t *take_bytes(byte_reader *in, size_t size)
{
    if (!reader_require(in, size <= in->left && in->next != NULL)) {
        return NULL;
    }
    in->next += size;
    in->left -= size;
    return in->next - size;
}

static inline uint64_t take_fixed(byte_reader *in, unsigned size)
{
    const uint8_t *bytes = take_bytes(in, size);
    return bytes != NULL ? brm_load_fixed(bytes, size) : 0;
}

static inline uint64_t take_number(byte_reader *in, uint64_t max)
{
    uint64_t number = 0;
    size_t size = in->next != NULL ? brm_load_varint(in->next, in->left, &number) : 0;
    bool fits = size > 0 && (size < BRM_LONGEST_VARINT || in->next[size - 1] <= 1);
    return reader_require(in, fits && number <= max) && take_bytes(in, size) != NULL ? number : 0;
}

static inline uint32_t take_u32(byte_reader *in)
{
    return (uint32_t)take_number(in, UINT32_MAX);
}

// From -max - 1 to max.
static inline int64_t take_signed(byte_reader *in, int64_t max)
{
    return brm_unzigzag(take_number(in, 2 * (uint64_t)max + 1));
}

static inline float take_float(byte_reader *in)
{
    uint32_t bits = (uint32_t)take_fixed(in, sizeof bits);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// How many items follow, each of `least_size` bytes or more: a count is never believed further.
static inline uint32_t take_count(byte_reader *in, size_t least_size)
{
    uint32_t count = (uint32_t)take_number(in, UINT32_MAX - 1);
    return reader_require(in, count <= in->left / least_size) ? count : 0;
}

static inline byte_reader take_blob(byte_reader *in)
{
    size_t size = take_count(in, 1);
    const uint8_t *bytes = take_bytes(in, size);
    return (byte_reader){bytes, size, in->failed};
}

static inline brm_value take_plain_value(byte_reader *in, brm_type type)
{
    brm_value value;
    memset(&value, 0, sizeof value); // all of the union, so that values can be compared as bytes
    value.type = type;
    switch (type) {
    case BRM_BOOL:
        value.as_bool = take_number(in, 1) != 0;
        break;
    case BRM_INT:
    case BRM_ENUM:
        value.as_int = (int32_t)take_signed(in, INT32_MAX);
        break;
    case BRM_FLOAT:
        value.as_float = take_float(in);
        break;
    case BRM_VEC3:
        value.as_vec3.x = take_float(in);
        value.as_vec3.y = take_float(in);
        value.as_vec3.z = take_float(in);
        break;
    case BRM_ENTITY:
        value.as_entity = take_number(in, UINT64_MAX);
        break;
    case BRM_DURATION:
        value.as_duration = take_signed(in, BRM_TIME_MAX);
        break;
    default:
        break;
    }
    return value;
}

// Text with its NUL, so that a reader can point into the bytes.
static inline void put_text(brm_buffer *out, const char *text)
{
    brm_buffer_add(out, text, strlen(text) + 1);
}

static inline const char *take_text(byte_reader *in)
{
    const uint8_t *end = in->left > 0 ? memchr(in->next, '\0', in->left) : NULL;
    return reader_require(in, end != NULL)
               ? (const char *)take_bytes(in, (size_t)(end - in->next) + 1)
               : "";
}

static inline byte_reader buffer_reader(const brm_buffer *buffer)
{
    return (byte_reader){(const uint8_t *)buffer->bytes, buffer->length, false};
}

static inline bool buffer_equals(const brm_buffer *buffer, byte_reader other)
{
    return buffer->length == other.left &&
           (other.left == 0 || memcmp(buffer->bytes, other.next, other.left) == 0);
}

static inline bool buffer_assign(brm_buffer *buffer, byte_reader content)
{
    brm_buffer_clear(buffer);
    return brm_buffer_add(buffer, content.next, content.left);
}

#endif
