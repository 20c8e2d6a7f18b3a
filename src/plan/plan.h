// One tree made ready for the agents of one world: subtrees expanded into a flat array, leaves
// resolved, and each node's state given its place in the agent's record.
//
// Only nodes that can run together take space together: the children of a parallel lie side by
// side, and those of any other node overlay one another.
#ifndef BRM_PLAN_PLAN_H
#define BRM_PLAN_PLAN_H

#include "plan/layout.h"

// A condition or query, as one expression asks it.
typedef struct brm_callee {
    const brm_binding *binding;
    const brm_symbol *symbol;
    const brm_value *constants; // NULL unless every argument is one
} brm_callee;

// What a `within`, a `sustained` or a `since` measures.
typedef struct brm_stopwatch {
    const struct brm_expr *test;
    const brm_event_slot *event; // or NULL
    const char *name;            // for an observer
    uint32_t memory;             // from the plan's `memory`
    brm_node node;
    brm_time period;                  // at which its test may ask the game
    bool is_sampled;                  // its test can be asked only where it is written
    const struct brm_stopwatch *next; // of its plan, or of its event
} brm_stopwatch;

typedef struct brm_expr {
    uint8_t kind; // a brm_term_kind
    uint8_t type;
    uint8_t op;
    uint32_t operand_count;
    const struct brm_expr *operands; // an ITEM has a third, for a bad index
    const brm_aggregate *aggregate;
    union {
        brm_value constant;
        brm_place place;
        struct {
            const brm_enum_info *enumeration;
            uint32_t memory; // from the plan's `memory`
        } hold;
        brm_callee call;
        const brm_stopwatch *stopwatch;
        uint32_t field;
        uint32_t *reg; // where a BOUND's value is, or a LET's first; written as code is made
        struct {
            const brm_clause *clause;
            struct brm_expr *locals; // of the tree in which it is written
        } node;
    };
    // What brm_evaluate() runs, if it needs to: plain, and for a watched agent.
    const brm_op *routines[2];
} brm_expr;

// A parameter or local that a node keeps, and what it is set to when the node is entered.
typedef struct brm_local {
    brm_place place;
    brm_expr value;
} brm_local;

// Offsets within the state of each kind of node.
enum {
    // A request. The arguments that are not constants follow, packed, as a task's do.
    BRM_REQUEST_SENT = 0,
    BRM_REQUEST_ARGS = 1,
    // Parallels. Each child's strand keeps its brm_pc here.
    BRM_PARALLEL_SUCCESSES = 0,
    BRM_PARALLEL_FAILURES = 4,
    BRM_PARALLEL_STRANDS = 8,
    // A hold's memory.
    BRM_HOLD_HAS_VALUE = 0,
    BRM_HOLD_UNTIL = 1,
    BRM_HOLD_VALUE = 9,
    // A stopwatch's memory.
    BRM_STOPWATCH_PHASE = 0, // a brm_stopwatch_phase in a byte
    BRM_STOPWATCH_SINCE = 1,
    BRM_STOPWATCH_SIZE = 9,
    // The rest: a claim keeps in a byte whether it has its place; a wait, a timeout, a `finally`
    // and a graph's timer keep a time; a counted loop the passes left, as an int; and a composite
    // that puts its children in order, that order (tick/order.h). A node's locals lie before its
    // state.
};

typedef enum brm_stopwatch_phase {
    BRM_NEVER_TRUE,
    BRM_IS_TRUE,
    BRM_WAS_TRUE,
} brm_stopwatch_phase;

// What lies beneath a node.
enum {
    BRM_HOLDS_COMMIT = 1,
    BRM_HOLDS_SLOW_EXIT = 2,
};

// Of a record's `clean`. A guard has a bit of its own or, if it is sure to have an effect or is
// past the first 15 that are live at once, one that is never set. One that is asked on every visit
// and reads only variables needs none.
#define BRM_OWN_CLEAN_BITS 15
#define BRM_NEVER_CLEAN 0x8000

typedef struct brm_plan_node {
    const brm_clause *clause;
    uint8_t kind;         // a brm_clause_kind
    bool has_weights : 1; // among its children
    bool is_in_step : 1;  // it is a step of a `finally` that ends at once, or lies in one
    uint8_t holds : 2;
    uint16_t clean_bit;
    uint32_t depth;
    brm_node parent, end;
    uint32_t ordinal; // among its parent's children
    uint32_t child_count;
    brm_node *children;

    uint32_t state, state_end; // its own state starts the range, and its descendants' fills it
    uint32_t strand;           // where the brm_pc of the strand that runs it is kept
    union {
        uint32_t timer;       // its number in its graph
        uint32_t timer_count; // a GRAPH's
        // Where a node that may have to wait for a slow exit keeps, as an int, what it is to do
        // afterwards, or else 0: see tick/exits.h.
        uint32_t exit;
    };
    union {
        uint32_t block; // a task's or custom node's own state
        uint32_t order; // where a composite keeps the order of its children
        uint32_t
            memory; // when a cooldown opens, or where a sequence resumes; from the plan's `memory`
        brm_node graph;       // of a STATE, a handler or a GOTO
        brm_node next_always; // for the same event, or with a period; or 0
    };

    uint32_t opening; // where it is kept open, from the plan's `memory`; 0 if it never is

    uint32_t arg_count, local_count;
    brm_local *locals;
    const brm_expr *args;
    const brm_value *constants; // NULL unless every argument is one
    const brm_expr *value, *second, *third, *margin, *least;
    union {
        const brm_binding *binding;
        const brm_event_slot *event; // NULL in a handler of a request
        const brm_place *places;     // a SET's or CLAIM's
        uint32_t *item_register;     // a BEST's, for the BOUND that stands for its item
        brm_node *states;            // a GRAPH's, by number
    };

    uint64_t reads; // all that its subtree reads or sets
    uint64_t key;
    uint32_t listeners_before, forgetful_before; // how many of each precede it in the plan's lists
} brm_plan_node;

// What a tree does with the posts of one event.
typedef struct brm_event_use {
    brm_node first_always; // 0 if it has none; the others follow through `next_always`
    bool has_listener;
    const brm_stopwatch *stopwatches;
} brm_event_use;

typedef struct brm_plan {
    brm_code code;
    brm_code watched_code; // the same with notices; made when first needed
    bool counts_thrash[2]; // in each of those; see world/thrash.c
    uint64_t *wake_sets;   // by brm_pc: what the live guards and the node itself read
    brm_plan_node *nodes;  // with one more after the last, for `..._before`
    uint32_t node_count;
    brm_node root; // the ROOT whose status is the agent's
    const brm_registry *registry;
    const brm_layout *layout;
    const brm_symbol *symbol;

    // Where what outlasts a node's run starts, or 0. First comes the alarm: the earliest
    // time at which one of them that was asked runs out, or 0.
    uint32_t memory;
    uint32_t size;       // of a record
    brm_node *listeners; // every `on`, `wait_for` and handler of an event
    brm_node *forgetful; // every cooldown that forgets
    brm_node *openable;  // every node that can be kept open, and then 0; NULL if there is none
    brm_event_use *event_uses; // by event
    // What may be read before posts arrive: by `exit` and `finally` blocks and claims' limits,
    // which the game's calls between steps can run, and by `always every`.
    uint64_t reads_between_steps;
    const brm_stopwatch *stopwatches; // those that are kept up to date on every step
    brm_node first_every;             // the first `always every`, or 0
    bool has_background_work;         // either of those
    bool *is_handled; // by symbol: whether a graph here has a handler for that request

    // What a thread needs in order to visit one of its agents.
    uint32_t max_depth, max_ranks, max_registers, max_args, max_block, max_scratch;

    struct brm_tree_schema *schema; // for snapshots; made in the arena when first needed
    brm_arena arena;
} brm_plan;

brm_result brm_plan_create(brm_registry *registry, const brm_layout *layout, const brm_symbol *tree,
                           brm_plan **plan, brm_fault *fault);
void brm_plan_destroy(brm_plan *plan);

// The stages of brm_plan_create(), after expansion. Each returns false when out of memory.
bool brm_plan_find_wake_sets(brm_plan *plan);
bool brm_plan_assign_keys(brm_plan *plan);
bool brm_plan_emit(brm_plan *plan, bool watched);

static inline uint32_t brm_order_width(const brm_plan_node *node)
{
    return node->child_count < 256 ? 1 : 4;
}

// Where a task, custom node or request keeps its arguments.
static inline uint32_t brm_args_offset(const brm_plan_node *node)
{
    return node->state + (node->kind == BRM_CLAUSE_REQUEST ? BRM_REQUEST_ARGS : BRM_LEAF_ARGS);
}

// Of a node that can be kept open: the size of its own state.
static inline uint32_t brm_size_when_open(const brm_plan_node *node)
{
    if (node->kind == BRM_CLAUSE_TASK) {
        return node->block + node->binding->state.size - node->state;
    }
    if (node->kind == BRM_CLAUSE_WAIT || node->kind == BRM_CLAUSE_TIMEOUT) {
        return sizeof(brm_time);
    }
    bool is_series = node->kind == BRM_CLAUSE_SEQUENCE || node->kind == BRM_CLAUSE_SELECTOR;
    return is_series ? 0 : sizeof(int32_t);
}

// Where a uint32_t says whether it is kept open: 0, or 1 more than the number of its child.
static inline uint32_t brm_open_mark(const brm_plan *plan, const brm_plan_node *node)
{
    return plan->memory + node->opening;
}

// How far beyond its usual place its own state then lies. A multiple of 8, for a task's block.
static inline uint32_t brm_open_shift(const brm_plan *plan, const brm_plan_node *node)
{
    return (brm_open_mark(plan, node) + (uint32_t)sizeof(uint32_t) - node->state + 7) & ~7U;
}

static inline bool brm_has_strands(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_PARALLEL || node->kind == BRM_CLAUSE_RACE ||
           node->kind == BRM_CLAUSE_PAIR;
}

static inline bool brm_is_handler(const brm_plan_node *node)
{
    return node->kind >= BRM_CLAUSE_HANDLE_ENTER && node->kind <= BRM_CLAUSE_HANDLE_FAILURE;
}

// Whether it is entered, and ends with a result, as a tree's nodes are.
static inline bool brm_can_be_forced(const brm_plan_node *node)
{
    return !brm_is_handler(node) && node->kind != BRM_CLAUSE_ROOT &&
           node->kind != BRM_CLAUSE_PAIR && node->kind != BRM_CLAUSE_GRAPH &&
           node->kind != BRM_CLAUSE_STATE && node->kind != BRM_CLAUSE_RUN &&
           node->kind != BRM_CLAUSE_ALWAYS && node->kind != BRM_CLAUSE_FINALLY;
}

static inline bool brm_is_claim_node(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_CLAIM || node->kind == BRM_CLAUSE_CLAIM_ENTITY;
}

// Whether it may look for a better child, or candidate, than the one that is running.
static inline bool brm_has_rivals(const brm_plan_node *node)
{
    return (node->kind >= BRM_CLAUSE_PRIORITY && node->kind <= BRM_CLAUSE_UTILITY) ||
           node->clause->looks_again;
}

static inline bool brm_has_slow_exit(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_TRY && node->clause->children[1]->lasts;
}

// Whether it has an `exit`.
static inline bool brm_may_await_exit(const brm_plan_node *node)
{
    bool interrupts = brm_has_rivals(node) || brm_is_claim_node(node) ||
                      node->kind == BRM_CLAUSE_WHILE || node->kind == BRM_CLAUSE_ON ||
                      node->kind == BRM_CLAUSE_TIMEOUT || node->kind == BRM_CLAUSE_PARALLEL ||
                      node->kind == BRM_CLAUSE_RACE;
    return interrupts && (node->holds & BRM_HOLDS_SLOW_EXIT) != 0;
}

// A name in parentheses is of what a node keeps for itself.
static inline bool brm_is_own_local(const char *name)
{
    return name[0] == '(';
}

// Of a FIELD, a vector's X, Y or Z, or the COUNT of a list.
static inline uint32_t brm_offset_in_whole(const brm_expr *part)
{
    if (part->kind == BRM_TERM_FIELD) {
        return part->operands->aggregate->offsets[part->field];
    }
    return part->op == BRM_OP_COUNT ? 0 : (uint32_t)(part->op - BRM_OP_X) * (uint32_t)sizeof(float);
}

static inline uint32_t brm_size_of_expr(const brm_expr *expr)
{
    return brm_stored_size((brm_type)expr->type, expr->aggregate);
}

static inline bool brm_is_listener(const brm_plan_node *node)
{
    return node->kind == BRM_CLAUSE_ON || node->kind == BRM_CLAUSE_WAIT_FOR ||
           (node->kind == BRM_CLAUSE_HANDLE_EVENT && node->event != NULL);
}

static inline bool brm_lies_within(const brm_plan *plan, brm_node id, brm_node top)
{
    return id >= top && id < plan->nodes[top].end;
}

// The child of `top` that is `id`, or lies above it.
static inline brm_node brm_child_toward(const brm_plan *plan, brm_node top, brm_node id)
{
    while (plan->nodes[id].parent != top) {
        id = plan->nodes[id].parent;
    }
    return id;
}

static inline bool brm_has_listeners(const brm_plan *plan, brm_node id)
{
    return plan->nodes[id].listeners_before < plan->nodes[plan->nodes[id].end].listeners_before;
}

// Whether it has work to do on each visit for as long as it runs, before its child's.
static inline bool brm_is_guard(const brm_plan_node *node)
{
    switch (node->kind) {
    case BRM_CLAUSE_PRIORITY:
    case BRM_CLAUSE_REACTIVE_SEQUENCE:
    case BRM_CLAUSE_UTILITY:
    case BRM_CLAUSE_COMPOSITE:
    case BRM_CLAUSE_DECORATOR:
    case BRM_CLAUSE_WHILE:
    case BRM_CLAUSE_ON:
    case BRM_CLAUSE_TIMEOUT:
    case BRM_CLAUSE_CLAIM:
    case BRM_CLAUSE_CLAIM_ENTITY:
    case BRM_CLAUSE_GRAPH:
        return true;
    case BRM_CLAUSE_BEST:
        return node->clause->looks_again;
    case BRM_CLAUSE_FINALLY:
        return node->clause->lasts;
    default:
        return false;
    }
}

// What evaluating an expression may do.
enum {
    BRM_POLLS = 1,   // call the game, draw a number or read the clock
    BRM_MAY_ERR = 2, // report an error
    BRM_READS_LOCAL = 4,
};

// Whether it may do any of those. NULL does none.
bool brm_expr_may(const brm_expr *expr, unsigned what);

static inline bool brm_expr_polls(const brm_expr *expr)
{
    return brm_expr_may(expr, BRM_POLLS);
}

// Whether a task follows an argument that it must ask on every step.
bool brm_follows_game(const brm_plan_node *node);

// Whether evaluating it is sure to.
bool brm_expr_always_polls(const brm_expr *expr);

// Whether entering the node is sure to have an effect.
bool brm_entry_has_effect(const brm_plan *plan, brm_node id);

// The variables that it reads, as a wake set. NULL reads none.
uint64_t brm_expr_reads(const brm_expr *expr);

static inline bool brm_holds_exclusive_action(const brm_plan *plan, brm_node top)
{
    for (brm_node id = top; id < plan->nodes[top].end; id++) {
        const brm_plan_node *node = &plan->nodes[id];
        if (node->kind == BRM_CLAUSE_ACTION && node->clause->symbol->is_exclusive) {
            return true;
        }
    }
    return false;
}

#endif
