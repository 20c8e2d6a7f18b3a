// Expands a tree and its subtrees into a plan's nodes.
#include "plan/expand.h"

// A call's children are its tree's body, and then the `always` blocks.
static const brm_clause *child_of_call(const brm_symbol *tree, uint32_t ordinal)
{
    return ordinal == 0 ? tree->body : tree->always[ordinal - 1];
}

// A call, as the parameters of type tree within it see it. `args` is NULL for an agent's own tree.
typedef struct call {
    const brm_term *const *args;
    const struct call *caller;
} call;

static size_t count_nodes(const brm_clause *clause, const call *within);

static size_t count_call(const brm_symbol *tree, const call *within)
{
    size_t count = 1;
    for (uint32_t i = 0; i <= tree->always_count; i++) {
        count += count_nodes(child_of_call(tree, i), within);
    }
    return count;
}

static size_t count_nodes(const brm_clause *clause, const call *within)
{
    size_t count = 1;
    if (clause->kind == BRM_CLAUSE_CALL) {
        return count_call(clause->symbol, &(call){clause->args, within});
    }
    if (clause->kind == BRM_CLAUSE_ARGUMENT) {
        const brm_variable *param = clause->variable;
        return within->args != NULL
                   ? 1 + count_nodes(within->args[param->index]->clause, within->caller)
                   : 1 + count_nodes(param->initial->clause, within);
    }
    for (uint32_t i = 0; i < clause->child_count; i++) {
        count += count_nodes(clause->children[i], within);
    }
    return count;
}

static bool calls(const brm_clause *clause)
{
    return clause->kind == BRM_CLAUSE_CALL ||
           (clause->kind == BRM_CLAUSE_ROOT && clause->symbol != NULL);
}

bool brm_check_space(brm_expansion *expansion, const brm_clause *clause, brm_space room)
{
    if ((room.state > BRM_MAX_RECORD_BYTES || expansion->memory_size > 4 * BRM_MAX_RECORD_BYTES) &&
        expansion->result == BRM_OK) {
        expansion->result =
            brm_fail(expansion->fault, BRM_ERROR_LIMIT,
                     "%s:%u:%u: an agent would need more than 32 MiB from here on",
                     clause->position.file, clause->position.line, clause->position.column);
    }
    return expansion->result == BRM_OK;
}

static brm_space expand(brm_expansion *expansion, const brm_clause *clause, brm_node parent,
                        uint32_t ordinal, brm_space room);

// An argument's names are those of the tree that gave it.
static const brm_clause *child_of(brm_expansion *expansion, const brm_clause *clause,
                                  uint32_t ordinal)
{
    if (clause->kind == BRM_CLAUSE_ARGUMENT) {
        const brm_expr *given = &expansion->locals[clause->variable->index];
        expansion->locals = given->node.locals;
        return given->node.clause;
    }
    return calls(clause) ? child_of_call(clause->symbol, ordinal) : clause->children[ordinal];
}

static brm_space expand_children(brm_expansion *expansion, brm_node id, brm_space room)
{
    brm_plan_node *nodes = expansion->plan->nodes;
    const brm_clause *clause = nodes[id].clause;
    brm_space end = room;
    for (uint32_t i = 0; i < nodes[id].child_count && expansion->result == BRM_OK; i++) {
        brm_plan_node *child = &nodes[nodes[id].children[i] = expansion->plan->node_count];
        brm_space used = expand(expansion, child_of(expansion, clause, i), id, i, room);
        end.state = brm_larger(end.state, used.state);
        end.clean_bits = brm_larger(end.clean_bits, used.clean_bits);
        room = calls(clause) || brm_has_strands(&nodes[id]) || brm_is_handler(child) ? used : room;
        nodes[id].holds = (nodes[id].holds | child->holds |
                           (child->kind == BRM_CLAUSE_COMMIT ? BRM_HOLDS_COMMIT : 0) |
                           (brm_has_slow_exit(child) ? BRM_HOLDS_SLOW_EXIT : 0)) &
                          3;
    }
    return end;
}

static brm_plan_node *add_node(brm_expansion *expansion, const brm_clause *clause, brm_node parent,
                               uint32_t ordinal)
{
    brm_plan *plan = expansion->plan;
    brm_plan_node *node = &plan->nodes[expansion->node = plan->node_count++];
    *node = (brm_plan_node){
        .clause = clause,
        .kind = (uint8_t)clause->kind,
        .parent = parent,
        .ordinal = ordinal,
        .child_count = calls(clause) ? 1 + clause->symbol->always_count
                                     : clause->child_count + (clause->kind == BRM_CLAUSE_ARGUMENT),
        .strand = offsetof(brm_record, pc),
        .graph = expansion->graph,
        .listeners_before = expansion->listener_count,
        .forgetful_before = expansion->forgetful_count};
    if (parent != BRM_NO_NODE) {
        const brm_plan_node *above = &plan->nodes[parent];
        uint32_t own_strand =
            above->state + BRM_PARALLEL_STRANDS + ordinal * (uint32_t)sizeof(brm_pc);
        node->strand = brm_has_strands(above) ? own_strand : above->strand;
        node->depth = above->depth + 1;
        node->is_in_step =
            above->is_in_step || (above->kind == BRM_CLAUSE_FINALLY && !clause->lasts);
    }
    node->children = brm_expansion_allocate(expansion, node->child_count, sizeof parent);
    plan->max_depth = brm_larger(plan->max_depth, node->depth);
    return node;
}

// A `best` scores each item in a register, since its local still has the one that is running.
static void lower_terms(brm_expansion *expansion, brm_plan_node *node)
{
    const brm_clause *clause = node->clause;
    brm_expr *item = node->kind == BRM_CLAUSE_BEST
                         ? &expansion->locals[clause->locals[BRM_BEST_ITEM]->index]
                         : NULL;
    brm_expr local = item != NULL ? *item : (brm_expr){0};
    if (item != NULL) {
        item->kind = BRM_TERM_BOUND;
        item->reg = node->item_register = brm_expansion_allocate(expansion, 1, sizeof(uint32_t));
    }
    node->value = brm_lower(expansion, clause->value);
    node->second = brm_lower(expansion, clause->second);
    node->third = brm_lower(expansion, clause->third);
    node->margin = brm_lower(expansion, clause->margin);
    node->least = brm_lower(expansion, clause->least);
    if (item != NULL) {
        *item = local;
    }
}

static brm_space expand(brm_expansion *expansion, const brm_clause *clause, brm_node parent,
                        uint32_t ordinal, brm_space room)
{
    brm_plan *plan = expansion->plan;
    brm_node id = plan->node_count;
    brm_plan_node *node = add_node(expansion, clause, parent, ordinal);
    brm_expr *callers = expansion->locals;
    brm_node outer_graph = expansion->graph;
    brm_time outer_period = expansion->period;
    expansion->period = clause->period > 0 ? clause->period : outer_period;
    (calls(clause) ? brm_bind_call : brm_bind_block)(expansion, node, &room);
    node->state = room.state;
    if (!calls(clause) && expansion->result == BRM_OK) {
        brm_lower_args(expansion, node);
        lower_terms(expansion, node);
    }
    if (expansion->result == BRM_OK) {
        brm_place_state(expansion, id, &room);
    }
    if (brm_check_space(expansion, clause, room)) {
        room = expand_children(expansion, id, room);
    }
    if (expansion->result == BRM_OK) {
        brm_place_last_state(expansion, id, &room);
    }
    plan->max_args = brm_larger(plan->max_args, node->arg_count);
    node->end = plan->node_count;
    node->state_end = room.state;
    expansion->locals = callers;
    expansion->graph = outer_graph;
    expansion->period = outer_period;
    return room;
}

// A ROOT enters its tree again whenever it ends. `tree ... with graph` is a PAIR of two.
static const brm_clause *make_top(brm_expansion *expansion, const brm_symbol *tree)
{
    brm_clause *clauses = brm_expansion_allocate(expansion, tree->with ? 3 : 1, sizeof *clauses);
    const brm_clause **pair = brm_expansion_allocate(expansion, 2, sizeof(brm_clause *));
    if (clauses == NULL || pair == NULL) {
        return NULL;
    }
    brm_clause root = {BRM_CLAUSE_ROOT, "root",
                       tree->decl.name, "",
                       tree->decl.name, .position = tree->decl.position};
    clauses[0] = root;
    clauses[0].symbol = tree;
    if (tree->with == NULL) {
        return clauses;
    }
    clauses[1] = root;
    clauses[1].name = clauses[1].text = tree->with->name;
    clauses[1].children = &tree->with;
    clauses[1].child_count = 1;
    pair[0] = &clauses[0];
    pair[1] = &clauses[1];
    clauses[2] = root;
    clauses[2].kind = BRM_CLAUSE_PAIR;
    clauses[2].children = pair;
    clauses[2].child_count = 2;
    expansion->plan->root = 1;
    return &clauses[2];
}

// In written order, which has a tree's own blocks before those of the trees that it calls.
static void link_always(brm_plan *plan, const brm_plan_node *node)
{
    for (uint32_t i = node->child_count; i-- > 1;) {
        brm_plan_node *always = &plan->nodes[node->children[i]];
        brm_node *first = always->event != NULL
                              ? &plan->event_uses[always->event->index].first_always
                              : &plan->first_every;
        always->next_always = *first;
        *first = node->children[i];
    }
}

// In written order.
static void link_stopwatches(brm_expansion *expansion)
{
    brm_plan *plan = expansion->plan;
    for (brm_stopwatch *each; (each = expansion->stopwatches) != NULL;) {
        const brm_stopwatch **first = each->event != NULL
                                          ? &plan->event_uses[each->event->index].stopwatches
                                          : &plan->stopwatches;
        expansion->stopwatches = (brm_stopwatch *)each->next;
        each->next = *first;
        *first = each;
    }
    plan->has_background_work = plan->stopwatches != NULL || plan->first_every != 0;
}

static void list_nodes(brm_expansion *expansion)
{
    brm_plan *plan = expansion->plan;
    plan->nodes[plan->node_count].listeners_before = expansion->listener_count;
    plan->nodes[plan->node_count].forgetful_before = expansion->forgetful_count;
    plan->listeners =
        brm_expansion_allocate(expansion, expansion->listener_count, sizeof(brm_node));
    plan->event_uses =
        brm_expansion_allocate(expansion, plan->layout->event_count, sizeof(brm_event_use));
    plan->forgetful =
        brm_expansion_allocate(expansion, expansion->forgetful_count, sizeof(brm_node));
    for (brm_node id = plan->node_count; expansion->result == BRM_OK && id-- > 0;) {
        const brm_plan_node *node = &plan->nodes[id];
        if (brm_is_listener(node)) {
            plan->listeners[node->listeners_before] = id;
            plan->event_uses[node->event->index].has_listener = true;
            if ((plan->nodes->holds & BRM_HOLDS_SLOW_EXIT) != 0) { // for a `(post)`
                brm_registry_adopt(expansion->registry, brm_string(node->clause->name));
            }
        } else if (node->kind == BRM_CLAUSE_COOLDOWN && node->clause->forgets) {
            plan->forgetful[node->forgetful_before] = id;
        } else if (node->kind == BRM_CLAUSE_CALL || node->kind == BRM_CLAUSE_ROOT) {
            link_always(plan, node);
        }
    }
    if (expansion->result == BRM_OK) {
        link_stopwatches(expansion);
    }
}

static void list_openable(brm_expansion *expansion)
{
    brm_plan *plan = expansion->plan;
    brm_node *next = plan->openable =
        brm_expansion_allocate(expansion, expansion->openable_count + 1, sizeof *next);
    for (brm_node id = 0; next != NULL && id < plan->node_count; id++) {
        if (plan->nodes[id].opening != 0) {
            *next++ = id;
        }
    }
}

static void expand_tree(brm_expansion *expansion)
{
    brm_plan *plan = expansion->plan;
    const brm_symbol *tree = plan->symbol;
    call own = {NULL, NULL};
    size_t count =
        1 + count_call(tree, &own) + (tree->with ? 2 + count_nodes(tree->with, &own) : 0);
    size_t symbols = plan->layout->mailbox != 0 ? plan->layout->program->symbol_count : 0;
    plan->nodes = brm_expansion_allocate(expansion, count, sizeof *plan->nodes);
    plan->is_handled = brm_expansion_allocate(expansion, symbols, sizeof(bool));
    const brm_clause *top = make_top(expansion, tree);
    if (top == NULL || expansion->result != BRM_OK) {
        return;
    }
    brm_space used = expand(expansion, top, BRM_NO_NODE, 0, (brm_space){plan->layout->size, 0});
    // Until it has run, an agent keeps the time of its first step where its root's state will be.
    uint32_t state_end = brm_larger(used.state, plan->layout->size + (uint32_t)sizeof(brm_time));
    plan->memory = expansion->memory_size > 0 ? state_end : 0;
    plan->size = brm_aligned(state_end + expansion->memory_size);
    if (expansion->result == BRM_OK) {
        list_nodes(expansion);
    }
    if (expansion->result == BRM_OK && expansion->openable_count > 0) {
        list_openable(expansion);
    }
}

brm_result brm_plan_create(brm_registry *registry, const brm_layout *layout, const brm_symbol *tree,
                           brm_plan **plan, brm_fault *fault)
{
    brm_plan *made = brm_allocate(&registry->arena.allocator, sizeof *made);
    if (made == NULL) {
        return brm_out_of_memory(fault);
    }
    made->arena.allocator = registry->arena.allocator;
    made->layout = layout;
    made->symbol = tree;
    made->registry = registry;
    brm_expansion expansion = {made, registry, fault, .graph = BRM_NO_NODE};
    registry->arena.failed = false;
    expand_tree(&expansion);
    if (expansion.result == BRM_OK &&
        (registry->arena.failed || !brm_plan_find_wake_sets(made) || !brm_plan_assign_keys(made) ||
         !brm_plan_emit(made, false))) {
        expansion.result = brm_out_of_memory(fault);
    }
    if (expansion.result != BRM_OK) {
        for (brm_binding *at = expansion.newly_used; at != NULL; at = at->newly_used) {
            at->is_in_use = false;
        }
        brm_plan_destroy(made);
        return expansion.result;
    }
    *plan = made;
    return BRM_OK;
}

void brm_plan_destroy(brm_plan *plan)
{
    brm_allocator allocator = plan->arena.allocator;
    brm_arena_free(&plan->arena);
    brm_release(&allocator, plan, sizeof *plan);
}
