// The sentence that explains a failed call.
#ifndef BRM_BASE_FAULT_H
#define BRM_BASE_FAULT_H

#include "base/compiler.h"
#include "bramble/base.h"

typedef struct brm_fault {
    char text[400];
} brm_fault;

// Both return the result that they describe.
brm_result brm_fail(brm_fault *fault, brm_result result, const char *format, ...) BRM_PRINTF(3, 4);
static inline brm_result brm_out_of_memory(brm_fault *fault)
{
    brm_fail(fault, BRM_ERROR_MEMORY, "out of memory");
    return BRM_ERROR_MEMORY;
}

// Cuts text that was too long for its buffer back to the last whole UTF-8 character.
void brm_trim_cut_character(char *text);

#endif
