// Swaps a program under its agents, in three stages. The first takes all the memory that will be
// needed. The second stops what cannot go on, with the old trees still in place for the game and
// its observers to ask about. The third moves every agent to the new ones.
#include "snapshot/migrate.h"
#include "tick/claim.h"
#include "tick/kept_open.h"
#include "tick/routines.h"
#include "tick/visit.h"
#include "world/agents.h"
#include "world/groups.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/sweep.h"
#include "world/variables.h"

typedef struct replacement {
    brm_plan *old, *edited; // NULL for a tree of another program
    brm_migration migration;
} replacement;

typedef struct reload {
    brm_world *world;
    brm_layout *old_layout, *new_layout;
    brm_arena arena;
    brm_intake intake;
    replacement *trees; // by id
    brm_record *spare;  // fits any of the trees
    brm_value *shared;  // by name's id: the world's or the common group's value, as it was
    brm_reset_fn reset;
    void *context;
    brm_agent agent; // that losses are of
    bool is_trial;   // it ends once the new trees are known to load
} reload;

static void tell(void *context, brm_loss loss)
{
    const reload *r = context;
    brm_report_loss(r->world, r->reset, r->context, r->agent, loss);
}

static brm_result make_plan(reload *r, replacement *tree)
{
    brm_world *world = r->world;
    const brm_symbol *symbol;
    brm_result result =
        brm_pick_tree(world, r->new_layout->program, tree->old->symbol->decl.name, &symbol);
    result = result == BRM_OK ? brm_plan_create(&world->core->registry, r->new_layout, symbol,
                                                &tree->edited, &world->fault)
                              : result;
    if (result != BRM_OK || r->is_trial) {
        return result;
    }
    tree->migration = (brm_migration){.intake = &r->intake, .report = tell, .context = r};
    bool is_ready =
        brm_fit_threads(world, tree->edited) && brm_schema_of(tree->old) != NULL &&
        brm_schema_of(tree->edited) != NULL &&
        (world->core->observers_made == 0 || brm_ready_for_watching(tree->edited)) &&
        brm_prepare_migration(&tree->migration, tree->old->schema, tree->edited, &r->arena);
    return is_ready ? BRM_OK : brm_out_of_memory(&world->fault);
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

// What a record of that tree needs, before the reload and after.
static uint32_t room_for(const reload *r, uint32_t id)
{
    const replacement *tree = &r->trees[id];
    return tree->edited != NULL ? larger(tree->old->size, tree->edited->size) : 0;
}

// False when out of memory.
static bool make_room_for_posts(const reload *r, uint32_t number)
{
    brm_core *core = r->world->core;
    brm_page *page = core->pages[number].page;
    size_t room = 0;
    for (uint64_t rest = page->with_posts; rest != 0; rest &= rest - 1) {
        uint32_t index = number * BRM_PAGE_AGENTS + brm_lowest_bit(rest);
        if (r->trees[brm_record_in(page, index)->tree].edited != NULL) {
            room +=
                brm_room_to_carry_posts(brm_record_in(page, index), r->old_layout, r->new_layout);
        }
    }
    return room == 0 || brm_reserve_inbox(core, page, room);
}

static bool widen_pages(const reload *r)
{
    brm_core *core = r->world->core;
    for (uint32_t number = 0; number < core->page_count; number++) {
        const brm_page *page = core->pages[number].page;
        uint32_t stride = larger(page->stride, room_for(r, page->kind));
        for (uint64_t live = page->is_mixed ? page->live : 0; live != 0; live &= live - 1) {
            stride = larger(stride, room_for(r, brm_record_in(page, brm_lowest_bit(live))->tree));
        }
        if (!brm_restride(core, number, stride) || !make_room_for_posts(r, number)) {
            return false;
        }
    }
    return true;
}

// Stopping an agent's nodes queues notices and the release of claims, and none may be lost.
static bool reserve_queues(const reload *r, uint32_t node_count)
{
    brm_core *core = r->world->core;
    brm_queue *queue = &r->world->queue;
    size_t size = brm_queued_size(sizeof(brm_notice)) * 2 * (node_count < 256 ? node_count : 256);
    return brm_reserve(&core->allocator, &queue->bytes, &queue->capacity, size, 1);
}

static brm_result prepare(reload *r, const brm_program *program)
{
    brm_world *world = r->world;
    brm_core *core = world->core;
    r->trees = brm_arena_allocate(&r->arena, (size_t)core->tree_count + 1, sizeof *r->trees);
    if (r->trees == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    brm_result result =
        brm_layout_create(&core->registry, program, r->old_layout, &r->new_layout, &world->fault);
    uint32_t room = 0;
    uint32_t node_count = 0;
    for (uint32_t id = 1; result == BRM_OK && id <= core->tree_count; id++) {
        if (brm_has_tree(core, id) && core->trees[id].plan->layout == r->old_layout) {
            r->trees[id].old = core->trees[id].plan;
            result = make_plan(r, &r->trees[id]);
            room = larger(room, room_for(r, id));
            node_count = larger(node_count, r->trees[id].old->node_count);
        }
    }
    if (result != BRM_OK || r->is_trial) {
        return result;
    }
    r->spare = brm_arena_allocate(&r->arena, room, 1);
    r->shared =
        brm_arena_allocate(&r->arena, (size_t)core->registry.name_count + 1, sizeof *r->shared);
    bool is_ready =
        !r->arena.failed && brm_fit_groups(core) && reserve_queues(r, node_count) && widen_pages(r);
    return is_ready ? BRM_OK : brm_out_of_memory(&world->fault);
}

// Leaves the old record as one that could run: a `stop` callback may yet have it halted.
static void stop_part(brm_thread *thread, const brm_part *part)
{
    const brm_plan_node *node = brm_node_of(thread, part->node);
    brm_stop_nodes(thread, part->node, BRM_STOP_RELOADED);
    brm_pc outside = part->ends_as != BRM_READY ? brm_after(part->node, (brm_status)part->ends_as)
                                                : brm_before(part->node);
    brm_store_u32(thread->vm.record, node->strand,
                  node->kind == BRM_CLAUSE_STATE ? brm_at(node->parent) : outside);
    if (part->node == 0) {
        brm_store_time(thread->vm.record, thread->plan->layout->size, 0);
    }
}

static void stop_lost_parts(brm_thread *thread, const brm_image *image)
{
    for (uint32_t at = 0; at < image->part_count;) {
        const brm_part *part = &image->parts[at];
        uint8_t role = image->schema->nodes[part->node].role;
        if (part->fate == BRM_FATE_UNWRAPPED && brm_is_claim(role)) {
            brm_release_claim(thread, part->node);
        } else if (part->fate == BRM_FATE_LOST && part->standing == BRM_STANDING_RUNNING &&
                   role != BRM_ROLE_TIMER) {
            stop_part(thread, part);
        }
        at = part->fate == BRM_FATE_LOST ? part->end : at + 1;
    }
    for (uint32_t i = 0; i < image->open_count; i++) {
        if (image->open_parts[i].fate == BRM_FATE_LOST) {
            brm_close_open(thread, image->open_parts[i].node, BRM_STOP_RELOADED);
        }
    }
}

// A trial migration shows what is lost.
static void stop_agent(reload *r, uint32_t index)
{
    brm_world *world = r->world;
    const brm_record *record = brm_record_at(world->core, index);
    replacement *tree = &r->trees[record->tree];
    if (tree->edited == NULL) {
        return;
    }
    world->core->phase = BRM_FLUSHING;
    r->agent = (brm_agent){index, record->generation};
    brm_image *image = brm_capture(world->core, index, tree->old, record);
    brm_migrate(&tree->migration, image, r->spare);
    brm_begin_agent(world, index);
    stop_lost_parts(world, image);
    brm_end_agent(world);
    brm_flush_commands(world, BRM_OK);
}

static void stop_what_is_lost(reload *r)
{
    brm_core *core = r->world->core;
    // An agent that a callback spawns, or gives one of these trees, then gets room for the new one.
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        if (r->trees[id].edited != NULL) {
            r->trees[id].old->size = room_for(r, id);
        }
    }
    for (uint32_t index = 0; (index = brm_next_live(core, index)) != BRM_NO_BIT; index++) {
        stop_agent(r, index);
    }
}

// For brm_layout_add(): a variable is new, or has a new type or scope.
static void renew_shared(void *context, brm_name *name, const brm_place *place)
{
    reload *r = context;
    brm_core *core = r->world->core;
    const brm_place *old = brm_meaning_of(r->old_layout, name->id)->place;
    if (old == NULL || !old->is_shared || old->variable->storage != place->variable->storage) {
        brm_renew_shared(core, name, place);
        return;
    }
    brm_name was = *name;
    was.value = r->shared[name->id];
    was.room = old->variable->info.aggregate != NULL ? r->old_layout->rooms[old->variable->index]
                                                     : was.room;
    uint32_t end = name->scope == BRM_SCOPE_GROUP && core->group_end > 0 ? core->group_end : 1;
    for (uint32_t group = 0; group < end; group++) {
        bool is_in_use = group == 0 || core->groups[group].generation != 0;
        brm_value value = brm_value_at(brm_shared_content(core, group, &was), &old->variable->info);
        brm_reset_shared(core, group, name, place);
        const char *why = is_in_use ? brm_convert_value(&r->intake, value, &old->variable->info,
                                                        &place->variable->info,
                                                        brm_shared_content(core, group, name))
                                          .loss
                                    : NULL;
        if (why != NULL) {
            tell(r, (brm_loss){name->text, "", why});
        }
    }
}

static void swap_shared(reload *r)
{
    brm_registry *registry = &r->world->core->registry;
    r->agent = (brm_agent){0, 0};
    if (r->world->core->is_behind) { // what is left names the old trees
        brm_discard_commands(r->world);
        tell(r, (brm_loss){"effects", "", "memory ran out while nodes were being stopped"});
    }
    brm_lock_world(r->world->core);
    for (uint32_t i = 0; i < r->old_layout->program->variable_count; i++) {
        const brm_place *old = &r->old_layout->places[i];
        if (!old->is_shared) {
            continue;
        }
        uint32_t id = old->name_id;
        const brm_place *edited = brm_meaning_of(r->new_layout, id)->place;
        r->shared[id] = registry->names[id]->value;
        if (brm_other_place(registry, registry->names[id], r->old_layout) != NULL) {
            continue;
        }
        if (edited == NULL || edited->variable->storage != old->variable->storage) {
            tell(r, (brm_loss){registry->names[id]->text, "",
                               "no loaded program declares it in that scope"});
        } else if (edited->variable->info.aggregate == NULL &&
                   old->variable->info.aggregate == NULL) { // for groups that are made later
            registry->names[id]->initial =
                brm_registry_adopt(registry, edited->variable->initial->constant);
        }
    }
    brm_layout_add(registry, r->new_layout, r->old_layout, renew_shared, r);
    brm_layout_remove(registry, r->old_layout);
    r->world->core->phase = BRM_IDLE;
}

// The room was found beforehand, unless a `stop` callback has since made posts.
static void move_posts(reload *r, uint32_t index, const brm_record *old)
{
    brm_core *core = r->world->core;
    brm_page *page = brm_page_of(core, index);
    size_t room = brm_room_to_carry_posts(old, r->old_layout, r->new_layout);
    r->agent = (brm_agent){index, old->generation};
    if (room > 0 && !brm_reserve_inbox(core, page, room)) {
        brm_unlink_posts(page, index);
        tell(r, (brm_loss){"posts", "", "memory ran out"});
        return;
    }
    brm_carry_posts(
        &(brm_move){r->world, r->agent, r->old_layout, r->new_layout, old, r->reset, r->context});
}

static void move_agent(reload *r, uint32_t index)
{
    brm_world *world = r->world;
    brm_record *record = brm_record_at(world->core, index);
    replacement *tree = &r->trees[record->tree];
    if (tree->edited == NULL) {
        return;
    }
    const brm_record *old = memcpy(r->spare, record, tree->old->size);
    tree->migration.report = NULL;
    brm_migrate(&tree->migration, brm_capture(world->core, index, tree->old, old), record);
    record->user = old->user;
    record->generation = old->generation;
    record->tree = old->tree;
    brm_set_flags(record, 0, old->flags & BRM_AGENT_WATCHED);
    move_posts(r, index, old);
    brm_mark_dirty(world->core, index, BRM_WOKEN_BY_GAME);
    brm_begin_agent(world, index);
    if (world->is_watched) {
        brm_notify(world, index, BRM_NOTICE_TREE, BRM_NO_NODE);
    }
    for (uint32_t i = 0; i < tree->migration.arming_count; i++) {
        brm_arm(world, tree->migration.armings[i]);
    }
    brm_end_agent(world);
}

static void swap_trees(reload *r)
{
    brm_core *core = r->world->core;
    core->reload_count++;
    core->phase = BRM_FLUSHING;
    core->is_closing = true; // a spawn would get a record of the new kind among those of the old
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        if (r->trees[id].edited != NULL) {
            core->trees[id].plan = r->trees[id].edited;
            r->new_layout->trees[r->trees[id].edited->symbol->index] = id;
        }
    }
    for (uint32_t index = 0; (index = brm_next_live(core, index)) != BRM_NO_BIT; index++) {
        move_agent(r, index);
    }
    core->is_closing = false;
}

// Frees the old side, or after a failure the new.
static void clean_up(reload *r, bool has_swapped)
{
    brm_core *core = r->world->core;
    for (uint32_t id = 1; r->trees != NULL && id <= core->tree_count; id++) {
        brm_plan *unused = has_swapped ? r->trees[id].old : r->trees[id].edited;
        if (unused != NULL) {
            brm_plan_destroy(unused);
        }
    }
    brm_layout *unused = has_swapped ? r->old_layout : r->new_layout;
    if (unused != NULL) {
        brm_layout_destroy(unused);
    }
    brm_arena_free(&r->arena);
}

static brm_result carry_out(reload r, const brm_program *old_program,
                            const brm_program *new_program)
{
    brm_world *world = r.world;
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || old_program == NULL || new_program == NULL) {
        return result != BRM_OK
                   ? result
                   : brm_refuse_null(world, old_program == NULL ? "old_program" : "new_program");
    }
    brm_core *core = world->core;
    r.old_layout = brm_find_layout(&core->registry, old_program);
    r.arena.allocator = core->allocator;
    r.intake.registry = &core->registry;
    if (r.old_layout == NULL) {
        return brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                        "this world has loaded no tree of `old_program`");
    }
    if (new_program == old_program) {
        return BRM_OK;
    }
    if (brm_find_layout(&core->registry, new_program) != NULL) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                        "`new_program` is loaded already; move agents to it with brm_set_tree()");
    }
    result = prepare(&r, new_program);
    bool swaps = result == BRM_OK && !r.is_trial;
    if (swaps) {
        stop_what_is_lost(&r);
        swap_shared(&r);
        swap_trees(&r);
    }
    clean_up(&r, swaps);
    if (swaps) {
        brm_flush_commands(world, BRM_OK);
    }
    return result;
}

brm_result brm_reload(brm_world *world, const brm_program *old_program,
                      const brm_program *new_program, brm_reset_fn reset, void *context)
{
    return carry_out((reload){.world = world, .reset = reset, .context = context}, old_program,
                     new_program);
}

brm_result brm_check_reload(brm_world *world, const brm_program *old_program,
                            const brm_program *new_program)
{
    return carry_out((reload){.world = world, .is_trial = true}, old_program, new_program);
}
