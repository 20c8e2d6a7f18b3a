#include <stdio.h>
#include <stdlib.h>

#include "scene.h"
#include "support/tally.h"

static const char busy_brain[] = "var hp: int = 7; var noise: int; task flee; task rest\n"
                                 "tree t { priority { while(hp < 3) \"Hurt\" { flee }; rest } }\n";

static void make_noise(const scene *play, int steps)
{
    for (int i = 0; i < steps; i++) {
        set_var("noise", brm_int(play->step + 1));
        run_to(play->step);
    }
}

TEST(a_decision_outlives_the_ring)
{
    scene *play = open_scene(busy_brain, &(brm_recorder_def){sizeof(brm_recorder_def), 16});
    make_noise(play, 500);
    const brm_track *track = view_track();
    assert_true(track->is_partial);
    assert_true(track->from > 45 * BRM_SECOND);
    assert_string_equal(why("Hurt"), "Hurt did not run: `hp < 3` was false (hp = 7).");
    assert_contains(why(NULL), "running rest since 0s");
    assert_contains(why_at(1000, NULL), "what came earlier was overwritten");
    assert_contains(notable_moments(), "rest was already running");
}

TEST(a_full_recorder_allocates_no_more)
{
    static tally memory;
    memory = (tally){0};
    brm_recorder_def def = {sizeof def, 64, tally_allocator(&memory)};
    scene *play = open_scene(busy_brain, &def);
    make_noise(play, 300);
    tally before = memory;
    make_noise(play, 3000);
    assert_int_equal(memory.calls, before.calls);
}

TEST(strings_are_copied_and_go_with_their_notices)
{
    static tally memory;
    memory = (tally){0};
    brm_recorder_def def = {sizeof def, 64, tally_allocator(&memory)};
    scene *play = open_scene("var mood: string; var word: string; task flee; task rest\n"
                             "tree t { priority { while(mood == \"\") \"Hurt\" { flee }; rest } }",
                             &def);
    set_var("mood", brm_string("calm"));
    char word[128];
    for (int i = 0; i < 20000; i++) {
        snprintf(word, sizeof word, "%0100d", i);
        set_var("word", brm_string(word));
        run_to(play->step);
    }
    assert_in_range(memory.live_bytes, 1, 200000);
    assert_string_equal(why("Hurt"),
                        "Hurt did not run: `mood == \"\"` was false (mood = \"calm\").");
    assert_contains(notable_moments(), "019990\"\n");
}

TEST(recording_can_begin_in_the_middle)
{
    scene *play = open_scene(busy_brain, NULL);
    assert_int_equal(brm_recorder_forget(play->recorder, play->agent), BRM_OK);
    assert_int_equal(brm_recorder_forget(play->recorder, play->agent), BRM_ERROR_NOT_FOUND);
    run_to(10);
    assert_int_equal(brm_record(play->recorder, play->agent, NULL), BRM_OK);
    assert_string_equal(why(NULL), "Agent 0 had been running rest since 1s or before.");
    assert_contains(why("Hurt"), "what came earlier is not in the recording");
    run_to(11);
    assert_string_equal(why("Hurt"), "Hurt did not run: `hp < 3` was false (hp = 7).");
}

TEST(each_time_is_answered_in_the_tree_of_that_time)
{
    scene *play = open_scene("task a; task b\ntree other { b }\ntree t { a }", NULL);
    brm_tree other;
    assert_int_equal(brm_load(play->world, play->program, "other", &other), BRM_OK);
    run_to(3);
    assert_int_equal(brm_set_tree(play->world, play->agent, other), BRM_OK);
    run_to(5);
    assert_string_equal(why_at(200, NULL), "rabbit had been running a since 0s.");
    assert_string_equal(why(NULL), "rabbit had been running b since 0.4s.");
}

TEST(a_rollback_takes_back_what_was_recorded)
{
    scene *play = open_scene(busy_brain, NULL);
    brm_checkpoint *checkpoint = NULL;
    run_to(3);
    assert_int_equal(brm_checkpoint_take(play->world, &checkpoint), BRM_OK);
    run_to(4);
    set_var("hp", brm_int(1));
    run_to(8);
    assert_contains(why(NULL), "running flee");
    assert_int_equal(brm_checkpoint_restore(play->world, checkpoint), BRM_OK);
    brm_checkpoint_destroy(checkpoint);
    play->step = 4;
    run_to(8);
    assert_contains(why_at(600, NULL), "running rest since 0s,");
    assert_string_equal(why("flee"), "flee was not tried: `hp < 3` was false (hp = 7).");
}

TEST(a_recording_outlives_a_reloaded_program)
{
    scene *play = open_scene(busy_brain, NULL);
    brm_program *edited;
    brm_compile_def def = {sizeof def,
                           {"edited.brain",
                            "var hp: int = 7; task flee; task rest\n"
                            "tree t { priority { while(hp < 2) \"Dying\" { flee }; rest } }"}};
    run_to(3);
    assert_int_equal(brm_compile(&def, &edited), BRM_OK);
    assert_int_equal(brm_reload(play->world, play->program, edited, NULL, NULL), BRM_OK);
    brm_program_destroy(play->program);
    play->program = edited;
    assert_string_equal(why(NULL), "rabbit had been running rest since 0.3s or before.");
    assert_string_equal(why_at(200, "Hurt"), "Hurt did not run: `hp < 3` was false (hp = 7).");
}

TEST(bad_arguments_are_refused)
{
    scene *play = open_scene(busy_brain, NULL);
    brm_recorder *other;
    brm_recording *recording;
    brm_agent stranger = {5, 1};
    assert_int_equal(brm_recorder_create(NULL, NULL, &other), BRM_ERROR_ARGUMENT);
    assert_int_equal(brm_recorder_create(play->world, &(brm_recorder_def){0}, &other),
                     BRM_ERROR_ARGUMENT);
    assert_int_equal(
        brm_recorder_create(play->world, &(brm_recorder_def){sizeof(brm_recorder_def), 15}, &other),
        BRM_ERROR_ARGUMENT);
    assert_null(other);
    assert_int_equal(brm_record(play->recorder, stranger, NULL), BRM_ERROR_STALE);
    assert_int_equal(brm_recorder_view(play->recorder, stranger, &recording), BRM_ERROR_NOT_FOUND);
    assert_int_equal(brm_report_timeline(NULL, NULL, NULL), BRM_ERROR_ARGUMENT);
}

static void ignore_thrash(void *context, const brm_thrash *thrash)
{
}

static brm_result record_and_ask(scene *play, const brm_recorder_def *def)
{
    char answer[BRM_ANSWER_SIZE];
    brm_recorder *recorder;
    brm_recording *recording = NULL;
    brm_result result = brm_recorder_create(play->world, def, &recorder);
    result = result == BRM_OK ? brm_record(recorder, play->agent, "rabbit") : result;
    for (int i = 0; i < 12; i++) {
        set_var("hp", brm_int(i % 2 * 7));
        make_noise(play, 1);
    }
    result = result == BRM_OK ? brm_recorder_view(recorder, play->agent, &recording) : result;
    const brm_track *track = brm_recording_track(recording, 0);
    brm_question_def question = {sizeof question, BRM_TIME_MAX};
    result = result == BRM_OK ? brm_explain(track, &question, answer, sizeof answer) : result;
    result = result == BRM_OK ? brm_report_thrash(track, ignore_thrash, NULL) : result;
    if (result == BRM_OK) {
        assert_contains(answer, "running rest");
    }
    brm_recording_destroy(recording);
    brm_recorder_destroy(recorder);
    return result;
}

TEST(any_allocation_may_fail)
{
    for (size_t failing = 1;; failing++) {
        tally memory = {.failing_call = failing};
        brm_recorder_def def = {sizeof def, 16, tally_allocator(&memory)};
        brm_result result = record_and_ask(open_scene(busy_brain, NULL), &def);
        assert_int_equal(memory.live_bytes, 0);
        assert_true(result == BRM_OK || result == BRM_ERROR_MEMORY);
        if (memory.calls < failing) {
            assert_int_equal(result, BRM_OK);
            return;
        }
    }
}
