#include "scene.h"

static const char hunters[] =
    "group var attackers: int\n"
    "tree other { idle }\n"
    "tree main { priority { while(not a) { claim(attackers, max: 2) { walk } }; idle } }";

TEST(places_are_granted_in_agent_order_and_freed_when_stopped)
{
    given(hunters);
    sleeps("walk", BRM_TIME_MAX);
    brm_agent ann = spawn("ann");
    spawn("bob");
    spawn("cat");
    spawn_with((brm_agent_def){.group = make_group(), .user = "dog"});
    STEP("ann.+walk ann.walk:R bob.+walk bob.walk:R dog.+walk dog.walk:R");
    assert_int_equal(get(ann, "attackers").as_int, 2);
    STEP("");
    set(ann, "a", brm_bool(true));
    STEP("ann.-walk:guard");
    STEP("cat.+walk cat.walk:R");
    assert_int_equal(get(ann, "attackers").as_int, 2);
}

TEST(a_place_is_freed_however_its_holder_goes)
{
    for (int steps = 1; steps <= 2; steps++) {
        given(hunters);
        brm_var attackers = (load(NULL), brm_find_var(world, "attackers"));
        brm_group pack = make_group();
        for (int way = 0; way < 4; way++) {
            brm_agent agent = spawn_with((brm_agent_def){.group = pack});
            skip_steps(steps);
            brm_value count;
            OK(brm_group_get(world, pack, attackers, &count));
            assert_int_equal(count.as_int, 1);
            if (way == 3) {
                OK(brm_join(world, agent, make_group()));
            }
            OK(way == 0   ? brm_stop(world, agent)
               : way == 1 ? brm_set_tree(world, agent, load("other"))
                          : brm_remove(world, agent));
            OK(brm_group_get(world, pack, attackers, &count));
            assert_int_equal(count.as_int, 0);
        }
    }
}

TEST(a_full_slot_fails_at_once_and_disturbs_no_rival)
{
    given("world var seats = 1; tree main { priority { claim(seats, max: 1) { rest }; walk } }");
    spawn(NULL);
    STEP("+walk walk:R");
    STEP("walk:R");
}

TEST(an_agent_gets_back_the_place_that_it_has_just_freed)
{
    static const char *const brains[] = {
        "tree main { claim(n) { wait(100ms) }; claim(n) { walk } }",
        "graph main { state one { run { claim(n) { idle } }; after(100ms) -> two }\n"
        "  state two { run { claim(n) { walk } } } }",
        "tree main { priority { on(hit) { claim(n) { walk } }; claim(n) { idle } } }",
        "tree main { selector { timeout(100ms) { claim(n) { idle } }; claim(n) { walk } } }",
    };
    for (size_t i = 0; i < COUNT(brains); i++) {
        text source = {0};
        text_add(&source, "group var n: int\n%s", brains[i]);
        given(text_of(&source));
        text_free(&source);
        brm_agent agent = spawn(NULL);
        step();
        post(agent, "hit");
        STEP("+walk walk:R");
        assert_int_equal(get(agent, "n").as_int, 1);
    }
}

TEST(a_higher_branch_takes_over_its_own_place_and_nobody_slips_in)
{
    given("group var n: int\n"
          "tree main { priority { while(a) { claim(n) { flee } }; while(b) { claim(n) { walk } }; "
          "idle } }");
    brm_agent ann = spawn("ann");
    brm_agent bob = spawn("bob");
    set(bob, "b", brm_bool(true));
    STEP("bob.+walk bob.walk:R");
    set(ann, "a", brm_bool(true));
    set(bob, "a", brm_bool(true));
    STEP("bob.-walk:preempted bob.+flee bob.flee:R");
    STEP("bob.flee:R");
    assert_int_equal(get(ann, "n").as_int, 1);
}

TEST(those_who_lose_a_race_carry_on)
{
    given("world var bed: int; world var lamp: int; world var night: bool\n"
          "tree main { priority { while(night) { set x += 1; claim(lamp, max: 3) { claim(bed) { "
          "rest } } }; walk } }");
    brm_agent ann = spawn("ann");
    brm_agent bob = spawn("bob");
    step();
    set(ann, "night", brm_bool(true));
    STEP("ann.-walk:preempted ann.+rest ann.rest:R bob.walk:R");
    assert_int_equal(get(bob, "x").as_int, 1);
    assert_int_equal(get(bob, "lamp").as_int, 1);
}

TEST(a_child_that_declines_disturbs_nothing_and_keeps_nobody_out)
{
    given("world var bed: int; tree fussy { priority { claim(bed) { flee }; walk } }\n"
          "tree main { priority { claim(bed) { rest }; idle } }");
    script("flee", "D");
    spawn_with((brm_agent_def){.tree = load("fussy"), .user = "ann"});
    STEP("ann.+walk ann.walk:R");
    spawn("bob");
    STEP("ann.walk:R bob.+rest bob.rest:R");
}

TEST(a_place_goes_with_its_holder_to_another_group)
{
    given(hunters);
    sleeps("walk", BRM_TIME_MAX);
    brm_group pack = make_group();
    brm_agent ann = spawn("ann");
    brm_agent bob = spawn("bob");
    brm_agent cat = spawn_with((brm_agent_def){.group = pack, .user = "cat"});
    step();
    OK(brm_join(world, ann, pack));
    assert_int_equal(get(cat, "attackers").as_int, 2);
    assert_int_equal(get(bob, "attackers").as_int, 1);
    STEP("");
    OK(brm_group_destroy(world, pack));
    assert_int_equal(get(bob, "attackers").as_int, 2);
    STEP("cat.-walk:guard");
    assert_int_equal(get(bob, "attackers").as_int, 2);
}

static brm_agent mover;
static brm_group destination;

static void move_the_other(const brm_call *call)
{
    OK(brm_join(call->world, mover, destination));
}

TEST(a_move_and_a_claim_in_one_step_never_overfill_a_slot)
{
    given("group var n: int; tree boss { hook; idle }; tree main { selector { claim(n) { idle }; "
          "idle } }");
    destination = make_group();
    hook = move_the_other;
    spawn_with((brm_agent_def){.tree = load("boss")});
    mover = spawn(NULL);
    brm_agent member = spawn_with((brm_agent_def){.group = destination});
    brm_value common;
    step();
    assert_int_equal(get(member, "n").as_int, 1);
    OK(brm_group_get(world, (brm_group){0}, brm_find_var(world, "n"), &common));
    assert_int_equal(common.as_int, 0);
    step();
    assert_int_equal(status_of(member, "n"), BRM_RUNNING);
    assert_int_equal(status_of(mover, "n"), BRM_READY);
}

TEST(writes_after_a_claim_keep_the_agents_place_in_the_order)
{
    given("world var n: int; world var last: int\n"
          "once tree early { claim(n) { set last = 1 } }; once tree main { set last = 2 }");
    brm_agent ann = spawn_with((brm_agent_def){.tree = load("early")});
    spawn(NULL);
    step();
    assert_int_equal(get(ann, "last").as_int, 2);
}

TEST(nested_claims_move_to_another_group_outermost_first)
{
    given("group var seats: int\n"
          "tree main { claim(seats, max: 1) { claim(seats, max: 2) { walk } } }");
    brm_agent agent = spawn(NULL);
    STEP("+walk walk:R");
    OK(brm_join(world, agent, make_group()));
    assert_int_equal(get(agent, "seats").as_int, 2);
    STEP("walk:R");
}
