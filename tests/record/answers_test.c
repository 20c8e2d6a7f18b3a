#include "scene.h"

static scene *open_rabbit(void)
{
    scene *play = open_scene(rabbit_brain, NULL);
    script("run_away", 'D');
    return play;
}

TEST(a_lower_branch_is_not_tried_while_a_higher_one_runs)
{
    open_rabbit();
    run_to(9);
    script("run_away", 'R');
    run_to(12);
    assert_string_equal(why("IsNight"), "IsNight was not tried: run_away, above it, was running.");
    assert_string_equal(why("wander"), "wander was not tried: run_away, above it, was running. It "
                                       "last ran from 0s to 1s, and was interrupted by run_away.");
    assert_string_equal(why_at(500, "IsNight"), "IsNight did not run: is_day was true.");
    assert_string_equal(why_at(500, "run_away"),
                        "run_away did not run: it declined to start when last tried, at 0.4s.");
}

TEST(the_agent_is_explained_by_its_guard_or_else_by_what_failed)
{
    open_rabbit();
    run_to(3);
    assert_string_equal(why(NULL),
                        "rabbit had been running wander since 0s, because nothing ahead "
                        "of it could run: on_fire was false; run_away declined to start; "
                        "gohome had not come; is_day was true.");
    set_var("on_fire", brm_bool(true));
    run_to(5);
    assert_string_equal(why(NULL), "rabbit had been running panic in OnFire since 0.4s, because "
                                   "on_fire was true. It took over from wander.");
}

TEST(each_node_of_a_name_gets_a_line)
{
    open_rabbit();
    post("gohome");
    run_to(1);
    assert_string_equal(why("go_home"),
                        "go_home (line 9) had been running since 0s, because gohome came at 0s.\n"
                        "go_home (line 10) was not tried: `on(gohome)`, above IsNight, was running "
                        "go_home.");
}

TEST(a_sleeper_is_explained_by_its_last_decision)
{
    scene *play = open_scene("var hp: int = 7; task flee; task rest\n"
                             "tree t { priority { while(hp < 3) \"Hurt\" { flee }; rest } }",
                             NULL);
    run_to(1000);
    brm_world_info info = {.size = sizeof info};
    brm_describe_world(play->world, &info);
    assert_int_equal(info.asleep, 1);
    assert_string_equal(why("Hurt"), "Hurt did not run: `hp < 3` was false (hp = 7).");
}

TEST(a_change_that_awaits_the_beat_is_pointed_out)
{
    open_scene("world var alarm: bool; task flee; task rest\n"
               "tree t { priority(period: 2s) { while(alarm) \"Alarm\" { flee }; rest } }",
               NULL);
    run_to(5);
    set_var("alarm", brm_bool(true));
    run_to(10);
    assert_string_equal(why("Alarm"), "Alarm did not run: alarm was false when last tried, at 0s. "
                                      "alarm became true after 0.5s, but had not been checked "
                                      "again: the priority at line 2 checks every 2s.");
    assert_string_equal(why_at(500, "Alarm"), "Alarm did not run: alarm was false.");
}

TEST(a_dropped_event_is_pointed_out)
{
    open_rabbit();
    set_var("on_fire", brm_bool(true));
    run_to(2);
    post("gohome");
    run_to(5);
    assert_contains(why("on(gohome)"),
                    "OnFire, above it, was running panic. gohome was dropped at 0.3s");
}

TEST(values_of_every_type_are_shown_as_a_brain_writes_them)
{
    open_scene("enum mood { calm, angry }\n"
               "var m: mood = angry; var s: string = \"a\\nb\"; var v: vec3 = vec3(1, 0, -2.5)\n"
               "var e: entity; var d: duration = 500us; var f: float = 0.50000006; task go\n"
               "tree t { if(m == calm or s == \"\" or v.x > 1 or e != none or d > 1s or f <= 0.5) "
               "{ go } }",
               NULL);
    run_to(0);
    assert_contains(why("go"), "(m = angry, s = \"a\\x0ab\", v = vec3(1, 0, -2.5), e = none, "
                               "d = 0.0005s, f = 0.50000006)");
}

TEST(a_sequence_blames_the_step_before)
{
    open_scene("condition near(what: string); task walk; action eat\n"
               "tree t { near(\"food\"); walk; eat }",
               NULL);
    run_to(0);
    assert_string_equal(why("eat"),
                        "eat was not tried: near, before it, failed, as near(\"food\") was false.");
    assert_string_equal(why(NULL), "rabbit was doing nothing: at 0s near(\"food\") was false.");
    script("near", 'T');
    run_to(3);
    assert_string_equal(why("eat"), "eat was not tried: walk, before it, was running.");
    assert_string_equal(
        why(NULL),
        "rabbit had been running walk since 0.1s, because near(\"food\") was true at 0.1s.");
}

TEST(decorators_give_their_own_causes)
{
    open_scene("group var seats: int = 1; action shout; task sit; task walk; task rest\n"
               "tree t { selector { cooldown(10s) { shout }; claim(seats, max: 0) { sit }\n"
               "  timeout(1s) \"Hurry\" { walk }; rest } }",
               NULL);
    run_to(20);
    assert_string_equal(why("shout"), "shout was not tried: `cooldown(10s)` was cooling down until "
                                      "10s. It last ran at 0s, and succeeded.");
    assert_contains(why("sit"), "`claim(seats, max: 0)` had no place free");
    assert_string_equal(why("walk"), "walk ran from 0.1s to 1.1s, and was interrupted by Hurry.");
    assert_string_equal(why("Hurry"), "Hurry ran from 0.1s to 1.1s, and failed: Hurry ran out.");
}

TEST(a_while_is_entered_by_its_start)
{
    open_scene("var d: int = 5; task flee\n"
               "tree t { while(d < 10, start: d < 3) { flee } }",
               NULL);
    run_to(0);
    assert_string_equal(why("flee"), "flee was not tried: `d < 3` was false (d = 5).");
}

TEST(a_utility_compares_scores)
{
    open_scene(
        "var hunger: float = 0.25; task eat; task nap\n"
        "tree t { utility(margin: 0.5) { score(hunger) \"Eat\" { eat }; score(0.5) { nap } } }",
        NULL);
    run_to(0);
    assert_string_equal(why("Eat"),
                        "Eat was not tried: it scored 0.25 (hunger), and nap won with 0.5.");
    set_var("hunger", brm_float(0.75F));
    run_to(1);
    assert_string_equal(why("eat"), "eat was not tried: Eat scored 0.75 (hunger), and nap won with "
                                    "0.5, helped by the margin of 0.5.");
}

TEST(a_graph_tells_how_it_came_and_what_would_move_it)
{
    open_scene("event picked\n"
               "graph bush { state ripe { on(picked) -> bare }; state bare { after(3s) -> ripe }\n"
               "  state dead {} }",
               NULL);
    run_to(1);
    assert_string_equal(why("bare"),
                        "bare was not entered: the graph was in ripe, and `on(picked)` "
                        "had not fired, because picked had not come.");
    assert_string_equal(why("dead"), "dead was not entered: the graph was in ripe, from which no "
                                     "handler leads to dead.");
    post("picked");
    run_to(5);
    assert_string_equal(
        why(NULL), "rabbit had been in state bare since 0.2s, because `on(picked)` fired in ripe.");
    assert_contains(why("ripe"), "it was not due until 3.2s. It was last left at 0.2s.");
}

TEST(a_handler_of_the_graph_can_lead_to_a_nested_state)
{
    open_scene(
        "event hit; graph g { on(hit) -> b; state a {}; state b { state b1 {}; state b2 {} } }",
        NULL);
    run_to(0);
    assert_contains(why("b1"), "`on(hit)` had not fired");
    assert_contains(why("b2"), "no handler leads to b2");
}

TEST(a_tree_that_has_ended_is_told_beside_its_body)
{
    open_scene("action wave; graph g { state a {} }; once tree t with g { wave }", NULL);
    run_to(20);
    assert_string_equal(why(NULL), "rabbit did wave at 0s. It had done nothing since. Meanwhile it "
                                   "had been in state a since 0s.");
}

TEST(every_strand_of_a_parallel_is_told)
{
    open_scene("var ready: bool; task walk\n tree t { parallel { walk; wait_until(ready) } }",
               NULL);
    run_to(2);
    assert_string_equal(why(NULL), "rabbit had been running walk since 0s. Meanwhile it had been "
                                   "running `wait_until(ready)` since 0s. It was waiting because "
                                   "ready was false.");
}

TEST(pausing_stopping_and_removal_are_told)
{
    scene *play = open_rabbit();
    assert_contains(why(NULL), "had had no tick");
    run_to(1);
    brm_pause(play->world, play->agent);
    run_to(3);
    assert_contains(why(NULL), "rabbit was paused at 0.1s");
    brm_resume(play->world, play->agent);
    brm_stop(play->world, play->agent);
    assert_contains(why(NULL), "was stopped by the game");
    run_to(4);
    brm_remove(play->world, play->agent);
    run_to(6);
    assert_string_equal(why(NULL), "rabbit was removed at 0.4s.");
}

TEST(a_bad_question_gets_its_cause)
{
    open_rabbit();
    run_to(5);
    assert_string_equal(why("is_night"),
                        "rabbit has no node called `is_night`; did you mean `IsNight`?");
    assert_string_equal(why("\x1b"), "rabbit has no node called `\\x1b`");
    assert_string_equal(why_at(600, NULL),
                        "0.6s is outside the recording of rabbit, which runs from 0s to 0.5s");
}

TEST(a_short_buffer_ends_on_a_whole_character)
{
    open_scene("task 走る\ntree t { 走る }", NULL);
    run_to(0);
    char answer[6];
    brm_question_def question = {sizeof question, BRM_TIME_MAX, "走る"};
    assert_int_equal(brm_explain(view_track(), &question, answer, sizeof answer), BRM_OK);
    assert_string_equal(answer, "走");
}

TEST(a_timeline_tells_the_stop_before_the_start)
{
    open_rabbit();
    run_to(1);
    set_var("on_fire", brm_bool(true));
    run_to(2);
    set_var("on_fire", brm_bool(false));
    run_to(3);
    assert_string_equal(notable_moments(), "0 runs rabbit, of test.brain\n"
                                           "0 wander started\n"
                                           "100 on_fire became true\n"
                                           "200 wander was interrupted by OnFire\n"
                                           "200 panic started\n"
                                           "200 on_fire became false\n"
                                           "300 panic was interrupted because on_fire was false\n"
                                           "300 wander started\n");
}

TEST(an_agent_that_the_game_has_stopped_says_so)
{
    scene *now = open_scene(rabbit_brain, NULL);
    run_to(3);
    brm_stop(now->world, now->agent);
    set_var("on_fire", brm_bool(true));
    run_to(9);
    assert_string_equal(why(NULL),
                        "rabbit was stopped by the game at 0.3s, and had done nothing since.");
    assert_string_equal(why("OnFire"),
                        "OnFire was not running: the game had stopped the agent at 0.3s.");
    assert_contains(notable_moments(), "stopped by the game");
    brm_restart(now->world, now->agent);
    run_to(10);
    assert_contains(why(NULL), "panic");
    assert_contains(why_at(500, NULL), "stopped by the game");
    assert_contains(notable_moments(), "restarted by the game");
}

TEST(an_agent_that_was_stopped_before_it_was_recorded_says_so)
{
    scene *now = open_scene(rabbit_brain, NULL);
    run_to(3);
    brm_recorder_forget(now->recorder, now->agent);
    brm_stop(now->world, now->agent);
    run_to(5);
    brm_record(now->recorder, now->agent, "rabbit");
    assert_contains(why(NULL), "stopped by the game at 0.5s or before");
}

TEST(a_forced_result_is_given_as_the_cause)
{
    scene *now = open_scene("condition near; task flee; task rest; task nap\n"
                            "tree t { priority { sequence { near; flee }; rest; nap } }",
                            NULL);
    brm_tree tree = {1};
    run_to(1);
    brm_force(now->world, now->agent, brm_find_node(now->world, tree, "rest"), BRM_FAILURE);
    run_to(2);
    assert_string_equal(why("rest"), "rest was forced to fail at 0.2s.");
    assert_contains(why("nap"), "near was false; rest was forced to fail");
    assert_contains(notable_moments(), "rest was interrupted because rest was forced to fail");
    brm_force(now->world, now->agent, brm_find_node(now->world, tree, "near"), BRM_SUCCESS);
    run_to(3);
    assert_contains(why("flee"), "because near was forced to succeed");
}
