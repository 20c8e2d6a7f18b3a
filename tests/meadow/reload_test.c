// Brains that change, or are saved and restored, under living creatures.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stage.h"

static char complaint[1024];

static void keep_complaint(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    snprintf(complaint, sizeof complaint, "%s", diagnostic->text);
}

// The meadow's file, with one piece of text replaced. It lasts until the next call but one.
static brm_source edited(const char *name, const char *from, const char *to)
{
    static char texts[2][4096];
    static int turn;
    const brm_source *file = meadow_brain_at(stage, 0);
    for (uint32_t i = 1; strcmp(file->name, name) != 0; i++) {
        file = meadow_brain_at(stage, i);
    }
    const char *found = strstr(file->text, from);
    assert_non_null(found);
    char *text = texts[turn ^= 1];
    snprintf(text, sizeof texts[0], "%.*s%s%s", (int)(found - file->text), file->text, to,
             found + strlen(from));
    return (brm_source){name, text, 0};
}

SCENARIO(an_edit_changes_what_a_living_rabbit_does)
{
    stage_open_field(seed);
    meadow_id rabbit = spawn(MEADOW_RABBIT, at(32, 20), 0);
    run_for(1);
    spawn_player(around(rabbit, 9, seed));
    expect_throughout(0.5, !is(rabbit, MEADOW_RUNNING));
    brm_source timid = edited("rabbit.brain", "see: 3, safe: 6", "see: 12, safe: 15");
    expect(meadow_reload(stage, &timid, 1) == BRM_OK);
    expect_within(0.3, is(rabbit, MEADOW_RUNNING));
}

TEST(a_look_and_a_line_outlast_the_variables_that_they_came_from)
{
    stage_open_field(1);
    brm_source vain = edited("rabbit.brain", "tree rabbit {",
                             "var word: string; var line: string\n"
                             "tree rabbit {\n"
                             "  show(word)\n"
                             "  chatty(line, least: 0s) { stand_still(100ms) }\n"
                             "  idle\n"
                             "}\n"
                             "tree unused {");
    expect(meadow_reload(stage, &vain, 1) == BRM_OK);
    meadow_id rabbit = spawn(MEADOW_RABBIT, at(32, 20), 0);
    brm_world *world = meadow_world(stage);
    brm_var word = brm_find_var(world, "word");
    brm_var line = brm_find_var(world, "line");
    // Enough strings for the world to free those that nothing holds.
    for (int i = 0; i < 60 * 500; i++) {
        char text[16];
        snprintf(text, sizeof text, "word %d", i);
        expect(brm_set(world, look(rabbit).agent, word, brm_string(text)) == BRM_OK);
        snprintf(text, sizeof text, "line %d", i);
        expect(brm_set(world, look(rabbit).agent, line, brm_string(text)) == BRM_OK);
        if (i % 500 == 0) {
            step();
        }
    }
    assert_string_equal(look(rabbit).look, "word 0");
    assert_string_equal(look(rabbit).speech, "line 0");
    stage_close();
}

SCENARIO(an_edit_to_an_import_reaches_those_who_import_it)
{
    stage_open_field(seed);
    meadow_id player = spawn_player(at(32, 20));
    meadow_id hound = spawn(MEADOW_HOUND, around(player, 7, seed), 0);
    expect_within(1, is(hound, MEADOW_RUNNING));
    brm_source tame = edited(
        "hunting.brain", "chase_and_attack(quarry, give_up_after: patience, give_up_beyond: 25)",
        "face(quarry)");
    expect(meadow_reload(stage, &tame, 1) == BRM_OK);
    expect_throughout(5, tally(MEADOW_HIT) == 0);
}

static uint64_t hash_after(void (*meddle)(void))
{
    stage_open((meadow_def){.seed = 3, .report = keep_complaint});
    run_for(5);
    if (meddle) {
        meddle();
    }
    run_for(10);
    uint64_t hash = meadow_hash(stage);
    stage_close();
    return hash;
}

static void offer_bad_edits(void)
{
    static const char *const edits[][3] = {
        {"wander(radius: 20)", "wonder(radius: 20)", "wonder"},
        {"tree rabbit", "tree bunny", "named `rabbit`"},
        {"meadow.brain", "moor.brain", "no such brain file"},
        {"tree rabbit {", "task fly\ntree rabbit { fly", "fly"},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        // The good edit that comes with it must not be kept either.
        brm_source files[] = {edited("hound.brain", "range: 8", "range: 80"),
                              edited("rabbit.brain", edits[i][0], edits[i][1])};
        expect(meadow_reload(stage, files, 2) != BRM_OK);
        expect(strstr(complaint, "rabbit.brain") && strstr(complaint, edits[i][2]));
    }
}

TEST(a_file_with_an_error_changes_nothing)
{
    assert_int_equal(hash_after(offer_bad_edits), hash_after(NULL));
}

static void add_a_comment_to_the_shared_file(void)
{
    brm_source file = edited("meadow.brain", "const day", "# A minute.\r\nconst day");
    expect(meadow_reload(stage, &file, 1) == BRM_OK);
}

TEST(reloading_every_brain_with_a_new_comment_disturbs_no_one)
{
    assert_int_equal(hash_after(add_a_comment_to_the_shared_file), hash_after(NULL));
}

typedef struct saved_agent {
    meadow_id owner;
    char bytes[1024];
    size_t length;
} saved_agent;

static bool append(void *context, const void *bytes, size_t size)
{
    saved_agent *saved = context;
    assert_true(saved->length + size <= sizeof saved->bytes);
    memcpy(saved->bytes + saved->length, bytes, size);
    saved->length += size;
    return true;
}

static void *attach(void *context, brm_agent agent, uint64_t id)
{
    (void)id;
    expect(meadow_attach(stage, ((saved_agent *)context)->owner, agent));
    return NULL;
}

// Takes its agent away for a second, as a hand-over between machines would.
static void save_and_restore(meadow_id id)
{
    saved_agent saved = {.owner = id};
    brm_save_def save = {.size = sizeof save, .write = append, .context = &saved};
    expect(brm_save_agent(meadow_world(stage), look(id).agent, &save) == BRM_OK);
    meadow_attach(stage, id, (brm_agent){0});
    expect_throughout(1, !is(id, MEADOW_MOVING) && !look(id).deed[0]);
    brm_restore_def restore = {.size = sizeof restore,
                               .bytes = saved.bytes,
                               .length = saved.length,
                               .attach = attach,
                               .context = &saved};
    expect(brm_restore_agent(meadow_world(stage), &restore, &(brm_agent){0}) == BRM_OK);
}

SCENARIO(a_restored_rabbit_goes_on_to_the_carrot_that_it_had_chosen)
{
    stage_open_field(seed);
    meadow_id rabbit = spawn(MEADOW_RABBIT, at(32, 20), 0);
    meadow_id chosen = spawn(MEADOW_CARROT, around(rabbit, 4, seed), 0);
    // Some seeds catch it walking, and some eating.
    run_for(0.2 * (double)seed);
    meadow_id closer = spawn(MEADOW_CARROT, look(rabbit).position, 0);
    save_and_restore(rabbit);
    expect_within(5, is(chosen, MEADOW_SPENT));
    expect(!is(closer, MEADOW_SPENT));
}

SCENARIO(a_restored_pig_goes_on_with_its_next_chop)
{
    stage_open_field(seed);
    meadow_id tree = spawn(MEADOW_TREE, at(32, 20), 0);
    meadow_id pig = spawn(MEADOW_PIG, around(tree, 3, seed), 0);
    expect_within(6, tally(MEADOW_CHOPPED) == 3);
    run_for(0.5);
    save_and_restore(pig);
    // A fresh pig would take 0.4 s, and this one has 0.5 s of a swing left.
    expect_throughout(0.45, tally(MEADOW_CHOPPED) == 3);
    expect_within(0.3, tally(MEADOW_CHOPPED) == 4);
}
