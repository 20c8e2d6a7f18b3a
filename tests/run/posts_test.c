// Each post is heard once, in order, with its own data.
#include "scene.h"

#define SHOW "action show(n: int); event bite(n: int); event heal(n: int)\n"

TEST(every_way_of_listening_hears_each_post_in_order)
{
    static const char *const brains[] = {
        SHOW
        "tree main { priority { on(heal) { show(heal.n) }; on(bite) { show(bite.n) }; idle } }",
        SHOW "tree main { priority(period: 1h) { on(bite) { show(bite.n) }; on(heal) { "
             "show(heal.n) } } }",
        SHOW "tree main { parallel { loop { wait_for(heal); show(heal.n) }; loop { wait_for(bite); "
             "show(bite.n) } } }",
        SHOW
        "tree main { always on(heal) { show(heal.n) }; always on(bite) { show(bite.n) }; idle }",
        SHOW "graph main { on(heal) { show(heal.n) }; on(bite) { show(bite.n) } -> s; state s {} }",
    };
    for (size_t i = 0; i < COUNT(brains) * 3; i++) {
        given(brains[i / 3]);
        brm_agent agent = spawn(NULL);
        if (i % 3 == 1) {
            step();
            OK(brm_pause(world, agent));
        } else if (i % 3 == 2) {
            step();
            OK(brm_set_interval(world, agent, SECOND));
        }
        for (int n = 1; n <= 4; n++) {
            post_int(agent, n == 3 ? "heal" : "bite", n);
            skip_steps(i % 3 > 0);
        }
        OK(brm_resume(world, agent));
        assert_string_equal(step_at(SECOND), "show(1):S show(2):S show(3):S show(4):S");
        STEP("");
    }
}

TEST(an_exit_block_does_not_see_a_post_that_has_not_arrived)
{
    given(SHOW "graph main { on(bite) -> hurt; state well {}\n"
               "state hurt { exit { show(bite.n) } } }");
    brm_agent agent = spawn(NULL);
    post_int(agent, "bite", 1);
    step();
    post_int(agent, "bite", 2);
    OK(brm_restart(world, agent));
    STEP("show(1):S");
    OK(brm_restart(world, agent));
    STEP("show(2):S");
}

TEST(further_posts_update_no_task_twice_and_hurry_no_loop)
{
    given("tree main { parallel { walk; loop { act }; loop { wait_for(hit); set x += 1 } } }");
    brm_agent agent = spawn(NULL);
    step();
    for (int i = 0; i < 200; i++) {
        post(agent, "hit");
    }
    STEP("walk:R act:S");
    assert_int_equal(get(agent, "x").as_int, 200);
}

TEST(one_post_satisfies_one_listener_in_a_row)
{
    static const char *const brains[] = {
        "once tree main { wait_for(hit); wait_for(hit); act }",
        "once tree main { wait_for(hit); until_success { on(hit) { act } } }",
        "once tree main { wait_until(a); on(hit) { success }; wait_for(hit); act }",
        "once tree main { wait_until(a); on(hit, again: ignore) { wait_for(hit); act } }",
        "once tree main { parallel { wait_for(hit); wait_for(hit) }; wait_for(hit); act }",
        "graph main { state shut { on(hit) -> ajar }; state ajar { run { wait_for(hit); act } } }",
    };
    for (size_t i = 0; i < COUNT(brains); i++) {
        given(brains[i]);
        brm_agent agent = spawn(NULL);
        step();
        set(agent, "a", brm_bool(true));
        post(agent, "hit");
        STEP("");
        STEP("");
        post(agent, "hit");
        STEP("act:S");
    }
}

TEST(a_branch_that_fails_leaves_the_post_for_the_next)
{
    given(SHOW "tree main { priority { on(bite) { check(bite.n > 5); flee }; on(bite) { "
               "show(bite.n) }; idle } }");
    post_int(spawn(NULL), "bite", 2);
    STEP("show(2):S");
}

TEST(a_state_that_runs_again_does_not_hear_a_post_twice)
{
    given("graph main { state s { run { parallel { wait_for(hit); wait_for(hit) }; act }; "
          "on_success -> s } }");
    brm_agent agent = spawn(NULL);
    step();
    post(agent, "hit");
    STEP("act:S");
}

TEST(no_other_transition_loses_a_post)
{
    static const char *const others[] = {"on(call) -> b", "after(100ms) -> b", "when(a) -> b"};
    for (size_t i = 0; i < COUNT(others) * 2; i++) {
        text source = {0};
        text_add(&source,
                 "graph main { on(hit) -> dead; state first { %s }; state b { run { walk } }\n"
                 "state dead { enter { act } } }",
                 others[i / 2]);
        given(text_of(&source));
        text_free(&source);
        brm_agent agent = spawn(NULL);
        skip_steps((int)(i % 2)); // or it comes before the graph is entered
        set(agent, "a", brm_bool(true));
        post(agent, "call");
        post(agent, "hit");
        assert_int_equal(occurrences(step(), "act:S"), 1);
        assert_int_equal(status_of(agent, "dead"), BRM_RUNNING);
    }
}

TEST(a_hundred_posts_may_each_make_a_transition)
{
    given("graph main { on(hit) -> s; state s { enter { set x += 1 } } }");
    brm_agent agent = spawn(NULL);
    for (int i = 0; i < 100; i++) {
        post(agent, "hit");
    }
    STEP("");
    assert_int_equal(get(agent, "x").as_int, 101);
}

TEST(kept_posts_wait_their_turn_and_keep_their_data_to_themselves)
{
    given("action show(n: int); event order(n: int) keep 10s\n"
          "tree main { wait_for(order); wait(200ms); show(order.n) }");
    brm_agent agent = spawn(NULL);
    post_int(agent, "order", 1);
    step();
    post_int(agent, "order", 2);
    post_int(agent, "order", 3);
    text all = {0};
    for (int i = 0; i < 12; i++) {
        text_add(&all, "%s", step());
    }
    assert_string_equal(text_of(&all), "show(1):Sshow(2):Sshow(3):S");
    text_free(&all);
}

TEST(a_kept_post_that_is_turned_down_blocks_no_other)
{
    given("action show(n: int); event bite(n: int) keep 1s\n"
          "graph main { on(bite, if: bite.n > x) { show(bite.n) }; state s {} }");
    brm_agent agent = spawn(NULL);
    set(agent, "x", brm_int(5));
    post_int(agent, "bite", 1);
    post_int(agent, "bite", 9);
    STEP("show(9):S");
    set(agent, "x", brm_int(0));
    STEP("show(1):S");
}

TEST(a_merged_post_replaces_the_one_that_waits_and_goes_last)
{
    given("action show(n: int); event seen(n: int) merge; event bite(n: int)\n"
          "graph main { on(seen) { show(seen.n) }; on(bite) { show(bite.n) }; state s {} }");
    brm_agent agent = spawn(NULL);
    post_int(agent, "seen", 1);
    post_int(agent, "bite", 2);
    for (int n = 3; n <= 1000; n++) {
        post_int(agent, "seen", n);
    }
    STEP("show(2):S show(1000):S");
    assert_int_equal(census().posts_lost, 0);
}

TEST(a_post_past_the_bound_is_refused_and_crowds_out_no_other_event)
{
    given_world((brm_world_def){.max_posts = 2}, "event unheard; tree main { always on(hit) { set "
                                                 "x += 1 }; always on(call) { act }; idle }");
    brm_agent full = spawn(NULL);
    brm_agent other = spawn(NULL);
    for (int i = 0; i < 5; i++) {
        post(full, "unheard");
    }
    post(full, "hit");
    post(full, "hit");
    FAILS(brm_post(world, full, brm_find_event(world, "hit"), NULL, 0), BRM_ERROR_LIMIT);
    CONTAINS(brm_last_error(world), "`hit` was lost for 1 agent");
    FAILS(brm_post_all(world, brm_find_event(world, "hit"), NULL, 0), BRM_ERROR_LIMIT);
    post(full, "call");
    STEP("act:S");
    assert_int_equal(get(full, "x").as_int, 2);
    assert_int_equal(get(other, "x").as_int, 1);
    assert_int_equal(census().posts_lost, 2);
}

TEST(a_crowd_that_all_post_to_one_another_hears_or_reports_each_post)
{
    given_unlogged((brm_world_def){.max_posts = 10},
                   "event alarm(n: int) merge; world var heard: int; world var alarms: int\n"
                   "tree main { always on(hit) { set heard += 1 }; always on(alarm) { set alarms "
                   "+= alarm.n }\n"
                   "  post hit to group; post alarm(x) to world; idle }");
    brm_agent agent;
    for (int i = 1; i <= 100; i++) {
        agent = spawn(NULL);
        set(agent, "x", brm_int(i));
    }
    FAILS(brm_step(world, 0), BRM_ERROR_STEP);
    CONTAINS(brm_last_error(world), "declare it with `merge`");
    OK(brm_step(world, 1));
    assert_int_equal(get(agent, "heard").as_int, 100 * 10);
    assert_int_equal(census().posts_lost, 100 * 90);
    assert_int_equal(get(agent, "alarms").as_int, 100 * 100);
}

static const char bomb[] =
    "enum kind { fire, ice }; event blast(damage: int, radius: int, of: kind)\n"
    "once tree main { post blast(50, 3, fire) to world }";

TEST(fields_cross_between_programs_by_name)
{
    given(bomb);
    spawn(NULL);
    brm_agent pig = spawn_with(
        (brm_agent_def){.tree = load_other("enum kind { ice, fire }; event blast(radius: float, "
                                           "of: kind, far: int = 7, damage: int)\n"
                                           "tree pig { always on(blast) { log(blast.damage, "
                                           "blast.radius, blast.of, blast.far) }; idle }")});
    step();
    STEP("log:50 3 fire 7");
    OK(brm_post_all(world, brm_find_event(world, "blast"), (brm_value[]){brm_int(8), brm_int(2)},
                    2));
    OK(brm_post(world, pig, brm_find_event(world, "blast"), (brm_value[]){brm_float(4)}, 1));
    STEP("log:8 2 ice 7 log:0 4 ice 7");
}

TEST(a_field_that_cannot_cross_is_an_error)
{
    static const char *const others[] = {
        "event blast(damage: string); tree pig { wait_for(blast) }",
        "event blast(amount: int); tree pig { wait_for(blast) }",
        "enum kind { ice }; event blast(of: kind); tree pig { wait_for(blast) }",
    };
    for (size_t i = 0; i < COUNT(others); i++) {
        given(bomb);
        spawn(NULL);
        spawn_with((brm_agent_def){.tree = load_other(others[i])});
        CONTAINS(step(), "error:`blast.");
    }
}

TEST(an_agent_sleeps_again_once_its_posts_are_heard)
{
    given("tree main { always on(hit) { set x += 1 }; priority { on(call) { act }; idle } }");
    brm_agent agent = spawn(NULL);
    for (int i = 0; i < 3; i++) {
        post(agent, "hit");
        post(agent, "call");
    }
    skip_steps(3);
    assert_int_equal(census().asleep, 1);
}

static brm_agent mover;
static brm_group destination;

static void move_the_mover(const brm_call *call)
{
    OK(brm_join(call->world, mover, destination));
}

TEST(one_who_leaves_a_group_between_two_merged_posts_hears_the_first)
{
    given("action show(n: int); event cry(n: int) merge\n"
          "tree ear { always on(cry) { show(cry.n) }; idle }\n"
          "once tree main { post cry(1) to group; hook; post cry(2) to group }");
    hook = move_the_mover;
    spawn(NULL);
    mover = spawn_with((brm_agent_def){.tree = load("ear"), .user = "ann"});
    spawn_with((brm_agent_def){.tree = load("ear"), .user = "bob"});
    destination = make_group();
    step();
    STEP("ann.show(1):S bob.show(2):S");
}

TEST(one_who_joins_a_group_that_is_full_of_posts_hears_the_rest)
{
    given_world((brm_world_def){.max_posts = 2},
                SHOW "tree ear { always on(bite) { show(bite.n) }; idle }\n"
                     "once tree main { post bite(1) to group; post bite(2) to group\n"
                     "  post bite(3) to group; hook; post bite(4) to group; post bite(5) to group\n"
                     "  post bite(6) to group; post bite(7) to group; post bite(8) to group }");
    hook = move_the_mover;
    spawn(NULL);
    mover = spawn_with((brm_agent_def){.tree = load("ear"), .user = "ann", .group = make_group()});
    spawn_with((brm_agent_def){.tree = load("ear"), .user = "bob"});
    destination = (brm_group){0};
    step();
    assert_int_equal(census().posts_lost, 3 + 6);
    STEP("ann.show(4):S ann.show(5):S bob.show(1):S bob.show(2):S");
}
