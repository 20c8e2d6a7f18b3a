// Random brains must trace the same on the engine, watched or not, as on the model.
//
// BRAMBLE_SEEDS sets how many each test tries, and BRAMBLE_FIRST_SEED where it starts.
// BRAMBLE_SHOW_CASES prints how often each case was reached.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"
#include "shrink.h"
#include "support/setting.h"
#include "support/test.h"

#define SHOWN_FAILURES 5

static uint64_t counts[CASE_COUNT];

typedef enum outcome {
    AGREES,
    DIFFERS,
    DOES_NOT_COMPILE,
    IS_TOO_LARGE, // calls that pass trees to calls can multiply past the limit on nodes
} outcome;

typedef struct errors {
    text *report;
    int count, of_size;
} errors;

static void note_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    errors *found = context;
    if (strstr(diagnostic->text, "error: ")) {
        found->count++;
        found->of_size += strstr(diagnostic->text, "with its subtrees expanded") != NULL;
        if (found->report) {
            text_add(found->report, "%s", diagnostic->text);
        }
    }
}

static void play_on_engine(const brm_program *program, random_game *game, bool watch)
{
    const brm_world_def def = game_world_def(game);
    brm_world *world;
    brm_tree tree;
    brm_observer observer;
    assert_int_equal(brm_world_create(&def, &world), BRM_OK);
    game_bind(game, world);
    assert_int_equal(brm_load(world, program, "main", &tree), BRM_OK);
    game_spawn(game, tree);
    for (int i = 0; watch && i < game->script->agent_count; i++) {
        assert_int_equal(brm_observer_add(world, NULL, NULL, &observer), BRM_OK);
        assert_int_equal(brm_watch(world, observer, game->agents[i].handle, true), BRM_OK);
    }
    while (game->step < game->script->step_count) {
        game_step(game);
    }
    brm_world_destroy(world);
}

// `got` may go on past the end of `want`.
static bool traces_agree(const char *want, const char *got, const char *who, text *report)
{
    size_t length = 0;
    for (; *want; want += length, got += length) {
        length = strcspn(want, "\n") + 1;
        if (strncmp(want, got, length) != 0) {
            break;
        }
    }
    if (*want && report) {
        text_add(report, "want %.*sgot  %.*s\nfrom the %s engine\n", (int)length, want,
                 (int)strcspn(got, "\n"), got, who);
    }
    return !*want;
}

static bool engine_agrees(const brm_program *program, const random_game *expected, bool watch,
                          text *report)
{
    random_game game;
    game_open(&game, expected->script);
    play_on_engine(program, &game, watch);
    bool agrees = traces_agree(text_of(&expected->trace), text_of(&game.trace),
                               watch ? "watched" : "unwatched", report);
    if (game_open_runs(&game) != 0 && report) {
        text_add(report, "%d more starts than stops\n", game_open_runs(&game));
    }
    agrees = agrees && game_open_runs(&game) == 0;
    game_close(&game);
    return agrees;
}

static outcome compare(const trial *trial, text *report)
{
    text source = {0};
    random_brain_print(&trial->brain, &source);
    if (report) {
        text_add(report, "%s", strchr(text_of(&source), '\n') + 1);
        game_script_print(&trial->script, text_of(&source), report);
    }
    errors found = {report};
    const brm_compile_def def = {.size = sizeof def,
                                 .source = {"random.brain", text_of(&source), 0},
                                 .report = note_diagnostic,
                                 .context = &found};
    brm_program *program;
    brm_result result = brm_compile(&def, &program);
    text_free(&source);
    if (result != BRM_OK) {
        return found.count > 0 && found.of_size == found.count ? IS_TOO_LARGE : DOES_NOT_COMPILE;
    }
    random_game expected;
    game_open(&expected, &trial->script);
    // The model makes no draws, so there the engine is held only to itself.
    bool has_model = !(trial->brain.features & WITH_DRAWS);
    if (has_model) {
        model_play(&trial->brain, &expected, counts);
    } else {
        play_on_engine(program, &expected, false);
    }
    bool agrees = (!has_model || engine_agrees(program, &expected, false, report)) &&
                  engine_agrees(program, &expected, true, report);
    game_close(&expected);
    brm_program_destroy(program);
    return agrees ? AGREES : DIFFERS;
}

static bool differs(const trial *candidate)
{
    return candidate->script.agent_count > 0 && candidate->script.step_count > 0 &&
           compare(candidate, NULL) == DIFFERS;
}

static bool passes(uint64_t seed, unsigned features)
{
    static trial trial;
    random_brain *brain = random_brain_create(seed * 256 + features, features);
    game_script *script = game_script_create(seed * 256 + features, features);
    for (uint64_t edit = 0; edit < seed % 3; edit++) {
        random_brain_edit(brain, seed + edit);
    }
    trial.brain = *brain;
    trial.script = *script;
    free(brain);
    free(script);
    outcome found = compare(&trial, NULL);
    if (found == DIFFERS) {
        shrink(&trial, differs);
    }
    bool has_passed = found == AGREES || found == IS_TOO_LARGE;
    if (!has_passed) {
        text report = {0};
        compare(&trial, &report);
        fprintf(stderr, "\nseed %llu:\n%s", (unsigned long long)seed, text_of(&report));
        text_free(&report);
    }
    return has_passed;
}

static void try_seeds(uint64_t usual_count, unsigned features)
{
    uint64_t first = setting_or("BRAMBLE_FIRST_SEED", 0);
    uint64_t count = setting_or("BRAMBLE_SEEDS", usual_count);
    int failures = 0;
    for (uint64_t i = 0; i < count && failures < SHOWN_FAILURES; i++) {
        failures += !passes(first + i, features);
    }
    assert_int_equal(failures, 0);
}

TEST(trees)
{
    try_seeds(1500, 0);
}

TEST(custom_nodes_and_tickets)
{
    try_seeds(400, WITH_CUSTOM);
}

TEST(agents_that_share)
{
    try_seeds(400, WITH_SHARING);
}

TEST(graphs)
{
    try_seeds(600, WITH_GRAPHS);
}

TEST(all_together)
{
    try_seeds(300, WITH_EVERYTHING & ~WITH_DRAWS);
}

#define CASE_NAME(name) #name,

static void try_seeds_and_reach(uint64_t usual_count, unsigned features, case_id first,
                                case_id last)
{
    static const char *const names[] = {EACH_CASE(CASE_NAME)};
    memset(counts, 0, sizeof counts);
    try_seeds(usual_count, features);
    int missed = 0;
    for (case_id i = first; i <= last; i++) {
        if (counts[i] == 0 || getenv("BRAMBLE_SHOW_CASES")) {
            print_message("%s was reached %llu times\n", names[i], (unsigned long long)counts[i]);
        }
        missed += counts[i] == 0;
    }
    assert_int_equal(missed, 0);
}

TEST(data)
{
    try_seeds_and_reach(500, WITH_DATA | WITH_SHARING, CASE_FULL_LIST, CASE_CLAIMED_BY_ANOTHER);
}

TEST(exits)
{
    try_seeds_and_reach(800, WITH_EXITS, CASE_SEQUENCE_RESUMED, CASE_EXIT_FOR_PARALLEL);
}

TEST(noticing)
{
    try_seeds_and_reach(400, WITH_NOTICING | WITH_CUSTOM, CASE_WITHIN_LINGERED,
                        CASE_TASK_RESTARTED);
}

TEST(reuse)
{
    try_seeds_and_reach(200, WITH_REUSE | WITH_NOTICING, CASE_TREE_FOLLOWED, CASE_SLOT_UNFILLED);
}

TEST(options)
{
    try_seeds_and_reach(1000, WITH_OPTIONS | WITH_CUSTOM, CASE_TASK_OVERLAPPED, CASE_RESULT_KEPT);
}

TEST(options_and_exits)
{
    try_seeds(200, WITH_OPTIONS | WITH_EXITS);
}

TEST(extras_all_together)
{
    try_seeds_and_reach(300, (WITH_EVERYTHING | WITH_EXTRAS) & ~WITH_DRAWS, CASE_STATE_LOCAL_READ,
                        CASE_EXIT_THROUGH_GRAPH);
}

TEST(watching_changes_no_draw)
{
    try_seeds(200, WITH_EVERYTHING | WITH_EXTRAS);
}

// Long runs found these. A change to the generator gives the seeds other brains.
TEST(rare_brains)
{
    assert_true(passes(22595, WITH_EXITS));
    assert_true(passes(73049, WITH_EXITS));
    assert_true(passes(77612, WITH_OPTIONS | WITH_EXITS));
    assert_true(passes(83740, WITH_OPTIONS | WITH_EXITS));
    assert_true(passes(43723, (WITH_EVERYTHING | WITH_EXTRAS) & ~WITH_DRAWS));
}
