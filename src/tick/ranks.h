// Putting scores in order.
#ifndef BRM_TICK_RANKS_H
#define BRM_TICK_RANKS_H

#include "tick/visit.h"

// By key, in linear time, leaving equals as they are. As many ranks after them are working space.
void brm_sort_ranks(brm_rank *ranks, uint32_t count);

brm_helper brm_rule_out; // the register of the first score, and the least that is let stand

// The operands of these are the register of the first score, as PICK has them, and where in the
// ranks the node may keep one more than it has children.
brm_helper brm_sort_scores;
brm_helper_test brm_picks_sorted; // as PICK, after that
brm_helper brm_keep_order;        // of the children that have not been tried, in the record
brm_helper brm_recall_order;      // as scores

#endif
