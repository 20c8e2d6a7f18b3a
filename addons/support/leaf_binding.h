// Binding a leaf of any kind, for whoever stands in for a whole game.
#ifndef ADDONS_SUPPORT_LEAF_BINDING_H
#define ADDONS_SUPPORT_LEAF_BINDING_H

#include "bramble/bramble.h"

// What the leaf would do as each kind. The defs need no `size` or `context`.
typedef struct leaf_binding {
    brm_condition_fn condition;
    brm_query_fn query;
    brm_action_fn action;
    brm_task_def task;
    brm_decorator_def decorator;
    brm_composite_def composite;
    void *context;
} leaf_binding;

// A stand-in for a custom composite acts as a sequence.
static inline brm_status choose_in_order(const brm_call *call, brm_choice *choice)
{
    (void)call;
    choice->child += choice->result == BRM_SUCCESS;
    bool is_over = choice->result == BRM_FAILURE || choice->child == choice->child_count;
    return is_over ? choice->result : BRM_RUNNING;
}

// Does nothing for a declaration that is not a leaf's.
static inline brm_result bind_by_kind(brm_world *world, const char *name, brm_decl_kind kind,
                                      leaf_binding leaf)
{
    leaf.task.size = sizeof leaf.task;
    leaf.decorator.size = sizeof leaf.decorator;
    leaf.composite.size = sizeof leaf.composite;
    leaf.task.context = leaf.decorator.context = leaf.composite.context = leaf.context;
    switch (kind) {
    case BRM_DECL_CONDITION:
        return brm_bind_condition(world, name, leaf.condition, leaf.context);
    case BRM_DECL_QUERY:
        return brm_bind_query(world, name, leaf.query, leaf.context);
    case BRM_DECL_ACTION:
        return brm_bind_action(world, name, leaf.action, leaf.context);
    case BRM_DECL_TASK:
        return brm_bind_task(world, name, &leaf.task);
    case BRM_DECL_DECORATOR:
        return brm_bind_decorator(world, name, &leaf.decorator);
    case BRM_DECL_COMPOSITE:
        return brm_bind_composite(world, name, &leaf.composite);
    default:
        return BRM_OK;
    }
}

#endif
