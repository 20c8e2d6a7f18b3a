#include "tick/routines.h"

#include "tick/expr.h"
#include "tick/interpret.h"
#include "tick/running.h"
#include "tick/stop.h"

brm_cell brm_evaluate(brm_thread *thread, const brm_expr *expr)
{
    const brm_op *routine = expr->routines[thread->is_watched];
    if (routine != NULL) {
        brm_interpret(&thread->vm, routine);
        return brm_cell_of(thread->vm.registers);
    }
    return expr->kind == BRM_TERM_CONSTANT
               ? brm_cell_of(&expr->constant)
               : brm_load_cell(brm_field(thread->vm.record, expr->place.offset),
                               (brm_type)expr->type);
}

void brm_evaluate_into(brm_thread *thread, const brm_expr *expr, uint32_t offset)
{
    brm_value value = brm_value_of((brm_type)expr->type, brm_evaluate(thread, expr));
    brm_store_at(brm_field(thread->vm.record, offset), &value);
}

brm_time brm_draw_deadline(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_time time = brm_cell_time(brm_evaluate(thread, node->value));
    if (node->second != NULL) {
        time = brm_draw_between(thread, time, brm_cell_time(brm_evaluate(thread, node->second)));
    }
    brm_notify_value(thread, BRM_NOTICE_GUARD, id, NULL, brm_duration(time));
    return brm_deadline(&thread->vm, time);
}

void brm_bind_locals(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    for (uint32_t i = 0; i < node->local_count; i++) {
        brm_evaluate_into(thread, &node->locals[i].value, node->locals[i].place.offset);
    }
}

void brm_stop_strand(brm_thread *thread, brm_stopping how)
{
    thread->stopping = how;
    brm_interpret(&thread->vm, thread->vm.code->stop);
}

void brm_stop_nodes(brm_thread *thread, brm_node top, brm_stop_reason reason)
{
    const brm_plan_node *node = brm_node_of(thread, top);
    brm_pc pc = brm_load_u32(thread->vm.record, node->strand);
    if (brm_rests_within(thread->plan, pc, top)) {
        brm_stop_strand(thread, (brm_stopping){.pc = pc, node->parent, reason, BRM_NO_NODE});
        brm_forget_cooldowns(thread, top, node->end);
    }
}
