#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

void must_succeed(const brm_world *world, brm_result result)
{
    if (result != BRM_OK) {
        fprintf(stderr, "%s: %s\n", brm_result_name(result), brm_last_error(world));
        abort();
    }
}

brm_program *trial_compile(const random_brain *brain)
{
    text source = {0};
    random_brain_print(brain, &source);
    brm_compile_def def = {.size = sizeof def, .source = {"random.brain", text_of(&source), 0}};
    brm_program *program;
    must_succeed(NULL, brm_compile(&def, &program));
    text_free(&source);
    return program;
}

trial trial_create(uint64_t seed, unsigned features)
{
    random_brain *brain = random_brain_create(seed, features);
    return (trial){brain, game_script_create(seed, features), trial_compile(brain)};
}

void trial_free(trial *self)
{
    brm_program_destroy(self->program);
    free(self->script);
    free(self->brain);
}

brm_tree enter_world(random_game *game, const brm_program *program)
{
    brm_world_def def = game_world_def(game);
    brm_world *world;
    brm_tree tree;
    must_succeed(NULL, brm_world_create(&def, &world));
    game_bind(game, world);
    must_succeed(world, brm_load(world, program, "main", &tree));
    return tree;
}

void play_until(random_game *game, int step)
{
    while (game->step < step) {
        game_step(game);
    }
}

void begin_game(random_game *game, const trial *self, int step)
{
    game_open(game, self->script);
    game_spawn(game, enter_world(game, self->program));
    play_until(game, step);
}

void end_game(random_game *game)
{
    brm_world_destroy(game->world);
    game_close(game);
}

uint64_t hash_of(brm_world *world)
{
    uint64_t hash;
    must_succeed(world, brm_hash(world, &hash));
    return hash;
}

// The script's handles may mean nothing now, so everyone gets the same events.
static void play_blindly(random_game *game)
{
    brm_world *world = game->world;
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        must_succeed(world, brm_resume(world, agent));
    }
    int step = game->step;
    for (int i = 0; i < 12; i++, game->step++) {
        brm_event event = brm_find_event(world, event_shapes[i % EVENT_COUNT].name);
        brm_budget_def budget = {.size = sizeof budget, .max_agents = i % 4 == 1 ? 1 : 0};
        if (i % 3 == 2) {
            brm_result result = brm_post_all(world, event, NULL, 0);
            must_succeed(world, result == BRM_ERROR_LIMIT ? BRM_OK : result);
        }
        must_succeed(world,
                     brm_step_within(world, brm_now(world) + 100 * BRM_MILLISECOND, &budget));
    }
    game->step = step;
    for (int i = 0; i < MAX_AGENTS; i++) {
        text_clear(&game->agents[i].words);
    }
}

bool survives(random_game *game, saved snapshot)
{
    brm_world *world = game->world;
    uint64_t before = hash_of(world);
    brm_checkpoint *checkpoint = NULL;
    must_succeed(world, brm_checkpoint_take(world, &checkpoint));
    brm_restore_def def = restoring(snapshot);
    bool is_accepted =
        brm_restore_world(world, &def) == BRM_OK || brm_restore_agent(world, &def, NULL) == BRM_OK;
    if (is_accepted) {
        saved again = {0};
        brm_save_def save = saving_to(&again);
        must_succeed(world, brm_save_world(world, &save));
        def = restoring(again);
        must_succeed(world, brm_restore_world(world, &def));
        free(again.bytes);
        play_blindly(game);
        must_succeed(world, brm_checkpoint_restore(world, checkpoint));
    }
    brm_checkpoint_destroy(checkpoint);
    if (hash_of(world) != before) {
        fprintf(stderr, "the world has changed; last error: %s\n", brm_last_error(world));
        abort();
    }
    return is_accepted;
}
