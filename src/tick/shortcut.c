#include "tick/shortcut.h"

#include "tick/choose.h"
#include "tick/control.h"
#include "tick/expr.h"

// Opens the visit as if it had come through every guard above `reached`.
static void catch_up(brm_thread *thread, const brm_op *reached)
{
    if (thread->is_open) {
        thread->wake = BRM_NEVER;
        return;
    }
    brm_open_visit(thread);
    for (const brm_op *guard = reached->outer; guard != NULL; guard = guard->outer) {
        brm_begin_resuming(thread, guard);
        if (guard->code == BRM_GUARD_UTILITY) {
            brm_catch_up_utility(thread, guard);
        } else if (guard->code == BRM_GUARD_CONTROL) {
            brm_clear_turns(thread, guard->node);
        }
    }
}

void brm_engage(brm_thread *thread)
{
    if (!thread->is_open) {
        catch_up(thread, thread->code->resumes[thread->record->pc]);
    }
}

// A write by this visit clears the bit again when the visit closes, if it matters.
static void go_on(brm_thread *thread, const brm_op *op)
{
    brm_run(thread, op);
    thread->record->clean |= BRM_PLAIN_CLEAN;
}

void brm_leave_at_check(brm_thread *thread, const brm_check *check, bool passed, uint32_t effects)
{
    const brm_op *op = check->op;
    if (op->code != BRM_DO_TRY) {
        catch_up(thread, op);
        brm_open_strand(thread, thread->record->pc);
        go_on(thread, check->test == BRM_TEST_NONE ? op
                      : passed                     ? thread->levels[op->level].inner
                               : brm_interrupt(thread, op, BRM_STOP_GUARD, op->no));
        return;
    }
    const brm_op *branch = thread->code->resumes[thread->record->pc]->outer;
    while (branch->level != op->level) {
        branch = branch->outer;
    }
    catch_up(thread, branch);
    brm_open_strand(thread, thread->record->pc);
    brm_begin_seeking(thread, branch, effects);
    go_on(thread, check->test == BRM_TEST_NONE ? op : brm_give_turn(thread, op, passed));
}

// Returns false once it has handed over.
static bool follow_checks(brm_thread *thread, const brm_leg *leg, uint32_t effects)
{
    for (const brm_check *check = leg->checks; check != leg->end; check++) {
        bool is_made = check->test != BRM_TEST_NONE;
        bool passed = is_made && brm_passes(thread, check->op);
        // A can_start that writes a variable opens the visit.
        if (BRM_RARELY(!is_made || (passed != check->op->negated) != check->answer ||
                       thread->is_open)) {
            brm_leave_at_check(thread, check, passed, effects);
            return false;
        }
    }
    return true;
}

brm_time brm_follow_any_leg(brm_thread *thread, const brm_leg *leg)
{
    brm_time next;
    if (leg->clean_bit == 0) {
        brm_time deadline = brm_load_time(thread->record, leg->checks->op->state);
        if (thread->call.now < deadline) {
            return deadline;
        }
        brm_leave_at(thread, leg->checks->op);
        return BRM_HANDED_OVER;
    }
    if (!brm_is_dirty(thread->record, leg->clean_bit)) {
        return BRM_NEVER;
    }
    if (!brm_leg_is_due(thread, leg, &next)) {
        return next;
    }
    uint32_t effects = thread->effects;
    if (!follow_checks(thread, leg, effects)) {
        return BRM_HANDED_OVER;
    }
    brm_mark_guard_clean(thread, leg->clean_bit, effects);
    return brm_is_dirty(thread->record, leg->clean_bit) ? next : BRM_NEVER;
}

void brm_leave_at(brm_thread *thread, const brm_op *op)
{
    catch_up(thread, op);
    brm_open_strand(thread, thread->record->pc);
    go_on(thread, op);
}

void brm_leave_after_update(brm_thread *thread, const brm_op *place, brm_status status)
{
    catch_up(thread, place);
    go_on(thread, brm_task_updated(thread, place, status));
}
