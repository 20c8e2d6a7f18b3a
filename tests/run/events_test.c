#include "scene.h"

TEST(an_event_is_present_for_one_whole_step)
{
    given("tree main { wait(100ms); parallel { on(hit) { act }; on(hit) { act } } }");
    brm_agent agent = spawn(NULL);
    post(agent, "hit");
    STEP("");
    STEP("");
    STEP("");
    post(agent, "hit");
    STEP("act:S act:S");
}

TEST(each_post_has_its_own_data_or_the_defaults)
{
    given("event bite(by: string, damage: float = 1); action show(by: string, damage: float)\n"
          "tree main { wait_for(bite); show(bite.by, bite.damage) }");
    brm_agent agent = spawn(NULL);
    brm_event bite = brm_find_event(world, "bite");
    char name[] = "fox";
    OK(brm_post(world, agent, bite, (brm_value[]){brm_string("wolf"), brm_int(9)}, 2));
    STEP("show(wolf,9):S");
    OK(brm_post(world, agent, bite, (brm_value[]){brm_string("bear"), brm_float(5)}, 2));
    OK(brm_post(world, agent, bite, (brm_value[]){brm_string(name)}, 1));
    name[0] = 'b';
    STEP("show(bear,5):S show(fox,1):S");
}

TEST(a_kept_event_waits_until_it_is_taken)
{
    given("event knock keep 1s; tree main { wait_until(a); on(knock) { act } }");
    brm_agent agent = spawn(NULL);
    post(agent, "knock");
    skip_steps(5);
    set(agent, "a", brm_bool(true));
    STEP("act:S");
    STEP("");
}

TEST(keep_runs_from_the_step_that_delivers_the_event)
{
    for (brm_time late = 0; late <= 1; late++) {
        given("event knock keep 1s; tree main { wait_until(a); on(knock) { act } }");
        brm_agent agent = spawn(NULL);
        step();
        post(agent, "knock");
        step_at(10 * SECOND);
        set(agent, "a", brm_bool(true));
        assert_string_equal(step_at(11 * SECOND - 1 + late), late ? "" : "act:S");
    }
}

TEST(a_post_from_a_brain_waits_for_the_next_step)
{
    given("tree crier { post hit to world; wait_for(hit); act; idle }\n"
          "tree main { wait_for(hit); act; idle }");
    spawn_with((brm_agent_def){.tree = load("crier"), .user = "ann"});
    spawn("bob");
    STEP("");
    STEP("ann.act:S bob.act:S");
}

TEST(a_brain_may_have_many_events_and_variables)
{
    text brain = {0};
    for (int i = 0; i < 200; i++) {
        text_add(&brain, "event e%d; var v%d: bool\n", i, i);
    }
    text_add(&brain, "action show(n: int); tree main { priority(period: 1h) {\n");
    for (int i = 0; i < 200; i++) {
        text_add(&brain, "on(e%d) { wait_until(v%d); show(%d) }\n", i, i, i);
    }
    text_add(&brain, "idle } }");
    given(text_of(&brain));
    brm_agent agent = spawn(NULL);
    for (int i = 0; i < 200; i++) {
        text_clear(&brain);
        text_add(&brain, "e%d", i);
        post(agent, text_of(&brain));
        STEP("");
        brain.bytes[0] = 'v';
        set(agent, text_of(&brain), brm_bool(true));
        text_clear(&brain);
        text_add(&brain, "show(%d):S", i);
        STEP(text_of(&brain));
        STEP("");
    }
    text_free(&brain);
}
