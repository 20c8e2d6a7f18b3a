// Helpers for the composites that go through their children in an order that they keep.
#ifndef BRM_TICK_DRAW_H
#define BRM_TICK_DRAW_H

#include "tick/visit.h"

// How many ranks a node with weights needs. They hold a tree of sums, so that a draw does not go
// through every child.
uint32_t brm_ranks_for_weights(uint32_t child_count);

brm_helper brm_reset_order;

// The first operand of the rest is where those ranks are.
// False if every child has been tried. Else chooses the next, by a draw unless they are ranked.
brm_helper_test brm_takes_next_child;

// False if no draw is to come. Else the other two are to go round until each weight is asked.
brm_helper_test brm_begins_weighing;
brm_helper_test brm_chooses_next_to_weigh;
brm_helper brm_put_weight; // and the weight

brm_helper_test brm_has_written; // a wake set

#endif
