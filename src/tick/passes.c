#include "tick/passes.h"

#include "tick/choose.h"
#include "tick/listeners.h"
#include "tick/visit.h"

// The status of such an agent's root is not worked out from the beat, so it sleeps through none.
#define UNSTEADY_FLAGS (BRM_AGENT_HAS_POSTS | BRM_AGENT_SLOWED)

static bool pass_was_idle(const brm_thread *thread, const brm_op *place)
{
    return thread->pass == place && thread->effects == thread->pass_effects;
}

const brm_op *brm_loop_again(brm_thread *thread, const brm_op *op)
{
    if (brm_node_of(thread, op->node)->value == NULL) {
        return pass_was_idle(thread, op->yes) ? brm_rest(thread, op->yes)
                                              : brm_pause_at(thread, op->yes);
    }
    int32_t passes_left = brm_load_int(thread->record, op->state);
    if (passes_left <= 1) {
        return op->no;
    }
    thread->effects++;
    brm_store_int(thread->record, op->state, passes_left - 1);
    return brm_pause_at(thread, op->yes);
}

const brm_op *brm_resume_start(brm_thread *thread, const brm_op *op)
{
    brm_time first_step = brm_first_step(thread);
    if (thread->call.now >= first_step) {
        return op->yes;
    }
    brm_wake_by(thread, first_step);
    return brm_rest(thread, op);
}

const brm_op *brm_begin_root(brm_thread *thread, const brm_op *op)
{
    if (op->node == thread->plan->root) {
        thread->entered_root = true;
        brm_set_flags(thread->record, BRM_AGENT_STATUS | BRM_AGENT_GATED | BRM_AGENT_JUST_ENDED,
                      BRM_RUNNING);
    }
    return op->yes;
}

// `op` is a root's RESUME, whose `node` is its child.
const brm_op *brm_resume_root(brm_thread *thread, const brm_op *op)
{
    brm_record *record = thread->record;
    const brm_plan_node *child = brm_node_of(thread, op->node);
    if (child->parent == thread->plan->root) {
        brm_set_flags(record, BRM_AGENT_JUST_ENDED, 0);
        if (thread->plan->symbol->is_once) {
            brm_set_flags(record, thread->is_further_pass ? 0 : BRM_AGENT_STATUS, BRM_READY);
            return brm_rest(thread, op);
        }
        if ((record->flags & BRM_AGENT_GATED) != 0 && !thread->is_further_pass &&
            !brm_on_beat(thread, child->clause->period) && !brm_holds_on(thread, op->node)) {
            if (brm_is_dirty(record, brm_node_of(thread, child->parent)->clean_bit) ||
                (record->flags & UNSTEADY_FLAGS) != 0) {
                brm_wake_on_beat(thread, child->clause->period);
            }
            return brm_rest(thread, op);
        }
    }
    thread->pass = op;
    thread->pass_effects = thread->effects;
    return op->yes;
}

const brm_op *brm_end_root(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *child = brm_node_of(thread, op->node + 1);
    bool is_idle = pass_was_idle(thread, op->yes);
    if (op->node != thread->plan->root) {
        return is_idle ? brm_rest(thread, op->yes) : brm_pause_at(thread, op->yes);
    }
    brm_set_flags(thread->record, BRM_AGENT_STATUS, op->status);
    brm_time period = child->clause->period;
    bool is_gated = thread->entered_root && period > 0 && !thread->plan->symbol->is_once &&
                    (child->kind == BRM_CLAUSE_PRIORITY || child->kind == BRM_CLAUSE_UTILITY);
    if (!is_gated) {
        return is_idle ? brm_rest(thread, op->yes) : brm_pause_at(thread, op->yes);
    }
    brm_set_flags(thread->record, 0, BRM_AGENT_GATED);
    brm_clear_clean(thread, op->clean_bit);
    if (is_idle) {
        brm_mark_guard_clean(thread, op->clean_bit, thread->effects);
    }
    if (brm_is_dirty(thread->record, op->clean_bit)) {
        brm_wake_on_beat(thread, period);
    }
    // Its status is worked out from the beat. Where that would be wrong, a flag says so for a step.
    if ((thread->record->flags & UNSTEADY_FLAGS) != 0 || thread->beat_gap == BRM_NEVER ||
        !brm_on_beat(thread, period)) {
        brm_set_flags(thread->record, 0, BRM_AGENT_JUST_ENDED);
        brm_stay_awake(thread);
    }
    return brm_rest(thread, op->yes);
}
