// Makes a program's trees ready for the agents of a world.
#include "world/groups.h"
#include "world/log.h"

static bool is_runnable(const brm_symbol *symbol)
{
    return symbol->decl.kind == BRM_DECL_TREE || symbol->decl.kind == BRM_DECL_GRAPH;
}

// A parameter that a caller would have to give, or NULL.
static const brm_param_info *needed_param(const brm_symbol *tree)
{
    for (uint32_t i = 0; i < tree->decl.param_count; i++) {
        if (!tree->params[i]->info.has_default && !tree->params[i]->info.is_out) {
            return &tree->params[i]->info;
        }
    }
    return NULL;
}

static const brm_symbol *find_runnable(const brm_program *program, const char *name)
{
    const brm_symbol *symbol = brm_name_table_find(&program->symbols_by_name, name, strlen(name));
    return symbol != NULL && is_runnable(symbol) ? symbol : NULL;
}

// A graph is picked only where the file has no tree.
static const brm_symbol *default_tree(const brm_program *program)
{
    const brm_symbol *best = find_runnable(program, "main");
    for (uint32_t i = program->symbol_count; i-- > 0 && best == NULL;) {
        const brm_symbol *symbol = program->symbols[i];
        bool fits = symbol->decl.kind == BRM_DECL_TREE && !symbol->decl.is_imported;
        best = fits && needed_param(symbol) == NULL ? symbol : NULL;
    }
    for (uint32_t i = program->symbol_count; i-- > 0 && best == NULL;) {
        const brm_symbol *symbol = program->symbols[i];
        bool fits = is_runnable(symbol) && !symbol->decl.is_imported;
        best = fits && needed_param(symbol) == NULL ? symbol : NULL;
    }
    return best;
}

brm_result brm_pick_tree(brm_world *world, const brm_program *program, const char *name,
                         const brm_symbol **tree)
{
    *tree = name != NULL ? find_runnable(program, name) : default_tree(program);
    if (*tree == NULL) {
        return name != NULL ? brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                                       "%s has no tree or graph `%s`", program->name, name)
                            : brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                                       "%s has no tree that an agent can run", program->name);
    }
    const brm_decl *decl = &(*tree)->decl;
    const brm_param_info *param = needed_param(*tree);
    return param == NULL ? BRM_OK
                         : brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                                    "%s:%u:%u: an agent cannot run `%s` until `%s` has a default",
                                    decl->position.file, decl->position.line, decl->position.column,
                                    decl->name, param->name);
}

uint32_t brm_newest_namesake(const brm_core *core, const char *name, size_t length)
{
    const uint32_t *newest = brm_name_table_find(&core->trees_by_name, name, length);
    return newest != NULL ? *newest : 0;
}

// NULL when out of memory.
static uint32_t *need_namesakes(brm_core *core, const char *name)
{
    brm_arena *arena = &core->registry.arena;
    size_t length = strlen(name);
    uint32_t *newest = brm_name_table_find(&core->trees_by_name, name, length);
    if (newest != NULL) {
        return newest;
    }
    newest = brm_arena_allocate(arena, 1, sizeof *newest);
    const char *copy = brm_arena_string(arena, name, length);
    bool is_put = newest != NULL && copy != NULL &&
                  brm_name_table_put(&core->trees_by_name, arena, copy, length, newest);
    return is_put ? newest : NULL;
}

static brm_result add_plan(brm_world *world, const brm_layout *layout, const brm_symbol *symbol)
{
    brm_core *core = world->core;
    brm_plan *plan;
    if (core->tree_count == BRM_MAX_TREES) {
        return brm_fail(&world->fault, BRM_ERROR_LIMIT, "a world holds at most %d trees",
                        BRM_MAX_TREES);
    }
    uint32_t *newest = need_namesakes(core, symbol->decl.name);
    if (newest == NULL ||
        !brm_reserve(&core->allocator, &core->trees, &core->tree_capacity,
                     (size_t)core->tree_count + 2, sizeof *core->trees) ||
        !brm_fit_groups(core)) {
        return brm_out_of_memory(&world->fault);
    }
    brm_result result = brm_plan_create(&core->registry, layout, symbol, &plan, &world->fault);
    if (result != BRM_OK) {
        return result;
    }
    if (!brm_fit_threads(world, plan)) {
        brm_plan_destroy(plan);
        return brm_out_of_memory(&world->fault);
    }
    core->trees[++core->tree_count] = (brm_loaded){.plan = plan, .older_namesake = *newest};
    *newest = layout->trees[symbol->index] = core->tree_count;
    return BRM_OK;
}

static brm_result load(brm_world *world, const brm_program *program, const brm_symbol *symbol)
{
    brm_core *core = world->core;
    brm_layout *layout = brm_find_layout(&core->registry, program);
    if (layout != NULL) {
        return add_plan(world, layout, symbol);
    }
    brm_result result = brm_layout_create(&core->registry, program, NULL, &layout, &world->fault);
    if (result != BRM_OK) {
        return result;
    }
    result = add_plan(world, layout, symbol);
    if (result == BRM_OK) {
        brm_layout_add(&core->registry, layout, NULL, brm_renew_shared, core);
    } else {
        brm_layout_destroy(layout);
    }
    return result;
}

brm_result brm_load(brm_world *world, const brm_program *program, const char *name, brm_tree *tree)
{
    const brm_symbol *symbol;
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || program == NULL || tree == NULL) {
        return result != BRM_OK ? result
                                : brm_refuse_null(world, tree == NULL ? "tree" : "program");
    }
    tree->id = 0;
    result = brm_pick_tree(world, program, name, &symbol);
    const brm_layout *layout = brm_find_layout(&world->core->registry, program);
    if (result == BRM_OK && layout != NULL && layout->trees[symbol->index] != 0) {
        tree->id = layout->trees[symbol->index];
        return BRM_OK;
    }
    result = result == BRM_OK ? load(world, program, symbol) : result;
    tree->id = result == BRM_OK ? world->core->tree_count : 0;
    if (result == BRM_OK) {
        brm_warn_of_restarts(world, world->core->trees[tree->id].plan);
    }
    return result;
}
