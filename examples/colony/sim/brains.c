// The brain files, and the program that is compiled from them.
#include <stdlib.h>
#include <string.h>

#include "state.h"

// colony.brain is first. It ends with a NULL name.
extern const brm_source colony_embedded_brains[];

typedef struct pending_reload {
    colony *c;
    brm_source files[MOST_BRAINS];
    uint32_t count;
} pending_reload;

static uint32_t index_of(const pending_reload *e, const char *name)
{
    uint32_t index = 0;
    while (index < e->count && strcmp(e->files[index].name, name) != 0) {
        index++;
    }
    return index;
}

static const char *import(void *context, const char *path, const char *importer, brm_source *source)
{
    const pending_reload *e = context;
    uint32_t index = index_of(e, path);
    if (index < e->count) {
        *source = e->files[index];
        return NULL;
    }
    return brm_import_creatures(NULL, path, importer, source) ? "the colony has no such file"
                                                              : NULL;
}

static void report(void *context, const brm_diagnostic *diagnostic)
{
    const colony_def *def = &((const pending_reload *)context)->c->def;
    if (def->report) {
        def->report(def->context, diagnostic);
    }
}

// The name and the text share one block.
static bool put_copy(pending_reload *e, brm_source file)
{
    uint32_t index = index_of(e, file.name);
    size_t name_size = strlen(file.name) + 1;
    size_t length = file.length ? file.length : strlen(file.text);
    char *block = index < MOST_BRAINS ? calloc(name_size + length + 1, 1) : NULL;
    if (block) {
        free((char *)e->files[index].name);
        e->files[index] = (brm_source){memcpy(block, file.name, name_size),
                                       memcpy(block + name_size, file.text, length), length};
        e->count += index == e->count;
    }
    return block != NULL;
}

static void free_files(const brm_source *files, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        free((char *)files[i].name);
    }
}

brm_result colony_reload(colony *c, const brm_source *files, uint32_t count)
{
    pending_reload e = {.c = c};
    bool is_copied = true;
    for (uint32_t i = 0; is_copied && i < c->brain_count + count; i++) {
        is_copied = put_copy(&e, i < c->brain_count ? c->brains[i] : files[i - c->brain_count]);
    }
    brm_compile_def def = {.size = sizeof def,
                           .source = e.files[0],
                           .import = import,
                           .report = report,
                           .context = &e};
    brm_program *program = NULL;
    brm_result result = is_copied ? check(c, brm_compile(&def, &program), "a brain has errors")
                                  : check(c, BRM_ERROR_LIMIT, "there are too many brain files");
    if (result == BRM_OK && c->program) {
        result = check(c, brm_reload(c->world, c->program, program, NULL, NULL), NULL);
    }
    if (result != BRM_OK) {
        brm_program_destroy(program);
        free_files(e.files, e.count);
        return result;
    }
    free_brains(c);
    c->program = program;
    c->brain_count = e.count;
    memcpy(c->brains, e.files, sizeof e.files);
    return BRM_OK;
}

brm_result compile_brains(colony *c)
{
    uint32_t count = 0;
    while (colony_embedded_brains[count].name) {
        count++;
    }
    return colony_reload(c, colony_embedded_brains, count);
}

brm_result load_trees(colony *c)
{
    brm_result result = BRM_OK;
    for (colony_kind kind = 0; result == BRM_OK && kind <= COLONY_THIEF; kind++) {
        result = brm_load(c->world, c->program, colony_kind_name(kind), &c->trees[kind]);
    }
    return check(c, result, NULL);
}

void free_brains(colony *c)
{
    brm_program_destroy(c->program);
    free_files(c->brains, c->brain_count);
}

const brm_source *colony_brain_at(const colony *c, uint32_t index)
{
    return index < c->brain_count ? &c->brains[index] : NULL;
}

brm_program **colony_program(colony *c)
{
    return &c->program;
}
