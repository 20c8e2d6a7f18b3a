// Helpers for the parts of expressions that have no instruction of their own.
#ifndef BRM_TICK_EXPR_H
#define BRM_TICK_EXPR_H

#include "tick/visit.h"

// Each leaves its result in the register that is its first operand.
brm_helper brm_do_operator;    // the register, which has the left operand; the right; the operation
brm_helper brm_do_apply;       // the first of the registers of its operands, the operator, how many
brm_helper brm_do_read_shared; // the register, and the id of the name
brm_helper brm_do_view_shared; // of a list or struct: the register, and a pointer to the place
brm_helper brm_do_draw;        // the register, which has one bound; the other; their type

brm_helper_test brm_takes_chance; // the probability

// The register with the new value, which gets the hold's; its memory; its type. False if the hold
// must change.
brm_helper_test brm_is_held;
brm_helper brm_do_change_hold; // the same, with the time in the next register

// Gives a running task the new value of an argument: where it keeps that, the value, and a pointer
// to the expression. False if it must be started again instead.
brm_helper_test brm_follows;

// Puts what a query said in a register. An answer that does not fit counts as zero.
void brm_take_answer(brm_thread *thread, const brm_call_site *site, const brm_value *answer,
                     brm_value *result);

brm_time brm_draw_between(brm_thread *thread, brm_time one, brm_time other);

// For brm_do_operator().
static inline uint32_t brm_pack_operation(brm_operation how, uint8_t result)
{
    return how.op | (uint32_t)how.left << 8 | (uint32_t)how.right << 16 | (uint32_t)result << 24;
}

#endif
