// A value without its type, which the compiler knows. It travels in registers, where a brm_value
// would be copied through memory. Bits that its type does not use are 0.
#ifndef BRM_PROGRAM_CELL_H
#define BRM_PROGRAM_CELL_H

#include "bramble/base.h"

#include <string.h>

typedef struct brm_cell {
    uint64_t low;
    uint64_t
        high; // a vector's z, or an aggregate's type; as wide as a register, or a copy of it stalls
} brm_cell;

static inline brm_cell brm_whole_cell(uint64_t bits)
{
    return (brm_cell){bits, 0};
}

static inline brm_cell brm_float_cell(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return brm_whole_cell(bits);
}

static inline float brm_cell_float(brm_cell cell)
{
    uint32_t bits = (uint32_t)cell.low;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline int32_t brm_cell_int(brm_cell cell)
{
    return (int32_t)(uint32_t)cell.low;
}

static inline brm_time brm_cell_time(brm_cell cell)
{
    return (brm_time)cell.low;
}

// To the bit. Strings must be interned.
static inline bool brm_same_cell(brm_cell a, brm_cell b)
{
    return a.low == b.low && a.high == b.high;
}

// A list or struct is a pointer to its bytes and one to its type; see aggregate.h.
static inline bool brm_is_aggregate(unsigned type)
{
    return type == BRM_LIST || type == BRM_STRUCT;
}

// A pointer takes 8 bytes whatever its size, so that layouts agree across platforms.
static inline uint32_t brm_type_size(brm_type type)
{
    static const uint8_t sizes[] = {0, 1, 4, 4, 8, 12, 8, 8, 4, 16, 16, 0};
    return sizes[type];
}

// `content` is laid out as the member of a brm_value for that type is, but need not be aligned.
static inline brm_cell brm_load_cell(const void *content, brm_type type)
{
    uint32_t words[3];
    uint64_t whole;
    const char *text;
    if (type == BRM_BOOL) {
        return brm_whole_cell(*(const uint8_t *)content);
    }
    if (type == BRM_INT || type == BRM_FLOAT || type == BRM_ENUM) {
        memcpy(words, content, sizeof *words);
        return brm_whole_cell(words[0]);
    }
    if (type == BRM_STRING) {
        memcpy(&text, content, sizeof text);
        return brm_whole_cell((uintptr_t)text);
    }
    if (type == BRM_VEC3) {
        memcpy(words, content, sizeof words);
        return (brm_cell){words[0] | (uint64_t)words[1] << 32, words[2]};
    }
    if (brm_is_aggregate(type)) {
        uintptr_t pointers[2];
        memcpy(pointers, content, sizeof pointers);
        return (brm_cell){pointers[0], pointers[1]};
    }
    memcpy(&whole, content, sizeof whole);
    return brm_whole_cell(whole);
}

static inline void brm_store_cell(void *content, brm_type type, brm_cell cell)
{
    uint32_t words[] = {(uint32_t)cell.low, (uint32_t)(cell.low >> 32), (uint32_t)cell.high};
    uintptr_t address = (uintptr_t)cell.low;
    if (type == BRM_BOOL) {
        *(uint8_t *)content = (uint8_t)cell.low;
    } else if (type == BRM_INT || type == BRM_FLOAT || type == BRM_ENUM) {
        memcpy(content, words, sizeof *words);
    } else if (type == BRM_STRING) {
        memcpy(content, &address, sizeof address);
    } else if (type == BRM_VEC3) {
        memcpy(content, words, sizeof words);
    } else if (brm_is_aggregate(type)) {
        memcpy(content, (uintptr_t[]){address, (uintptr_t)cell.high}, 2 * sizeof address);
    } else {
        memcpy(content, &cell.low, sizeof cell.low);
    }
}

// Returns whether it differs from what was there.
static inline bool brm_replace_cell(void *content, brm_type type, brm_cell cell)
{
    bool differs = !brm_same_cell(brm_load_cell(content, type), cell);
    brm_store_cell(content, type, cell);
    return differs;
}

static inline brm_cell brm_cell_of(const brm_value *value)
{
    return brm_load_cell(&value->as_vec3, value->type);
}

static inline void brm_put_cell(brm_value *value, brm_type type, brm_cell cell)
{
    value->type = type;
    brm_store_cell(&value->as_vec3, type, cell);
}

static inline brm_value brm_value_of(brm_type type, brm_cell cell)
{
    brm_value value;
    memset(&value, 0, sizeof value);
    brm_put_cell(&value, type, cell);
    return value;
}

#endif
