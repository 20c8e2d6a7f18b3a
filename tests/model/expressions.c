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

// Follows an `out` parameter to the variable that it stands for.
static brm_value *resolve(mind *self, frame *frame, int *var)
{
    while (*var == VAR_OUT && frame->out) {
        *var = frame->out;
        frame = frame->caller;
    }
    return *var < FIRST_FRAME_VAR ? &self->vars[*var] : &frame->vars[*var - FIRST_FRAME_VAR];
}

void assign(mind *self, frame *frame, int var, brm_value value, bool adds)
{
    brm_value *place = resolve(self, frame, &var);
    *place = adds ? arithmetic(OP_ADD, value.type, *place, value) : value;
    if (var_shapes[var].scope != BRM_SCOPE_AGENT) {
        queue_effect(self, adds ? EFFECT_ADD : EFFECT_SET, var, value, NULL);
    }
}

static brm_value hold(mind *self, copy *at, int index, brm_value seen, brm_time duration)
{
    hold_memory *memory = at->holds;
    while (memory && memory->expr != index) {
        memory = memory->next;
    }
    if (!memory) {
        memory = malloc(sizeof *memory);
        if (!memory) {
            abort();
        }
        *memory = (hold_memory){index, seen, self->now, at->holds};
        at->holds = memory;
    } else if (self->now >= memory->until && !same_value(seen, memory->value)) {
        memory->value = seen;
        memory->until = self->now + duration;
    }
    return memory->value;
}

brm_value evaluate(mind *self, copy *at, int index)
{
    const expr *term = &self->crowd->brain->exprs[index];
    brm_value operands[3] = {brm_int(0), brm_int(0), brm_int(0)};
    if (term->op == OP_AND || term->op == OP_OR) {
        brm_value left = evaluate(self, at, term->operands[0]);
        return left.as_bool == (term->op == OP_OR) ? left : evaluate(self, at, term->operands[1]);
    }
    for (int i = 0; i < 3 && term->operands[i]; i++) {
        operands[i] = evaluate(self, at, term->operands[i]);
    }
    int subject = term->subject;
    switch (term->op) {
    case OP_CONSTANT:
        return term->value;
    case OP_VAR:
        self->crowd->is_undecided |= self->is_unsure[subject];
        return *resolve(self, at->frame, &subject);
    case OP_ASK:
        return leaf_ask(&(leaf_call){self->crowd->game, self->number, (leaf_id)subject,
                                     operands[0].as_int, NULL, self->now});
    case OP_TAGGED:
        return brm_bool(self->tags[subject] > 0);
    case OP_HOLD:
        return hold(self, at, index, operands[0], operands[1].as_duration);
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
