// Budgets and levels of detail.
#include "scene.h"

#define CROWD 1000

static int visits[CROWD + 1];

static void count_visit(const brm_call *call)
{
    visits[call->agent.index]++;
}

static void given_a_crowd(const char *brain)
{
    given(brain);
    hook = count_visit;
    for (int i = 0; i <= CROWD; i++) {
        visits[i] = 0;
    }
    for (int i = 0; i < CROWD; i++) {
        assert_true(spawn(NULL).index <= CROWD);
    }
}

static void assert_visits(int least, int most)
{
    for (brm_agent at = brm_next_agent(world, (brm_agent){0}); brm_is_alive(world, at);
         at = brm_next_agent(world, at)) {
        assert_in_range(visits[at.index], least, most);
    }
}

TEST(those_left_over_go_first)
{
    given("tree main { act }");
    spawn("ann");
    spawn("bob");
    spawn("cat");
    const brm_budget_def two = {.max_agents = 2};
    assert_string_equal(step_within(two), "ann.act:S bob.act:S");
    assert_int_equal(census().visited, 2);
    assert_int_equal(census().left_over, 1);
    assert_string_equal(step_within(two), "cat.act:S ann.act:S");
    assert_string_equal(step_within(two), "bob.act:S cat.act:S");
}

TEST(no_agent_starves)
{
    given_a_crowd("tree main { hook }");
    for (int i = 1; i <= 100; i++) {
        step_within((brm_budget_def){.max_agents = 70});
        assert_visits(i * 70 / CROWD, (i * 70 + CROWD - 1) / CROWD);
    }
}

static bool refuse(void *context)
{
    ++*(int *)context;
    return false;
}

TEST(a_game_that_always_says_stop_still_makes_progress)
{
    given_a_crowd("tree main { hook; idle }");
    int asked = 0;
    step_within((brm_budget_def){.keep_going = refuse, .context = &asked});
    assert_int_equal(asked, 1);
    assert_in_range(census().visited, 1, CROWD / 2);
    for (int i = 0; i < CROWD && census().left_over; i++) {
        step_within((brm_budget_def){.keep_going = refuse, .context = &asked});
    }
    assert_visits(1, 1);
}

TEST(an_agent_that_is_left_over_loses_no_event)
{
    given_a_crowd("tree main { on(hit) { hook } }");
    step();
    OK(brm_post_all(world, brm_find_event(world, "hit"), NULL, 0));
    for (int i = 0; i < 30; i++) {
        step_within((brm_budget_def){.max_agents = 100});
    }
    assert_visits(1, 1);
}

TEST(an_agent_that_is_left_over_loses_no_beat)
{
    given_a_crowd("tree main { priority(period: 10s) { invert { hook }; idle } }");
    step();
    step_at(9900 * MS);
    for (int i = 0; i < 30; i++) {
        step_within((brm_budget_def){.max_agents = 100});
    }
    assert_visits(2, 2);
}

TEST(an_interval_slows_an_agent_and_loses_no_event)
{
    given("tree main { priority { on(hit) { act }; walk } }");
    brm_agent agent = spawn(NULL);
    step();
    OK(brm_set_interval(world, agent, 300 * MS));
    STEP("");
    STEP("");
    assert_int_equal(census().visited, 0);
    STEP("walk:R");
    post(agent, "hit");
    STEP("");
    STEP("");
    STEP("act:S -walk:preempted");
    STEP("");
    OK(brm_set_interval(world, agent, 0));
    STEP("+walk walk:R");
    STEP("walk:R");
}

TEST(a_slowed_agent_loses_no_beat)
{
    given("tree main { priority(period: 700ms) { invert { act }; idle } }");
    brm_agent agent = spawn(NULL);
    step();
    OK(brm_set_interval(world, agent, 500 * MS));
    for (int i = 1; i <= 15; i++) {
        STEP(i == 10 || i == 15 ? "act:S" : "");
    }
}

TEST(an_agent_with_nothing_to_do_does_not_count)
{
    given("tree sleeper { priority { while(a and b) { flee }; idle } }; tree main { walk }");
    brm_agent sleepers[5];
    for (size_t i = 0; i < COUNT(sleepers); i++) {
        sleepers[i] = spawn_with((brm_agent_def){.tree = load("sleeper")});
    }
    spawn("ann");
    spawn("bob");
    step();
    for (size_t i = 0; i < COUNT(sleepers); i++) {
        set(sleepers[i], "a", brm_bool(true));
    }
    assert_string_equal(step_within((brm_budget_def){.max_agents = 1}), "ann.walk:R");
    assert_string_equal(step_within((brm_budget_def){.max_agents = 1}), "bob.walk:R");
}

TEST(the_status_of_one_that_is_left_over_does_not_depend_on_what_woke_it)
{
    brm_status statuses[2];
    for (int is_woken = 0; is_woken < 2; is_woken++) {
        given("event smell keep 1h\n"
              "tree busy { walk }\n"
              "tree main { priority(period: 300ms) { check(not a or b) } }");
        spawn_with((brm_agent_def){.tree = load("busy")});
        brm_agent agent = spawn(NULL);
        post(agent, "smell");
        skip_steps(6);
        set(agent, "b", brm_bool(is_woken));
        step();
        step_within((brm_budget_def){.max_agents = 1});
        statuses[is_woken] = status_of(agent, NULL);
    }
    assert_int_equal(statuses[0], statuses[1]);
}
