#include <stdlib.h>
#include <string.h>

#include "findings.h"
#include "format_laws.h"
#include "support/dice.h"
#include "support/random_brain.h"

static const char *formatted(const char *source)
{
    brm_source given = {"a.brain", source, 0};
    const char *law = broken_format_law(given);
    if (law) {
        fail_msg("%s:\n%s", law, source);
    }
    text *result = new_text();
    assert_int_equal(format_into(result, given), BRM_OK);
    return text_of(result);
}

TEST(spaces_are_made_regular)
{
    assert_string_equal(
        formatted("var  n:int=-1;task go ( a:int , out b : vec3 )\n"
                  "tree t{set n-=-2*(n - 1);wait( 1s .. 2s )\"a  #b\";check(not(v . x<-n));}"),
        "var n: int = -1\ntask go(a: int, out b: vec3)\n"
        "tree t { set n -= -2 * (n - 1); wait(1s..2s) \"a  #b\"; check(not (v.x < -n)) }\n");
}

TEST(braces_join_their_line_and_tall_blocks_open_out)
{
    assert_string_equal(formatted("\n\ntree t\n{\n\n\tif(a) { b; c\n }\n else\n {\n d } \n\n\n\n"
                                  "if(a) { b }\nelse\nif(c) { d }\n\n}"),
                        "tree t {\n  if(a) {\n    b\n    c\n  } else {\n    d\n  }\n\n"
                        "  if(a) { b }\n  else if(c) { d }\n}\n");
}

TEST(always_and_merge_are_laid_out_as_other_words_are)
{
    assert_string_equal(
        formatted("event e ( n:int )keep 2s   merge\ntree t{always  on ( e,if:e.n>0 )\n{a}\nb}"),
        "event e(n: int) keep 2s merge\ntree t {\n  always on(e, if: e.n > 0) { a }\n  b\n}\n");
}

TEST(broken_lines_are_aligned)
{
    assert_string_equal(formatted("task go(a: int,\nb: int)\ntask run(\na: int\n   )\n"
                                  "const c = 1 +\n2\nenum e { a,\nb }"),
                        "task go(a: int,\n        b: int)\ntask run(\n    a: int\n)\n"
                        "const c = 1 +\n    2\nenum e {\n  a,\n  b\n}\n");
}

TEST(comments_stay_where_they_are)
{
    assert_string_equal(formatted("# top  \n\n#  art\ntree t # head\n{ # open\n# first\n"
                                  "go(1,   # one\n2);  # end\n\n# last\n} # close\n# tail"),
                        "# top\n\n#  art\ntree t # head\n{ # open\n  # first\n"
                        "  go(1, # one\n     2) # end\n\n  # last\n} # close\n# tail\n");
}

TEST(line_endings_and_a_bom_are_kept)
{
    assert_string_equal(formatted("\xef\xbb\xbftree t {\r\nidle\n}"),
                        "\xef\xbb\xbftree t {\r\n  idle\r\n}\r\n");
    assert_string_equal(formatted(" \n"), "");
}

TEST(a_syntax_error_gives_no_output)
{
    text *result = new_text();
    assert_int_equal(format_into(result, (brm_source){"a", "task a\ntree t {", 0}),
                     BRM_ERROR_BRAIN);
    assert_int_equal(result->length, 0);
}

// Adds space, line breaks and comments only where the grammar ignores them.
static void scramble(text *out, const char *source, dice *rolls)
{
    static const char *const gaps[] = {"", "", "  ", "\t", "\n", "\n\n\n", " # c\n", "\n# d\n"};
    bool is_quoted = false;
    bool is_in_type = false;
    for (const char *at = source; *at; at++) {
        is_quoted ^= *at == '"';
        is_in_type = strncmp(at, "list<", 5) == 0 || (is_in_type && *at != '>');
        bool is_sign = !is_quoted && !is_in_type && strchr("{}(),", *at);
        text_add(out, "%s", is_sign && *at != '(' ? PICK(rolls, gaps) : "");
        text_add(out, "%c%s", *at, is_sign && strchr("{(,", *at) ? PICK(rolls, gaps) : "");
    }
}

TEST(random_brains_in_random_layouts_keep_the_laws)
{
    text *plain = new_text();
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_brain *brain = random_brain_create(seed, WITH_EVERYTHING | WITH_EXTRAS);
        random_brain_print(brain, plain);
        free(brain);
        text *scrambled = new_text();
        scramble(scrambled, text_of(plain), &(dice){seed});
        assert_string_equal(text_of(&compile(formatted(text_of(scrambled)))->all), "");
    }
}

TEST(expect_is_a_keyword_only_in_a_test)
{
    const char *tidy = "test \"a\" for t { step; expect (n + 1) * 2 == 2; expect -n == 0 }\n"
                       "var n: int\n"
                       "task expect(a: int)\n"
                       "tree t { expect(1) }\n";
    assert_string_equal(formatted(tidy), tidy);
}
