#include "world/groups.h"

#include "tick/claim.h"
#include "world/commands.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/sweep.h"
#include "world/variables.h"

#include <stdlib.h>

brm_result brm_check_group(brm_world *world, brm_group group)
{
    brm_result result = brm_check_caller(world);
    if (result == BRM_OK && !brm_group_exists(world->core, group)) {
        return brm_fail(&world->fault, BRM_ERROR_STALE, "group %u is gone, or never was",
                        group.index);
    }
    return result;
}

// An agent that is in a group's list has its extra.
static brm_extra *member_at(brm_core *core, uint32_t link)
{
    return &brm_page_of(core, link - 1)->extras[(link - 1) % BRM_PAGE_AGENTS];
}

bool brm_move_to_group(brm_core *core, uint32_t index, uint32_t group)
{
    if (brm_extra_at(core, index)->group == group) {
        return true;
    }
    brm_extra *extra = brm_need_extra(core, index);
    if (extra == NULL) {
        return false;
    }
    if (extra->next_member != 0) {
        member_at(core, extra->next_member)->previous_member = extra->previous_member;
    }
    if (extra->previous_member != 0) {
        member_at(core, extra->previous_member)->next_member = extra->next_member;
    } else if (extra->group != 0) {
        core->groups[extra->group].first_member = extra->next_member;
    }
    extra->group = group;
    extra->previous_member = 0;
    extra->next_member = group != 0 ? core->groups[group].first_member : 0;
    if (extra->next_member != 0) {
        member_at(core, extra->next_member)->previous_member = index + 1;
    }
    if (group != 0) {
        core->groups[group].first_member = index + 1;
    }
    return true;
}

static bool fit_group(brm_core *core, brm_group_slot *group)
{
    return brm_reserve(&core->allocator, &group->values, &group->value_capacity,
                       core->registry.group_slot_count, sizeof *group->values) &&
           brm_reserve(&core->allocator, &group->rooms, &group->room_capacity,
                       core->registry.rooms_end.in_group, 1);
}

bool brm_fit_groups(brm_core *core)
{
    const brm_registry *registry = &core->registry;
    bool have_grown = core->fitted_slots < registry->group_slot_count ||
                      core->fitted_rooms < registry->rooms_end.in_group;
    for (uint32_t at = 1; have_grown && at < core->group_end; at++) {
        if (!fit_group(core, &core->groups[at])) {
            return false;
        }
    }
    core->fitted_slots = registry->group_slot_count;
    core->fitted_rooms = registry->rooms_end.in_group;
    return brm_reserve(&core->allocator, &core->rooms, &core->room_capacity,
                       registry->rooms_end.own, 1);
}

void brm_reset_shared(brm_core *core, uint32_t group, brm_name *name, const brm_place *place)
{
    if (!brm_is_aggregate(name->initial.type)) {
        *brm_shared_value(core, group, name) = name->initial;
    } else if (place != NULL) {
        brm_registry_store(&core->registry, brm_shared_content(core, group, name),
                           &place->variable->initial->constant);
    }
}

void brm_renew_shared(void *context, brm_name *name, const brm_place *place)
{
    brm_core *core = context;
    brm_reset_shared(core, 0, name, place);
    for (uint32_t at = 1; name->scope == BRM_SCOPE_GROUP && at < core->group_end; at++) {
        brm_reset_shared(core, at, name, place);
    }
}

bool brm_add_group_slot(brm_core *core)
{
    const brm_allocator *allocator = &core->allocator;
    uint32_t index = core->group_end > 0 ? core->group_end : 1;
    if (!brm_reserve(allocator, &core->groups, &core->group_capacity, (size_t)index + 1,
                     sizeof *core->groups) ||
        !brm_bitset_reserve(&core->free_groups, allocator, index + 1) ||
        !brm_bitset_reserve(&core->changed_groups, allocator, index + 1) ||
        !fit_group(core, &core->groups[index])) {
        return false;
    }
    core->group_end = index + 1;
    brm_bitset_add(&core->free_groups, index);
    return true;
}

void brm_reset_group(brm_core *core, uint32_t index)
{
    for (brm_name *name = core->registry.first_with_slot; name != NULL;
         name = name->next_with_slot) {
        if (name->scope == BRM_SCOPE_GROUP) {
            brm_reset_shared(core, index, name, name->place);
        }
    }
}

brm_result brm_group_create(brm_world *world, brm_group *group)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || group == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "group");
    }
    brm_core *core = world->core;
    if (brm_bitset_next(&core->free_groups, 0) == BRM_NO_BIT && !brm_add_group_slot(core)) {
        return brm_out_of_memory(&world->fault);
    }
    uint32_t index = brm_bitset_next(&core->free_groups, 0);
    brm_group_slot *slot = &core->groups[index];
    brm_bitset_remove(&core->free_groups, index);
    core->groups_made = core->groups_made % UINT32_MAX + 1;
    slot->generation = core->groups_made;
    brm_reset_group(core, index);
    *group = (brm_group){index, slot->generation};
    return BRM_OK;
}

static brm_result take_places(brm_world *world, const brm_command *command, const void *payload)
{
    (void)payload;
    if (brm_record_for(world->core, command->agent) != NULL) {
        brm_begin_agent(world, command->agent.index);
        brm_take_places_again(world);
        brm_end_agent(world);
    }
    return BRM_OK;
}

// Its new places are taken last, when the claims that are queued have all been counted.
static brm_result join(brm_world *world, const brm_command *command, const void *payload)
{
    const brm_group *group = payload;
    brm_core *core = world->core;
    uint32_t index = command->agent.index;
    if (brm_record_for(core, command->agent) == NULL ||
        brm_extra_at(core, index)->group == group->index) {
        return BRM_OK;
    }
    if (brm_need_extra(core, index) == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    brm_begin_agent(world, index);
    bool has_claims = brm_leave_places(world);
    brm_end_agent(world);
    brm_move_to_group(core, index, group->index);
    core->audience_changes++;
    brm_mark_dirty(core, index, BRM_WOKEN_BY_GAME);
    if (has_claims) {
        brm_enqueue_effect(world, (brm_command){take_places, {command->agent}, 0, 0});
    }
    return BRM_OK;
}

bool brm_is_join(const brm_command *command)
{
    return command->apply == join;
}

static int lower_first(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// In agent order, since the order of the list is not saved and the last may find no place.
static brm_result disband(brm_world *world, uint32_t group)
{
    brm_core *core = world->core;
    size_t count = 0;
    for (uint32_t link = core->groups[group].first_member; link != 0;
         link = member_at(core, link)->next_member) {
        count++;
    }
    uint32_t *members = brm_allocate(&core->allocator, count * sizeof *members);
    if (members == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    for (uint32_t i = 0, link = core->groups[group].first_member; i < count;
         link = member_at(core, link)->next_member) {
        members[i++] = link - 1;
    }
    qsort(members, count, sizeof *members, lower_first);
    core->phase = BRM_FLUSHING;
    for (size_t i = 0; i < count; i++) {
        brm_agent agent = {members[i], brm_record_at(core, members[i])->generation};
        join(world, &(brm_command){.agent = agent}, &(brm_group){0, 0});
    }
    brm_release(&core->allocator, members, count * sizeof *members);
    return BRM_OK;
}

brm_result brm_group_destroy(brm_world *world, brm_group group)
{
    brm_result result = brm_check_idle(world);
    result = result == BRM_OK ? brm_check_group(world, group) : result;
    if (result != BRM_OK) {
        return result;
    }
    if (group.index == 0) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT, "the common group cannot be destroyed");
    }
    result = disband(world, group.index);
    if (result == BRM_OK) {
        world->core->groups[group.index].generation = 0;
        brm_bitset_add(&world->core->free_groups, group.index);
        brm_flush_commands(world, BRM_OK);
    }
    return result;
}

brm_result brm_join(brm_world *world, brm_agent agent, brm_group group)
{
    brm_record *record;
    brm_result result = brm_check_agent(world, agent, &record);
    result = result == BRM_OK ? brm_check_group(world, group) : result;
    return result == BRM_OK
               ? brm_submit(world, &(brm_command){join, {agent}, 0, sizeof group}, &group)
               : result;
}

void brm_free_groups(brm_core *core)
{
    const brm_allocator *allocator = &core->allocator;
    for (size_t at = 0; at < core->group_capacity; at++) {
        brm_release(allocator, core->groups[at].values,
                    core->groups[at].value_capacity * sizeof(brm_value));
        brm_release(allocator, core->groups[at].rooms, core->groups[at].room_capacity);
    }
    brm_release(allocator, core->rooms, core->room_capacity);
    brm_release(allocator, core->groups, core->group_capacity * sizeof *core->groups);
    brm_bitset_free(&core->free_groups, allocator);
    brm_bitset_free(&core->changed_groups, allocator);
}
