// The values that brains and games use. Lists are runs of two fixed pools.
#include "brain_shape.h"

#define POOL_SIZE 24

static brm_value numbers[POOL_SIZE + MANY_CAPACITY];
static brm_value goals[POOL_SIZE + MANY_CAPACITY];
static brm_value goal_fields[POOL_SIZE + MANY_CAPACITY][GOAL_FIELDS];
static brm_value blank_fields[GOAL_FIELDS];

__attribute__((constructor)) static void fill_pools(void)
{
    dice dice = {1};
    for (int i = 0; i < POOL_SIZE + MANY_CAPACITY; i++) {
        numbers[i] = random_value(&dice, BRM_INT);
        goal_fields[i][GOAL_WHO] = random_value(&dice, BRM_ENTITY);
        goal_fields[i][GOAL_N] = random_value(&dice, BRM_INT);
        goal_fields[i][GOAL_MARKS] =
            one_in(&dice, 2) ? random_value(&dice, TYPE_INTS) : brm_list(numbers, 0);
        goals[i] = brm_struct(goal_fields[i], GOAL_FIELDS);
    }
    blank_fields[GOAL_WHO] = brm_entity_value(0);
    blank_fields[GOAL_N] = brm_int(FIELD_DEFAULT);
    blank_fields[GOAL_MARKS] = brm_list(numbers, 0);
}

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
    case BRM_ENUM:
        return brm_enum(roll(dice, 3));
    case TYPE_GOAL:
        return goals[roll(dice, POOL_SIZE)];
    default: {
        const brm_value *items = (type == TYPE_INTS ? numbers : goals) + roll(dice, POOL_SIZE);
        return brm_list(items, (uint32_t)roll(dice, LIST_CAPACITY + 1));
    }
    }
}

brm_value blank_goal(void)
{
    return brm_struct(blank_fields, GOAL_FIELDS);
}

brm_value initial_value(var_id var)
{
    brm_type type = var_shapes[var].initial.type;
    if (type == TYPE_INTS || type == TYPE_GOALS) {
        return brm_list(numbers + var, type == TYPE_GOALS ? 0 : var == VAR_MANY ? 4 : 2);
    }
    return type == TYPE_GOAL ? blank_goal() : var_shapes[var].initial;
}

brm_value query_answer(leaf_id leaf, uint32_t choice)
{
    static const uint32_t counts[] = {3, 2, 3, 0, 3, 1, 2, LIST_CAPACITY + 1};
    if (leaf == LEAF_SELF) {
        return brm_entity_value((brm_entity)(choice + 1) << 40);
    }
    return brm_list((leaf == LEAF_NUMBERS ? numbers : goals) + choice % POOL_SIZE,
                    counts[choice % 8]);
}
