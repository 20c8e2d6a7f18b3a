#include "tick/leaves.h"

#include "world/report.h"

const brm_value *brm_kept_args(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    if (node->constants != NULL) {
        return node->constants;
    }
    const char *kept = brm_field(thread->vm.record, brm_args_offset(node));
    for (uint32_t i = 0; i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        if (arg->kind == BRM_TERM_CONSTANT) {
            thread->args[i] = arg->constant;
        } else if (arg->aggregate != NULL) {
            thread->args[i] = brm_view(kept, arg->aggregate);
            kept += arg->aggregate->size;
        } else {
            thread->args[i].type = (brm_type)arg->type;
            brm_copy_as(&thread->args[i].as_vec3, kept, arg->type);
            kept += brm_type_size((brm_type)arg->type);
        }
    }
    return thread->args;
}

void brm_aim_call(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_call *call = &thread->vm.call;
    call->state = brm_field(thread->vm.record, node->block);
    call->context = node->binding->context;
    call->args = brm_kept_args(thread, id);
    call->node = id;
    thread->vm.effects++;
}

static void call_stop(brm_thread *thread, brm_node id, brm_stop_reason reason)
{
    const brm_binding *binding = brm_node_of(thread, id)->binding;
    if (binding->stop != NULL) {
        brm_aim_call(thread, id);
        thread->is_stopping = true;
        binding->stop(&thread->vm.call, reason);
        thread->is_stopping = false;
    }
}

bool brm_end_run(brm_thread *thread, brm_node id, brm_status status)
{
    if (status != BRM_SUCCESS && status != BRM_FAILURE) {
        brm_log_error(thread, id,
                      "`%s` returned %d; return BRM_RUNNING, BRM_SUCCESS or BRM_FAILURE",
                      brm_node_of(thread, id)->clause->name, (int)status);
    }
    call_stop(thread, id, status == BRM_SUCCESS ? BRM_STOP_SUCCEEDED : BRM_STOP_FAILED);
    return status == BRM_SUCCESS && !thread->vm.is_halted;
}

bool brm_ends_well(brm_thread *thread, const brm_op *op)
{
    return brm_end_run(thread, op->node, thread->vm.status);
}

void brm_do_stop_leaf(brm_thread *thread, const brm_op *op)
{
    call_stop(thread, op->node, (brm_stop_reason)thread->stopping.reason);
}

void brm_report_unfilled(brm_thread *thread, const brm_op *op)
{
    const char *name = brm_pointer_at(thread, op, 0);
    const char *slot = brm_node_of(thread, op->node)->clause->name;
    if (*name != '\0') {
        thread->vm.effects++;
        brm_log_error(thread, op->node,
                      "no tree `%.100s` fills the slot `%s`; declare one with `fills %s`", name,
                      slot, slot);
    }
}
