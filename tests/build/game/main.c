// Plays the brains of the working folder in two worlds, one compiled and one interpreted, which
// must have the same hash after every step.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <bramble/bramble.h>

#include "guard_brain.h"

#define REQUIRE(condition) require((condition), #condition, __LINE__)
#define OK(call) require((call) == BRM_OK, #call, __LINE__)

typedef struct game {
    brm_world *world;
    brm_tree tree;
    brm_agent guard;
    guard_brain_ids ids;
} game;

typedef struct file {
    char bytes[8192];
    size_t length;
} file;

static game compiled, interpreted;
static brm_time now;

static void require(bool is_so, const char *what, int line)
{
    if (!is_so) {
        fprintf(stderr, "main.c:%d: not so: %s\n", line, what);
        exit(1);
    }
}

static brm_source read_brain(const char *path, file *into)
{
    FILE *stream = fopen(path, "rb");
    REQUIRE(stream != NULL);
    into->length = fread(into->bytes, 1, sizeof into->bytes - 1, stream);
    into->bytes[into->length] = '\0';
    fclose(stream);
    return (brm_source){path, into->bytes, into->length};
}

static const char *import(void *context, const char *path, const char *importer, brm_source *source)
{
    (void)importer;
    *source = read_brain(path, context);
    return NULL;
}

static brm_program *compile(bool is_edited)
{
    static file root, imported;
    const brm_compile_def def = {.size = sizeof def,
                                 .source = read_brain("guard.brain", &root),
                                 .import = import,
                                 .context = &imported};
    if (is_edited) {
        *strchr(root.bytes, '>') = '<';
    }
    brm_program *program;
    OK(brm_compile(&def, &program));
    return program;
}

static void open_game(game *self, const brm_program *program)
{
    OK(brm_world_create(NULL, &self->world));
    OK(brm_load(self->world, program, guard_brain_tree_guard, &self->tree));
    OK(brm_spawn(self->world, &(brm_agent_def){.size = sizeof(brm_agent_def), .tree = self->tree},
                 &self->guard));
}

static uint64_t step(const game *self)
{
    if (now % (7 * BRM_SECOND / 10) == 0) {
        OK(guard_brain_post_noise(self->world, self->guard, &self->ids,
                                  (guard_brain_noise_data){.int_loudness = 2}));
    }
    uint64_t hash;
    OK(brm_step(self->world, now));
    OK(brm_hash(self->world, &hash));
    return hash;
}

static void play(void)
{
    for (int i = 0; i < 50; i++, now += BRM_SECOND / 10) {
        REQUIRE(step(&compiled) == step(&interpreted));
    }
    REQUIRE(!brm_is_compiled(interpreted.world, interpreted.tree));
}

static bool append(void *context, const void *bytes, size_t size)
{
    file *save = context;
    REQUIRE(size <= sizeof save->bytes - save->length);
    memcpy(save->bytes + save->length, bytes, size);
    save->length += size;
    return true;
}

static void copy_by_a_save(const game *from, const game *to)
{
    file save = {.length = 0};
    const brm_save_def saving = {.size = sizeof saving, .write = append, .context = &save};
    OK(brm_save_world(from->world, &saving));
    const brm_restore_def def = {.size = sizeof def, .bytes = save.bytes, .length = save.length};
    OK(brm_restore_world(to->world, &def));
}

static void count_notice(void *count, const brm_notice *notice)
{
    (void)notice;
    ++*(int *)count;
}

static void play_watched(void)
{
    int notices = 0;
    brm_observer observer;
    OK(brm_observer_add(compiled.world, count_notice, &notices, &observer));
    OK(brm_watch(compiled.world, observer, compiled.guard, true));
    play();
    OK(brm_observer_remove(compiled.world, observer));
    REQUIRE(notices > 0);
}

static brm_program *reload(brm_program *old, bool is_edited)
{
    brm_program *program = compile(is_edited);
    OK(brm_reload(compiled.world, old, program, NULL, NULL));
    OK(brm_reload(interpreted.world, old, program, NULL, NULL));
    brm_program_destroy(old);
    return program;
}

int main(void)
{
    brm_program *program = compile(false);
    open_game(&compiled, program);
    open_game(&interpreted, program);
    OK(guard_brain_attach(compiled.world, &compiled.ids));
    interpreted.ids.event_noise = brm_find_event(interpreted.world, "noise");
    REQUIRE(brm_is_compiled(compiled.world, compiled.tree));
    OK(guard_brain_set_int(compiled.world, compiled.guard, compiled.ids.var_alertness, 3));
    OK(brm_set(interpreted.world, interpreted.guard, brm_find_var(interpreted.world, "alertness"),
               brm_int(3)));
    play();

    copy_by_a_save(&interpreted, &compiled);
    play();
    copy_by_a_save(&compiled, &interpreted);
    play_watched();
    play();
    REQUIRE(brm_is_compiled(compiled.world, compiled.tree));

    program = reload(program, true);
    REQUIRE(!brm_is_compiled(compiled.world, compiled.tree));
    play();
    program = reload(program, false);
    REQUIRE(brm_is_compiled(compiled.world, compiled.tree));
    play();

    int32_t laps = 0;
    OK(guard_brain_get_int(compiled.world, compiled.guard, compiled.ids.var_laps, &laps));
    REQUIRE(laps > 0);
    brm_world_destroy(compiled.world);
    brm_world_destroy(interpreted.world);
    brm_program_destroy(program);
    return 0;
}
