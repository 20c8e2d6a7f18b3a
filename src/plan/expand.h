// What the two halves of expansion share: expand.c makes the nodes, and lower.c their expressions.
#ifndef BRM_PLAN_EXPAND_H
#define BRM_PLAN_EXPAND_H

#include "plan/plan.h"

typedef struct brm_expansion {
    brm_plan *plan;
    brm_registry *registry;
    brm_fault *fault;
    brm_result result;
    uint32_t memory_size;
    // What each parameter and local of the tree being expanded stands for: a constant or a
    // variable.
    const brm_expr *locals;
    brm_node graph;
    uint32_t listener_count, forgetful_count;
    const brm_expr **holds;
    size_t hold_capacity;
    brm_binding *newly_used;
} brm_expansion;

// Zeroed items from the plan's arena, or NULL with `result` set.
void *brm_expansion_allocate(brm_expansion *expansion, size_t count, size_t item_size);

// NULL, with `result` set, if the leaf is not properly bound.
const brm_binding *brm_expansion_binding(brm_expansion *expansion, const brm_symbol *leaf);

// Room for something that outlasts its node's run. Returns its offset from the plan's `memory`.
uint32_t brm_expansion_remember(brm_expansion *expansion, uint32_t size);

brm_expr brm_lower_variable(const brm_expansion *expansion, const brm_variable *variable);
void brm_lower_into(brm_expansion *expansion, const brm_term *term, brm_expr *expr);

// NULL for NULL.
const brm_expr *brm_lower(brm_expansion *expansion, const brm_term *term);

// Fills the node's `args` and `constants` from its clause.
void brm_lower_args(brm_expansion *expansion, brm_plan_node *node);

#endif
