// Numbers as bytes that are the same on every platform. Files and packets hold them: never change
// an encoding.
#ifndef BRM_UTIL_NUMBER_BYTES_H
#define BRM_UTIL_NUMBER_BYTES_H

#include <stddef.h>
#include <stdint.h>

#define BRM_LONGEST_VARINT 10

// The low byte comes first.
static inline void brm_store_fixed(uint8_t *bytes, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(number >> (8 * i));
    }
}

static inline uint64_t brm_load_fixed(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number |= (uint64_t)bytes[i] << (8 * i);
    }
    return number;
}

// LEB128: seven bits a byte, the low ones first. Returns the end of what it wrote.
static inline uint8_t *brm_store_varint(uint8_t *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7) {
        *bytes++ = (uint8_t)(number | 0x80);
    }
    *bytes = (uint8_t)number;
    return bytes + 1;
}

// Returns how many bytes it read, or 0 if the number ends within neither `left` bytes nor
// BRM_LONGEST_VARINT. Bits past the 64th are dropped.
static inline size_t brm_load_varint(const uint8_t *bytes, size_t left, uint64_t *number)
{
    if (left > 0 && bytes[0] < 0x80) { // most are one byte
        *number = bytes[0];
        return 1;
    }
    *number = 0;
    for (size_t i = 0; i < left && i < BRM_LONGEST_VARINT; i++) {
        *number |= (uint64_t)(bytes[i] & 0x7f) << (7 * i);
        if (bytes[i] < 0x80) {
            return i + 1;
        }
    }
    return 0;
}

// 0, -1, 1, -2 become 0, 1, 2, 3, so that a small number of either sign makes a short varint.
static inline uint64_t brm_zigzag(int64_t number)
{
    return number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
}

static inline int64_t brm_unzigzag(uint64_t folded)
{
    return (folded & 1) != 0 ? -(int64_t)(folded >> 1) - 1 : (int64_t)(folded >> 1);
}

#endif
