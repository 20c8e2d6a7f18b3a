#include <math.h>
#include <stdlib.h>

#include "mind.h"

float as_number(brm_value value)
{
    return value.type == BRM_FLOAT ? value.as_float : (float)value.as_int;
}

static float tame(float number)
{
    return isnan(number) ? 0 : number;
}

static int64_t as_whole(brm_value value)
{
    return value.type == BRM_DURATION ? value.as_duration : value.as_int;
}

static int compare(brm_value a, brm_value b)
{
    if (a.type == BRM_FLOAT || b.type == BRM_FLOAT) {
        return (as_number(a) > as_number(b)) - (as_number(a) < as_number(b));
    }
    return (as_whole(a) > as_whole(b)) - (as_whole(a) < as_whole(b));
}

static int64_t whole_arithmetic(expr_op op, int64_t a, int64_t b)
{
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return b ? a / b : 0;
    case OP_REMAINDER:
        return b ? a % b : 0;
    case OP_NEGATE:
        return -a;
    default:
        return llabs(a);
    }
}

static float float_arithmetic(expr_op op, float a, float b)
{
    switch (op) {
    case OP_ADD:
        return tame(a + b);
    case OP_SUBTRACT:
        return tame(a - b);
    case OP_MULTIPLY:
        return tame(a * b);
    case OP_DIVIDE:
        return b != 0 ? tame(a / b) : 0;
    case OP_NEGATE:
        return -a;
    default:
        return fabsf(a);
    }
}

static brm_value arithmetic(expr_op op, brm_type type, brm_value a, brm_value b)
{
    if (type == BRM_FLOAT) {
        return brm_float(float_arithmetic(op, as_number(a), as_number(b)));
    }
    if (type == BRM_VEC3) {
        return brm_vector((brm_vec3){float_arithmetic(op, a.as_vec3.x, b.as_vec3.x),
                                     float_arithmetic(op, a.as_vec3.y, b.as_vec3.y),
                                     float_arithmetic(op, a.as_vec3.z, b.as_vec3.z)});
    }
    int64_t whole = whole_arithmetic(op, as_whole(a), as_whole(b));
    if (type == BRM_DURATION) {
        return brm_duration(whole < BRM_TIME_MAX ? whole : BRM_TIME_MAX);
    }
    return brm_int((int32_t)(uint32_t)whole);
}

static int32_t to_int(brm_value value)
{
    if (value.type != BRM_FLOAT) {
        return value.type == BRM_BOOL ? value.as_bool : value.as_int;
    }
    return (int32_t)fmax(-INT32_MAX, fmin(INT32_MAX, value.as_float));
}

static float curve(float x)
{
    return x <= 0 ? 1 : x < 2 ? 1 + 2 * (x / 2) : x < 4 ? 3 + -3 * ((x - 2) / 2) : 0;
}

static brm_value lerp(brm_type type, const brm_value *operands)
{
    brm_value gap = arithmetic(OP_SUBTRACT, type, operands[1], operands[0]);
    float t = operands[2].as_float;
    brm_value share = type == BRM_VEC3 ? brm_vector((brm_vec3){t, t, t}) : operands[2];
    return arithmetic(OP_ADD, type, operands[0], arithmetic(OP_MULTIPLY, type, gap, share));
}

static float dot(brm_vec3 a, brm_vec3 b)
{
    return tame(a.x * b.x + a.y * b.y + a.z * b.z);
}

static brm_value formula(expr_op op, brm_type type, const brm_value *operands)
{
    brm_value a = operands[0];
    brm_value b = operands[1];
    switch (op) {
    case OP_CLAMP:
        a = compare(a, b) > 0 ? a : b;
        return compare(a, operands[2]) < 0 ? a : operands[2];
    case OP_LERP:
        return lerp(type, operands);
    case OP_SQRT:
        return brm_float(tame(sqrtf(a.as_float)));
    case OP_POW: // a negative power of 0 divides by it
        return brm_float(a.as_float == 0 && b.as_float < 0
                             ? 0
                             : tame((float)pow((double)a.as_float, (double)b.as_float)));
    case OP_EXP:
        return brm_float((float)exp((double)a.as_float));
    case OP_CURVE:
        return brm_float(curve(a.as_float));
    case OP_DISTANCE:
        a = arithmetic(OP_SUBTRACT, BRM_VEC3, a, b);
        return brm_float(sqrtf(dot(a.as_vec3, a.as_vec3)));
    default:
        return brm_float(dot(a.as_vec3, b.as_vec3));
    }
}

brm_value combine(expr_op op, brm_type type, const brm_value *operands)
{
    brm_value a = operands[0];
    brm_value b = operands[1];
    switch (op) {
    case OP_NOT:
        return brm_bool(!a.as_bool);
    case OP_EQUAL:
        return brm_bool(same_value(a, b));
    case OP_UNEQUAL:
        return brm_bool(!same_value(a, b));
    case OP_LESS:
        return brm_bool(compare(a, b) < 0);
    case OP_AT_MOST:
        return brm_bool(compare(a, b) <= 0);
    case OP_MORE:
        return brm_bool(compare(a, b) > 0);
    case OP_AT_LEAST:
        return brm_bool(compare(a, b) >= 0);
    case OP_MIN:
        return compare(a, b) < 0 ? a : b;
    case OP_MAX:
        return compare(a, b) > 0 ? a : b;
    case OP_INT:
        return brm_int(to_int(a));
    case OP_FLOAT:
        return brm_float(as_number(a));
    case OP_VEC3:
        return brm_vector((brm_vec3){as_number(a), as_number(b), as_number(operands[2])});
    case OP_Y:
        return brm_float(a.as_vec3.y);
    case OP_LENGTH: {
        brm_vec3 v = a.as_vec3;
        return brm_float(sqrtf(v.x * v.x + v.y * v.y + v.z * v.z));
    }
    default:
        return arithmetic(op, type, a, b);
    }
}

static brm_value hold(mind *self, copy *at, int index, brm_value seen, int duration)
{
    hold_memory *memory = at->holds;
    while (memory && memory->expr != index) {
        memory = memory->next;
    }
    if (!memory) {
        memory = allocate(self->crowd, sizeof *memory);
        *memory = (hold_memory){index, seen, self->now, at->holds};
        at->holds = memory;
    } else if (self->now >= memory->until && !same_value(seen, memory->value)) {
        memory->value = seen;
        memory->until = self->now + evaluate(self, at, duration).as_duration;
    }
    return memory->value;
}

static brm_value ask_game(mind *self, leaf_id leaf, int32_t n)
{
    count_case(self, CASE_SELF, leaf == LEAF_SELF);
    return fit_list(
        self, leaf_ask(&(leaf_call){self->crowd->game, self->number, leaf, n, NULL, self->now}),
        LIST_CAPACITY);
}

static int64_t mix(const mind *self, int64_t u, int64_t v)
{
    return u * 2 - v + self->vars[VAR_Y].as_int;
}

static brm_value call_func(mind *self, const expr *term, const brm_value *operands)
{
    brm_value u = operands[0];
    count_case(self, CASE_FUNC, true);
    switch (term->op) {
    case OP_MIX:
        return brm_int(
            (int32_t)(uint32_t)mix(self, u.as_int, term->operands[1] ? operands[1].as_int : 2));
    case OP_TWICE:
        return brm_int((int32_t)(uint32_t)(mix(self, u.as_int, u.as_int) + mix(self, 1, u.as_int)));
    case OP_KEEN:
        return self->vars[VAR_A].as_bool ? brm_bool(true) : ask_game(self, LEAF_OVER, u.as_int);
    case OP_WORTH:
        return brm_int((int32_t)((uint32_t)brm_get_item(u, GOAL_N).as_int +
                                 brm_count_items(brm_get_item(u, GOAL_MARKS))));
    default:
        return u;
    }
}

static brm_value use_aggregate(mind *self, const expr *term, brm_value *operands, uint32_t count)
{
    switch (term->op) {
    case OP_GOAL:
        for (; count < GOAL_FIELDS; count++) {
            operands[count] = brm_get_item(blank_goal(), count);
        }
        // fall through
    case OP_LIST:
        return make_aggregate(self, term->value.type, operands, count);
    case OP_ITEM:
        if ((uint32_t)operands[1].as_int < brm_count_items(operands[0])) {
            return brm_get_item(operands[0], (uint32_t)operands[1].as_int);
        }
        note_error(self, CASE_BAD_READ);
        return term->value.type == TYPE_GOAL ? blank_goal() : brm_int(0);
    case OP_LEN:
        return brm_int((int32_t)brm_count_items(operands[0]));
    case OP_CONTAINS:
        return brm_bool(find_item(operands[0], operands[1]) >= 0);
    default:
        return brm_get_item(operands[0], term->op - OP_WHO);
    }
}

brm_value evaluate(mind *self, copy *at, int index)
{
    const expr *term = &self->crowd->brain->exprs[index];
    brm_value operands[3] = {brm_int(0), brm_int(0), brm_int(0)};
    if (term->op == OP_AND || term->op == OP_OR) {
        brm_value left = evaluate(self, at, term->operands[0]);
        return left.as_bool == (term->op == OP_OR) ? left : evaluate(self, at, term->operands[1]);
    }
    if (term->op == OP_HOLD) {
        return hold(self, at, index, evaluate(self, at, term->operands[0]), term->operands[1]);
    }
    if (term->op == OP_IF) {
        return evaluate(self, at,
                        term->operands[evaluate(self, at, term->operands[0]).as_bool ? 1 : 2]);
    }
    if (term->op >= OP_WITHIN && term->op <= OP_SINCE) {
        return read_stopwatch(self, at, index);
    }
    uint32_t count = 0;
    for (; count < 3 && term->operands[count]; count++) {
        operands[count] = evaluate(self, at, term->operands[count]);
    }
    if (term->op >= OP_MIX) {
        return call_func(self, term, operands);
    }
    if (term->op >= OP_LIST && term->op <= OP_CONTAINS) {
        return use_aggregate(self, term, operands, count);
    }
    if (term->op >= OP_CLAMP && term->op <= OP_DOT) {
        count_case(self, CASE_FORMULA, true);
        return formula(term->op, term->value.type, operands);
    }
    int subject = term->subject;
    switch (term->op) {
    case OP_CONSTANT:
        return term->value;
    case OP_VAR: {
        brm_value value = *resolve(self, &at, &subject);
        self->crowd->is_undecided |=
            self->is_unsure[subject == VAR_HIT_GOAL ? VAR_DAMAGE : subject];
        return value;
    }
    case OP_ASK:
        return ask_game(self, (leaf_id)subject, operands[0].as_int);
    case OP_FOLLOW:
        return operands[0];
    case OP_CLAIMED:
        return brm_bool(is_claimed(self, operands[0].as_entity));
    case OP_TAGGED:
        return brm_bool(self->tags[subject] > 0);
    default:
        return combine(term->op, term->value.type, operands);
    }
}

bool holds_true(mind *self, copy *at, int place)
{
    return evaluate(self, at, at->node->exprs[place]).as_bool;
}

int32_t int_or(mind *self, copy *at, int place, int32_t otherwise)
{
    return at->node->exprs[place] ? evaluate(self, at, at->node->exprs[place]).as_int : otherwise;
}

brm_time duration_of(mind *self, copy *at, int place)
{
    return evaluate(self, at, at->node->exprs[place]).as_duration;
}

brm_value goal_of(mind *self, copy *at, int place)
{
    return at->node->exprs[place] ? evaluate(self, at, at->node->exprs[place]) : blank_goal();
}
