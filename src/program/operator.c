#include "program/operator.h"

#include "program/powers.h"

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

static bool items_agree(const brm_value *a, const brm_value *b,
                        bool (*agree)(const brm_value *, const brm_value *))
{
    uint32_t count = brm_count_items(*a);
    bool same = count == brm_count_items(*b);
    for (uint32_t i = 0; same && i < count; i++) {
        brm_value items[] = {brm_get_item(*a, i), brm_get_item(*b, i)};
        same = agree(&items[0], &items[1]);
    }
    return same;
}

bool brm_same_value(const brm_value *a, const brm_value *b)
{
    if (a->type == BRM_STRING) {
        return a->as_string == b->as_string || strcmp(a->as_string, b->as_string) == 0;
    }
    if (brm_is_aggregate(a->type)) {
        return items_agree(a, b, brm_same_value);
    }
    return a->type == BRM_NONE || brm_same_cell(brm_cell_of(a), brm_cell_of(b));
}

static brm_cell float_arithmetic(unsigned op, float a, float b)
{
    switch (op) {
    case BRM_OP_ADD:
        return tame_float(a + b);
    case BRM_OP_SUBTRACT:
        return tame_float(a - b);
    case BRM_OP_MULTIPLY:
        return tame_float(a * b);
    default:
        return tame_float(b == 0.0F ? 0.0F : a / b);
    }
}

// It wraps round.
static int32_t int_arithmetic(unsigned op, int64_t a, int64_t b)
{
    switch (op) {
    case BRM_OP_ADD:
        return (int32_t)(uint32_t)(a + b);
    case BRM_OP_SUBTRACT:
        return (int32_t)(uint32_t)(a - b);
    case BRM_OP_MULTIPLY:
        return (int32_t)(uint32_t)(a * b);
    case BRM_OP_DIVIDE:
        return (int32_t)(uint32_t)(b == 0 ? 0 : a / b);
    default:
        return (int32_t)(b == 0 ? 0 : a % b);
    }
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
        return brm_whole_cell((uint32_t)int_arithmetic(how.op, brm_cell_int(a), brm_cell_int(b)));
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
    if (brm_is_aggregate(type)) {
        brm_value views[] = {brm_value_of((brm_type)type, a), brm_value_of((brm_type)type, b)};
        return items_agree(&views[0], &views[1], brm_equal_values);
    }
    if (type != BRM_FLOAT && type != BRM_VEC3) {
        return a.low == b.low;
    }
    return coordinate(a, 0) == coordinate(b, 0) && coordinate(a, 1) == coordinate(b, 1) &&
           coordinate(a, 2) == coordinate(b, 2);
}

bool brm_equal_values(const brm_value *a, const brm_value *b)
{
    return a->type == BRM_STRING ? brm_same_value(a, b)
                                 : equal(a->type, brm_cell_of(a), brm_cell_of(b));
}

uint32_t brm_find_item(brm_value list, const brm_value *item)
{
    uint32_t count = brm_count_items(list);
    uint32_t at = 0;
    for (; at < count; at++) {
        brm_value other = brm_get_item(list, at);
        if (brm_equal_values(&other, item)) {
            break;
        }
    }
    return at;
}

static bool contains(brm_value list, brm_value item)
{
    return brm_find_item(list, &item) < brm_count_items(list);
}

static brm_cell negated(uint8_t type, brm_cell a)
{
    return arithmetic((brm_operation){BRM_OP_SUBTRACT, type, type}, brm_whole_cell(0), a);
}

static float dot(brm_cell a, brm_cell b)
{
    float sum = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        sum += brm_tame_float(coordinate(a, axis) * coordinate(b, axis));
    }
    return brm_tame_float(sum);
}

// IEEE 754 requires sqrt to be exact, unlike the rest of libm.
static brm_cell square_root(float number)
{
    return brm_float_cell(number > 0 ? sqrtf(number) : 0);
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
        return square_root(dot(a, a));
    case BRM_OP_SQRT:
        return square_root(brm_cell_float(a));
    case BRM_OP_DOT:
        return brm_float_cell(dot(a, b));
    case BRM_OP_POW:
        return brm_float_cell(brm_pow(brm_cell_float(a), brm_cell_float(b)));
    case BRM_OP_EXP:
        return brm_float_cell(brm_exp(brm_cell_float(a)));
    case BRM_OP_COUNT:
        return brm_whole_cell(brm_count_items(brm_value_of(BRM_LIST, a)));
    case BRM_OP_CONTAINS:
        return brm_whole_cell(
            contains(brm_value_of(BRM_LIST, a), brm_value_of((brm_type)how.right, b)));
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
    if ((how.op >= BRM_OP_EQUAL && how.op <= BRM_OP_GREATER_EQUAL) || how.op == BRM_OP_CONTAINS) {
        return BRM_BOOL;
    }
    if (how.op >= BRM_OP_TO_FLOAT || how.op == BRM_OP_DOT ||
        (how.op == BRM_OP_DIVIDE && how.right == BRM_DURATION)) {
        return BRM_FLOAT;
    }
    return how.op == BRM_OP_TO_INT || how.op == BRM_OP_COUNT ? BRM_INT : (brm_type)how.left;
}

static brm_cell lerp(uint8_t type, brm_cell a, brm_cell b, brm_cell share)
{
    brm_cell span = arithmetic((brm_operation){BRM_OP_SUBTRACT, type, type}, b, a);
    return brm_sum((brm_type)type, a,
                   arithmetic((brm_operation){BRM_OP_MULTIPLY, type, BRM_FLOAT}, span, share));
}

static brm_value curve(float x, const brm_value *point, const brm_value *end)
{
    const brm_value *first = point;
    while (point < end && point->as_float <= x) {
        point += 2;
    }
    if (point == first || point == end) {
        return point == first ? first[1] : end[-1];
    }
    brm_cell share = float_arithmetic(BRM_OP_DIVIDE, brm_tame_float(x - point[-2].as_float),
                                      brm_tame_float(point->as_float - point[-2].as_float));
    return brm_value_of(BRM_FLOAT,
                        lerp(BRM_FLOAT, brm_cell_of(&point[-1]), brm_cell_of(&point[1]), share));
}

brm_value brm_apply(brm_operator op, const brm_value *operands, uint32_t count)
{
    const brm_value *a = &operands[0];
    const brm_value *b = &operands[count > 1];
    if (op == BRM_OP_CURVE) {
        return curve(a->as_float, b, operands + count);
    }
    if (op >= BRM_OP_VEC3) {
        brm_cell cells[] = {brm_cell_of(a), brm_cell_of(b), brm_cell_of(&operands[2])};
        return op == BRM_OP_VEC3
                   ? brm_value_of(BRM_VEC3, brm_vector_cell(cells[0], cells[1], cells[2]))
                   : brm_value_of(a->type, lerp((uint8_t)a->type, cells[0], cells[1], cells[2]));
    }
    if (a->type == BRM_STRING) {
        return brm_bool(brm_same_value(a, b) == (op == BRM_OP_EQUAL));
    }
    brm_operation how = {(uint8_t)op, (uint8_t)a->type, (uint8_t)b->type};
    return brm_value_of(result_type(how), brm_compute(how, brm_cell_of(a), brm_cell_of(b)));
}
