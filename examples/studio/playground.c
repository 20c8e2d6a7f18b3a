// What the app calls in the WebAssembly build. An instance is opened once, and is never closed:
// the browser frees it whole.
#include <stdlib.h>
#include <string.h>

#include "scene.h"

#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(#name))) name
#else
#define EXPORT(name) playground_##name
#endif

static meadow_scene scene;
static brm_debug_session *session;
static brm_debug_file files[SCENE_MAX_FILES];
static uint32_t file_count;
static char *reply;

void *EXPORT(allocate)(size_t size)
{
    return malloc(size);
}

static void hear(void *context, const meadow *m, const meadow_story *story)
{
    (void)m;
    if (scene.meadow != NULL) {
        meadow_scene_hear(context, story);
    }
}

bool EXPORT(open_meadow)(uint32_t seed, uint32_t rabbits)
{
    const meadow_def def = {.seed = seed, .rabbits = rabbits, .story = hear, .context = &scene};
    meadow *m = NULL;
    if (meadow_create(&def, &m) != BRM_OK) {
        return false;
    }
    brm_debug_def debug = meadow_scene_open(&scene, m, meadow_first(m, MEADOW_PLAYER), NULL);
    return brm_debug_session_create(&debug, &session) == BRM_OK;
}

bool EXPORT(add_file)(const char *path, const char *text)
{
    if (file_count == SCENE_MAX_FILES) {
        return false;
    }
    files[file_count++] = (brm_debug_file){path, NULL, text};
    return true;
}

// Unless it rehearses the files that were added, it is ready to open a recording.
bool EXPORT(open_files)(bool rehearse)
{
    const brm_debug_def def = {.size = sizeof def,
                               .files = files,
                               .file_count = file_count,
                               .rehearse = rehearse,
                               .import = brm_import_creatures,
                               .title = rehearse ? files[0].path : "recording"};
    return brm_debug_session_create(&def, &session) == BRM_OK;
}

void EXPORT(step)(void)
{
    if (!brm_debug_session_poll(session) || scene.meadow == NULL) {
        return;
    }
    if (meadow_think(scene.meadow) != BRM_OK) {
        meadow_scene_say(&scene, brm_last_error(meadow_world(scene.meadow)));
    }
    meadow_advance(scene.meadow);
}

uint64_t EXPORT(hash)(void)
{
    return meadow_hash(scene.meadow);
}

static bool keep_reply(void *context, const void *bytes, size_t size)
{
    (void)context;
    reply = calloc(size + 1, 1);
    return reply != NULL && memcpy(reply, bytes, size) != NULL;
}

// Frees `message`. The reply ends with a NUL and lasts until the next; NULL if memory ran out.
const char *EXPORT(answer)(char *message, size_t length)
{
    free(reply);
    reply = NULL;
    brm_debug_session_answer(session, message, length, keep_reply, NULL);
    free(message);
    return reply;
}
