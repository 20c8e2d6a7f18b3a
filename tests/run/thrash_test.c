// Counting thrash for a crowd.
#include "bramble/snapshot.h"
#include "scene.h"

static void note_thrasher(void *context, const brm_thrasher *thrasher)
{
    (void)context;
    brm_node_info node = {.size = sizeof node};
    OK(brm_describe_node(world, thrasher->tree, thrasher->node, &node));
    note(NULL, "%u:%s*%u", thrasher->agent.index, node.name, thrasher->count);
}

static const char *thrashers(void)
{
    words();
    OK(brm_report_thrashers(world, note_thrasher, NULL));
    return words();
}

// `a` flips, and `hit` is posted, every `gap` steps.
static void pester(brm_agent agent, int times, int gap)
{
    for (int i = 1; i <= times; i++) {
        skip_steps(gap);
        set(agent, "a", brm_bool(i % 2));
        post(agent, "hit");
    }
    step();
}

static const char *thrashers_of(const char *brain, int gap)
{
    given(brain);
    brm_agent agent = spawn(NULL);
    OK(brm_count_thrash(world, true));
    pester(agent, 9, gap);
    return thrashers();
}

#define FLICKERING "tree main { priority { while(a) { flee }; walk } }"

TEST(a_task_that_a_rival_keeps_interrupting_is_counted)
{
    assert_string_equal(thrashers_of(FLICKERING, 2), "0:walk*5");
}

TEST(so_is_one_that_its_guard_keeps_interrupting)
{
    assert_string_equal(thrashers_of("tree main { while(not a) { walk } }", 2), "0:walk*5");
}

TEST(so_is_one_that_its_event_keeps_restarting)
{
    assert_string_equal(thrashers_of("tree main { on(hit) { walk } }", 2), "0:walk*8");
}

TEST(so_is_one_whose_state_a_when_keeps_leaving)
{
    assert_string_equal(thrashers_of("graph main { state s { when(a) -> t; run { walk } }\n"
                                     "state t { when(not a) -> s } }",
                                     2),
                        "0:walk*5");
}

TEST(a_transition_on_an_event_is_meant)
{
    assert_string_equal(
        thrashers_of("graph main { state s { when(b) -> s; on(hit) -> s; run { walk } } }", 2), "");
}

TEST(a_timeout_is_meant)
{
    assert_string_equal(thrashers_of("tree main { timeout(200ms) { walk } }", 2), "");
}

TEST(slow_changes_are_not_thrash)
{
    assert_string_equal(thrashers_of(FLICKERING, 16), "");
}

TEST(a_cycle_of_more_tasks_than_are_counted_is_found)
{
    given("tree main { priority { while(x == 1) { flee }; while(x == 2) { rest }\n"
          "while(x == 3) { flee }; while(x == 4) { rest }; walk } }");
    brm_agent agent = spawn(NULL);
    OK(brm_count_thrash(world, true));
    for (int i = 0; i < 25; i++) {
        set(agent, "x", brm_int(i % 5));
        step();
    }
    CONTAINS(thrashers(), "*5");
}

TEST(a_spell_ends_with_success_or_with_time)
{
    given("tree main { while(not a) { walk } }");
    brm_agent agent = spawn(NULL);
    OK(brm_count_thrash(world, true));
    pester(agent, 8, 1);
    assert_string_equal(thrashers(), "0:walk*4");
    skip_steps(31);
    assert_string_equal(thrashers(), "");
    pester(agent, 8, 1);
    assert_string_equal(thrashers(), "0:walk*4");
    script("walk", "S");
    step();
    assert_string_equal(thrashers(), "");
}

TEST(later_agents_watched_ones_and_tasks_with_no_stop_are_counted_too)
{
    given(FLICKERING);
    OK(brm_bind_task(world, "walk", &(brm_task_def){.size = sizeof(brm_task_def)}));
    OK(brm_count_thrash(world, true));
    step();
    brm_agent plain = spawn(NULL);
    brm_agent watched = spawn(NULL);
    brm_observer observer;
    OK(brm_observer_add(world, NULL, NULL, &observer));
    OK(brm_watch(world, observer, watched, true));
    pester(plain, 7, 1);
    pester(watched, 7, 1);
    assert_string_equal(thrashers(), "0:walk*4 1:walk*4");
    OK(brm_remove(world, plain));
    spawn(NULL);
    assert_string_equal(thrashers(), "1:walk*4");
}

TEST(a_reload_or_switching_off_starts_the_count_afresh)
{
    given(FLICKERING);
    brm_agent agent = spawn(NULL);
    OK(brm_count_thrash(world, true));
    pester(agent, 8, 1);
    OK(brm_reload(world, program, compile("tree main { while(not a) { rest } }"), NULL, NULL));
    assert_string_equal(thrashers(), "");
    pester(agent, 8, 1);
    assert_string_equal(thrashers(), "0:rest*4");
    OK(brm_count_thrash(world, false));
    pester(agent, 8, 1);
    assert_string_equal(thrashers(), "");
}
