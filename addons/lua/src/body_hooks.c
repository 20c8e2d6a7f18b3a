// The wrapper around a body, through which a constructor's arguments (a home, a deed, a filter,
// lines to say) reach the behaviour that it compiled to.
#include "../../../src/util/sized_struct.h"
#include "../../support/plane.h"
#include "body.h"
#include "turn.h"

#include <string.h>

// Within a callback, calls that of the inner body, or gives `otherwise` if it may not be called.
#define INNER (&((const brm_lua *)context)->inner_body)
#define OWN brl_call_for_body(context, call)
#define PASS_ON(callback, otherwise, ...) \
    (OWN ? INNER->callback(INNER->context, __VA_ARGS__) : (otherwise))

// A brain's shape holds its tree's id at 0 and, at node + 1, slot * HOOK_KINDS + kind. A node can
// have something to avoid as well, which is at -(node + 1).
typedef enum hook_kind {
    HOOK_HOME,
    HOOK_DEED,
    HOOK_FILTER,
    HOOK_LINES,
    HOOK_AVOID,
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
        link->is_calling || brl_is_on_worker(link, call) ? NULL : brl_enter_instance(link, call);
    if (!L) {
        return 0;
    }
    lua_rawgeti(L, BRL_AT_INSTANCE, BRL_SHAPE);
    lua_Integer tree = lua_istable(L, -1) ? shape_entry(L, 0) : 0;
    int place = (int)call->node + 1;
    lua_Integer hook = tree ? shape_entry(L, kind == HOOK_AVOID ? -place : place) : 0;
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
    return INNER->home && PASS_ON(home, false, OWN, home);
}

static bool wrapped_choose(void *context, const brm_call *call, const char *what, float range,
                           brm_deed *deed)
{
    brm_lua *link = context;
    brm_value values[] = {brm_int(find_hook(link, call, HOOK_DEED)), brm_int((int32_t)call->node)};
    if (values[0].as_int) {
        return brl_ask_deed(link, (brl_question){"hook_deed", call, BRL_VALUES(values)}, deed);
    }
    return INNER->choose && PASS_ON(choose, false, OWN, what, range, deed);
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
    return PASS_ON(nearest, false, OWN, filtered.slot ? &filtered.search : search, found);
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
        PASS_ON(say, (void)0, OWN, topic, pick);
    }
}

static void wrapped_stop(void *context, const brm_call *call)
{
    if (!brl_drops_stop(context, call)) {
        PASS_ON(stop, (void)0, OWN);
    }
}

static brm_pose wrapped_pose(void *context, const brm_call *call)
{
    brl_note_look(context, call);
    return PASS_ON(pose, ((brm_pose){{0, 0, 0}, {1, 0, 0}}), OWN);
}

static bool wrapped_locate(void *context, const brm_call *call, brm_entity entity, brm_vec3 *point)
{
    return PASS_ON(locate, false, OWN, entity, point);
}

static bool wrapped_can_walk(void *context, const brm_call *call, brm_vec3 way, float distance)
{
    return PASS_ON(can_walk, false, OWN, way, distance);
}

static bool wrapped_in_sight(void *context, const brm_call *call, brm_vec3 point)
{
    return PASS_ON(in_sight, false, OWN, point);
}

static bool wrapped_waypoint(void *context, const brm_call *call, const char *route, uint32_t index,
                             brm_vec3 *point)
{
    return PASS_ON(waypoint, false, OWN, route, index, point);
}

// Notes the order. Returns whether it must go by way of `beside` instead.
static bool is_diverted(brm_lua *link, const brm_call *call, brm_vec3 direction, brm_vec3 *beside)
{
    BRL_TURN(link, call)->has_moved = true;
    int32_t slot = find_hook(link, call, HOOK_AVOID);
    return slot != 0 && brl_find_way_round(link, call, slot, direction, beside);
}

static float move_toward(void *context, const brm_call *call, brm_vec3 point, bool run)
{
    brm_vec3 direction = plane_direction(wrapped_pose(context, call).position, point);
    return PASS_ON(move, 0, OWN, direction, run);
}

static float wrapped_move(void *context, const brm_call *call, brm_vec3 direction, bool run)
{
    brm_vec3 beside;
    return is_diverted(context, call, direction, &beside) ? move_toward(context, call, beside, run)
                                                          : PASS_ON(move, 0, OWN, direction, run);
}

static float wrapped_move_until(void *context, const brm_call *call, brm_vec3 direction,
                                brm_vec3 end, bool run)
{
    brm_vec3 beside;
    return is_diverted(context, call, direction, &beside)
               ? move_toward(context, call, beside, run)
               : PASS_ON(move_until, 0, OWN, direction, end, run);
}

static brm_status wrapped_travel(void *context, const brm_call *call, const brm_goal *goal)
{
    brm_vec3 position = wrapped_pose(context, call).position;
    brm_vec3 beside;
    if (is_diverted(context, call, plane_direction(position, goal->point), &beside) &&
        plane_distance(position, goal->point) > goal->reach) {
        move_toward(context, call, beside, goal->run);
        return BRM_RUNNING;
    }
    if (((const brm_lua *)context)->borrows_body) { // the body wakes only the game's own agent
        brm_wake(call->world, call->agent);
    }
    return PASS_ON(travel, BRM_FAILURE, OWN, goal);
}

static void wrapped_face(void *context, const brm_call *call, brm_vec3 direction)
{
    PASS_ON(face, (void)0, OWN, direction);
}

static brm_status wrapped_act(void *context, const brm_call *call, const brm_deed *deed,
                              brm_ticket ticket)
{
    brm_lua *link = context;
    BRL_TURN(link, call)->has_moved = true;
    return link->borrows_body && brl_call_for_body(link, call)
               ? brl_act_for_lender(link, deed, ticket)
               : PASS_ON(act, BRM_FAILURE, OWN, deed, ticket);
}

static bool wrapped_resume_deed(void *context, const brm_call *call, const brm_deed *deed,
                                brm_ticket ticket)
{
    return PASS_ON(resume_deed, false, OWN, deed, ticket);
}

void brl_wrap_body(brm_lua *link, brm_body_def *game_body)
{
    // The game's def ends where its own header said.
    size_t size = brm_common_size(game_body, sizeof *game_body);
    brm_read_def(&link->inner_body, sizeof link->inner_body, game_body);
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
    wrapped.travel = wrapped.travel ? wrapped_travel : NULL;
    link->wrapped_body = wrapped;
    memcpy(game_body, &wrapped, size);
}
