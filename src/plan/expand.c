// Expands a tree and its subtrees into a plan's nodes, and lays out their state.
#include "plan/expand.h"

#define MAX_RECORD_BYTES ((uint32_t)32 << 20)

// The next free part of each thing that a running node holds.
typedef struct space {
    uint32_t state, clean_bits;
} space;

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t aligned(uint32_t offset)
{
    return (offset + 7) & ~UINT32_C(7);
}

// A call's children are its tree's body, and then the `always` blocks.
static const brm_clause *child_of_call(const brm_symbol *tree, uint32_t ordinal)
{
    return ordinal == 0 ? tree->body : tree->always[ordinal - 1];
}

static size_t count_nodes(const brm_clause *clause);

static size_t count_call(const brm_symbol *tree)
{
    size_t count = 1;
    for (uint32_t i = 0; i <= tree->always_count; i++) {
        count += count_nodes(child_of_call(tree, i));
    }
    return count;
}

static size_t count_nodes(const brm_clause *clause)
{
    size_t count = 1;
    if (clause->kind == BRM_CLAUSE_CALL) {
        return count_call(clause->symbol);
    }
    for (uint32_t i = 0; i < clause->child_count; i++) {
        count += count_nodes(clause->children[i]);
    }
    return count;
}

// Gives each parameter and local of a call its meaning, and lists those that are set on entry.
// `given` is NULL for a tree that is an agent's own.
static const brm_expr *bind_locals(brm_expansion *expansion, brm_plan_node *node,
                                   const brm_symbol *tree, const brm_term *const *given,
                                   space *room)
{
    uint32_t count = tree->decl.param_count + tree->local_count;
    brm_expr *locals = brm_expansion_allocate(expansion, count, sizeof *locals);
    brm_expr *values = brm_expansion_allocate(expansion, count, sizeof *values);
    brm_place *places = brm_expansion_allocate(expansion, count, sizeof *places);
    const brm_expr *callers = expansion->locals;
    for (uint32_t i = 0; expansion->result == BRM_OK && i < count; i++) {
        const brm_variable *variable = tree->params[i];
        bool is_param = i < tree->decl.param_count;
        const brm_term *passed = is_param && given != NULL ? given[i] : NULL;
        const brm_term *term = passed != NULL ? passed : variable->initial;
        brm_expr *value = &values[node->arg_count];
        expansion->locals = passed != NULL ? callers : locals;
        if (term != NULL) {
            brm_lower_into(expansion, term, value);
        } else {
            brm_value zero = brm_registry_adopt(expansion->registry, brm_zero(variable->info.type));
            *value = (brm_expr){BRM_TERM_CONSTANT, (uint8_t)zero.type, .constant = zero};
        }
        if (variable->info.is_out ? passed != NULL : is_param && value->kind == BRM_TERM_CONSTANT) {
            locals[i] = *value;
            continue;
        }
        brm_place place = {variable, brm_private_bit(i), {room->state}, value->type, false};
        room->state += brm_type_size(variable->info.type);
        places[node->arg_count++] = place;
        locals[i] = (brm_expr){BRM_TERM_VARIABLE, value->type, .place = place};
    }
    expansion->locals = callers;
    node->args = values;
    node->places = places;
    return locals;
}

static uint32_t captured_size(const brm_plan_node *node)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        if (node->args[i].kind != BRM_TERM_CONSTANT) {
            size += brm_type_size((brm_type)node->args[i].type);
        }
    }
    return size;
}

static void place_leaf(brm_expansion *expansion, brm_plan_node *node, space *room)
{
    node->binding = brm_expansion_binding(expansion, node->clause->symbol);
    if (node->binding == NULL || node->kind == BRM_CLAUSE_ACTION) {
        return;
    }
    uint32_t block_size = node->binding->state.size;
    room->state += BRM_LEAF_ARGS + captured_size(node);
    node->block = block_size > 0 ? aligned(room->state) : room->state;
    room->state = node->block + block_size;
    expansion->plan->max_block = larger(expansion->plan->max_block, block_size);
}

static void take_clean_bit(brm_plan_node *node, space *room)
{
    uint32_t bit = room->clean_bits++;
    node->clean_bit = (uint16_t)(bit < BRM_OWN_CLEAN_BITS ? 1U << bit : BRM_NEVER_CLEAN);
}

// A guard that reads only variables is asked on every full visit, and a write causes one: it needs
// no bit.
static void place_while(brm_plan_node *node, space *room)
{
    if (brm_expr_always_polls(node->value)) {
        node->clean_bit = BRM_NEVER_CLEAN;
    } else if (brm_expr_polls(node->value) || node->second != NULL || node->clause->period > 0) {
        take_clean_bit(node, room);
    }
}

static void place_order(brm_plan_node *node, space *room)
{
    node->order = room->state;
    room->state += (node->child_count + 1) * brm_order_width(node);
}

bool brm_entry_has_effect(const brm_plan *plan, brm_node id)
{
    const brm_plan_node *node = &plan->nodes[id];
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_ACTION:
        return true;
    case BRM_CLAUSE_WHILE:
        return brm_expr_always_polls(node->second != NULL ? node->second : node->value);
    case BRM_CLAUSE_IF:
    case BRM_CLAUSE_CHECK:
        return brm_expr_always_polls(node->value);
    case BRM_CLAUSE_CALL:
    case BRM_CLAUSE_SEQUENCE:
    case BRM_CLAUSE_SELECTOR:
    case BRM_CLAUSE_PRIORITY:
    case BRM_CLAUSE_REACTIVE_SEQUENCE:
    case BRM_CLAUSE_INVERT:
    case BRM_CLAUSE_TIMEOUT:
        return brm_entry_has_effect(plan, id + 1);
    default:
        return false;
    }
}

// What a priority or utility needs depends on its children. A utility that is clean skips its
// evaluation, so it keeps the order that it would have found.
static void place_choice(const brm_plan *plan, brm_node id, space *room)
{
    brm_plan_node *node = &plan->nodes[id];
    bool is_utility = node->kind == BRM_CLAUSE_UTILITY;
    bool has_effect = !is_utility && brm_entry_has_effect(plan, id + 1);
    for (uint32_t i = 0; is_utility && i < node->child_count; i++) {
        has_effect |= brm_expr_always_polls(plan->nodes[node->children[i]].value);
    }
    if (has_effect) {
        node->clean_bit = BRM_NEVER_CLEAN;
    } else if (is_utility && node->clean_bit != BRM_NEVER_CLEAN) {
        place_order(node, room);
    }
}

static void place_target(brm_expansion *expansion, brm_plan_node *node)
{
    brm_place *place = brm_expansion_allocate(expansion, 1, sizeof *place);
    if (place != NULL) {
        *place = brm_lower_variable(expansion, node->clause->variable).place;
    }
    node->places = place;
}

static void resolve_event(const brm_expansion *expansion, brm_plan_node *node)
{
    const brm_symbol *symbol = node->clause->symbol;
    if (symbol->decl.kind == BRM_DECL_REQUEST) {
        expansion->plan->is_handled[symbol->index] = true;
        return;
    }
    uint32_t id = brm_registry_find_name(expansion->registry, symbol->decl.name)->id;
    node->event = brm_meaning_of(expansion->plan->layout, id)->event;
}

static void place_state(brm_expansion *expansion, brm_node id, space *room)
{
    brm_plan_node *node = &expansion->plan->nodes[id];
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_ACTION:
    case BRM_CLAUSE_DECORATOR:
    case BRM_CLAUSE_COMPOSITE:
        place_leaf(expansion, node, room);
        break;
    case BRM_CLAUSE_REQUEST:
        room->state += BRM_REQUEST_ARGS + captured_size(node);
        break;
    case BRM_CLAUSE_ON:
    case BRM_CLAUSE_POST:
    case BRM_CLAUSE_WAIT_FOR:
    case BRM_CLAUSE_HANDLE_EVENT:
    case BRM_CLAUSE_ALWAYS:
        resolve_event(expansion, node);
        expansion->listener_count += brm_is_listener(node);
        break;
    case BRM_CLAUSE_HANDLE_TIMER:
        node->timer = expansion->plan->nodes[node->graph].timer_count++;
        room->state += (uint32_t)sizeof(brm_time);
        break;
    case BRM_CLAUSE_WAIT:
    case BRM_CLAUSE_TIMEOUT:
        room->state += (uint32_t)sizeof(brm_time);
        break;
    case BRM_CLAUSE_SET:
    case BRM_CLAUSE_CLAIM:
        room->state += node->kind == BRM_CLAUSE_CLAIM;
        place_target(expansion, node);
        break;
    case BRM_CLAUSE_RANDOM_SEQUENCE:
    case BRM_CLAUSE_RANDOM_SELECTOR:
    case BRM_CLAUSE_RANKED_SELECTOR:
        place_order(node, room);
        break;
    case BRM_CLAUSE_WEIGHT:
        expansion->plan->nodes[node->parent].has_weights = true;
        break;
    case BRM_CLAUSE_PARALLEL:
    case BRM_CLAUSE_RACE:
    case BRM_CLAUSE_PAIR:
        room->state += BRM_PARALLEL_STRANDS + node->child_count * (uint32_t)sizeof(brm_pc);
        break;
    case BRM_CLAUSE_UTILITY:
    case BRM_CLAUSE_PRIORITY:
    case BRM_CLAUSE_REACTIVE_SEQUENCE:
        take_clean_bit(node, room);
        break;
    case BRM_CLAUSE_WHILE:
        place_while(node, room);
        break;
    case BRM_CLAUSE_LOOP:
    case BRM_CLAUSE_REPEAT:
    case BRM_CLAUSE_UNTIL_SUCCESS:
    case BRM_CLAUSE_UNTIL_FAILURE:
        room->state += node->value != NULL ? (uint32_t)sizeof(int32_t) : 0;
        break;
    case BRM_CLAUSE_COOLDOWN:
        node->memory = brm_expansion_remember(expansion, sizeof(brm_time));
        expansion->forgetful_count += node->clause->forgets;
        break;
    case BRM_CLAUSE_GRAPH:
        node->states = brm_expansion_allocate(expansion, node->clause->state_count, sizeof id);
        node->graph = id;
        expansion->graph = id;
        take_clean_bit(node, room);
        break;
    case BRM_CLAUSE_STATE:
        expansion->plan->nodes[expansion->graph].states[node->clause->state] = id;
        break;
    case BRM_CLAUSE_ROOT:
        take_clean_bit(node, room);
        break;
    default:
        break;
    }
}

static space expand(brm_expansion *expansion, const brm_clause *clause, brm_node parent,
                    uint32_t ordinal, space room);

static space expand_children(brm_expansion *expansion, brm_node id, bool calls, space room)
{
    brm_plan_node *nodes = expansion->plan->nodes;
    space end = room;
    for (uint32_t i = 0; i < nodes[id].child_count && expansion->result == BRM_OK; i++) {
        brm_node child = expansion->plan->node_count;
        nodes[id].children[i] = child;
        const brm_clause *clause = nodes[id].clause;
        space used = expand(
            expansion, calls ? child_of_call(clause->symbol, i) : clause->children[i], id, i, room);
        end.state = larger(end.state, used.state);
        end.clean_bits = larger(end.clean_bits, used.clean_bits);
        if (calls || brm_has_strands(&nodes[id]) || brm_is_handler(&nodes[child])) {
            room.state = used.state;
            room.clean_bits = used.clean_bits;
        }
    }
    return end;
}

static space expand(brm_expansion *expansion, const brm_clause *clause, brm_node parent,
                    uint32_t ordinal, space room)
{
    brm_plan *plan = expansion->plan;
    brm_node id = plan->node_count++;
    brm_plan_node *node = &plan->nodes[id];
    bool calls =
        clause->kind == BRM_CLAUSE_CALL || (clause->kind == BRM_CLAUSE_ROOT && clause->symbol);
    *node = (brm_plan_node){.clause = clause,
                            .kind = (uint8_t)clause->kind,
                            .parent = parent,
                            .ordinal = ordinal,
                            .child_count =
                                calls ? 1 + clause->symbol->always_count : clause->child_count,
                            .state = room.state,
                            .strand = offsetof(brm_record, pc),
                            .graph = expansion->graph,
                            .listeners_before = expansion->listener_count,
                            .forgetful_before = expansion->forgetful_count};
    if (parent != BRM_NO_NODE) {
        const brm_plan_node *above = &plan->nodes[parent];
        uint32_t own_strand = above->state + BRM_PARALLEL_STRANDS + ordinal * (uint32_t)sizeof id;
        node->strand = brm_has_strands(above) ? own_strand : above->strand;
        node->depth = above->depth + 1;
    }
    const brm_expr *callers = expansion->locals;
    brm_node outer_graph = expansion->graph;
    node->children = brm_expansion_allocate(expansion, node->child_count, sizeof id);
    if (calls) {
        expansion->locals = bind_locals(expansion, node, clause->symbol, clause->args, &room);
    } else {
        brm_lower_args(expansion, node);
    }
    node->value = brm_lower(expansion, clause->value);
    node->second = brm_lower(expansion, clause->second);
    node->third = brm_lower(expansion, clause->third);
    if (expansion->result == BRM_OK) {
        place_state(expansion, id, &room);
    }
    if (room.state > MAX_RECORD_BYTES && expansion->result == BRM_OK) {
        expansion->result =
            brm_fail(expansion->fault, BRM_ERROR_LIMIT,
                     "%s:%u:%u: an agent would need more than 32 MiB from here on",
                     clause->position.file, clause->position.line, clause->position.column);
    }
    plan->max_depth = larger(plan->max_depth, node->depth);
    plan->max_args = larger(plan->max_args, calls ? 0 : node->arg_count);
    room = expand_children(expansion, id, calls, room);
    if (expansion->result == BRM_OK && node->kind >= BRM_CLAUSE_PRIORITY &&
        node->kind <= BRM_CLAUSE_UTILITY) {
        place_choice(plan, id, &room);
    }
    node->end = plan->node_count;
    node->state_end = room.state;
    expansion->locals = callers;
    expansion->graph = outer_graph;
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
static void link_always(brm_plan *plan, const brm_plan_node *call)
{
    for (uint32_t i = call->child_count; i-- > 1;) {
        brm_plan_node *always = &plan->nodes[call->children[i]];
        always->next_always = plan->hearings[always->event->index].first_always;
        plan->hearings[always->event->index].first_always = call->children[i];
    }
}

static void list_nodes(brm_expansion *expansion)
{
    brm_plan *plan = expansion->plan;
    plan->nodes[plan->node_count].listeners_before = expansion->listener_count;
    plan->nodes[plan->node_count].forgetful_before = expansion->forgetful_count;
    plan->listeners =
        brm_expansion_allocate(expansion, expansion->listener_count, sizeof(brm_node));
    plan->hearings =
        brm_expansion_allocate(expansion, plan->layout->event_count, sizeof(brm_hearing));
    plan->forgetful =
        brm_expansion_allocate(expansion, expansion->forgetful_count, sizeof(brm_node));
    plan->holds = brm_expansion_allocate(expansion, plan->hold_count, sizeof(brm_expr *));
    for (uint32_t i = 0; expansion->result == BRM_OK && i < plan->hold_count; i++) {
        plan->holds[i] = expansion->holds[i];
    }
    for (brm_node id = plan->node_count; expansion->result == BRM_OK && id-- > 0;) {
        const brm_plan_node *node = &plan->nodes[id];
        if (brm_is_listener(node)) {
            plan->listeners[node->listeners_before] = id;
            plan->hearings[node->event->index].has_listener = true;
        } else if (node->kind == BRM_CLAUSE_COOLDOWN && node->clause->forgets) {
            plan->forgetful[node->forgetful_before] = id;
        } else if (node->kind == BRM_CLAUSE_CALL || node->kind == BRM_CLAUSE_ROOT) {
            link_always(plan, node);
        }
    }
}

static void expand_tree(brm_expansion *expansion)
{
    brm_plan *plan = expansion->plan;
    const brm_symbol *tree = plan->symbol;
    size_t count = 1 + count_call(tree) + (tree->with ? 2 + count_nodes(tree->with) : 0);
    size_t symbols = plan->layout->mailbox != 0 ? plan->layout->program->symbol_count : 0;
    plan->nodes = brm_expansion_allocate(expansion, count, sizeof *plan->nodes);
    plan->is_handled = brm_expansion_allocate(expansion, symbols, sizeof(bool));
    const brm_clause *top = make_top(expansion, tree);
    if (top == NULL || expansion->result != BRM_OK) {
        return;
    }
    space used = expand(expansion, top, BRM_NO_NODE, 0, (space){plan->layout->size, 0});
    // Until it has run, an agent keeps the time of its first step where its root's state will be.
    uint32_t state_end = larger(used.state, plan->layout->size + (uint32_t)sizeof(brm_time));
    plan->memory = expansion->memory_size > 0 ? state_end : 0;
    plan->size = aligned(state_end + expansion->memory_size);
    if (expansion->result == BRM_OK) {
        list_nodes(expansion);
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
    brm_release(&made->arena.allocator, expansion.holds,
                expansion.hold_capacity * sizeof(brm_expr *));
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
