#include <stdlib.h>

#include "brain_shape.h"

// clang-format off
static const struct form {
    brm_type result;
    expr_op op;
    brm_type operands[3];
} forms[] = {
    {BRM_BOOL, OP_AND, {BRM_BOOL, BRM_BOOL}}, {BRM_BOOL, OP_AND, {BRM_BOOL, BRM_BOOL}},
    {BRM_BOOL, OP_OR, {BRM_BOOL, BRM_BOOL}}, {BRM_BOOL, OP_OR, {BRM_BOOL, BRM_BOOL}},
    {BRM_BOOL, OP_NOT, {BRM_BOOL}}, {BRM_BOOL, OP_NOT, {BRM_BOOL}}, {BRM_BOOL, OP_NOT, {BRM_BOOL}},
    {BRM_BOOL, OP_HOLD, {BRM_BOOL, BRM_DURATION}}, {BRM_BOOL, OP_HOLD, {BRM_BOOL, BRM_DURATION}},
    {BRM_BOOL, OP_HOLD, {BRM_BOOL, BRM_DURATION}},
    {BRM_BOOL, OP_EQUAL, {BRM_INT, BRM_INT}}, {BRM_BOOL, OP_UNEQUAL, {BRM_INT, BRM_INT}},
    {BRM_BOOL, OP_LESS, {BRM_INT, BRM_INT}}, {BRM_BOOL, OP_AT_MOST, {BRM_INT, BRM_INT}},
    {BRM_BOOL, OP_MORE, {BRM_INT, BRM_INT}}, {BRM_BOOL, OP_AT_LEAST, {BRM_INT, BRM_INT}},
    {BRM_BOOL, OP_LESS, {BRM_FLOAT, BRM_FLOAT}}, {BRM_BOOL, OP_AT_LEAST, {BRM_FLOAT, BRM_INT}},
    {BRM_BOOL, OP_MORE, {BRM_DURATION, BRM_DURATION}}, {BRM_BOOL, OP_EQUAL, {BRM_BOOL, BRM_BOOL}},
    {BRM_BOOL, OP_UNEQUAL, {BRM_ENUM, BRM_ENUM}}, {BRM_BOOL, OP_EQUAL, {BRM_STRING, BRM_STRING}},
    {BRM_BOOL, OP_EQUAL, {BRM_VEC3, BRM_VEC3}}, {BRM_BOOL, OP_UNEQUAL, {BRM_ENTITY, BRM_ENTITY}},
    {BRM_INT, OP_ADD, {BRM_INT, BRM_INT}}, {BRM_INT, OP_ADD, {BRM_INT, BRM_INT}},
    {BRM_INT, OP_SUBTRACT, {BRM_INT, BRM_INT}}, {BRM_INT, OP_MULTIPLY, {BRM_INT, BRM_INT}},
    {BRM_INT, OP_DIVIDE, {BRM_INT, BRM_INT}}, {BRM_INT, OP_REMAINDER, {BRM_INT, BRM_INT}},
    {BRM_INT, OP_NEGATE, {BRM_INT}}, {BRM_INT, OP_ABS, {BRM_INT}},
    {BRM_INT, OP_MIN, {BRM_INT, BRM_INT}}, {BRM_INT, OP_MAX, {BRM_INT, BRM_INT}},
    {BRM_INT, OP_INT, {BRM_FLOAT}}, {BRM_INT, OP_INT, {BRM_BOOL}}, {BRM_INT, OP_INT, {BRM_ENUM}},
    {BRM_INT, OP_HOLD, {BRM_INT, BRM_DURATION}},
    {BRM_FLOAT, OP_ADD, {BRM_FLOAT, BRM_INT}}, {BRM_FLOAT, OP_SUBTRACT, {BRM_INT, BRM_FLOAT}},
    {BRM_FLOAT, OP_MULTIPLY, {BRM_FLOAT, BRM_FLOAT}}, {BRM_FLOAT, OP_DIVIDE, {BRM_FLOAT, BRM_FLOAT}},
    {BRM_FLOAT, OP_MAX, {BRM_FLOAT, BRM_FLOAT}}, {BRM_FLOAT, OP_ABS, {BRM_FLOAT}},
    {BRM_FLOAT, OP_FLOAT, {BRM_INT}}, {BRM_FLOAT, OP_Y, {BRM_VEC3}},
    {BRM_FLOAT, OP_LENGTH, {BRM_VEC3}}, {BRM_FLOAT, OP_HOLD, {BRM_FLOAT, BRM_DURATION}},
    {BRM_DURATION, OP_ADD, {BRM_DURATION, BRM_DURATION}},
    {BRM_DURATION, OP_MIN, {BRM_DURATION, BRM_DURATION}},
    {BRM_VEC3, OP_VEC3, {BRM_FLOAT, BRM_INT, BRM_FLOAT}}, {BRM_VEC3, OP_ADD, {BRM_VEC3, BRM_VEC3}},
    {BRM_VEC3, OP_HOLD, {BRM_VEC3, BRM_DURATION}},
    {BRM_STRING, OP_HOLD, {BRM_STRING, BRM_DURATION}},
    {BRM_ENUM, OP_HOLD, {BRM_ENUM, BRM_DURATION}},
    {BRM_ENTITY, OP_HOLD, {BRM_ENTITY, BRM_DURATION}},
};
// clang-format on

brm_time random_span(dice *dice)
{
    static const brm_time milliseconds[] = {0, 50, 100, 100, 200, 200, 250, 300, 450, 700, 1500};
    return one_in(dice, 40) ? 90 * BRM_SECOND : PICK(dice, milliseconds) * BRM_MILLISECOND;
}

brm_value random_value(dice *dice, brm_type type)
{
    switch (type) {
    case BRM_BOOL:
        return brm_bool(one_in(dice, 2));
    case BRM_INT:
        return brm_int(roll(dice, 5));
    case BRM_FLOAT:
        return brm_float((float)roll(dice, 8) / 2);
    case BRM_STRING:
        return brm_string(PICK(dice, known_words));
    case BRM_VEC3:
        return brm_vector((brm_vec3){0, (float)roll(dice, 3), 0});
    case BRM_ENTITY:
        return brm_entity_value((brm_entity)roll(dice, 3) << 40);
    case BRM_DURATION:
        return brm_duration(random_span(dice));
    default:
        return brm_enum(roll(dice, 3));
    }
}

static int add_expr(random_brain *brain, expr made)
{
    if (brain->expr_count == MAX_EXPRS) {
        abort();
    }
    brain->exprs[brain->expr_count] = made;
    return brain->expr_count++;
}

int constant_expr(random_brain *brain, brm_value value)
{
    return add_expr(brain, (expr){.op = OP_CONSTANT, .value = value});
}

static int random_constant(random_brain *brain, dice *dice, brm_type type)
{
    // A brain can name no entity but `none`.
    return constant_expr(brain,
                         type == BRM_ENTITY ? brm_entity_value(0) : random_value(dice, type));
}

static int random_read(random_brain *brain, dice *dice, brm_type type, int visible)
{
    int field = event_shapes[random_event(dice, brain->seed)].field;
    if (type == BRM_INT && brain->listens && field && one_in(dice, 2)) {
        return add_expr(brain, (expr){OP_VAR, {.type = type}, field, {0}});
    }
    for (int tries = 0; tries < 60; tries++) {
        int var = roll(dice, one_in(dice, 2) ? visible : VAR_F);
        bool is_allowed =
            var_shapes[var].scope == BRM_SCOPE_AGENT || brain->features & WITH_SHARING;
        if (is_allowed && var_shapes[var].initial.type == type) {
            return add_expr(brain, (expr){OP_VAR, {.type = type}, var, {0}});
        }
    }
    return random_constant(brain, dice, type);
}

static int random_atom(random_brain *brain, dice *dice, brm_type type, int visible)
{
    expr made = {.value.type = type};
    if (brain->asks_game && (type == BRM_BOOL || type == BRM_INT) && one_in(dice, 4)) {
        made.op = OP_ASK;
        made.subject = type == BRM_INT ? LEAF_COUNT : roll(dice, LEAF_OVER + 1);
        made.operands[0] =
            made.subject == LEAF_OVER ? random_read(brain, dice, BRM_INT, visible) : 0;
    } else if (type == BRM_BOOL && brain->features & WITH_GRAPHS && one_in(dice, 10)) {
        made.op = OP_TAGGED;
        made.subject = roll(dice, TAG_COUNT);
    } else if (type == BRM_BOOL && brain->features & WITH_DRAWS && one_in(dice, 10)) {
        made.op = OP_CHANCE;
        made.operands[0] = constant_expr(brain, brm_float(0.5f));
    } else {
        int constants_in_ten = type == BRM_BOOL ? 1 : type == BRM_DURATION ? 8 : 4;
        return roll(dice, 10) < constants_in_ten ? random_constant(brain, dice, type)
                                                 : random_read(brain, dice, type, visible);
    }
    return add_expr(brain, made);
}

int random_expr(random_brain *brain, dice *dice, brm_type type, int visible, int depth)
{
    if (depth == 0 || one_in(dice, 2) || brain->expr_count > MAX_EXPRS / 2) {
        return random_atom(brain, dice, type, visible);
    }
    const struct form *form;
    do {
        form = &PICK(dice, forms);
    } while (form->result != type);
    expr made = {.op = form->op, .value.type = type};
    for (int i = 0; i < 3 && form->operands[i]; i++) {
        made.operands[i] = random_expr(brain, dice, form->operands[i], visible, depth - 1);
    }
    return add_expr(brain, made);
}
