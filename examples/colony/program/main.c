// The colony program: sets a run up, keeps its time, and tells its story.
#include <flags.h>
#include <frame_clock.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

#define PIPED_SECONDS (2 * COLONY_DAY_SECONDS)

// Returns the program's exit status, or -1 to go on.
static int read_flags(session *s, int argc, char **argv)
{
    const flag flags[] = {
        {"seed", "N", "another seed tells another story (default 1)", take_seed, &s->def.seed},
        {"seconds", "N", "game time to run for (default: 240 when piped, else no end)",
         take_seconds, &s->seconds},
        {"brains", "FOLDER", "use the .brain files there, and reload them when saved", take_text,
         &s->brains},
        {"load", "FILE", "go on from a save", take_text, &s->load_path},
        {"save", "FILE", "save the colony when the run ends", take_text, &s->save_path},
        {"real-time", NULL, "keep to the wall clock even when piped", take_switch, &s->real_time},
        {"studio", NULL, "serve Bramble Studio, and print its address", take_switch,
         &s->wants_studio},
        {0},
    };
    flag_table table = {
        .program = "colony",
        .summary = "Colonists who choose their own jobs, and raiders who hunt them. On a terminal "
                   "it is a\n"
                   "live map; when piped, it runs at full speed and prints the story.",
    };
    flags_add(&table, flags);
    return flags_read(&table, argc, argv);
}

static void hear_story(void *context, const colony *c, const colony_story *story)
{
    static const journal_tone tones[COLONY_VERB_COUNT] = {
        [COLONY_DAWNED] = TONE_SKY,       [COLONY_NIGHT_FELL] = TONE_SKY,
        [COLONY_RAID_CAME] = TONE_DANGER, [COLONY_HIT] = TONE_DANGER,
        [COLONY_FELL] = TONE_DANGER,      [COLONY_STOLE] = TONE_DANGER,
        [COLONY_STARVES] = TONE_DANGER};
    char text[JOURNAL_LINE_SIZE];
    // A load of two is stored in one go.
    static char latest[JOURNAL_LINE_SIZE];
    static brm_time latest_time;
    if (colony_tell(c, story, text, sizeof text) &&
        (colony_now(c) != latest_time || strcmp(text, latest) != 0)) {
        memcpy(latest, text, sizeof text);
        latest_time = colony_now(c);
        journal_add_at(&((session *)context)->log, colony_now(c), tones[story->verb], text);
    }
}

static void hear_entry(void *context, const brm_log_entry *entry)
{
    session *s = context;
    const colony_thing *person = brm_get_user(colony_world(s->colony), entry->agent);
    journal_add_entry(&s->log, colony_now(s->colony), person ? colony_name(person) : "colony",
                      entry);
}

static void hear_diagnostic(void *s, const brm_diagnostic *diagnostic)
{
    journal_add_diagnostic(&((session *)s)->log, diagnostic);
}

static void hear_reset(void *context, const brm_reset *reset)
{
    session *s = context;
    brain_folder_note_reset(&s->folder, reset);
    if (!s->log.is_reloading) {
        char line[JOURNAL_LINE_SIZE];
        snprintf(line, sizeof line, "%s was not kept: %s", reset->what, reset->why);
        journal_add(&s->log, TONE_NOTE, line);
    }
}

static const brm_source *brain_at(void *c, uint32_t index)
{
    return colony_brain_at(c, index);
}

static brm_result reload(void *context, const brm_source *files, uint32_t count)
{
    return colony_reload(context, files, count);
}

// A mistake in the default folder only shows in the story.
static bool prepare(void *context, colony *c)
{
    session *s = context;
    s->folder.game = c;
    return !s->folder.path || brain_folder_sync(&s->folder) || !s->brains;
}

static bool play(session *s)
{
    // Half a step, because game time is rounded down to microseconds.
    double end = (double)colony_now(s->colony) / BRM_SECOND + s->seconds - FRAME_SECONDS / 2;
    double due = wall_clock();
    double next_poll = due;
    s->folder.tells_of_reloads = true;
    while (!s->is_over && !should_stop()) {
        if (s->folder.path && wall_clock() >= next_poll) {
            next_poll = wall_clock() + POLL_SECONDS;
            brain_folder_sync(&s->folder);
        }
        for (int i = 0; i < s->speed; i++) {
            s->is_over |= s->seconds >= 0 && (double)colony_now(s->colony) / BRM_SECOND > end;
            if (studio_poll() && !s->is_paused && !s->is_over && colony_step(s->colony) != BRM_OK) {
                return false;
            }
        }
        if (s->screen) {
            terminal_read_keys(s);
            terminal_draw(s);
        }
        due = s->real_time ? wait_for_frame(due) : due;
    }
    return true;
}

static void print_summary(colony *c)
{
    static const struct {
        const char *label;
        colony_verb verb;
        colony_work work;
    } rows[] = {
        {"harvests", COLONY_FINISHED, COLONY_HARVEST},
        {"meals cooked", COLONY_FINISHED, COLONY_COOK},
        {"things stored", COLONY_STORED, COLONY_NO_WORK},
        {"things built", COLONY_FINISHED, COLONY_BUILD},
        {"raids", COLONY_RAID_CAME, COLONY_NO_WORK},
        {"blows struck", COLONY_HIT, COLONY_NO_WORK},
        {"things stolen", COLONY_STOLE, COLONY_NO_WORK},
    };
    printf("\nAfter %.1f s:\n", (double)colony_now(c) / BRM_SECOND);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        printf("  %-16s %u\n", rows[i].label, colony_tally(c, rows[i].verb, rows[i].work));
    }
    printf("hash %016" PRIx64 "\n", colony_hash(c));
}

static bool run(session *s)
{
    if ((s->load_path && !read_save_file(s)) || (s->save_path && !may_write_save_file(s))) {
        return false;
    }
    if (colony_create(&s->def, &s->colony) != BRM_OK) {
        fprintf(stderr, "colony: cannot %s %s: %s\n", s->load_path ? "load" : "found",
                s->load_path ? s->load_path : "a colony", colony_last_error(s->colony));
        return false;
    }
    if (s->wants_studio && !studio_start(s)) {
        return false;
    }
    // A terminal of no known type gets the story as a pipe would.
    s->screen = s->log.is_quiet ? ink_open() : NULL;
    s->log.is_quiet = s->log.is_on_screen = s->screen != NULL;
    bool is_played = play(s);
    ink_close(s->screen);
    studio_stop();
    if (!is_played) {
        fprintf(stderr, "colony: %s\n", colony_last_error(s->colony));
        return false;
    }
    bool is_saved = !s->save_path || write_save_file(s);
    print_summary(s->colony);
    return is_saved;
}

int main(int argc, char **argv)
{
    static session s;
    bool on_terminal = isatty(STDOUT_FILENO);
    s = (session){
        .def = {.seed = 1,
                .prepare = prepare,
                .story = hear_story,
                .log = hear_entry,
                .report = hear_diagnostic,
                .reset = hear_reset,
                .context = &s},
        .seconds = -1,
        .real_time = on_terminal,
        .folder = {.path = on_terminal && access(COLONY_BRAINS, R_OK) == 0 ? COLONY_BRAINS : NULL,
                   .title = "colony",
                   .log = &s.log,
                   .brain_at = brain_at,
                   .reload = reload},
        .log.is_quiet = on_terminal,
        .speed = 1,
    };
    int status = read_flags(&s, argc, argv);
    if (status < 0) {
        s.seconds = s.seconds >= 0 || on_terminal || s.wants_studio ? s.seconds : PIPED_SECONDS;
        s.real_time |= s.wants_studio;
        s.folder.path = s.brains ? s.brains : s.folder.path;
        catch_interrupts();
        status = run(&s) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    colony_destroy(s.colony);
    free((void *)s.def.save);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("colony: cannot write the story\n", stderr);
        return EXIT_FAILURE;
    }
    return status;
}
