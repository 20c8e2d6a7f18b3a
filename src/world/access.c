// The game's reads and writes of variables.
#include "world/admit.h"
#include "world/groups.h"
#include "world/report.h"
#include "world/schedule.h"
#include "world/variables.h"

brm_var brm_find_var(brm_world *world, const char *text)
{
    const brm_registry *registry = world != NULL && text != NULL ? &world->core->registry : NULL;
    const brm_name *name = registry != NULL ? brm_registry_find_name(registry, text) : NULL;
    bool is_variable = name != NULL && name->place != NULL;
    return (brm_var){is_variable ? name->id : 0};
}

// A variable as one agent or group sees it.
typedef struct target {
    brm_name *name;
    const brm_place *place; // NULL if it is shared
    brm_record *record;
    brm_agent agent;
    brm_group group;
} target;

BRM_INLINE brm_result find_name(brm_world *world, brm_var var, target *found)
{
    const brm_registry *registry = &world->core->registry;
    if (var.id == 0 || var.id > registry->name_count || registry->names[var.id]->place == NULL) {
        brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                 "no loaded program declares that variable; see brm_find_var()");
        return BRM_ERROR_NOT_FOUND;
    }
    found->name = registry->names[var.id];
    return BRM_OK;
}

BRM_INLINE brm_result find_for_agent(brm_world *world, brm_agent agent, brm_var var, target *found)
{
    if (world == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_result result = brm_check_caller(world);
    result = result == BRM_OK ? find_name(world, var, found) : result;
    if (result != BRM_OK || (found->name->scope == BRM_SCOPE_WORLD && agent.generation == 0)) {
        return result;
    }
    result = brm_check_agent(world, agent, &found->record);
    if (found->record == NULL) {
        return result;
    }
    found->agent = agent;
    if (found->name->scope != BRM_SCOPE_AGENT) {
        found->group = found->record == &world->promised ? world->promised_group
                                                         : brm_group_of(world->core, agent.index);
        return BRM_OK;
    }
    const brm_layout *layout = brm_plan_of(world->core, found->record)->layout;
    found->place = brm_meaning_of(layout, var.id)->place;
    return found->place != NULL
               ? BRM_OK
               : brm_fail(&world->fault, BRM_ERROR_NOT_FOUND, "%s declares no variable `%s`",
                          layout->program->name, found->name->text);
}

static brm_result find_for_group(brm_world *world, brm_group group, brm_var var, target *found)
{
    brm_result result = brm_check_group(world, group);
    result = result == BRM_OK ? find_name(world, var, found) : result;
    found->group = group;
    if (result == BRM_OK && found->name->scope == BRM_SCOPE_AGENT) {
        return brm_fail(&world->fault, BRM_ERROR_TYPE, "`%s` is not a group or world variable",
                        found->name->text);
    }
    return result;
}

static brm_result read_target(brm_world *world, const target *found, brm_value *value)
{
    if (value == NULL) {
        return brm_refuse_null(world, "value");
    }
    if (found->place == NULL) {
        bool is_own =
            world->vm.record != NULL && brm_is_own_share(world, found->group, found->name);
        *value =
            brm_value_at(is_own ? brm_seen_content(world, found->name)
                                : brm_shared_content(world->core, found->group.index, found->name),
                         &found->name->place->variable->info);
    } else if (world->core->phase != BRM_STEPPING || world->vm.record == found->record) {
        *value = brm_value_at(brm_field(found->record, found->place->offset),
                              &found->place->variable->info);
    } else {
        return brm_fail(
            &world->fault, BRM_ERROR_BUSY,
            "a leaf cannot read another agent's `%s`; make it a group or world variable",
            found->name->text);
    }
    return BRM_OK;
}

// After an agent's own variable has been written while it was not being visited.
BRM_INLINE void note_outside_write(brm_world *world, uint32_t index, brm_record *record,
                                   const brm_place *place, bool has_changed)
{
    brm_core *core = world->core;
    bool is_read = brm_is_read_now(core, record, place);
    brm_mark_dirty_if(core, index, record, has_changed & is_read, BRM_WOKEN_BY_WRITE);
    if (BRM_RARELY((record->flags & BRM_AGENT_WATCHED) != 0) && has_changed) {
        brm_notify_write(world, index, BRM_NO_NODE, place, brm_field(record, place->offset));
    }
}

static void write_from_outside(brm_world *world, uint32_t index, brm_record *record,
                               const brm_place *place, brm_cell value, bool adds)
{
    brm_type type = (brm_type)place->type;
    void *content = brm_field(record, place->offset);
    brm_change change = brm_whole_change(brm_value_of(type, value), adds);
    note_outside_write(world, index, record, place,
                       adds || brm_is_aggregate(type)
                           ? brm_apply_change(content, &change) == BRM_CHANGED
                           : brm_replace_cell(content, type, value));
}

static void write_queued(brm_world *world, const brm_command *command, const brm_value *queued,
                         bool adds)
{
    brm_record *record = brm_record_for(world->core, command->agent);
    const brm_place *place = record != NULL ? brm_place_in(world->core, record, command->id) : NULL;
    brm_value given = brm_with_trailing(*queued, queued + 1);
    brm_cell value; // the agent may have been given another program's tree since
    if (place != NULL && !place->is_shared &&
        brm_admit(world, &given, &place->variable->info, &value) == BRM_OK) {
        write_from_outside(world, command->agent.index, record, place, value, adds);
    } else if (record != NULL) {
        brm_report_loss(world, NULL, NULL, command->agent,
                        (brm_loss){world->core->registry.names[command->id]->text, "",
                                   "a leaf wrote it as the agent changed to a tree without it"});
    }
}

static brm_result set_queued(brm_world *world, const brm_command *command, const void *value)
{
    write_queued(world, command, value, false);
    return BRM_OK;
}

static brm_result add_queued(brm_world *world, const brm_command *command, const void *value)
{
    write_queued(world, command, value, true);
    return BRM_OK;
}

static brm_result queue_write(brm_world *world, const target *found, const brm_change *change)
{
    brm_command command = {change->kind == BRM_CHANGE_ADD ? add_queued : set_queued,
                           {found->agent},
                           found->name->id,
                           (uint32_t)sizeof(brm_value) + brm_trailing_size(&change->value)};
    brm_value *queued = brm_enqueue(world, command);
    if (queued == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    *queued = change->value;
    brm_put_trailing(queued + 1, queued);
    return BRM_OK;
}

static brm_result write_target(brm_world *world, const target *found, const brm_value *given,
                               bool adds)
{
    const brm_place *place = found->place;
    brm_name *name = found->name;
    const brm_param_info *info = &(place != NULL ? place : name->place)->variable->info;
    brm_type type = info->type;
    if (adds && type != BRM_INT && type != BRM_FLOAT && type != BRM_VEC3 && type != BRM_DURATION) {
        return brm_fail(&world->fault, BRM_ERROR_TYPE, "cannot add to `%s`, which is of type %s",
                        name->text, brm_type_name(type));
    }
    brm_cell value;
    brm_result result = brm_admit(world, given, info, &value);
    if (result != BRM_OK) {
        return result;
    }
    brm_change change = brm_whole_change(brm_value_of(type, value), adds);
    if (place == NULL) {
        return brm_write_shared_in(world, found->group, name, &change);
    }
    if (world->vm.record == found->record) {
        brm_change_variable(world, place, &change);
        return BRM_OK;
    }
    if (world->vm.record != NULL) {
        return queue_write(world, found, &change);
    }
    write_from_outside(world, found->agent.index, found->record, place, value, adds);
    return brm_flush_if_idle(world);
}

brm_result brm_get(brm_world *world, brm_agent agent, brm_var var, brm_value *value)
{
    target found = {0};
    brm_result result = find_for_agent(world, agent, var, &found);
    return result == BRM_OK ? read_target(world, &found, value) : result;
}

BRM_NO_INLINE static brm_result write_any(brm_world *world, brm_agent agent, brm_var var,
                                          const brm_value *value, bool adds)
{
    target found = {0};
    brm_result result = find_for_agent(world, agent, var, &found);
    return result == BRM_OK ? write_target(world, &found, value, adds) : result;
}

// Games feed whole crowds through this between steps, so that case comes first.
brm_result brm_set(brm_world *world, brm_agent agent, brm_var var, brm_value value)
{
    brm_record *record = world != NULL && world->vm.record == NULL && world->core->phase == BRM_IDLE
                             ? brm_record_for(world->core, agent)
                             : NULL;
    const brm_place *place = record != NULL ? brm_place_in(world->core, record, var.id) : NULL;
    brm_cell cell;
    if (place == NULL || place->is_shared ||
        !brm_fits_as_it_is(&value, (brm_type)place->type, &cell)) {
        return write_any(world, agent, var, &value, false);
    }
    note_outside_write(
        world, agent.index, record, place,
        brm_replace_cell(brm_field(record, place->offset), (brm_type)place->type, cell));
    return brm_flush_if_idle(world);
}

brm_result brm_add(brm_world *world, brm_agent agent, brm_var var, brm_value amount)
{
    return write_any(world, agent, var, &amount, true);
}

brm_result brm_group_get(brm_world *world, brm_group group, brm_var var, brm_value *value)
{
    target found = {0};
    brm_result result = find_for_group(world, group, var, &found);
    return result == BRM_OK ? read_target(world, &found, value) : result;
}

brm_result brm_group_set(brm_world *world, brm_group group, brm_var var, brm_value value)
{
    target found = {0};
    brm_result result = find_for_group(world, group, var, &found);
    return result == BRM_OK ? write_target(world, &found, &value, false) : result;
}
