// Writes trees' instructions as C.
#ifndef BRM_EMIT_GENERATE_H
#define BRM_EMIT_GENERATE_H

#include "plan/plan.h"
#include "util/buffer.h"

// A whole file, which defines the brm_compiled `name`. Lack of memory shows in `text`.
void brm_write_c(brm_buffer *text, const char *name, const brm_plan *const *plans, uint32_t count);

#endif
