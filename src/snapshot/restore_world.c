// Replaces a world's crowd with a saved one. That is built in a second core, which borrows the
// world's trees and names; then the two change places.
#include "snapshot/saved_posts.h"
#include "tick/claim.h"
#include "tick/reserve.h"
#include "world/agents.h"
#include "world/groups.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/variables.h"

typedef struct stage {
    brm_loader loader;
    brm_core core;
    brm_time clock;
    brm_value *shared; // by name's id: the world's or the common group's value
    bool *is_restored; // likewise: whether the snapshot had it, under that scope and type
    brm_saved_tree **trees;
    size_t tree_count, tree_capacity;
} stage;

#define EXCHANGE(field) brm_exchange_bytes(&a->field, &b->field, sizeof a->field)

static void exchange_crowds(brm_core *a, brm_core *b)
{
    EXCHANGE(previous);
    EXCHANGE(epoch);
    EXCHANGE(step_count);
    EXCHANGE(awaits_clock);
    EXCHANGE(saved_at);
    EXCHANGE(generation);
    EXCHANGE(trees);
    EXCHANGE(tree_capacity);
    EXCHANGE(pages);
    EXCHANGE(page_capacity);
    EXCHANGE(page_count);
    EXCHANGE(vacant_pages);
    EXCHANGE(agent_count);
    EXCHANGE(spawn_count);
    EXCHANGE(active_pages);
    EXCHANGE(region_earliest);
    EXCHANGE(region_capacity);
    EXCHANGE(earliest);
    EXCHANGE(backlog);
    EXCHANGE(groups);
    EXCHANGE(group_capacity);
    EXCHANGE(group_end);
    EXCHANGE(groups_made);
    EXCHANGE(rooms);
    EXCHANGE(room_capacity);
    EXCHANGE(reservations);
    EXCHANGE(free_groups);
    EXCHANGE(changed_groups);
    EXCHANGE(world_changed);
    EXCHANGE(common_changed);
    EXCHANGE(def.seed);
}

// Fails the reader unless `has_memory`. Returns whether all is still well.
static bool check_memory(stage *s, bool has_memory)
{
    if (!has_memory) {
        brm_reader_out_of_memory(&s->loader.reader);
    }
    return has_memory && s->loader.reader.result == BRM_OK;
}

static bool set_up(stage *s, const brm_core *live)
{
    brm_core *core = &s->core;
    *core = *live;
    exchange_crowds(core, &(brm_core){.earliest = BRM_NO_TIMER});
    size_t name_end = (size_t)live->registry.name_count + 1;
    s->shared = brm_reader_allocate(&s->loader.reader, name_end, sizeof *s->shared);
    s->is_restored = brm_reader_allocate(&s->loader.reader, name_end, sizeof(bool));
    s->loader.is_taken =
        brm_reader_allocate(&s->loader.reader, (size_t)core->tree_count + 1, sizeof(bool));
    if (!check_memory(s, s->shared != NULL && s->is_restored != NULL && brm_fit_groups(core) &&
                             brm_reserve(&core->allocator, &core->trees, &core->tree_capacity,
                                         (size_t)core->tree_count + 1, sizeof *core->trees))) {
        return false;
    }
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        core->trees[id].plan = live->trees[id].plan;
        core->trees[id].freed_at = live->trees[id].freed_at;
        core->trees[id].older_namesake = live->trees[id].older_namesake;
    }
    for (uint32_t id = 1; id < name_end; id++) {
        brm_name *name = live->registry.names[id];
        s->shared[id] = name->initial;
        if (brm_is_aggregate(name->initial.type)) {
            brm_reset_shared(core, 0, name, name->place);
        }
    }
    return true;
}

static void tear_down(stage *s)
{
    brm_core *core = &s->core;
    for (size_t id = 0; id < core->tree_capacity; id++) {
        brm_sparse_free(&core->trees[id].open_pages, &core->allocator);
    }
    brm_release(&core->allocator, core->trees, core->tree_capacity * sizeof *core->trees);
    brm_release(&core->allocator, s->trees, s->tree_capacity * sizeof(brm_saved_tree *));
    brm_free_pages(core);
    brm_free_groups(core);
    brm_free_reservations(&core->reservations, &core->allocator);
}

static uint32_t higher(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

// Generations go on from the highest that this world has given out, so that old handles stay stale.
static void get_header(stage *s)
{
    const brm_core *live = s->loader.world->core;
    brm_reader *reader = &s->loader.reader;
    brm_core *core = &s->core;
    core->def.seed = brm_get_fixed(reader, 8);
    core->spawn_count = brm_get_number(reader, UINT64_MAX);
    core->groups_made = higher(brm_get_u32(reader), live->groups_made);
    s->clock = (brm_time)brm_get_number(reader, BRM_TIME_MAX);
    brm_time gap = (brm_time)brm_get_number(reader, BRM_TIME_MAX + 2);
    core->epoch = core->now - s->clock;
    core->previous = core->now - (gap > 0 ? gap - 1 : 0);
    core->step_count = gap > 0 ? live->step_count + 1 : 0;
    uint32_t generation =
        reader->format > 1 ? brm_get_u32(reader) : (uint32_t)(core->spawn_count % UINT32_MAX);
    core->generation = higher(generation, live->generation);
    core->saved_at = reader->format > 1 ? (brm_time)brm_get_number(reader, BRM_TIME_MAX) : s->clock;
    core->awaits_clock = gap > 0;
}

// Between them the ranges hold every index once, in order but for one return to 0.
static void get_backlog(stage *s)
{
    brm_reader *reader = &s->loader.reader;
    brm_backlog *backlog = &s->core.backlog;
    uint32_t count = brm_get_count(reader);
    if (count == 0 ||
        !check_memory(s, brm_reserve(&s->core.allocator, &backlog->ranges, &backlog->capacity,
                                     count, sizeof(brm_index_range)))) {
        return;
    }
    uint64_t covered = 0;
    for (brm_index_range *next = backlog->ranges; next < backlog->ranges + count; next++) {
        next->from = brm_get_u32(reader);
        next->to = brm_get_u32(reader);
        next->previous = s->core.now - (brm_time)brm_get_number(reader, BRM_TIME_MAX + 1);
        bool follows = next == backlog->ranges || next->from == next[-1].to % UINT32_MAX;
        bool is_index = next->from < BRM_MAX_PAGES * BRM_PAGE_AGENTS;
        brm_expect(reader, follows && is_index && next->from < next->to,
                   "its left-over agents are out of order");
        covered += next->to - next->from;
    }
    brm_expect(reader, covered == UINT32_MAX, "its left-over agents are out of order");
    backlog->end = count;
    backlog->unreached = 1;
}

// The variables of one scope, as the snapshot lists them.
typedef struct shared_list {
    brm_scope scope;
    uint32_t count;
    brm_param_info *fields;
    brm_value *values;
    brm_name **names; // NULL for one that is gone
} shared_list;

static bool get_shared_list(stage *s, shared_list *list)
{
    brm_reader *reader = &s->loader.reader;
    const brm_registry *registry = s->loader.intake.registry;
    list->count = brm_get_count(reader);
    list->fields = brm_reader_allocate(reader, list->count, sizeof *list->fields);
    list->values = brm_reader_allocate(reader, list->count, sizeof *list->values);
    list->names = brm_reader_allocate(reader, list->count, sizeof(brm_name *));
    for (uint32_t i = 0; i < list->count && reader->result == BRM_OK; i++) {
        list->fields[i] = brm_get_field(reader);
        brm_name *name = brm_registry_find_name(registry, list->fields[i].name);
        if (name != NULL && brm_shared_field(registry, name->id, list->scope) != NULL) {
            list->names[i] = name;
        } else {
            brm_note_loss(&s->loader, (brm_loss){list->fields[i].name, "",
                                                 "no loaded program declares it in that scope"});
        }
    }
    return reader->result == BRM_OK;
}

// The names are still those of the live world.
static char *staged_content(const stage *s, uint32_t group, brm_name *name)
{
    bool is_in_name = group == 0 && !brm_is_aggregate(name->initial.type);
    return is_in_name ? (char *)&s->shared[name->id].as_vec3
                      : brm_shared_content(&s->core, group, name);
}

static void get_shared_values(stage *s, const shared_list *list, uint32_t group)
{
    brm_forget_values(&s->loader.reader);
    brm_get_values(&s->loader.reader, list->fields, list->values, list->count);
    for (uint32_t i = 0; i < list->count && s->loader.reader.result == BRM_OK; i++) {
        brm_name *name = list->names[i];
        if (name == NULL) {
            continue;
        }
        const brm_param_info *field = &name->place->variable->info;
        brm_conversion done =
            brm_convert_value(&s->loader.intake, list->values[i], &list->fields[i], field,
                              staged_content(s, group, name));
        s->is_restored[name->id] |= list->fields[i].type == field->type;
        if (done.loss != NULL) {
            brm_note_loss(&s->loader, (brm_loss){name->text, "", done.loss});
        }
    }
}

static void get_shared(stage *s, brm_scope scope)
{
    brm_reader *reader = &s->loader.reader;
    brm_core *core = &s->core;
    shared_list list = {.scope = scope};
    if (!get_shared_list(s, &list)) {
        return;
    }
    get_shared_values(s, &list, 0);
    uint32_t last = scope == BRM_SCOPE_GROUP ? brm_get_count(reader) : 0;
    for (uint32_t at = 1; at <= last && check_memory(s, brm_add_group_slot(core)); at++) {
        brm_reset_group(core, at);
        core->groups[at].generation = brm_get_u32(reader);
        if (core->groups[at].generation != 0) {
            brm_bitset_remove(&core->free_groups, at);
            get_shared_values(s, &list, at);
        }
    }
    s->loader.shared_loss_count = s->loader.loss_count;
}

// NULL for none, and once the reader has failed.
static brm_saved_tree *get_mention(stage *s)
{
    size_t number = (size_t)brm_get_number(&s->loader.reader, s->tree_count + 1);
    if (number <= s->tree_count) {
        return number > 0 ? s->trees[number - 1] : NULL;
    }
    brm_saved_tree *tree = brm_get_tree(&s->loader);
    if (tree == NULL ||
        !check_memory(s, brm_reserve(&s->core.allocator, &s->trees, &s->tree_capacity, number,
                                     sizeof(brm_saved_tree *)))) {
        return NULL;
    }
    s->loader.is_taken[tree->id] = true;
    s->trees[s->tree_count++] = tree;
    return tree;
}

// A saved counter still counts the claims that did not survive an edit. In format 1 it also counts
// those of agents that have left its group, which take new places once they are in the world.
static void release_lost_claims(stage *s, const brm_migration *migration, uint32_t index)
{
    const brm_image *image = migration->image;
    brm_group own = brm_group_of(&s->core, index);
    for (const brm_part *part = image->parts; part < image->parts + image->part_count; part++) {
        const brm_schema_node *node = &image->schema->nodes[part->node];
        if (!brm_is_claim(node->role) || node->role == BRM_ROLE_ENTITY_CLAIM ||
            part->outcome != BRM_OUTCOME_SUCCESS) {
            continue;
        }
        brm_group group = s->loader.reader.format == 1 ? part->group : own;
        if (part->fate == BRM_FATE_KEPT) {
            if (node->role == BRM_ROLE_WORLD_CLAIM || group.generation == own.generation) {
                continue;
            }
            brm_store_u8(migration->record,
                         migration->plan->nodes[brm_successor(migration, part->node)].state, false);
        }
        brm_name *name = brm_registry_find_name(s->loader.intake.registry, node->name);
        group = node->role == BRM_ROLE_GROUP_CLAIM ? group : (brm_group){0, 0};
        brm_scope scope = node->role == BRM_ROLE_GROUP_CLAIM ? BRM_SCOPE_GROUP : BRM_SCOPE_WORLD;
        if (name != NULL && s->is_restored[name->id] && name->scope == scope &&
            name->initial.type == BRM_INT && brm_group_exists(&s->core, group)) {
            brm_change one_fewer = brm_whole_change(brm_int(-1), true);
            brm_apply_change(staged_content(s, group.index, name), &one_fewer);
        }
    }
}

static void note_reservations(stage *s, const brm_migration *migration, uint32_t index)
{
    const brm_image *image = migration->image;
    for (const brm_part *part = image->parts; part < image->parts + image->part_count; part++) {
        if (image->schema->nodes[part->node].role != BRM_ROLE_ENTITY_CLAIM ||
            part->fate != BRM_FATE_KEPT || part->outcome != BRM_OUTCOME_SUCCESS) {
            continue;
        }
        const brm_plan_node *claim = &migration->plan->nodes[brm_successor(migration, part->node)];
        brm_entity entity = brm_entity_of_claim(migration->record, claim);
        brm_store_u8(migration->record, claim->state, entity != 0); // `remap` may have found none
        check_memory(s, entity == 0 || brm_reserve_now(&s->core, index, entity, INT32_MAX));
    }
}

// Those that the agent took after the save must not come to name a later run.
static void skip_old_tickets(const brm_core *live, brm_agent agent, brm_record *record)
{
    const brm_record *old = brm_record_for(live, agent);
    uint32_t taken = old != NULL ? brm_load_u32(old, BRM_TICKET_COUNTER) : live->highest_ticket;
    brm_store_u32(record, BRM_TICKET_COUNTER,
                  higher(brm_load_u32(record, BRM_TICKET_COUNTER), taken));
}

static void get_placed_agent(stage *s, uint32_t index, int64_t *generation)
{
    brm_reader *reader = &s->loader.reader;
    brm_core *core = &s->core;
    brm_saved_tree *tree = get_mention(s);
    *generation += brm_get_signed(reader, 1 - *generation, UINT32_MAX - *generation);
    uint32_t group = brm_get_u32(reader);
    bool has_group = group == 0 || (group < core->group_end && core->groups[group].generation != 0);
    if (tree == NULL || !has_group) {
        brm_expect(reader, false, "an agent has no tree, or no such group");
        return;
    }
    uint32_t size = tree->migration.plan->size;
    if (size > brm_page_of(core, index)->stride &&
        !check_memory(s, brm_restride(core, index / BRM_PAGE_AGENTS, size))) {
        return;
    }
    brm_page *page = brm_page_of(core, index);
    brm_record *record = brm_record_in(page, index);
    brm_arrival *arrival = brm_get_agent(&s->loader, tree, s->clock, record);
    if (arrival == NULL) {
        return;
    }
    record->generation = (uint32_t)*generation;
    arrival->agent = (brm_agent){index, record->generation};
    page->live |= brm_bit(index);
    page->is_mixed |= tree->id != page->kind;
    core->agent_count++;
    skip_old_tickets(s->loader.world->core, arrival->agent, record);
    check_memory(s, brm_set_clock(core, index, tree->image) &&
                        brm_move_to_group(core, index, group) &&
                        brm_place_posts(&s->loader, core, index));
    release_lost_claims(s, &tree->migration, index);
    note_reservations(s, &tree->migration, index);
}

static void get_pages(stage *s)
{
    brm_reader *reader = &s->loader.reader;
    brm_core *core = &s->core;
    uint32_t count = brm_get_count(reader);
    int64_t generation = 0;
    brm_expect(reader, count <= BRM_MAX_PAGES, "it has too many agents");
    for (uint32_t number = 0; number < count && reader->result == BRM_OK; number++) {
        const brm_saved_tree *kind = get_mention(s);
        if (!check_memory(s, brm_add_page(core, kind != NULL ? kind->migration.plan->size : 0)) ||
            kind == NULL ||
            !check_memory(s, brm_sparse_reserve(&core->trees[kind->id].open_pages, &core->allocator,
                                                number))) {
            continue;
        }
        core->pages[number].page->kind = (uint16_t)kind->id;
        uint64_t live = ~brm_get_number(reader, UINT64_MAX - 1);
        for (; live != 0 && reader->result == BRM_OK; live &= live - 1) {
            get_placed_agent(s, number * BRM_PAGE_AGENTS + brm_lowest_bit(live), &generation);
        }
        brm_file_page(core, number);
    }
}

// The saved record of a watched agent that comes back under the same handle, or NULL.
static brm_record *watched_successor(const stage *s, uint32_t index)
{
    const brm_record *old = brm_record_at(s->loader.world->core, index);
    return (old->flags & BRM_AGENT_WATCHED) != 0
               ? brm_record_for(&s->core, (brm_agent){index, old->generation})
               : NULL;
}

static void ready_for_watching(stage *s)
{
    const brm_core *live = s->loader.world->core;
    for (size_t i = 0; live->observers_made > 0 && i < s->tree_count; i++) {
        check_memory(s, brm_ready_for_watching(live->trees[s->trees[i]->id].plan));
    }
}

// What their `stop` callbacks ask for is done to the old crowd, which can gain no agent meanwhile.
static void remove_crowd(stage *s)
{
    brm_world *world = s->loader.world;
    brm_core *live = world->core;
    live->is_closing = true;
    world->vm.call.is_discarded = true;
    for (uint32_t index = 0; (index = brm_next_live(live, index)) != BRM_NO_BIT; index++) {
        live->phase = BRM_FLUSHING;
        if (watched_successor(s, index) != NULL) {
            brm_halt(world, index, BRM_STOP_REMOVED);
        } else {
            brm_remove_agent(world, index);
        }
        brm_flush_commands(world, BRM_OK);
    }
    brm_discard_commands(world);
    live->is_closing = false;
    world->vm.call.is_discarded = false;
}

static void hand_over_watches(stage *s)
{
    brm_core *live = s->loader.world->core;
    for (uint32_t index = 0; (index = brm_next_live(live, index)) != BRM_NO_BIT; index++) {
        brm_record *successor = watched_successor(s, index);
        brm_page *page = brm_page_of(live, index);
        if (successor != NULL) {
            brm_set_flags(successor, 0, BRM_AGENT_WATCHED);
        }
        if (successor != NULL && page->watches != NULL) {
            brm_page_of(&s->core, index)->watches = page->watches;
            page->watches = NULL;
        }
    }
}

static void announce_tree(brm_thread *thread)
{
    if (thread->is_watched) {
        brm_notify(thread, thread->vm.call.agent.index, BRM_NOTICE_TREE, BRM_NO_NODE);
    }
}

static void welcome_from_format_1(brm_thread *thread)
{
    announce_tree(thread);
    brm_take_places_again(thread);
}

brm_result brm_restore_world(brm_world *world, const brm_restore_def *def)
{
    stage s = {0};
    brm_result result = brm_open_loader(&s.loader, world, def, BRM_SNAPSHOT_WORLD);
    if (result != BRM_OK) {
        return result;
    }
    brm_core *live = world->core;
    if (set_up(&s, live)) {
        get_header(&s);
        get_backlog(&s);
        get_shared(&s, BRM_SCOPE_WORLD);
        get_shared(&s, BRM_SCOPE_GROUP);
        get_pages(&s);
        ready_for_watching(&s);
    }
    result = brm_finish_reading(&s.loader);
    if (result == BRM_OK) {
        remove_crowd(&s);
        hand_over_watches(&s);
        exchange_crowds(live, &s.core);
        for (uint32_t id = 1; id <= live->registry.name_count; id++) {
            live->registry.names[id]->value = s.shared[id];
        }
    }
    tear_down(&s);
    if (result == BRM_OK) {
        brm_welcome(&s.loader, s.loader.reader.format == 1 ? welcome_from_format_1 : announce_tree);
    }
    brm_close_loader(&s.loader);
    return result;
}
