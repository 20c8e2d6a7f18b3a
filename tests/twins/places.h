#ifndef TESTS_TWINS_PLACES_H
#define TESTS_TWINS_PLACES_H

#include "ledger.h"

// Fails the test unless each slot counts the claims that are running on it. Returns their number.
int expect_slots_to_count_holders(const game *self, const ledger *accounts);

#endif
