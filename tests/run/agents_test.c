// An agent's life, as the game runs it from outside.
#include "scene.h"

TEST(a_pause_freezes_timers_and_keeps_events)
{
    given(
        "tree main { parallel { sequence { wait(1s); act }; sequence { wait_for(hit); walk } } }");
    script("walk", "S");
    brm_agent agent = spawn(NULL);
    step();
    step_at(400 * MS);
    OK(brm_pause(world, agent));
    post(agent, "hit");
    assert_string_equal(step_at(10 * SECOND), "");
    assert_int_equal(status_of(agent, NULL), BRM_RUNNING);
    OK(brm_resume(world, agent));
    STEP("+walk walk:S");
    assert_string_equal(step_at(10600 * MS - 1), "");
    assert_string_equal(step_at(10600 * MS), "act:S");
    brm_agent_info info = {.size = sizeof info};
    OK(brm_describe_agent(world, agent, &info));
    assert_int_equal(info.now, SECOND);
}

TEST(a_stopped_agent_stays_so_until_restarted)
{
    given("tree main { cooldown(1h, from: start) { walk } }");
    brm_agent agent = spawn(NULL);
    step();
    set(agent, "x", brm_int(3));
    OK(brm_stop(world, agent));
    assert_string_equal(words(), "-walk:halted");
    post(agent, "hit");
    OK(brm_wake(world, agent));
    STEP("");
    assert_int_equal(status_of(agent, NULL), BRM_READY);
    OK(brm_restart(world, agent));
    STEP("+walk walk:R");
    assert_int_equal(get(agent, "x").as_int, 3);
}

TEST(a_once_tree_stays_ended_until_restarted)
{
    given("once tree main { act }");
    brm_agent agent = spawn(NULL);
    STEP("act:S");
    assert_int_equal(status_of(agent, NULL), BRM_SUCCESS);
    STEP("");
    assert_int_equal(status_of(agent, NULL), BRM_READY);
    OK(brm_restart(world, agent));
    STEP("act:S");
}

TEST(another_tree_keeps_variables_and_events_by_name)
{
    given("var home: string; event bite(n: int); tree main { walk }");
    brm_agent agent = spawn("ann");
    step();
    set(agent, "home", brm_string("burrow"));
    OK(brm_post(world, agent, brm_find_event(world, "bite"), (brm_value[]){brm_int(4)}, 1));
    brm_tree other;
    OK(brm_load(world,
                compile("var size = 7; event bite(n: int); var home: string\n"
                        "tree main { on(bite) { set x = bite.n + size; rest } }"),
                NULL, &other));
    OK(brm_set_tree(world, agent, other));
    STEP("ann.-walk:halted ann.+rest ann.rest:R");
    assert_int_equal(get(agent, "x").as_int, 11);
    assert_ptr_equal(get(agent, "home").as_string, brm_intern(world, "burrow"));
}

TEST(an_agent_waits_for_the_time_of_its_first_step)
{
    given("tree main { on(hit) { act } }");
    brm_agent agent = spawn_with((brm_agent_def){.first_step = SECOND});
    post(agent, "hit");
    STEP("");
    assert_string_equal(step_at(SECOND - 1), "");
    assert_string_equal(step_at(SECOND), "act:S");
}

TEST(a_phase_moves_the_beats)
{
    given("tree main { priority(period: 1s) { invert { act }; idle } }");
    OK(brm_set_phase(world, spawn(NULL), 0.25f));
    STEP("act:S");
    assert_string_equal(step_at(250 * MS - 1), "");
    assert_string_equal(step_at(250 * MS), "act:S");
    assert_string_equal(step_at(1249 * MS), "");
    assert_string_equal(step_at(5000 * MS), "act:S");
    assert_string_equal(step_at(5250 * MS), "act:S");
}

TEST(rethink_makes_the_next_step_a_beat)
{
    given("tree main { priority(period: 1h) { while(near) { flee }; idle } }");
    script("near", "FT");
    brm_agent agent = spawn(NULL);
    skip_steps(3);
    OK(brm_rethink(world, agent));
    STEP("+flee flee:R");
}

TEST(agents_are_stepped_and_walked_in_order_of_index)
{
    given("tree other { act }; tree main { act }");
    brm_agent ann = spawn("ann");
    spawn_with((brm_agent_def){.tree = load("other"), .user = "bob"});
    spawn("cat");
    OK(brm_remove(world, ann));
    brm_agent dog = spawn("dog");
    assert_false(brm_is_alive(world, ann));
    assert_true(brm_is_alive(world, dog));
    text walked = {0};
    for (brm_agent at = brm_next_agent(world, (brm_agent){0}); brm_is_alive(world, at);
         at = brm_next_agent(world, at)) {
        text_add(&walked, "%s%s.act:S", walked.length ? " " : "", (char *)brm_get_user(world, at));
    }
    assert_int_equal(occurrences(text_of(&walked), "act"), 3);
    STEP(text_of(&walked));
    text_free(&walked);
}

TEST(a_new_agent_inherits_nothing_from_the_one_it_replaces)
{
    given("var hp = 10; tree main { priority { on(hit) { act }; cooldown(1h, from: start) { walk } "
          "} }");
    sleeps("walk", 200 * MS);
    brm_agent old = spawn(NULL);
    step();
    set(old, "hp", brm_int(1));
    post(old, "hit");
    OK(brm_set_interval(world, old, 3600 * SECOND));
    OK(brm_pause(world, old));
    OK(brm_remove(world, old));
    brm_agent young = spawn(NULL);
    STEP("-walk:removed +walk walk:R");
    STEP("");
    STEP("walk:R");
    assert_int_equal(get(young, "hp").as_int, 10);
}

TEST(every_type_of_variable_keeps_its_value)
{
    given("enum mood { calm, angry }; var f: float; var s: string; var v: vec3; var e: entity\n"
          "var d: duration; var m: mood; tree main { idle }");
    brm_agent agent = spawn(NULL);
    assert_string_equal(get(agent, "s").as_string, "");
    set(agent, "a", brm_bool(true));
    set(agent, "x", brm_int(INT32_MIN));
    set(agent, "f", brm_int(3));
    set(agent, "s", brm_string("морковь"));
    set(agent, "v", brm_vector((brm_vec3){1, 2, 3}));
    set(agent, "e", brm_entity_value(UINT64_MAX));
    set(agent, "d", brm_duration(BRM_TIME_MAX));
    set(agent, "m", brm_enum(1));
    OK(brm_add(world, agent, brm_find_var(world, "v"), brm_vector((brm_vec3){0, 0, 1})));
    step();
    assert_true(get(agent, "a").as_bool && !get(agent, "b").as_bool);
    assert_true(get(agent, "x").as_int == INT32_MIN);
    assert_true(get(agent, "f").type == BRM_FLOAT && get(agent, "f").as_float == 3);
    assert_string_equal(get(agent, "s").as_string, "морковь");
    assert_true(get(agent, "v").as_vec3.z == 4);
    assert_true(get(agent, "e").as_entity == UINT64_MAX);
    assert_true(get(agent, "d").as_duration == BRM_TIME_MAX);
    assert_true(get(agent, "m").type == BRM_ENUM && get(agent, "m").as_int == 1);
}

TEST(a_null_name_loads_main_or_else_the_last_tree_without_arguments)
{
    given("tree main { walk }; tree later { rest }");
    assert_int_equal(load(NULL).id, load("main").id);
    given("tree first { walk }; tree second { rest }; tree third(n: int) { flee }");
    assert_int_equal(load(NULL).id, load("second").id);
}

static void note_pause(const brm_call *call, bool is_paused)
{
    note(call, is_paused ? "halt" : "go");
}

TEST(running_tasks_are_told_once_of_a_pause_and_of_its_end)
{
    given("task stroll; tree main { parallel { stroll; wait(1s) } }");
    OK(brm_bind_task(world, "stroll", &(brm_task_def){sizeof(brm_task_def), .pause = note_pause}));
    brm_agent agent = spawn(NULL);
    step();
    for (int i = 0; i < 4; i++) {
        OK(i < 2 ? brm_pause(world, agent) : brm_resume(world, agent));
    }
    assert_string_equal(words(), "halt go");
}

TEST(a_slowed_agent_that_is_woken_before_the_first_step_has_that_steps_beat)
{
    given("tree main { walk }");
    brm_agent agent = spawn(NULL);
    OK(brm_pause(world, agent));
    OK(brm_set_interval(world, agent, SECOND));
    OK(brm_resume(world, agent));
    STEP("+walk walk:R");
}
