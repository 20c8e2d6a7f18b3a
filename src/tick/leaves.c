#include "tick/leaves.h"

#include "tick/expr.h"
#include "tick/stop.h"
#include "tick/visit.h"
#include "world/log.h"

void brm_capture_args(brm_thread *thread, brm_node id, uint32_t offset, const brm_value *args)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    for (uint32_t i = 0; node->constants == NULL && i < node->arg_count; i++) {
        if (node->args[i].kind != BRM_TERM_CONSTANT) {
            brm_store_value(thread->record, offset, &args[i]);
            offset += brm_type_size(args[i].type);
        }
    }
}

const brm_value *brm_push_captured(brm_thread *thread, brm_node id, uint32_t offset)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    if (node->constants != NULL) {
        return node->constants;
    }
    brm_value *values = thread->values + thread->value_count;
    thread->value_count += node->arg_count;
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        if (arg->kind == BRM_TERM_CONSTANT) {
            values[i] = arg->constant;
        } else {
            brm_put_cell(&values[i], (brm_type)arg->type,
                         brm_load_cell(brm_field(thread->record, offset), (brm_type)arg->type));
            offset += brm_type_size((brm_type)arg->type);
        }
    }
    return values;
}

static void aim(brm_thread *thread, brm_node id, const brm_value *args, void *state)
{
    thread->call.state = state;
    thread->call.context = brm_node_of(thread, id)->binding->context;
    thread->call.args = args;
    thread->call.node = id;
    thread->effects++;
}

void brm_aim_call(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    aim(thread, id, brm_push_captured(thread, id, node->state + BRM_LEAF_ARGS),
        brm_field(thread->record, node->block));
}

bool brm_can_start(brm_thread *thread, brm_node id, const brm_value *args)
{
    const brm_binding *binding = brm_node_of(thread, id)->binding;
    if (binding->test == NULL) {
        return true;
    }
    memset(thread->block, 0, binding->state.size);
    aim(thread, id, args, thread->block);
    if (binding->test(&thread->call)) {
        return true;
    }
    brm_notify_pair(thread, BRM_NOTICE_DECLINE, id, BRM_NO_NODE);
    return false;
}

BRM_INLINE void begin_run(brm_thread *thread, brm_node id, const brm_value *args)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    uint32_t size = node->binding->state.size;
    brm_record *record = thread->record;
    brm_store_time(record, node->state + BRM_LEAF_WAKE, 0);
    brm_store_u32(record, node->state + BRM_LEAF_TICKET, 0);
    if (node->constants == NULL) {
        brm_capture_args(thread, id, node->state + BRM_LEAF_ARGS, args);
    }
    if (size > 0 && node->binding->test != NULL) {
        memcpy(brm_field(record, node->block), thread->block, size);
    } else if (size > 0) {
        memset(brm_field(record, node->block), 0, size);
    }
}

void brm_begin_run(brm_thread *thread, brm_node id, const brm_value *args)
{
    begin_run(thread, id, args);
    aim(thread, id, args, brm_field(thread->record, brm_node_of(thread, id)->block));
}

void brm_call_stop(brm_thread *thread, brm_node id, brm_stop_reason reason)
{
    const brm_binding *binding = brm_node_of(thread, id)->binding;
    if (binding->stop == NULL) {
        return;
    }
    uint32_t value_count = thread->value_count;
    brm_aim_call(thread, id);
    thread->is_stopping = true;
    binding->stop(&thread->call, reason);
    thread->is_stopping = false;
    thread->value_count = value_count;
}

brm_status brm_checked_status(brm_thread *thread, brm_node node, brm_status status)
{
    if (status == BRM_RUNNING || status == BRM_SUCCESS || status == BRM_FAILURE) {
        return status;
    }
    brm_log_error(thread, node, "`%s` returned %d; return BRM_RUNNING, BRM_SUCCESS or BRM_FAILURE",
                  brm_node_of(thread, node)->clause->name, (int)status);
    return BRM_FAILURE;
}

BRM_INLINE const brm_op *start(brm_thread *thread, const brm_op *op, const brm_value *args)
{
    const brm_binding *binding = brm_node_of(thread, op->node)->binding;
    if (binding->test != NULL && !op->negated && !brm_can_start(thread, op->node, args)) {
        return brm_unless_halted(thread, brm_before(op->node), op->no);
    }
    brm_commit(thread);
    if (BRM_RARELY(thread->is_halted)) {
        return brm_abandon(thread, brm_before(op->node));
    }
    begin_run(thread, op->node, args);
    aim(thread, op->node, args, brm_field(thread->record, op->yes->state));
    if (binding->start != NULL) {
        binding->start(&thread->call);
        if (BRM_RARELY(thread->is_halted)) {
            return brm_abandon(thread, brm_at(op->node));
        }
        aim(thread, op->node, args, brm_field(thread->record, op->yes->state));
    }
    thread->asleep_until = 0;
    brm_status status = binding->update(&thread->call);
    thread->value_count = 0;
    return brm_task_updated(thread, op->yes, status);
}

const brm_op *brm_start_task(brm_thread *thread, const brm_op *op)
{
    const brm_op *next =
        start(thread, op, op->args != NULL ? op->args : brm_push_args(thread, op->node));
    thread->value_count = 0;
    return next;
}

const brm_op *brm_end_run(brm_thread *thread, brm_node node, const brm_op *op, brm_status status)
{
    bool succeeded =
        status == BRM_SUCCESS || brm_checked_status(thread, node, status) == BRM_SUCCESS;
    brm_call_stop(thread, node, succeeded ? BRM_STOP_SUCCEEDED : BRM_STOP_FAILED);
    return brm_unless_halted(thread, brm_before(node), succeeded ? op->yes : op->no);
}

const brm_op *brm_do_action(brm_thread *thread, const brm_op *op)
{
    uint32_t value_count = thread->value_count;
    const brm_value *args = brm_push_args(thread, op->node);
    const brm_op *next = op->no;
    if (op->negated) {
        brm_commit(thread);
    }
    if (!thread->is_halted || thread->block_depth > 0) {
        aim(thread, op->node, args, NULL);
        next = op->ask(&thread->call) ? op->yes : op->no;
    }
    thread->value_count = value_count;
    return brm_unless_halted(thread, brm_before(op->node), next);
}
