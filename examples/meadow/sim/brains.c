// The brain files, their programs, and swapping both under the living.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "state.h"

extern const brm_source meadow_embedded_brains[];

// `files->count` if there is none.
static uint32_t find_file(const brain_set *files, const char *name)
{
    uint32_t index = 0;
    while (index < files->count && strcmp(files->files[index].name, name) != 0) {
        index++;
    }
    return index;
}

static const char *tree_name(const species *s)
{
    return s->has.tree ? s->has.tree : s->is.name;
}

static bool thinks_with(const species *s, const brm_source *file)
{
    return s->has.brain && strcmp(s->has.brain, file->name) == 0;
}

// A set of files on their way in. They replace those of the meadow only if all goes well.
typedef struct pending_reload {
    meadow *m;
    brain_set next; // Its programs are only the new ones.
    bool is_changed[MAX_BRAIN_FILES];
    bool has_read_change;
} pending_reload;

static void complain(const meadow *m, const char *file, const char *code, const char *message)
{
    char text[512];
    snprintf(text, sizeof text, "%.100s: error: %.380s\n", file, message);
    brm_diagnostic diagnostic = {BRM_SEVERITY_ERROR, code, {file, 1, 1}, 0, message, "", text};
    if (m->def.report) {
        m->def.report(m->def.context, &diagnostic);
    }
}

static void pass_on(void *context, const brm_diagnostic *diagnostic)
{
    const meadow_def *def = &((const pending_reload *)context)->m->def;
    if (def->report) {
        def->report(def->context, diagnostic);
    }
}

static const char *import(void *context, const char *path, const char *importer, brm_source *source)
{
    pending_reload *e = context;
    if (!brm_import_creatures(NULL, path, importer, source)) {
        return NULL;
    }
    uint32_t index = find_file(&e->next, strncmp(path, "./", 2) == 0 ? path + 2 : path);
    if (index == e->next.count) {
        return "the meadow has no such brain file";
    }
    e->has_read_change |= e->is_changed[index];
    *source = e->next.files[index];
    return NULL;
}

// The name and the text share one block, which the name points to.
static brm_result take_file(pending_reload *e, brm_source file)
{
    uint32_t index = find_file(&e->next, file.name);
    if (index == MAX_BRAIN_FILES) {
        complain(e->m, file.name, "too-many-files", "the meadow holds at most 64 brain files");
        return BRM_ERROR_LIMIT;
    }
    brm_source *kept = &e->next.files[index];
    size_t length = file.length ? file.length : strlen(file.text);
    if (index < e->next.count && kept->length == length &&
        memcmp(kept->text, file.text, length) == 0) {
        return BRM_OK;
    }
    size_t name_size = strlen(file.name) + 1;
    char *block = calloc(name_size + length + 1, 1);
    if (!block) {
        return BRM_ERROR_MEMORY;
    }
    memcpy(block, file.name, name_size);
    memcpy(block + name_size, file.text, length);
    if (e->is_changed[index]) {
        free((char *)kept->name);
    }
    *kept = (brm_source){block, block + name_size, length};
    e->is_changed[index] = true;
    e->next.count += index == e->next.count;
    return BRM_OK;
}

static brm_result check_trees(const meadow *m, const brm_source *file, const brm_program *program)
{
    for (uint32_t kind = 0; kind < m->species_count; kind++) {
        const species *s = &m->species[kind];
        if (thinks_with(s, file) && !brm_program_find(program, tree_name(s))) {
            char message[128];
            snprintf(message, sizeof message, "every %s needs a tree or graph named `%s` here",
                     s->is.name, tree_name(s));
            complain(m, file->name, "missing-tree", message);
            return BRM_ERROR_BRAIN;
        }
    }
    return BRM_OK;
}

// Only compiling a file shows what it imports, and so whether a change reaches it.
static brm_result compile_if_affected(pending_reload *e, uint32_t index)
{
    const brm_source *file = &e->next.files[index];
    bool has_thinkers = false;
    for (uint32_t kind = 0; kind < e->m->species_count; kind++) {
        has_thinkers |= thinks_with(&e->m->species[kind], file);
    }
    if (!has_thinkers) {
        return BRM_OK;
    }
    brm_compile_def def = {
        .size = sizeof def, .source = *file, .import = import, .report = pass_on, .context = e};
    brm_program **program = &e->next.programs[index];
    e->has_read_change = e->is_changed[index];
    brm_result result = brm_compile(&def, program);
    if (result == BRM_OK && !e->has_read_change) {
        brm_program_destroy(*program);
        *program = NULL;
    }
    return *program ? check_trees(e->m, file, *program) : result;
}

static brm_result move_agents(meadow *m, brain_set *next)
{
    brm_program *const *present = m->brains.programs;
    for (uint32_t i = 0; i < next->count; i++) {
        if (!next->programs[i] || !present[i]) {
            continue;
        }
        brm_result result =
            brm_reload(m->world, present[i], next->programs[i], m->def.reset, m->def.context);
        if (result != BRM_OK) {
            complain(m, next->files[i].name, "cannot-reload", brm_last_error(m->world));
            while (i-- > 0) {
                // Should the way back fail too, the agents keep the program that they are on.
                if (next->programs[i] &&
                    brm_reload(m->world, next->programs[i], present[i], NULL, NULL) != BRM_OK) {
                    brm_program *kept = next->programs[i];
                    next->programs[i] = present[i];
                    m->brains.programs[i] = kept;
                }
            }
            return result;
        }
    }
    return BRM_OK;
}

// Frees whichever side of each change has lost.
static void settle(pending_reload *e, bool is_accepted)
{
    brain_set *present = &e->m->brains;
    for (uint32_t i = 0; i < e->next.count; i++) {
        if (e->is_changed[i]) {
            free((char *)(is_accepted ? present : &e->next)->files[i].name);
        }
        if (e->next.programs[i]) {
            brm_program_destroy((is_accepted ? present : &e->next)->programs[i]);
        }
        if (is_accepted) {
            present->files[i] = e->next.files[i];
            present->programs[i] = e->next.programs[i] ? e->next.programs[i] : present->programs[i];
        }
    }
    present->count = is_accepted ? e->next.count : present->count;
}

brm_result meadow_reload(meadow *m, const brm_source *files, uint32_t count)
{
    pending_reload e = {.m = m, .next = m->brains};
    memset(e.next.programs, 0, sizeof e.next.programs);
    brm_result result = BRM_OK;
    for (uint32_t i = 0; result == BRM_OK && i < count; i++) {
        result = files[i].name && files[i].text ? take_file(&e, files[i]) : BRM_ERROR_ARGUMENT;
    }
    for (uint32_t i = 0; result == BRM_OK && i < e.next.count; i++) {
        result = compile_if_affected(&e, i);
    }
    if (result == BRM_OK) {
        result = move_agents(m, &e.next);
    }
    settle(&e, result == BRM_OK);
    return result;
}

brm_result brains_load(meadow *m)
{
    uint32_t count = 0;
    while (meadow_embedded_brains[count].name) {
        count++;
    }
    brm_result result = meadow_reload(m, meadow_embedded_brains, count);
    for (uint32_t kind = 0; result == BRM_OK && kind < m->species_count; kind++) {
        species *s = &m->species[kind];
        if (s->has.brain) {
            const brm_program *program = m->brains.programs[find_file(&m->brains, s->has.brain)];
            result = brm_load(m->world, program, tree_name(s), &s->is.tree);
            if (result != BRM_OK) {
                complain(m, s->has.brain, "cannot-load", brm_last_error(m->world));
            }
        }
    }
    return result;
}

void brains_free(meadow *m)
{
    for (uint32_t i = 0; i < m->brains.count; i++) {
        brm_program_destroy(m->brains.programs[i]);
        free((char *)m->brains.files[i].name);
    }
}

const brm_source *meadow_brain_at(const meadow *m, uint32_t index)
{
    return index < m->brains.count ? &m->brains.files[index] : NULL;
}

brm_program **meadow_program_at(meadow *m, uint32_t index)
{
    return index < m->brains.count && m->brains.programs[index] ? &m->brains.programs[index] : NULL;
}
