#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stage.h"
#include "support/setting.h"

static void write_down(void *context, const colony *c, const colony_story *story)
{
    text_add(context, "%lld %d %d %u %u\n", (long long)colony_now(c), story->verb, story->work,
             story->actor ? story->actor->id : 0, story->target ? story->target->id : 0);
}

static colony *load_afresh(colony *c, text *story)
{
    brm_buffer save = {0};
    assert_int_equal(colony_save(c, &save), BRM_OK);
    colony_destroy(c);
    c = open_colony((colony_def){
        .save = save.bytes, .save_length = save.length, .story = write_down, .context = story});
    brm_buffer_free(&save);
    return c;
}

static bool is_anyone(const colony *c, bool carrying, bool raiding)
{
    for (const colony_thing *it = NULL; (it = colony_next(c, it));) {
        if ((carrying && it->holder) || (raiding && it->kind == COLONY_BRUTE)) {
            return true;
        }
    }
    return false;
}

static void expect_same_people(const colony *one, const colony *other)
{
    for (const colony_thing *it = NULL; (it = colony_next(one, it));) {
        const colony_thing *twin = colony_find(other, it->id);
        assert_non_null(twin);
        if (it->position.x != twin->position.x || it->position.z != twin->position.z) {
            fail_msg("at %.2f s, %s is elsewhere", (double)colony_now(one) / BRM_SECOND,
                     colony_name(it));
        }
    }
}

TEST(a_colony_that_is_loaded_and_edited_every_few_seconds_tells_the_same_story)
{
    uint64_t first = setting_or("BRAMBLE_FIRST_SEED", 1);
    for (uint64_t seed = first; seed < first + setting_or("BRAMBLE_SEEDS", 1); seed++) {
        text stories[2] = {0};
        colony *plain =
            open_colony((colony_def){.seed = seed, .story = write_down, .context = &stories[0]});
        colony *twin =
            open_colony((colony_def){.seed = seed, .story = write_down, .context = &stories[1]});
        int while_carrying = 0;
        int while_raided = 0;
        for (int frame = 1; frame <= DAYS(1); frame++) {
            step(plain);
            step(twin);
            expect_same_people(plain, twin);
            if (frame % 194 == 1 || frame % 194 == 32) {
                assert_int_equal(colony_hash(twin), colony_hash(plain));
            }
            if (frame % 194 == 97) {
                edit(twin, "colonist.brain", "    score(wish_to_sleep)",
                     "    score(0) { failure }\n    score(wish_to_sleep)");
                edit(twin, "jobs.brain", "tree stow {", "var unused: int\ntree stow {");
            } else if (frame % 194 == 150) {
                edit(twin, "colonist.brain", "    score(0) { failure }\n", "");
                edit(twin, "jobs.brain", "var unused: int\n", "");
            } else if (frame % 194 == 0 || frame % 194 == 31) {
                twin = load_afresh(twin, &stories[1]);
                while_carrying += is_anyone(twin, true, false);
                while_raided += is_anyone(twin, false, true);
            }
        }
        assert_true(while_carrying >= 5 && while_raided >= 1);
        assert_true(stories[0].length > 5000);
        assert_string_equal(text_of(&stories[1]), text_of(&stories[0]));
        colony_destroy(plain);
        colony_destroy(twin);
        text_free(&stories[0]);
        text_free(&stories[1]);
    }
}

static void expect_refusal(const void *bytes, size_t length, const char *words)
{
    colony *c;
    assert_int_equal(colony_create(&(colony_def){.save = bytes, .save_length = length}, &c),
                     BRM_ERROR_FORMAT);
    assert_non_null(strstr(colony_last_error(c), words));
    colony_destroy(c);
}

TEST(a_save_that_is_cut_short_or_changed_is_refused)
{
    colony *c = open_colony((colony_def){.seed = 1});
    brm_buffer save = {0};
    assert_int_equal(colony_save(c, &save), BRM_OK);
    colony_destroy(c);
    expect_refusal("", 0, "not a colony's save");
    expect_refusal(save.bytes, save.length - 1, "cut short");
    for (size_t at = 8; at < save.length; at += at < 40 ? 1 : 211) {
        save.bytes[at] ^= 0x10;
        expect_refusal(save.bytes, save.length, at < 12 ? "later release" : "damaged");
        save.bytes[at] ^= 0x10;
    }
    brm_buffer_free(&save);
}
