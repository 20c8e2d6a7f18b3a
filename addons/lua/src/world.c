// Methods on a world as a whole.
#include "body.h"
#include "brain_leaves.h"
#include "calls.h"
#include "errors.h"
#include "program.h"
#include "snapshot.h"
#include "values.h"

static void log_entry(void *context, const brm_log_entry *entry)
{
    brm_value values[] = {brm_bool(entry->is_error), brm_string(entry->position.file),
                          brm_int((int32_t)entry->position.line), brm_string(entry->text)};
    brl_ask(context, &(brl_question){"log", .agent = entry->agent, BRL_VALUES(values)});
}

// (seed, scatter, body, max_posts). A body of `true` is that of the game whose leaf is running.
static int open_world(lua_State *L, brm_lua *link)
{
    brm_world_def def = {.size = sizeof def,
                         .seed = brl_to_id(L, 2, "seed"),
                         .no_scatter = !lua_toboolean(L, 3),
                         .log = log_entry,
                         .context = link,
                         .reset = brl_report_reset,
                         .max_posts = brl_to_count(L, 5, "max_posts")};
    if (link->world) {
        brl_raise(L, "the world is already open");
    }
    brm_result result = brm_world_create(&def, &link->world);
    if (result != BRM_OK) {
        brl_raise(L, result == BRM_ERROR_MEMORY ? "not enough memory" : "max_posts is over 65,535");
    }
    brl_check(L, link, brl_bind_brain_leaves(link));
    if (lua_istable(L, 4)) {
        brl_make_lua_body(L, link, 4);
    }
    link->no_scatter = def.no_scatter;
    if (lua_istable(L, 4) || (lua_toboolean(L, 4) && brl_borrow_body(link))) {
        brl_wrap_body(link, &link->own_body);
        brl_check(L, link, brm_bind_creatures(link->world, &link->own_body));
    }
    return 0;
}

static int close_world(lua_State *L, brm_lua *link)
{
    (void)L;
    brm_world_destroy(link->world);
    link->world = NULL;
    brl_release_programs(link);
    return 0;
}

static int step(lua_State *L, brm_lua *link)
{
    lua_Number now = brl_to_number(L, 2, "the time of the step");
    brl_note_lender(link);
    link->seconds = now;
    brl_hold(link);
    brm_result result = brm_step(link->world, brl_time(now));
    brl_unhold(link);
    link->turn = (brl_turn){0};
    return brl_check(L, link, result);
}

static int now(lua_State *L, brm_lua *link)
{
    lua_pushnumber(L, brl_exact_time(link, brl_world(link)));
    return 1;
}

// To the numbers of agents and of those awake, the engine's bytes, and the numbers of trees and
// of posts lost.
static int describe_world(lua_State *L, brm_lua *link)
{
    brm_world_info info = {.size = sizeof info};
    brl_check(L, link, brm_describe_world(link->world, &info));
    lua_pushinteger(L, (lua_Integer)info.agents);
    lua_pushinteger(L, (lua_Integer)info.awake);
    lua_pushinteger(L, (lua_Integer)info.bytes);
    uint32_t trees = 0;
    for (brm_tree tree = {0}; (tree = brm_next_tree(link->world, tree)).id != 0;) {
        trees++;
    }
    lua_pushinteger(L, (lua_Integer)trees);
    lua_pushinteger(L, (lua_Integer)info.posts_lost);
    return 5;
}

static int is_busy(lua_State *L, brm_lua *link)
{
    lua_pushboolean(L, brl_is_busy(link));
    return 1;
}

// How many errors could not be queued since the last call, and whether a worker was turned away.
static int take_lost_faults(lua_State *L, brm_lua *link)
{
    lua_pushinteger(L, (lua_Integer)link->lost_faults);
    lua_pushboolean(L, link->was_called_by_worker);
    link->lost_faults = 0;
    link->was_called_by_worker = false;
    return 2;
}

// Returns whether the game took the report.
static int report(lua_State *L, brm_lua *link)
{
    if (link->host.report) {
        link->host.report(link->host.context, luaL_checkstring(L, 2));
    }
    lua_pushboolean(L, link->host.report != NULL);
    return 1;
}

// (tree, node) to its label; nothing past the last.
static int get_label(lua_State *L, brm_lua *link)
{
    brm_tree tree = {brl_to_count(L, 2, "tree")};
    brm_node_info info = {.size = sizeof info};
    if (brm_describe_node(brl_world(link), tree, brl_to_count(L, 3, "node"), &info) != BRM_OK) {
        return 0;
    }
    lua_pushstring(L, info.label);
    return 1;
}

static int create_group(lua_State *L, brm_lua *link)
{
    brm_group group;
    brl_check(L, link, brm_group_create(link->world, &group));
    return brl_push_handle(L, (brm_agent){group.index, group.generation});
}

static int destroy_group(lua_State *L, brm_lua *link)
{
    return brl_check(L, link, brm_group_destroy(link->world, brl_to_group(L, 2)));
}

const brl_method brl_world_methods[] = {
    {"open", open_world, BRL_BETWEEN_STEPS | BRL_OWNER_ONLY | BRL_EVEN_CLOSED},
    {"close", close_world, BRL_BETWEEN_STEPS | BRL_OWNER_ONLY | BRL_EVEN_CLOSED},
    {"step", step, BRL_BETWEEN_STEPS | BRL_OWNER_ONLY},
    {"now", now, 0},
    {"describe_world", describe_world, BRL_BETWEEN_STEPS},
    {"is_busy", is_busy, BRL_EVEN_CLOSED},
    {"take_lost_faults", take_lost_faults, BRL_EVEN_CLOSED},
    {"report", report, BRL_EVEN_CLOSED},
    {"get_label", get_label, 0},
    {"create_group", create_group, BRL_BETWEEN_STEPS},
    {"destroy_group", destroy_group, BRL_BETWEEN_STEPS},
    {0},
};
