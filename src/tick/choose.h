// Composites that choose among their children: by rank, by score, or at random.
#ifndef BRM_TICK_CHOOSE_H
#define BRM_TICK_CHOOSE_H

#include "tick/stop.h"

const brm_op *brm_enter_utility(brm_thread *thread, const brm_op *op);
const brm_op *brm_guard_utility(brm_thread *thread, const brm_op *op);
const brm_op *brm_next_in_utility(brm_thread *thread, const brm_op *op);
void brm_catch_up_utility(brm_thread *thread, const brm_op *guard);
void brm_enter_ordered(brm_thread *thread, brm_node id);
const brm_op *brm_next_in_order(brm_thread *thread, const brm_op *op);

static inline void brm_begin_seeking(brm_thread *thread, const brm_op *branch, uint32_t effects)
{
    brm_level *level = &thread->levels[branch->level];
    level->branch = branch;
    level->mark = branch->yes;
    level->effects = effects;
    level->evaluation = BRM_SEEKING;
    thread->pending = branch;
}

static inline void brm_begin_resuming(brm_thread *thread, const brm_op *branch)
{
    brm_level *level = &thread->levels[branch->level];
    level->branch = branch;
    level->mark = branch->no;
    level->evaluation = BRM_RESUMED;
}

// Goes on from a TRY into its child. Should that child run, its priority is settled already if the
// children before it refused with no effect.
BRM_INLINE const brm_op *brm_give_turn(brm_thread *thread, const brm_op *turn, bool passed)
{
    brm_clear_clean(thread, turn->clean_bit);
    // Within a rival, the bit may still be one of the incumbent's.
    if (thread->pending == NULL || thread->pending->level == turn->level) {
        brm_mark_guard_clean(thread, turn->clean_bit, thread->levels[turn->level].effects);
    }
    return passed ? turn->yes : turn->no;
}

// An evaluation has come to its incumbent, undisturbed.
static inline const brm_op *brm_resume_incumbent(brm_thread *thread, brm_level *level)
{
    if (BRM_RARELY(thread->is_shelved)) {
        brm_unshelve(thread);
    }
    thread->pending = NULL;
    brm_clear_clean(thread, level->branch->clean_bit);
    brm_mark_guard_clean(thread, level->branch->clean_bit, level->effects);
    return level->inner;
}

#endif
