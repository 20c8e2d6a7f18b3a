// Turns a program's terms into a plan's expressions, with every name resolved to a place.
#include "plan/expand.h"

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
    return (brm_expr){.kind = BRM_TERM_VARIABLE, .type = place->type, .place = *place};
}

static brm_expr constant(brm_expansion *expansion, brm_value value)
{
    return (brm_expr){.kind = BRM_TERM_CONSTANT,
                      .type = (uint8_t)value.type,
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
        operands[1] = constant(expansion, brm_int(0));
        *expr = (brm_expr){BRM_TERM_OPERATOR, BRM_BOOL, BRM_OP_GREATER, 2, .operands = operands};
    }
}

static void add_hold(brm_expansion *expansion, brm_expr *expr)
{
    brm_plan *plan = expansion->plan;
    expr->memory =
        brm_expansion_remember(expansion, BRM_HOLD_VALUE + brm_type_size((brm_type)expr->type));
    if (brm_reserve(&plan->arena.allocator, &expansion->holds, &expansion->hold_capacity,
                    (size_t)plan->hold_count + 1, sizeof(brm_expr *))) {
        expansion->holds[plan->hold_count++] = expr;
    } else {
        expansion->result = brm_out_of_memory(expansion->fault);
    }
}

// A subtree's constant arguments make constants that the checker could not see.
static void fold(brm_expansion *expansion, brm_expr *expr)
{
    brm_value operands[3] = {{BRM_NONE, {false}}};
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (expr->operands[i].kind != BRM_TERM_CONSTANT) {
            return;
        }
        operands[i] = expr->operands[i].constant;
    }
    *expr = constant(expansion, brm_apply((brm_operator)expr->op, operands));
}

void brm_lower_into(brm_expansion *expansion, const brm_term *term, brm_expr *expr)
{
    if (term->kind == BRM_TERM_CONSTANT) {
        *expr = constant(expansion, term->constant);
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
    brm_expr *operands = brm_expansion_allocate(expansion, term->operand_count, sizeof *operands);
    for (uint32_t i = 0; operands != NULL && i < term->operand_count; i++) {
        brm_lower_into(expansion, term->operands[i], &operands[i]);
    }
    if (operands == NULL || expansion->result != BRM_OK) {
        return;
    }
    *expr = (brm_expr){.kind = (uint8_t)term->kind,
                       .type = (uint8_t)term->type,
                       .operand_count = (uint8_t)term->operand_count,
                       .operands = operands};
    if (term->kind == BRM_TERM_CALL) {
        expr->call.binding = brm_expansion_binding(expansion, term->callee);
        expr->call.symbol = term->callee;
        expr->call.constants = constants_of(expansion, operands, term->operand_count);
    } else if (term->kind == BRM_TERM_HOLD) {
        expr->enumeration = term->enumeration;
        add_hold(expansion, expr);
    } else if (term->kind == BRM_TERM_OPERATOR) {
        expr->op = (uint8_t)term->op;
        fold(expansion, expr);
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

void brm_lower_args(brm_expansion *expansion, brm_plan_node *node)
{
    const brm_clause *clause = node->clause;
    brm_expr *args = brm_expansion_allocate(expansion, clause->arg_count, sizeof *args);
    if (args == NULL) {
        return;
    }
    for (uint32_t i = 0; i < clause->arg_count; i++) {
        if (clause->args[i] == NULL) {
            args[i] = constant(expansion, brm_zero(clause->symbol->params[i]->info.type));
        } else if (clause->kind == BRM_CLAUSE_STATE) {
            args[i] = brm_lower_variable(expansion, clause->args[i]->variable);
        } else {
            brm_lower_into(expansion, clause->args[i], &args[i]);
        }
    }
    node->args = args;
    node->arg_count = clause->arg_count;
    node->constants = constants_of(expansion, args, clause->arg_count);
}

bool brm_expr_polls(const brm_expr *expr)
{
    if (expr == NULL) {
        return false;
    }
    bool polls = expr->kind == BRM_TERM_CALL || expr->kind == BRM_TERM_CHANCE;
    for (uint32_t i = 0; !polls && i < expr->operand_count; i++) {
        polls = brm_expr_polls(&expr->operands[i]);
    }
    return polls;
}

bool brm_expr_always_polls(const brm_expr *expr)
{
    bool stops_early =
        expr->kind == BRM_TERM_AND || expr->kind == BRM_TERM_OR || expr->kind == BRM_TERM_HOLD;
    bool polls = expr->kind == BRM_TERM_CALL || expr->kind == BRM_TERM_CHANCE;
    for (uint32_t i = 0; !polls && i < (stops_early ? 1 : expr->operand_count); i++) {
        polls = brm_expr_always_polls(&expr->operands[i]);
    }
    return polls;
}

uint64_t brm_expr_reads(const brm_expr *expr)
{
    if (expr == NULL) {
        return 0;
    }
    uint64_t reads = expr->kind == BRM_TERM_VARIABLE ? expr->place.bit : 0;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        reads |= brm_expr_reads(&expr->operands[i]);
    }
    return reads;
}
