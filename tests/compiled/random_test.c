// Random brains give the same trace, and the same hash after every step, compiled and interpreted.
#include <stdio.h>

#include "cli/brain.h"
#include "samples.h"
#include "support/random_game.h"
#include "support/test.h"

// A brain costs far more to compile than to play.
#define GAMES_FOR_EACH 40

static brm_tree begin(random_game *game, const game_script *script, const brm_program *program,
                      uint64_t seed, const brm_compiled *code)
{
    game_open(game, script);
    brm_world_def def = game_world_def(game);
    def.seed = seed;
    brm_world *world;
    brm_tree tree;
    assert_int_equal(brm_world_create(&def, &world), BRM_OK);
    game_bind(game, world);
    if (code) {
        assert_int_equal(brm_use_compiled(world, code), BRM_OK);
    }
    assert_int_equal(brm_load(world, program, "main", &tree), BRM_OK);
    game_spawn(game, tree);
    return tree;
}

static uint64_t step(random_game *game)
{
    uint64_t hash;
    game_step(game);
    assert_int_equal(brm_hash(game->world, &hash), BRM_OK);
    return hash;
}

// NULL, or what differs.
static const char *play(random_game *interpreted, random_game *compiled)
{
    const char *difference = NULL;
    while (!difference && compiled->step < compiled->script->step_count) {
        difference = step(interpreted) != step(compiled) ? "hashes" : NULL;
        if (strcmp(text_of(&interpreted->trace), text_of(&compiled->trace)) != 0) {
            difference = "traces";
        }
    }
    brm_world_destroy(interpreted->world);
    brm_world_destroy(compiled->world);
    return !difference && game_open_runs(compiled) != 0 ? "stops at the end" : difference;
}

static bool agrees(const char *source, const brm_program *program, uint64_t seed, uint64_t number)
{
    static random_game interpreted, compiled;
    uint64_t game_seed = seed * GAMES_FOR_EACH + number;
    game_script *script = game_script_create(game_seed, features_of(seed));
    brm_tree tree = begin(&interpreted, script, program, game_seed, NULL);
    assert_false(brm_is_compiled(interpreted.world, tree));
    tree = begin(&compiled, script, program, game_seed, code_for(source));
    assert_true(brm_is_compiled(compiled.world, tree));

    const char *difference = play(&interpreted, &compiled);
    if (difference) {
        text inputs = {0};
        game_script_print(script, source, &inputs);
        fprintf(stderr, "%s\n%s\ninterpreted:\n%s\ncompiled:\n%s\n", source, text_of(&inputs),
                text_of(&interpreted.trace), text_of(&compiled.trace));
        fprintf(stderr, "brain %d, game %d: the %s differ after step %d\n", (int)seed, (int)number,
                difference, compiled.step - 1);
        text_free(&inputs);
    }
    game_close(&interpreted);
    game_close(&compiled);
    free(script);
    return !difference;
}

TEST(a_compiled_brain_plays_as_an_interpreted_one_does)
{
    int failed = 0;
    for (uint64_t seed = 0; seed < COMPILED_SEEDS; seed++) {
        text source = {0};
        write_random_sample(seed, &source);
        brm_program *program = cli_compile_source((brm_source){"a.brain", source.bytes, 0}, false);
        assert_non_null(program);
        uint64_t number = 0;
        while (number < GAMES_FOR_EACH && agrees(source.bytes, program, seed, number)) {
            number++;
        }
        failed += number < GAMES_FOR_EACH;
        brm_program_destroy(program);
        text_free(&source);
    }
    assert_int_equal(failed, 0);
}
