#include <stdio.h>
#include <string.h>

#include "machine.h"
#include "support/test.h"

static const char brain[] =
    "const sight: float = 8; enum mood { calm, cross }; var feeling: mood; var name: string = "
    "\"a\"\n"
    "var home: vec3 = vec3(1, 2, 3); event hit(depth: int); task walk(speed: float = 2)\n"
    "graph moods { state idling { after(1s) -> busy }; state busy { after(2s) -> idling } }\n"
    "tree flee(range: float = 5) { if(range < sight) { walk } }\n"
    "tree pig with moods { priority(period: 250ms) { on(hit) { flee }; repeat(3) { walk(4) } } }\n";

static uint64_t fingerprint_with(const char *old, const char *new)
{
    char text[2 * sizeof brain];
    const char *place = strstr(brain, old);
    assert_non_null(place);
    snprintf(text, sizeof text, "%.*s%s%s", (int)(place - brain), brain, new, place + strlen(old));
    brm_program *program = compile_brain(text);
    uint64_t fingerprint = brm_program_fingerprint(program);
    brm_program_destroy(program);
    return fingerprint;
}

TEST(a_fingerprint_changes_with_the_meaning_alone)
{
    static const char *const changes[][2] = {
        {"= 8", "= 80"},
        {"calm, cross", "cross, calm"},
        {"\"a\"", "\"b\""},
        {"2, 3)", "2, 4)"},
        {"var name", "world var name"},
        {"depth: int)", "depth: float)"},
        {"depth: int)", "depth: int) merge"},
        {"float = 2", "float = 3"},
        {"float = 5", "float = 6"},
        {"after(2s)", "after(3s)"},
        {"-> idling", "-> busy"},
        {"< sight", "<= sight"},
        {" with moods", ""},
        {"250ms", "500ms"},
        {"on(hit)", "on(hit, again: ignore)"},
        {"repeat(3)", "repeat(4)"},
        {"walk(4)", "walk(5)"},
    };
    static const char *const rewordings[][2] = {
        {"\n", " # a comment\r\n\r\n"},
        {"= 8", "= 4 * 2"},
        {"1s", "1000ms"},
        {"var feeling: mood; var name: string = \"a\"",
         "var name: string = \"a\"; var feeling: mood"},
    };
    uint64_t plain = fingerprint_with("", "");
    for (size_t i = 0; i < COUNT(changes); i++) {
        assert_int_not_equal(fingerprint_with(changes[i][0], changes[i][1]), plain);
    }
    for (size_t i = 0; i < COUNT(rewordings); i++) {
        assert_int_equal(fingerprint_with(rewordings[i][0], rewordings[i][1]), plain);
    }
}
