// Brains that the build has compiled to C, found by their text.
#ifndef TESTS_COMPILED_SAMPLES_H
#define TESTS_COMPILED_SAMPLES_H

#include <stdlib.h>
#include <string.h>

#include "../../src/util/hash.h"
#include "bramble/compiled.h"
#include "support/random_brain.h"

typedef struct sample {
    uint64_t key;
    const brm_compiled *code;
    struct sample *next;
} sample;

// Generated files call it before main().
void register_sample(sample *self);

// Fails the test if the build did not compile that text.
const brm_compiled *code_for(const char *source);

static inline uint64_t key_of(const char *source)
{
    return brm_hash_bytes(BRM_HASH_START, source, strlen(source));
}

// Half have everything, and the rest each mixture of the basics in turn, with some of the extras.
static inline unsigned features_of(uint64_t seed)
{
    unsigned mixture =
        ((unsigned)(seed / 2) & WITH_EVERYTHING) | ((unsigned)brm_mix(seed) & WITH_EXTRAS);
    return seed % 2 ? mixture : WITH_EVERYTHING | WITH_EXTRAS;
}

static inline void write_random_sample(uint64_t seed, text *source)
{
    random_brain *brain = random_brain_create(seed, features_of(seed));
    random_brain_print(brain, source);
    free(brain);
}

#endif
