// Findings are gathered as they are made, then sorted and shown with their source lines.
#ifndef BRM_LANG_DIAGNOSTICS_H
#define BRM_LANG_DIAGNOSTICS_H

#include "base/arena.h"
#include "base/compiler.h"
#include "lang/source.h"
#include "util/buffer.h"

#define BRM_MAX_ERRORS 1000

// Start from all zero but for `arena`, whose `failed` also tells of a finding that was lost.
struct brm_diagnostics {
    brm_arena *arena;
    struct brm_finding *newest;
    struct brm_finding *awaiting_hint;
    size_t count, error_count;
    size_t suggestion_work;
    bool is_muted; // for text that is read a second time
};

// Code goes in `backquotes`. A message or hint that is very long is cut short.
BRM_PRINTF(4, 5)
void brm_complain(brm_diagnostics *diagnostics, const brm_span *span, const char *code,
                  const char *format, ...);
BRM_PRINTF(4, 5)
void brm_warn(brm_diagnostics *diagnostics, const brm_span *span, const char *code,
              const char *format, ...);

// Gives the latest finding a hint, unless it has one.
BRM_PRINTF(2, 3) void brm_hint(brm_diagnostics *diagnostics, const char *format, ...);

// The same, but a later brm_hint replaces it. `hint` is not copied.
void brm_hint_for_now(brm_diagnostics *diagnostics, const char *hint);

static inline bool brm_has_enough_errors(const brm_diagnostics *diagnostics)
{
    return diagnostics->error_count > BRM_MAX_ERRORS;
}

// Hands every finding to `def->report`, and says how the run went.
brm_result brm_deliver_diagnostics(brm_diagnostics *diagnostics, const brm_compile_def *def);

#endif
