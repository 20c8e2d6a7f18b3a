#include "world/variables.h"

#include "tick/visit.h"
#include "world/groups.h"
#include "world/schedule.h"

static const char *pool_string(brm_thread *thread, const char *text, bool pins)
{
    const char *copy = brm_pool_string(&thread->core->registry.strings, text, pins);
    if (copy == NULL) {
        brm_out_of_memory(&thread->fault);
    }
    return copy;
}

const char *brm_intern(brm_world *world, const char *text)
{
    return brm_check_caller(world) == BRM_OK && text != NULL ? pool_string(world, text, true)
                                                             : NULL;
}

brm_result brm_admit_any(brm_thread *thread, const brm_value *value, brm_type type,
                         uint32_t member_count, const char *name, brm_cell *cell)
{
    if (!brm_coerce(value, type, member_count, cell)) {
        return value->type == type
                   ? brm_fail(&thread->fault, BRM_ERROR_TYPE, "the enum of `%s` has no member %d",
                              name, (int)value->as_int)
                   : brm_fail(&thread->fault, BRM_ERROR_TYPE,
                              "`%s` is of type %s, but was given %s", name, brm_type_name(type),
                              brm_type_name(value->type));
    }
    if (type != BRM_STRING) {
        *cell = brm_tamed(type, *cell);
        return BRM_OK;
    }
    if (value->as_string == NULL) {
        return brm_refuse_null(thread, name);
    }
    *cell = brm_whole_cell((uintptr_t)pool_string(thread, value->as_string, false));
    return cell->low != 0 ? BRM_OK : BRM_ERROR_MEMORY;
}

void brm_change_shared(brm_core *core, uint32_t group, brm_name *name, brm_cell value, bool adds)
{
    brm_value *shared = brm_shared_value(core, group, name);
    if (!brm_changes(&shared->as_vec3, shared->type, &value, adds)) {
        return;
    }
    brm_put_cell(shared, shared->type, value);
    if (name->scope == BRM_SCOPE_WORLD) {
        core->world_changed |= brm_name_bit(name->id);
    } else if (group == 0) {
        core->common_changed |= brm_name_bit(name->id);
    } else {
        core->groups[group].changed |= brm_name_bit(name->id);
        brm_bitset_add(&core->changed_groups, group);
    }
}

typedef struct shared_write {
    brm_cell value;
    brm_type type;
    bool adds;
} shared_write;

static brm_result apply_shared(brm_world *world, const brm_command *command, const void *payload)
{
    const shared_write *write = payload;
    brm_name *name = world->core->registry.names[command->id];
    bool exists = name->scope == BRM_SCOPE_WORLD || brm_group_exists(world->core, command->group);
    if (exists && name->value.type == write->type) { // a reload may have changed the type
        brm_change_shared(world->core, command->group.index, name, write->value, write->adds);
    }
    return BRM_OK;
}

typedef void *enqueue_fn(brm_thread *thread, brm_command command);

static brm_result queue_shared(brm_thread *thread, brm_group group, const brm_name *name,
                               brm_cell value, bool adds, enqueue_fn *enqueue)
{
    shared_write *write =
        enqueue(thread, (brm_command){apply_shared, {.group = group}, name->id, sizeof *write});
    if (write == NULL) {
        return brm_out_of_memory(&thread->fault);
    }
    *write = (shared_write){value, name->value.type, adds};
    return BRM_OK;
}

void brm_notify_write(brm_thread *thread, uint32_t index, brm_node node, const brm_place *place,
                      brm_cell value)
{
    const brm_param_info *info = &place->variable->info;
    brm_notify_named(thread, index, BRM_NOTICE_WRITE, node, info->name, info->enumeration,
                     brm_value_of((brm_type)place->type, value));
}

void brm_note_write(brm_thread *thread, uint64_t bit)
{
    if ((bit & thread->plan->wake_sets[thread->vm.record->pc]) != 0) {
        brm_engage(thread);
    }
    brm_count_write(&thread->vm, bit);
}

static brm_result write_shared(brm_thread *thread, const brm_name *name, brm_cell value, bool adds,
                               enqueue_fn *enqueue)
{
    uint32_t index = thread->vm.call.agent.index;
    brm_result result =
        queue_shared(thread, brm_group_of(thread->core, index), name, value, adds, enqueue);
    thread->vm.effects++; // even the same value may undo another agent's write
    if (result == BRM_OK &&
        brm_changes(&brm_read_shared(thread, name->id)->as_vec3, name->value.type, &value, adds)) {
        brm_engage(thread);
        if (brm_overlay_of(thread, name->id) == NULL) {
            thread->overlays[name->id] =
                (brm_overlay){thread->overlay_stamp, index, .next = thread->last_overlay};
            thread->last_overlay = name->id;
        }
        thread->overlays[name->id].value = brm_value_of(name->value.type, value);
        brm_note_write(thread, brm_name_bit(name->id));
        const brm_place *place = brm_meaning_of(thread->plan->layout, name->id)->place;
        if (thread->is_watched && place != NULL) {
            brm_notify_write(thread, index, thread->vm.call.node, place, value);
        }
    }
    return result;
}

void brm_write(brm_thread *thread, const brm_place *place, brm_cell value, bool adds)
{
    if (place->is_shared) {
        write_shared(thread, thread->core->registry.names[place->name_id], value, adds,
                     brm_enqueue_effect);
    } else if (brm_changes(brm_field(thread->vm.record, place->offset), (brm_type)place->type,
                           &value, adds)) {
        brm_store_cell(brm_field(thread->vm.record, place->offset), (brm_type)place->type, value);
        brm_note_write(thread, place->bit);
        if (BRM_RARELY(thread->is_watched)) {
            brm_notify_write(thread, thread->vm.call.agent.index, thread->vm.call.node, place,
                             value);
        }
    }
}

static void notify_shared_writes(brm_world *world, uint32_t index, uint64_t changed)
{
    const brm_core *core = world->core;
    const brm_plan *plan = brm_plan_of(core, brm_record_at(core, index));
    for (uint32_t i = 0; i < plan->layout->program->variable_count; i++) {
        const brm_place *place = &plan->layout->places[i];
        if (place->is_shared && (place->bit & changed & plan->nodes[0].reads) != 0) {
            brm_notify_write(world, index, BRM_NO_NODE, place,
                             brm_cell_of(brm_shared_value(core, brm_extra_at(core, index)->group,
                                                          core->registry.names[place->name_id])));
        }
    }
}

// Wakes those among some agents of a page that read what has changed for them.
static void spread_to(brm_world *world, uint32_t number, uint64_t agents, uint64_t in_common,
                      uint64_t in_others)
{
    brm_core *core = world->core;
    const brm_page *page = core->pages[number].page;
    const uint64_t *wake_sets = core->trees[page->kind].plan->wake_sets;
    uint64_t woken = 0;
    for (; agents != 0; agents &= agents - 1) {
        uint32_t slot = brm_lowest_bit(agents);
        uint32_t index = number * BRM_PAGE_AGENTS + slot;
        brm_record *record = brm_record_in(page, slot);
        uint64_t changed =
            page->extras == NULL || page->extras[slot].group == 0 ? in_common : in_others;
        if (page->is_mixed) {
            wake_sets = brm_plan_of(core, record)->wake_sets;
        }
        if ((wake_sets[record->pc] & changed) != 0) {
            woken |= brm_mark_dirty_in_bulk(core, index, record, BRM_WOKEN_BY_WRITE);
        }
        if (BRM_RARELY((record->flags & BRM_AGENT_WATCHED) != 0)) {
            notify_shared_writes(world, index, changed);
        }
    }
    brm_wake_in_page(core, number, woken, BRM_WOKEN_BY_WRITE);
}

static void spread_through_page(brm_world *world, uint32_t number)
{
    const brm_core *core = world->core;
    const brm_page *page = core->pages[number].page;
    uint64_t in_common = core->world_changed | core->common_changed;
    if (page->live == 0 ||
        (!page->is_mixed && (core->trees[page->kind].plan->nodes[0].reads & in_common) == 0)) {
        return;
    }
    spread_to(world, number, page->live, in_common, core->world_changed);
}

void brm_spread_changes(brm_world *world)
{
    brm_core *core = world->core;
    if ((core->world_changed | core->common_changed) != 0) {
        for (uint32_t number = 0; number < core->page_count; number++) {
            spread_through_page(world, number);
        }
        core->world_changed = 0;
        core->common_changed = 0;
    }
    for (uint32_t at = 0; (at = brm_bitset_next(&core->changed_groups, at)) != BRM_NO_BIT;) {
        brm_group_slot *group = &core->groups[at];
        for (uint32_t member = group->first_member; member != 0;
             member = brm_extra_at(core, member - 1)->next_member) {
            spread_to(world, (member - 1) / BRM_PAGE_AGENTS, brm_bit(member - 1), 0,
                      group->changed);
        }
        group->changed = 0;
        brm_bitset_remove(&core->changed_groups, at);
    }
}

brm_result brm_write_shared_in(brm_world *world, brm_group group, brm_name *name, brm_cell value,
                               bool adds)
{
    brm_core *core = world->core;
    if (world->vm.record == NULL) {
        brm_change_shared(core, group.index, name, value, adds);
        return BRM_OK;
    }
    return brm_is_own_share(world, group, name)
               ? write_shared(world, name, value, adds, brm_enqueue)
               : queue_shared(world, group, name, value, adds, brm_enqueue);
}
