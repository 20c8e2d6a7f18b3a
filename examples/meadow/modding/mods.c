#include "state.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

// meadow.lua, written in by the build.
extern const brm_source meadow_mod_scripts[];

static const char hooks_key[] = "meadow.hooks";

typedef struct lua_job {
    meadow_mods *mods;
    const char *text; // A hook's name, or a path.
    meadow_id id;
    brm_agent agent;
} lua_job;

static int add_traceback(lua_State *L)
{
    luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
    return 1;
}

// Every use of Lua goes through here, so that no error unwinds through the meadow.
static bool protect(lua_CFunction work, lua_job *job, mod_phase phase)
{
    meadow_mods *mods = job->mods;
    lua_State *L = mods->L;
    if (!lua_checkstack(L, 3)) {
        mods->tell(mods->context, true, "Lua is out of stack");
        return false;
    }
    int top = lua_gettop(L);
    mod_phase before = mods->phase;
    mods->phase = phase;
    lua_pushcfunction(L, add_traceback);
    lua_pushcfunction(L, work);
    lua_pushlightuserdata(L, job);
    bool is_done = lua_pcall(L, 1, 0, top + 1) == LUA_OK;
    if (!is_done) {
        mods->tell(mods->context, true, lua_tostring(L, -1));
    }
    mods->phase = before;
    lua_settop(L, top);
    return is_done;
}

static void report(void *context, const char *text)
{
    const meadow_mods *mods = context;
    mods->tell(mods->context, true, text);
}

static int set_up(lua_State *L)
{
    meadow_mods *mods = ((lua_job *)lua_touserdata(L, 1))->mods;
    luaL_openlibs(L);
    brm_lua_preload(L);
    const brm_source *script = meadow_mod_scripts;
    if (luaL_loadbuffer(L, script->text, script->length, "=[meadow]") != LUA_OK) {
        return lua_error(L);
    }
    lua_newtable(L);
    lua_pushlightuserdata(L, mods);
    luaL_setfuncs(L, mod_functions, 1);
    brm_lua_def def = {.size = sizeof def,
                       .world = meadow_world(mods->meadow),
                       .body = meadow_body(mods->meadow),
                       .scripts_spawn = true,
                       .report = report,
                       .context = mods};
    mods->link = brm_lua_attach(L, &def);
    lua_pushinteger(L, (lua_Integer)mods->seed);
    lua_call(L, 3, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, hooks_key);
    return 0;
}

meadow_mods *meadow_mods_open(meadow *m, uint64_t seed, meadow_tell_fn tell, void *context)
{
    meadow_mods *mods = malloc(sizeof *mods);
    lua_State *L = mods ? luaL_newstate() : NULL;
    if (!L) {
        free(mods);
        tell(context, true, "out of memory");
        return NULL;
    }
    *mods = (meadow_mods){.meadow = m, .L = L, .seed = seed, .tell = tell, .context = context};
    // Even half set up, it must outlast the meadow; loading then fails.
    if (!protect(set_up, &(lua_job){.mods = mods}, MODS_READ_ONLY)) {
        mods->meadow = NULL;
    }
    return mods;
}

static int run_file(lua_State *L)
{
    lua_job *job = lua_touserdata(L, 1);
    if (luaL_loadfilex(L, job->text, "t") != LUA_OK) {
        // Lua leaves the file's name out of some messages.
        const char *cause = lua_tostring(L, -1);
        report(job->mods, strstr(cause, "binary chunk")
                              ? lua_pushfstring(L, "%s: %s", job->text, cause)
                              : cause);
        job->text = NULL;
    } else {
        lua_call(L, 0, 0);
    }
    return 0;
}

bool meadow_mods_load(meadow_mods *mods, const char *path)
{
    lua_job job = {.mods = mods, .text = path};
    return mods->meadow && protect(run_file, &job, MODS_LOADING) && job.text;
}

// Calls one of the functions that meadow.lua returned, which may answer with an agent.
static int call_hook(lua_State *L)
{
    lua_job *job = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, hooks_key);
    lua_getfield(L, -1, job->text);
    lua_pushinteger(L, job->id);
    lua_call(L, 1, 1);
    job->agent = brm_lua_to_agent(L, job->mods->link, -1);
    return 0;
}

static brm_agent make_agent(void *context, meadow *m, meadow_id id)
{
    (void)m;
    lua_job job = {.mods = context, .text = "make_agent", .id = id};
    protect(call_hook, &job, MODS_READ_ONLY);
    return job.agent;
}

static void drop_agent(void *context, meadow *m, meadow_id id, brm_agent agent)
{
    protect(call_hook, &(lua_job){.mods = context, .text = "drop_agent", .id = id}, MODS_READ_ONLY);
    // It may be an agent that Lua did not make. One that is already gone is only refused.
    brm_remove(meadow_world(m), agent);
}

void mods_take_species(meadow_mods *mods, meadow_species *species)
{
    species->make_agent = make_agent;
    species->drop_agent = drop_agent;
    species->context = mods;
}

bool meadow_mods_start(meadow_mods *mods)
{
    return protect(call_hook, &(lua_job){.mods = mods, .text = "start"}, MODS_BETWEEN);
}

void meadow_mods_flush(meadow_mods *mods)
{
    mods->phase = MODS_BETWEEN;
    brm_lua_flush(mods->link);
    mods->phase = MODS_READ_ONLY;
}

void meadow_mods_close(meadow_mods *mods)
{
    if (mods) {
        mods->meadow = NULL;
        brm_lua_detach(mods->link);
        lua_close(mods->L);
        free(mods);
    }
}
