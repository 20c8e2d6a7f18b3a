#include <stdlib.h>

#include "scene.h"

static char cause[BRM_ANSWER_SIZE];

static brm_buffer read_sample(void)
{
    brm_buffer file = {0};
    assert_true(cli_read_file("format1.rec", CLI_MAX_TEXT_BYTES, &file));
    after_test(free, file.bytes);
    return file;
}

static void assert_refused(const void *bytes, size_t length, const char *why)
{
    // A block of its own, so that a sanitizer sees a read past the end.
    void *copy = malloc(length + 1);
    assert_non_null(copy);
    brm_recording_def def = {sizeof def, memcpy((char *)copy + 1, bytes, length), length};
    brm_recording *recording;
    assert_int_equal(brm_recording_open(&def, &recording, cause, sizeof cause), BRM_ERROR_FORMAT);
    free(copy);
    assert_null(recording);
    assert_contains(cause, why);
}

// Every release must open this file. Never write it again.
TEST(the_sample_of_format_1_opens)
{
    brm_buffer file = read_sample();
    brm_recording_def def = {sizeof def, file.bytes, file.length};
    brm_recording *recording;
    assert_int_equal(brm_recording_open(&def, &recording, NULL, 0), BRM_OK);
    const brm_track *track = brm_recording_track(recording, 0);
    brm_question_def question = {sizeof question, 1200 * BRM_MILLISECOND, "IsNight"};
    assert_string_equal(track->name, "rabbit");
    assert_null(brm_recording_track(recording, 1));
    assert_int_equal(brm_explain(track, &question, cause, sizeof cause), BRM_OK);
    brm_recording_destroy(recording);
    assert_string_equal(cause, "IsNight was not tried: run_away, above it, was running.");
}

TEST(every_truncation_is_refused)
{
    brm_buffer file = read_sample();
    for (size_t length = 0; length < file.length; length++) {
        assert_refused(file.bytes, length, length > 0 ? "truncated" : "empty");
    }
    assert_refused(file.bytes, file.length + 1, "corrupt");
}

TEST(every_changed_byte_is_refused)
{
    brm_buffer file = read_sample();
    for (size_t i = 0; i < file.length; i++) {
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 8);
        assert_refused(file.bytes, file.length, "recording");
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 8);
    }
}

TEST(a_newer_format_is_named)
{
    brm_buffer file = read_sample();
    file.bytes[8] = 3;
    assert_refused(file.bytes, file.length, "format 3, from a newer release");
}
