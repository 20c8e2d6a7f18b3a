// Helpers for `within`, `sustained` and `since`.
#ifndef BRM_TICK_STOPWATCH_H
#define BRM_TICK_STOPWATCH_H

#include "tick/visit.h"

// What its test came to, its memory, and whether it times from the latest truth.
brm_helper brm_update_stopwatch;
// The register of the result, the duration, and a pointer to the expression.
brm_helper brm_read_stopwatch;
brm_helper brm_tell_stopwatch; // the same

// A post of their event has arrived.
void brm_restart_stopwatches(brm_thread *thread, const brm_stopwatch *first);

#endif
