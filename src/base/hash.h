// A hash of a series of numbers. Snapshots store it: never change it.
#ifndef BRM_BASE_HASH_H
#define BRM_BASE_HASH_H

#include "util/hash.h"

#define BRM_GOLDEN_GAMMA UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t brm_hash_number(uint64_t hash, uint64_t number)
{
    return brm_mix(brm_mix(hash) + number + BRM_GOLDEN_GAMMA);
}

#endif
