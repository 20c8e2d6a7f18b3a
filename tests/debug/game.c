// A game for Studio's browser tests. It binds two tasks, and never looks at its files again.
// usage: studio_game AGENTS FRAME-MS FILE...   A file whose name starts with `_` is only imported.
#include <bramble/bramble.h>
#include <bramble/debug.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "addons/support/import_path.h"

enum {
    MAX_FILES = 8,
    MAX_TEXT = 1 << 16,
};

static volatile sig_atomic_t is_over;
static brm_debug_file files[MAX_FILES];
static brm_source sources[MAX_FILES];
static uint32_t file_count;

static void end(int signal_number)
{
    (void)signal_number;
    is_over = 1;
}

static void must(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "studio_game: cannot %s\n", what);
        exit(1);
    }
}

static brm_status go_on(const brm_call *call)
{
    (void)call;
    return BRM_RUNNING;
}

static const char *import(void *context, const char *path, const char *from, brm_source *source)
{
    (void)context;
    for (uint32_t i = 0; i < file_count; i++) {
        if (import_leads_to(path, from, files[i].path)) {
            *source = sources[i];
            return NULL;
        }
    }
    return "it was not given";
}

// `remove` and `stop` act on the first agent.
static const char *answer(void *world, const char *request, brm_write_fn write, void *out)
{
    (void)write, (void)out;
    brm_agent first = brm_next_agent(world, (brm_agent){0});
    brm_result result =
        strcmp(request, "remove") == 0 ? brm_remove(world, first) : brm_stop(world, first);
    return result == BRM_OK ? NULL : brm_result_name(result);
}

static void read_file(const char *path)
{
    static char texts[MAX_FILES][MAX_TEXT];
    FILE *file = fopen(path, "rb");
    must(file != NULL, "read a file");
    sources[file_count] =
        (brm_source){path, texts[file_count], fread(texts[file_count], 1, MAX_TEXT - 1, file)};
    files[file_count++].path = path;
    fclose(file);
}

static void spawn(brm_world *world, uint32_t file, long count)
{
    const brm_compile_def def = {.size = sizeof def, .source = sources[file], .import = import};
    brm_agent_def agent = {.size = sizeof agent};
    must(brm_compile(&def, files[file].program) == BRM_OK, "compile");
    must(brm_load(world, *files[file].program, NULL, &agent.tree) == BRM_OK, "load");
    while (count-- > 0) {
        must(brm_spawn(world, &agent, NULL) == BRM_OK, "spawn");
    }
}

int main(int argc, char **argv)
{
    static brm_program *programs[MAX_FILES];
    must(argc > 3 && argc <= 3 + MAX_FILES, "take those arguments");
    long frame_ms = strtol(argv[2], NULL, 10);
    brm_world *world = NULL;
    const brm_task_def task = {.size = sizeof task, .update = go_on};
    must(brm_world_create(NULL, &world) == BRM_OK &&
             brm_bind_task(world, "walk", &task) == BRM_OK &&
             brm_bind_task(world, "nap", &task) == BRM_OK,
         "make a world");
    for (int i = 3; i < argc; i++) {
        read_file(argv[i]);
    }
    for (uint32_t i = 0; i < file_count; i++) {
        if (strstr(files[i].path, "/_") == NULL) {
            files[i].program = &programs[i];
            spawn(world, i, strtol(argv[1], NULL, 10));
        }
    }
    const brm_debug_def def = {.size = sizeof def,
                               .world = world,
                               .files = files,
                               .file_count = file_count,
                               .answer = answer,
                               .context = world};
    brm_debug *debug = NULL;
    must(brm_debug_start(&def, &debug) == BRM_OK, "serve");
    signal(SIGTERM, end);
    puts(brm_debug_url(debug));
    fflush(stdout);
    while (!is_over) {
        if (brm_debug_poll(debug)) {
            brm_step(world, brm_now(world) + frame_ms * BRM_MILLISECOND);
        }
        nanosleep(&(struct timespec){frame_ms / 1000, frame_ms % 1000 * 1000000}, NULL);
    }
    brm_debug_stop(debug);
    brm_world_destroy(world);
    for (uint32_t i = 0; i < file_count; i++) {
        brm_program_destroy(programs[i]);
    }
    return 0;
}
