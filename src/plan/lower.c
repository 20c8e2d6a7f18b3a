// Turns a program's terms into a plan's expressions, with every name resolved to a place.
#include "plan/expand.h"

#include <stdio.h>

void *brm_expansion_allocate(brm_expansion *expansion, size_t count, size_t item_size)
{
    void *items = brm_arena_allocate(&expansion->plan->arena, count, item_size);
    if (items == NULL && expansion->result == BRM_OK) {
        expansion->result = brm_out_of_memory(expansion->fault);
    }
    return items;
}

const brm_binding *brm_expansion_binding(brm_expansion *expansion, const brm_symbol *leaf)
{
    brm_binding *binding = NULL;
    if (expansion->result == BRM_OK) {
        expansion->result =
            brm_registry_binding(expansion->registry, leaf, &binding, expansion->fault);
    }
    if (expansion->result != BRM_OK || binding->is_in_use) {
        return expansion->result == BRM_OK ? binding : NULL;
    }
    binding->is_in_use = true;
    binding->newly_used = expansion->newly_used;
    expansion->newly_used = binding;
    return binding;
}

const brm_event_slot *brm_expansion_event(const brm_expansion *expansion, const brm_symbol *event)
{
    uint32_t id = brm_registry_find_name(expansion->registry, event->decl.name)->id;
    return brm_meaning_of(expansion->plan->layout, id)->event;
}

uint32_t brm_expansion_remember(brm_expansion *expansion, uint32_t size)
{
    uint32_t offset = expansion->memory_size > 0 ? expansion->memory_size : sizeof(brm_time);
    expansion->memory_size = offset + size;
    return offset;
}

brm_expr brm_lower_variable(const brm_expansion *expansion, const brm_variable *variable)
{
    if (variable->storage == BRM_STORED_LOCAL) {
        return expansion->locals[variable->index];
    }
    const brm_place *place = &expansion->plan->layout->places[variable->index];
    return (brm_expr){.kind = BRM_TERM_VARIABLE,
                      .type = place->type,
                      .aggregate = variable->info.aggregate,
                      .place = *place};
}

// A copy with the world's own strings, which all the uses of one constant share.
static const void *adopt_content(brm_expansion *expansion, const brm_value *value)
{
    const void *content = value->as_aggregate.content;
    size_t size = brm_used_size(value);
    uint64_t key[] = {(uintptr_t)content, value->as_aggregate.form};
    const char *known = brm_name_table_find(&expansion->adopted, (const char *)key, sizeof key);
    char *made = known == NULL ? brm_expansion_allocate(expansion, sizeof key + size, 1) : NULL;
    if (made == NULL) {
        return known != NULL ? known : content;
    }
    brm_registry_store(expansion->registry, made + sizeof key, value);
    brm_name_table_put(&expansion->adopted, &expansion->plan->arena, memcpy(made, key, sizeof key),
                       sizeof key, made + sizeof key);
    return made + sizeof key;
}

brm_expr brm_lower_constant(brm_expansion *expansion, brm_value value)
{
    if (brm_is_aggregate(value.type)) {
        value.as_aggregate.content = adopt_content(expansion, &value);
    }
    return (brm_expr){.kind = BRM_TERM_CONSTANT,
                      .type = (uint8_t)value.type,
                      .aggregate = brm_aggregate_of(value),
                      .constant = brm_registry_adopt(expansion->registry, value)};
}

static const brm_value *constants_of(brm_expansion *expansion, const brm_expr *exprs,
                                     uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (exprs[i].kind != BRM_TERM_CONSTANT) {
            return NULL;
        }
    }
    brm_value *values = brm_expansion_allocate(expansion, count, sizeof *values);
    for (uint32_t i = 0; values != NULL && i < count; i++) {
        values[i] = exprs[i].constant;
    }
    return values;
}

static void lower_tag_test(brm_expansion *expansion, const brm_term *term, brm_expr *expr)
{
    brm_expr *operands = brm_expansion_allocate(expansion, 2, sizeof *operands);
    if (operands != NULL) {
        operands[0] = brm_lower_variable(expansion, term->variable);
        operands[1] = brm_lower_constant(expansion, brm_int(0));
        *expr = (brm_expr){BRM_TERM_OPERATOR, BRM_BOOL, BRM_OP_GREATER, 2, .operands = operands};
    }
}

static const char *name_of_stopwatch(brm_expansion *expansion, const brm_term *term,
                                     const brm_expr *test)
{
    const char *function = term->kind == BRM_TERM_SUSTAINED ? "sustained" : "since";
    const char *subject = term->callee != NULL              ? term->callee->decl.name
                          : test->kind == BRM_TERM_VARIABLE ? test->place.variable->info.name
                                                            : "...";
    size_t size = strlen(function) + strlen(subject) + sizeof "()";
    char *name = brm_expansion_allocate(expansion, size, 1);
    if (name != NULL) {
        snprintf(name, size, "%s(%s)", function, subject);
    }
    return name;
}

static void add_stopwatch(brm_expansion *expansion, const brm_term *term, brm_expr *expr)
{
    brm_stopwatch *made = brm_expansion_allocate(expansion, 1, sizeof *made);
    if ((expr->stopwatch = made) == NULL) {
        return;
    }
    *made =
        (brm_stopwatch){expr->operands,
                        term->callee != NULL ? brm_expansion_event(expansion, term->callee) : NULL,
                        name_of_stopwatch(expansion, term, expr->operands),
                        brm_expansion_remember(expansion, BRM_STOPWATCH_SIZE),
                        expansion->node,
                        expansion->period,
                        .is_sampled = brm_expr_may(expr->operands, BRM_READS_LOCAL)};
    if (!made->is_sampled) {
        made->next = expansion->stopwatches;
        expansion->stopwatches = made;
    }
}

// Comparing a `since` with a constant is asking `within`, which knows when its answer will change.
static void compare_since(brm_expansion *expansion, brm_expr *expr, brm_expr *operands)
{
    bool is_swapped = operands[1].kind == BRM_TERM_SINCE;
    brm_expr since = operands[is_swapped];
    const brm_expr *limit = &operands[!is_swapped];
    if (expr->op < BRM_OP_LESS || expr->op > BRM_OP_GREATER_EQUAL || since.kind != BRM_TERM_SINCE ||
        limit->kind != BRM_TERM_CONSTANT) {
        return;
    }
    bool is_below = (expr->op <= BRM_OP_LESS_EQUAL) != is_swapped;
    bool allows_equal = expr->op == BRM_OP_LESS_EQUAL || expr->op == BRM_OP_GREATER_EQUAL;
    brm_time time = limit->constant.as_duration + (is_below == allows_equal);
    if (time > 0 && time < BRM_TIME_MAX) {
        since.kind = BRM_TERM_WITHIN;
        since.type = BRM_BOOL;
        ((brm_expr *)since.operands)[1] = brm_lower_constant(expansion, brm_duration(time));
        operands[0] = since;
        operands[1] = brm_lower_constant(expansion, brm_bool(is_below));
        expr->op = BRM_OP_EQUAL;
    }
}

// A subtree's constant arguments make constants that the checker could not see.
static void lower_operator(brm_expansion *expansion, brm_expr *expr, brm_expr *operands)
{
    const brm_value *constants = constants_of(expansion, operands, expr->operand_count);
    if (constants != NULL) {
        *expr = brm_lower_constant(
            expansion, brm_apply((brm_operator)expr->op, constants, expr->operand_count));
    } else if (expr->operand_count == 2) {
        compare_since(expansion, expr, operands);
    }
}

// The arguments that take work are asked first, and the others stand in the formula as they are.
static void lower_func(brm_expansion *expansion, const brm_symbol *func, brm_expr *expr,
                       brm_expr *operands)
{
    uint32_t count = expr->operand_count;
    brm_expr *callers = expansion->locals;
    brm_expr *params = brm_expansion_allocate(expansion, count, sizeof *params);
    expr->reg = brm_expansion_allocate(expansion, count, sizeof *expr->reg);
    expr->kind = BRM_TERM_LET;
    expr->operand_count = 0;
    for (uint32_t i = 0; expansion->result == BRM_OK && i < count; i++) {
        params[i] = operands[i];
        if (params[i].kind != BRM_TERM_CONSTANT && params[i].kind != BRM_TERM_VARIABLE &&
            params[i].kind != BRM_TERM_BOUND) {
            operands[expr->operand_count] = params[i];
            params[i] = (brm_expr){BRM_TERM_BOUND, params[i].type, .aggregate = params[i].aggregate,
                                   .reg = &expr->reg[expr->operand_count++]};
        }
    }
    if (expansion->result == BRM_OK) {
        expansion->locals = params;
        brm_lower_into(expansion, func->formula, &operands[expr->operand_count++]);
        expansion->locals = callers;
        *expr = expr->operand_count == 1 ? operands[0] : *expr;
    }
}

static void lower_compound(brm_expansion *expansion, const brm_term *term, brm_expr *expr,
                           brm_expr *operands)
{
    switch (term->kind) {
    case BRM_TERM_CALL:
    case BRM_TERM_SELF:
        expr->call = (brm_callee){brm_expansion_binding(expansion, term->callee), term->callee,
                                  constants_of(expansion, operands, term->operand_count)};
        break;
    case BRM_TERM_HOLD:
        expr->hold.enumeration = term->enumeration;
        expr->hold.memory =
            brm_expansion_remember(expansion, BRM_HOLD_VALUE + brm_type_size(term->type));
        break;
    case BRM_TERM_OPERATOR:
        expr->op = (uint8_t)term->op;
        lower_operator(expansion, expr, operands);
        break;
    case BRM_TERM_FUNC:
        lower_func(expansion, term->callee, expr, operands);
        break;
    case BRM_TERM_WITHIN:
    case BRM_TERM_SUSTAINED:
    case BRM_TERM_SINCE:
        add_stopwatch(expansion, term, expr);
        break;
    case BRM_TERM_FIELD:
        expr->field = term->field;
        break;
    case BRM_TERM_ITEM:
        operands[2] = brm_lower_constant(expansion, brm_blank_of(operands->aggregate->fields));
        break;
    case BRM_TERM_FOLLOW:
        *expr = operands->kind == BRM_TERM_CONSTANT ? *operands : *expr;
        break;
    case BRM_TERM_NODE:
        expr->node.clause = term->clause;
        expr->node.locals = expansion->locals;
        break;
    default:
        break;
    }
}

void brm_lower_into(brm_expansion *expansion, const brm_term *term, brm_expr *expr)
{
    if (term->kind == BRM_TERM_CONSTANT) {
        *expr = brm_lower_constant(expansion, term->constant);
        return;
    }
    if (term->kind == BRM_TERM_VARIABLE) {
        if (term->variable->storage == BRM_STORED_TAG) {
            lower_tag_test(expansion, term, expr);
        } else {
            *expr = brm_lower_variable(expansion, term->variable);
        }
        return;
    }
    bool needs_more = term->kind == BRM_TERM_FUNC || term->kind == BRM_TERM_ITEM;
    brm_expr *operands =
        brm_expansion_allocate(expansion, term->operand_count + needs_more, sizeof *operands);
    for (uint32_t i = 0; operands != NULL && i < term->operand_count; i++) {
        brm_lower_into(expansion, term->operands[i], &operands[i]);
    }
    if (operands != NULL && expansion->result == BRM_OK) {
        *expr = (brm_expr){(uint8_t)term->kind, (uint8_t)term->type,
                           .operand_count = term->operand_count, operands,
                           .aggregate = term->aggregate};
        lower_compound(expansion, term, expr, operands);
    }
}

const brm_expr *brm_lower(brm_expansion *expansion, const brm_term *term)
{
    brm_expr *expr = term != NULL ? brm_expansion_allocate(expansion, 1, sizeof *expr) : NULL;
    if (expr != NULL) {
        brm_lower_into(expansion, term, expr);
    }
    return expr;
}

// A slot's are the names of the trees that fill it.
void brm_lower_args(brm_expansion *expansion, brm_plan_node *node)
{
    const brm_clause *clause = node->clause;
    uint32_t count = clause->kind == BRM_CLAUSE_SLOT ? clause->child_count : clause->arg_count;
    brm_expr *args = brm_expansion_allocate(expansion, count, sizeof *args);
    if (args == NULL) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (clause->kind == BRM_CLAUSE_SLOT) {
            args[i] = brm_lower_constant(expansion, brm_string(clause->children[i]->name));
        } else if (clause->args[i] == NULL) {
            args[i] = brm_lower_constant(expansion, brm_blank_of(&clause->symbol->params[i]->info));
        } else if (clause->kind == BRM_CLAUSE_STATE) {
            args[i] = brm_lower_variable(expansion, clause->args[i]->variable);
        } else {
            brm_lower_into(expansion, clause->args[i], &args[i]);
        }
    }
    node->args = args;
    node->arg_count = count;
    node->constants = constants_of(expansion, args, count);
}
