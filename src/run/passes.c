#include "run/passes.h"

#include "run/choose.h"
#include "run/listeners.h"
#include "run/visit.h"

// The status of such an agent's root is not worked out from the beat, so it sleeps through none.
#define UNSTEADY_FLAGS (BRM_AGENT_HAS_POSTS | BRM_AGENT_SLOWED)

static bool pass_was_idle(const brm_lane *lane, const brm_op *place)
{
    return lane->pass == place && lane->effects == lane->pass_effects;
}

const brm_op *brm_loop_again(brm_lane *lane, const brm_op *op)
{
    if (brm_node_of(lane, op->node)->value == NULL) {
        return pass_was_idle(lane, op->yes) ? brm_rest(lane, op->yes) : brm_pause_at(lane, op->yes);
    }
    int32_t passes_left = brm_load_int(lane->record, op->state);
    if (passes_left <= 1) {
        return op->no;
    }
    lane->effects++;
    brm_store_int(lane->record, op->state, passes_left - 1);
    return brm_pause_at(lane, op->yes);
}

const brm_op *brm_resume_start(brm_lane *lane, const brm_op *op)
{
    brm_time first_step = brm_first_step(lane);
    if (lane->call.now >= first_step) {
        return op->yes;
    }
    brm_wake_by(lane, first_step);
    return brm_rest(lane, op);
}

const brm_op *brm_begin_root(brm_lane *lane, const brm_op *op)
{
    if (op->node == lane->plan->root) {
        lane->entered_root = true;
        brm_set_flags(lane->record, BRM_AGENT_STATUS | BRM_AGENT_GATED | BRM_AGENT_JUST_ENDED,
                      BRM_RUNNING);
    }
    return op->yes;
}

// `op` is a root's RESUME, whose `node` is its child.
const brm_op *brm_resume_root(brm_lane *lane, const brm_op *op)
{
    brm_record *record = lane->record;
    const brm_plan_node *child = brm_node_of(lane, op->node);
    if (child->parent == lane->plan->root) {
        brm_set_flags(record, BRM_AGENT_JUST_ENDED, 0);
        if (lane->plan->symbol->is_once) {
            brm_set_flags(record, lane->is_further_pass ? 0 : BRM_AGENT_STATUS, BRM_READY);
            return brm_rest(lane, op);
        }
        if ((record->flags & BRM_AGENT_GATED) != 0 && !lane->is_further_pass &&
            !brm_on_beat(lane, child->clause->period) && !brm_holds_on(lane, op->node)) {
            if (brm_is_unsettled(record, brm_node_of(lane, child->parent)->settled_bit) ||
                (record->flags & UNSTEADY_FLAGS) != 0) {
                brm_wake_on_beat(lane, child->clause->period);
            }
            return brm_rest(lane, op);
        }
    }
    lane->pass = op;
    lane->pass_effects = lane->effects;
    return op->yes;
}

const brm_op *brm_end_root(brm_lane *lane, const brm_op *op)
{
    const brm_plan_node *child = brm_node_of(lane, op->node + 1);
    bool is_idle = pass_was_idle(lane, op->yes);
    if (op->node != lane->plan->root) {
        return is_idle ? brm_rest(lane, op->yes) : brm_pause_at(lane, op->yes);
    }
    brm_set_flags(lane->record, BRM_AGENT_STATUS, op->status);
    brm_time period = child->clause->period;
    bool is_gated = lane->entered_root && period > 0 && !lane->plan->symbol->is_once &&
                    (child->kind == BRM_CLAUSE_PRIORITY || child->kind == BRM_CLAUSE_UTILITY);
    if (!is_gated) {
        return is_idle ? brm_rest(lane, op->yes) : brm_pause_at(lane, op->yes);
    }
    brm_set_flags(lane->record, 0, BRM_AGENT_GATED);
    brm_clear_settled(lane, op->settled_bit);
    if (is_idle) {
        brm_settle_if_pure(lane, op->settled_bit, lane->effects);
    }
    if (brm_is_unsettled(lane->record, op->settled_bit)) {
        brm_wake_on_beat(lane, period);
    }
    // Its status is worked out from the beat. Where that would be wrong, a flag says so for a step.
    if ((lane->record->flags & UNSTEADY_FLAGS) != 0 || lane->beat_gap == BRM_NEVER ||
        !brm_on_beat(lane, period)) {
        brm_set_flags(lane->record, 0, BRM_AGENT_JUST_ENDED);
        brm_stay_awake(lane);
    }
    return brm_rest(lane, op->yes);
}
