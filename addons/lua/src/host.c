// What a C game calls: <bramble/lua.h>.
#include "../../../src/util/sized_struct.h"
#include "body.h"
#include "brain_leaves.h"
#include "errors.h"
#include "module.h"
#include "program.h"
#include "values.h"

brm_lua *brm_lua_attach(lua_State *L, const brm_lua_def *def)
{
    brm_lua_def host;
    if (!brm_read_def(&host, sizeof host, def) || !host.world) {
        brl_raise(L, "brm_lua_attach needs a def with its size and a world");
    }
    if (host.body && (host.body->size < offsetof(brm_body_def, move_until) || !host.body->pose ||
                      !host.body->move || !host.body->stop)) {
        brl_raise(L, "brm_lua_attach needs the body that brm_bind_creatures accepted");
    }
    luaL_checkstack(L, LUA_MINSTACK, "brm_lua_attach");
    brl_push_module(L, "bramble.world");
    lua_getfield(L, -1, "for_game");
    lua_remove(L, -2);
    lua_pushboolean(L, host.body != NULL);
    lua_call(L, 1, 2);
    brm_lua *link = ((brl_box *)lua_touserdata(L, -1))->link;
    link->anchor = luaL_ref(L, LUA_REGISTRYINDEX);

    // From here the world may point at the link, so no error may lose it.
    link->world = host.world;
    link->host = host;
    if (brl_bind_brain_leaves(link) != BRM_OK) {
        link->world = NULL;
        link->host = (brm_lua_def){0};
        brl_raise(L, "%s", brm_last_error(host.world));
    }
    if (host.body) {
        brl_wrap_body(link, host.body);
    }
    return link;
}

void brm_lua_push_agent(lua_State *L, brm_lua *link, brm_agent agent)
{
    luaL_checkstack(L, 4, "brm_lua_push_agent");
    if (!brm_is_alive(brl_world(link), agent)) {
        lua_pushnil(L);
        return;
    }
    brl_push_handler(L, link, "agent");
    lua_call(L, brl_push_handle(L, agent), 1);
}

brm_agent brm_lua_to_agent(lua_State *L, brm_lua *link, int index)
{
    luaL_checkstack(L, 4, "brm_lua_to_agent");
    lua_pushvalue(L, index);
    brl_push_handler(L, link, "own_agent");
    lua_insert(L, -2);
    lua_call(L, 1, 1);
    brm_agent agent = brl_to_handle(L, lua_gettop(L));
    lua_pop(L, 1);
    return agent;
}

void brm_lua_flush(brm_lua *link)
{
    lua_State *L = link->flush_thread;
    // The thread is in use if a flush has called back into the game, which flushes again.
    lua_Debug frame;
    if (!L || link->is_calling || lua_getstack(L, 0, &frame)) {
        return;
    }
    link->turn = (brl_turn){0};
    brl_push_state(L, link);
    lua_rawgeti(L, -1, BRL_FLUSH);
    lua_pushboolean(L, link->world == NULL);
    if (lua_pcall(L, 1, 0, 0) != 0) {
        link->lost_faults++;
    }
    lua_settop(L, 0);
}

const brm_call *brm_lua_current_call(const brm_lua *link)
{
    return link->call;
}

void brm_lua_detach(brm_lua *link)
{
    if (!link) {
        return;
    }
    link->world = NULL;
    brm_lua_flush(link);
    if (!link->flush_thread) {
        brl_free_link(link);
        return;
    }
    // It is now a closed world of Lua's own. Not luaL_unref(), which may allocate.
    link->host = (brm_lua_def){0};
    brl_release_programs(link);
    lua_pushboolean(link->flush_thread, false);
    lua_rawseti(link->flush_thread, LUA_REGISTRYINDEX, link->anchor);
}
