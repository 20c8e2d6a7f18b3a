// A C game that hands its world to Lua, and Lua running out of memory.
#include <bramble/bramble.h>
#include <bramble/creatures.h>
#include <bramble/lua.h>

#include <lauxlib.h>
#include <lualib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct game {
    lua_State *L;
    brm_world *world;
    brm_program *program;
    brm_lua *link;
    brm_time now;
    int reports;
    char last_report[512];
    int ticks;
    // While not negative, how many more times Lua may grow a block.
    long allowance;
    long refusals;
} game;

static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    game *g = context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    if (g->allowance >= 0 && (!block || size > old_size)) {
        if (g->allowance == 0) {
            g->refusals++;
            return NULL;
        }
        g->allowance--;
    }
    return realloc(block, size);
}

static void report(void *context, const char *text)
{
    game *g = context;
    g->reports++;
    snprintf(g->last_report, sizeof g->last_report, "%s", text);
}

static void run(game *g, const char *script)
{
    if (luaL_dostring(g->L, script)) {
        fail_msg("%s", lua_tostring(g->L, -1));
    }
    lua_settop(g->L, 0);
}

static bool tick(const brm_call *call)
{
    ((game *)call->context)->ticks++;
    return true;
}

// A leaf of the game's own that runs a script.
static bool run_hook(const brm_call *call)
{
    run(call->context, "hook()");
    return true;
}

static void open_world(game *g, brm_jobs jobs)
{
    brm_world_def settings = {.size = sizeof settings, .jobs = jobs};
    assert_int_equal(brm_world_create(&settings, &g->world), BRM_OK);
    brm_bind_action(g->world, "tick", tick, g);
    brm_bind_action(g->world, "run_hook", run_hook, g);
    brm_lua_def def = {.size = sizeof def, .world = g->world, .report = report, .context = g};
    g->link = brm_lua_attach(g->L, &def);
    lua_setglobal(g->L, "world");
}

static int open_game(void **state)
{
    game *g = calloc(1, sizeof *g);
    assert_non_null(g);
    g->allowance = -1;
    g->L = lua_newstate(allocate, g);
    luaL_openlibs(g->L);
    brm_lua_preload(g->L);
    open_world(g, (brm_jobs){0});
    run(g, "bramble = require 'bramble'; require('bramble.brains').install()");
    *state = g;
    return 0;
}

static void end_world(game *g)
{
    brm_world_destroy(g->world);
    brm_lua_detach(g->link);
    g->world = NULL;
    g->link = NULL;
}

static int close_game(void **state)
{
    game *g = *state;
    end_world(g);
    brm_program_destroy(g->program);
    if (g->L) {
        lua_close(g->L);
    }
    free(g);
    return 0;
}

// Spawns an agent of the brain, which scripts know as `agent`.
static brm_agent spawn(game *g, const char *brain)
{
    brm_compile_def source = {.size = sizeof source, .source = {"game.brain", brain, 0}};
    assert_int_equal(brm_compile(&source, &g->program), BRM_OK);
    brm_agent_def def = {.size = sizeof def};
    assert_int_equal(brm_load(g->world, g->program, NULL, &def.tree), BRM_OK);
    brm_agent agent;
    assert_int_equal(brm_spawn(g->world, &def, &agent), BRM_OK);
    brm_lua_push_agent(g->L, g->link, agent);
    assert_int_equal(brm_lua_to_agent(g->L, g->link, -1).generation, agent.generation);
    lua_setglobal(g->L, "agent");
    return agent;
}

static void step(game *g)
{
    assert_int_equal(brm_step(g->world, g->now += BRM_SECOND), BRM_OK);
    brm_lua_flush(g->link);
}

static void a_mod_adds_leaves_to_the_games_brain(void **state)
{
    game *g = *state;
    run(g, "world:task('howl', function(agent, n) coroutine.yield(); agent:add('howls', n) end)\n"
           "world:action('trip', function() error('ouch') end)");
    spawn(g, "var howls: int\ntask howl(n: int)\naction trip\naction tick\n"
             "tree main { howl(3); tick; trip }");
    step(g);
    step(g);
    run(g, "assert(agent:get('howls') == 3)");
    assert_int_equal(g->ticks, 1);
    assert_int_equal(g->reports, 1);
    assert_non_null(strstr(g->last_report, "ouch\nstack traceback:"));
}

static void a_task_that_a_rollback_leaves_behind_starts_again_and_says_so(void **state)
{
    game *g = *state;
    run(g, "seen = ''\n"
           "world:task('count', { update = function(_, state)\n"
           "  state.n = (state.n or 0) + 1; seen = seen .. state.n\n"
           "  if state.n == 3 then return true end end })");
    spawn(g, "task count\ntree main { count; idle }");
    brm_checkpoint *checkpoint = NULL;
    step(g);
    assert_int_equal(brm_checkpoint_take(g->world, &checkpoint), BRM_OK);
    step(g);
    assert_int_equal(brm_checkpoint_restore(g->world, checkpoint), BRM_OK);
    step(g);
    run(g, "assert(seen == '121', seen)");
    step(g);
    step(g);
    assert_int_equal(brm_checkpoint_restore(g->world, checkpoint), BRM_OK);
    brm_checkpoint_destroy(checkpoint);
    step(g);
    run(g, "assert(seen == '121231', seen)");
    assert_int_equal(g->reports, 2);
    assert_non_null(strstr(g->last_report, "count is entered afresh"));
}

typedef struct saved_game {
    char bytes[4096];
    size_t length;
    int resets;
} saved_game;

static bool write_save(void *context, const void *bytes, size_t size)
{
    saved_game *save = context;
    assert_in_range(save->length + size, 0, sizeof save->bytes);
    memcpy(save->bytes + save->length, bytes, size);
    save->length += size;
    return true;
}

static brm_entity add_100(void *context, brm_entity saved)
{
    (void)context;
    return saved + 100;
}

static void count_reset(void *context, const brm_reset *reset)
{
    (void)reset;
    ((saved_game *)context)->resets++;
}

static void the_games_load_remaps_what_a_task_declares_and_reports_the_rest(void **state)
{
    game *g = *state;
    run(g, "starts = 0\n"
           "local function start(_, state) state.prey, starts = 7, starts + 1 end\n"
           "world:task('chase', { entities = { 'prey' }, start = start,\n"
           "  update = function(_, state) chased = state.prey end })\n"
           "world:task('stalk', { start = start })");
    spawn(g, "task chase\ntask stalk\ntree main { parallel { chase; stalk } }");
    step(g);
    saved_game save = {.length = 0};
    brm_save_def saving = {.size = sizeof saving, .write = write_save, .context = &save};
    assert_int_equal(brm_save_world(g->world, &saving), BRM_OK);
    brm_restore_def loading = {.size = sizeof loading,
                               .bytes = save.bytes,
                               .length = save.length,
                               .remap = add_100,
                               .reset = count_reset,
                               .context = &save};
    assert_int_equal(brm_restore_world(g->world, &loading), BRM_OK);
    step(g);
    run(g, "assert(chased == 107 and starts == 3)");
    assert_int_equal(save.resets, 1);

    loading.remap = NULL;
    assert_int_equal(brm_restore_world(g->world, &loading), BRM_OK);
    step(g);
    run(g, "assert(chased == 7 and starts == 3)");
    assert_int_equal(save.resets, 1);
}

static brm_pose pose_at_origin(void *context, const brm_call *call)
{
    (void)context;
    (void)call;
    return (brm_pose){0};
}

static float count_move(void *context, const brm_call *call, brm_vec3 direction, bool is_running)
{
    (void)call;
    (void)direction;
    (void)is_running;
    ((game *)context)->ticks++;
    return 1;
}

static void stand(void *context, const brm_call *call)
{
    (void)context;
    (void)call;
}

static void a_body_is_wrapped_only_as_far_as_its_size(void **state)
{
    game *g = *state;
    end_world(g);
    brm_body_def body = {.size = offsetof(brm_body_def, move_until),
                         .context = g,
                         .pose = pose_at_origin,
                         .move = count_move,
                         .stop = stand};
    memset((char *)&body + body.size, 0xAB, sizeof body - body.size);
    brm_body_def before = body;
    assert_int_equal(brm_world_create(NULL, &g->world), BRM_OK);
    assert_int_equal(brm_bind_creatures(g->world, &body), BRM_OK);
    brm_lua_def def = {.size = sizeof def, .world = g->world, .body = &body};
    g->link = brm_lua_attach(g->L, &def);
    spawn(g, "task move_to(point: vec3, distance: float = 0, run: bool = false)\n"
             "tree main { move_to(vec3(9, 0, 0)) }");
    step(g);
    assert_int_equal(g->ticks, 1);
    assert_memory_equal((char *)&body + body.size, (char *)&before + body.size,
                        sizeof body - body.size);
    end_world(g);
}

static void scripts_cannot_take_the_world_from_the_game(void **state)
{
    game *g = *state;
    brm_agent agent = spawn(g, "tree main { idle }");
    run(g, "local tree = world:load 'tree other { idle }'\n"
           "for _, try in ipairs { function() world:step(9) end, function() world:close() end,\n"
           "    function() world:restore('') end, function() world:spawn(tree) end,\n"
           "    function() agent:remove() end } do\n"
           "  assert(select(2, pcall(try)):find('only the game'))\n"
           "end");
    assert_true(brm_is_alive(g->world, agent));
}

#define POKED_BRAIN                                                            \
    "brain = Brain({}); pokes = 0\n"                                           \
    "function brain:OnStop() is_stopped = true end\n"                          \
    "brain.bt = BT(brain.inst, EventNode(brain.inst, 'poke', SequenceNode {\n" \
    "  ActionNode(function() pokes = pokes + 1 end), ConditionWaitNode(os.clock) }))\n"

static void the_games_events_reach_a_brain_until_it_removes_the_agent(void **state)
{
    game *g = *state;
    brm_agent agent = spawn(g, "event poke(force: int) keep 1s\ntree main { on(poke) { idle } }");
    run(g, POKED_BRAIN "brain:Start(agent)");
    brm_post(g->world, agent, brm_find_event(g->world, "poke"), NULL, 0);
    step(g);
    brm_remove(g->world, agent);
    step(g);
    run(g, "assert(pokes == 1 and is_stopped and not agent:is_alive())");
    assert_int_equal(g->reports, 0);
}

static void a_brain_started_from_one_of_the_games_leaves_waits(void **state)
{
    game *g = *state;
    spawn(g, "action run_hook\ntree main { run_hook }");
    run(g, POKED_BRAIN "function hook() brain:Start(agent); assert(not brain:GetAgent()) end");
    step(g);
    run(g, "assert(brain:GetAgent() == agent)");
}

static void the_world_may_end_first(void **state)
{
    game *g = *state;
    spawn(g, "tree main { idle }");
    run(g, POKED_BRAIN "brain:Start(agent)");
    step(g);
    end_world(g);
    run(g, "assert(is_stopped)\n"
           "assert(select(2, pcall(world.now, world)):find('closed'))\n"
           "assert(not agent:is_alive() and not agent:remove())\n"
           "brain:Stop(); brain:Pause(); brain:PushEvent('poke'); assert(tostring(brain))");
}

static void lua_may_end_first(void **state)
{
    game *g = *state;
    run(g, "world:task('work', function() bramble.sleep(0) end)");
    spawn(g, "task work\naction tick\ntree main { invert { work }; tick }");
    step(g);
    lua_close(g->L);
    g->L = NULL;
    step(g);
    step(g);
    assert_int_equal(g->ticks, 2);
}

static void run_in_turn(void *context, void (*job)(void *data, uint32_t index), void *data,
                        uint32_t count)
{
    (void)context;
    for (uint32_t i = 0; i < count; i++) {
        job(data, i);
    }
}

static void a_worker_never_calls_lua(void **state)
{
    game *g = *state;
    end_world(g);
    open_world(g, (brm_jobs){.run = run_in_turn, .thread_count = 2});
    run(g, "world:action('hop', function() error('called') end)");
    brm_agent_info first = {.size = sizeof first};
    brm_describe_agent(g->world, spawn(g, "action hop\ntree main { hop }"), &first);
    for (int i = 0; i < 5000; i++) {
        brm_spawn(g->world, &(brm_agent_def){sizeof(brm_agent_def), first.tree}, NULL);
    }
    step(g);
    assert_int_equal(g->reports, 1);
    assert_non_null(strstr(g->last_report, "without jobs"));
}

// Each round lets Lua allocate once more, until a round is refused nothing.
static void starve(game *g, void (*round)(game *g))
{
    long rounds = 0;
    do {
        lua_gc(g->L, LUA_GCCOLLECT, 0);
        g->refusals = 0;
        g->allowance = rounds++;
        round(g);
        g->allowance = -1;
    } while (g->refusals > 0);
    assert_true(rounds > 10);
}

static void step_with_a_witness(game *g)
{
    int ticks = g->ticks;
    step(g);
    assert_int_equal(g->ticks, ticks + 1);
}

static void no_lack_of_memory_unwinds_through_a_step(void **state)
{
    game *g = *state;
    run(g, "world:query('name', function(_, at) return 'at ' .. at.x end)\n"
           "world:task('work', function(_, name) local list = { name .. '!' }; error(list) end)");
    spawn(g, "query name(at: vec3): string\ntask work(name: string)\naction tick\n"
             "tree main { force_success { work(name(vec3(1, 2, 3))) }; tick }");
    starve(g, step_with_a_witness);
    assert_true(g->reports > 0);
}

static void call_life(game *g)
{
    lua_pushvalue(g->L, 1);
    int status = lua_pcall(g->L, 0, 0, 0);
    assert_true(status == 0 || g->refusals > 0);
    lua_settop(g->L, 1);
}

static void no_lack_of_memory_harms_a_world_of_luas_own(void **state)
{
    game *g = *state;
    assert_int_equal(luaL_loadfile(g->L, "data/short_life.lua"), 0);
    call_life(g);
    starve(g, call_life);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_game, close_game)
    const struct CMUnitTest tests[] = {
        TEST(a_mod_adds_leaves_to_the_games_brain),
        TEST(a_task_that_a_rollback_leaves_behind_starts_again_and_says_so),
        TEST(the_games_load_remaps_what_a_task_declares_and_reports_the_rest),
        TEST(a_body_is_wrapped_only_as_far_as_its_size),
        TEST(scripts_cannot_take_the_world_from_the_game),
        TEST(the_games_events_reach_a_brain_until_it_removes_the_agent),
        TEST(a_brain_started_from_one_of_the_games_leaves_waits),
        TEST(the_world_may_end_first),
        TEST(lua_may_end_first),
        TEST(a_worker_never_calls_lua),
        TEST(no_lack_of_memory_unwinds_through_a_step),
        TEST(no_lack_of_memory_harms_a_world_of_luas_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
