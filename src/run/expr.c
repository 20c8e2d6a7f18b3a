#include "run/expr.h"

#include "run/variables.h"
#include "run/visit.h"

const brm_value *brm_push_values(brm_lane *lane, const brm_expr *exprs, uint32_t count)
{
    brm_value *values = lane->values + lane->value_count;
    lane->value_count += count;
    for (uint32_t i = 0; i < count; i++) {
        brm_put_cell(&values[i], (brm_type)exprs[i].type, brm_evaluate(lane, &exprs[i]));
    }
    return values;
}

void brm_set_alarm(brm_lane *lane, brm_time time)
{
    brm_time alarm = brm_load_time(lane->record, lane->plan->memory);
    if (alarm == 0 || time < alarm) {
        brm_store_time(lane->record, lane->plan->memory, time);
    }
}

brm_cell brm_judge_watched(brm_lane *lane, brm_node node, const brm_expr *expr)
{
    brm_cell cell = brm_evaluate_for(lane, node, expr);
    brm_notify_value(lane, BRM_NOTICE_GUARD, node, NULL, brm_value_of((brm_type)expr->type, cell));
    return cell;
}

static brm_time draw_between(brm_lane *lane, brm_time low, brm_time high)
{
    uint64_t span = (uint64_t)(high - low);
    uint64_t draw = brm_random(&lane->call);
    lane->effects++;
    return low + (brm_time)((span >> 32) * draw + (((span & UINT32_MAX) * draw) >> 32));
}

brm_time brm_draw_duration(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    brm_time time = brm_cell_time(brm_evaluate_for(lane, id, node->value));
    brm_time other = node->second != NULL ? brm_cell_time(brm_evaluate(lane, node->second)) : time;
    if (other != time) {
        time = other > time ? draw_between(lane, time, other) : draw_between(lane, other, time);
    }
    if (BRM_RARELY(lane->is_watched)) {
        brm_notify_value(lane, BRM_NOTICE_GUARD, id, NULL, brm_duration(time));
    }
    return time;
}

bool brm_passes_other(brm_lane *lane, const brm_op *op)
{
    if (op->test == BRM_TEST_SHARED_FLAG) {
        return brm_read_shared(lane, op->state)->as_bool != op->negated;
    }
    if (op->test == BRM_TEST_CAN_START) {
        memset(lane->block, 0, op->state);
        lane->call.state = lane->block;
        return brm_asks_true(lane, op);
    }
    return (brm_judge(lane, op->node, op->expr).low != 0) != op->negated;
}
