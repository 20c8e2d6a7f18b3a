// Helpers for the game's own decorators and composites.
#ifndef BRM_TICK_CONTROL_H
#define BRM_TICK_CONTROL_H

#include "tick/visit.h"

// What these leave for a SWITCH. Two ways follow for each child: now, and on the next step.
enum {
    BRM_CONTROL_FAILED,
    BRM_CONTROL_SUCCEEDED,
    BRM_CONTROL_HALTED,
    BRM_CONTROL_CHILDREN,
};

// The first operand of each is where in the ranks a composite notes which children have had a turn.
brm_helper brm_enter_control; // and a pointer to its call site
brm_helper brm_end_child;     // and the child's ordinal, and its result
brm_helper brm_clear_turns;
brm_helper brm_end_control; // with `vm.status`

brm_helper_test brm_stops_rivals;
// Whether its update has ended it, with `vm.status`.
brm_helper_test brm_update_ends_control;

#endif
