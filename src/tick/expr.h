// Tests, arguments and durations, worked out for the agent that is being visited.
#ifndef BRM_TICK_EXPR_H
#define BRM_TICK_EXPR_H

#include "tick/visit.h"

brm_cell brm_run_expr(brm_thread *thread, const brm_instruction *at);

// The caller sets `call.node`.
static inline brm_cell brm_evaluate(brm_thread *thread, const brm_expr *expr)
{
    const brm_instruction *code = expr->code[thread->is_watched];
    return BRM_USUALLY(code != NULL) ? brm_run_expr(thread, code) : brm_cell_of(&expr->constant);
}
// These set it, and to judge is also to tell a watcher of the result.
static inline brm_cell brm_evaluate_for(brm_thread *thread, brm_node node, const brm_expr *expr)
{
    thread->call.node = node;
    return brm_evaluate(thread, expr);
}
brm_cell brm_judge_watched(brm_thread *thread, brm_node node, const brm_expr *expr);
static inline brm_cell brm_judge(brm_thread *thread, brm_node node, const brm_expr *expr)
{
    return BRM_RARELY(thread->is_watched) ? brm_judge_watched(thread, node, expr)
                                          : brm_evaluate_for(thread, node, expr);
}
// Whether a handler's or an `always` block's `if`, or a `when`, lets it run.
static inline bool brm_admits(brm_thread *thread, brm_node block)
{
    const brm_expr *test = brm_node_of(thread, block)->value;
    return test == NULL || brm_judge(thread, block, test).low != 0;
}
// A node's `value`, or a draw from that up to its `second`.
brm_time brm_draw_duration(brm_thread *thread, brm_node id);
// A node's arguments. They last until the caller puts `value_count` back.
const brm_value *brm_push_values(brm_thread *thread, const brm_expr *exprs, uint32_t count);
static inline const brm_value *brm_push_args(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    thread->call.node = id;
    return node->constants != NULL ? node->constants
                                   : brm_push_values(thread, node->args, node->arg_count);
}
// Has the agent visited, with every guard unsettled, when a cooldown or hold runs out.
void brm_set_alarm(brm_thread *thread, brm_time time);

BRM_INLINE void brm_aim_op(brm_thread *thread, const brm_op *op)
{
    thread->call.context = op->context;
    thread->call.args = op->args;
    thread->call.node = op->node;
}

BRM_INLINE bool brm_asks_true(brm_thread *thread, const brm_op *op)
{
    thread->effects++;
    brm_aim_op(thread, op);
    return op->ask(&thread->call) != op->negated;
}

bool brm_passes_other(brm_thread *thread, const brm_op *op);

BRM_INLINE bool brm_passes(brm_thread *thread, const brm_op *op)
{
    if (op->test == BRM_TEST_CALL) {
        return brm_asks_true(thread, op);
    }
    if (op->test == BRM_TEST_FLAG) {
        return (brm_load_u8(thread->record, op->state) != 0) != op->negated;
    }
    if (op->test == BRM_TEST_POSTS) {
        return (brm_load_u16(thread->record, op->state) != 0) != op->negated;
    }
    return op->test == BRM_TEST_NONE || brm_passes_other(thread, op);
}

#endif
