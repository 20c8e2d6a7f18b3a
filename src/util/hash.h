// Hashes that are the same on every platform. Files and packets hold them: never change one.
#ifndef BRM_UTIL_HASH_H
#define BRM_UTIL_HASH_H

#include <stddef.h>
#include <stdint.h>

#define BRM_HASH_START UINT64_C(0xcbf29ce484222325)

// SplitMix64's finaliser.
static inline uint64_t brm_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

// FNV-1a.
static inline uint64_t brm_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

#endif
