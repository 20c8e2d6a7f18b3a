// Gives each node the key by which tools know it across edits: its kind, name and label, within
// the call or state that holds it or, if it has no label, within the nearest node that has one.
// Arguments and unlabelled nodes in between do not count, and twins go by their order.
//
// A migration has both trees to compare, and does better: see snapshot/match.c.
#include "base/hash.h"
#include "plan/plan.h"

typedef struct tally {
    uint64_t likeness;
    uint32_t count;
} tally;

// The keys within which a node's children are named.
typedef struct scope {
    uint64_t of_labelled, of_others;
} scope;

static uint64_t likeness(scope around, const brm_clause *clause)
{
    uint64_t hash = brm_hash_bytes(BRM_HASH_START, clause->keyword, strlen(clause->keyword) + 1);
    hash = brm_hash_bytes(hash, clause->name, strlen(clause->name) + 1);
    hash = brm_hash_bytes(hash, clause->label, strlen(clause->label));
    return brm_hash_number(*clause->label != '\0' ? around.of_labelled : around.of_others, hash);
}

static scope scope_within(scope around, const brm_plan_node *node)
{
    if (node->kind == BRM_CLAUSE_CALL || node->kind == BRM_CLAUSE_STATE) {
        return (scope){node->key, node->key};
    }
    return (scope){around.of_labelled, *node->clause->label != '\0' ? node->key : around.of_others};
}

bool brm_plan_assign_keys(brm_plan *plan)
{
    const brm_allocator *allocator = &plan->arena.allocator;
    size_t capacity = 2;
    while (capacity < (size_t)plan->node_count * 2) {
        capacity *= 2;
    }
    size_t scopes_size = ((size_t)plan->max_depth + 2) * sizeof(scope);
    tally *seen = brm_allocate(allocator, capacity * sizeof *seen);
    scope *scopes = brm_allocate(allocator, scopes_size); // by depth
    bool has_memory = seen != NULL && scopes != NULL;
    for (brm_node id = 0; has_memory && id < plan->node_count; id++) {
        brm_plan_node *node = &plan->nodes[id];
        uint64_t like = likeness(scopes[node->depth], node->clause);
        size_t at = (size_t)like & (capacity - 1);
        while (seen[at].count > 0 && seen[at].likeness != like) {
            at = (at + 1) & (capacity - 1);
        }
        seen[at].likeness = like;
        node->key = brm_hash_number(like, seen[at].count++);
        scopes[node->depth + 1] = scope_within(scopes[node->depth], node);
    }
    brm_release(allocator, scopes, scopes_size);
    brm_release(allocator, seen, capacity * sizeof *seen);
    return has_memory;
}
