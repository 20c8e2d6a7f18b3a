// Makes a program's trees ready for the agents of a world, and frees them again.
#include "world/groups.h"
#include "world/pages.h"
#include "world/report.h"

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

// What the core's `trees_by_name` holds.
typedef struct namesakes {
    uint32_t newest; // a tree's id; the others follow through `older_namesake`
    char name[];
} namesakes;

uint32_t brm_newest_namesake(const brm_core *core, const char *name, size_t length)
{
    const namesakes *found = brm_name_table_find(&core->trees_by_name, name, length);
    return found != NULL ? found->newest : 0;
}

static void free_namesakes(brm_core *core, namesakes *gone)
{
    brm_release(&core->allocator, gone, sizeof *gone + strlen(gone->name) + 1);
}

// NULL when out of memory.
static namesakes *need_namesakes(brm_core *core, const char *name)
{
    size_t length = strlen(name);
    namesakes *found = brm_name_table_find(&core->trees_by_name, name, length);
    if (found != NULL ||
        (found = brm_allocate(&core->allocator, sizeof *found + length + 1)) == NULL) {
        return found;
    }
    memcpy(found->name, name, length + 1);
    if (!brm_name_table_put(&core->trees_by_name, &core->registry.arena, found->name, length,
                            found)) {
        free_namesakes(core, found);
        return NULL;
    }
    return found;
}

// The lowest, so that the ids of loaded trees stay close together.
static uint32_t free_id(const brm_core *core)
{
    uint32_t id = core->free_tree_count > 0 ? 1 : core->tree_count + 1;
    while (brm_has_tree(core, id)) {
        id++;
    }
    return id;
}

static brm_result add_plan(brm_world *world, const brm_layout *layout, const brm_symbol *symbol)
{
    brm_core *core = world->core;
    brm_plan *plan;
    uint32_t id = free_id(core);
    if (id > BRM_MAX_TREES) {
        return brm_fail(&world->fault, BRM_ERROR_LIMIT, "a world holds at most %d trees",
                        BRM_MAX_TREES);
    }
    if (!brm_reserve(&core->allocator, &core->trees, &core->tree_capacity,
                     (size_t)core->tree_count + 2, sizeof *core->trees) ||
        !brm_fit_groups(core)) {
        return brm_out_of_memory(&world->fault);
    }
    brm_result result = brm_plan_create(&core->registry, layout, symbol, &plan, &world->fault);
    if (result != BRM_OK) {
        return result;
    }
    namesakes *list = brm_fit_threads(world, plan) ? need_namesakes(core, symbol->decl.name) : NULL;
    if (list == NULL) {
        brm_plan_destroy(plan);
        return brm_out_of_memory(&world->fault);
    }
    if (id > core->tree_count) {
        core->trees[++core->tree_count] = (brm_loaded){0};
    } else {
        core->free_tree_count--;
    }
    core->trees[id].plan = plan;
    core->trees[id].older_namesake = list->newest;
    list->newest = layout->trees[symbol->index] = id;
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
    uint32_t id = free_id(world->core);
    result = result == BRM_OK ? load(world, program, symbol) : result;
    tree->id = result == BRM_OK ? id : 0;
    if (result == BRM_OK) {
        brm_warn_of_restarts(world, world->core->trees[tree->id].plan);
    }
    return result;
}

static void free_tree(brm_core *core, uint32_t id)
{
    brm_loaded *tree = &core->trees[id];
    const char *name = tree->plan->symbol->decl.name;
    namesakes *list = brm_name_table_find(&core->trees_by_name, name, strlen(name));
    uint32_t *link = &list->newest;
    while (*link != id) {
        link = &core->trees[*link].older_namesake;
    }
    *link = tree->older_namesake;
    if (list->newest == 0) {
        brm_name_table_remove(&core->trees_by_name, name, strlen(name));
        free_namesakes(core, list);
    }
    brm_sparse_free(&tree->open_pages, &core->allocator);
    brm_plan_destroy(tree->plan);
    *tree = (brm_loaded){.freed_at = core->unload_count};
    core->free_tree_count++;
}

static bool is_of(const brm_core *core, uint32_t tree, const brm_layout *layout)
{
    return tree != 0 && core->trees[tree].plan->layout == layout;
}

static uint32_t first_tree_in(const brm_page *page, uint64_t agents)
{
    return brm_record_in(page, brm_lowest_bit(agents))->tree;
}

// A page that is kept for one of its trees holds only agents that were given others. It is to be
// kept for the first of those, which takes room.
static brm_result prepare_unload(brm_world *world, const brm_layout *layout)
{
    brm_core *core = world->core;
    for (uint32_t number = 0; number < core->page_count; number++) {
        const brm_page *page = core->pages[number].page;
        bool is_its_page = is_of(core, page->kind, layout);
        for (uint64_t live = is_its_page || page->is_mixed ? page->live : 0; live != 0;
             live &= live - 1) {
            uint32_t tree = first_tree_in(page, live);
            if (is_of(core, tree, layout)) {
                return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                                "an agent still has the tree `%s`; remove it or give it another",
                                core->trees[tree].plan->symbol->decl.name);
            }
        }
        if (is_its_page &&
            !brm_sparse_reserve(&core->trees[first_tree_in(page, page->live)].open_pages,
                                &core->allocator, number)) {
            return brm_out_of_memory(&world->fault);
        }
    }
    return BRM_OK;
}

static bool shares_variables(const brm_layout *layout)
{
    bool shares = false;
    for (uint32_t i = 0; i < layout->program->variable_count; i++) {
        shares |= layout->places[i].is_shared;
    }
    return shares;
}

brm_result brm_unload(brm_world *world, const brm_program *program)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || program == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "program");
    }
    brm_core *core = world->core;
    brm_layout *layout = brm_find_layout(&core->registry, program);
    if (layout == NULL) {
        return brm_fail(&world->fault, BRM_ERROR_NOT_FOUND, "this world has loaded no tree of %s",
                        program->name);
    }
    result = prepare_unload(world, layout);
    if (result != BRM_OK) {
        return result;
    }
    for (uint32_t number = 0; number < core->page_count; number++) {
        brm_page *page = core->pages[number].page;
        if (is_of(core, page->kind, layout)) {
            page->kind = (uint16_t)first_tree_in(page, page->live);
            brm_file_page(core, number);
        }
    }
    core->unload_count++;
    // Such a name may come back with another type, which no checkpoint's value would fit.
    core->reload_count += shares_variables(layout);
    for (uint32_t i = 0; i < program->symbol_count; i++) {
        if (layout->trees[i] != 0) {
            free_tree(core, layout->trees[i]);
        }
    }
    brm_layout_remove(&core->registry, layout);
    brm_layout_destroy(layout);
    return BRM_OK;
}

brm_tree brm_next_tree(const brm_world *world, brm_tree tree)
{
    while (world != NULL && tree.id < world->core->tree_count) {
        if (brm_has_tree(world->core, ++tree.id)) {
            return tree;
        }
    }
    return (brm_tree){0};
}

void brm_free_trees(brm_core *core)
{
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        if (brm_has_tree(core, id)) {
            brm_sparse_free(&core->trees[id].open_pages, &core->allocator);
            brm_plan_destroy(core->trees[id].plan);
        }
    }
    brm_release(&core->allocator, core->trees, core->tree_capacity * sizeof *core->trees);
    for (size_t i = 0; i < core->trees_by_name.capacity; i++) {
        if (core->trees_by_name.entries[i].name != NULL) {
            free_namesakes(core, (namesakes *)core->trees_by_name.entries[i].value);
        }
    }
    while (core->registry.layouts != NULL) {
        brm_layout *layout = core->registry.layouts;
        core->registry.layouts = layout->next;
        brm_layout_destroy(layout);
    }
    brm_registry_free(&core->registry);
}
