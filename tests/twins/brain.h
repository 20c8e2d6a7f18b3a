// A random brain, with additions that let the game follow its posts.
#ifndef TESTS_TWINS_BRAIN_H
#define TESTS_TWINS_BRAIN_H

#include <stdint.h>

#include "support/text.h"

#define SEAT_COUNT 3 // the places of `seats`, in each group

// Writes two trees: the random `main`, and `drone`, which competes for `seats`. Each calls
// `hear(kind, n)` for every post that arrives, and `sending(kind, n, scope)` before every `post`.
// Some strings come from the query `fresh(n)`. A third tree, `clerk`, is for clerk.h.
void write_twin_brain(uint64_t seed, text *source);

#endif
