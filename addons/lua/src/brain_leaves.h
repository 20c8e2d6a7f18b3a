// The leaves that constructor-form brains compile to; bramble/brains/shape.lua declares them.
// Each takes the number of a slot in the agent's instance, which holds a closure, a node or a
// value.
#ifndef BRAMBLE_LUA_BRAIN_LEAVES_H
#define BRAMBLE_LUA_BRAIN_LEAVES_H

#include "link.h"

brm_result brl_bind_brain_leaves(brm_lua *link);

// In periods.c.
brm_result brl_bind_period_leaves(brm_lua *link);
// The number in the slot that is the call's first argument, or 0.
lua_Number brl_slot_number(const brm_call *call);

#endif
