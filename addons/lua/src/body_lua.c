// A body whose callbacks are Lua functions; bramble/body.lua is the other half.
#include "body.h"

bool brl_ask_for_body(brm_lua *link, brl_question *question)
{
    brl_reply reply = brl_ask(link, question);
    if (reply == BRL_RAISED) {
        // There is no ticket before a task starts, when a no makes it decline.
        brm_ticket ticket = brm_get_ticket(question->call);
        if (!brl_same_agent(ticket.agent, (brm_agent){0})) {
            brm_finish(question->call->world, ticket, BRM_FAILURE);
        }
    }
    return reply == BRL_YES;
}

static const brm_vec3 origin = {0, 0, 0};

static brm_pose pose(void *link, const brm_call *call)
{
    brm_value answers[] = {brm_vector(origin), brm_vector((brm_vec3){1, 0, 0})};
    brl_ask_for_body(link, &(brl_question){"body_pose", call, BRL_ANSWERS(answers)});
    return (brm_pose){answers[0].as_vec3, answers[1].as_vec3};
}

static bool ask_point(brm_lua *link, brl_question question, brm_vec3 *point)
{
    brm_value answer = brm_vector(origin);
    question.answers = &answer;
    question.answer_count = 1;
    bool is_yes = brl_ask_for_body(link, &question);
    if (is_yes) {
        *point = answer.as_vec3;
    }
    return is_yes;
}

static bool locate(void *link, const brm_call *call, brm_entity entity, brm_vec3 *position)
{
    brm_value values[] = {brm_entity_value(entity)};
    return entity != 0 &&
           ask_point(link, (brl_question){"body_locate", call, BRL_VALUES(values)}, position);
}

// Candidates are fetched one by one, closest first, because `accept` may itself ask the body.
static bool nearest(void *link, const brm_call *call, const brm_search *search, brm_sighting *found)
{
    brm_value values[] = {brm_string(search->tags), brm_vector(search->center),
                          brm_float(search->range)};
    if (!brl_ask_for_body(link, &(brl_question){"body_find", call, BRL_VALUES(values)})) {
        return false;
    }
    brm_value next[] = {brm_entity_value(0), brm_vector(origin)};
    while (brl_ask_for_body(link, &(brl_question){"body_next_found", call, BRL_ANSWERS(next)})) {
        brm_sighting candidate = {next[0].as_entity, next[1].as_vec3};
        if (!search->accept || search->accept(search, &candidate)) {
            *found = candidate;
            return true;
        }
    }
    return false;
}

bool brl_ask_home(brm_lua *link, brl_question question, brm_home *home)
{
    brm_value answers[] = {brm_vector(origin), brm_entity_value(0), brm_bool(false)};
    question.answers = answers;
    question.answer_count = BRL_COUNT(answers);
    if (!brl_ask_for_body(link, &question)) {
        return false;
    }
    *home = (brm_home){answers[1].as_entity, answers[0].as_vec3, answers[2].as_bool};
    return true;
}

static bool find_home(void *link, const brm_call *call, brm_home *home)
{
    return brl_ask_home(link, (brl_question){.handler = "body_home", .call = call}, home);
}

static bool can_walk(void *link, const brm_call *call, brm_vec3 direction, float distance)
{
    brm_value values[] = {brm_vector(direction), brm_float(distance)};
    return brl_ask_for_body(link, &(brl_question){"body_can_walk", call, BRL_VALUES(values)});
}

static bool in_sight(void *link, const brm_call *call, brm_vec3 point)
{
    brm_value values[] = {brm_vector(point)};
    return brl_ask_for_body(link, &(brl_question){"body_in_sight", call, BRL_VALUES(values)});
}

static bool waypoint(void *link, const brm_call *call, const char *route, uint32_t index,
                     brm_vec3 *point)
{
    brm_value values[] = {brm_string(route), brm_int((int32_t)(index + 1))};
    return ask_point(link, (brl_question){"body_waypoint", call, BRL_VALUES(values)}, point);
}

bool brl_ask_deed(brm_lua *link, brl_question question, brm_deed *deed)
{
    brm_value answers[] = {brm_string(deed->action), brm_entity_value(deed->target),
                           brm_vector(deed->position), brm_float(deed->reach)};
    question.answers = answers;
    question.answer_count = BRL_COUNT(answers);
    if (!brl_ask_for_body(link, &question)) {
        return false;
    }
    // A deed's action is not copied, and Lua may collect a name that it gave.
    const char *action = answers[0].as_string == deed->action
                             ? deed->action
                             : brm_intern(question.call->world, answers[0].as_string);
    if (!action) {
        return false;
    }
    deed->action = action;
    deed->target = answers[1].as_entity;
    deed->position = answers[2].as_vec3;
    deed->reach = answers[3].as_float;
    return true;
}

static bool choose(void *link, const brm_call *call, const char *what, float range, brm_deed *deed)
{
    brm_value values[] = {brm_int((int32_t)call->node), brm_string(what), brm_float(range)};
    return brl_ask_deed(link, (brl_question){"body_choose", call, BRL_VALUES(values)}, deed);
}

static float move(void *link, const brm_call *call, brm_vec3 direction, bool run)
{
    brm_value values[] = {brm_vector(direction), brm_bool(run)};
    brm_value speed[] = {brm_float(0)};
    brl_ask_for_body(link,
                     &(brl_question){"body_move", call, BRL_VALUES(values), BRL_ANSWERS(speed)});
    return speed[0].as_float;
}

static float move_until(void *link, const brm_call *call, brm_vec3 direction, brm_vec3 end,
                        bool run)
{
    brm_value values[] = {brm_vector(direction), brm_vector(end), brm_bool(run)};
    brm_value speed[] = {brm_float(0)};
    brl_ask_for_body(
        link, &(brl_question){"body_move_until", call, BRL_VALUES(values), BRL_ANSWERS(speed)});
    return speed[0].as_float;
}

static void stop(void *link, const brm_call *call)
{
    brl_ask_for_body(link, &(brl_question){.handler = "body_stop", .call = call});
}

static void face(void *link, const brm_call *call, brm_vec3 direction)
{
    brm_value values[] = {brm_vector(direction)};
    brl_ask_for_body(link, &(brl_question){"body_face", call, BRL_VALUES(values)});
}

static brm_status hand_deed(brm_lua *link, const char *handler, const brm_call *call,
                            const brm_deed *deed, brm_ticket ticket)
{
    bool is_awaited = !brl_same_agent(ticket.agent, (brm_agent){0});
    brm_value values[] = {brm_int((int32_t)call->node),   brm_string(deed->action),
                          brm_entity_value(deed->target), brm_vector(deed->position),
                          brm_bool(is_awaited),           brm_int((int32_t)ticket.serial)};
    brm_value status[] = {brm_int(BRM_FAILURE)};
    brl_ask_for_body(link, &(brl_question){handler, call, BRL_VALUES(values), BRL_ANSWERS(status)});
    int32_t result = status[0].as_int;
    return result == BRM_RUNNING || result == BRM_SUCCESS ? (brm_status)result : BRM_FAILURE;
}

static brm_status act(void *link, const brm_call *call, const brm_deed *deed, brm_ticket ticket)
{
    return hand_deed(link, "body_act", call, deed, ticket);
}

static bool resume_deed(void *link, const brm_call *call, const brm_deed *deed, brm_ticket ticket)
{
    return hand_deed(link, "body_resume_deed", call, deed, ticket) == BRM_RUNNING;
}

static void say(void *link, const brm_call *call, const char *topic, uint32_t pick)
{
    brm_value values[] = {brm_string(topic), brm_int((int32_t)(pick >> 1))};
    brl_ask_for_body(link, &(brl_question){"body_say", call, BRL_VALUES(values)});
}

static bool has(lua_State *L, int at, const char *name)
{
    lua_getfield(L, at, name);
    bool is_present = !lua_isnil(L, -1);
    lua_pop(L, 1);
    return is_present;
}

void brl_make_lua_body(lua_State *L, brm_lua *link, int at)
{
    link->own_body = (brm_body_def){
        .size = sizeof(brm_body_def),
        .context = link,
        .pose = pose,
        .locate = has(L, at, "locate") ? locate : NULL,
        .nearest = has(L, at, "find") ? nearest : NULL,
        .home = has(L, at, "home") ? find_home : NULL,
        .can_walk = has(L, at, "can_walk") ? can_walk : NULL,
        .in_sight = has(L, at, "in_sight") ? in_sight : NULL,
        .waypoint = has(L, at, "waypoint") ? waypoint : NULL,
        .choose = has(L, at, "choose") ? choose : NULL,
        .move = move,
        .stop = stop,
        .face = has(L, at, "face") ? face : NULL,
        .act = has(L, at, "act") ? act : NULL,
        .say = has(L, at, "say") ? say : NULL,
        .move_until = has(L, at, "move_until") ? move_until : NULL,
        // A script cannot save a ticket, so it must not be left to wait on the old one.
        .resume_deed = resume_deed,
    };
}
