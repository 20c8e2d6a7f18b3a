#include "brain_leaves.h"

#include "body.h"
#include "turn.h"
#include "values.h"

// Pushes the call's slot.
static lua_State *enter_slot(const brm_call *call)
{
    lua_State *L = brl_enter_instance(call->context, call);
    if (L) {
        lua_rawgeti(L, BRL_AT_INSTANCE, call->args[0].as_int);
    }
    return L;
}

static brl_reply call_slot(const brm_call *call)
{
    lua_State *L = enter_slot(call);
    if (!L) {
        return BRL_RAISED;
    }
    brl_reply reply = BRL_RAISED;
    if (brl_protected_call(call->context, 0, 1)) {
        reply = lua_toboolean(L, -1) ? BRL_YES : BRL_NO;
    }
    brl_leave(call->context);
    return reply;
}

static bool is_true(const brm_call *call)
{
    return call_slot(call) == BRL_YES;
}

static bool returns(const brm_call *call)
{
    return call_slot(call) != BRL_RAISED;
}

// An error ends a wait as well, and was_sound(), which follows at once, tells the two apart.
static bool is_settled(const brm_call *call)
{
    brl_reply reply = call_slot(call);
    brm_lua *link = call->context;
    if (!brl_is_on_worker(link, call)) {
        link->test_raised = reply == BRL_RAISED;
    }
    return reply != BRL_NO;
}

static bool was_sound(const brm_call *call)
{
    const brm_lua *link = call->context;
    return !brl_is_on_worker(link, call) && !link->test_raised;
}

lua_Number brl_slot_number(const brm_call *call)
{
    lua_State *L = enter_slot(call);
    if (!L) {
        return 0;
    }
    lua_Number number = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    brl_leave(call->context);
    return number;
}

static brm_value read_number(const brm_call *call)
{
    return brm_float(brl_float(brl_slot_number(call)));
}

static brm_value read_seconds(const brm_call *call)
{
    return brm_duration(brl_time(brl_slot_number(call)));
}

static brm_value read_entity(const brm_call *call)
{
    brm_value answers[] = {brm_entity_value(0)};
    brl_ask(call->context, &(brl_question){"slot", call, .values = call->args, .value_count = 1,
                                           BRL_ANSWERS(answers)});
    return answers[0];
}

// Custom leaves.

// What the Lua half is asked to do with a node. After these come the reasons for a stop.
enum {
    TELL_OF_PAUSE = -4,
    TELL_OF_RESUME = -3,
    VISIT_AGAIN = -2,
    VISIT_FIRST = -1,
};

typedef struct outcome {
    brm_time sleep;
    // As a brm_status. BRM_READY: the node has a CanStart that agreed, and is yet to be visited.
    int32_t status;
    int32_t is_pending;
} outcome;

static outcome visit(const brm_call *call, int request)
{
    outcome result = {.status = BRM_FAILURE};
    lua_State *L = brl_enter_instance(call->context, call);
    if (!L) {
        return result;
    }
    lua_pushvalue(L, BRL_AT_VISIT);
    lua_rawgeti(L, BRL_AT_INSTANCE, call->args[0].as_int);
    lua_pushinteger(L, request);
    lua_pushboolean(L, call->is_discarded);
    if (brl_protected_call(call->context, 3, 2) && lua_type(L, -2) == LUA_TNUMBER) {
        lua_Integer status = lua_tointeger(L, -2);
        result.status = status >= BRM_READY && status < BRM_FAILURE ? (int32_t)status : BRM_FAILURE;
        result.sleep = lua_type(L, -1) == LUA_TNUMBER ? brl_time(lua_tonumber(L, -1)) : 0;
    }
    brl_leave(call->context);
    return result;
}

// Only a Visit can tell whether the node declines, so the first is made here and its outcome kept.
static bool visit_first(const brm_call *call)
{
    brm_lua *link = call->context;
    if (brl_is_on_worker(link, call)) {
        return visit(call, VISIT_FIRST).status != BRM_FAILURE;
    }
    link->is_first_visit = true;
    link->owes_deed = false;
    outcome first = visit(call, VISIT_FIRST);
    link->is_first_visit = false;
    if (first.status == BRM_FAILURE) {
        return false;
    }
    if (first.status != BRM_READY) {
        first.is_pending = true;
        *(outcome *)call->state = first;
        BRL_TURN(link, call)->newcomer = call->node;
    }
    return true;
}

static void start_asking_leaf(const brm_call *call)
{
    BRL_TURN(call->context, call)->has_moved = true;
}

static brm_status visit_again(const brm_call *call)
{
    outcome *kept = call->state;
    outcome result = kept->is_pending ? *kept : visit(call, VISIT_AGAIN);
    *kept = (outcome){0};
    if (result.status == BRM_RUNNING && result.sleep > 0) {
        return brm_sleep(call, result.sleep);
    }
    return result.status == BRM_READY ? BRM_FAILURE : (brm_status)result.status;
}

static void stop_visiting(const brm_call *call, brm_stop_reason reason)
{
    brl_turn *turn = BRL_TURN(call->context, call);
    if (reason > BRM_STOP_FAILED && turn->newcomer == call->node) {
        turn->newcomer = 0;
    }
    visit(call, (int)reason);
}

static void tell_of_pause(const brm_call *call, bool is_paused)
{
    visit(call, is_paused ? TELL_OF_PAUSE : TELL_OF_RESUME);
}

// A node's fields are in no snapshot, so a restored run is entered afresh.
static bool never_restored(void *context, void *state, brm_archive *archive, uint32_t version)
{
    (void)context, (void)state, (void)archive, (void)version;
    return false;
}

// Custom nodes with children.

static brm_status ask_branch(const brm_call *call, const char *handler, int32_t news,
                             uint32_t *child)
{
    brm_value values[] = {call->args[0], brm_int(news), brm_bool(call->is_discarded)};
    brm_value answers[] = {brm_int(BRM_FAILURE), brm_int(0)};
    brl_question question = {handler, call, BRL_VALUES(values), BRL_ANSWERS(answers)};
    if (brl_ask(call->context, &question) != BRL_YES) {
        return BRM_FAILURE;
    }
    if (child) {
        *child = (uint32_t)answers[1].as_int;
    }
    int32_t status = answers[0].as_int;
    return status == BRM_RUNNING || status == BRM_SUCCESS ? (brm_status)status : BRM_FAILURE;
}

static bool can_start_branch(const brm_call *call)
{
    return ask_branch(call, "branch_can_start", 0, NULL) == BRM_SUCCESS;
}

static brm_status choose_child(const brm_call *call, brm_choice *choice)
{
    brm_status status = ask_branch(call, "branch_choose", (int32_t)choice->result, &choice->child);
    return status == BRM_RUNNING && choice->child >= choice->child_count ? BRM_FAILURE : status;
}

static brm_status update_branch(const brm_call *call)
{
    return ask_branch(call, "branch_update", 0, NULL);
}

static void stop_branch(const brm_call *call, brm_stop_reason reason)
{
    ask_branch(call, "branch_stop", (int32_t)reason, NULL);
}

brm_result brl_bind_brain_leaves(brm_lua *link)
{
    brm_world *world = link->world;
    brm_task_def leaf = {.size = sizeof leaf,
                         .can_start = visit_first,
                         .start = brl_do_owed_deed,
                         .update = visit_again,
                         .stop = stop_visiting,
                         .context = link,
                         .state = {.size = sizeof(outcome), .transfer = never_restored},
                         .pause = tell_of_pause};
    // It is declared `exclusive`, so its rival is stopped between its CanStart and its first Visit.
    brm_task_def asking_leaf = leaf;
    asking_leaf.start = start_asking_leaf;
    brm_composite_def branch = {.size = sizeof branch,
                                .choose = choose_child,
                                .update = update_branch,
                                .stop = stop_branch,
                                .context = link,
                                .state = {.size = 8, .transfer = never_restored},
                                .is_passive = true};
    // As for a leaf, a CanStart has the rival stopped before the first Visit.
    brm_composite_def asking_branch = branch;
    asking_branch.can_start = can_start_branch;
    asking_branch.is_passive = false;
    // The signatures make sure that each has the argument that it reads.
    return BRL_FIRST_ERROR(
        brm_bind_condition(world, "lua_test(slot: int)", is_true, link),
        brm_bind_condition(world, "lua_settled(slot: int)", is_settled, link),
        brm_bind_action(world, "lua_was_sound", was_sound, link),
        brm_bind_action(world, "lua_try(slot: int)", is_true, link),
        brm_bind_action(world, "lua_do(slot: int)", returns, link),
        brm_bind_query(world, "lua_number(slot: int)", read_number, link),
        brm_bind_query(world, "lua_seconds(slot: int)", read_seconds, link),
        brm_bind_query(world, "lua_entity(slot: int)", read_entity, link),
        brm_bind_task(world, "lua_leaf(slot: int)", &leaf),
        brm_bind_composite(world, "lua_branch(slot: int)", &branch),
        brm_bind_composite(world, "lua_asking_branch(slot: int)", &asking_branch),
        brm_bind_task(world, "lua_asking_leaf(slot: int)", &asking_leaf),
        brl_bind_period_leaves(link), brl_bind_turn_leaves(link), brl_bind_ram(link));
}
