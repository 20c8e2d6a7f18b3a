#include <string.h>

#include "client.h"

static const char library[] =
    "# Goes there.\r\n# Slowly.\r\ntask walk(to: entity, speed: float = 1)\r\n"
    "enum mood { calm, angry }\r\nevent hit(damage: int)\r\nvar health: int";

// The cursor is at the `|`.
static json_t *ask_at(const char *verb, const char *marked)
{
    const char *text = formatted("import \"lib.brain\"\n%s", marked);
    int offset = (int)strcspn(text, "|");
    brm_debug_file files[] = {
        {.path = "a/main.brain", .text = formatted("%.*s%s", offset, text, text + offset + 1)},
        {.path = "a/lib.brain", .text = library}};
    brm_debug_session *session = open_session((brm_debug_def){.files = files, .file_count = 2});
    return ask(session, formatted("%s 0 %d", verb, offset), "");
}

static const char *offered(const char *marked)
{
    return each(json_object_get(ask_at("complete", marked), "options"), "label");
}

TEST(completion_offers_what_fits_the_place)
{
    assert_contains(offered("tree t {\n  wa|"), "walk ");
    assert_contains(offered("tree t { idle; | }"), " priority ");
    assert_null(strstr(offered("tree t { | }"), "health"));
    assert_contains(offered("tree t { walk(|"), "to:  speed:  ");
    assert_contains(offered("tree t { priority(|) { idle } }"), "period: ");
    assert_contains(offered("tree t(mine: int) { check(1 < |) }"), "mine ");
    assert_null(strstr(offered("tree t { check(1 < |) }"), "walk"));
    assert_string_equal(offered("tree t { log(hit.|) }"), "damage ");
    assert_string_equal(offered("graph g { state a { on(hit) -> | }\n state b {} }"), "a b ");
    assert_contains(offered("var x: |"), "mood bool ");
    assert_contains(offered("|"), " task ");
    assert_string_equal(offered("tree t { # wa|"), "");
    assert_string_equal(offered("tree t { log(\"a \\\" |"), "");
}

TEST(always_and_merge_are_offered_and_explained)
{
    assert_contains(offered("tree t { al|"), " always ");
    assert_string_equal(offered("tree t { always | }"), "on every ");
    assert_contains(offered("tree t { always on(|) { success }; idle }"), " hit ");
    assert_contains(offered("tree t { always on(hit, |) { success }; idle }"), "if: ");
    assert_string_equal(offered("event noise(loud: bool) |"), "keep merge ");
    assert_string_equal(offered("event noise keep 2s m|"), "keep merge ");
    assert_contains(at(ask_at("describe", "event noise me|rge"), "doc"), "replaces");
    assert_contains(at(ask_at("describe", "tree t { al|ways on(hit) { success }; idle }"), "doc"),
                    "every post");
    assert_string_equal(at(ask_at("describe", "event no|ise merge"), "detail"),
                        "event noise merge");
}

static const char *place_of(const char *marked)
{
    const json_t *found = ask_at("describe", marked);
    return formatted("%s:%s:%s", at(found, "file"), at(found, "line"), at(found, "column"));
}

TEST(a_name_leads_to_its_innermost_declaration)
{
    assert_string_equal(place_of("tree t { wa|lk(none) }"), "a/lib.brain:3:6");
    assert_string_equal(place_of("tree t(speed: int) { walk(|speed: speed) }"), "a/lib.brain:3:23");
    assert_string_equal(place_of("tree t(speed: int) { walk(speed: |speed) }"), "a/main.brain:2:8");
    assert_string_equal(place_of("tree t { check(health| > 0) }"), "a/lib.brain:6:5");
    assert_string_equal(place_of("var m = mood.an|gry"), "a/lib.brain:4:19");
    assert_string_equal(place_of("graph g { on(hit) -> |a; state a {} }"), "a/main.brain:2:31");
    assert_string_equal(place_of("tree t { noth|ing }"), "::");
}

TEST(hover_gives_the_declaration_and_the_comment_above_it)
{
    const json_t *walk = ask_at("describe", "tree t { |walk }");
    assert_string_equal(at(walk, "detail"), "task walk(to: entity, speed: float = 1)");
    assert_string_equal(at(walk, "doc"), "Goes there. Slowly.");
}

TEST(every_built_in_node_has_help)
{
    const json_t *all = ask(open_session((brm_debug_def){0}), "builtins", "");
    const json_t *word;
    size_t i;
    json_array_foreach(json_object_get(all, "builtins"), i, word)
    {
        if (*at(word, "doc") == '\0') {
            assert_contains("true false not", at(word, "name"));
        }
    }
    assert_true(i > 50);
}
