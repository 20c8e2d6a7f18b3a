// Statuses, statistics and notices; and, through the statistics, that sleepers are left alone.
#include <string.h>

#include "scene.h"

static void note_notice(void *context, const brm_notice *notice)
{
    static const char *const kinds[] = {"visit",    "enter",  "result", "stop",    "decline",
                                        "evaluate", "read",   "guard",  "write",   "event",
                                        "take",     "drop",   "go",     "pause",   "resume",
                                        "tree",     "remove", "halt",   "restart", "force"};
    (void)context;
    brm_node_info node = {.size = sizeof node, .name = ""};
    brm_describe_node(world, notice->tree, notice->node, &node);
    note(NULL, "%s(%s)", kinds[notice->kind], notice->name ? notice->name : node.name);
}

static brm_observer watch(brm_agent agent, brm_notice_fn notice)
{
    brm_observer observer;
    OK(brm_observer_add(world, notice, NULL, &observer));
    OK(brm_watch(world, observer, agent, true));
    return observer;
}

TEST(any_node_tells_its_status)
{
    given("tree main { selector { flee; sequence \"Routine\" { act; walk; rest } } }");
    script("flee", "D");
    brm_agent plain = spawn(NULL);
    brm_agent watched = spawn(NULL);
    watch(watched, NULL);
    assert_int_equal(status_of(plain, NULL), BRM_READY);
    step();
    assert_int_equal(status_of(plain, "Routine"), BRM_RUNNING);
    assert_int_equal(status_of(plain, "walk"), BRM_RUNNING);
    assert_int_equal(status_of(plain, "rest"), BRM_READY);
    assert_int_equal(status_of(watched, "flee"), BRM_FAILURE);
    assert_int_equal(status_of(watched, "act"), BRM_SUCCESS);
    step();
    assert_int_equal(status_of(watched, "act"), BRM_READY);
    assert_int_equal(status_of(watched, "walk"), BRM_RUNNING);
}

TEST(a_tree_describes_its_nodes_with_subtrees_expanded)
{
    given(
        "tree nap { rest }\n"
        "tree main { priority(period: 1s) { while(near) \"Scared\" { flee }; while(a) { nap } } }");
    text seen = {0};
    brm_node_info node = {.size = sizeof node};
    for (brm_node i = 0; brm_describe_node(world, load(NULL), i, &node) == BRM_OK; i++) {
        text_add(&seen, "%s:%d-%u%s ", node.kind, (int)node.parent, node.end,
                 node.polls ? "!" : "");
    }
    assert_string_equal(text_of(&seen),
                        "root:-1-7 priority:0-7 while:1-4! task:2-4! while:1-7 tree:4-7 task:5-7 ");
    text_free(&seen);
    OK(brm_describe_node(world, load(NULL), brm_find_node(world, load(NULL), "Scared"), &node));
    assert_string_equal(node.text, "while(near)");
    assert_int_equal(brm_find_node(world, load(NULL), "nothing"), BRM_NO_NODE);
}

TEST(a_waiting_agent_is_not_visited)
{
    static const char *const brains[] = {
        "tree main { wait(1h) }",
        "tree main { wait_for(hit) }",
        "tree main { wait_until(a and x > 2) }",
        "tree main { timeout(1h) { while(not a) { walk } } }",
        "tree main { priority { on(hit) { flee }; while(a) { flee }; walk } }",
        "tree main { priority(period: 200ms) { while(a) { flee } } }",
        "tree main { priority { while(hold(a, 1s)) { flee }; idle } }",
        "tree main { priority { cooldown(1h) { act }; idle } }",
        "tree main { utility { score(x) { flee }; score(1) { walk } } }",
        "tree main { parallel { walk; wait(1h); wait_for(hit) } }",
        "once tree main { act }",
        "graph main { state s { on(hit) -> s; when(a) -> s; after(1h, while: not b) -> s } }",
    };
    for (size_t i = 0; i < COUNT(brains); i++) {
        given(brains[i]);
        sleeps("walk", BRM_TIME_MAX);
        brm_agent agent = spawn(NULL);
        skip_steps(4);
        for (int j = 0; j < 10; j++) {
            set(agent, "a", brm_bool(false));
            set(agent, "y", brm_int(j));
            step();
            if (census().visited) {
                fail_msg("visited: %s", brains[i]);
            }
        }
    }
}

TEST(the_world_counts_who_sleeps_and_what_woke_them)
{
    given("tree busy { walk }; tree main { race { wait(1s); wait_for(hit); wait_until(a); rest }; "
          "idle }");
    sleeps("rest", BRM_TIME_MAX);
    brm_agent agents[10];
    for (size_t i = 0; i < COUNT(agents); i++) {
        agents[i] = spawn(NULL);
    }
    spawn_with((brm_agent_def){.tree = load("busy")});
    step();
    OK(brm_pause(world, agents[9]));
    brm_world_info info = census();
    assert_true(info.agents == 11 && info.awake == 1 && info.asleep == 9 && info.paused == 1);
    post(agents[0], "hit");
    set(agents[1], "a", brm_bool(true));
    set(agents[2], "a", brm_bool(true));
    OK(brm_wake(world, agents[3]));
    step();
    assert_int_equal(census().visited, 5);
    step_at(SECOND);
    info = census();
    assert_int_equal(info.woken_by_event, 1);
    assert_int_equal(info.woken_by_write, 2);
    assert_int_equal(info.woken_by_game, 1);
    // The three whose wait was cut short may still be woken for it.
    assert_in_range(info.woken_by_timer, 6, 9);
}

static void note_wakeful(void *context, const brm_wakeful *wakeful)
{
    (void)context;
    assert_true(strlen(wakeful->reason) > 0);
    note(NULL, "%s:%u,%dms,x%u", wakeful->position.file, wakeful->position.line,
         (int)(wakeful->period / MS), wakeful->agents);
}

TEST(the_wakeful_report_names_the_costliest_line_first)
{
    given("tree restless { walk }\n"
          "tree wary { while(not near, every: 2s) {\n"
          "  idle } }\n"
          "tree calm { while(not a) { wait(1h) } }");
    static const char *const trees[] = {"restless", "wary", "wary", "calm", "calm", "calm"};
    for (size_t i = 0; i < COUNT(trees); i++) {
        spawn_with((brm_agent_def){.tree = load(trees[i])});
    }
    skip_steps(2);
    OK(brm_report_wakeful(world, note_wakeful, NULL));
    assert_string_equal(words(), "test.brain:3,2000ms,x2 test.brain:2,0ms,x1");
}

TEST(an_observer_hears_why_a_branch_took_over)
{
    given("tree main { priority { while(a) { flee }; walk } }");
    brm_agent agent = spawn(NULL);
    spawn("unwatched");
    step();
    brm_observer observer = watch(agent, note_notice);
    set(agent, "a", brm_bool(true));
    CONTAINS(words(), "write(a)");
    const char *heard = step();
    CONTAINS(heard, "evaluate(priority) enter(while) read(a) guard(while) enter(flee) stop(walk)");
    assert_int_equal(occurrences(heard, "visit"), 1);
    OK(brm_watch(world, observer, agent, false));
    STEP("flee:R unwatched.walk:R");
}

TEST(an_observer_hears_of_events_pauses_and_removal)
{
    given("tree main { wait_for(hit); idle }");
    brm_agent agent = spawn(NULL);
    watch(agent, note_notice);
    post(agent, "hit");
    post(agent, "call");
    const char *heard = step();
    CONTAINS(heard, "event(hit)");
    CONTAINS(heard, "take(hit)");
    CONTAINS(heard, "drop(call)");
    assert_int_equal(occurrences(heard, "drop(hit)"), 0);
    OK(brm_pause(world, agent));
    OK(brm_resume(world, agent));
    assert_string_equal(words(), "pause() resume()");
    OK(brm_remove(world, agent));
    CONTAINS(words(), "remove()");
    spawn(NULL);
    STEP("");
}

TEST(a_slowed_agents_status_is_that_of_its_own_latest_step)
{
    given("tree main { priority(period: 400ms) { success } }");
    brm_agent agent = spawn(NULL);
    step();
    OK(brm_set_interval(world, agent, 200 * MS));
    char statuses[13] = "";
    for (int i = 0; i < 12; i++, step()) {
        statuses[i] = "-RSF"[status_of(agent, NULL)];
    }
    assert_string_equal(statuses, "SS--SS--SS--");
}

TEST(a_status_stays_as_it_was_until_the_next_step)
{
    given("tree main { priority(period: 400ms) { success } }");
    brm_agent agent = spawn(NULL);
    OK(brm_set_interval(world, agent, 300 * MS));
    skip_steps(5); // the latest is on the period's beat, but not on the interval's
    assert_int_equal(status_of(agent, NULL), BRM_READY);
    OK(brm_set_interval(world, agent, 0));
    assert_int_equal(status_of(agent, NULL), BRM_READY);
    step();
    assert_int_equal(status_of(agent, NULL), BRM_SUCCESS);
}

TEST(a_local_is_read_and_written_while_its_tree_runs)
{
    given("tree hunt(range: int) { var quarry: int = range; while(quarry > 0) { walk } }\n"
          "tree main { priority { while(a) { hunt(3) }; rest } }");
    brm_agent agent = spawn(NULL);
    brm_node hunt = brm_find_node(world, load(NULL), "hunt");
    brm_local_info local = {.size = sizeof local};
    step();
    OK(brm_describe_local(world, agent, hunt, 0, &local));
    assert_string_equal(local.name, "quarry");
    assert_int_equal(local.value.type, BRM_NONE);
    FAILS(brm_describe_local(world, agent, hunt, 1, &local), BRM_ERROR_NOT_FOUND);
    FAILS(brm_set_local(world, agent, hunt, 0, brm_int(0)), BRM_ERROR_STALE);
    set(agent, "a", brm_bool(true));
    step();
    OK(brm_describe_local(world, agent, hunt, 0, &local));
    assert_int_equal(local.value.as_int, 3);
    FAILS(brm_set_local(world, agent, hunt, 0, brm_bool(true)), BRM_ERROR_TYPE);
    OK(brm_set_local(world, agent, hunt, 0, brm_int(0)));
    CONTAINS(step(), "-walk:guard");
}
