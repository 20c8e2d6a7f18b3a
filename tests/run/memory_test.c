#include "scene.h"
#include "support/tally.h"

static const char village[] =
    "action breed; task work(what: string); event shout(what: string) keep 1s; request chop\n"
    "group var seats: int; world var total: int; var word: string; var hp = 3\n"
    "graph body { on(chop) -> busy_state; state free {}\n"
    "  state busy_state(busy) { after(200ms) { finish success } -> free } }\n"
    "tree other { work(word) }\n"
    "tree main with body { priority(period: 200ms) {\n"
    "  on(shout) { set word = shout.what; log(word, hp); work(word) }\n"
    "  cooldown(300ms) { set total += 1; breed; post shout(\"hey\") to group }\n"
    "  claim(seats, max: 2) { timeout(300ms) { chop } }\n"
    "  random_selector { wait(100ms..300ms); work(\"nap\") } } }";

static int open_runs;

static void begin_work(const brm_call *call)
{
    (void)call;
    open_runs++;
}

static brm_status do_work(const brm_call *call)
{
    return ++*(int *)call->state == 2 ? BRM_SUCCESS : brm_sleep(call, 150 * MS);
}

static void end_work(const brm_call *call, brm_stop_reason reason)
{
    (void)call;
    (void)reason;
    open_runs--;
}

// With a context, which is a tree, it spawns an agent of that tree.
static bool breed(const brm_call *call)
{
    if (call->context) {
        const brm_agent_def def = {sizeof def, *(const brm_tree *)call->context};
        brm_spawn(call->world, &def, NULL);
    }
    return true;
}

static const brm_task_def work = {sizeof work, NULL, begin_work,           do_work,
                                  end_work,    NULL, {.size = sizeof(int)}};

// One allocation fails, so a call that reports it must work when it is made again.
#define RETRY(call)                       \
    do {                                  \
        brm_result result = (call);       \
        if (result == BRM_ERROR_MEMORY) { \
            result = (call);              \
        }                                 \
        OK(result);                       \
    } while (0)

static void ignore_notice(void *context, const brm_notice *notice)
{
    (void)context;
    (void)notice;
}

static void ignore_log(void *context, const brm_log_entry *entry)
{
    (void)context;
    (void)entry;
}

static void ignore_wakeful(void *context, const brm_wakeful *wakeful)
{
    (void)context;
    (void)wakeful;
}

static void live_a_little(tally *memory)
{
    const brm_compile_def source = {sizeof source,
                                    {"village.brain", village, 0},
                                    .lint = true,
                                    .allocator = tally_allocator(memory)};
    const brm_world_def def = {sizeof def, .log = ignore_log, .allocator = tally_allocator(memory)};
    brm_program *brain;
    brm_world *home;
    brm_tree villager;
    brm_tree other;
    brm_group group;
    brm_observer observer;
    brm_agent agents[40];
    RETRY(brm_compile(&source, &brain));
    RETRY(brm_world_create(&def, &home));
    RETRY(brm_bind_action(home, "breed", breed, &other));
    RETRY(brm_bind_task(home, "work(what: string)", &work));
    RETRY(brm_load(home, brain, "main", &villager));
    RETRY(brm_load(home, brain, "other", &other));
    RETRY(brm_group_create(home, &group));
    for (size_t i = 0; i < COUNT(agents); i++) {
        const brm_agent_def agent = {sizeof agent, villager,
                                     .group = i % 2 ? group : (brm_group){0}};
        RETRY(brm_spawn(home, &agent, &agents[i]));
    }
    RETRY(brm_observer_add(home, ignore_notice, NULL, &observer));
    RETRY(brm_watch(home, observer, agents[0], true));
    RETRY(brm_set(home, agents[1], brm_find_var(home, "word"), brm_string("new")));
    RETRY(brm_post_all(home, brm_find_event(home, "shout"), (brm_value[]){brm_string("news")}, 1));
    for (int i = 0; i < 12; i++) {
        RETRY(brm_step(home, 100 * MS * i));
        RETRY(i % 2 ? brm_pause(home, agents[2]) : brm_resume(home, agents[2]));
        RETRY(brm_set_tree(home, agents[3 + i], other));
        RETRY(brm_set_interval(home, agents[15 + i], 300 * MS));
        RETRY(brm_set_phase(home, agents[15 + i], 0.5f));
        RETRY(brm_remove(home, agents[27 + i]));
    }
    RETRY(brm_report_wakeful(home, ignore_wakeful, NULL));
    RETRY(brm_group_destroy(home, group));
    brm_value total;
    OK(brm_get(home, agents[0], brm_find_var(home, "total"), &total));
    assert_true(total.as_int > 0);
    brm_world_destroy(home);
    brm_program_destroy(brain);
}

TEST(any_allocation_may_fail)
{
    tally whole = {0};
    live_a_little(&whole);
    assert_true(whole.calls > 10);
    for (size_t failing = 1; failing <= whole.calls; failing++) {
        tally memory = {.failing_call = failing};
        live_a_little(&memory);
        assert_int_equal(memory.live_bytes, 0);
        assert_int_equal(open_runs, 0);
    }
}

TEST(steady_steps_allocate_nothing)
{
    static tally memory;
    given_world((brm_world_def){.queue_reserve = 1 << 20,
                                .log = ignore_log,
                                .allocator = tally_allocator(&memory)},
                village);
    OK(brm_bind_action(world, "breed", breed, NULL));
    OK(brm_bind_task(world, "work", &work));
    brm_agent last = {0};
    for (int i = 0; i < 200; i++) {
        last = spawn(NULL);
    }
    skip_steps(10);
    size_t calls = memory.calls;
    for (int i = 0; i < 100; i++) {
        set(last, "hp", brm_int(i));
        post(last, "shout");
        step();
    }
    assert_true(get(last, "total").as_int > 200);
    assert_int_equal(memory.calls, calls);
    assert_int_equal(census().bytes, memory.live_bytes);
}

TEST(a_crowd_takes_about_what_its_tree_says)
{
    enum {
        CROWD = 100000
    };
    static tally memory;
    given_world((brm_world_def){.allocator = tally_allocator(&memory)},
                "tree main { priority(period: 250ms) {\n"
                "  while(a) { flee }; while(b) { flee }; on(hit) { walk }; while(near) { walk }; "
                "wait(1s) } }");
    brm_tree_info info = {.size = sizeof info};
    OK(brm_describe_tree(world, load(NULL), &info));
    for (int i = 0; i < CROWD; i++) {
        spawn(NULL);
    }
    skip_steps(2);

    assert_in_range(memory.live_bytes / CROWD, info.bytes_per_agent - 1,
                    info.bytes_per_agent * 9 / 8);
}

static size_t bytes_for_programs(int count)
{
    brm_world *own;
    brm_program **programs = calloc((size_t)count, sizeof(brm_program *));
    assert_non_null(programs);
    OK(brm_world_create(NULL, &own));
    for (int i = 0; i < count; i++) {
        text source = {0};
        brm_agent_def def = {.size = sizeof def};
        text_add(&source, "var v%d: int; world var w%d: int; event e%d; tree main { idle }", i, i,
                 i);
        OK(brm_compile(&(brm_compile_def){sizeof(brm_compile_def), {"t", text_of(&source), 0}},
                       &programs[i]));
        OK(brm_load(own, programs[i], NULL, &def.tree));
        OK(brm_spawn(own, &def, NULL));
        text_free(&source);
    }
    brm_world_info info = {.size = sizeof info};
    OK(brm_describe_world(own, &info));
    brm_world_destroy(own);
    for (int i = 0; i < count; i++) {
        brm_program_destroy(programs[i]);
    }
    free(programs);
    return info.bytes;
}

TEST(ten_times_the_programs_take_ten_times_the_memory)
{
    assert_true(bytes_for_programs(4000) < bytes_for_programs(400) * 21 / 2);
}
