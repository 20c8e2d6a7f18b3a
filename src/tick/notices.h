// Helpers that only the code for watched agents calls. Each tells of the instruction's node.
#ifndef BRM_TICK_NOTICES_H
#define BRM_TICK_NOTICES_H

#include "tick/visit.h"

brm_helper brm_tell_plainly;    // the kind of notice
brm_helper brm_tell_status;     // BRM_READY as it is entered, else its result
brm_helper brm_tell_value;      // what its test, score or time came to, and the type
brm_helper brm_tell_read;       // a value, and a pointer to the variable or call that gave it
brm_helper brm_tell_cooldown;   // when it opens
brm_helper brm_tell_evaluation; // the strand
brm_helper brm_tell_stop;
brm_helper brm_tell_transition; // it is the state that is to be innermost; whether there is one now

// Whether brm_force() has given the node that result, which is then told.
brm_helper_test brm_is_forced;
void brm_tell_forced(brm_thread *thread, brm_node node, brm_status result);

#endif
