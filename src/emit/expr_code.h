// An expression as typed instructions. An operand is an address, so variables and constants need no
// load, and `and`, `or` and `not` are jumps. The registers are the thread's free `values`, where a
// leaf also finds its arguments.
#ifndef BRM_EMIT_EXPR_CODE_H
#define BRM_EMIT_EXPR_CODE_H

#include "plan/plan.h"

typedef enum brm_expr_opcode {
    // Each of these goes on to `yes` or `no`.
    BRM_IF_TRUE,
    BRM_IF_EQUAL_INTS,
    BRM_IF_LESS_INT,
    BRM_IF_LESS_FLOAT,
    BRM_IF_CHANCE,
    BRM_IF_HELD, // `no`: the hold must change to the value in `result`

    // These set `result`, and go on to the next.
    BRM_ADD_INTS,
    BRM_SUBTRACT_INTS,
    BRM_MULTIPLY_INTS,
    BRM_ADD_FLOATS,
    BRM_SUBTRACT_FLOATS,
    BRM_MULTIPLY_FLOATS,
    BRM_INT_TO_FLOAT,
    BRM_COMPUTE,     // any other `operation`
    BRM_MAKE_VECTOR, // of three registers, from `result` on
    BRM_COPY,        // with its type, as an argument needs
    BRM_READ_SHARED,
    BRM_READ_WATCHED,
    BRM_ASK_CONDITION, // arguments that are not constants are in registers, from `result` on
    BRM_ASK_FLOAT,
    BRM_ASK_INT,
    BRM_ASK_VALUE,
    BRM_CHANGE_HOLD, // to `a`, for the time `b`

    BRM_JUMP, // to `yes`
    BRM_RETURN_TRUE,
    BRM_RETURN_FALSE,
    BRM_RETURN_WORD, // an int, a float or an enum
    BRM_RETURN,
} brm_expr_opcode;

// What an operand's offset counts from.
typedef enum brm_operand_base {
    BRM_IN_RECORD,
    BRM_IN_REGISTERS,
    BRM_IN_CODE, // constants follow the last instruction
    BRM_BASE_COUNT,
} brm_operand_base;

struct brm_instruction {
    uint8_t code;
    uint8_t type; // of the value that it moves
    uint8_t a_base, b_base;
    uint32_t a, b;
    uint32_t result;  // the offset of a register
    uint32_t yes, no; // how many instructions ahead
    union {
        brm_operation operation;
        const brm_place *place;
        const brm_callee *callee;
        uint32_t memory; // of a hold
    };
};

// Gives an expression, which may be NULL, its code. Lack of memory shows in the plan's arena.
void brm_emit_expr(brm_plan *plan, const brm_expr *expr, bool watched);

// The same for all of a plan's but the tests of its nodes, most of which need none.
void brm_emit_exprs(brm_plan *plan, bool watched);

#endif
