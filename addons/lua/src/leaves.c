// The leaves that scripts bind by name, and what a leaf can ask about its own call.
#include "../../support/values.h"
#include "calls.h"
#include "errors.h"
#include "values.h"

#include <bramble/snapshot.h>

#include <stdlib.h>
#include <string.h>

// Lua keeps each run's table under a number.
typedef struct task_state {
    int32_t run;
    int32_t loaded;   // Its place among those of a snapshot, until the run is resumed.
    uint32_t updates; // Lua counts them too, and so learns of a rollback.
} task_state;

// Looked up at each call, since a game may reload its programs unseen.
static const brm_decl *find_leaf(const brm_call *call)
{
    const brl_binding *binding = call->context;
    brm_agent_info agent = {.size = sizeof agent};
    brm_tree_info tree = {.size = sizeof tree};
    if (brm_describe_agent(call->world, call->agent, &agent) != BRM_OK ||
        brm_describe_tree(call->world, agent.tree, &tree) != BRM_OK) {
        return NULL;
    }
    return brm_program_find(tree.program, binding->name);
}

// Calls handler(index, generation, name, arguments...).
static brl_reply ask_leaf(const brm_call *call, const char *handler, brm_value *answer)
{
    const brl_binding *binding = call->context;
    brm_value values[] = {brm_string(binding->name)};
    brl_question question = {handler,
                             call,
                             BRL_VALUES(values),
                             .leaf = find_leaf(call),
                             .answers = answer,
                             .answer_count = answer ? 1 : 0};
    return question.leaf ? brl_ask(binding->link, &question) : BRL_RAISED;
}

static bool ask_condition(const brm_call *call)
{
    return ask_leaf(call, "condition", NULL) == BRL_YES;
}

static bool do_action(const brm_call *call)
{
    return ask_leaf(call, "action", NULL) == BRL_YES;
}

static brm_value ask_query(const brm_call *call)
{
    const brm_decl *leaf = find_leaf(call);
    brm_value answer = zero_of_type(leaf ? leaf->type : BRM_NONE);
    ask_leaf(call, "query", &answer);
    return answer;
}

static bool can_start(const brm_call *call)
{
    return ask_leaf(call, "can_start", NULL) == BRL_YES;
}

// A run whose `start` raised an error still has its number, so that `stop` follows.
static void start(const brm_call *call)
{
    const brl_binding *binding = call->context;
    brm_value run[] = {brm_int(0)};
    if (brl_ask(binding->link, &(brl_question){"number_run", call, BRL_ANSWERS(run)}) == BRL_YES) {
        ((task_state *)call->state)->run = run[0].as_int;
        brl_ask(binding->link,
                &(brl_question){"start", call, BRL_VALUES(run), .leaf = find_leaf(call)});
    }
}

static void stop(const brm_call *call, brm_stop_reason reason)
{
    const brl_binding *binding = call->context;
    brm_value values[] = {brm_int(((task_state *)call->state)->run), brm_int((int32_t)reason),
                          brm_bool(call->is_discarded)};
    brl_ask(binding->link, &(brl_question){"stop", call, BRL_VALUES(values)});
}

// BRM_READY means that the run has been rolled back, and Lua has not.
static brm_status ask_update(const brm_call *call)
{
    const brl_binding *binding = call->context;
    task_state *state = call->state;
    brm_value values[] = {brm_string(binding->name), brm_int(state->run),
                          brm_int((int32_t)(state->updates++ & INT32_MAX))};
    brm_value answers[] = {brm_int(BRM_FAILURE), brm_duration(0)};
    brl_question question = {"update", call, BRL_VALUES(values), .leaf = find_leaf(call),
                             BRL_ANSWERS(answers)};
    if (brl_ask(binding->link, &question) != BRL_YES) {
        return BRM_FAILURE;
    }
    if (answers[0].as_int == BRM_READY) {
        return BRM_READY;
    }
    if (answers[0].as_int != BRM_RUNNING) {
        return answers[0].as_int == BRM_SUCCESS ? BRM_SUCCESS : BRM_FAILURE;
    }
    return answers[1].as_duration > 0 ? brm_sleep(call, answers[1].as_duration) : BRM_RUNNING;
}

static brm_status update(const brm_call *call)
{
    brm_status status = ask_update(call);
    if (status == BRM_READY) {
        stop(call, BRM_STOP_HALTED);
        *(task_state *)call->state = (task_state){0};
        if (can_start(call)) {
            start(call);
            status = ask_update(call);
        }
    }
    return status == BRM_READY ? BRM_FAILURE : status;
}

static void tell_of_pause(const brm_call *call, bool is_paused)
{
    const brl_binding *binding = call->context;
    brm_value values[] = {brm_int(((task_state *)call->state)->run), brm_bool(is_paused)};
    brl_ask(binding->link, &(brl_question){"pause", call, BRL_VALUES(values)});
}

// A run that cannot be written down is saved as "", and entered afresh.
static bool save_run(brm_lua *link, const task_state *state, brm_archive *archive)
{
    brm_value run[] = {brm_int(state->run)};
    brm_value saved[] = {brm_string(""), brm_int(0)};
    brl_ask(link, &(brl_question){"save_run", BRL_VALUES(run), BRL_ANSWERS(saved)});
    bool is_saved = brm_transfer(archive, &saved[0]);
    for (int32_t i = 1; is_saved && i <= saved[1].as_int; i++) {
        brm_value place[] = {brm_int(i)};
        brm_value entity[] = {brm_entity_value(0)};
        brl_ask(link, &(brl_question){"saved_entity", BRL_VALUES(place), BRL_ANSWERS(entity)});
        is_saved = brm_transfer(archive, entity);
    }
    return is_saved;
}

static bool load_run(const brl_binding *binding, task_state *state, brm_archive *archive)
{
    brm_lua *link = binding->link;
    brm_value text[] = {brm_string("")};
    brm_value number[] = {brm_int(0)};
    bool is_loaded = brm_transfer(archive, text) && text[0].as_string[0] != '\0' &&
                     brl_ask(link, &(brl_question){"count_entities", BRL_VALUES(text),
                                                   BRL_ANSWERS(number)}) == BRL_YES;
    for (int32_t i = 0; is_loaded && i < number[0].as_int; i++) {
        brm_value entity[] = {brm_entity_value(0)};
        brl_question question = {"loaded_entity", .id = &entity[0].as_entity, BRL_VALUES(entity)};
        is_loaded = brm_transfer(archive, entity) && brl_ask(link, &question) == BRL_YES;
    }
    brm_value values[] = {brm_string(binding->name), text[0], brm_bool(brm_is_remapping(archive))};
    brl_question question = {"load_run", BRL_VALUES(values), BRL_ANSWERS(number)};
    if (!is_loaded || brl_ask(link, &question) != BRL_YES) {
        return false;
    }
    state->loaded = number[0].as_int;
    return true;
}

// Only a block that is being loaded has no run, bar one that is about to fail.
static bool transfer(void *context, void *block, brm_archive *archive, uint32_t saved_version)
{
    (void)saved_version;
    const brl_binding *binding = context;
    task_state *state = block;
    return state->run != 0 ? save_run(binding->link, state, archive)
                           : load_run(binding, state, archive);
}

static void resume(const brm_call *call)
{
    const brl_binding *binding = call->context;
    task_state *state = call->state;
    if (state->loaded == 0) {
        return;
    }
    brm_value values[] = {brm_int(state->loaded)};
    brm_value run[] = {brm_int(0)};
    brl_ask(binding->link, &(brl_question){"resume", call, BRL_VALUES(values), BRL_ANSWERS(run)});
    *state = (task_state){.run = run[0].as_int};
}

static brl_binding *find_binding(lua_State *L, brm_lua *link, const char *name)
{
    brl_binding *binding = link->bindings;
    while (binding && strcmp(binding->name, name) != 0) {
        binding = binding->next;
    }
    if (!binding) {
        size_t size = strlen(name) + 1;
        binding = malloc(sizeof *binding + size);
        if (!binding) {
            brl_raise(L, "not enough memory");
        }
        binding->next = link->bindings;
        binding->link = link;
        memcpy(binding->name, name, size);
        link->bindings = binding;
    }
    return binding;
}

// (kind, name, the name with any parameters)
static int bind(lua_State *L, brm_lua *link)
{
    const char *kind = brl_to_text(L, 2, "kind");
    const char *signature = brl_to_text(L, 4, "the leaf's name");
    brl_binding *binding = find_binding(L, link, brl_to_text(L, 3, "the leaf's name"));
    if (strcmp(kind, "condition") == 0) {
        return brl_check(L, link,
                         brm_bind_condition(link->world, signature, ask_condition, binding));
    }
    if (strcmp(kind, "query") == 0) {
        return brl_check(L, link, brm_bind_query(link->world, signature, ask_query, binding));
    }
    if (strcmp(kind, "action") == 0) {
        return brl_check(L, link, brm_bind_action(link->world, signature, do_action, binding));
    }
    brm_task_def def = {
        .size = sizeof def,
        .can_start = can_start,
        .start = start,
        .update = update,
        .stop = stop,
        .context = binding,
        .state = {.size = sizeof(task_state), .transfer = transfer, .resume = resume},
        .pause = tell_of_pause};
    return brl_check(L, link, brm_bind_task(link->world, signature, &def));
}

static const brm_call *own_call(lua_State *L, const brm_lua *link)
{
    if (!link->call || !brl_same_agent(link->call->agent, brl_to_handle(L, 2))) {
        brl_raise(L, "only a leaf of this agent can do that, while it is being called");
    }
    return link->call;
}

// (agent, parameter, value)
static int output(lua_State *L, brm_lua *link)
{
    lua_settop(L, 4);
    const brm_call *call = own_call(L, link);
    const char *name = brl_to_text(L, 3, "the parameter");
    const brl_binding *binding = link->bindings;
    while (binding && binding != call->context) {
        binding = binding->next;
    }
    const brm_decl *leaf = binding ? find_leaf(call) : NULL;
    for (uint32_t i = 0; leaf && i < leaf->param_count; i++) {
        const brm_param_info *param = brm_decl_param(leaf, i);
        if (param->is_out && strcmp(param->name, name) == 0) {
            brl_expected expected = brl_expect(param, name);
            return brl_check(L, link, brm_output(call, i, brl_to_value(L, link, 4, expected)));
        }
    }
    brl_raise(L, "this leaf has no out parameter '%s'", name);
}

static int draw(lua_State *L, brm_lua *link)
{
    lua_pushnumber(L, (lua_Number)brm_random(own_call(L, link)) / 4294967296.0);
    return 1;
}

static int get_ticket(lua_State *L, brm_lua *link)
{
    brm_ticket ticket = brm_get_ticket(own_call(L, link));
    if (brl_same_agent(ticket.agent, (brm_agent){0})) {
        brl_raise(L, "only a task has a ticket, while it starts or is updated");
    }
    lua_pushinteger(L, (lua_Integer)ticket.serial);
    return 1;
}

// (agent, serial, succeeded) to whether the run may still have been going.
static int finish(lua_State *L, brm_lua *link)
{
    brm_ticket ticket = {brl_to_handle(L, 2), brl_to_count(L, 3, "ticket")};
    brm_status status = lua_toboolean(L, 4) ? BRM_SUCCESS : BRM_FAILURE;
    brm_result result = brm_finish(brl_world(link), ticket, status);
    if (result != BRM_ERROR_STALE) {
        brl_check(L, link, result);
    }
    lua_pushboolean(L, result == BRM_OK);
    return 1;
}

const brl_method brl_leaf_methods[] = {
    {"bind", bind, BRL_BETWEEN_STEPS}, {"output", output, 0}, {"draw", draw, 0},
    {"get_ticket", get_ticket, 0},     {"finish", finish, 0}, {0},
};
