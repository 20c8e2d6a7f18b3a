// What the language accepts, and what it means.
#include <string.h>

#include "findings.h"

static void assert_compiles(const char *source)
{
    assert_string_equal(text_of(&compile(source)->all), "");
}

TEST(operators_bind_and_convert_as_documented)
{
    static const char *const truths[] = {
        "1 + 2 * 3 == 7",
        "10 - 3 - 2 == 5",
        "true or false and false",
        "not 1 == 2",
        "not (not false and false)",
        "7 / 2 == 3 and -7 / 2 == -3 and 7 % 4 == 3",
        "7 / 2.0 == 3.5",
        "1 / 0 == 0",
        "2147483647 + 1 == -2147483648",
        "2 - -3 == 5 and -(2) * 3 == -6",
        "1 != 2 and 1 < 2 and 2 <= 2 and 3 > 2 and 2 >= 2",
        "not (2 < 2 or 2 > 2 or 3 <= 2 or 2 >= 3)",
        "3 * 2s == 6s and 2s * 1.5 == 3s and 1s / 4 == 250ms and 1s / 2s == 0.5",
        "(2 * vec3(1, 2, 3) - vec3(1, 1, 1)).z == 5",
        "length(vec3(3, 0, 4)) == 5",
        "min(1, 2.5) == 1 and max(1, 2.5) == 2.5 and abs(-2s) == 2s",
        "int(-2.9) == -2 and int(true) == 1 and float(1) / 2 == 0.5",
        "none == none and entity(1) != none",
    };
    for (size_t i = 0; i < COUNT(truths); i++) {
        assert_true_in_brain("", truths[i]);
    }
}

TEST(literals_are_read_exactly)
{
    static const char *const truths[] = {
        "1h == 60min and 1min == 60s and 1.5s == 1500ms and 1ms == 1000us",
        "0.1s == 100000us and 4.35s == 4350000us and 1e3ms == 1s",
        "2e3 == 2000 and 25E-2 == 0.25 and 007 == 7",
        "0.000000000000000000000000000000000000000000000000005e51 == 5",
        "100000000000000000000000000000000000000000000000000e-50 == 1",
        "1e99h == 1e98h",
        "\"\\u{e9}\\u{1F407}\\t\" == \"é🐇\t\" and \"\\\"\" != \"\\\\\"",
    };
    for (size_t i = 0; i < COUNT(truths); i++) {
        assert_true_in_brain("", truths[i]);
    }
}

TEST(declarations_come_in_any_order)
{
    assert_true_in_brain("const a = b + 1\nconst b: float = c\nconst c = 2", "a / 2 == 1.5");
    assert_true_in_brain("const m: mood = angry\nenum mood { calm, angry }",
                         "m == angry and angry == m and m > mood.calm and int(m) == 1");
}

TEST(a_member_wins_where_its_enum_is_expected)
{
    assert_true_in_brain("enum mood { calm, angry }\nconst angry = 7\nconst m: mood = angry",
                         "m == mood.angry and angry == 7");
}

TEST(keywords_are_contextual)
{
    assert_compiles("var tree: int; var state: int; var var = 1; var idle: bool; var to = 1\n"
                    "event keep keep 1s; event on; query score(min: float): float\n"
                    "task run(out: int, out in: int, if: int = 1); task update; task test\n"
                    "action log(text: string); action goto; task enter; task script\n"
                    "tree with { run(out: tree, in: state); update; log(text: \"a\"); goto\n"
                    "  test \"label\"; script; post on to group; set var = min(to, 2)\n"
                    "  check(idle and score(min: 1) > 0) }\n"
                    "tree exit { graph }\n"
                    "graph graph { state state { exit { goto; goto state }; run { enter } } }");
}

TEST(names_may_be_in_any_script)
{
    findings *found = compile("task 走る(скорость: float)\ntree सोचो { 走る(скорость: 1) \"🐇\" }");
    assert_non_null(brm_program_find(found->program, "सोचो"));
    assert_string_equal(brm_decl_param(brm_program_find(found->program, "走る"), 0)->name,
                        "скорость");
}

TEST(lines_may_break_where_documented)
{
    assert_compiles("var a: bool\nenum e\n{\n x\n y,\n}\ntask t(\n n: int,\n)\n"
                    "tree main\n{\n if(a or\n a)\n {\n t(\n 1\n + 2,\n )\n }\n # why\n else\n"
                    " { set a = a and\n a }\n}\n"
                    "graph g\n{ state s\n{ after(1s)\n{ }\n -> s } }");
}

TEST(every_line_ending_gives_the_same_positions)
{
    static const char *const forms[] = {
        "%s# a\n\ntree t {\n\tnope\n}",
        "%s# a\r\n\r\ntree t {\r\n\tnope\r\n}\r\n",
        "%s# a\r\rtree t {\r\xc2\xa0nope\r}\r",
    };
    for (size_t i = 0; i < 2 * COUNT(forms); i++) {
        text *source = new_text();
        text_add(source, forms[i / 2], i % 2 ? "\xef\xbb\xbf" : "");
        findings *found = compile(text_of(source));
        assert_string_equal(text_of(&found->list), "4:2 unknown-name");
        assert_holds(text_of(&found->all), "nope\n");
    }
    assert_string_equal(text_of(&compile("\xef\xbb\xbf?")->list), "1:1 syntax");
}

static const findings *compile_bytes(const char *bytes, size_t length)
{
    findings *found = new_findings();
    brm_compile_def def = def_for(found, bytes);
    def.source.length = length;
    return compile_with(found, def);
}

TEST(another_encoding_is_named_as_the_cause)
{
    assert_holds(text_of(&compile_bytes("\xff\xfev\0a\0", 6)->all), "in UTF-16");
    assert_holds(text_of(&compile_bytes("\xfe\xff\0v\0a", 6)->all), "in UTF-16");
    assert_holds(text_of(&compile_bytes("v\0a\0r\0", 6)->all), "in UTF-16");
    assert_holds(text_of(&compile_bytes("\xff\xfe\0\0v\0\0\0", 8)->all), "in UTF-32");
    assert_holds(text_of(&compile_bytes("task a\0", 7)->all), "NUL");
    static const char *const malformed[] = {"\n# \xe9t", "\n# \xc0\x80", "\n# \xed\xa0\x80",
                                            "\n# \xf4\x90\x80\x80", "\n# \xe2\x82"};
    for (size_t i = 0; i < COUNT(malformed); i++) {
        findings *found = compile(malformed[i]);
        assert_string_equal(text_of(&found->list), "2:3 encoding");
        assert_holds(text_of(&found->all), "not valid UTF-8");
    }
}

static findings *compile_files(const char *source, const char *const *files)
{
    findings *found = new_findings();
    found->files = files;
    return compile_with(found, def_for(found, source));
}

TEST(imports_come_first_and_are_read_once)
{
    static const char *const files[] = {"b", "import \"d\"\ntask b", "c", "import \"d\"\ntask c",
                                        "d", "tree d { idle }",      NULL};
    findings *found = compile_files("task a\nimport \"b\"\nimport \"c\"", files);
    text *names = new_text();
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(found->program, i)); i++) {
        text_add(names, "%s:%s%s ", decl->position.file, decl->name, decl->is_imported ? "+" : "");
    }
    assert_string_equal(text_of(names), "d:d+ b:b+ c:c+ a.brain:a ");
}

TEST(a_cycle_of_imports_is_shown)
{
    static const char *const files[] = {"b", "import \"c\"", "c", "\nimport \"b\"", NULL};
    assert_holds(text_of(&compile_files("import \"b\"", files)->all),
                 "c:2:8: error: these imports form a cycle: b -> c -> b");
}

TEST(two_files_may_declare_one_thing_only_alike)
{
    static const char shared[] = "enum e { x, y }\nworld var v: e = y\nevent h(n: int) keep 1s\n"
                                 "task t(a: float = 1)\naction act\ntree sub { idle }";
    static const finding_case cases[] = {
        {"enum e { x, y }\nworld var v = e.y\nevent h(n: int) keep 1s\ntask t(a: float = 1.0)", ""},
        {"enum e { y, x }", "1:6 repeated-name", "members"},
        {"var v: e = y", "1:5 repeated-name", "scope"},
        {"world var v: e", "1:11 repeated-name", "value"},
        {"world var v: int", "1:11 repeated-name", "type"},
        {"event h(n: int)", "1:7 repeated-name", "`keep`"},
        {"task t(a: float = 2)", "1:6 repeated-name", "parameters"},
        {"action t(a: float = 1)", "1:8 repeated-name", "kind"},
        {"exclusive action act", "1:18 repeated-name", "exclusive"},
        {"tree sub { idle }", "1:6 repeated-name", "shared:6:6"},
    };
    assert_findings(cases, COUNT(cases), shared);
}

TEST(every_listed_built_in_is_known_to_the_checker)
{
    const brm_builtin_info *builtin;
    uint32_t count = 0;
    for (; (builtin = brm_builtin_at(count)); count++) {
        text *source = new_text();
        const char *form = strcmp(builtin->name, "every") == 0      ? "tree t { always %s }"
                           : strcmp(builtin->kind, "handler") == 0  ? "graph g { state s { %s } }"
                           : strcmp(builtin->kind, "function") == 0 ? "tree t { log(%s()) }"
                                                                    : "tree t { %s }";
        text_add(source, form, builtin->name);
        const char *printed = text_of(&compile(text_of(source))->all);
        assert_null(strstr(printed, "unknown"));
        assert_null(strstr(printed, "expected a state"));
        assert_true(strncmp(builtin->example, builtin->name, strlen(builtin->name)) == 0);
    }
    assert_int_equal(count, 82);
}
