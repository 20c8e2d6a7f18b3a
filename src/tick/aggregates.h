// Helpers for lists and structs in expressions, and for `set`. A register holds one as a view.
#ifndef BRM_TICK_AGGREGATES_H
#define BRM_TICK_AGGREGATES_H

#include "tick/visit.h"

// The first operand of these is the register of the result, and the third points at the expression.
brm_helper brm_do_view;   // the second is where it is stored
brm_helper brm_do_field;  // the struct
brm_helper brm_do_item;   // the index; the register has the list
brm_helper brm_do_built;  // where in the scratch space
brm_helper brm_do_resize; // likewise; the register has the list

brm_helper brm_do_store;     // where to, and a view
brm_helper brm_do_put_item;  // where in the scratch space, a value and its type
brm_helper brm_do_set_aside; // a register, and where in the scratch space its content is to go

// Does a `set`, given the register of the first index in its part, and its value. False if it
// fails.
brm_helper_test brm_sets;

static inline brm_value brm_view_at(const brm_thread *thread, const brm_op *op, uint32_t number)
{
    brm_value view = brm_value_in(thread, op, number, BRM_LIST);
    return brm_view(view.as_aggregate.content, brm_type_of_view(&view));
}

#endif
