// Tests, arguments and durations, worked out for the agent that is being visited.
#ifndef BRM_RUN_EXPR_H
#define BRM_RUN_EXPR_H

#include "run/visit.h"

brm_cell brm_run_expr(brm_lane *lane, const brm_instruction *at);

// The caller sets `call.node`.
static inline brm_cell brm_evaluate(brm_lane *lane, const brm_expr *expr)
{
    const brm_instruction *code = expr->code[lane->is_watched];
    return BRM_USUALLY(code != NULL) ? brm_run_expr(lane, code) : brm_cell_of(&expr->constant);
}
// These set it, and to judge is also to tell a watcher of the result.
static inline brm_cell brm_evaluate_for(brm_lane *lane, brm_node node, const brm_expr *expr)
{
    lane->call.node = node;
    return brm_evaluate(lane, expr);
}
brm_cell brm_judge_watched(brm_lane *lane, brm_node node, const brm_expr *expr);
static inline brm_cell brm_judge(brm_lane *lane, brm_node node, const brm_expr *expr)
{
    return BRM_RARELY(lane->is_watched) ? brm_judge_watched(lane, node, expr)
                                        : brm_evaluate_for(lane, node, expr);
}
// Whether a handler's or an `always` block's `if`, or a `when`, lets it run.
static inline bool brm_admits(brm_lane *lane, brm_node block)
{
    const brm_expr *test = brm_node_of(lane, block)->value;
    return test == NULL || brm_judge(lane, block, test).low != 0;
}
// A node's `value`, or a draw from that up to its `second`.
brm_time brm_draw_duration(brm_lane *lane, brm_node id);
// A node's arguments. They last until the caller puts `value_count` back.
const brm_value *brm_push_values(brm_lane *lane, const brm_expr *exprs, uint32_t count);
static inline const brm_value *brm_push_args(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    lane->call.node = id;
    return node->constants != NULL ? node->constants
                                   : brm_push_values(lane, node->args, node->arg_count);
}
// Has the agent visited, with every guard unsettled, when a cooldown or hold runs out.
void brm_set_alarm(brm_lane *lane, brm_time time);

BRM_INLINE void brm_aim_op(brm_lane *lane, const brm_op *op)
{
    lane->call.context = op->context;
    lane->call.args = op->args;
    lane->call.node = op->node;
}

BRM_INLINE bool brm_asks_true(brm_lane *lane, const brm_op *op)
{
    lane->effects++;
    brm_aim_op(lane, op);
    return op->ask(&lane->call) != op->negated;
}

bool brm_passes_other(brm_lane *lane, const brm_op *op);

BRM_INLINE bool brm_passes(brm_lane *lane, const brm_op *op)
{
    if (op->test == BRM_TEST_CALL) {
        return brm_asks_true(lane, op);
    }
    if (op->test == BRM_TEST_FLAG) {
        return (brm_load_u8(lane->record, op->state) != 0) != op->negated;
    }
    if (op->test == BRM_TEST_POSTS) {
        return (brm_load_u16(lane->record, op->state) != 0) != op->negated;
    }
    return op->test == BRM_TEST_NONE || brm_passes_other(lane, op);
}

#endif
