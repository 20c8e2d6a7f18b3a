#include "run/leaves.h"

#include "run/expr.h"
#include "run/log.h"
#include "run/stop.h"
#include "run/visit.h"

void brm_capture_args(brm_lane *lane, brm_node id, uint32_t offset, const brm_value *args)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    for (uint32_t i = 0; node->constants == NULL && i < node->arg_count; i++) {
        if (node->args[i].kind != BRM_TERM_CONSTANT) {
            brm_store_value(lane->record, offset, &args[i]);
            offset += brm_type_size(args[i].type);
        }
    }
}

const brm_value *brm_push_captured(brm_lane *lane, brm_node id, uint32_t offset)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    if (node->constants != NULL) {
        return node->constants;
    }
    brm_value *values = lane->values + lane->value_count;
    lane->value_count += node->arg_count;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        if (arg->kind == BRM_TERM_CONSTANT) {
            values[i] = arg->constant;
        } else {
            brm_put_cell(&values[i], (brm_type)arg->type,
                         brm_load_cell(brm_field(lane->record, offset), (brm_type)arg->type));
            offset += brm_type_size((brm_type)arg->type);
        }
    }
    return values;
}

static void aim(brm_lane *lane, brm_node id, const brm_value *args, void *state)
{
    lane->call.state = state;
    lane->call.context = brm_node_of(lane, id)->binding->context;
    lane->call.args = args;
    lane->call.node = id;
    lane->effects++;
}

void brm_aim_call(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    aim(lane, id, brm_push_captured(lane, id, node->state + BRM_LEAF_ARGS),
        brm_field(lane->record, node->block));
}

bool brm_can_start(brm_lane *lane, brm_node id, const brm_value *args)
{
    const brm_binding *binding = brm_node_of(lane, id)->binding;
    if (binding->test == NULL) {
        return true;
    }
    memset(lane->block, 0, binding->state.size);
    aim(lane, id, args, lane->block);
    if (binding->test(&lane->call)) {
        return true;
    }
    brm_notify_pair(lane, BRM_NOTICE_DECLINE, id, BRM_NO_NODE);
    return false;
}

BRM_INLINE void begin_run(brm_lane *lane, brm_node id, const brm_value *args)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    uint32_t size = node->binding->state.size;
    brm_record *record = lane->record;
    brm_store_time(record, node->state + BRM_LEAF_WAKE, 0);
    brm_store_u32(record, node->state + BRM_LEAF_TICKET, 0);
    if (node->constants == NULL) {
        brm_capture_args(lane, id, node->state + BRM_LEAF_ARGS, args);
    }
    if (size > 0 && node->binding->test != NULL) {
        memcpy(brm_field(record, node->block), lane->block, size);
    } else if (size > 0) {
        memset(brm_field(record, node->block), 0, size);
    }
}

void brm_begin_run(brm_lane *lane, brm_node id, const brm_value *args)
{
    begin_run(lane, id, args);
    aim(lane, id, args, brm_field(lane->record, brm_node_of(lane, id)->block));
}

void brm_call_stop(brm_lane *lane, brm_node id, brm_stop_reason reason)
{
    const brm_binding *binding = brm_node_of(lane, id)->binding;
    if (binding->stop == NULL) {
        return;
    }
    uint32_t value_count = lane->value_count;
    brm_aim_call(lane, id);
    lane->is_stopping = true;
    binding->stop(&lane->call, reason);
    lane->is_stopping = false;
    lane->value_count = value_count;
}

brm_status brm_checked_status(brm_lane *lane, brm_node node, brm_status status)
{
    if (status == BRM_RUNNING || status == BRM_SUCCESS || status == BRM_FAILURE) {
        return status;
    }
    brm_log_error(lane, node, "`%s` returned %d; return BRM_RUNNING, BRM_SUCCESS or BRM_FAILURE",
                  brm_node_of(lane, node)->clause->name, (int)status);
    return BRM_FAILURE;
}

BRM_INLINE const brm_op *start(brm_lane *lane, const brm_op *op, const brm_value *args)
{
    const brm_binding *binding = brm_node_of(lane, op->node)->binding;
    if (binding->test != NULL && !op->negated && !brm_can_start(lane, op->node, args)) {
        return brm_unless_halted(lane, brm_before(op->node), op->no);
    }
    brm_commit(lane);
    if (BRM_RARELY(lane->is_halted)) {
        return brm_abandon(lane, brm_before(op->node));
    }
    begin_run(lane, op->node, args);
    aim(lane, op->node, args, brm_field(lane->record, op->yes->state));
    if (binding->start != NULL) {
        binding->start(&lane->call);
        if (BRM_RARELY(lane->is_halted)) {
            return brm_abandon(lane, brm_at(op->node));
        }
        aim(lane, op->node, args, brm_field(lane->record, op->yes->state));
    }
    lane->asleep_until = 0;
    brm_status status = binding->update(&lane->call);
    lane->value_count = 0;
    return brm_task_updated(lane, op->yes, status);
}

const brm_op *brm_start_task(brm_lane *lane, const brm_op *op)
{
    const brm_op *next =
        start(lane, op, op->args != NULL ? op->args : brm_push_args(lane, op->node));
    lane->value_count = 0;
    return next;
}

const brm_op *brm_end_run(brm_lane *lane, brm_node node, const brm_op *op, brm_status status)
{
    bool succeeded = status == BRM_SUCCESS || brm_checked_status(lane, node, status) == BRM_SUCCESS;
    brm_call_stop(lane, node, succeeded ? BRM_STOP_SUCCEEDED : BRM_STOP_FAILED);
    return brm_unless_halted(lane, brm_before(node), succeeded ? op->yes : op->no);
}

const brm_op *brm_do_action(brm_lane *lane, const brm_op *op)
{
    uint32_t value_count = lane->value_count;
    const brm_value *args = brm_push_args(lane, op->node);
    const brm_op *next = op->no;
    if (op->negated) {
        brm_commit(lane);
    }
    if (!lane->is_halted || lane->block_depth > 0) {
        aim(lane, op->node, args, NULL);
        next = op->ask(&lane->call) ? op->yes : op->no;
    }
    lane->value_count = value_count;
    return brm_unless_halted(lane, brm_before(op->node), next);
}
