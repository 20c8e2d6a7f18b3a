// Answers in parts.
#include <stdio.h>

#include "scene.h"

static char rows[2048];

static void add_row(void *context, const brm_reason *reason)
{
    (void)context;
    static const char *const kinds[] = {"", "note: ", "in ", "- "};
    size_t length = strlen(rows);
    char score[32] = "";
    if (reason->has_score) {
        snprintf(score, sizeof score, " [%g]", (double)reason->score);
    }
    snprintf(rows + length, sizeof rows - length, "%s%u%c %s%s\n", kinds[reason->kind],
             reason->node, " RSF"[reason->status], reason -> text, score);
}

static const char *rows_about(brm_node node)
{
    rows[0] = '\0';
    assert_int_equal(brm_report_reasons(view_track(), BRM_TIME_MAX, node, add_row, NULL), BRM_OK);
    return rows;
}

TEST(an_answer_is_one_sentence_and_then_a_row_for_each_branch)
{
    open_scene("var x: bool; task flee; task eat; task nap\n"
               "tree t { priority { while(x) \"A. B\" { flee }; flee; eat; nap } }",
               NULL);
    script("flee", 'D');
    run_to(1);
    const char *branches = "in 1  the priority at line 2\n"
                           "- 2F x was false\n"
                           "- 4F declined to start\n"
                           "- 5R running\n"
                           "- 6  not tried\n";
    assert_contains(rows_about(0), "0  rabbit had been running eat since 0s, because nothing "
                                   "ahead of it could run.\nin");
    assert_contains(rows, branches);
    assert_contains(rows_about(3), "3  flee was not tried: x was false.\nin");
    assert_contains(rows, branches);

    script("flee", 'R');
    set_var("x", brm_bool(true));
    run_to(2);
    assert_contains(rows_about(5), "5  eat was not tried: A. B, above it, was running flee.\n"
                                   "note: 5  It last ran from 0s to 0.2s");
}

TEST(each_score_has_a_row)
{
    open_scene("var hunger: float = 0.25; task eat; task nap\n"
               "tree t { utility { score(hunger) { eat }; score(0.5) { nap } } }",
               NULL);
    run_to(1);
    assert_contains(rows_about(3), "- 2  not tried; scored 0.25 (hunger) [0.25]\n"
                                   "- 4R running nap; scored 0.5 [0.5]\n");
}

TEST(each_way_out_of_a_live_state_has_a_row)
{
    open_scene("event hit; action show\n"
               "graph g { state a { enter { show }; on(hit) -> b; after(2s) -> b }; state b }",
               NULL);
    run_to(1);
    assert_contains(rows_about(0), " hit had not come\n");
    assert_contains(rows, " it was not due until 2s\n");
    assert_int_equal(brm_report_reasons(view_track(), 0, 99, add_row, NULL), BRM_ERROR_NOT_FOUND);
}

TEST(each_candidate_has_a_row_with_its_score)
{
    open_scene("task take(n: int); var pack: list<int, 4> = [2, 9, 4]\n"
               "tree t { best(n in pack, score: n / 10.0, where: n < 9) { take(n) } }",
               NULL);
    run_to(1);
    assert_contains(why(NULL), "n = 4 was the best candidate, with a score of 0.4 "
                               "(2 scored 0.2; 9 was left out by `where`)");
    assert_contains(rows_about(0), "[0.4]\n");
    assert_contains(rows, "[0.2]\n");
}

TEST(a_long_list_of_candidates_is_summed_up)
{
    open_scene("task take(n: int); var pack: list<int, 12> = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]\n"
               "tree t { best(n in pack, score: n / 7.0, where: n < 7) { take(n) } }",
               NULL);
    run_to(1);
    assert_contains(why(NULL), "with a score of 0.8571 (5 scored 0.7143; 4 scored 0.5714; 3 scored "
                               "0.4286; and 2 more; 4 items were left out by `where`)");
}

TEST(a_float_is_rounded_unless_it_would_then_look_exact)
{
    open_scene("var x: float; task a\ntree t { priority { while(x < 0) { a }; idle } }", NULL);
    const struct {
        float value;
        const char *text;
    } cases[] = {{0.6346662F, "(x = 0.6347)"},    {0.5F, "(x = 0.5)"},
                 {0.3899999F, "(x = 0.3899999)"}, {0.37501F, "(x = 0.37501)"},
                 {1234.21F, "(x = 1234.2)"},      {123456.7F, "(x = 123456.7)"}};
    for (int i = 0; i < (int)(sizeof cases / sizeof *cases); i++) {
        set_var("x", brm_float(cases[i].value));
        run_to(i + 1);
        assert_contains(why("a"), cases[i].text);
    }
}

TEST(a_rival_is_said_to_wait_for_a_commit_or_a_finally)
{
    open_scene("var x: bool; task flee; task swing; task get_up\n"
               "tree t { priority { while(x) { flee }\n"
               "try { commit { swing }; idle }\nfinally { get_up } } }",
               NULL);
    run_to(0);
    set_var("x", brm_bool(true));
    run_to(2);
    assert_contains(why("flee"), "the priority at line 2 was waiting for the commit at line 3");
    script("swing", 'S');
    run_to(5);
    assert_contains(why("flee"), "to wait for the finally at line 4");
    assert_contains(why(NULL), "it was cleaning up");
}
