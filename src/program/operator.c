#include "program/operator.h"

static brm_cell tame_float(float number)
{
    return brm_float_cell(brm_tame_float(number));
}

static brm_cell tame_duration(brm_time duration)
{
    duration = duration > BRM_TIME_MAX ? BRM_TIME_MAX : duration;
    return brm_whole_cell((uint64_t)(duration < -BRM_TIME_MAX ? -BRM_TIME_MAX : duration));
}

static float coordinate(brm_cell vector, unsigned axis)
{
    return brm_cell_float(brm_whole_cell(axis == 2 ? vector.high : vector.low >> (axis * 32)));
}

brm_cell brm_tamed(brm_type type, brm_cell cell)
{
    switch (type) {
    case BRM_FLOAT:
        return tame_float(brm_cell_float(cell));
    case BRM_VEC3:
        return brm_vector_cell(tame_float(coordinate(cell, 0)), tame_float(coordinate(cell, 1)),
                               tame_float(coordinate(cell, 2)));
    case BRM_DURATION:
        return tame_duration(brm_cell_time(cell));
    default:
        return cell;
    }
}

brm_value brm_zero(brm_type type)
{
    return type == BRM_STRING ? brm_string("") : brm_value_of(type, brm_whole_cell(0));
}

bool brm_same_value(const brm_value *a, const brm_value *b)
{
    if (a->type == BRM_STRING) {
        return strcmp(a->as_string, b->as_string) == 0;
    }
    return a->type == BRM_NONE || brm_same_cell(brm_cell_of(a), brm_cell_of(b));
}

static brm_cell float_arithmetic(unsigned op, float a, float b)
{
    return brm_float_cell(brm_float_arithmetic(op, a, b));
}

static double saturated(double number, double limit)
{
    if (isnan(number)) {
        return 0.0;
    }
    if (number > limit) {
        return limit;
    }
    return number < -limit ? -limit : number;
}

static brm_cell duration_arithmetic(brm_operation how, brm_time a, brm_cell b)
{
    if (how.op == BRM_OP_ADD || how.op == BRM_OP_SUBTRACT) {
        return tame_duration(how.op == BRM_OP_ADD ? a + brm_cell_time(b) : a - brm_cell_time(b));
    }
    if (how.right == BRM_DURATION) {
        return brm_float_cell(b.low == 0 ? 0.0F : (float)((double)a / (double)brm_cell_time(b)));
    }
    double factor = (double)brm_cell_float(b);
    double scaled = (double)a * factor;
    if (how.op == BRM_OP_DIVIDE) {
        scaled = factor == 0.0 ? 0.0 : (double)a / factor;
    }
    scaled = saturated(scaled, (double)BRM_TIME_MAX);
    return tame_duration((brm_time)(scaled < 0.0 ? scaled - 0.5 : scaled + 0.5));
}

static brm_cell vector_arithmetic(brm_operation how, brm_cell a, brm_cell b)
{
    brm_cell parts[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        parts[axis] = float_arithmetic(how.op, coordinate(a, axis),
                                       coordinate(b, how.right == BRM_VEC3 ? axis : 0));
    }
    return brm_vector_cell(parts[0], parts[1], parts[2]);
}

static inline brm_cell arithmetic(brm_operation how, brm_cell a, brm_cell b)
{
    if (how.left == BRM_FLOAT) {
        return float_arithmetic(how.op, brm_cell_float(a), brm_cell_float(b));
    }
    if (how.left == BRM_INT) {
        return brm_whole_cell(
            (uint32_t)brm_int_arithmetic(how.op, brm_cell_int(a), brm_cell_int(b)));
    }
    return how.left == BRM_DURATION ? duration_arithmetic(how, brm_cell_time(a), b)
                                    : vector_arithmetic(how, a, b);
}

static bool less(unsigned type, brm_cell a, brm_cell b)
{
    if (type == BRM_FLOAT) {
        return brm_cell_float(a) < brm_cell_float(b);
    }
    return type == BRM_DURATION ? brm_cell_time(a) < brm_cell_time(b)
                                : brm_cell_int(a) < brm_cell_int(b);
}

// Unlike their bits, 0 and -0 are equal.
static bool equal(unsigned type, brm_cell a, brm_cell b)
{
    if (type != BRM_FLOAT && type != BRM_VEC3) {
        return a.low == b.low;
    }
    return coordinate(a, 0) == coordinate(b, 0) && coordinate(a, 1) == coordinate(b, 1) &&
           coordinate(a, 2) == coordinate(b, 2);
}

static brm_cell negated(uint8_t type, brm_cell a)
{
    return arithmetic((brm_operation){BRM_OP_SUBTRACT, type, type}, brm_whole_cell(0), a);
}

// IEEE 754 requires sqrt to be exact, unlike the rest of libm.
static float length(brm_cell vector)
{
    float sum = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        float square = coordinate(vector, axis) * coordinate(vector, axis);
        sum += square;
    }
    return sqrtf(sum);
}

brm_cell brm_compute(brm_operation how, brm_cell a, brm_cell b)
{
    switch (how.op) {
    case BRM_OP_NOT:
        return brm_whole_cell(a.low == 0);
    case BRM_OP_NEGATE:
        return negated(how.left, a);
    case BRM_OP_EQUAL:
        return brm_whole_cell(equal(how.left, a, b));
    case BRM_OP_NOT_EQUAL:
        return brm_whole_cell(!equal(how.left, a, b));
    case BRM_OP_LESS:
        return brm_whole_cell(less(how.left, a, b));
    case BRM_OP_LESS_EQUAL:
        return brm_whole_cell(!less(how.left, b, a));
    case BRM_OP_GREATER:
        return brm_whole_cell(less(how.left, b, a));
    case BRM_OP_GREATER_EQUAL:
        return brm_whole_cell(!less(how.left, a, b));
    case BRM_OP_MIN:
        return less(how.left, b, a) ? b : a;
    case BRM_OP_MAX:
        return less(how.left, a, b) ? b : a;
    case BRM_OP_ABS:
        return less(how.left, a, brm_whole_cell(0)) ? negated(how.left, a) : a;
    case BRM_OP_TO_INT:
        return how.left != BRM_FLOAT ? a
                                     : brm_whole_cell((uint32_t)(int32_t)saturated(
                                           (double)brm_cell_float(a), (double)INT32_MAX));
    case BRM_OP_TO_FLOAT:
        return brm_float_cell((float)brm_cell_int(a));
    case BRM_OP_LENGTH:
        return brm_float_cell(length(a));
    case BRM_OP_X:
    case BRM_OP_Y:
    case BRM_OP_Z:
        return brm_float_cell(coordinate(a, (unsigned)(how.op - BRM_OP_X)));
    default:
        return arithmetic(how, a, b);
    }
}

static brm_type result_type(brm_operation how)
{
    if (how.op >= BRM_OP_EQUAL && how.op <= BRM_OP_GREATER_EQUAL) {
        return BRM_BOOL;
    }
    if (how.op >= BRM_OP_TO_FLOAT || (how.op == BRM_OP_DIVIDE && how.right == BRM_DURATION)) {
        return BRM_FLOAT;
    }
    return how.op == BRM_OP_TO_INT ? BRM_INT : (brm_type)how.left;
}

brm_value brm_apply(brm_operator op, const brm_value *operands)
{
    const brm_value *a = &operands[0];
    const brm_value *b = op >= BRM_OP_ADD && op <= BRM_OP_MAX ? &operands[1] : a;
    if (op == BRM_OP_VEC3) {
        return brm_value_of(BRM_VEC3, brm_vector_cell(brm_cell_of(a), brm_cell_of(&operands[1]),
                                                      brm_cell_of(&operands[2])));
    }
    if (a->type == BRM_STRING) {
        return brm_bool(brm_same_value(a, b) == (op == BRM_OP_EQUAL));
    }
    brm_operation how = {(uint8_t)op, (uint8_t)a->type, (uint8_t)b->type};
    return brm_value_of(result_type(how), brm_compute(how, brm_cell_of(a), brm_cell_of(b)));
}
