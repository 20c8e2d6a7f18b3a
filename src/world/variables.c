#include "world/variables.h"

#include "tick/visit.h"
#include "world/groups.h"
#include "world/report.h"
#include "world/schedule.h"

const char *brm_seen_content(const brm_thread *thread, brm_name *name)
{
    if (!brm_is_aggregate(name->value.type)) {
        return (const char *)&brm_seen_value(thread, name->id)->as_vec3;
    }
    if (brm_overlay_of(thread, name->id) != NULL) {
        return thread->rooms + name->room.own;
    }
    uint32_t group = name->scope == BRM_SCOPE_GROUP
                         ? brm_extra_at(thread->core, thread->vm.call.agent.index)->group
                         : 0;
    return brm_shared_content(thread->core, group, name);
}

brm_change_result brm_change_shared(brm_core *core, uint32_t group, brm_name *name,
                                    const brm_change *change)
{
    brm_change_result result = brm_apply_change(brm_shared_content(core, group, name), change);
    if (result != BRM_CHANGED) {
        return result;
    }
    if (name->scope == BRM_SCOPE_WORLD) {
        core->world_changed |= brm_name_bit(name->id);
    } else if (group == 0) {
        core->common_changed |= brm_name_bit(name->id);
    } else {
        core->groups[group].changed |= brm_name_bit(name->id);
        brm_bitset_add(&core->changed_groups, group);
    }
    return result;
}

// A command's payload. The bytes of a list or struct follow.
typedef struct shared_write {
    brm_change change;
    brm_agent writer;
    const brm_clause *clause; // that asked for it, or NULL
} shared_write;

// A reload applies every command before it changes a type.
static brm_result apply_shared(brm_world *world, const brm_command *command, const void *payload)
{
    const shared_write *write = payload;
    brm_core *core = world->core;
    brm_name *name = core->registry.names[command->id];
    if (name->scope == BRM_SCOPE_GROUP && !brm_group_exists(core, command->group)) {
        return BRM_OK;
    }
    brm_change change = write->change;
    change.value = brm_with_trailing(change.value, write + 1);
    bool has_part = brm_has_part_at(brm_shared_content(core, command->group.index, name),
                                    name->place->variable->info.aggregate, change.offset);
    if (!has_part ||
        brm_change_shared(core, command->group.index, name, &change) == BRM_LIST_IS_FULL) {
        brm_fault fault;
        brm_fail(&fault, BRM_ERROR_LIMIT,
                 "a change to `%s` was lost: other agents %s in the same step", name->text,
                 has_part ? "filled the list" : "removed that item");
        brm_report_error(world, write->writer,
                         write->clause != NULL ? write->clause->position : (brm_position){"", 0, 0},
                         fault.text);
    }
    return BRM_OK;
}

typedef void *enqueue_fn(brm_thread *thread, brm_command command);

static bool queue_shared(brm_thread *thread, brm_group group, const brm_name *name,
                         const brm_change *change, enqueue_fn *enqueue)
{
    uint32_t size = (uint32_t)sizeof(shared_write) + brm_trailing_size(&change->value);
    shared_write *write =
        enqueue(thread, (brm_command){apply_shared, {.group = group}, name->id, size});
    if (write != NULL) {
        brm_node node = thread->vm.call.node;
        *write = (shared_write){*change, thread->vm.call.agent,
                                node < thread->plan->node_count ? brm_node_of(thread, node)->clause
                                                                : NULL};
        brm_put_trailing(write + 1, &change->value);
    }
    return write != NULL;
}

void brm_notify_write(brm_thread *thread, uint32_t index, brm_node node, const brm_place *place,
                      const void *content)
{
    const brm_param_info *info = &place->variable->info;
    brm_notify_named(thread, index, BRM_NOTICE_WRITE, node, info->name, info->enumeration,
                     brm_value_at(content, info));
}

void brm_note_write(brm_thread *thread, uint64_t bit)
{
    if ((bit & thread->plan->wake_sets[thread->vm.record->pc]) != 0) {
        brm_engage(thread);
    }
    brm_count_write(&thread->vm, bit);
}

static void note_change(brm_thread *thread, const brm_place *place, const char *content)
{
    brm_note_write(thread, place->bit);
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_write(thread, thread->vm.call.agent.index, thread->vm.call.node, place, content);
    }
}

// Has the agent see its own change to a shared variable until the step ends.
static void overlay(brm_thread *thread, brm_name *name, const brm_change *change)
{
    brm_overlay *own = &thread->overlays[name->id];
    bool is_first = brm_overlay_of(thread, name->id) == NULL;
    char *content = brm_is_aggregate(name->value.type) ? thread->rooms + name->room.own
                                                       : (char *)&own->value.as_vec3;
    if (is_first) {
        const char *seen = brm_seen_content(thread, name);
        const brm_aggregate *type = name->place->variable->info.aggregate;
        own->stamp = 0;
        memmove(content, seen,
                type != NULL ? brm_used_size((brm_value[]){brm_view(seen, type)})
                             : sizeof(brm_vec3));
    }
    if (brm_apply_change(content, change) != BRM_CHANGED) {
        return;
    }
    brm_engage(thread);
    if (is_first) {
        *own = (brm_overlay){thread->overlay_stamp, thread->vm.call.agent.index,
                             thread->last_overlay, .value = own->value};
        thread->last_overlay = name->id;
    }
    const brm_place *place = brm_meaning_of(thread->plan->layout, name->id)->place;
    if (place != NULL) {
        note_change(thread, place, content);
    }
}

// It is queued even if it changes nothing here, since it may undo another agent's.
static brm_result write_shared(brm_thread *thread, brm_name *name, const brm_change *change,
                               enqueue_fn *enqueue)
{
    thread->vm.effects++;
    if (change->kind == BRM_CHANGE_APPEND &&
        brm_u32_at(brm_seen_content(thread, name) + change->offset) == change->list->capacity) {
        return BRM_ERROR_LIMIT;
    }
    if (!queue_shared(thread, brm_group_of(thread->core, thread->vm.call.agent.index), name, change,
                      enqueue)) {
        return brm_out_of_memory(&thread->fault);
    }
    overlay(thread, name, change);
    return BRM_OK;
}

bool brm_change_variable(brm_thread *thread, const brm_place *place, const brm_change *change)
{
    if (place->is_shared) {
        return write_shared(thread, thread->core->registry.names[place->name_id], change,
                            brm_enqueue_effect) != BRM_ERROR_LIMIT;
    }
    char *content = brm_field(thread->vm.record, place->offset);
    brm_change_result result = brm_apply_change(content, change);
    if (result == BRM_CHANGED) {
        note_change(thread, place, content);
    }
    return result != BRM_LIST_IS_FULL;
}

void brm_write(brm_thread *thread, const brm_place *place, brm_cell value, bool adds)
{
    brm_type type = (brm_type)place->type;
    if (place->is_shared || adds || brm_is_aggregate(type)) {
        brm_change change = brm_whole_change(brm_value_of(type, value), adds);
        brm_change_variable(thread, place, &change);
    } else if (brm_replace_cell(brm_field(thread->vm.record, place->offset), type, value)) {
        note_change(thread, place, brm_field(thread->vm.record, place->offset));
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
                             brm_shared_content(core, brm_extra_at(core, index)->group,
                                                core->registry.names[place->name_id]));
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

brm_result brm_write_shared_in(brm_world *world, brm_group group, brm_name *name,
                               const brm_change *change)
{
    if (world->vm.record == NULL) {
        brm_change_shared(world->core, group.index, name, change);
        return BRM_OK;
    }
    if (brm_is_own_share(world, group, name)) {
        return write_shared(world, name, change, brm_enqueue);
    }
    return queue_shared(world, group, name, change, brm_enqueue) ? BRM_OK
                                                                 : brm_out_of_memory(&world->fault);
}
