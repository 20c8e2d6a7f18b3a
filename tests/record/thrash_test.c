#include <stdio.h>

#include "scene.h"

// `x` flips, and `ping` is posted, every `gap` steps.
static const char *thrash_of(const char *body, int gap)
{
    char brain[512];
    snprintf(brain, sizeof brain,
             "var x: bool; event ping; task work; task rival; task dud; action blink\n%s", body);
    open_scene(brain, NULL);
    script("dud", 'F');
    for (int i = 1; i <= 12; i++) {
        run_to(i * gap - 1);
        set_var("x", brm_bool(i % 2));
        post("ping");
    }
    return thrash_text();
}

TEST(a_flipping_guard_wants_steadying)
{
    const char *text = thrash_of("tree t { priority { while(x) { rival }; work } }", 2);
    assert_contains(text, "work was interrupted 6 times from 0.2s to 2.2s, because `x` kept "
                          "changing. Steady it with `within(x, 3s)`");
    assert_contains(text, "rival was interrupted 5 times");
}

TEST(the_advised_within_ends_it)
{
    assert_string_equal(
        thrash_of("tree t { priority { while(within(x, 3s)) { rival }; work } }", 2), "");
    assert_string_equal(
        thrash_of("tree t { priority { while(within(x, 3s)) { rival }; work } }", 11), "");
}

TEST(slow_changes_and_timeouts_are_not_thrash)
{
    assert_string_equal(thrash_of("tree t { priority { while(x) { rival }; work } }", 20), "");
    assert_string_equal(thrash_of("tree t { timeout(200ms) { work } }", 2), "");
    assert_string_equal(thrash_of("tree t { race { wait(200ms); work } }", 2), "");
}

TEST(a_challenger_that_starts_and_fails_wants_can_start)
{
    const char *text = thrash_of("tree t { priority(period: 200ms) { dud; work } }", 2);
    assert_contains(text, "dud kept failing after its branch had taken over");
    assert_contains(text, "`can_start`");
}

TEST(crossing_scores_want_margin)
{
    assert_contains(
        thrash_of("tree t { utility { score(float(int(x))) { rival }; score(0.5) { work } } }", 2),
        "kept crossing. Give it a `margin`");
}

TEST(a_repeated_event_wants_again_ignore)
{
    assert_contains(thrash_of("tree t { on(ping) { work } }", 2), "`on(ping, again: ignore)`");
}

TEST(a_brief_rival_wants_cooldown)
{
    assert_contains(thrash_of("tree t { priority { on(ping) { blink }; work } }", 3), "`cooldown`");
}

TEST(a_flipping_test_in_a_reactive_sequence_or_a_graph_wants_steadying)
{
    assert_contains(thrash_of("tree t { reactive_sequence { check(x); work } }", 2),
                    "`within(x, 3s)`");
    assert_contains(thrash_of("graph g { state a { when(x) -> b; run { work } }\n"
                              "state b { when(not x) -> a } }",
                              2),
                    "`sustained(x, 3s)`");
}

TEST(each_branch_that_interrupts_is_named_with_its_count)
{
    open_scene("var x: bool; var y: bool; task work; task flee; task hide\n"
               "tree t { priority { while(x) { flee }; while(y) { hide }; work } }",
               NULL);
    for (int i = 1; i <= 17; i++) {
        run_to(i);
        set_var(i <= 10 || i == 17 ? "x" : "y", brm_bool(i % 2));
    }
    run_to(18);
    const char *text = thrash_text();
    assert_contains(text, "work was interrupted 9 times from 0.2s to 1.8s: 6 of them because `x` "
                          "kept changing.");
    assert_contains(text, " 3 of them because `y` kept changing.");
}

TEST(a_cooldown_that_is_too_short_is_not_told_to_use_a_cooldown)
{
    const char *text =
        thrash_of("tree t { priority { cooldown(300ms) { wait(100ms) }; work } }", 3);
    assert_contains(text, "`cooldown(300ms)` kept letting its branch take over. Give it a longer");
    assert_null(strstr(text, "Put it in"));
}
