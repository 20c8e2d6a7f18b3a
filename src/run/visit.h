// One agent's turn in a step. visit.c runs the instructions, and other files each give meaning to
// some of them. A function that returns an instruction returns the one to run next.
#ifndef BRM_RUN_VISIT_H
#define BRM_RUN_VISIT_H

#include "run/beat.h"
#include "run/commands.h"

#define BRM_MAX_TRANSITIONS 64 // of one agent, in one pass

static inline const brm_plan_node *brm_node_of(const brm_lane *lane, brm_node id)
{
    return &lane->plan->nodes[id];
}

static inline void brm_wake_by(brm_lane *lane, brm_time time)
{
    lane->wake = time < lane->wake ? time : lane->wake;
}

static inline void brm_stay_awake(brm_lane *lane)
{
    lane->wake = 0;
}

// When a duration that starts now runs out.
static inline brm_time brm_deadline(const brm_lane *lane, brm_time duration)
{
    if (duration >= BRM_TIME_MAX) {
        return BRM_NEVER;
    }
    return lane->call.now + (duration > 0 ? duration : 0);
}

BRM_INLINE brm_time brm_lane_since_beat(brm_lane *lane, brm_time now, brm_time period)
{
    if (BRM_RARELY(period != lane->known_period || now != lane->known_now)) {
        lane->known_period = period;
        lane->known_now = now;
        lane->remainder = brm_remainder(now, period);
    }
    return brm_since_phase(lane->remainder, period, lane->record->phase);
}

static inline bool brm_on_beat(brm_lane *lane, brm_time period)
{
    return period == 0 || brm_lane_since_beat(lane, lane->beat_now, period) < lane->beat_gap;
}

static inline void brm_wake_on_beat(brm_lane *lane, brm_time period)
{
    lane->awaits_beat = true;
    brm_wake_by(lane, period == 0 ? 0
                                  : lane->beat_now -
                                        brm_lane_since_beat(lane, lane->beat_now, period) + period);
}

static inline bool brm_is_unsettled(const brm_record *record, uint16_t settled_bit)
{
    return (settled_bit & ~record->settled) != 0;
}

static inline void brm_clear_settled(brm_lane *lane, uint16_t settled_bit)
{
    lane->record->settled &= (uint16_t)~settled_bit;
}

// Settles a guard if nothing has had an effect since the count was `effects`.
static inline void brm_settle_if_pure(brm_lane *lane, uint16_t settled_bit, uint32_t effects)
{
    if (lane->effects == effects) {
        lane->record->settled |= settled_bit & (uint16_t)~BRM_NEVER_SETTLED;
    }
}

BRM_INLINE void brm_open_visit(brm_lane *lane)
{
    lane->is_open = true;
    lane->is_quick = false;
    lane->is_halted = false;
    lane->awaits_beat = false;
    lane->entered_root = false;
    lane->transitions = 0;
    lane->written = 0;
    lane->wake = BRM_NEVER;
    lane->beat_now = lane->call.now;
    lane->pass = NULL;
    lane->last_overlay = 0;
}

// Links the guards above a place from the outside in, and returns the outermost.
BRM_INLINE const brm_op *brm_open_strand(brm_lane *lane, brm_pc pc)
{
    const brm_op *op = lane->code->resumes[pc];
    for (const brm_op *guard = op->outer; guard != NULL; guard = guard->outer) {
        lane->levels[guard->level].inner = op;
        op = guard;
    }
    return op;
}

const brm_op *brm_task_updated(brm_lane *lane, const brm_op *op, brm_status status);
// Stops the child of a guard, and goes to `next`.
const brm_op *brm_interrupt(brm_lane *lane, const brm_op *guard, brm_stop_reason reason,
                            const brm_op *next);
// Runs instructions up to an END.
void brm_run(brm_lane *lane, const brm_op *op);
// Runs a handler or an `always`.
void brm_run_block(brm_lane *lane, brm_node block);
// Sets the parameters and locals of a call or root.
void brm_bind_locals(brm_lane *lane, brm_node id);
const brm_op *brm_rest(brm_lane *lane, const brm_op *place);
const brm_op *brm_pause_at(brm_lane *lane, const brm_op *place);

static inline brm_time brm_first_step(const brm_lane *lane)
{
    return brm_load_time(lane->record, lane->plan->layout->size);
}

// Turns a shortcut into a full visit, before a leaf does what its guards might mind.
void brm_engage(brm_lane *lane);

// Has the lane begin no other visit in this step, for want of memory.
static inline void brm_starve(brm_lane *lane)
{
    lane->is_starved = true;
    if (lane->record != NULL) {
        brm_engage(lane); // only a full visit looks
    }
}

// An instruction that ends the visit where it is.
const brm_op *brm_end_of_visit(void);

#endif
