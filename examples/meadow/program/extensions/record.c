// --record: keeps the recent past of a few creatures of each kind, for `bramble why`.
#include <bramble/record.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "extension.h"

enum {
    RECORDED_OF_EACH_KIND = 4
};

static const char *path;
static FILE *file;
// `file` is the draft, which takes the target's place once it is whole. A device has no draft.
static char target[PATH_MAX], draft[PATH_MAX + sizeof ".new"];
static brm_recorder *recorder;

// "rabbit", "rabbit2" and so on: names that need no quotes on a command line.
static bool record_creatures(meadow *m)
{
    unsigned counts[MEADOW_MAX_KINDS] = {0};
    meadow_view view;
    for (meadow_id id = 0; (id = meadow_next(m, id)) != 0 && meadow_look(m, id, &view);) {
        if (view.agent.generation == 0 || ++counts[view.kind] > RECORDED_OF_EACH_KIND) {
            continue;
        }
        char name[64];
        snprintf(name, sizeof name, "%s%.0u", meadow_species_of(m, view.kind)->name,
                 counts[view.kind] > 1 ? counts[view.kind] : 0);
        if (brm_record(recorder, view.agent, name) != BRM_OK) {
            return false;
        }
    }
    return true;
}

// A slip of the hand must not replace a brain.
static bool is_other_file(void)
{
    static const char mark[] = "\x89"
                               "BRMREC\n";
    char head[sizeof mark - 1];
    struct stat old;
    FILE *reader = stat(path, &old) == 0 && S_ISREG(old.st_mode) ? fopen(path, "rb") : NULL;
    if (reader == NULL) {
        return false;
    }
    size_t size = fread(head, 1, sizeof head, reader);
    fclose(reader);
    return memcmp(head, mark, size) != 0;
}

static FILE *open_output(void)
{
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) {
        return fopen(path, "wb");
    }
    if (realpath(path, target) == NULL) {
        snprintf(target, sizeof target, "%s", path);
    }
    snprintf(draft, sizeof draft, "%s.new", target);
    return fopen(draft, "wb");
}

static bool start(meadow_run *run)
{
    if (path == NULL) {
        return true;
    }
    if (is_other_file()) {
        fprintf(stderr, "meadow: %s is not a recording: name another file, or delete it\n", path);
        return false;
    }
    // Opened now, so that a bad path is found before the run; an old recording stays until the end.
    if ((file = open_output()) == NULL) {
        fprintf(stderr, "meadow: cannot write %s: %s\n", path, strerror(errno));
        return false;
    }
    if (brm_recorder_create(meadow_world(run->meadow), NULL, &recorder) != BRM_OK ||
        !record_creatures(run->meadow)) {
        fputs("meadow: out of memory for the recording\n", stderr);
        return false;
    }
    return true;
}

static bool write_file(void *context, const void *bytes, size_t size)
{
    (void)context;
    return fwrite(bytes, 1, size, file) == size;
}

static void finish(meadow_run *run)
{
    if (file == NULL) {
        return;
    }
    bool is_saved = brm_recorder_save(recorder, (brm_agent){0}, write_file, NULL) == BRM_OK;
    is_saved = fclose(file) == 0 && is_saved && (!*draft || rename(draft, target) == 0);
    if (!is_saved) {
        fprintf(stderr, "meadow: cannot write %s: %s\n", path, strerror(errno));
        remove(draft);
        run->has_failed = true;
    }
    brm_recorder_destroy(recorder);
}

static const flag flags[] = {
    {"record", "FILE", "save a recording of a few of each kind, for `bramble why`", take_text,
     &path},
    {0},
};

const meadow_extension record_extension = {.flags = flags, .start = start, .finish = finish};
