// The wrapper around a body, through which a constructor's arguments (a home, a deed, a filter,
// lines to say) reach the behaviour that it compiled to.
#include "body.h"

#include <string.h>

// A brain's shape holds its tree's id at 0 and, at node + 1, slot * HOOK_KINDS + kind.
typedef enum hook_kind {
    HOOK_HOME,
    HOOK_DEED,
    HOOK_FILTER,
    HOOK_LINES,
    HOOK_KINDS,
} hook_kind;

static lua_Integer shape_entry(lua_State *L, int place)
{
    lua_rawgeti(L, -1, place);
    lua_Integer entry = lua_type(L, -1) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
    lua_pop(L, 1);
    return entry;
}

// The slot of the calling node's hook of that kind, or 0.
static int32_t find_hook(brm_lua *link, const brm_call *call, hook_kind kind)
{
    // A call from inside a Lua leaf is the game's own use of its body.
    lua_State *L =
        link->is_calling || brl_is_on_worker(link, call) ? NULL : brl_enter_mind(link, call);
    if (!L) {
        return 0;
    }
    lua_rawgeti(L, BRL_AT_MIND, BRL_SHAPE);
    lua_Integer tree = lua_istable(L, -1) ? shape_entry(L, 0) : 0;
    lua_Integer hook = tree ? shape_entry(L, (int)call->node + 1) : 0;
    brl_leave(link);
    if (hook == 0 || hook % HOOK_KINDS != kind) {
        return 0;
    }
    // The game may have given the agent another tree.
    brm_agent_info agent = {.size = sizeof agent};
    brm_describe_agent(call->world, call->agent, &agent);
    return agent.tree.id == tree ? (int32_t)(hook / HOOK_KINDS) : 0;
}

static bool wrapped_home(void *context, const brm_call *call, brm_home *home)
{
    brm_lua *link = context;
    brm_value slot[] = {brm_int(find_hook(link, call, HOOK_HOME))};
    if (slot[0].as_int) {
        return brl_ask_home(link, (brl_question){"hook_home", call, BRL_VALUES(slot)}, home);
    }
    return link->inner_body.home && link->inner_body.home(link->inner_body.context, call, home);
}

static bool wrapped_choose(void *context, const brm_call *call, const char *what, float range,
                           brm_deed *deed)
{
    brm_lua *link = context;
    brm_value values[] = {brm_int(find_hook(link, call, HOOK_DEED)), brm_int((int32_t)call->node)};
    if (values[0].as_int) {
        return brl_ask_deed(link, (brl_question){"hook_deed", call, BRL_VALUES(values)}, deed);
    }
    const brm_body_def *inner = &link->inner_body;
    return inner->choose && inner->choose(inner->context, call, what, range, deed);
}

typedef struct filtered_search {
    brm_search search;
    const brm_search *original;
    brm_lua *link;
    const brm_call *call;
    int32_t slot;
} filtered_search;

static bool passes_filter(const brm_search *search, const brm_sighting *candidate)
{
    const filtered_search *filtered = (const filtered_search *)search;
    const brm_search *original = filtered->original;
    brm_value values[] = {brm_int(filtered->slot), brm_entity_value(candidate->entity)};
    return (!original->accept || original->accept(original, candidate)) &&
           brl_ask_for_body(filtered->link,
                            &(brl_question){"hook_filter", filtered->call, BRL_VALUES(values)});
}

static bool wrapped_nearest(void *context, const brm_call *call, const brm_search *search,
                            brm_sighting *found)
{
    brm_lua *link = context;
    filtered_search filtered = {*search, search, link, call, find_hook(link, call, HOOK_FILTER)};
    filtered.search.accept = passes_filter;
    return link->inner_body.nearest(link->inner_body.context, call,
                                    filtered.slot ? &filtered.search : search, found);
}

static void wrapped_say(void *context, const brm_call *call, const char *topic, uint32_t pick)
{
    brm_lua *link = context;
    brm_value values[] = {brm_int(find_hook(link, call, HOOK_LINES)),
                          brm_int((int32_t)(pick >> 1))};
    if (values[0].as_int) {
        brm_value line[] = {brm_string("")};
        brl_question question = {"hook_lines", call, BRL_VALUES(values), BRL_ANSWERS(line)};
        topic = brl_ask_for_body(link, &question) ? line[0].as_string : NULL;
    }
    if (topic) {
        link->inner_body.say(link->inner_body.context, call, topic, pick);
    }
}

// A custom node's first Visit comes before its rival is stopped. Were the rival then to stop the
// body, it would undo the order that the node has just given.
static void wrapped_stop(void *context, const brm_call *call)
{
    brm_lua *link = context;
    bool is_handing_over =
        brl_same_agent(link->handing_over, call->agent) && link->handing_over_at == call->now;
    if (link->is_calling || !is_handing_over) {
        link->inner_body.stop(link->inner_body.context, call);
    }
}

// The rest only swap the context back.

#define INNER(context) (&((const brm_lua *)(context))->inner_body)

static brm_pose wrapped_pose(void *context, const brm_call *call)
{
    return INNER(context)->pose(INNER(context)->context, call);
}

static bool wrapped_locate(void *context, const brm_call *call, brm_entity entity, brm_vec3 *point)
{
    return INNER(context)->locate(INNER(context)->context, call, entity, point);
}

static bool wrapped_can_walk(void *context, const brm_call *call, brm_vec3 way, float distance)
{
    return INNER(context)->can_walk(INNER(context)->context, call, way, distance);
}

static bool wrapped_in_sight(void *context, const brm_call *call, brm_vec3 point)
{
    return INNER(context)->in_sight(INNER(context)->context, call, point);
}

static bool wrapped_waypoint(void *context, const brm_call *call, const char *route, uint32_t index,
                             brm_vec3 *point)
{
    return INNER(context)->waypoint(INNER(context)->context, call, route, index, point);
}

static float wrapped_move(void *context, const brm_call *call, brm_vec3 direction, bool run)
{
    return INNER(context)->move(INNER(context)->context, call, direction, run);
}

static float wrapped_move_until(void *context, const brm_call *call, brm_vec3 direction,
                                brm_vec3 end, bool run)
{
    return INNER(context)->move_until(INNER(context)->context, call, direction, end, run);
}

static void wrapped_face(void *context, const brm_call *call, brm_vec3 direction)
{
    INNER(context)->face(INNER(context)->context, call, direction);
}

static brm_status wrapped_act(void *context, const brm_call *call, const brm_deed *deed,
                              brm_ticket ticket)
{
    return INNER(context)->act(INNER(context)->context, call, deed, ticket);
}

static bool wrapped_resume_deed(void *context, const brm_call *call, const brm_deed *deed,
                                brm_ticket ticket)
{
    return INNER(context)->resume_deed(INNER(context)->context, call, deed, ticket);
}

void brl_wrap_body(brm_lua *link, brm_body_def *game_body)
{
    // The game's def ends where its own header said.
    size_t size = game_body->size < sizeof *game_body ? game_body->size : sizeof *game_body;
    link->inner_body = (brm_body_def){0};
    memcpy(&link->inner_body, game_body, size);
    brm_body_def wrapped = link->inner_body;
    wrapped.context = link;
    wrapped.pose = wrapped_pose;
    wrapped.locate = wrapped.locate ? wrapped_locate : NULL;
    wrapped.nearest = wrapped.nearest ? wrapped_nearest : NULL;
    wrapped.home = wrapped_home;
    wrapped.can_walk = wrapped.can_walk ? wrapped_can_walk : NULL;
    wrapped.in_sight = wrapped.in_sight ? wrapped_in_sight : NULL;
    wrapped.waypoint = wrapped.waypoint ? wrapped_waypoint : NULL;
    wrapped.choose = wrapped_choose;
    wrapped.move = wrapped_move;
    wrapped.stop = wrapped_stop;
    wrapped.face = wrapped.face ? wrapped_face : NULL;
    wrapped.act = wrapped.act ? wrapped_act : NULL;
    wrapped.say = wrapped.say ? wrapped_say : NULL;
    wrapped.move_until = wrapped.move_until ? wrapped_move_until : NULL;
    wrapped.resume_deed = wrapped.resume_deed ? wrapped_resume_deed : NULL;
    memcpy(game_body, &wrapped, size);
}
