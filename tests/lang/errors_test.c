// Each mistake gives one error, at its place, with its cause and a hint.
#include "findings.h"

static const char shared[] =
    "enum mood { calm, angry }\n const top = 3\n"
    "var flag: bool\n var n: int\n var temper: mood\n var spot: vec3\n group var slot: int\n"
    "event hit(damage: int)\n request chop\n condition near(range: float = 1)\n"
    "action find(out what: entity)\n task wander(radius: float = 2)\n task walk(to: entity)\n";

#define ASSERT_FINDINGS(cases) assert_findings(cases, COUNT(cases), shared)

TEST(a_diagnostic_shows_the_line_a_caret_and_a_hint)
{
    findings *found = compile("task wander\ntree main {\n\twandr\n}\n");
    assert_int_equal(found->result, BRM_ERROR_BRAIN);
    assert_string_equal(text_of(&found->all), "a.brain:3:2: error: unknown node `wandr`\n"
                                              "   3 |  wandr\n"
                                              "     |  ^~~~~\n"
                                              "  help: did you mean `wander`?\n");
}

TEST(a_local_is_not_suggested_outside_its_block)
{
    findings *found = compile("tree t { loop { var count = 1; log(count) }; log(cuont) }");
    assert_string_equal(text_of(&found->list), "1:50 unknown-name");
    assert_null(strstr(text_of(&found->all), "did you mean `count`"));
}

TEST(columns_count_code_points_and_carets_count_cells)
{
    findings *found = compile("tree t { idle \"走る\"; é }");
    assert_string_equal(text_of(&found->list), "1:21 unknown-name");
    assert_holds(text_of(&found->all), "\n     |                       ^\n");
}

TEST(errors_of_every_stage_come_in_one_run_in_order)
{
    findings *found = compile("tree a { b; wait(3) }\n"
                              "var x: itn\n"
                              "tree b { check(1 +); nope }\n"
                              "task $\n");
    assert_string_equal(text_of(&found->list), "1:18 type-mismatch, 2:8 unknown-name, 3:19 syntax, "
                                               "3:22 unknown-name, 4:6 syntax");
}

TEST(control_characters_never_reach_a_message)
{
    findings *found = new_findings();
    brm_compile_def def = def_for(found, "import \"\\u{1b}[2J\\n\" # \x1b[31m \xc2\x9b \x7f\n\x07");
    def.source.name = "\x1b]0;x\x07\xff";
    compile_with(found, def);
    assert_int_equal(found->count, 2);
    for (const char *at = text_of(&found->all); *at; at++) {
        unsigned char byte = (unsigned char)*at;
        assert_true(byte == '\n' || (byte >= ' ' && byte != 0x7f && byte != 0x9b && byte != 0xff));
    }
}

TEST(mistakes_with_always_and_merge)
{
    static const finding_case cases[] = {
        {"tree t { idle; always on(hit) { set n = 1 } }", "1:16 misplaced", "at the head"},
        {"tree t { sequence { always on(hit) { success } } }", "1:21 misplaced", "at the head"},
        {"graph g { state s { always on(hit) { success } } }", "1:21 misplaced", "at the head"},
        {"graph g { state s; always on(hit) { success } }", "1:20 misplaced", "at the head"},
        {"tree t { always on(hit) { wander }; idle }", "1:27 misplaced", "branch of the tree"},
        {"graph g { always on(hit) { goto s }; state s }", "1:28 misplaced", "chooses no state"},
        {"graph g { always on(hit) -> s; state s }", "1:29 misplaced", "cannot have a target"},
        {"tree t { always when(flag) { success }; idle }", "1:17 bad-choice", "`on`"},
        {"tree t { always(hit) { success }; idle }", "1:10 misplaced", "head of a tree"},
        {"tree t { always on(hti) { success }; idle }", "1:20 unknown-name", "`hit`"},
        {"tree t { always on(chop) { success }; idle }", "1:20 misused-name", "event"},
        {"tree t { always on(hit, if: n) { success }; idle }", "1:29 type-mismatch"},
        {"tree t { always on(hit); idle }", "1:10 no-children"},
        {"tree t { always on(hit) { success } }", "1:6 no-children", "add `idle`"},
        {"event e merge merge", "1:15 syntax"},
        {"request r merge", "1:11 syntax"},
        {"event hit(damage: int) merge", "1:7 repeated-name", "`merge`"},

        {"event e merge keep 1s\nevent f keep 1s merge", ""},
        {"task always\ntask merge\nevent e\ntree t { always on(e) { success }; always; merge }",
         ""},
    };
    ASSERT_FINDINGS(cases);
}

TEST(slips_of_syntax)
{
    static const finding_case cases[] = {
        {"tree t { check(flag && flag) }", "1:21 syntax", "write `and`"},
        {"// note", "1:1 syntax", "write `#`"},
        {"tree t { log('a') }", "1:14 syntax", "straight double quotes"},
        {"tree t { log(“a”) }", "1:14 syntax", "U+201C"},
        {"tree t { wait（1s) }", "1:14 syntax", "narrow `(`"},
        {"tree t {\nlog(\"a)\n}", "2:5 syntax", "no closing"},
        {"tree t { log(\"a\\qb\") }", "1:16 bad-string", "`\\q`"},
        {"tree t { log(\"\\u{0}\") }", "1:15 bad-string", NULL},
        {"tree t { log(\"\\u{d800}\") }", "1:15 bad-string", NULL},
        {"tree t { wait(2 s) }", "1:17 syntax", "right after its number"},
        {"tree t { wait(2sec) }", "1:15 bad-number", "the units are"},
        {"tree t { log(.5) }", "1:14 syntax", "`0.5`"},
        {"const c = 2147483648", "1:11 bad-number", "too large for an int"},
        {"const c = 1e39", "1:11 bad-number", "too large for a float"},
        {"tree t { wander(radius = 3) }", "1:24 syntax", "`name: value`"},
        {"tree t { n = 3 }", "1:12 syntax", "`set name = value`"},
        {"tree t { check(1 < n < 3) }", "1:22 syntax", "chained"},
        {"tree t { idle idle }", "1:15 syntax", "line break"},
        {"tree t {\n  wait(1s\n  idle\n}", "2:8 syntax", "after `1s`"},
        {"tree t {\n  wander(1\n    2,\n    3)\n}", "2:10 syntax", NULL},
        {"tree t {\n  loop {\n    idle\n}\ntree u { t }", "2:8 syntax", "never closed"},
        {"tree t { idle } }", "1:17 syntax", "no block is open"},
        {"tree t { loop { idle } else { idle } }", "1:24 misplaced", "follows no `if`"},
        {"tree t { loop { idle } loop { idle } }", "1:24 syntax", NULL},
        {"tree t {\nidle\nelse { idle }\n}", "3:1 misplaced", "follows no `if`"},
        {"Task foo\ntree t { foo }", "1:1 syntax", "did you mean `task`?"},
        {"once task foo\ntree t { foo }", "1:1 syntax", "only before `tree`"},
        {"var x\ntree t { set x = 1 }", "1:5 syntax", "needs a type"},
        {"task foo(a b)\ntree t { foo(1) }", "1:10 syntax", "`name: type`"},
        {"task not", "1:6 syntax", "reserved"},
        {"task foo { idle }", "1:10 syntax", "only a `tree`"},
        {"enum e { }\ntask foo", "1:10 syntax", NULL},
        {"tree t { idle; var x = 1 }", "1:16 misplaced", "no node follows"},
        {"tree t { task foo; idle }", "1:10 misplaced", "top level"},
    };
    ASSERT_FINDINGS(cases);
}

TEST(faults_in_declarations)
{
    static const finding_case cases[] = {
        {"task a\nvar a: int", "2:5 repeated-name", "a.brain:1:6"},
        {"task wait", "1:6 reserved-name", "built-in node"},
        {"enum int { a }", "1:6 reserved-name", "built-in type"},
        {"enum e { a, a }", "1:13 repeated-name", NULL},
        {"task a(x: int, x: int)", "1:16 repeated-name", NULL},
        {"tree t(x: int) { var x = 1; idle }", "1:22 repeated-name", NULL},
        {"var a: boolean", "1:8 unknown-name", "`bool`"},
        {"var a: wander", "1:8 misused-name", "not a type"},
        {"var a = n", "1:9 not-constant", NULL},
        {"event e(a: int = n)", "1:18 not-constant", NULL},
        {"event e keep -1s", "1:14 out-of-range", NULL},
        {"condition c(out x: int)", "1:13 misplaced", "`out`"},
        {"const a = b\nconst b = a + 1", "2:11 cycle", "a -> b -> a"},
        {"condition a(x: bool = a)", "1:23 cycle", "a -> a"},
        {"tree t { }", "1:6 no-children", NULL},
        {"tree t with wander { idle }", "1:13 misused-name", "not a graph"},
        {"import \"lost\"\ntree t { from_there }", "1:8 import", "no such file"},
    };
    ASSERT_FINDINGS(cases);
}

TEST(faults_in_expressions)
{
    static const finding_case cases[] = {
        {"tree t { check(falg) }", "1:16 unknown-name", "did you mean `flag`?"},
        {"tree t { check(True) }", "1:16 unknown-name", "did you mean `true`?"},
        {"tree t { check(n) }", "1:16 type-mismatch", "compare it"},
        {"tree t { check(wander) }", "1:16 misused-name", "is a task"},
        {"tree t { check(flag()) }", "1:16 misused-name", "cannot be called"},
        {"tree t { wait(3) }", "1:15 type-mismatch", "a unit"},
        {"tree t { set n = 1.5 }", "1:18 type-mismatch", "`int(...)`"},
        {"tree t { set temper = clam }", "1:23 unknown-name", "did you mean `calm`?"},
        {"tree t { log(calm) }", "1:14 unknown-name", "`mood.calm`"},
        {"tree t { log(mood.sad) }", "1:19 unknown-name", "`calm` or `angry`"},
        {"tree t { log(hit.damge) }", "1:18 unknown-name", "`damage`"},
        {"tree t { log(n.x) }", "1:16 type-mismatch", NULL},
        {"tree t { log(spot.w) }", "1:19 bad-choice", NULL},
        {"tree t { log(1s + 1) }", "1:17 type-mismatch", "duration and int"},
        {"tree t { log(1s * 1s) }", "1:17 type-mismatch", NULL},
        {"tree t { log(1 / 1s) }", "1:16 type-mismatch", NULL},
        {"tree t { log(1.5 % 2) }", "1:18 type-mismatch", NULL},
        {"tree t { log(temper == 1) }", "1:21 type-mismatch", NULL},
        {"tree t { log(flag < flag) }", "1:19 type-mismatch", NULL},
        {"tree t { log(-flag) }", "1:14 type-mismatch", "`not`"},
        {"tree t { log(min(1, 1s)) }", "1:21 type-mismatch", NULL},
        {"tree t { log(min(1)) }", "1:14 missing-argument", "`min(a, b)`"},
        {"tree t { check(chance(25)) }", "1:23 out-of-range", "0.25"},
        {"tree t { check(tagged(asleep)) }", "1:23 unknown-name", "no state bears"},
        {"tree t { timeout(1s..2s) { idle } }", "1:18 misplaced", "range"},
    };
    ASSERT_FINDINGS(cases);
}

TEST(faults_in_nodes)
{
    static const finding_case cases[] = {
        {"tree t { Wander }", "1:10 unknown-name", "did you mean `wander`?"},
        {"tree t { utilty { score(1) { idle } } }", "1:10 unknown-name", "`utility`"},
        {"tree t { flag }", "1:10 misused-name", "`check(...)`"},
        {"tree t { walk }", "1:10 missing-argument", "of type entity"},
        {"tree t { wander(radus: 1) }", "1:17 unknown-argument", "`radius`"},
        {"tree t { wander(1, 2) }", "1:20 extra-argument", "`wander(radius)`"},
        {"tree t { wander(1, radius: 2) }", "1:20 repeated-argument", NULL},
        {"tree t { while(every: 1s, flag) { idle } }", "1:27 unnamed-argument", NULL},
        {"tree t { while { idle } }", "1:10 missing-argument", "while(is_day)"},
        {"tree t { find(none) }", "1:15 unknown-name", NULL},
        {"tree t { find(n) }", "1:15 type-mismatch", "exactly"},
        {"tree t(x: int) { set x = 1 }", "1:22 read-only", "`out x`"},
        {"tree t { set top = 1 }", "1:14 misused-name", NULL},
        {"tree t { set flag += true }", "1:14 type-mismatch", NULL},
        {"tree t { wander { idle } }", "1:17 misplaced", "children"},
        {"tree t { sequence }", "1:10 no-children", NULL},
        {"tree t { utility { idle } }", "1:20 misplaced", "needs a score"},
        {"tree t { score(1) { idle } }", "1:10 misplaced", NULL},
        {"tree t { selector { weight(1) { idle } } }", "1:21 misplaced", NULL},
        {"tree t { parallel(need: 2) { idle } }", "1:25 out-of-range", "1 child"},
        {"tree t { priority(period: n * 1s) { idle } }", "1:27 not-constant", "`period`"},
        {"tree t { wait(2s..1s) }", "1:15 out-of-range", NULL},
        {"tree t { wait(-1s) }", "1:15 out-of-range", NULL},
        {"tree t { cooldown(1s, from: begin) { idle } }", "1:29 bad-choice", "`start`"},
        {"tree t { on(\"hit\") { idle } }", "1:13 not-a-name", "without quotes"},
        {"tree t { on(chop) { idle } }", "1:13 misused-name", NULL},
        {"tree t { post hit(1) to all }", "1:25 bad-choice", "`group` or `world`"},
        {"tree t { claim(n) { idle } }", "1:16 type-mismatch", "group var"},
        {"tree t { goto a }", "1:10 misplaced", "handler"},
        {"tree t { on(hit) { idle } -> a }", "1:30 misplaced", NULL},
        {"tree t { state a { } }", "1:10 misplaced", "`graph`"},
        {"tree a { b }\ntree b { loop { a } }", "2:17 cycle", "a -> b -> a"},
    };
    ASSERT_FINDINGS(cases);
}

TEST(faults_in_graphs)
{
    static const finding_case cases[] = {
        {"graph g { }", "1:7 no-children", NULL},
        {"graph g { state a; state b { state a } }", "1:36 repeated-name", NULL},
        {"graph g { state success }", "1:17 reserved-name", NULL},
        {"graph g { state rest { after(1s) -> rset } }", "1:37 unknown-name", "`rest`"},
        {"graph g { state a { wander } }", "1:21 misplaced", "`run { ... }`"},
        {"graph g { state a { entr { } } }", "1:21 misplaced", "`enter`"},
        {"graph g { state a { enter { wander } } }", "1:29 misplaced", "end at once"},
        {"tree t { idle }\ngraph g { state a { exit { t } } }", "2:28 misplaced", NULL},
        {"graph g { state a { enter { } -> a } }", "1:34 misplaced", "`goto a`"},
        {"graph g { state a { on(hit) } }", "1:21 no-children", NULL},
        {"graph g { state a { on_success -> a } }", "1:21 misplaced", NULL},
        {"graph g { state a { run { idle }; state b } }", "1:21 misplaced", NULL},
        {"graph g { state a { run { idle }; run { idle } } }", "1:35 misplaced", "only one"},
        {"graph g { state a { run { goto a } } }", "1:27 misplaced", NULL},
        {"graph g { state a { run { g } } }", "1:27 cycle", NULL},
        {"graph g { state a { enter { finish done } } }", "1:36 bad-choice", NULL},
    };
    ASSERT_FINDINGS(cases);
}

TEST(faults_in_tests)
{
    static const finding_case cases[] = {
        {"test \"a\" { step; expect flag }", "1:6 unknown-name", "no tree"},
        {"tree t(x: int) { idle }\ntest \"a\" for t { step; expect flag }", "2:14 missing-argument",
         NULL},
        {"tree t { idle }\ntest \"a\" { step }", "2:6 empty-test", "expects nothing"},
        {"tree t { idle }\ntest \"a\" { expect never idle }", "2:6 empty-test", "no step"},
        {"tree t { idle }\ntest \"a\" { expect not ran idle }", "2:12 misplaced", "no step"},
        {"tree t { idle }\ntest \"a\" { step; expect runing idle }", "2:25 bad-choice",
         "`running`"},
        {"tree t { idle }\ntest \"a\" { step; expect near }", "2:25 misplaced", NULL},
        {"tree t { idle }\ntest \"a\" { script find = running }", "2:26 bad-choice", NULL},
        {"tree t { idle }\ntest \"a\" { script wandr = failure }", "2:19 unknown-name", "`wander`"},
        {"tree t { idle }\ntest \"a\" { script walk(1) = success }", "2:24 type-mismatch", NULL},
        {"tree t { idle }\ntest \"a\" { agent one; onr: set n = 1 }", "2:23 unknown-name", "`one`"},
        {"tree t { idle }\ntest \"a\" { agent one; agent one }", "2:29 repeated-name", NULL},
        {"tree t { idle }\ntest \"a\" { agent one in one }", "2:25 repeated-name", NULL},
        {"tree t { idle }\ntest \"a\" { agent flag }", "2:18 repeated-name", NULL},
        {"tree t { idle }\ntest \"a\" { agent one for u }", "2:26 unknown-name", NULL},
        {"tree t { idle }\ntest \"a\" { agent many(0) }", "2:12 out-of-range", NULL},
        {"tree t { idle }\ntest \"a\" { agent many(1001) }", "2:12 out-of-range", "1,000"},
        {"tree t { idle }\ntest \"a\" { step; agent late }", "2:18 misplaced", NULL},
        {"tree t { idle }\ntest \"a\" { agent one; one: step }", "2:23 misplaced", "together"},
        {"tree t { idle }\ntest \"a\" { agent one; expect one.n == 1 }", "2:30 misplaced",
         "`one: expect n"},
        {"tree t { idle }\ntest \"a\" { agent many(2); expect many == none }", "2:34 misused-name",
         NULL},
        {"tree t { idle }\ntest \"a\" { agent one; post hit to one }", "2:35 bad-choice",
         "`one: post hit`"},
        {"tree t { idle }\ntest \"a\" { step; expect running idle 2 times }", "2:38 misplaced",
         NULL},
        {"tree t { idle }\ntest \"a\" { step; expect ran idle at least 0 times }",
         "2:43 out-of-range", "always"},
        {"tree t { idle }\ntest \"a\" { step; expect ran idle for 2 agents }", "2:38 out-of-range",
         "1 agent"},
        {"tree t { idle }\ntest \"a\" { step; expect ran idle 2 tims }", "2:36 syntax", "`times`"},
        {"tree t { idle }\ntest \"a\" { script wander = success after child }", "2:12 misplaced",
         "decorator"},
        {"tree t { idle }\ntest \"a\" { set n = n }", "2:20 not-constant", NULL},
        {"tree t { idle }\ntest \"a\" { wait(100h) }", "2:12 out-of-range", "1,000,000"},
        {"tree t { idle }\ntest \"a\"(step: 0s) { step; expect flag }", "2:16 out-of-range", NULL},
    };
    ASSERT_FINDINGS(cases);
}

TEST(a_stale_test_does_not_stop_a_game)
{
    const char *source = "tree t { idle }\ntest \"a\" { step; expect gone == 1 }";
    assert_int_equal(compile(source)->result, BRM_OK);
    assert_int_equal(lint(source)->result, BRM_ERROR_BRAIN);
}

TEST(a_def_that_cannot_be_used_is_refused)
{
    brm_program *program;
    brm_compile_def def = {.source.text = ""};
    assert_int_equal(brm_compile(NULL, &program), BRM_ERROR_ARGUMENT);
    assert_int_equal(brm_compile(&def, &program), BRM_ERROR_ARGUMENT);
    def.size = sizeof def;
    assert_int_equal(brm_compile(&def, NULL), BRM_ERROR_ARGUMENT);
    def.source.text = NULL;
    assert_int_equal(brm_compile(&def, &program), BRM_ERROR_ARGUMENT);
    assert_null(program);
}

TEST(a_form_that_is_nearly_right_is_told_what_would_be)
{
    static const finding_case cases[] = {
        {"tree t { log(abs(flag)) }", "1:18 type-mismatch", "it takes numbers or durations"},
        {"tree t { log(int(2s)) }", "1:18 type-mismatch", "int(time / 1s)"},
        {"tree t { log(top()) }", "1:14 misused-name", "without parentheses"},
        {"tree t { log(wander()) }", "1:14 misused-name", "a condition or query"},
        {"tree t { log(what: 1) }", "1:20 extra-argument", "without names"},
        {"tree t { cooldown(1s, from: \"end\") { idle } }", "1:29 bad-choice", "without quotes"},
        {"graph g { state s(tag: busy) {} }", "1:24 extra-argument", "names of its tags"},
        {"graph g { state s {} -> s }", "1:25 misplaced", "`after(1s) -> s`"},
    };
    ASSERT_FINDINGS(cases);
}
