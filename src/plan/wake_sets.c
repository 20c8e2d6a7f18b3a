// Finds, for each place where an agent can rest, the variables whose change could matter to it.
#include "plan/plan.h"

static uint64_t reads_of_terms(const brm_plan_node *node)
{
    return brm_expr_reads(node->value) | brm_expr_reads(node->second) |
           brm_expr_reads(node->third) | brm_expr_reads(node->margin) | brm_expr_reads(node->least);
}

static uint64_t own_reads(const brm_plan *plan, const brm_plan_node *node)
{
    uint64_t reads = reads_of_terms(node);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        reads |= brm_expr_reads(&node->args[i]);
    }
    for (uint32_t i = 0; i < node->local_count; i++) {
        reads |= brm_expr_reads(&node->locals[i].value);
    }
    switch (node->kind) {
    case BRM_CLAUSE_SET: // it does nothing only while its variable already has the value
    case BRM_CLAUSE_CLAIM:
        return reads | node->places->bit;
    case BRM_CLAUSE_CLAIM_ENTITY:
        return reads | BRM_RESERVATIONS_BIT;
    case BRM_CLAUSE_REQUEST:
        return reads | BRM_MAILBOX_BIT;
    case BRM_CLAUSE_HANDLE_EVENT:
    case BRM_CLAUSE_GRAPH:
        return reads | BRM_MAILBOX_BIT | (plan->layout->busy != NULL ? plan->layout->busy->bit : 0);
    default:
        return reads;
    }
}

// What the node goes on reading while it is running, whichever child is.
static uint64_t live_reads(const brm_plan *plan, const brm_plan_node *node)
{
    uint64_t reads = 0;
    switch (node->kind) {
    case BRM_CLAUSE_WHILE:
    case BRM_CLAUSE_WAIT_UNTIL:
        return brm_expr_reads(node->value);
    case BRM_CLAUSE_REQUEST:
        return BRM_MAILBOX_BIT;
    case BRM_CLAUSE_TASK:
        for (uint32_t i = 0; i < node->arg_count; i++) {
            reads |= node->args[i].kind == BRM_TERM_FOLLOW ? brm_expr_reads(&node->args[i]) : 0;
        }
        return reads;
    case BRM_CLAUSE_BEST:
        return node->clause->looks_again ? reads_of_terms(node) : 0;
    case BRM_CLAUSE_UTILITY:
        return node->reads;
    case BRM_CLAUSE_GRAPH:
    case BRM_CLAUSE_STATE:
        for (uint32_t i = 0; i < node->child_count; i++) {
            const brm_plan_node *child = &plan->nodes[node->children[i]];
            reads |= brm_is_handler(child) ? own_reads(plan, child) : 0;
        }
        return node->kind == BRM_CLAUSE_GRAPH ? reads | own_reads(plan, node) : reads;
    default:
        return 0;
    }
}

// A block of a tree that is yet to be entered first sets its parameters and locals, and those of
// its callers.
static uint64_t reads_of_every(const brm_plan *plan, const brm_plan_node *node)
{
    uint64_t reads = node->reads;
    for (brm_node id = node->parent; id != BRM_NO_NODE; id = plan->nodes[id].parent) {
        const brm_plan_node *above = &plan->nodes[id];
        bool is_call = above->kind == BRM_CLAUSE_CALL || above->kind == BRM_CLAUSE_ROOT;
        reads |= is_call ? own_reads(plan, above) : 0;
    }
    return reads;
}

static uint64_t reads_before_posts(const brm_plan *plan, const brm_plan_node *node)
{
    if (node->kind == BRM_CLAUSE_ALWAYS && node->event == NULL) {
        return reads_of_every(plan, node);
    }
    bool is_block = node->kind == BRM_CLAUSE_HANDLE_EXIT || node->kind == BRM_CLAUSE_FINALLY;
    return is_block ? node->reads : brm_is_claim_node(node) ? brm_expr_reads(node->value) : 0;
}

bool brm_plan_find_wake_sets(brm_plan *plan)
{
    uint64_t *sets =
        brm_arena_allocate(&plan->arena, (size_t)plan->node_count * BRM_PCS_PER_NODE, sizeof *sets);
    if (sets == NULL) {
        return false;
    }
    for (brm_node id = plan->node_count; id-- > 0;) {
        brm_plan_node *node = &plan->nodes[id];
        node->reads |= own_reads(plan, node);
        plan->reads_between_steps |= reads_before_posts(plan, node);
        if (node->parent != BRM_NO_NODE) {
            plan->nodes[node->parent].reads |= node->reads;
        }
    }
    for (const brm_stopwatch *each = plan->stopwatches; each != NULL; each = each->next) {
        sets[brm_at(0)] |= brm_expr_reads(each->test);
    }
    // On reaching a node, its parent has left what the guards above it read in its `at` set.
    for (brm_node id = 0; id < plan->node_count; id++) {
        const brm_plan_node *node = &plan->nodes[id];
        bool tries_rivals =
            node->kind == BRM_CLAUSE_PRIORITY || node->kind == BRM_CLAUSE_REACTIVE_SEQUENCE;
        uint64_t above = sets[brm_at(id)];
        uint64_t live = above | live_reads(plan, node);
        sets[brm_at(id)] = brm_has_strands(node) ? above | node->reads : live;
        sets[brm_after(id, BRM_SUCCESS)] = sets[brm_after(id, BRM_FAILURE)] = above;
        // A pass that ends at once is slept through until something that it read changes.
        sets[brm_before(id)] |= above | node->reads;
        for (uint32_t i = 0; i < node->child_count; i++) {
            brm_node child = node->children[i];
            sets[brm_at(child)] = live;
            sets[brm_before(child)] = node->kind == BRM_CLAUSE_ROOT ? node->reads : 0;
            live |= tries_rivals ? plan->nodes[child].reads : 0;
        }
    }
    plan->wake_sets = sets;
    return true;
}
