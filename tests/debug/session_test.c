#include <stdio.h>
#include <string.h>

#include "stage.h"

static const char brain[] = "enum mood { calm, angry }\n"
                            "var temper: mood\n"
                            "var speed: float\n"
                            "var spot: vec3\n"
                            "var foe: entity\n"
                            "world var greeting: string\n"
                            "var health: int = 10\n"
                            "event hit(damage: int, by: string)\n"
                            "condition sees\n"
                            "task chase\n"
                            "task rest\n"
                            "tree guard {\n"
                            "  always on(hit) { set health -= hit.damage }\n"
                            "  priority {\n"
                            "    while(sees) \"Hunt\" { chase }\n"
                            "    rest\n"
                            "  }\n"
                            "}\n";

static stage rehearse(void)
{
    return rehearse_text(brain);
}

TEST(every_type_of_variable_is_written_and_read_as_a_brain_spells_it)
{
    static const char *const cases[][3] = {
        {"temper", "angry", "angry"},
        {"speed", "1 / 4.0", "0.25"},
        {"spot", "vec3(1, -2.5, 0.1)", "vec3(1, -2.5, 0.1)"},
        {"foe", "18446744073709551615", "18446744073709551615"},
        {"greeting", "say \"hi\"\n", "say \"hi\"\n"},
        {"health", "-3", "-3"},
    };
    stage on = rehearse();
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_string_equal(at(about(on, "set", cases[i][0], cases[i][1]), ""), "{}");
        assert_string_equal(at(about(on, "agent", "", ""), formatted("declarations.%zu.value", i)),
                            cases[i][2]);
    }
    assert_contains(at(about(on, "set", "health", "1.5"), "error"), "is not of type int");
    assert_contains(at(about(on, "set", "health", "1/0"), "error"), "divides by zero");
    assert_contains(at(about(on, "set", "speed", "2 + 1 / (2 - 2.0)"), "error"), "divides by zero");
    assert_contains(at(about(on, "set", "health", "7 % -0"), "error"), "divides by zero");
    assert_string_equal(at(about(on, "set", "health", "0 / 2 - 2"), ""), "{}");
    assert_contains(at(about(on, "set", "temper", "sad"), "error"), "not a member of mood");
    assert_contains(at(about(on, "set", "hit", "1"), "error"), "no variable `hit`");
}

TEST(a_division_by_zero_is_found_in_lists_but_not_in_strings_or_comments)
{
    static const char *const cases[][3] = {
        {"n", "1 /\t0", "divides by zero"},
        {"n", "int(1 / vec3(1, 0, 0).y)", "divides by zero"},
        {"n", "5 # not 1/0", ""},
        {"n", "6 / -(1 + 2)", ""},
        {"ns", "[1, 2 / 0]", "divides by zero"},
        {"names", "[\"\\\" 1/0 \"]", ""},
    };
    stage on = rehearse_text(
        "var n: int; var ns: list<int, 2>; var names: list<string, 2>; tree t { idle }");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *error = at(about(on, "set", cases[i][0], cases[i][1]), "error");
        assert_contains(error, cases[i][2]);
        assert_int_equal(*error == '\0', *cases[i][2] == '\0');
    }
}

TEST(no_session_is_harmless)
{
    assert_true(brm_debug_session_poll(NULL));
    brm_debug_session_detach(NULL);
    assert_int_equal(brm_debug_session_answer(NULL, "", 0, NULL, NULL), BRM_ERROR_ARGUMENT);
}

TEST(a_posted_event_carries_its_fields)
{
    stage on = rehearse();
    assert_contains(at(about(on, "post", "hit", "1\nwolf\nmore\n"), "error"), "only 2 fields");
    about(on, "post", "hit", "4\nwolf\n");
    about(on, "post", "hit", "1\nbear\n");
    poll_times(on, 2);
    assert_string_equal(at(about(on, "agent", "", ""), "declarations.5.value"), "5");
}

static bool ignore_reply(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

static void tell_times(stage on, const char *message, int count)
{
    while (count-- > 0) {
        assert_int_equal(
            brm_debug_session_answer(on.session, message, strlen(message), ignore_reply, NULL),
            BRM_OK);
    }
}

TEST(an_error_in_a_step_is_shown_until_the_brain_is_saved)
{
    stage on = rehearse_text("graph g {\n state a { enter { goto a } } }");
    poll_times(on, 3);
    assert_contains(at(ask(on.session, "world", ""), "stepError"), "transitions");
    save_text(on, "graph g { state a }");
    poll_times(on, 3);
    assert_string_equal(at(ask(on.session, "world", ""), "stepError"), "");
}

TEST(a_post_that_finds_no_room_is_refused_and_counted)
{
    stage on = rehearse();
    tell_times(on, formatted("0 post %s hit\n", on.agent), 256);
    assert_contains(at(about(on, "post", "hit", "1\n"), "error"), "hit");
    assert_string_equal(at(ask(on.session, "world", ""), "postsLost"), "1");
}

TEST(a_save_in_a_rehearsal_reports_what_it_loses)
{
    stage on = rehearse_text("var gold: int; task dig; tree t { dig }");
    about(on, "set", "gold", "7");
    poll_times(on, 1);
    assert_string_equal(
        at(save_text(on, "var gold: bool; task dig; tree t { dig }"), "resets.0.what"), "gold");
    assert_string_equal(
        at(save_text(on, "var gold: bool; action dig; tree t { dig }"), "resets.0.what"),
        "every agent");
}

TEST(the_past_keeps_strings_that_the_world_has_freed)
{
    stage on = rehearse_text("query word: string; var said: string; tree t { set said = word }");
    for (int i = 0; i < 500; i++) {
        char flip[600];
        snprintf(flip, sizeof flip, "500 flip word\n%03d%0497d", i, 0);
        tell_times(on, flip, 1);
        poll_times(on, 1);
    }
    assert_contains(at(about(on, "timeline", "0", ""), "marks"), "said became \\\"123000");
    assert_contains(at(about(on, "agent", "", ""), "declarations.0.value"), "499000");
}

TEST(a_paused_game_makes_only_the_steps_that_are_asked_for)
{
    stage on = rehearse();
    ask(on.session, "pause", "");
    assert_int_equal(poll_times(on, 5), 0);
    ask(on.session, "step 2", "");
    assert_int_equal(poll_times(on, 5), 2);
    brm_debug_session_detach(on.session);
    assert_int_equal(poll_times(on, 5), 5);
}

TEST(the_past_has_its_own_statuses_reasons_and_runs)
{
    stage on = rehearse();
    poll_times(on, 3);
    ask(on.session, "flip sees", "true");
    poll_times(on, 3);
    const char *rest = key_of(on, "rest");
    const char *status = formatted("statuses.%s", rest);
    assert_string_equal(at(about(on, "mind", "70000", ""), status), "running");
    assert_string_not_equal(at(about(on, "mind", "now", ""), status), "running");
    assert_contains(
        at(about(on, "why", formatted("70000 %s", key_of(on, "chase")), ""), "reasons.0.text"),
        "false");
    assert_contains(
        at(about(on, "timeline", "0", ""), "runs"),
        formatted("{\"key\":\"%s\",\"from\":33333,\"to\":133332,\"end\":\"interrupted\"}", rest));
}

TEST(a_flickering_guard_is_reported_as_thrash)
{
    stage on = rehearse();
    for (int i = 0; i < 30; i++) {
        ask(on.session, "flip sees", i % 2 ? "true" : "false");
        poll_times(on, 2);
    }
    assert_contains(at(about(on, "thrash", "", ""), "spells"), "within");
}

TEST(a_bad_request_is_refused_and_those_after_it_are_answered)
{
    static const char message[] =
        "0 dance\n0 agent 99:1\n0 mind x\n0 step -1\n3 hello\nabc9 hello\n";
    const json_t *replies = send_message(rehearse().session, message, sizeof message - 1);
    assert_int_equal(json_array_size(replies), 6);
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(*at(json_array_get(replies, i), "error") == '\0', i == 4);
    }
    assert_contains(at(ask(open_session((brm_debug_def){0}), "pause", ""), "error"),
                    "needs a world");
}

TEST(a_local_is_listed_and_can_be_set_while_its_tree_runs)
{
    stage on =
        rehearse_text("query nearest: entity; task bite; task rest\n"
                      "tree main { priority { hunt; rest } }\n"
                      "tree hunt { var quarry: entity = nearest; while(quarry != none) { bite } }");
    poll_times(on, 2);
    assert_string_equal(at(about(on, "agent", "", ""), "locals.0.name"), "quarry");
    const char *quarry = formatted("%s quarry", key_of(on, "hunt"));
    assert_contains(at(about(on, "local", quarry, "9"), "error"), "only while its tree is running");
    ask(on.session, "flip nearest", "7");
    poll_times(on, 2);
    assert_string_equal(at(about(on, "agent", "", ""), "locals.0.value"), "7");
    about(on, "local", quarry, "9");
    assert_string_equal(at(about(on, "agent", "", ""), "locals.0.value"), "9");
}

TEST(the_timeline_plots_values_and_scores_when_they_change)
{
    stage on = rehearse_text("var need: float = 0.25; task eat; task nap\n"
                             "tree t { utility { score(need) { eat }; score(0.5) { nap } } }");
    poll_times(on, 3);
    about(on, "set", "need", "0.75");
    poll_times(on, 3);
    const json_t *line = about(on, "timeline", "0", "");
    assert_string_equal(each(json_object_get(line, "values"), "text"), "0.25 0.75 ");
    assert_string_equal(each(json_object_get(line, "scores"), "value"), "0.25 0.5 0.75 ");
}

TEST(a_run_stays_with_its_node_when_an_earlier_twin_is_deleted)
{
    stage on = rehearse_text("tree t { wait(100ms); wait(101ms); wait(9s) }");
    poll_times(on, 12);
    save_text(on, "tree t { wait(101ms); wait(9s) }");
    const json_t *runs = json_object_get(about(on, "timeline", "0", ""), "runs");
    assert_string_equal(at(runs, "0.key"), key_of(on, "wait(101ms)"));
    assert_string_equal(at(runs, "0.from"), "166665");
}

TEST(a_test_is_made_from_part_of_the_past)
{
    stage on = rehearse();
    poll_times(on, 3);
    ask(on.session, "flip sees", "true");
    poll_times(on, 3);
    assert_contains(at(about(on, "test", "0 now 1", ""), "text"),
                    "script sees \"Hunt\" = true\n  step\n  expect running chase\n");
}
