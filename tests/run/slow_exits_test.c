#include "scene.h"

TEST(an_on_sees_a_kept_post_that_came_while_it_waited_for_an_exit)
{
    given("event alarm keep 10s\n"
          "tree main { on(alarm) { try { act; idle } finally { wait(200ms) } } }");
    brm_agent agent = spawn(NULL);
    post(agent, "alarm");
    STEP("act:S");
    post(agent, "alarm");
    STEP("");
    post(agent, "alarm");
    STEP("");
    STEP("act:S");
    STEP("");
    STEP("");
    STEP("act:S");
}

static bool note_strike(const brm_call *call)
{
    note(call, "strike");
    return true;
}

TEST(an_exclusive_action_in_a_rivals_finally_stops_the_incumbent_first)
{
    given("exclusive action strike\n"
          "tree main { priority { if(a) { try { failure } finally { strike } }; walk } }");
    OK(brm_bind_action(world, "strike", note_strike, NULL));
    brm_agent agent = spawn(NULL);
    STEP("+walk walk:R");
    set(agent, "a", brm_bool(true));
    STEP("-walk:preempted strike +walk walk:R");
}

TEST(a_slowed_agent_gets_the_beat_that_a_commit_owes_after_a_claim_in_the_same_step)
{
    given("world var seats: int\n"
          "tree main { priority { claim(seats) {\n"
          "  race { commit { idle }; success }; act; wait(50ms); walk } } }");
    OK(brm_set_interval(world, spawn(NULL), 100 * SECOND));
    const char *first = step();
    while (*first == '\0') {
        first = step();
    }
    assert_string_equal(first, "act:S");
    STEP("+walk walk:R");
}

TEST(a_limit_that_passes_clears_the_cooldowns_that_forget_in_earlier_steps)
{
    given("tree main { try { success } finally(limit: 100ms) {\n"
          "  cooldown(10s, forget: true) { act }; idle } }");
    spawn(NULL);
    STEP("act:S");
    STEP("");
    STEP("act:S");
}

TEST(a_post_that_waited_for_an_exit_goes_past_an_on_that_fails)
{
    given("event knock\n"
          "tree main { priority { on(knock) { failure }; on(knock) { flee }\n"
          "                       try { walk } finally { wait(100ms) } } }");
    brm_agent agent = spawn(NULL);
    STEP("+walk walk:R");
    post(agent, "knock");
    STEP("-walk:preempted");
    STEP("+flee flee:R");
}

TEST(an_overlapping_branch_stops_the_incumbent_before_its_finally_does_an_exclusive_action)
{
    given("exclusive action strike\n"
          "tree main { priority(overlap: true) {\n"
          "  if(a) { parallel { try { idle } finally { strike }; failure } }; walk } }");
    OK(brm_bind_action(world, "strike", note_strike, NULL));
    brm_agent agent = spawn(NULL);
    STEP("+walk walk:R");
    set(agent, "a", brm_bool(true));
    STEP("-walk:preempted strike +walk walk:R");
}

TEST(a_utility_tries_a_child_once_though_a_commit_in_it_was_stopped)
{
    given("tree main { utility {\n"
          "  score(if(a, 3, 2)) { while(not a) { idle } }\n"
          "  score(1) { race { commit { idle }; sequence { act; failure } } } } }");
    brm_agent agent = spawn(NULL);
    STEP("");
    set(agent, "a", brm_bool(true));
    STEP("act:S");
}
