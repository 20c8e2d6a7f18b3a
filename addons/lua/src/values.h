// Between Lua's values and the engine's. Unless it says otherwise, each function may raise an
// error.
#ifndef BRAMBLE_LUA_VALUES_H
#define BRAMBLE_LUA_VALUES_H

#include "link.h"

typedef struct brl_expected {
    brm_type type;
    const brm_enum_info *enumeration;
    const char *name; // What the value is for, to begin a message with.
    const brm_aggregate *aggregate;
    bool may_overflow; // The engine cuts and reports a list that is too long.
} brl_expected;

static inline brl_expected brl_expect(const brm_param_info *info, const char *name)
{
    return (brl_expected){info->type, info->enumeration, name, info->aggregate, false};
}

// Stack positions are absolute. A string, list or struct lasts as long as what is then at `at`.
brm_value brl_to_value(lua_State *L, brm_lua *link, int at, brl_expected expected);
void brl_push_value(lua_State *L, brm_lua *link, brm_value value, const brm_enum_info *enumeration);

const char *brl_to_text(lua_State *L, int at, const char *name);
lua_Number brl_to_number(lua_State *L, int at, const char *name);
uint32_t brl_to_count(lua_State *L, int at, const char *name);
// A 64-bit id is a whole number or, where Lua's numbers cannot hold it, its digits. nil is 0.
uint64_t brl_to_id(lua_State *L, int at, const char *name);
void brl_push_id(lua_State *L, uint64_t id);

// Rounds seconds to the engine's time, within its limits. NaN is 0. Raises no error.
brm_time brl_time(lua_Number seconds);
// Likewise to a float.
float brl_float(lua_Number number);

static inline lua_Number brl_seconds(brm_time time)
{
    return (lua_Number)time / (lua_Number)BRM_SECOND;
}

// The handle in an agent, group or instance; all zero if there is none. Raises no error.
brm_agent brl_to_handle(lua_State *L, int at);
// The handle of a living agent.
brm_agent brl_to_agent(lua_State *L, const brm_lua *link, int at);
brm_group brl_to_group(lua_State *L, int at);
int brl_push_handle(lua_State *L, brm_agent agent);

#endif
