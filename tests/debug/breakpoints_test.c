// Breakpoints and forced results.
#include <string.h>

#include "stage.h"

static const char brain[] = "enum mood { calm, cross }; var temper: mood; var health: int = 9\n"
                            "event hit; condition sees; task chase; task flee; task rest\n"
                            "tree guard { priority {\n"
                            "  flee; while(sees) { chase }; on(hit) { wait(100ms) }; rest } }\n";

static stage rehearse(void)
{
    stage on = rehearse_text(brain);
    ask(on.session, "flip flee", "decline");
    poll_times(on, 2);
    return on;
}

static json_t *break_at(stage on, const char *node, const char *when, const char *condition)
{
    return ask(on.session, formatted("break 1 %s %s 0:0 1", key_of(on, node), when), condition);
}

static const char *world(stage on, const char *path)
{
    return at(ask(on.session, "world", ""), path);
}

TEST(a_breakpoint_waits_for_a_real_start_or_end_and_not_for_a_failed_try)
{
    static const struct {
        const char *node, *when, *request, *payload;
        int steps;
    } cases[] = {
        {"flee", "start", "flip flee", "running", 1},
        {"flee", "start", "flip flee", "failure", 1},
        {"flee", "end", "flip flee", "success", 1},
        {"while(sees)", "start", "flip sees", "true", 1},
        {"on(hit)", "start", "post 0:1 hit", "", 1},
        {"on(hit)", "end", "post 0:1 hit", "", 5},
        {"rest", "interrupt", "flip sees", "true", 1},
        {"rest", "end", "flip rest", "failure", 1},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        stage on = rehearse();
        break_at(on, cases[i].node, cases[i].when, "");
        assert_int_equal(poll_times(on, 9), 9);
        ask(on.session, cases[i].request, cases[i].payload);
        assert_int_equal(poll_times(on, 9), cases[i].steps);
        assert_string_equal(world(on, "hit.title"), cases[i].node);
        assert_string_equal(world(on, "hit.name"), "guard 0");
    }
}

TEST(a_guard_whose_task_declines_has_not_started_but_one_that_breaks_has_ended)
{
    stage on = rehearse();
    ask(on.session, "flip chase", "decline");
    ask(on.session, "flip sees", "true");
    break_at(on, "while(sees)", "end", "");
    assert_int_equal(poll_times(on, 5), 5);
    ask(on.session, "flip chase", "running");
    assert_int_equal(poll_times(on, 5), 5);
    ask(on.session, "flip sees", "false");
    assert_int_equal(poll_times(on, 5), 1);
}

TEST(a_failed_try_is_a_choice_of_its_own)
{
    stage on = rehearse();
    break_at(on, "while(sees)", "try", "");
    ask(on.session, "flip sees", "true");
    assert_int_equal(poll_times(on, 5), 5);
    ask(on.session, "flip sees", "false");
    assert_in_range(poll_times(on, 5), 1, 2);
    assert_string_equal(world(on, "hit.when"), "try");
}

TEST(a_condition_is_asked_of_the_agents_variables)
{
    stage on = rehearse();
    assert_contains(at(break_at(on, "flee", "try", "helth < 3"), "error"), "`health`");
    assert_contains(at(break_at(on, "flee", "try", "health"), "error"), "bool");
    assert_contains(at(break_at(on, "flee", "try", "true)\nexpect (true"), "error"),
                    "one expression");
    assert_string_equal(world(on, "breakpoints"), "[]");
    break_at(on, "flee", "try", "health < 3 and temper == cross");
    about(on, "set", "health", "2");
    assert_int_equal(poll_times(on, 5), 5);
    about(on, "set", "temper", "cross");
    assert_int_equal(poll_times(on, 5), 1);
}

TEST(a_condition_that_an_edit_breaks_is_reported_and_no_longer_holds_the_breakpoint_back)
{
    stage on = rehearse_text("var a: bool; condition c; tree t { c }");
    break_at(on, "c", "try", "a");
    assert_int_equal(poll_times(on, 3), 3);
    save_text(on, "var b: bool; condition c; tree t { c }");
    assert_contains(world(on, "breakpoints.0.problem"), "`a`");
    assert_int_equal(poll_times(on, 3), 1);
}

TEST(a_breakpoint_follows_its_node_through_a_save)
{
    static const char *const cases[][2] = {
        {"go(2); go(3)", "go(2)"},
        {"go(3); go(1); go(2)", "go(2)"},
        {"go(1); go(7); go(3)", "go(7)"},
        {"go(1); go(3)", ""},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        stage on = rehearse_text("task go(n: int); tree t { go(1); go(2); go(3) }");
        break_at(on, "go(2)", "start", "");
        save_text(on, formatted("task go(n: int); tree t { %s }", cases[i][0]));
        assert_string_equal(world(on, "breakpoints.0.title"), cases[i][1]);
    }
}

static const char *doing(stage on)
{
    poll_times(on, 2);
    return at(ask(on.session, "agents 0 1", ""), "agents.0.doing");
}

TEST(a_forced_result_lasts_through_a_save_and_until_it_is_freed)
{
    stage on = rehearse_text("task a; task b; task c; tree t { priority { a; b } }");
    assert_string_equal(doing(on), "a");
    about(on, "force", formatted("%s failure", key_of(on, "a")), "");
    assert_string_equal(doing(on), "b");
    save_text(on, "task a; task b; task c; tree t { priority { a; c; b } }");
    assert_string_equal(doing(on), "c");
    assert_string_equal(world(on, "forces.0.result"), "failure");
    assert_contains(at(about(on, "force", formatted("%s success", key_of(on, "t")), ""), "error"),
                    "root");
    brm_debug_session_detach(on.session);
    assert_string_equal(doing(on), "a");
    assert_string_equal(world(on, "forces"), "[]");
}

TEST(lists_and_structs_are_shown_written_and_asked_about)
{
    stage on = rehearse_text("enum mood { calm }; struct stack { kind: string, how: mood }\n"
                             "var pack: list<stack, 2> = [stack(\"log\", calm)]; var a: bool\n"
                             "query beds: list<entity>; condition c; tree t { c }");
    assert_string_equal(at(about(on, "agent", "", ""), "declarations.0.value"),
                        "[stack(kind: \"log\", how: calm)]");
    assert_string_equal(at(ask(on.session, "leaves", ""), "leaves.0.value"), "[]");
    assert_contains(at(about(on, "set", "pack", "[1]"), "error"), "is not of type list<stack");
    assert_string_equal(at(about(on, "set", "pack", "[stack(\"ore\")]"), "error"), "");
    const char *key = at(ask(on.session, "check 0 t", ""), "nodes.1.key");
    assert_string_equal(
        at(ask(on.session, formatted("break 1 %s try 0:0 1", key), "pack[0].kind == \"ore\""),
           "error"),
        "");
    assert_int_equal(poll_times(on, 3), 1);
}
