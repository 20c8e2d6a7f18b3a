#include "calls.h"

#include "errors.h"
#include "values.h"

// Each thread counts its own C calls, so Lua cannot see worlds that step worlds without end.
enum {
    MAX_NESTING = 8,
};

void brl_hold(brm_lua *link)
{
    lua_State *L = link->thread;
    if (link->holds++ > 0) {
        return;
    }
    link->cached = (brm_agent){0};
    lua_settop(L, BRL_AT_TRACEBACK);
    brl_push_state(L, link);
    if (lua_istable(L, BRL_AT_STATE)) {
        lua_rawgeti(L, BRL_AT_STATE, BRL_TRACEBACK);
        lua_replace(L, BRL_AT_TRACEBACK);
        lua_rawgeti(L, BRL_AT_STATE, BRL_INSTANCES);
        lua_rawgeti(L, BRL_AT_STATE, BRL_VISIT);
    }
    lua_settop(L, BRL_AT_INSTANCE);
}

void brl_unhold(brm_lua *link)
{
    if (--link->holds == 0) {
        lua_settop(link->thread, 0);
    }
}

lua_State *brl_enter(brm_lua *link, const brm_call *call)
{
    if (!link->thread) {
        return NULL;
    }
    if (brl_is_on_worker(link, call)) {
        link->was_called_by_worker = true;
        return NULL;
    }
    if (link->is_calling || link->shared->nesting >= MAX_NESTING) {
        link->lost_faults++;
        return NULL;
    }
    brl_hold(link);
    link->is_calling = true;
    link->call = call;
    link->outer = link->shared->running;
    link->shared->running = link;
    link->shared->nesting++;
    if (lua_type(link->thread, BRL_AT_STATE) != LUA_TTABLE) {
        brl_leave(link);
        return NULL;
    }
    return link->thread;
}

void brl_leave(brm_lua *link)
{
    link->shared->nesting--;
    link->shared->running = link->outer;
    link->call = NULL;
    link->is_calling = false;
    lua_settop(link->thread, BRL_AT_INSTANCE);
    brl_unhold(link);
}

lua_State *brl_enter_instance(brm_lua *link, const brm_call *call)
{
    lua_State *L = brl_enter(link, call);
    if (!L || brl_same_agent(link->cached, call->agent)) {
        return L;
    }
    lua_rawgeti(L, BRL_AT_INSTANCES, (int)call->agent.index + 1);
    if (!brl_same_agent(brl_to_handle(L, lua_gettop(L)), call->agent)) {
        brl_leave(link);
        return NULL;
    }
    lua_replace(L, BRL_AT_INSTANCE);
    link->cached = call->agent;
    return L;
}

bool brl_protected_call(brm_lua *link, int argument_count, int result_count)
{
    lua_State *L = link->thread;
    if (lua_pcall(L, argument_count, result_count, BRL_AT_TRACEBACK) == 0) {
        return true;
    }
    lua_rawgeti(L, BRL_AT_STATE, BRL_FAULT);
    brl_push_handle(L, link->call ? link->call->agent : (brm_agent){0});
    lua_pushvalue(L, -4);
    if (lua_pcall(L, 3, 0, 0) != 0) {
        link->lost_faults++;
    }
    return false;
}

static void take_answers(lua_State *L, brm_lua *link, brl_question *question)
{
    const brm_decl *leaf = question->leaf;
    for (size_t i = 0; i < question->answer_count; i++) {
        int at = (int)i + 2;
        if (lua_isnil(L, at)) {
            continue;
        }
        brl_expected expected = {question->answers[i].type, leaf ? leaf->enumeration : NULL,
                                 leaf ? leaf->name : question->handler,
                                 leaf ? leaf->aggregate : NULL, true};
        question->answers[i] = brl_to_value(L, link, at, expected);
        if (expected.type == BRM_STRING || expected.aggregate) {
            brl_push_state(L, link);
            if (lua_istable(L, -1)) {
                lua_pushvalue(L, at);
                lua_rawseti(L, -2, BRL_ANSWER);
            }
            lua_pop(L, 1);
        }
    }
}

int brl_trampoline(lua_State *L)
{
    brm_lua *link = ((brl_box *)lua_touserdata(L, lua_upvalueindex(1)))->link;
    brl_question *question = link ? link->question : NULL;
    if (!question) {
        return 0;
    }
    link->question = NULL;
    uint32_t argument_count = question->leaf ? question->leaf->param_count : 0;
    luaL_checkstack(L, (int)argument_count + LUA_MINSTACK, "a leaf's arguments");
    brl_push_handler(L, link, question->handler);
    brl_push_handle(L, question->call ? question->call->agent : question->agent);
    if (question->id) {
        brl_push_id(L, *question->id);
    }
    for (size_t i = 0; i < question->value_count; i++) {
        brl_push_value(L, link, question->values[i], NULL);
    }
    for (uint32_t i = 0; i < argument_count && question->call; i++) {
        brl_push_value(L, link, question->call->args[i],
                       brm_decl_param(question->leaf, i)->enumeration);
    }
    lua_call(L, lua_gettop(L) - 1, (int)question->answer_count + 1);
    question->is_yes = lua_toboolean(L, 1);
    if (question->is_yes) {
        take_answers(L, link, question);
    }
    return 0;
}

brl_reply brl_ask(brm_lua *link, brl_question *question)
{
    lua_State *L = brl_enter(link, question->call);
    if (!L) {
        return BRL_RAISED;
    }
    link->question = question;
    lua_rawgeti(L, BRL_AT_STATE, BRL_TRAMPOLINE);
    bool returned = brl_protected_call(link, 0, 0);
    link->question = NULL;
    brl_leave(link);
    if (!returned) {
        return BRL_RAISED;
    }
    return question->is_yes ? BRL_YES : BRL_NO;
}
