// `within`, `sustained` and `since`.
#include "emit/emit.h"

#include "tick/always.h"
#include "tick/stopwatch.h"

static void emit_update(brm_emitter *e, const brm_stopwatch *stopwatch, bool times_from_truth,
                        uint32_t reg)
{
    brm_operand truth = brm_emit_operand(e, stopwatch->test, reg);
    EMIT(e, HELPER, truth, brm_in_record(e->plan->memory + stopwatch->memory),
         brm_number(times_from_truth), .helper = brm_update_stopwatch);
}

void brm_emit_stopwatch(brm_emitter *e, const brm_expr *expr, uint32_t reg)
{
    if (expr->stopwatch->event == NULL) {
        emit_update(e, expr->stopwatch,
                    expr->stopwatch->is_sampled && expr->kind != BRM_TERM_SUSTAINED, reg);
    }
    brm_operand time = brm_emit_operand(e, &expr->operands[1], reg);
    brm_operand pointer = brm_pointer_operand(&e->as, expr);
    EMIT(e, HELPER, brm_in_register(reg), time, pointer, .helper = brm_read_stopwatch);
    if (brm_tells_reads(e)) {
        EMIT(e, HELPER, .c = pointer, .helper = brm_tell_stopwatch);
    }
}

// One that may report an error is treated as asking the game, so that it does so whether the agent
// sleeps or not.
void brm_emit_stopwatch_routine(brm_emitter *e)
{
    if (e->plan->stopwatches == NULL) {
        return;
    }
    brm_label start = brm_new_label(e);
    brm_link_label(&e->as, &e->code.stopwatches, start);
    brm_here(e, start);
    e->is_quiet = true;
    for (const brm_stopwatch *each = e->plan->stopwatches; each != NULL; each = each->next) {
        brm_label next = brm_new_label(e);
        bool polls = brm_expr_may(each->test, BRM_POLLS | BRM_MAY_ERR);
        e->as.node = each->node;
        e->scratch = e->scratch_floor;
        if (polls) {
            EMIT(e, HELPER, brm_constant(&e->as, brm_duration(each->period)),
                 .helper = brm_await_beat);
        }
        if (polls && each->period > 0) {
            JUMP_UNLESS(e, next, ON_BEAT, .period = each->period);
        }
        emit_update(e, each, false, 0);
        brm_here(e, next);
    }
    e->is_quiet = false;
    EMIT(e, END);
}
