// Saving and restoring worlds.
#include "snapshot.h"

#include "calls.h"
#include "errors.h"

void brl_report_reset(void *context, const brm_reset *reset)
{
    brm_value values[] = {brm_string(reset->what), brm_string(reset->why)};
    brl_ask(context, &(brl_question){"reset", .agent = reset->agent, BRL_VALUES(values)});
}

// A snapshot whose ids or entities could not be had from Lua must not pass for a whole one.
typedef struct transfer_job {
    brm_lua *link;
    bool has_failed;
} transfer_job;

static uint64_t ask_id(transfer_job *job, const char *handler, brm_agent agent, uint64_t given)
{
    brm_value answers[] = {brm_entity_value(0)};
    brl_question question = {handler, .agent = agent, .id = &given, BRL_ANSWERS(answers)};
    job->has_failed |= brl_ask(job->link, &question) == BRL_RAISED;
    return answers[0].as_entity;
}

static uint64_t identify(void *context, brm_agent agent, void *user)
{
    (void)user;
    return ask_id(context, "identify", agent, 0);
}

static bool write_bytes(void *context, const void *bytes, size_t size)
{
    const transfer_job *job = context;
    return brm_buffer_add(&job->link->bytes, bytes, size);
}

static int save(lua_State *L, brm_lua *link)
{
    transfer_job job = {.link = link};
    brm_save_def def = {sizeof def, write_bytes, identify, &job};
    brm_buffer_clear(&link->bytes);
    brl_check(L, link, brm_save_world(link->world, &def));
    if (job.has_failed) {
        brl_raise(L, "an agent's id could not be saved: it must be a whole number");
    }
    lua_pushlstring(L, link->bytes.bytes, link->bytes.length);
    brm_buffer_free(&link->bytes);
    return 1;
}

static void *attach(void *context, brm_agent agent, uint64_t id)
{
    ask_id(context, "restored", agent, id);
    return NULL;
}

static brm_entity remap(void *context, brm_entity saved)
{
    return ask_id(context, "remap", (brm_agent){0}, saved);
}

static void reset(void *context, const brm_reset *what)
{
    brl_report_reset(((transfer_job *)context)->link, what);
}

static int restore(lua_State *L, brm_lua *link)
{
    if (lua_type(L, 2) != LUA_TSTRING) {
        brl_raise(L, "expected the string that world:save() returned");
    }
    transfer_job job = {.link = link};
    brm_restore_def def = {
        .size = sizeof def, .attach = attach, .remap = remap, .reset = reset, .context = &job};
    def.bytes = lua_tolstring(L, 2, &def.length);
    return brl_check(L, link, brm_restore_world(link->world, &def));
}

const brl_method brl_snapshot_methods[] = {
    {"save", save, BRL_BETWEEN_STEPS | BRL_OWNER_ONLY},
    {"restore", restore, BRL_BETWEEN_STEPS | BRL_OWNER_ONLY},
    {0},
};
