// Groups and shared variables.
#include "scene.h"

static const brm_agent no_agent;

TEST(a_shared_write_is_seen_by_its_author_at_once_and_by_others_next_step)
{
    given("world var alarm: bool\n"
          "tree shouter { set alarm = true; while(alarm) { act }; idle }\n"
          "tree main { wait_until(alarm); act; idle }");
    spawn("ann");
    spawn_with((brm_agent_def){.tree = load("shouter"), .user = "bob"});
    spawn("cat");
    STEP("bob.act:S");
    STEP("ann.act:S cat.act:S");
}

TEST(adds_all_count_and_the_last_plain_write_wins)
{
    given("world var total: int; world var last: int; tree main { set total += x; set last = x }");
    for (int i = 1; i <= 4; i++) {
        set(spawn(NULL), "x", brm_int(i));
    }
    step();
    assert_int_equal(get(no_agent, "total").as_int, 10);
    assert_int_equal(get(no_agent, "last").as_int, 4);
    OK(brm_add(world, no_agent, brm_find_var(world, "total"), brm_int(-3)));
    assert_int_equal(get(no_agent, "total").as_int, 7);
}

TEST(a_group_has_its_own_variables_and_events)
{
    given("group var alarm: bool\n"
          "tree main { priority { on(hit) { act }; while(alarm) { flee }; idle } }");
    sleeps("flee", BRM_TIME_MAX);
    brm_group pack = make_group();
    brm_agent ann = spawn("ann");
    spawn_with((brm_agent_def){.group = pack, .user = "bob"});
    step();
    OK(brm_post_group(world, pack, brm_find_event(world, "hit"), NULL, 0));
    STEP("bob.act:S");
    OK(brm_group_set(world, pack, brm_find_var(world, "alarm"), brm_bool(true)));
    STEP("bob.+flee bob.flee:R");
    assert_false(get(ann, "alarm").as_bool);
    OK(brm_join(world, ann, pack));
    STEP("ann.+flee ann.flee:R");
    OK(brm_group_destroy(world, pack));
    STEP("ann.-flee:guard bob.-flee:guard");
    FAILS(brm_join(world, ann, pack), BRM_ERROR_STALE);
}

TEST(a_new_group_starts_from_the_declared_values)
{
    given("group var morale = 5; tree main { idle }");
    brm_group early = make_group();
    load(NULL);
    brm_var morale = brm_find_var(world, "morale");
    brm_value value;
    OK(brm_group_get(world, early, morale, &value));
    assert_int_equal(value.as_int, 5);
    OK(brm_group_set(world, early, morale, brm_int(0)));
    OK(brm_group_destroy(world, early));
    OK(brm_group_get(world, make_group(), morale, &value));
    assert_int_equal(value.as_int, 5);
    FAILS(brm_group_get(world, early, morale, &value), BRM_ERROR_STALE);
}

TEST(programs_share_variables_and_events_by_name)
{
    given("world var night: bool; tree main { wait_until(night); wait_for(hit); act; idle }");
    brm_agent ann = spawn("ann");
    brm_tree other;
    OK(brm_load(world,
                compile("event bark; world var fog: int; world var night: bool\n"
                        "tree main { wait_until(night); wait_for(hit); act; idle }"),
                NULL, &other));
    spawn_with((brm_agent_def){.tree = other, .user = "bob"});
    step();
    post(ann, "bark");
    set(no_agent, "night", brm_bool(true));
    OK(brm_post_all(world, brm_find_event(world, "hit"), NULL, 0));
    STEP("ann.act:S bob.act:S");
    FAILS(brm_load(world, compile("world var night: int; tree main { idle }"), NULL, &other),
          BRM_ERROR_TYPE);
    CONTAINS(brm_last_error(world), "night");
}
