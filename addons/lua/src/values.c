#include "values.h"

#include "../../../src/util/value_text.h"
#include "aggregates.h"
#include "errors.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// 2^53: up to here a double holds every whole number.
#define EXACT_LIMIT 9007199254740992.0

_Noreturn static void mismatch(lua_State *L, int at, const char *name, const char *wanted)
{
    if (lua_type(L, at) == LUA_TNUMBER) {
        brl_raise(L, "%s: expected %s, got %f", name, wanted, lua_tonumber(L, at));
    }
    brl_raise(L, "%s: expected %s, got %s", name, wanted,
              lua_isnoneornil(L, at) ? "nil" : luaL_typename(L, at));
}

const char *brl_to_text(lua_State *L, int at, const char *name)
{
    if (lua_type(L, at) != LUA_TSTRING) {
        mismatch(L, at, name, "a string");
    }
    size_t length;
    const char *text = lua_tolstring(L, at, &length);
    if (strlen(text) != length) {
        brl_raise(L, "%s: a string cannot hold a zero byte", name);
    }
    return text;
}

lua_Number brl_to_number(lua_State *L, int at, const char *name)
{
    if (lua_type(L, at) != LUA_TNUMBER || isnan(lua_tonumber(L, at))) {
        mismatch(L, at, name, "a number");
    }
    return lua_tonumber(L, at);
}

static int64_t to_whole(lua_State *L, int at, const char *name, double least, double most)
{
    lua_Number number = brl_to_number(L, at, name);
    if (number != floor(number)) {
        mismatch(L, at, name, "a whole number");
    }
    if (number < least || number > most) {
        brl_raise(L, "%s: %f is out of range", name, number);
    }
    return (int64_t)number;
}

uint32_t brl_to_count(lua_State *L, int at, const char *name)
{
    return (uint32_t)to_whole(L, at, name, 0, UINT32_MAX);
}

uint64_t brl_to_id(lua_State *L, int at, const char *name)
{
    if (lua_isnoneornil(L, at)) {
        return 0;
    }
#if LUA_VERSION_NUM >= 503
    if (lua_isinteger(L, at)) {
        return (uint64_t)lua_tointeger(L, at);
    }
#endif
    if (lua_type(L, at) != LUA_TSTRING) {
        return (uint64_t)to_whole(L, at, name, -EXACT_LIMIT, EXACT_LIMIT);
    }
    const char *digits = lua_tostring(L, at);
    char *end;
    errno = 0;
    uint64_t id = strtoull(digits, &end, 10);
    if (end == digits || *end || errno) {
        mismatch(L, at, name, "an id");
    }
    return id;
}

void brl_push_id(lua_State *L, uint64_t id)
{
#if LUA_VERSION_NUM >= 503
    lua_pushinteger(L, (lua_Integer)id);
#else
    lua_Number number = (lua_Number)(int64_t)id;
    if (fabs(number) < EXACT_LIMIT) {
        lua_pushnumber(L, number);
    } else {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRIu64, id);
        lua_pushstring(L, digits);
    }
#endif
}

brm_time brl_time(lua_Number seconds)
{
    lua_Number time = floor(seconds * (lua_Number)BRM_SECOND + 0.5);
    if (fabs(time) < (lua_Number)BRM_TIME_MAX) {
        return (brm_time)time;
    }
    if (isnan(time)) {
        return 0;
    }
    return time > 0 ? BRM_TIME_MAX : -BRM_TIME_MAX;
}

float brl_float(lua_Number number)
{
    return isnan(number) ? 0 : (float)fmax(-FLT_MAX, fmin(number, FLT_MAX));
}

// Takes {x = 1, y = 2, z = 3} or {1, 2, 3}. A named y may be left out.
static brm_vec3 to_vector(lua_State *L, int at, const char *name)
{
    static const char *const axes[] = {"x", "y", "z"};
    if (!lua_istable(L, at) && lua_type(L, at) != LUA_TUSERDATA) {
        mismatch(L, at, name, "a vector {x =, y =, z =}");
    }
    float parts[3] = {0};
    for (int i = 0; i < 3; i++) {
        lua_getfield(L, at, axes[i]);
        if (lua_isnil(L, -1) && lua_istable(L, at)) {
            lua_pop(L, 1);
            lua_rawgeti(L, at, i + 1);
        }
        if (lua_type(L, -1) == LUA_TNUMBER) {
            parts[i] = brl_float(lua_tonumber(L, -1));
        } else if (i != 1 || !lua_isnil(L, -1)) {
            brl_raise(L, "%s: the vector's %s is not a number", name, axes[i]);
        }
        lua_pop(L, 1);
    }
    return (brm_vec3){parts[0], parts[1], parts[2]};
}

static brm_entity to_entity(lua_State *L, brm_lua *link, int at, const char *name)
{
    if (!lua_istable(L, at) && lua_type(L, at) != LUA_TUSERDATA) {
        return lua_toboolean(L, at) ? brl_to_id(L, at, name) : 0;
    }
    brl_push_handler(L, link, "id_of_entity");
    lua_pushvalue(L, at);
    lua_call(L, 1, 1);
    brm_entity entity = brl_to_id(L, lua_gettop(L), name);
    lua_pop(L, 1);
    return entity;
}

static int32_t to_member(lua_State *L, int at, brl_expected expected)
{
    const char *text = brl_to_text(L, at, expected.name);
    const brm_enum_info *enumeration = expected.enumeration;
    int32_t member = brm_member_named(enumeration, text);
    if (member < 0) {
        brl_raise(L, "%s: the enum %s has no member '%s'", expected.name, enumeration->name, text);
    }
    return member;
}

brm_value brl_to_value(lua_State *L, brm_lua *link, int at, brl_expected expected)
{
    const char *name = expected.name;
    switch (expected.type) {
    case BRM_BOOL:
        if (!lua_isboolean(L, at) && !lua_isnoneornil(L, at)) {
            mismatch(L, at, name, "true or false");
        }
        return brm_bool(lua_toboolean(L, at));
    case BRM_INT:
        return brm_int((int32_t)to_whole(L, at, name, INT32_MIN, INT32_MAX));
    case BRM_FLOAT:
        return brm_float(brl_float(brl_to_number(L, at, name)));
    case BRM_STRING:
        return brm_string(brl_to_text(L, at, name));
    case BRM_VEC3:
        return brm_vector(to_vector(L, at, name));
    case BRM_ENTITY:
        return brm_entity_value(to_entity(L, link, at, name));
    case BRM_DURATION:
        return brm_duration(brl_time(brl_to_number(L, at, name)));
    case BRM_ENUM:
        return brm_enum(to_member(L, at, expected));
    case BRM_LIST:
    case BRM_STRUCT:
        return brl_to_aggregate(L, link, at, expected);
    default:
        brl_raise(L, "%s takes no value", name);
    }
}

static void push_vector(lua_State *L, brm_vec3 vector)
{
    lua_createtable(L, 0, 3);
    lua_pushnumber(L, vector.x);
    lua_setfield(L, -2, "x");
    lua_pushnumber(L, vector.y);
    lua_setfield(L, -2, "y");
    lua_pushnumber(L, vector.z);
    lua_setfield(L, -2, "z");
}

void brl_push_value(lua_State *L, brm_lua *link, brm_value value, const brm_enum_info *enumeration)
{
    if (value.type == BRM_BOOL) {
        lua_pushboolean(L, value.as_bool);
    } else if (value.type == BRM_ENUM && enumeration &&
               (uint32_t)value.as_int < enumeration->member_count) {
        lua_pushstring(L, enumeration->members[value.as_int]);
    } else if (value.type == BRM_INT || value.type == BRM_ENUM) {
        lua_pushinteger(L, value.as_int);
    } else if (value.type == BRM_FLOAT) {
        lua_pushnumber(L, value.as_float);
    } else if (value.type == BRM_STRING) {
        lua_pushstring(L, value.as_string);
    } else if (value.type == BRM_VEC3) {
        push_vector(L, value.as_vec3);
    } else if (value.type == BRM_DURATION) {
        lua_pushnumber(L, brl_seconds(value.as_duration));
    } else if (value.type == BRM_ENTITY && value.as_entity != 0) {
        brl_push_handler(L, link, "entity_of_id");
        brl_push_id(L, value.as_entity);
        lua_call(L, 1, 1);
    } else if (value.type == BRM_LIST || value.type == BRM_STRUCT) {
        brl_push_aggregate(L, link, value, brm_aggregate_of(value));
    } else {
        lua_pushnil(L);
    }
}

static uint32_t handle_part(lua_State *L, int at, int place)
{
    lua_rawgeti(L, at, place);
    lua_Number number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    lua_pop(L, 1);
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

brm_agent brl_to_handle(lua_State *L, int at)
{
    if (!lua_istable(L, at)) {
        return (brm_agent){0};
    }
    return (brm_agent){handle_part(L, at, BRL_INDEX), handle_part(L, at, BRL_GENERATION)};
}

brm_agent brl_to_agent(lua_State *L, const brm_lua *link, int at)
{
    brm_agent agent = brl_to_handle(L, at);
    if (!brm_is_alive(brl_world(link), agent)) {
        brl_raise(L, "the agent is gone");
    }
    return agent;
}

brm_group brl_to_group(lua_State *L, int at)
{
    brm_agent handle = brl_to_handle(L, at);
    return (brm_group){handle.index, handle.generation};
}

int brl_push_handle(lua_State *L, brm_agent agent)
{
    lua_pushinteger(L, (lua_Integer)agent.index);
    lua_pushinteger(L, (lua_Integer)agent.generation);
    return 2;
}
