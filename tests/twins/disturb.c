#include "disturb.h"

#include <stdio.h>
#include <stdlib.h>

#include "snapshot/saved.h"
#include "support/test.h"

static void show_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    text_add(context, "%s", diagnostic->text);
}

brm_program *compile_source(const char *source)
{
    text problems = {0};
    const brm_compile_def def = {.size = sizeof def,
                                 .source = {"twin.brain", source, 0},
                                 .report = show_diagnostic,
                                 .context = &problems};
    brm_program *program;
    if (brm_compile(&def, &program) != BRM_OK) {
        fail_msg("%s", text_of(&problems));
    }
    text_free(&problems);
    return program;
}

static void run_backwards(void *context, void (*job)(void *, uint32_t), void *data, uint32_t count)
{
    (void)context;
    while (count) {
        job(data, --count);
    }
}

void open_disturbed_world(disturber *self)
{
    static const char *const names[] = {"no threads", "jobs run backwards", "a pool", "a pool"};
    const brm_jobs jobs[] = {
        {0}, {run_backwards, NULL, 5}, brm_pool_jobs(self->pool), brm_pool_jobs(self->pool)};
    int choice = roll(&self->luck, COUNT(jobs));
    text_add(&self->history, " (%s)", names[choice]);
    open_world(self->game, self->program, jobs[choice]);
    if (self->code) {
        MUST(self->game, brm_use_compiled(self->game->world, self->code));
    }
    self->observer.id = 0;
    self->ghost_count = 0;
}

static void close_world(disturber *self)
{
    brm_checkpoint_destroy(self->checkpoint);
    self->checkpoint = NULL;
    brm_world_destroy(self->game->world);
}

void close_disturber(disturber *self)
{
    close_world(self);
    brm_program_destroy(self->program);
    text_free(&self->history);
}

// Enough for the next step to free those that nothing holds.
static void waste_strings(const game *game)
{
    char word[2048];
    for (int i = 0; i < 200; i++) {
        snprintf(word, sizeof word, "%*d", (int)sizeof word - 2, i);
        MUST(game, brm_set(game->world, game->progress.clerk, brm_find_var(game->world, "word"),
                           brm_string(word)));
    }
}

static void play_ahead(disturber *self)
{
    for (int steps = 1 + roll(&self->luck, 3); steps > 0; steps--) {
        const brm_budget_def budget = {sizeof budget, 1 + self->game->crowd / 3};
        give_inputs(self->game, &self->luck);
        if (steps == 1 && one_in(&self->luck, 3)) {
            waste_strings(self->game);
        }
        brm_time frame = pick_frame(self->game, &self->luck);
        take_step(self->game, frame, one_in(&self->luck, 4) ? &budget : NULL);
    }
}

static saved save(const game *game)
{
    saved snapshot = {0};
    const brm_save_def def = saving_to(&snapshot);
    MUST(game, brm_save_world(game->world, &def));
    return snapshot;
}

static void refuse_reset(void *context, const brm_reset *reset)
{
    (void)context;
    fail_msg("agent %u lost %s: %s", reset->agent.index, reset->what, reset->why);
}

static void *attach(void *game, brm_agent agent, uint64_t id)
{
    (void)agent;
    (void)id;
    return game;
}

// The game is loaded first, so any mark that the load leaves on it shows.
static void load(disturber *self, saved snapshot, const progress *then, bool follows_world)
{
    game *game = self->game;
    brm_restore_def def = restoring(snapshot);
    def.attach = attach;
    def.reset = refuse_reset;
    def.context = game;
    game->progress = *then;
    if (follows_world) {
        game->epoch = brm_now(game->world) - then->now;
        self->clock_moved_at = then->step + 1;
        text_add(&self->history, " (on the world's clock)");
    }
    MUST(game, brm_restore_world(game->world, &def));
    free(snapshot.bytes);
}

static void load_into_itself(disturber *self, const progress *then)
{
    load(self, save(self->game), then, false);
}

static void load_into_a_new_world(disturber *self, const progress *then)
{
    static const brm_time leaps[] = {LONG_WHILE + 1, (brm_time)1 << 50};
    saved snapshot = save(self->game);
    close_world(self);
    open_disturbed_world(self);
    // Until a step has shown which clock the game took, a save has the time of the one it loaded.
    bool is_stepped = self->clock_moved_at == then->step + 1 || one_in(&self->luck, 3);
    if (is_stepped) {
        MUST(self->game,
             brm_step(self->game->world, self->game->epoch + then->now + PICK(&self->luck, leaps)));
    }
    load(self, snapshot, then, is_stepped);
}

static void note_ghosts(disturber *self, const progress *then)
{
    const progress *now = &self->game->progress;
    for (uint32_t i = 0; i < now->index_count && self->ghost_count < MAX_GHOSTS; i++) {
        const creature *ahead = &now->creatures[i];
        if (ahead->handle.generation != then->creatures[i].handle.generation) {
            self->ghosts[self->ghost_count++] = (brm_ticket){ahead->handle, 0};
        } else if (ahead->ticket.serial != then->creatures[i].ticket.serial) {
            self->ghosts[self->ghost_count++] = ahead->ticket;
        }
    }
}

void expect_ghosts_to_stay_dead(const disturber *self)
{
    brm_world *world = self->game->world;
    for (const brm_ticket *ghost = self->ghosts; ghost < self->ghosts + self->ghost_count;
         ghost++) {
        if (ghost->serial ? brm_finish(world, *ghost, BRM_FAILURE) != BRM_ERROR_STALE
                          : brm_is_alive(world, ghost->agent)) {
            fail_msg("an abandoned %s of agent %u is live", ghost->serial ? "ticket" : "handle",
                     ghost->agent.index);
        }
    }
}

static void load_after_playing_ahead(disturber *self, const progress *then)
{
    saved snapshot = save(self->game);
    play_ahead(self);
    if (!self->game->is_regular || then->step == 0) {
        take_step(self->game, LONG_WHILE, NULL);
    }
    note_ghosts(self, then);
    load(self, snapshot, then, self->clock_moved_at == then->step + 1 || one_in(&self->luck, 2));
}

static void roll_back(disturber *self, const progress *then)
{
    game *game = self->game;
    MUST(game, brm_checkpoint_take(game->world, &self->checkpoint));
    play_ahead(self);
    game->progress = *then;
    MUST(game, brm_checkpoint_restore(game->world, self->checkpoint));
}

static void reload(disturber *self, const progress *then)
{
    (void)then;
    brm_program *again = compile_source(self->source);
    MUST(self->game, brm_reload(self->game->world, self->program, again, refuse_reset, NULL));
    brm_program_destroy(self->program);
    self->program = again;
}

static void ignore_notice(void *context, const brm_notice *notice)
{
    (void)context;
    (void)notice;
}

static void change_watching(disturber *self, const progress *then)
{
    (void)then;
    game *game = self->game;
    brm_world *world = game->world;
    if (self->observer.id && one_in(&self->luck, 4)) {
        MUST(game, brm_observer_remove(world, self->observer));
        self->observer.id = 0;
        return;
    }
    if (!self->observer.id) {
        MUST(game, brm_observer_add(world, ignore_notice, NULL, &self->observer));
    }
    int rarity = 1 + roll(&self->luck, 6);
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        MUST(game, brm_watch(world, self->observer, agent, one_in(&self->luck, rarity)));
    }
}

void disturb(disturber *self)
{
    static const struct {
        const char *name;
        void (*run)(disturber *self, const progress *then);
    } ways[] = {
        {"load into itself", load_into_itself},
        {"load into a new world", load_into_a_new_world},
        {"load after playing ahead", load_after_playing_ahead},
        {"roll back", roll_back},
        {"reload", reload},
        {"change watching", change_watching},
    };
    const progress then = self->game->progress;
    int way = roll(&self->luck, COUNT(ways));
    text_add(&self->history, "\nbefore step %d: %s", then.step, ways[way].name);
    ways[way].run(self, &then);
}
