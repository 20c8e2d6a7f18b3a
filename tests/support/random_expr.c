#include <stdlib.h>

#include "brain_maker.h"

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
}, data_forms[] = {
    {BRM_BOOL, OP_CONTAINS, {TYPE_INTS, BRM_INT}}, {BRM_BOOL, OP_CONTAINS, {TYPE_GOALS, TYPE_GOAL}},
    {BRM_BOOL, OP_EQUAL, {TYPE_INTS, TYPE_INTS}}, {BRM_BOOL, OP_UNEQUAL, {TYPE_GOAL, TYPE_GOAL}},
    {BRM_BOOL, OP_UNEQUAL, {TYPE_GOALS, TYPE_GOALS}}, {BRM_BOOL, OP_KEEN, {BRM_INT}},
    {BRM_BOOL, OP_IF, {BRM_BOOL, BRM_BOOL, BRM_BOOL}}, {BRM_BOOL, OP_CLAIMED, {BRM_ENTITY}},
    {BRM_INT, OP_ITEM, {TYPE_INTS, BRM_INT}}, {BRM_INT, OP_N, {TYPE_GOAL}},
    {BRM_INT, OP_LEN, {TYPE_INTS}}, {BRM_INT, OP_LEN, {TYPE_GOALS}}, {BRM_INT, OP_WORTH, {TYPE_GOAL}},
    {BRM_INT, OP_MIX, {BRM_INT, BRM_INT}}, {BRM_INT, OP_MIX, {BRM_INT}}, {BRM_INT, OP_TWICE, {BRM_INT}},
    {BRM_INT, OP_CLAMP, {BRM_INT, BRM_INT, BRM_INT}}, {BRM_INT, OP_IF, {BRM_BOOL, BRM_INT, BRM_INT}},
    {BRM_FLOAT, OP_CLAMP, {BRM_FLOAT, BRM_FLOAT, BRM_FLOAT}},
    {BRM_FLOAT, OP_LERP, {BRM_FLOAT, BRM_FLOAT, BRM_FLOAT}}, {BRM_FLOAT, OP_SQRT, {BRM_FLOAT}},
    {BRM_FLOAT, OP_POW, {BRM_FLOAT, BRM_FLOAT}}, {BRM_FLOAT, OP_EXP, {BRM_FLOAT}},
    {BRM_FLOAT, OP_CURVE, {BRM_FLOAT}}, {BRM_FLOAT, OP_DISTANCE, {BRM_VEC3, BRM_VEC3}},
    {BRM_FLOAT, OP_DOT, {BRM_VEC3, BRM_VEC3}}, {BRM_FLOAT, OP_IF, {BRM_BOOL, BRM_FLOAT, BRM_FLOAT}},
    {BRM_DURATION, OP_CLAMP, {BRM_DURATION, BRM_DURATION, BRM_DURATION}},
    {BRM_DURATION, OP_IF, {BRM_BOOL, BRM_DURATION, BRM_DURATION}},
    {BRM_VEC3, OP_LERP, {BRM_VEC3, BRM_VEC3, BRM_FLOAT}},
    {BRM_STRING, OP_IF, {BRM_BOOL, BRM_STRING, BRM_STRING}},
    {BRM_ENUM, OP_IF, {BRM_BOOL, BRM_ENUM, BRM_ENUM}},
    {BRM_ENTITY, OP_WHO, {TYPE_GOAL}},
    {TYPE_GOAL, OP_ITEM, {TYPE_GOALS, BRM_INT}}, {TYPE_GOAL, OP_GOAL, {BRM_ENTITY, BRM_INT}},
    {TYPE_GOAL, OP_GOAL, {BRM_ENTITY, BRM_INT, TYPE_INTS}},
    {TYPE_GOAL, OP_IF, {BRM_BOOL, TYPE_GOAL, TYPE_GOAL}},
    {TYPE_INTS, OP_MARKS, {TYPE_GOAL}}, {TYPE_INTS, OP_IF, {BRM_BOOL, TYPE_INTS, TYPE_INTS}},
    {TYPE_GOALS, OP_IF, {BRM_BOOL, TYPE_GOALS, TYPE_GOALS}},
};
// clang-format on

static int add_expr(maker *self, expr made)
{
    random_brain *brain = self->brain;
    if (brain->expr_count == MAX_EXPRS) {
        abort();
    }
    brain->exprs[brain->expr_count] = made;
    return brain->expr_count++;
}

int constant_expr(maker *self, brm_value value)
{
    return add_expr(self, (expr){.op = OP_CONSTANT, .value = value});
}

int var_expr(maker *self, int var)
{
    return add_expr(self, (expr){OP_VAR, {.type = var_shapes[var].initial.type}, var, {0}});
}

int compound_expr(maker *self, expr_op op, brm_type type, int first, int second)
{
    return add_expr(self, (expr){op, {.type = type}, 0, {first, second}});
}

static bool is_aggregate(brm_type type)
{
    return type == TYPE_GOAL || type == TYPE_INTS || type == TYPE_GOALS;
}

static bool is_in_reach(const maker *self, int var, bool writes)
{
    bool is_read_only = var == VAR_GROUP_SLOT || var == VAR_WORLD_SLOT || var >= VAR_ITEM_INT ||
                        (var >= DECLARED_VARS && var < VAR_OUT);
    if ((writes ? is_read_only : var == VAR_MANY) ||
        (var_shapes[var].scope != BRM_SCOPE_AGENT && !has_feature(self, WITH_SHARING)) ||
        (is_aggregate(var_shapes[var].initial.type) && !has_feature(self, WITH_DATA))) {
        return false;
    }
    if (var >= FIRST_BLOCK_VAR) {
        return self->setting.locals & bit_of_local(var);
    }
    return var < FIRST_FRAME_VAR || (home(self)->has_frame && var < FIRST_BLOCK_VAR - self->hidden);
}

int pick_var(maker *self, brm_type type, bool writes)
{
    dice *dice = &self->dice;
    for (;;) {
        int var = self->setting.locals && !one_in(dice, 3)
                      ? FIRST_BLOCK_VAR + roll(dice, VAR_COUNT - FIRST_BLOCK_VAR)
                      : roll(dice, one_in(dice, 2) ? FIRST_BLOCK_VAR : VAR_F);
        if (is_in_reach(self, var, writes) && (!type || var_shapes[var].initial.type == type)) {
            return var;
        }
    }
}

int random_index(maker *self)
{
    return one_in(&self->dice, 4) ? var_expr(self, pick_var(self, BRM_INT, false))
                                  : constant_expr(self, brm_int(roll(&self->dice, 5) / 2));
}

// It has no type of its own, so it can stand only where one is expected.
int random_literal(maker *self, brm_type type, int depth)
{
    expr made = {.op = OP_LIST, .value.type = type};
    for (int i = 0; i < LIST_CAPACITY && !one_in(&self->dice, 6); i++) {
        made.operands[i] = random_expr(self, type == TYPE_INTS ? BRM_INT : TYPE_GOAL, depth);
    }
    return add_expr(self, made);
}

static int random_constant(maker *self, brm_type type)
{
    if (type == TYPE_GOAL) {
        return compound_expr(self, OP_GOAL, type, random_expr(self, BRM_ENTITY, 0), 0);
    }
    if (is_aggregate(type)) {
        return compound_expr(self, type == TYPE_INTS ? OP_AS_INTS : OP_AS_GOALS, type,
                             random_literal(self, type, 0), 0);
    }
    // A brain can name no entity but `none`.
    return constant_expr(self, type == BRM_ENTITY ? brm_entity_value(0)
                                                  : random_value(&self->dice, type));
}

static int random_read(maker *self, brm_type type)
{
    int field = event_shapes[pick_event(self)].field;
    bool reads_field = type == BRM_INT && self->brain->listens && field && one_in(&self->dice, 2);
    return var_expr(self, reads_field ? field : pick_var(self, type, false));
}

int random_question(maker *self, brm_type type)
{
    expr made = {.op = OP_ASK, .value.type = type};
    made.subject = type == BRM_INT      ? LEAF_COUNT
                   : type == TYPE_INTS  ? LEAF_NUMBERS
                   : type == TYPE_GOALS ? LEAF_NEARBY
                   : type == BRM_ENTITY ? LEAF_SELF
                                        : roll(&self->dice, LEAF_OVER + 1);
    made.operands[0] = made.subject == LEAF_OVER ? random_read(self, BRM_INT) : 0;
    return add_expr(self, made);
}

// No part of it can be folded away, so it is plain to see what it reads.
static int random_watched(maker *self, int depth)
{
    dice *dice = &self->dice;
    int choice = roll(dice, depth ? 10 : 7);
    if (choice >= 7) {
        int first = random_watched(self, 0);
        return choice == 7 ? compound_expr(self, OP_NOT, BRM_BOOL, first, 0)
                           : compound_expr(self, choice == 8 ? OP_AND : OP_OR, BRM_BOOL, first,
                                           random_watched(self, 0));
    }
    if (choice == 6 && self->brain->asks_game) {
        return random_question(self, BRM_BOOL);
    }
    if (choice == 5 && sometimes(self, WITH_GRAPHS, 2)) {
        return add_expr(self, (expr){OP_TAGGED, {.type = BRM_BOOL}, roll(dice, TAG_COUNT), {0}});
    }
    if (choice == 5 && sometimes(self, WITH_DATA | WITH_SHARING, 2)) {
        return compound_expr(self, OP_CLAIMED, BRM_BOOL, var_expr(self, VAR_WHO), 0);
    }
    if (choice < 3) {
        return random_read(self, BRM_BOOL);
    }
    int number = sometimes(self, WITH_DATA, 5) ? var_expr(self, VAR_NUMS) : 0;
    number = number ? compound_expr(self, OP_ITEM, BRM_INT, number, random_index(self))
                    : random_read(self, BRM_INT);
    return compound_expr(self, OP_MORE, BRM_BOOL, number, constant_expr(self, brm_int(1)));
}

static int random_stopwatch(maker *self, expr_op op)
{
    expr made = {.op = op, .value.type = op == OP_SINCE ? BRM_DURATION : BRM_BOOL};
    if (op != OP_SUSTAINED && one_in(&self->dice, 3)) {
        made.subject = pick_event(self);
    } else {
        made.operands[0] = random_watched(self, 1);
    }
    made.operands[1] = op == OP_SINCE ? 0 : random_expr(self, BRM_DURATION, 0);
    return add_expr(self, made);
}

static int random_noticing(maker *self)
{
    expr_op op = (expr_op)(OP_WITHIN + roll(&self->dice, 3));
    int made = random_stopwatch(self, op);
    if (op != OP_SINCE) {
        return made;
    }
    int time = random_expr(self, BRM_DURATION, 0);
    op = (expr_op)(OP_LESS + roll(&self->dice, 4));
    return one_in(&self->dice, 3) ? compound_expr(self, op, BRM_BOOL, time, made)
                                  : compound_expr(self, op, BRM_BOOL, made, time);
}

static int random_draw(maker *self, brm_type type)
{
    if (type == BRM_BOOL) {
        return compound_expr(self, OP_CHANCE, type, constant_expr(self, brm_float(0.5f)), 0);
    }
    int low = constant_expr(self, type == BRM_DURATION ? brm_duration(0) : brm_int(0));
    return compound_expr(self, OP_RANDOM, type, low, var_expr(self, pick_var(self, type, false)));
}

static int random_atom(maker *self, brm_type type)
{
    dice *dice = &self->dice;
    bool is_list = type == TYPE_INTS || type == TYPE_GOALS;
    bool has_range = type == BRM_INT || type == BRM_FLOAT || type == BRM_DURATION;
    if (type == BRM_ENTITY
            ? sometimes(self, WITH_DATA, 4)
            : self->brain->asks_game && (type == BRM_BOOL || type == BRM_INT || is_list) &&
                  one_in(dice, 4)) {
        return random_question(self, type);
    }
    if (type == BRM_BOOL && sometimes(self, WITH_GRAPHS, 10)) {
        return add_expr(self, (expr){OP_TAGGED, {.type = type}, roll(dice, TAG_COUNT), {0}});
    }
    if (type == BRM_BOOL ? sometimes(self, WITH_DRAWS, 10)
                         : has_range && sometimes(self, WITH_DRAWS | WITH_DATA, 10)) {
        return random_draw(self, type);
    }
    if (type == BRM_BOOL && !self->is_memoryless && sometimes(self, WITH_NOTICING, 4)) {
        return random_noticing(self);
    }
    if (type == BRM_DURATION && !self->is_memoryless && sometimes(self, WITH_NOTICING, 30)) {
        int longest = constant_expr(self, brm_duration(BRM_SECOND));
        return compound_expr(self, OP_MIN, type, random_stopwatch(self, OP_SINCE), longest);
    }
    int constants_in_ten = type == BRM_DURATION                     ? 8
                           : type == BRM_BOOL || type == BRM_ENTITY ? 1
                           : is_aggregate(type)                     ? 2
                                                                    : 4;
    return roll(dice, 10) < constants_in_ten ? random_constant(self, type)
                                             : random_read(self, type);
}

int random_expr(maker *self, brm_type type, int depth)
{
    dice *dice = &self->dice;
    if (depth == 0 || one_in(dice, 2) || self->brain->expr_count > MAX_EXPRS / 2) {
        return random_atom(self, type);
    }
    const struct form *form;
    do {
        form = sometimes(self, WITH_DATA, 3) ? &PICK(dice, data_forms) : &PICK(dice, forms);
    } while (form->result != type || (form->op == OP_HOLD && self->is_memoryless));
    expr made = {.op = form->op, .value.type = type};
    for (int i = 0; i < 3 && form->operands[i]; i++) {
        if (form->op != OP_ITEM || i == 0) {
            made.operands[i] = random_expr(self, form->operands[i], depth - 1);
        } else if (self->brain->exprs[made.operands[0]].op == OP_VAR) {
            made.operands[i] = random_index(self);
        } else { // a constant index past a constant list's end would not compile
            made.operands[i] = random_read(self, BRM_INT);
        }
    }
    return add_expr(self, made);
}
