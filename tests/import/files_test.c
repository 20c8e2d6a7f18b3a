// Whole files: the text that they give, other ways of saving them, and what is refused.
#include <stdlib.h>
#include <string.h>

#include "harness.h"

static const struct {
    const char *file, *brain;
    uint32_t nodes;
} samples[] = {
    {"samples/guard.xml", "samples/guard.brain", 5},
    {"samples/hen.json", "samples/hen.brain", 7},
    {"samples/bat.asset", "samples/bat.brain", 3},
};

static const char *replace(const char *source, const char *old, const char *new)
{
    text out = {0};
    for (const char *found; (found = strstr(source, old)); source = found + strlen(old)) {
        text_add(&out, "%.*s%s", (int)(found - source), source, new);
    }
    text_add(&out, "%s", source);
    after_test(free, out.bytes);
    return text_of(&out);
}

static const char *repeated(const char *piece, int times)
{
    text out = {0};
    for (int i = 0; i < times; i++) {
        text_add(&out, piece, i, i + 1, i + 1);
    }
    after_test(free, out.bytes);
    return text_of(&out);
}

TEST(each_sample_gives_its_brain_however_it_was_saved)
{
    for (size_t i = 0; i < COUNT(samples); i++) {
        const char *clean = read_file(samples[i].file).bytes;
        const char *variants[] = {clean, format("\xEF\xBB\xBF%s", clean),
                                  replace(clean, "\n", "\r\n"), replace(clean, "  ", "     ")};
        for (size_t j = 0; j < COUNT(variants); j++) {
            assert_int_equal(
                try_import(j ? "samples/COPY.XML" : samples[i].file, variants[j], true), BRM_OK);
            assert_string_equal(text_of(&latest.brain), read_file(samples[i].brain).bytes);
            assert_int_equal(latest.counts.trees, 1);
            assert_int_equal(latest.counts.nodes, samples[i].nodes);
        }
    }
}

TEST(xml_is_read_as_leniently_as_the_library_reads_it)
{
    import("\n<!-- a -- b -->\n<?xml version='1.0'?><root><BehaviorTree>"
           "<ScriptCondition code='1 < 2 && 3 &gt; 2' name='R&D &amp; "
           "&#x41;'/></BehaviorTree></root>");
    assert_holds(&latest.brain, "# a -- b\n");
    assert_holds(&latest.brain, "check(1 < 2 and 3 > 2) \"R&D & A\"");
}

TEST(strict_makes_a_warning_an_error_and_writes_nothing)
{
    const char *source =
        "<root>\n<BehaviorTree>\n<Inverter speed='2'><a/></Inverter></BehaviorTree></root>";
    assert_int_equal(try_import("f.xml", source, false), BRM_OK);
    assert_holds(&latest.findings, "f.xml:3:1: warning: Inverter has no port `speed`");
    assert_int_equal(try_import("f.xml", source, true), BRM_ERROR_BRAIN);
    assert_holds(&latest.findings, "f.xml:3:1: error: Inverter has no port `speed`");
    assert_string_equal(text_of(&latest.brain), "");
}

TEST(broken_xml_is_refused_at_its_place)
{
    assert_refused("<root>\n<BehaviorTree></root>", "input:2:17: error: malformed XML");
    assert_refused("<svg/>", "holds no <BehaviorTree>");
    assert_refused("<root><BehaviorTree>\n<Inverter><a/><b/></Inverter></BehaviorTree></root>",
                   "input:2:1: error: Inverter has 2 children");
    assert_refused("<root><BehaviorTree><Script code='a := (1'/></BehaviorTree></root>",
                   "expected `)`");
    assert_refused("<root><BehaviorTree><Sleep msec='soon'/></BehaviorTree></root>",
                   "not a number");
    assert_refused(" \n", "the file is empty");
    assert_refused("hello", "cannot tell what format");
}

TEST(entities_are_never_loaded)
{
    assert_refused("<!DOCTYPE root [<!ENTITY e SYSTEM 'samples/hen.json'>]><root>&e;</root>",
                   "entities are never loaded");
}

TEST(cycles_and_missing_includes_are_refused)
{
    assert_refused("<root>\n<include path='gone.xml'/></root>",
                   "input:2:1: error: cannot include `gone.xml`");
    assert_refused("<root><include path='parts/itself.xml'/></root>",
                   "cycle: samples/parts/itself.xml -> samples/parts/itself.xml");
    assert_refused("<root><BehaviorTree ID='a'><SubTree ID='b'/></BehaviorTree>"
                   "<BehaviorTree ID='b'><SubTree ID='a'/></BehaviorTree></root>",
                   "cycle: a -> b -> a");
}

TEST(a_file_that_is_included_twice_is_read_once)
{
    import("<root><include path='parts/round.xml'/><include path='./parts/../parts/round.xml'/>"
           "<include ros_pkg='samples' path='parts/round.xml'/></root>");
    assert_string_equal(text_of(&latest.findings), "");
    assert_holds(&latest.brain, "tree Round {");
    assert_int_equal(latest.counts.trees, 0);
}

TEST(input_past_a_limit_is_refused)
{
    assert_refused(format("<root><BehaviorTree>%s", repeated("<Inverter>", 5000)), "256 levels");
    assert_int_equal(latest.result, BRM_ERROR_LIMIT);
    assert_refused(
        format("<root>%s</root>",
               repeated("<BehaviorTree ID='t%d'><SubTree ID='t%d'/></BehaviorTree>", 2000)),
        "256 levels");
    assert_refused(
        format("<root>%s</root>",
               repeated("<BehaviorTree ID='t%d'><Sequence><t%d/><t%d/></Sequence></BehaviorTree>",
                        40)),
        "1,000,000");
    assert_refused(format("<root><BehaviorTree><Script code='%s'/></BehaviorTree></root>",
                          repeated("(", 5000)),
                   "256 levels");
    assert_refused(repeated("[", 5000), "256 levels");
    assert_refused(format("%%YAML 1.1\n--- %s", repeated("[", 5000)), "256 levels");
}

TEST(a_def_that_is_not_filled_in_is_refused)
{
    assert_int_equal(brm_import_trees(NULL, NULL), BRM_ERROR_ARGUMENT);
    assert_int_equal(brm_import_trees(&(brm_import_def){.source = {"a", "<root/>", 0}}, NULL),
                     BRM_ERROR_ARGUMENT);
}

TEST(the_warnings_of_one_line_come_in_order_of_column)
{
    import("<root><BehaviorTree><Inverter outer='1'><Inverter "
           "inner='1'><a/></Inverter></Inverter></BehaviorTree></root>");
    assert_holds(&latest.findings, "`outer`, so \"1\" is left out\nsamples/input:1:41: warning");
}
