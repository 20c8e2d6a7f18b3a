#include "tick/expr.h"

#include "tick/visit.h"
#include "world/variables.h"

const brm_value *brm_push_values(brm_thread *thread, const brm_expr *exprs, uint32_t count)
{
    brm_value *values = thread->values + thread->value_count;
    thread->value_count += count;
    for (uint32_t i = 0; i < count; i++) {
        brm_put_cell(&values[i], (brm_type)exprs[i].type, brm_evaluate(thread, &exprs[i]));
    }
    return values;
}

void brm_set_alarm(brm_thread *thread, brm_time time)
{
    brm_time alarm = brm_load_time(thread->record, thread->plan->memory);
    if (alarm == 0 || time < alarm) {
        brm_store_time(thread->record, thread->plan->memory, time);
    }
}

brm_cell brm_judge_watched(brm_thread *thread, brm_node node, const brm_expr *expr)
{
    brm_cell cell = brm_evaluate_for(thread, node, expr);
    brm_notify_value(thread, BRM_NOTICE_GUARD, node, NULL,
                     brm_value_of((brm_type)expr->type, cell));
    return cell;
}

static brm_time draw_between(brm_thread *thread, brm_time low, brm_time high)
{
    uint64_t span = (uint64_t)(high - low);
    uint64_t draw = brm_random(&thread->call);
    thread->effects++;
    return low + (brm_time)((span >> 32) * draw + (((span & UINT32_MAX) * draw) >> 32));
}

brm_time brm_draw_duration(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_time time = brm_cell_time(brm_evaluate_for(thread, id, node->value));
    brm_time other =
        node->second != NULL ? brm_cell_time(brm_evaluate(thread, node->second)) : time;
    if (other != time) {
        time = other > time ? draw_between(thread, time, other) : draw_between(thread, other, time);
    }
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_value(thread, BRM_NOTICE_GUARD, id, NULL, brm_duration(time));
    }
    return time;
}

bool brm_passes_other(brm_thread *thread, const brm_op *op)
{
    if (op->test == BRM_TEST_SHARED_FLAG) {
        return brm_read_shared(thread, op->state)->as_bool != op->negated;
    }
    if (op->test == BRM_TEST_CAN_START) {
        memset(thread->block, 0, op->state);
        thread->call.state = thread->block;
        return brm_asks_true(thread, op);
    }
    return (brm_judge(thread, op->node, op->expr).low != 0) != op->negated;
}
