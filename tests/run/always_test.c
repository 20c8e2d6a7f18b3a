#include "scene.h"

TEST(always_counts_under_any_branch_and_disturbs_no_task)
{
    given("var health = 100; event bite(damage: int)\n"
          "tree main { always on(bite) { set health -= bite.damage }\n"
          "  priority(period: 1s) { while(health < 90) { flee }; walk } }");
    brm_agent agent = spawn(NULL);
    step();
    post_int(agent, "bite", 3);
    post_int(agent, "bite", 4);
    STEP("walk:R");
    post_int(agent, "bite", 5);
    assert_string_equal(step_at(SECOND), "-walk:preempted +flee flee:R");
    post_int(agent, "bite", 8);
    STEP("flee:R");
    assert_int_equal(get(agent, "health").as_int, 80);
}

TEST(always_hears_on_the_first_step_and_between_passes_without_entering_the_tree)
{
    given("tree enemy(armour: int) { always on(hit) { set x += 10 - armour }; act }\n"
          "tree main { enemy(y) }");
    brm_agent agent = spawn(NULL);
    set(agent, "y", brm_int(3));
    for (int round = 1; round <= 2; round++) {
        post(agent, "hit");
        post(agent, "hit");
        STEP("act:S");
        assert_int_equal(get(agent, "x").as_int, 14 * round);
    }
}

TEST(a_subtrees_always_hears_only_while_it_runs)
{
    given("tree job { var count = 0; always on(hit) { set count += 1; set x = count }; walk }\n"
          "tree main { priority { while(a) { job }; idle } }");
    brm_agent agent = spawn(NULL);
    step();
    post(agent, "hit");
    step();
    set(agent, "a", brm_bool(true));
    step();
    post(agent, "hit");
    post(agent, "hit");
    STEP("walk:R");
    assert_int_equal(get(agent, "x").as_int, 2);
}

TEST(always_sees_each_kept_post_once_and_leaves_it_for_the_branch)
{
    given("action show(n: int); event bite(n: int) keep 1s\n"
          "tree main { always on(bite, if: bite.n > 1) { set x += bite.n }\n"
          "  priority { while(not a) { idle }; on(bite) { show(bite.n) }; idle } }");
    brm_agent agent = spawn(NULL);
    for (int n = 1; n <= 3; n++) {
        post_int(agent, "bite", n);
        STEP("");
    }
    set(agent, "a", brm_bool(true));
    STEP("show(1):S show(2):S show(3):S");
    assert_int_equal(get(agent, "x").as_int, 5);
}

TEST(a_once_tree_that_has_ended_hears_nothing)
{
    given("once tree main { always on(hit) { act }; success }");
    brm_agent agent = spawn(NULL);
    step();
    post(agent, "hit");
    STEP("");
}

static void remove_self(const brm_call *call)
{
    OK(brm_remove(call->world, call->agent));
}

TEST(an_agent_that_always_removes_hears_no_more)
{
    given("tree main { always on(hit) { act; hook }; walk }");
    brm_agent agent = spawn(NULL);
    hook = remove_self;
    step();
    post(agent, "hit");
    post(agent, "hit");
    STEP("act:S -walk:removed");
}

TEST(always_every_does_not_see_a_post_that_has_yet_to_arrive_through_a_local)
{
    given("event bite(damage: int = 1)\n"
          "tree main { var seen = bite.damage; always every(1s) { set x = seen }; idle }");
    brm_agent agent = spawn(NULL);
    post_int(agent, "bite", 4);
    step();
    assert_int_equal(get(agent, "x").as_int, 1);
}

static void restart_once(const brm_call *call)
{
    hook = NULL;
    OK(brm_restart(call->world, call->agent));
}

TEST(a_post_outlasts_a_sensor_that_halts_its_agent)
{
    given("tree t { always on(call) { set x += 1 }; always every(100ms) { hook }; idle }");
    brm_agent ann = spawn(NULL);
    step();
    hook = restart_once;
    post(ann, "call");
    skip_steps(3);
    assert_int_equal(get(ann, "x").as_int, 1);
}
