// One agent's turn in a step. visit.c runs the instructions, and other files each give meaning to
// some of them. A function that returns an instruction returns the one to run next.
#ifndef BRM_TICK_VISIT_H
#define BRM_TICK_VISIT_H

#include "tick/beat.h"
#include "world/commands.h"

#define BRM_MAX_TRANSITIONS 64 // of one agent, in one pass

static inline const brm_plan_node *brm_node_of(const brm_thread *thread, brm_node id)
{
    return &thread->plan->nodes[id];
}

static inline void brm_wake_by(brm_thread *thread, brm_time time)
{
    thread->wake = time < thread->wake ? time : thread->wake;
}

static inline void brm_stay_awake(brm_thread *thread)
{
    thread->wake = 0;
}

// When a duration that starts now runs out.
static inline brm_time brm_deadline(const brm_thread *thread, brm_time duration)
{
    if (duration >= BRM_TIME_MAX) {
        return BRM_NEVER;
    }
    return thread->call.now + (duration > 0 ? duration : 0);
}

BRM_INLINE brm_time brm_thread_since_beat(brm_thread *thread, brm_time now, brm_time period)
{
    if (BRM_RARELY(period != thread->known_period || now != thread->known_now)) {
        thread->known_period = period;
        thread->known_now = now;
        thread->remainder = brm_remainder(now, period);
    }
    return brm_since_phase(thread->remainder, period, thread->record->phase);
}

static inline bool brm_on_beat(brm_thread *thread, brm_time period)
{
    return period == 0 ||
           brm_thread_since_beat(thread, thread->beat_now, period) < thread->beat_gap;
}

static inline void brm_wake_on_beat(brm_thread *thread, brm_time period)
{
    thread->awaits_beat = true;
    brm_wake_by(thread, period == 0
                            ? 0
                            : thread->beat_now -
                                  brm_thread_since_beat(thread, thread->beat_now, period) + period);
}

static inline bool brm_is_dirty(const brm_record *record, uint16_t clean_bit)
{
    return (clean_bit & ~record->clean) != 0;
}

static inline void brm_clear_clean(brm_thread *thread, uint16_t clean_bit)
{
    thread->record->clean &= (uint16_t)~clean_bit;
}

// Settles a guard if nothing has had an effect since the count was `effects`.
static inline void brm_mark_guard_clean(brm_thread *thread, uint16_t clean_bit, uint32_t effects)
{
    if (thread->effects == effects) {
        thread->record->clean |= clean_bit & (uint16_t)~BRM_NEVER_CLEAN;
    }
}

BRM_INLINE void brm_open_visit(brm_thread *thread)
{
    thread->is_open = true;
    thread->is_quick = false;
    thread->is_halted = false;
    thread->awaits_beat = false;
    thread->entered_root = false;
    thread->transitions = 0;
    thread->written = 0;
    thread->wake = BRM_NEVER;
    thread->beat_now = thread->call.now;
    thread->pass = NULL;
    thread->last_overlay = 0;
}

// Links the guards above a place from the outside in, and returns the outermost.
BRM_INLINE const brm_op *brm_open_strand(brm_thread *thread, brm_pc pc)
{
    const brm_op *op = thread->code->resumes[pc];
    for (const brm_op *guard = op->outer; guard != NULL; guard = guard->outer) {
        thread->levels[guard->level].inner = op;
        op = guard;
    }
    return op;
}

const brm_op *brm_task_updated(brm_thread *thread, const brm_op *op, brm_status status);
// Stops the child of a guard, and goes to `next`.
const brm_op *brm_interrupt(brm_thread *thread, const brm_op *guard, brm_stop_reason reason,
                            const brm_op *next);
// Runs instructions up to an END.
void brm_run(brm_thread *thread, const brm_op *op);
// Runs a handler or an `always`.
void brm_run_block(brm_thread *thread, brm_node block);
// Sets the parameters and locals of a call or root.
void brm_bind_locals(brm_thread *thread, brm_node id);
const brm_op *brm_rest(brm_thread *thread, const brm_op *place);
const brm_op *brm_pause_at(brm_thread *thread, const brm_op *place);

static inline brm_time brm_first_step(const brm_thread *thread)
{
    return brm_load_time(thread->record, thread->plan->layout->size);
}

// Turns a shortcut into a full visit, before a leaf does what its guards might mind.
void brm_engage(brm_thread *thread);

// Has the thread begin no other visit in this step, for want of memory.
static inline void brm_starve(brm_thread *thread)
{
    thread->is_starved = true;
    if (thread->record != NULL) {
        brm_engage(thread); // only a full visit looks
    }
}

// An instruction that ends the visit where it is.
const brm_op *brm_end_of_visit(void);

#endif
