// What the parts of the brain generator share.
#ifndef TESTS_SUPPORT_BRAIN_MAKER_H
#define TESTS_SUPPORT_BRAIN_MAKER_H

#include "brain_shape.h"

typedef struct maker {
    random_brain *brain;
    dice dice;
    setting setting;
    int hidden;         // how many of its frame's last variables are yet to be declared
    bool is_memoryless; // in a `best`'s score
} maker;

static inline const routine *home(const maker *self)
{
    return &self->brain->routines[self->setting.routine];
}

static inline bool has_feature(const maker *self, unsigned features)
{
    return (self->brain->features & features) == features;
}

// Draws nothing unless the brain has the features.
static inline bool sometimes(maker *self, unsigned features, int sides)
{
    return has_feature(self, features) && one_in(&self->dice, sides);
}

static inline unsigned bit_of_local(int var)
{
    return var ? 1U << (var - FIRST_BLOCK_VAR) : 0;
}

// One that is in reach, of any type for BRM_NONE.
int pick_var(maker *self, brm_type type, bool writes);

int random_expr(maker *self, brm_type type, int depth);
int random_question(maker *self, brm_type type);
int random_index(maker *self);
int random_literal(maker *self, brm_type type, int depth);
int constant_expr(maker *self, brm_value value);
int var_expr(maker *self, int var);
int compound_expr(maker *self, expr_op op, brm_type type, int first, int second);

int make_expr(maker *self, brm_type type);
int maybe_expr(maker *self, int sides, brm_type type);
void make_time(maker *self, node *made);
int pick_event(maker *self);
int pick_target(maker *self);
int add_node(maker *self, node made);

// These give a node of some kind all but its children.
void furnish_childless(maker *self, node *made);
void furnish_parent(maker *self, node *made);

#endif
