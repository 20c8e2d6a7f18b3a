// Most visits change nothing: every rival refuses as it did, every guard holds, and the task runs
// on. The shortcut asks just what a full visit would, in the same order, and keeps none of its
// books. At the first surprise it catches up with them and hands over, so nothing is asked twice.
//
// It is for an agent that has had no write or event since its last full visit.
#ifndef BRM_TICK_SHORTCUT_H
#define BRM_TICK_SHORTCUT_H

#include "tick/leaves.h"

// Each goes on with a full visit, and leaves it open. This one is for a check that was not made, or
// whose test has just `passed` or not, in a leg that began when the count was `effects`.
void brm_leave_at_check(brm_thread *thread, const brm_check *check, bool passed, uint32_t effects);
void brm_leave_at(brm_thread *thread, const brm_op *op);
void brm_leave_after_update(brm_thread *thread, const brm_op *place, brm_status status);

// Whether a leg is due now. `*next` gets when it next is.
BRM_INLINE bool brm_leg_is_due(brm_thread *thread, const brm_leg *leg, brm_time *next)
{
    *next = 0;
    if (leg->period == 0) {
        return true;
    }
    brm_time since = brm_thread_since_beat(thread, thread->call.now, leg->period);
    *next = thread->call.now - since + leg->period;
    return since < thread->beat_gap;
}

#define BRM_HANDED_OVER ((brm_time)-1)

// Returns when the leg next needs a visit, or BRM_HANDED_OVER.
brm_time brm_follow_any_leg(brm_thread *thread, const brm_leg *leg);

BRM_INLINE brm_time brm_follow_calls(brm_thread *thread, const brm_leg *leg, bool counts)
{
    brm_time next;
    if (BRM_USUALLY(brm_leg_is_due(thread, leg, &next))) {
        const brm_check *check = leg->checks;
        const brm_check *end = leg->end;
        thread->effects += counts;
        do {
            brm_aim_op(thread, check->op);
            if (BRM_RARELY(check->op->ask(&thread->call) != check->answer)) {
                brm_leave_at_check(thread, check, check->answer == check->op->negated,
                                   thread->effects - 1);
                return BRM_HANDED_OVER;
            }
        } while (++check != end);
    }
    return next;
}

// Each of these returns false once it has handed over. Calls are counted as effects only if it
// `counts`, which a budget needs.
BRM_INLINE bool brm_follow_route(brm_thread *thread, const brm_leg *leg, bool counts,
                                 brm_time *wake)
{
    for (*wake = BRM_NEVER; leg->checks != NULL; leg++) {
        brm_time next = BRM_USUALLY(leg->only_calls) ? brm_follow_calls(thread, leg, counts)
                                                     : brm_follow_any_leg(thread, leg);
        if (next == BRM_HANDED_OVER) {
            return false;
        }
        *wake = next < *wake ? next : *wake;
    }
    return true;
}

// Calls the update of a task whose guards have let the visit through.
BRM_INLINE bool brm_update_in_shortcut(brm_thread *thread, brm_record *record, const brm_op *place)
{
    brm_aim_at_task(thread, record, place);
    thread->asleep_until = 0;
    brm_status status = place->update(&thread->call);
    if (BRM_RARELY(status != BRM_RUNNING || thread->is_open)) {
        brm_leave_after_update(thread, place, status);
        return false;
    }
    return true;
}

// After the route. Finds `*wake` and `*is_quick`, as a full visit does the thread's.
BRM_INLINE bool brm_follow_place(brm_thread *thread, brm_record *record, const brm_op *place,
                                 bool counts, brm_time *wake, bool *is_quick)
{
    *is_quick = false;
    bool is_task = place->code == BRM_RESUME_TASK;
    brm_time own =
        is_task || place->code == BRM_RESUME_WAIT ? brm_load_time(record, place->wake) : BRM_NEVER;
    if (BRM_RARELY(thread->is_open || own < 0 || (!is_task && own <= thread->call.now))) {
        brm_leave_at(thread, place);
        return false;
    }
    if (own <= thread->call.now) {
        thread->effects += counts;
        if (!brm_update_in_shortcut(thread, record, place)) {
            return false;
        }
        own = thread->asleep_until;
        if (own <= thread->call.now) {
            *is_quick = true;
            return true;
        }
        brm_store_time(record, place->wake, own);
    }
    *wake = own < *wake ? own : *wake;
    return true;
}

#endif
