// The meadow program: sets a run up, and keeps its time.
#include <bramble/pool.h>
#include <frame_clock.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "session.h"

#define PIPED_SECONDS 120

// Calls one hook of each extension, until one fails.
#define ASK_EXTENSIONS(run, hook) ask_extensions(run, offsetof(meadow_extension, hook))
static bool ask_extensions(meadow_run *run, size_t offset)
{
    for (size_t i = 0; meadow_extensions[i]; i++) {
        bool (*const *hook)(meadow_run *) =
            (const void *)((const char *)meadow_extensions[i] + offset);
        if (*hook && !(*hook)(run)) {
            return false;
        }
    }
    return true;
}

static void note(meadow_run *run, const char *line)
{
    journal_add(&((session *)run)->log, TONE_NOTE, line);
    fflush(stdout);
}

static void count_reset(void *context, const brm_reset *reset)
{
    brain_folder_note_reset(&((session *)context)->folder, reset);
}

static const brm_source *brain_at(void *m, uint32_t index)
{
    return meadow_brain_at(m, index);
}

static brm_result reload(void *m, const brm_source *files, uint32_t count)
{
    return meadow_reload(m, files, count);
}

static bool sync_brains(session *s)
{
    s->folder.path = s->run.brains;
    s->folder.game = s->run.meadow;
    s->folder.tells_of_reloads = s->has_begun;
    return brain_folder_sync(&s->folder);
}

static bool allow(void *context, meadow *m, meadow_id actor, const char *deed, meadow_id target)
{
    (void)m;
    for (size_t i = 0; meadow_extensions[i]; i++) {
        if (meadow_extensions[i]->allow &&
            !meadow_extensions[i]->allow(context, actor, deed, target)) {
            return false;
        }
    }
    return true;
}

// A mistake in the default folder only shows in the story log.
static bool prepare(void *context, meadow *m)
{
    session *s = context;
    s->run.meadow = m;
    return ASK_EXTENSIONS(&s->run, prepare) && (!s->has_brains || sync_brains(s));
}

static bool is_over(const session *s)
{
    // Half a step, because game time is rounded down to microseconds.
    double next_step = (double)meadow_now(s->run.meadow) / BRM_SECOND + FRAME_SECONDS / 2;
    return s->run.is_over || should_stop() || (s->run.seconds >= 0 && next_step > s->run.seconds);
}

static bool step(session *s)
{
    if (!ASK_EXTENSIONS(&s->run, poll)) {
        return false;
    }
    if (s->run.is_paused || s->run.is_over) {
        return true;
    }
    double began = wall_clock();
    if (meadow_think(s->run.meadow) != BRM_OK) {
        journal_add(&s->log, TONE_ERROR, brm_last_error(meadow_world(s->run.meadow)));
        return false;
    }
    double thought = wall_clock();
    meadow_advance(s->run.meadow);
    s->thinking_seconds += thought - began;
    s->world_seconds += wall_clock() - thought;
    return true;
}

static bool play(session *s)
{
    double due = wall_clock();
    double next_poll = due;
    while (!is_over(s)) {
        if (s->run.brains && wall_clock() >= next_poll) {
            next_poll = wall_clock() + POLL_SECONDS;
            sync_brains(s);
        }
        for (int i = 0;
             i < s->speed && !is_over(s) && (i == 0 || wall_clock() < due + FRAME_SECONDS); i++) {
            if (!step(s)) {
                return false;
            }
        }
        if (s->screen) {
            terminal_read_keys(s);
            terminal_draw(s);
        }
        if (s->run.real_time || s->run.is_paused) {
            due = wait_for_frame(due);
        }
    }
    return true;
}

// A terminal of no known type gets the story as a pipe would.
static bool show(session *s)
{
    if (s->run.on_terminal && !terminal_open(s)) {
        s->run.on_terminal = s->log.is_quiet = false;
    }
    s->has_begun = true;
    narrate_story(s, s->run.meadow, &(meadow_story){.verb = MEADOW_SKY_CHANGED});
    bool is_played = play(s);
    const journal_line *last = s->screen ? journal_at(&s->log, 0) : NULL;
    terminal_close(s);
    if (is_played) {
        narrate_summary(s);
    } else if (last && last->tone >= TONE_NOTE) {
        fprintf(stderr, "%s\n", last->text);
    }
    return is_played;
}

static bool run_meadow(session *s)
{
    meadow *m;
    brm_result result = meadow_create(&s->run.def, &m);
    s->run.meadow = m;
    if (result != BRM_OK) {
        // A `prepare` that fails has said why.
        if (result != BRM_ERROR_ARGUMENT) {
            fprintf(stderr, "meadow: cannot make the meadow: %s\n", brm_result_name(result));
        }
        return false;
    }
    s->run.player = meadow_first(m, MEADOW_PLAYER);
    bool is_done = ASK_EXTENSIONS(&s->run, start) && show(s);
    for (size_t i = 0; meadow_extensions[i]; i++) {
        if (meadow_extensions[i]->finish) {
            meadow_extensions[i]->finish(&s->run);
        }
    }
    meadow_destroy(m);
    return is_done && !s->run.has_failed;
}

static bool run_on_threads(session *s)
{
    if (!s->run.has_seconds && !s->run.on_terminal) {
        s->run.seconds = PIPED_SECONDS;
    }
    if (s->run.on_terminal && !s->run.brains && access(MEADOW_BRAINS, R_OK) == 0) {
        s->run.brains = MEADOW_BRAINS;
    }
    brm_pool *pool = NULL;
    brm_pool_def def = {.size = sizeof def, .thread_count = s->threads};
    if (s->threads > 1 && brm_pool_create(&def, &pool) != BRM_OK) {
        fprintf(stderr, "meadow: cannot start %u threads\n", s->threads);
        return false;
    }
    s->run.def.jobs = brm_pool_jobs(pool);
    bool is_done = ASK_EXTENSIONS(&s->run, configure) && run_meadow(s);
    brm_pool_destroy(pool);
    return is_done;
}

int main(int argc, char **argv)
{
    static session s;
    bool on_terminal = isatty(STDOUT_FILENO);
    s = (session){
        .run = {.on_terminal = on_terminal, .real_time = on_terminal, .seconds = -1, .note = note},
        .scene_high = {MEADOW_PATCH_WIDTH, 0, MEADOW_PATCH_DEPTH},
        .speed = 1,
        .log.is_quiet = on_terminal,
        .folder = {.title = "meadow", .log = &s.log, .brain_at = brain_at, .reload = reload},
    };
    s.run.def = (meadow_def){
        .seed = 1,
        .prepare = prepare,
        .story = narrate_story,
        .allow = allow,
        .log = narrate_log_entry,
        .report = narrate_diagnostic,
        .reset = count_reset,
        .context = &s,
    };
    int status = options_read(&s, argc, argv);
    if (status < 0) {
        catch_interrupts();
        status = run_on_threads(&s) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    for (size_t i = 0; meadow_extensions[i]; i++) {
        if (meadow_extensions[i]->clean_up) {
            meadow_extensions[i]->clean_up();
        }
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("meadow: cannot write the story\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
}
