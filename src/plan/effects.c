// What evaluating an expression reads, and may do.
#include "plan/plan.h"

static unsigned own_effects(const brm_expr *expr)
{
    switch (expr->kind) {
    case BRM_TERM_CALL:
    case BRM_TERM_CHANCE:
    case BRM_TERM_RANDOM:
    case BRM_TERM_SINCE:
        return BRM_POLLS;
    case BRM_TERM_WITHIN:
    case BRM_TERM_SUSTAINED:
        return expr->stopwatch->is_sampled ? BRM_POLLS : 0;
    case BRM_TERM_ITEM:
    case BRM_TERM_RESIZE:
        return BRM_MAY_ERR;
    case BRM_TERM_VARIABLE:
        return expr->place.variable->storage == BRM_STORED_LOCAL ? BRM_READS_LOCAL : 0;
    case BRM_TERM_BOUND:
        return BRM_READS_LOCAL;
    default:
        return 0;
    }
}

bool brm_expr_may(const brm_expr *expr, unsigned what)
{
    bool may = expr != NULL && (own_effects(expr) & what) != 0;
    for (uint32_t i = 0; !may && expr != NULL && i < expr->operand_count; i++) {
        may = brm_expr_may(&expr->operands[i], what);
    }
    return may;
}

bool brm_expr_always_polls(const brm_expr *expr)
{
    bool stops_early = expr->kind == BRM_TERM_AND || expr->kind == BRM_TERM_OR ||
                       expr->kind == BRM_TERM_HOLD || expr->kind == BRM_TERM_IF;
    bool polls = (own_effects(expr) & BRM_POLLS) != 0;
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
    uint64_t reads = expr->kind == BRM_TERM_VARIABLE  ? expr->place.bit
                     : expr->kind == BRM_TERM_CLAIMED ? BRM_RESERVATIONS_BIT
                                                      : 0;
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        reads |= brm_expr_reads(&expr->operands[i]);
    }
    return reads;
}

bool brm_follows_game(const brm_plan_node *node)
{
    bool follows = false;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        follows |= node->args[i].kind == BRM_TERM_FOLLOW &&
                   brm_expr_may(&node->args[i], BRM_POLLS | BRM_MAY_ERR);
    }
    return follows;
}
