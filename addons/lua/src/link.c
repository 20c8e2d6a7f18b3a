#include "link.h"

#include "calls.h"
#include "errors.h"
#include "program.h"
#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char link_type[] = "bramble.link";
static const char shared_key[] = "bramble.shared";

brl_shared *brl_get_shared(lua_State *L)
{
    lua_getfield(L, LUA_REGISTRYINDEX, shared_key);
    brl_shared *shared = lua_touserdata(L, -1);
    lua_pop(L, 1);
    if (!shared) {
        shared = lua_newuserdata(L, sizeof *shared);
        lua_newtable(L);
        lua_newtable(L);
        lua_pushliteral(L, "v");
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
        *shared = (brl_shared){.states = luaL_ref(L, LUA_REGISTRYINDEX)};
        lua_setfield(L, LUA_REGISTRYINDEX, shared_key);
    }
    return shared;
}

void brl_push_state(lua_State *L, const brm_lua *link)
{
    lua_rawgeti(L, LUA_REGISTRYINDEX, link->shared->states);
    lua_rawgeti(L, -1, link->id);
    lua_remove(L, -2);
}

void brl_push_handler(lua_State *L, const brm_lua *link, const char *name)
{
    brl_push_state(L, link);
    if (!lua_istable(L, -1)) {
        brl_raise(L, "the world has been collected");
    }
    lua_rawgeti(L, -1, BRL_HANDLERS);
    lua_getfield(L, -1, name);
    lua_replace(L, -3);
    lua_pop(L, 1);
}

int brl_check(lua_State *L, const brm_lua *link, brm_result result)
{
    if (result == BRM_ERROR_STALE) {
        brl_raise(L, "the agent, group or ticket is gone");
    }
    if (result != BRM_OK) {
        brl_raise(L, "%s", brm_last_error(brl_world(link)));
    }
    return 0;
}

lua_Number brl_exact_time(const brm_lua *link, const brm_world *world)
{
    lua_Number rounded = brl_seconds(brm_now(world));
    return link->seconds > 0 && fabs(link->seconds - rounded) < 1e-6 ? link->seconds : rounded;
}

bool brl_is_busy(const brm_lua *link)
{
    if (link->is_calling || link->pins > 1) {
        return true;
    }
    // One of the game's own leaves may be what called Lua. This call can only fail, and says how.
    return link->host.world && link->world && brm_group_create(link->world, NULL) == BRM_ERROR_BUSY;
}

void brl_free_link(brm_lua *link)
{
    brl_release_programs(link);
    while (link->bindings) {
        brl_binding *next = link->bindings->next;
        free(link->bindings);
        link->bindings = next;
    }
    brm_buffer_free(&link->bytes);
    free(link);
}

// Lua is done with the link. A game's link lives on until the game detaches it.
static void release_link(brm_lua *link)
{
    link->thread = NULL;
    link->flush_thread = NULL;
    link->box->link = NULL;
    link->box = NULL;
    if (!link->host.world) {
        brm_world_destroy(link->world);
        brl_free_link(link);
    }
}

static int finalize(lua_State *L)
{
    brm_lua *link = ((brl_box *)luaL_checkudata(L, 1, link_type))->link;
    if (link && link->pins > 0) {
        link->is_finalized = true;
    } else if (link && !link->is_calling) {
        release_link(link);
    }
    return 0;
}

static int run_pinned(lua_State *L)
{
    const brl_method *method = lua_touserdata(L, lua_upvalueindex(1));
    brm_lua *link = ((brl_box *)luaL_checkudata(L, 1, link_type))->link;
    if (!link || (!link->world && !(method->flags & BRL_EVEN_CLOSED))) {
        brl_raise(L, "the world is closed");
    }
    if ((method->flags & BRL_OWNER_ONLY) && link->host.world) {
        brl_raise(L, "only the game can %s its own world", method->name);
    }
    if ((method->flags & BRL_BETWEEN_STEPS) && brl_is_busy(link)) {
        brl_raise(L, "cannot %s from inside a leaf; use world:later()", method->name);
    }
    if (link->is_calling && !link->call && !(method->flags & BRL_EVEN_CLOSED)) {
        brl_raise(L, "the world cannot be used while it is being saved, restored or reloaded");
    }
    return method->run(L, link);
}

static int call_method(lua_State *L)
{
    brm_lua *link = ((brl_box *)luaL_checkudata(L, 1, link_type))->link;
    if (!link) {
        lua_pushliteral(L, "the world is closed");
        return brl_blame_caller(L);
    }
    // A copy stays below the call, so that the link cannot be collected before it is unpinned.
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_pushvalue(L, 2);
    lua_insert(L, 1);
    link->pins++;
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    if (--link->pins == 0 && link->is_finalized) {
        release_link(link);
    }
    if (status == LUA_ERRRUN && lua_type(L, -1) == LUA_TSTRING) {
        return brl_blame_caller(L);
    }
    return status == 0 ? lua_gettop(L) - 1 : lua_error(L);
}

static void push_metatable(lua_State *L)
{
    static const brl_method *const lists[] = {
        brl_world_methods, brl_agent_methods,   brl_variable_methods,
        brl_leaf_methods,  brl_program_methods, brl_snapshot_methods,
    };
    luaL_getmetatable(L, link_type);
    if (lua_istable(L, -1)) {
        return;
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_newtable(L);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        for (const brl_method *method = lists[i]; method->name; method++) {
            *(brl_method *)lua_newuserdata(L, sizeof *method) = *method;
            lua_pushcclosure(L, run_pinned, 1);
            lua_pushcclosure(L, call_method, 1);
            lua_setfield(L, -2, method->name);
        }
    }
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, finalize);
    lua_setfield(L, -2, "__gc");
    lua_pushstring(L, link_type);
    lua_setfield(L, -2, "__metatable");
    // Registered last, so that running out of memory leaves no half of one.
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, link_type);
}

static void push_state(lua_State *L, int userdata, int handlers, int instances)
{
    static const char *const prefetched[] = {"visit", "fault", "flush"};
    lua_createtable(L, BRL_USERDATA, 0);
    lua_pushvalue(L, handlers);
    lua_rawseti(L, -2, BRL_HANDLERS);
    lua_pushvalue(L, instances);
    lua_rawseti(L, -2, BRL_INSTANCES);
    for (int i = 0; i < 3; i++) {
        lua_getfield(L, handlers, prefetched[i]);
        lua_rawseti(L, -2, BRL_VISIT + i);
    }
    lua_pushcfunction(L, brl_traceback);
    lua_rawseti(L, -2, BRL_TRACEBACK);
    lua_pushvalue(L, userdata);
    lua_pushcclosure(L, brl_trampoline, 1);
    lua_rawseti(L, -2, BRL_TRAMPOLINE);
    // lua_pcall() makes this string after its protection has ended. Kept here, it costs no memory.
    lua_pushliteral(L, "error in error handling");
    lua_rawseti(L, -2, BRL_ERROR_TEXT);
    lua_pushvalue(L, userdata);
    lua_rawseti(L, -2, BRL_USERDATA);
}

brm_lua *brl_push_link(lua_State *L, int handlers, int instances)
{
    brl_shared *shared = brl_get_shared(L);
    brl_box *box = lua_newuserdata(L, sizeof *box);
    box->link = NULL;
    int userdata = lua_gettop(L);
    push_metatable(L);
    lua_setmetatable(L, userdata);

    push_state(L, userdata, handlers, instances);
    lua_State *thread = lua_newthread(L);
    lua_rawseti(L, -2, BRL_LEAF_THREAD);
    lua_State *flush_thread = lua_newthread(L);
    lua_rawseti(L, -2, BRL_FLUSH_THREAD);
    int id = ++shared->last_id;
    lua_rawgeti(L, LUA_REGISTRYINDEX, shared->states);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, id);
    lua_pop(L, 1);
    lua_setuservalue(L, userdata);

    box->link = malloc(sizeof *box->link);
    if (!box->link) {
        brl_raise(L, "not enough memory");
    }
    *box->link = (brm_lua){
        .shared = shared, .id = id, .thread = thread, .flush_thread = flush_thread, .box = box};
    return box->link;
}
