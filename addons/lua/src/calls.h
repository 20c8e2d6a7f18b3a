// Calling Lua from the engine. Nothing here raises an error: one in Lua is queued as a fault.
#ifndef BRAMBLE_LUA_CALLS_H
#define BRAMBLE_LUA_CALLS_H

#include "link.h"

typedef enum brl_reply {
    BRL_RAISED,
    BRL_NO,
    BRL_YES,
} brl_reply;

// A call of handlers[handler](index, generation, id, values..., arguments...), whose first result
// is the reply. After a yes, each further one that is not nil replaces an answer.
typedef struct brl_question {
    const char *handler;
    const brm_call *call; // NULL outside a leaf, when `agent` is used.
    brm_agent agent;
    const brm_entity *id; // If set, it is passed bare, and not as the object that has it.
    const brm_value *values;
    size_t value_count;
    const brm_decl *leaf; // If set, the call's arguments are passed.
    // Their types are set beforehand. One may be a string, list or struct, which lasts until the
    // next such answer.
    brm_value *answers;
    size_t answer_count;
    bool is_yes;
} brl_question;

#define BRL_COUNT(array) (sizeof(array) / sizeof *(array))
#define BRL_VALUES(array) .values = (array), .value_count = BRL_COUNT(array)
#define BRL_ANSWERS(array) .answers = (array), .answer_count = BRL_COUNT(array)

static inline brm_result brl_first_error(const brm_result *results, size_t count)
{
    while (count > 1 && *results == BRM_OK) {
        results++, count--;
    }
    return *results;
}
#define BRL_FIRST_ERROR(...) \
    brl_first_error((brm_result[]){__VA_ARGS__}, BRL_COUNT(((brm_result[]){__VA_ARGS__})))

brl_reply brl_ask(brm_lua *link, brl_question *question);

// Runs link->question. Its upvalue is the link's userdata.
int brl_trampoline(lua_State *L);

// Keeps the thread's stack set up across many calls.
void brl_hold(brm_lua *link);
void brl_unhold(brm_lua *link);

// The fast way, for callers that push only what needs no memory. Between a brl_enter() that
// returned the thread and brl_leave(), these are on its stack.
enum {
    BRL_AT_TRACEBACK = 1,
    BRL_AT_STATE,
    BRL_AT_INSTANCES,
    BRL_AT_VISIT,
    BRL_AT_INSTANCE,
};
lua_State *brl_enter(brm_lua *link, const brm_call *call);
void brl_leave(brm_lua *link);

// As brl_enter(), for an agent with an instance, which is put at BRL_AT_INSTANCE.
lua_State *brl_enter_instance(brm_lua *link, const brm_call *call);

// lua_pcall(), which queues the error if there is one.
bool brl_protected_call(brm_lua *link, int argument_count, int result_count);

#endif
