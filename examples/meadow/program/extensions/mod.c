// --mod FILE.lua
#include "extension.h"

#include <mods.h>

#include <stdio.h>
#include <string.h>

enum {
    MAX_MODS = 32,
};

static const char *paths[MAX_MODS];
static int path_count;
static meadow_mods *mods;
static bool has_started;

static const char *take_path(void *target, const char *value)
{
    (void)target;
    if (path_count == MAX_MODS) {
        return "at most 32 mods can be loaded";
    }
    paths[path_count++] = value;
    return NULL;
}

// While the map is up, the story log is the only place that can be read.
static void tell(void *context, bool is_error, const char *text)
{
    meadow_run *run = context;
    if (!has_started || (is_error && !run->on_terminal)) {
        fprintf(stderr, "meadow: %s\n", text);
        return;
    }
    while (*text) {
        size_t length = strcspn(text, "\n");
        char line[256];
        snprintf(line, sizeof line, "%.*s", (int)(length < sizeof line ? length : sizeof line),
                 text);
        run->note(run, line);
        text += length + (text[length] != '\0');
    }
}

static bool prepare(meadow_run *run)
{
    if (path_count == 0) {
        return true;
    }
    if (run->def.jobs.run) {
        fprintf(stderr, "meadow: --mod needs one thread, as Lua does; leave out --threads\n");
        return false;
    }
    mods = meadow_mods_open(run->meadow, run->def.seed, tell, run);
    bool is_loaded = mods != NULL;
    for (int i = 0; is_loaded && i < path_count; i++) {
        is_loaded = meadow_mods_load(mods, paths[i]);
    }
    return is_loaded;
}

static bool start(meadow_run *run)
{
    (void)run;
    return !mods || meadow_mods_start(mods);
}

static bool flush(meadow_run *run)
{
    (void)run;
    has_started = true;
    if (mods) {
        meadow_mods_flush(mods);
    }
    return true;
}

static void finish(meadow_run *run)
{
    (void)run;
    has_started = false;
}

static void clean_up(void)
{
    meadow_mods_close(mods);
}

static const flag flags[] = {
    {"mod", "FILE", "load a Lua mod; may be given more than once", take_path, NULL},
    {0},
};

const meadow_extension mod_extension = {
    .flags = flags,
    .prepare = prepare,
    .start = start,
    .poll = flush,
    .finish = finish,
    .clean_up = clean_up,
};
