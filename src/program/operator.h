// Arithmetic, defined for every input and the same on every platform. The checker folds constants
// with the same code that agents run.
#ifndef BRM_PROGRAM_OPERATOR_H
#define BRM_PROGRAM_OPERATOR_H

#include "bramble/internal/vm.h"
#include "program/aggregate.h"

#include <math.h>

// "Alike" means two operands of one type: the checker has converted an int beside a float.
typedef enum brm_operator {
    BRM_OP_NOT,    // bool
    BRM_OP_NEGATE, // int, float, duration, vec3
    BRM_OP_ADD,    // alike: int, float, duration, vec3
    BRM_OP_SUBTRACT,
    BRM_OP_MULTIPLY,  // alike: int, float; or a duration or vec3, then a float
    BRM_OP_DIVIDE,    // as MULTIPLY; or two durations, giving a float
    BRM_OP_REMAINDER, // alike: int
    BRM_OP_EQUAL,     // alike: any type
    BRM_OP_NOT_EQUAL,
    BRM_OP_LESS, // alike: int, float, duration, enum
    BRM_OP_LESS_EQUAL,
    BRM_OP_GREATER,
    BRM_OP_GREATER_EQUAL,
    BRM_OP_POW,      // floats
    BRM_OP_DOT,      // vec3s
    BRM_OP_CONTAINS, // a list, and an item
    BRM_OP_MIN,      // alike: int, float, duration
    BRM_OP_MAX,
    BRM_OP_ABS,      // int, float, duration
    BRM_OP_TO_INT,   // float, bool, enum
    BRM_OP_COUNT,    // a list
    BRM_OP_TO_FLOAT, // int
    BRM_OP_SQRT,     // float
    BRM_OP_EXP,
    BRM_OP_LENGTH, // vec3
    BRM_OP_X,
    BRM_OP_Y,
    BRM_OP_Z,
    BRM_OP_VEC3,  // three floats
    BRM_OP_LERP,  // alike: float, duration, vec3; and a float
    BRM_OP_CURVE, // a float, and two more for each point
} brm_operator;

typedef struct brm_operation {
    uint8_t op;
    uint8_t left, right; // the operands' types
} brm_operation;

// Any operator before VEC3. One of a single operand ignores `b`. Strings must be interned.
brm_cell brm_compute(brm_operation how, brm_cell a, brm_cell b);

static inline brm_cell brm_sum(brm_type type, brm_cell a, brm_cell b)
{
    return brm_compute((brm_operation){BRM_OP_ADD, (uint8_t)type, (uint8_t)type}, a, b);
}

static inline brm_cell brm_vector_cell(brm_cell x, brm_cell y, brm_cell z)
{
    return (brm_cell){x.low | y.low << 32, (uint32_t)z.low};
}

// Any operator, on values.
brm_value brm_apply(brm_operator op, const brm_value *operands, uint32_t count);

// False, 0, "", `none`, or an enum's first member.
brm_value brm_zero(brm_type type);

// Whether two values of one type are the same to the bit; strings by content.
bool brm_same_value(const brm_value *a, const brm_value *b);

// As `==` has it.
bool brm_equal_values(const brm_value *a, const brm_value *b);
// The place of the first item that equals `item`, or else how many there are.
uint32_t brm_find_item(brm_value list, const brm_value *item);

// Turns NaN into 0 and brings a duration within BRM_TIME_MAX, as every operator's result is.
brm_cell brm_tamed(brm_type type, brm_cell cell);

#endif
