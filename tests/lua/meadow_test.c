// The meadow's two mods, and mods that go wrong.
#include "meadow/rabbit_scenarios.h"

#include <mods.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define MODS "../../examples/meadow/mods/"

typedef struct modded {
    const char *path;
    meadow_mods *mods;
    int errors;
    char told[2048];
    int rabbits_in_lua;
} modded;

static void tell(void *context, bool is_error, const char *text)
{
    modded *game = context;
    game->errors += is_error;
    size_t used = strlen(game->told);
    snprintf(game->told + used, sizeof game->told - used, "%s\n", text);
}

static bool prepare(void *context, meadow *m)
{
    modded *game = context;
    game->mods = meadow_mods_open(m, 1, tell, game);
    bool is_loaded = game->mods && meadow_mods_load(game->mods, game->path);
    game->rabbits_in_lua += meadow_species_of(m, MEADOW_RABBIT)->make_agent != NULL;
    return is_loaded;
}

static void destroyed(void *context)
{
    meadow_mods_close(((modded *)context)->mods);
}

static meadow *open_meadow(modded *game, uint64_t seed)
{
    meadow_def def = {.seed = seed, .scenario = "empty", .prepare = prepare, .context = game};
    meadow *m = NULL;
    meadow_create(&def, &m);
    return m;
}

static void step(meadow *m, modded *game)
{
    assert_int_equal(meadow_step(m), BRM_OK);
    meadow_mods_flush(game->mods);
}

static void the_fox_creeps_freezes_and_pounces(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        modded game = {.path = MODS "fox.lua"};
        meadow *m = open_meadow(&game, seed);
        assert_non_null(m);
        meadow_id rabbit = meadow_spawn(m, MEADOW_RABBIT, (brm_vec3){30, 0, 20}, 0);
        meadow_id fox = meadow_spawn(m, MEADOW_BUILT_IN_KINDS, (brm_vec3){18, 0, 20}, 0);
        meadow_steer(m, rabbit, (brm_vec3){0, 0, 0}, false);
        char gaits[16] = "";
        size_t count = 0;
        meadow_view view = {0};
        for (int i = 0; i < 10 * MEADOW_STEPS_PER_SECOND && view.position.x < 29; i++) {
            step(m, &game);
            assert_true(meadow_look(m, fox, &view));
            char gait = "swr"[!!(view.flags & MEADOW_MOVING) + !!(view.flags & MEADOW_RUNNING)];
            if ((count == 0 || gaits[count - 1] != gait) && count + 1 < sizeof gaits) {
                gaits[count++] = gait;
            }
        }
        assert_non_null(strstr(gaits, "wsws"));
        assert_int_equal(gaits[count - 1], 'r');
        assert_true(view.position.x >= 29 && fabsf(view.position.z - 20) < 1);
        assert_string_equal(view.speech, "Yip!");
        meadow_destroy(m);
        destroyed(&game);
        assert_string_equal(game.told, "");
    }
}

static void a_behaviour_built_while_running_drives_the_games_body(void **state)
{
    (void)state;
    modded game = {.path = "data/planning_mod.lua"};
    meadow *m = open_meadow(&game, 1);
    assert_non_null(m);
    meadow_spawn(m, MEADOW_CARROT, (brm_vec3){14, 0, 9}, 0);
    meadow_id rabbit = meadow_spawn(m, MEADOW_RABBIT, (brm_vec3){9, 0, 9}, 0);
    meadow_view view = {.speech = ""};
    for (int i = 0; i < 20 * MEADOW_STEPS_PER_SECOND && view.speech[0] == 0; i++) {
        step(m, &game);
        assert_true(meadow_look(m, rabbit, &view));
    }
    assert_string_equal(view.speech, "Full");
    assert_true(view.position.x > 13);
    meadow_destroy(m);
    destroyed(&game);
    assert_string_equal(game.told, "");
}

static void a_mod_that_cannot_load_says_why(void **state)
{
    (void)state;
    modded game = {.path = "data/missing.lua"};
    assert_null(open_meadow(&game, 1));
    destroyed(&game);
    assert_non_null(strstr(game.told, "cannot open data/missing.lua"));
}

static void a_careless_mod_is_told_and_the_meadow_goes_on(void **state)
{
    (void)state;
    modded game = {.path = "data/careless_mod.lua"};
    meadow *m = open_meadow(&game, 1);
    assert_non_null(m);
    meadow_id pig = meadow_spawn(m, MEADOW_PIG, (brm_vec3){9, 0, 9}, 0);
    assert_int_not_equal(meadow_spawn(m, MEADOW_HOUND, (brm_vec3){20, 0, 9}, 0), 0);
    step(m, &game);
    step(m, &game);
    meadow_remove(m, pig);
    step(m, &game);
    meadow_destroy(m);
    destroyed(&game);
    assert_non_null(strstr(game.told, "no brain today"));
    assert_non_null(strstr(game.told, "spawn from meadow.on_start"));
    assert_non_null(strstr(game.told, "only a creature's own brain"));
    assert_non_null(strstr(game.told, "spawned true"));
    assert_int_equal(game.errors, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fox_creeps_freezes_and_pounces),
        cmocka_unit_test(a_behaviour_built_while_running_drives_the_games_body),
        cmocka_unit_test(a_mod_that_cannot_load_says_why),
        cmocka_unit_test(a_careless_mod_is_told_and_the_meadow_goes_on),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    static modded rabbit = {.path = MODS "rabbit.lua"};
    failed += run_rabbit_scenarios(&(rabbit_mod){prepare, destroyed, &rabbit});
    fputs(rabbit.told, stderr);
    return failed > 0 || rabbit.errors > 0 || rabbit.rabbits_in_lua == 0;
}
