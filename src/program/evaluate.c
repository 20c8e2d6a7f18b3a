#include "program/evaluate.h"

static bool build(const brm_evaluation *how, const brm_term *term, brm_value *result)
{
    const brm_aggregate *type = term->aggregate;
    uint32_t size = type->capacity > 0 ? brm_offset_of_item(type, term->operand_count) : type->size;
    char *content = brm_arena_allocate(how->arena, size, 1);
    if (content != NULL && type->capacity > 0) {
        brm_put_u32_at(content, term->operand_count);
    }
    for (uint32_t i = 0; content != NULL && i < term->operand_count; i++) {
        if (!brm_evaluate_term(how, term->operands[i], result)) {
            return false;
        }
        brm_store_at(content + brm_offset_of_item(type, i), result);
    }
    *result = brm_view(content, type);
    return content != NULL;
}

static bool combine(const brm_evaluation *how, const brm_term *term, const brm_value *operands,
                    brm_value *result)
{
    brm_evaluation inner = *how;
    switch (term->kind) {
    case BRM_TERM_OPERATOR:
        *result = brm_apply(term->op, operands, term->operand_count);
        return true;
    case BRM_TERM_FUNC:
        inner.args = operands;
        return brm_evaluate_term(&inner, term->callee->formula, result);
    case BRM_TERM_FIELD:
    case BRM_TERM_ITEM:
        *result = brm_get_item(
            operands[0], term->kind == BRM_TERM_FIELD ? term->field : (uint32_t)operands[1].as_int);
        return result->type != BRM_NONE;
    case BRM_TERM_RESIZE:
        *result = brm_view(operands[0].as_aggregate.content, term->aggregate);
        return brm_count_items(operands[0]) <= term->aggregate->capacity;
    default:
        return false;
    }
}

static bool read_variable(const brm_evaluation *how, const brm_variable *variable,
                          brm_value *result)
{
    if (variable->storage == BRM_STORED_LOCAL && how->args != NULL) {
        *result = how->args[variable->index];
        return true;
    }
    if (variable->storage > BRM_STORED_WORLD || how->read == NULL) {
        return false;
    }
    *result = how->read(how->context, variable);
    return true;
}

static bool evaluate_operands(const brm_evaluation *how, const brm_term *term, brm_value *result)
{
    brm_value few[3] = {{BRM_NONE, {false}}};
    brm_value *operands = term->operand_count <= 3
                              ? few
                              : brm_arena_allocate(how->arena, term->operand_count, sizeof *few);
    for (uint32_t i = 0; operands != NULL && i < term->operand_count; i++) {
        if (!brm_evaluate_term(how, term->operands[i], &operands[i])) {
            return false;
        }
    }
    return operands != NULL && combine(how, term, operands, result);
}

bool brm_evaluate_term(const brm_evaluation *how, const brm_term *term, brm_value *result)
{
    switch (term->kind) {
    case BRM_TERM_CONSTANT:
        *result = term->constant;
        return true;
    case BRM_TERM_VARIABLE:
        return read_variable(how, term->variable, result);
    case BRM_TERM_AND:
    case BRM_TERM_OR:
        return brm_evaluate_term(how, term->operands[0], result) &&
               (result->as_bool == (term->kind == BRM_TERM_OR) ||
                brm_evaluate_term(how, term->operands[1], result));
    case BRM_TERM_IF:
        return brm_evaluate_term(how, term->operands[0], result) &&
               brm_evaluate_term(how, term->operands[result->as_bool ? 1 : 2], result);
    case BRM_TERM_BUILD:
        return build(how, term, result);
    default:
        return evaluate_operands(how, term, result);
    }
}
