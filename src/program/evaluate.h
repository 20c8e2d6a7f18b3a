// Works a term out with no agent: for constants, and for what a test expects.
#ifndef BRM_PROGRAM_EVALUATE_H
#define BRM_PROGRAM_EVALUATE_H

#include "program/program.h"

typedef struct brm_evaluation {
    brm_arena *arena; // for the lists and structs that it makes
    // May be NULL. Gives a view for a list or struct.
    brm_value (*read)(void *context, const brm_variable *variable);
    void *context;
    const brm_value *args; // of the func that is being worked out
} brm_evaluation;

// False if it needs an agent, has a bad index, or memory has run out.
bool brm_evaluate_term(const brm_evaluation *how, const brm_term *term, brm_value *result);

#endif
