// Methods on agents. Unless it says otherwise, each takes an agent object or an instance first.
#include "errors.h"
#include "link.h"
#include "values.h"

static void check_may_spawn(lua_State *L, const brm_lua *link)
{
    if (link->host.world && !link->host.scripts_spawn) {
        brl_raise(L, "only the game can spawn and remove the agents of its own world");
    }
}

// (tree, seed, group) to a handle.
static int spawn(lua_State *L, brm_lua *link)
{
    check_may_spawn(L, link);
    brm_agent_def def = {.size = sizeof def,
                         .tree = {brl_to_count(L, 2, "tree")},
                         .seed = brl_to_id(L, 3, "the agent's id"),
                         .group = brl_to_group(L, 4)};
    brm_agent agent;
    brl_check(L, link, brm_spawn(brl_world(link), &def, &agent));
    return brl_push_handle(L, agent);
}

static int apply(lua_State *L, brm_lua *link, brm_result (*change)(brm_world *, brm_agent))
{
    return brl_check(L, link, change(brl_world(link), brl_to_agent(L, link, 2)));
}

static int remove_agent(lua_State *L, brm_lua *link)
{
    check_may_spawn(L, link);
    return apply(L, link, brm_remove);
}

#define DEFINE_CHANGE(name)                              \
    static int name##_agent(lua_State *L, brm_lua *link) \
    {                                                    \
        return apply(L, link, brm_##name);               \
    }
DEFINE_CHANGE(pause)
DEFINE_CHANGE(resume)
DEFINE_CHANGE(wake)
DEFINE_CHANGE(rethink)
DEFINE_CHANGE(stop)
DEFINE_CHANGE(restart)

static int set_tree(lua_State *L, brm_lua *link)
{
    brm_tree tree = {brl_to_count(L, 3, "tree")};
    return brl_check(L, link, brm_set_tree(brl_world(link), brl_to_agent(L, link, 2), tree));
}

static int set_interval(lua_State *L, brm_lua *link)
{
    brm_time interval = brl_time(brl_to_number(L, 3, "the interval"));
    brm_agent agent = brl_to_agent(L, link, 2);
    return brl_check(L, link, brm_set_interval(brl_world(link), agent, interval));
}

static int join(lua_State *L, brm_lua *link)
{
    brm_agent agent = brl_to_agent(L, link, 2);
    return brl_check(L, link, brm_join(brl_world(link), agent, brl_to_group(L, 3)));
}

static int is_alive(lua_State *L, brm_lua *link)
{
    lua_pushboolean(L, link->world && brm_is_alive(brl_world(link), brl_to_handle(L, 2)));
    return 1;
}

// Starts from nil, and ends with nothing.
static int next_agent(lua_State *L, brm_lua *link)
{
    brm_agent agent = brm_next_agent(brl_world(link), brl_to_handle(L, 2));
    return brl_same_agent(agent, (brm_agent){0}) ? 0 : brl_push_handle(L, agent);
}

// To its tree's id and its own clock.
static int describe_agent(lua_State *L, brm_lua *link)
{
    brm_agent_info info = {.size = sizeof info};
    brl_check(L, link, brm_describe_agent(brl_world(link), brl_to_agent(L, link, 2), &info));
    lua_pushinteger(L, (lua_Integer)info.tree.id);
    lua_pushnumber(L, brl_seconds(info.now));
    return 2;
}

// (agent, a node's number, label or name) to a brm_status.
static int get_status(lua_State *L, brm_lua *link)
{
    brm_agent agent = brl_to_agent(L, link, 2);
    brm_node node;
    if (lua_type(L, 3) == LUA_TSTRING) {
        brm_agent_info info = {.size = sizeof info};
        brl_check(L, link, brm_describe_agent(link->world, agent, &info));
        node = brm_find_node(link->world, info.tree, lua_tostring(L, 3));
        if (node == BRM_NO_NODE) {
            brl_raise(L, "the agent's tree has no node '%s'", lua_tostring(L, 3));
        }
    } else {
        node = brl_to_count(L, 3, "node");
    }
    brm_status status;
    brl_check(L, link, brm_get_status(link->world, agent, node, &status));
    lua_pushinteger(L, status);
    return 1;
}

static int watch(lua_State *L, brm_lua *link)
{
    brm_agent agent = brl_to_agent(L, link, 2);
    if (link->observer.id == 0) {
        brl_check(L, link, brm_observer_add(link->world, NULL, NULL, &link->observer));
    }
    return brl_check(L, link, brm_watch(link->world, link->observer, agent, lua_toboolean(L, 3)));
}

const brl_method brl_agent_methods[] = {
    {"spawn", spawn, 0},
    {"remove", remove_agent, 0},
    {"pause", pause_agent, 0},
    {"resume", resume_agent, 0},
    {"wake", wake_agent, 0},
    {"rethink", rethink_agent, 0},
    {"stop", stop_agent, 0},
    {"restart", restart_agent, 0},
    {"set_tree", set_tree, 0},
    {"set_interval", set_interval, 0},
    {"join", join, 0},
    {"is_alive", is_alive, BRL_EVEN_CLOSED},
    {"next_agent", next_agent, 0},
    {"describe_agent", describe_agent, 0},
    {"get_status", get_status, BRL_BETWEEN_STEPS},
    {"watch", watch, BRL_BETWEEN_STEPS},
    {0},
};
