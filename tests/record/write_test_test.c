// Tests that are written from recordings, and then run as `bramble test` runs them.
#include <stdio.h>
#include <stdlib.h>

#include "bramble/tools.h"
#include "cli/test/trial.h"
#include "scene.h"

static char written[1 << 16];
static char note[BRM_ANSWER_SIZE];

static bool keep(void *context, const void *bytes, size_t size)
{
    (void)context;
    assert_true(size < sizeof written);
    memcpy(written, bytes, size);
    written[size] = '\0';
    return true;
}

static brm_result write_from(const scene *now, int milliseconds)
{
    const brm_test_def def = {.size = sizeof def,
                              .program = now->program,
                              .from = milliseconds * BRM_MILLISECOND,
                              .write = keep};
    written[0] = '\0';
    return brm_write_test(view_track(), &def, note, sizeof note);
}

static void fail_with(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    fail_msg("%s\n%s", diagnostic->text, written);
}

static bool passes_on(const char *brain)
{
    static char text[sizeof written + 1024];
    snprintf(text, sizeof text, "%s\n%s", brain, written);
    const brm_compile_def def = {.size = sizeof def, .source = {"t", text, 0}, .report = fail_with};
    brm_suite *suite = NULL;
    assert_int_equal(brm_suite_create(&def, &suite), BRM_OK);
    char *failure = cli_run_test(suite, brm_suite_test(suite, 0), NULL);
    bool has_passed = failure == NULL;
    free(failure);
    brm_suite_destroy(suite);
    return has_passed;
}

#define DECLARATIONS                                                                       \
    "enum mood { calm, cross }; var temper: mood; var health: int = 9; var said: string\n" \
    "event hit(damage: int, by: entity = none); condition near; task flee; task eat\n"     \
    "task nap; action cry\n"

static const char guard[] =
    DECLARATIONS "tree t { always on(hit) { set health -= hit.damage; cry }\n"
                 "priority(period: 300ms) { while(temper == cross) { nap }\n"
                 "while(near) \"Sc\\\"ared\" { flee }; eat; idle } }";

static scene *record_a_day(void)
{
    scene *now = open_scene(guard, NULL);
    brm_set_phase(now->world, now->agent, 0.5F);
    run_to(4);
    script("near", 'T');
    set_var("said", brm_string("a \"b\" \\"));
    run_to(10);
    brm_post(now->world, now->agent, brm_find_event(now->world, "hit"), (brm_value[]){brm_int(4)},
             1);
    run_to(12);
    script("near", 'F');
    script("eat", 'D');
    run_to(20);
    set_var("temper", brm_enum(1));
    run_to(26);
    return now;
}

TEST(a_recording_becomes_a_test_that_passes_until_the_brain_does_otherwise)
{
    assert_int_equal(write_from(record_a_day(), 0), BRM_OK);
    assert_string_equal(note, "");
    assert_contains(written, "script near \"Sc\\\"ared\" = true\n");
    assert_contains(written, "expect running flee\n  expect not running eat\n");
    assert_contains(written, "post hit(damage: 4)\n  step\n  expect succeeded cry\n"
                             "  expect health == 5\n");
    assert_contains(written, "script eat = declines\n");
    assert_contains(written, "set temper = cross\n");
    assert_true(passes_on(guard));
    assert_false(passes_on(DECLARATIONS
                           "tree t { always on(hit) { set health -= hit.damage; cry }\n"
                           "priority(period: 300ms) { while(temper == cross) { nap }\n"
                           "eat; while(near) \"Sc\\\"ared\" { flee }; idle } }"));
}

TEST(a_test_may_begin_at_any_moment)
{
    scene *now = record_a_day();
    for (int from = 0; from <= 2600; from += 50) {
        assert_int_equal(write_from(now, from), BRM_OK);
        assert_string_equal(note, "");
        assert_contains(written, "expect running nap\n");
        assert_contains(written, from < 1200 ? "health == 5" : "set health = 5");
        assert_true(passes_on(guard));
    }
    assert_int_equal(write_from(now, 9000), BRM_ERROR_TIME);
}

TEST(a_state_that_a_new_agent_is_not_in_is_reached_from_the_start)
{
    static const char bush[] = "event picked; event rain; task grow\n"
                               "graph g { state ripe { on(picked) -> bare }\n"
                               "state bare { on(rain) -> wet }\n"
                               "state wet { run { grow }; on_success -> ripe } }";
    scene *now = open_scene(bush, NULL);
    run_to(3);
    post("picked");
    run_to(4);
    post("rain");
    run_to(8);
    script("grow", 'S');
    brm_wake(now->world, now->agent);
    run_to(10);
    assert_int_equal(write_from(now, 600), BRM_OK);
    assert_contains(note, "The test begins at 0s");
    assert_contains(written, "script grow = success\n  step\n  expect running ripe\n");
    assert_true(passes_on(bush));
}

TEST(a_test_ends_where_the_game_stopped_the_agent_and_says_so)
{
    scene *now = record_a_day();
    brm_stop(now->world, now->agent);
    run_to(30);
    assert_int_equal(write_from(now, 0), BRM_OK);
    assert_contains(note, "The test ends before 2.6s");
    assert_true(passes_on(guard));
    assert_int_equal(write_from(now, 2900), BRM_OK);
    assert_contains(note, "The test begins at 0s");
}
