#include "module.h"

#include "errors.h"
#include "link.h"
#include "program.h"
#include "values.h"

#include <lualib.h>
#include <string.h>
#ifdef LUA_JITLIBNAME
#include <luajit.h>
#endif

// Written by the build, and named by file alone. Ends with a NULL name.
extern const brm_source brl_scripts[];

static const char modules_key[] = "bramble.modules";

// (handlers, instances) to a link with no world yet.
static int new_link(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    brl_push_link(L, 1, 2);
    return 1;
}

// The time of the world whose leaf is running, and its agent's own; or nothing.
static int leaf_time(lua_State *L)
{
    const brl_shared *shared = lua_touserdata(L, lua_upvalueindex(1));
    const brm_call *call = shared->running ? shared->running->call : NULL;
    if (!call) {
        return 0;
    }
    lua_pushnumber(L, brl_exact_time(shared->running, call->world));
    lua_pushnumber(L, brl_seconds(call->now));
    return 2;
}

// The world whose leaf is running, and its agent's handle; or nothing.
static int leaf_agent(lua_State *L)
{
    const brm_lua *link = ((const brl_shared *)lua_touserdata(L, lua_upvalueindex(1)))->running;
    if (!link || !link->call) {
        return 0;
    }
    brl_push_handler(L, link, "world");
    return 1 + brl_push_handle(L, link->call->agent);
}

// A table with room for exactly that many entries; one that grows has up to twice as much.
static int new_array(lua_State *L)
{
    lua_createtable(L, (int)(brl_to_count(L, 1, "size") & 0xFFFFFF), 0);
    return 1;
}

static int blame_caller(lua_State *L)
{
    luaL_checkstring(L, 1);
    lua_settop(L, 1);
    return brl_blame_caller(L);
}

static void push_core(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"new_link", new_link},       {"compile", brl_compile}, {"new_array", new_array},
        {"traceback", brl_traceback}, {"fail", blame_caller},   {NULL, NULL},
    };
    lua_newtable(L);
    for (const luaL_Reg *entry = functions; entry->name; entry++) {
        lua_pushcfunction(L, entry->func);
        lua_setfield(L, -2, entry->name);
    }
    lua_pushlightuserdata(L, brl_get_shared(L));
    lua_pushcclosure(L, leaf_time, 1);
    lua_setfield(L, -2, "leaf_time");
    lua_pushlightuserdata(L, brl_get_shared(L));
    lua_pushcclosure(L, leaf_agent, 1);
    lua_setfield(L, -2, "leaf_agent");
    brm_source creatures;
    brm_import_creatures(NULL, "creatures", "", &creatures);
    lua_pushlstring(L, creatures.text,
                    creatures.length ? creatures.length : strlen(creatures.text));
    lua_setfield(L, -2, "creatures");
    lua_pushliteral(L, BRM_VERSION);
    lua_setfield(L, -2, "version");
}

static int require_own(lua_State *L)
{
    brl_push_module(L, luaL_checkstring(L, 1));
    return 1;
}

// Each script gets the function with which to require the others.
static void run_script(lua_State *L, const char *name)
{
    const char *last_dot = strrchr(name, '.');
    const char *file = lua_pushfstring(L, "%s.lua", last_dot ? last_dot + 1 : name);
    const brm_source *script = brl_scripts;
    while (script->name && strcmp(script->name, file) != 0) {
        script++;
    }
    lua_pop(L, 1);
    if (!script->name) {
        brl_raise(L, "no module '%s' is built in", name);
    }
    const char *chunk_name = lua_pushfstring(L, "=[%s]", name);
    if (luaL_loadbuffer(L, script->text, script->length, chunk_name) != 0) {
        lua_error(L);
    }
#ifdef LUA_JITLIBNAME
    // A compiled pairs() loop can skip entries in LuaJIT before April 2022, and these scripts have
    // no hot loop to gain from it. The functions that they call are still compiled.
    luaJIT_setmode(L, -1, LUAJIT_MODE_ALLFUNC | LUAJIT_MODE_OFF);
#endif
    lua_remove(L, -2);
    lua_pushcfunction(L, require_own);
    lua_call(L, 1, 1);
}

void brl_push_module(lua_State *L, const char *name)
{
    lua_getfield(L, LUA_REGISTRYINDEX, modules_key);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_newtable(L);
        push_core(L);
        lua_setfield(L, -2, "bramble.core");
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, modules_key);
    }
    lua_getfield(L, -1, name);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        run_script(L, name);
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, name);
    }
    lua_remove(L, -2);
}

int luaopen_bramble(lua_State *L)
{
    brl_push_module(L, "bramble");
    return 1;
}

int luaopen_bramble_brains(lua_State *L)
{
    brl_push_module(L, "bramble.brains");
    return 1;
}

void brm_lua_preload(lua_State *L)
{
    luaL_checkstack(L, 3, "brm_lua_preload");
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "preload");
    lua_pushcfunction(L, luaopen_bramble);
    lua_setfield(L, -2, "bramble");
    lua_pushcfunction(L, luaopen_bramble_brains);
    lua_setfield(L, -2, "bramble.brains");
    lua_pop(L, 2);
}
