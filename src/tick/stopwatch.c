#include "tick/stopwatch.h"

static char *memory_of(const brm_thread *thread, const brm_stopwatch *stopwatch)
{
    return brm_field(thread->vm.record, thread->plan->memory + stopwatch->memory);
}

void brm_update_stopwatch(brm_thread *thread, const brm_op *op)
{
    bool is_true = *brm_operand_at(thread, op, 0) != 0;
    char *memory = brm_operand_at(thread, op, 1);
    bool has_changed = is_true != (memory[BRM_STOPWATCH_PHASE] == BRM_IS_TRUE);
    if (op->operands[2] != 0 ? is_true : has_changed) {
        brm_put_time_at(memory + BRM_STOPWATCH_SINCE, thread->vm.call.now);
    }
    if (has_changed) {
        memory[BRM_STOPWATCH_PHASE] = is_true ? BRM_IS_TRUE : BRM_WAS_TRUE;
        thread->vm.effects++;
    }
}

void brm_restart_stopwatches(brm_thread *thread, const brm_stopwatch *first)
{
    for (const brm_stopwatch *each = first; each != NULL; each = each->next) {
        memory_of(thread, each)[BRM_STOPWATCH_PHASE] = BRM_WAS_TRUE;
        brm_put_time_at(memory_of(thread, each) + BRM_STOPWATCH_SINCE, thread->vm.call.now);
    }
}

// Of a `sustained`, how long it has been true. Of the others, how long it has been false.
static brm_time reading_of(const brm_thread *thread, const brm_expr *expr)
{
    const char *memory = memory_of(thread, expr->stopwatch);
    brm_time time = thread->vm.call.now - brm_time_at(memory + BRM_STOPWATCH_SINCE);
    if ((memory[BRM_STOPWATCH_PHASE] == BRM_IS_TRUE) != (expr->kind == BRM_TERM_SUSTAINED)) {
        return 0;
    }
    return memory[BRM_STOPWATCH_PHASE] != BRM_NEVER_TRUE && time < BRM_TIME_MAX ? time
                                                                                : BRM_TIME_MAX;
}

void brm_read_stopwatch(brm_thread *thread, const brm_op *op)
{
    const brm_expr *expr = brm_pointer_at(thread, op, 2);
    brm_value *result = brm_register_at(thread, op, 0);
    char phase = memory_of(thread, expr->stopwatch)[BRM_STOPWATCH_PHASE];
    brm_time time = reading_of(thread, expr);
    brm_time left = brm_time_at(brm_operand_at(thread, op, 1)) - time;
    bool is_counting =
        left > 0 && phase == (expr->kind == BRM_TERM_SUSTAINED ? BRM_IS_TRUE : BRM_WAS_TRUE);
    thread->vm.effects += expr->kind == BRM_TERM_SINCE || expr->stopwatch->is_sampled;
    if (is_counting) {
        brm_set_alarm(brm_field(thread->vm.record, thread->plan->memory),
                      brm_deadline(&thread->vm, left));
    }
    *result = expr->kind == BRM_TERM_SINCE
                  ? brm_duration(time)
                  : brm_bool(expr->kind == BRM_TERM_WITHIN ? phase == BRM_IS_TRUE || is_counting
                                                           : phase == BRM_IS_TRUE && !is_counting);
}

void brm_tell_stopwatch(brm_thread *thread, const brm_op *op)
{
    const brm_expr *expr = brm_pointer_at(thread, op, 2);
    brm_notify_value(thread, BRM_NOTICE_READ, op->node, expr->stopwatch->name,
                     brm_duration(reading_of(thread, expr)));
}
