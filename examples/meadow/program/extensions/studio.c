// --studio: serves Bramble Studio while the meadow runs.
#include <scene.h>
#include <stdio.h>

#include "extension.h"

static bool is_wanted;
static meadow_scene scene;
static brm_debug *debug;
static bool is_held;

static bool configure(meadow_run *run)
{
    if (is_wanted) {
        run->real_time = true;
        run->seconds = run->has_seconds ? run->seconds : -1;
    }
    return true;
}

static bool start(meadow_run *run)
{
    if (!is_wanted) {
        return true;
    }
    brm_debug_def def = meadow_scene_open(&scene, run->meadow, run->player, run->brains);
    brm_result result = brm_debug_start(&def, &debug);
    if (result != BRM_OK) {
        fprintf(stderr, "meadow: cannot serve Studio: %s\n", brm_result_name(result));
        return false;
    }
    puts(brm_debug_url(debug));
    fflush(stdout);
    if (run->on_terminal) {
        run->note(run, brm_debug_url(debug));
    }
    return true;
}

// The terminal has a pause key too, so only a change is passed on.
static bool poll(meadow_run *run)
{
    if (brm_debug_poll(debug) == is_held) {
        is_held = !is_held;
        run->is_paused = is_held;
    }
    return true;
}

static void hear(meadow_run *run, const meadow_story *story)
{
    (void)run;
    if (debug != NULL) {
        meadow_scene_hear(&scene, story);
    }
}

static void finish(meadow_run *run)
{
    (void)run;
    brm_debug_stop(debug);
    debug = NULL;
}

const meadow_extension studio_extension = {
    .flags = (const flag[]){{"studio", NULL, "serve Bramble Studio, and print its address",
                             take_switch, &is_wanted},
                            {0}},
    .configure = configure,
    .start = start,
    .poll = poll,
    .story = hear,
    .finish = finish,
};
