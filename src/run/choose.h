// Composites that choose among their children: by rank, by score, or at random.
#ifndef BRM_RUN_CHOOSE_H
#define BRM_RUN_CHOOSE_H

#include "run/stop.h"

const brm_op *brm_enter_utility(brm_lane *lane, const brm_op *op);
const brm_op *brm_guard_utility(brm_lane *lane, const brm_op *op);
const brm_op *brm_next_in_utility(brm_lane *lane, const brm_op *op);
void brm_catch_up_utility(brm_lane *lane, const brm_op *guard);
void brm_enter_ordered(brm_lane *lane, brm_node id);
const brm_op *brm_next_in_order(brm_lane *lane, const brm_op *op);

static inline void brm_begin_seeking(brm_lane *lane, const brm_op *branch, uint32_t effects)
{
    brm_level *level = &lane->levels[branch->level];
    level->branch = branch;
    level->mark = branch->yes;
    level->effects = effects;
    level->evaluation = BRM_SEEKING;
    lane->pending = branch;
}

static inline void brm_begin_resuming(brm_lane *lane, const brm_op *branch)
{
    brm_level *level = &lane->levels[branch->level];
    level->branch = branch;
    level->mark = branch->no;
    level->evaluation = BRM_RESUMED;
}

// Goes on from a TRY into its child. Should that child run, its priority is settled already if the
// children before it refused with no effect.
BRM_INLINE const brm_op *brm_give_turn(brm_lane *lane, const brm_op *turn, bool passed)
{
    brm_clear_settled(lane, turn->settled_bit);
    // Within a rival, the bit may still be one of the incumbent's.
    if (lane->pending == NULL || lane->pending->level == turn->level) {
        brm_settle_if_pure(lane, turn->settled_bit, lane->levels[turn->level].effects);
    }
    return passed ? turn->yes : turn->no;
}

// An evaluation has come to its incumbent, undisturbed.
static inline const brm_op *brm_resume_incumbent(brm_lane *lane, brm_level *level)
{
    if (BRM_RARELY(lane->is_shelved)) {
        brm_unshelve(lane);
    }
    lane->pending = NULL;
    brm_clear_settled(lane, level->branch->settled_bit);
    brm_settle_if_pure(lane, level->branch->settled_bit, level->effects);
    return level->inner;
}

#endif
