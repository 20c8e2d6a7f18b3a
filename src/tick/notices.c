#include "tick/notices.h"

#include "tick/graph.h"

static brm_notice *notify(brm_thread *thread, brm_notice_kind kind, brm_node node)
{
    return brm_notify(thread, thread->vm.call.agent.index, kind, node);
}

void brm_tell_plainly(brm_thread *thread, const brm_op *op)
{
    notify(thread, (brm_notice_kind)op->operands[0], op->node);
}

void brm_tell_status(brm_thread *thread, const brm_op *op)
{
    brm_status status = (brm_status)op->operands[0];
    brm_notice *notice =
        notify(thread, status == BRM_READY ? BRM_NOTICE_ENTER : BRM_NOTICE_RESULT, op->node);
    if (notice != NULL) {
        notice->status = status;
    }
    const brm_op *challenge = thread->vm.challenge;
    if (challenge != NULL && brm_node_of(thread, op->node)->parent == challenge->node) {
        thread->rival = op->node;
    }
}

void brm_tell_value(brm_thread *thread, const brm_op *op)
{
    brm_notify_value(thread, BRM_NOTICE_GUARD, op->node, NULL,
                     brm_value_in(thread, op, 0, op->operands[1]));
}

void brm_tell_read(brm_thread *thread, const brm_op *op)
{
    const brm_expr *expr = brm_pointer_at(thread, op, 1);
    brm_value value = brm_value_in(thread, op, 0, expr->type);
    uint32_t index = thread->vm.call.agent.index;
    if (expr->kind == BRM_TERM_CLAIMED) {
        brm_notify_value(thread, BRM_NOTICE_READ, op->node, "claimed", value);
        return;
    }
    if (expr->kind != BRM_TERM_VARIABLE) {
        const brm_decl *decl = &expr->call.symbol->decl;
        brm_notify_named(thread, index, BRM_NOTICE_READ, op->node, decl->name, decl->enumeration,
                         value);
        return;
    }
    const brm_variable *variable = expr->place.variable;
    brm_notify_named(thread, index, BRM_NOTICE_READ, op->node, variable->info.name,
                     variable->info.enumeration,
                     variable->storage == BRM_STORED_TAG ? brm_bool(value.as_int != 0) : value);
}

void brm_tell_cooldown(brm_thread *thread, const brm_op *op)
{
    brm_time opens = brm_time_at(brm_operand_at(thread, op, 0));
    brm_notify_value(thread, BRM_NOTICE_GUARD, op->node, NULL,
                     brm_duration(opens == BRM_NEVER ? BRM_TIME_MAX : opens - thread->vm.call.now));
}

void brm_tell_evaluation(brm_thread *thread, const brm_op *op)
{
    brm_pc pc = brm_u32_at(brm_operand_at(thread, op, 0));
    brm_notify_pair(thread, BRM_NOTICE_EVALUATE, op->node,
                    brm_child_toward(thread->plan, op->node, brm_pc_node(pc)));
}

void brm_tell_stop(brm_thread *thread, const brm_op *op)
{
    brm_notice *notice = notify(thread, BRM_NOTICE_STOP, op->node);
    if (notice != NULL) {
        notice->reason = (brm_stop_reason)thread->stopping.reason;
        notice->other = thread->stopping.by;
    }
}

void brm_tell_transition(brm_thread *thread, const brm_op *op)
{
    brm_notify_pair(thread, BRM_NOTICE_TRANSITION, op->node,
                    op->operands[0] != 0 ? brm_live_state(thread) : BRM_NO_NODE);
}

void brm_tell_forced(brm_thread *thread, brm_node node, brm_status result)
{
    brm_notice *notice = notify(thread, BRM_NOTICE_FORCE, node);
    if (notice != NULL) {
        notice->status = result;
    }
}

bool brm_is_forced(brm_thread *thread, const brm_op *op)
{
    const brm_core *core = thread->core;
    brm_agent agent = thread->vm.call.agent;
    for (size_t i = 0; i < core->forced_count; i++) {
        const brm_forced *forced = &core->forced[i];
        if (forced->node == op->node && forced->result == (brm_status)op->operands[0] &&
            forced->agent.index == agent.index && forced->agent.generation == agent.generation &&
            forced->tree == thread->vm.record->tree && forced->reload_count == core->reload_count) {
            thread->vm.effects++; // or the guards above would be skipped after it is freed
            brm_tell_forced(thread, op->node, forced->result);
            return true;
        }
    }
    return false;
}
