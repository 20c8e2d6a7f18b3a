// What the files that check the built-in functions share.
#ifndef BRM_LANG_FUNCTION_H
#define BRM_LANG_FUNCTION_H

#include "lang/checker.h"

typedef struct brm_function_call {
    brm_checker *checker;
    const brm_expr_syntax *expr;
    const brm_expr_syntax *args[3];
    brm_typing wanted;
    brm_operator op;
} brm_function_call;

typedef const brm_term *brm_function_check(const brm_function_call *self);

static inline const brm_term *brm_arg_as(const brm_function_call *self, size_t index, brm_type type)
{
    return brm_check_as(self->checker, self->args[index], BRM_TYPING(type));
}

// check_formula.c
brm_function_check brm_check_extreme, brm_check_clamp, brm_check_abs, brm_check_int,
    brm_check_float, brm_check_of_floats, brm_check_of_vectors, brm_check_distance, brm_check_lerp,
    brm_check_curve, brm_check_random, brm_check_if;

#endif
