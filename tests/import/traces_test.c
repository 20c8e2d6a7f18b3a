// Random trees, with the traces that the original engines gave for them. A case is three lines: the
// file, the members of a script, and the trace.
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Within each step, the stops go last and in order of name.
static const char *with_stops_last(const char *trace)
{
    text out = {0};
    for (char *step = format("%s|", trace), *end; (end = strchr(step, '|')); step = end + 1) {
        char *stops[64];
        size_t count = 0;
        char *rest = NULL;
        *end = '\0';
        for (char *word = strtok_r(step, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
            if (*word == '-' && count < COUNT(stops)) {
                stops[count++] = word;
            } else {
                text_add(&out, "%s ", word);
            }
        }
        qsort((void *)stops, count, sizeof *stops, compare_words);
        for (size_t i = 0; i < count; i++) {
            text_add(&out, "%s ", stops[i]);
        }
        text_add(&out, "|");
    }
    after_test(free, out.bytes);
    return text_of(&out);
}

static void assert_agrees(const char *path)
{
    text file = read_file(path);
    int cases = 0;
    char *rest = NULL;
    for (char *source = strtok_r(file.bytes, "\r\n", &rest); source;
         source = strtok_r(NULL, "\r\n", &rest), cases++) {
        import(source);
        const char *played = play(strtok_r(NULL, "\r\n", &rest), 16);
        assert_string_equal(with_stops_last(played),
                            with_stops_last(strtok_r(NULL, "\r\n", &rest)));
    }
    assert_int_equal(cases, 40);
}

TEST(trees_act_as_in_behaviortree_cpp_4)
{
    assert_agrees("traces/btcpp4.txt");
}

TEST(trees_act_as_in_behaviortree_cpp_3)
{
    assert_agrees("traces/btcpp3.txt");
}

TEST(trees_act_as_in_behavior3js)
{
    assert_agrees("traces/behavior3.txt");
}
