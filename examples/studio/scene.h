// The meadow as Studio shows it: what a game adds to a brm_debug_def. The native program and the
// WebAssembly playground share it.
#ifndef MEADOW_SCENE_H
#define MEADOW_SCENE_H

#include <bramble/debug.h>
#include <meadow.h>

enum {
    SCENE_MAX_FILES = 64,
    SCENE_PATH_SIZE = 1024,
    SCENE_STORIES = 5,
    SCENE_STORY_SIZE = 160,
};

typedef struct meadow_scene {
    meadow *meadow;
    meadow_id player;
    brm_vec3 low, high; // what the browser last looked at: only stories from there are kept
    char stories[SCENE_STORIES][SCENE_STORY_SIZE];
    uint64_t story_count;
    brm_debug_file files[SCENE_MAX_FILES];
    char paths[SCENE_MAX_FILES][SCENE_PATH_SIZE];
} meadow_scene;

// Saves go to the files in `folder`, or stay in memory if it is NULL.
brm_debug_def meadow_scene_open(meadow_scene *scene, meadow *m, meadow_id player,
                                const char *folder);

void meadow_scene_hear(meadow_scene *scene, const meadow_story *story);

// Adds a line to the story.
void meadow_scene_say(meadow_scene *scene, const char *text);

#endif
