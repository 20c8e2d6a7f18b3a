// Seeded draws for tests. C leaves the order of a call's arguments and of an initializer's parts
// open, so roll once in a statement: a seed must mean the same under every compiler.
#ifndef TESTS_SUPPORT_DICE_H
#define TESTS_SUPPORT_DICE_H

#include <stdbool.h>
#include <stdint.h>

#include "../../src/util/hash.h"

typedef struct dice {
    uint64_t state;
} dice;

// From 0 to `sides - 1`, by SplitMix64.
static inline int roll(dice *self, int sides)
{
    uint64_t bits = brm_mix(self->state += 0x9e3779b97f4a7c15u);
    return sides > 1 ? (int)(bits % (uint64_t)sides) : 0;
}

static inline bool one_in(dice *self, int sides)
{
    return roll(self, sides) == 0;
}

#define PICK(self, array) ((array)[roll((self), (int)(sizeof(array) / sizeof *(array)))])

#endif
