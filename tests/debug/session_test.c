#include <stdio.h>
#include <string.h>

#include "client.h"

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

typedef struct stage {
    brm_debug_session *session;
    const char *agent;
} stage;

static stage rehearse_text(const char *text)
{
    brm_debug_file file = {.path = "guard.brain", .text = text};
    brm_debug_session *session =
        open_session((brm_debug_def){.files = &file, .file_count = 1, .rehearse = true});
    const char *agent = at(ask(session, "agents 0 9", ""), "agents.0.id");
    ask(session, formatted("record %s", agent), "");
    return (stage){session, agent};
}

static stage rehearse(void)
{
    return rehearse_text(brain);
}

static json_t *about(stage on, const char *verb, const char *args, const char *body)
{
    return ask(on.session, formatted("%s %s%s%s", verb, on.agent, *args ? " " : "", args), body);
}

static int poll_times(stage on, int count)
{
    int steps = 0;
    while (count-- > 0) {
        steps += brm_debug_session_poll(on.session);
    }
    return steps;
}

static const char *key_of(stage on, const char *name)
{
    const json_t *nodes = json_object_get(about(on, "tree", "now", ""), "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        if (strcmp(at(json_array_get(nodes, i), "name"), name) == 0) {
            return at(json_array_get(nodes, i), "key");
        }
    }
    return "";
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
    assert_holds(at(about(on, "set", "health", "1.5"), "error"), "is not of type int");
    assert_holds(at(about(on, "set", "temper", "sad"), "error"), "not a member of mood");
    assert_holds(at(about(on, "set", "hit", "1"), "error"), "no variable `hit`");
}

TEST(a_posted_event_carries_its_fields)
{
    stage on = rehearse();
    assert_holds(at(about(on, "post", "hit", "1\nwolf\nmore\n"), "error"), "only 2 fields");
    about(on, "post", "hit", "4\nwolf\n");
    about(on, "post", "hit", "1\nbear\n");
    poll_times(on, 2);
    assert_string_equal(at(about(on, "agent", "", ""), "declarations.5.value"), "5");
}

static json_t *save_text(stage on, const char *text)
{
    const char *revision = at(ask(on.session, "read 0", ""), "revision");
    return ask(on.session, formatted("save %s 0 %zu", revision, strlen(text)), text);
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
    assert_holds(at(ask(on.session, "world", ""), "stepError"), "transitions");
    save_text(on, "graph g { state a }");
    poll_times(on, 3);
    assert_string_equal(at(ask(on.session, "world", ""), "stepError"), "");
}

TEST(a_post_that_finds_no_room_is_refused_and_counted)
{
    stage on = rehearse();
    tell_times(on, formatted("0 post %s hit\n", on.agent), 256);
    assert_holds(at(about(on, "post", "hit", "1\n"), "error"), "hit");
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
    assert_holds(at(about(on, "timeline", "0", ""), "marks"), "said became \\\"123000");
    assert_holds(at(about(on, "agent", "", ""), "declarations.0.value"), "499000");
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

TEST(each_kind_of_breakpoint_stops_after_its_step)
{
    static const char *const cases[][3] = {
        {"chase", "enter", "any"}, {"rest", "interrupt", "one"}, {"rest", "result", "any"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        stage on = rehearse();
        const char *key = key_of(on, cases[i][0]);
        const char *agent = strcmp(cases[i][2], "any") == 0 ? "0:0" : on.agent;
        ask(on.session, formatted("break 1 %s %s %s 1", key, cases[i][1], agent), "");
        assert_int_equal(poll_times(on, 4), 4);
        bool is_result = strcmp(cases[i][1], "result") == 0;
        ask(on.session, is_result ? "flip rest" : "flip sees", is_result ? "success" : "true");
        assert_int_equal(poll_times(on, 4), 1);
        const json_t *world = ask(on.session, "world", "");
        assert_string_equal(at(world, "hit.key"), key);
        assert_string_equal(at(world, "hit.agent"), on.agent);
    }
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
    assert_holds(at(about(on, "why", formatted("70000 %s", key_of(on, "chase")), ""), "text"),
                 "false");
    assert_holds(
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
    assert_holds(at(about(on, "thrash", "", ""), "spells"), "hold");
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
    assert_holds(at(ask(open_session((brm_debug_def){0}), "pause", ""), "error"), "needs a world");
}
