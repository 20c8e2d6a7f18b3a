// Reading and writing variables, and waking those who read them.
#ifndef BRM_WORLD_VARIABLES_H
#define BRM_WORLD_VARIABLES_H

#include "world/commands.h"

#include <math.h>

// Where a shared variable is kept for a member of the group with that index.
static inline brm_value *brm_shared_value(const brm_core *core, uint32_t group, brm_name *name)
{
    return name->scope == BRM_SCOPE_GROUP && group != 0
               ? &core->groups[group].values[name->group_slot]
               : &name->value;
}

// NULL unless the agent that is being visited has changed the variable in this visit.
static inline brm_overlay *brm_overlay_of(const brm_thread *thread, uint32_t id)
{
    brm_overlay *overlay = &thread->overlays[id];
    return BRM_RARELY(overlay->stamp == thread->overlay_stamp) &&
                   overlay->writer == thread->vm.call.agent.index
               ? overlay
               : NULL;
}

// As the agent that is being visited sees it.
static inline const brm_value *brm_read_shared(const brm_thread *thread, uint32_t id)
{
    const brm_overlay *overlay = brm_overlay_of(thread, id);
    uint32_t index = thread->vm.call.agent.index;
    if (overlay != NULL) {
        return &overlay->value;
    }
    brm_name *name = thread->core->registry.names[id];
    return name->scope == BRM_SCOPE_WORLD
               ? &name->value
               : brm_shared_value(thread->core, brm_extra_at(thread->core, index)->group, name);
}

// A write, or an add, by the agent that is being visited. `value` is of the place's type.
void brm_write(brm_thread *thread, const brm_place *place, brm_cell value, bool adds);

// That agent has changed something that the wake set `bit` stands for.
void brm_note_write(brm_thread *thread, uint64_t bit);

// Whether the agent that is being visited sees that group's value of a shared variable.
static inline bool brm_is_own_share(const brm_thread *thread, brm_group group, const brm_name *name)
{
    return name->scope == BRM_SCOPE_WORLD ||
           group.index == brm_extra_at(thread->core, thread->vm.call.agent.index)->group;
}

// Writes a group's value of a shared variable: at once or, from inside a leaf, when the step ends.
brm_result brm_write_shared_in(brm_world *world, brm_group group, brm_name *name, brm_cell value,
                               bool adds);

// Turns `*value` into what `old` becomes. Returns whether that differs.
BRM_INLINE bool brm_changes(const void *old, brm_type type, brm_cell *value, bool adds)
{
    brm_cell was = brm_load_cell(old, type);
    *value = adds ? brm_sum(type, was, *value) : *value;
    return !brm_same_cell(was, *value);
}

void brm_notify_write(brm_thread *thread, uint32_t index, brm_node node, const brm_place *place,
                      brm_cell value);

// Changes a shared variable at once. Not during a step.
void brm_change_shared(brm_core *core, uint32_t group, brm_name *name, brm_cell value, bool adds);

// Wakes every agent that reads a shared variable that has changed. Not during a step. Its
// notices stay queued until the world next flushes its commands.
void brm_spread_changes(brm_world *world);

// Gives a value's content as that type, if it is of it or can be made so. `member_count` is for an
// enum.
static inline bool brm_coerce(const brm_value *value, brm_type type, uint32_t member_count,
                              brm_cell *cell)
{
    if (value->type != type) {
        bool converts = value->type == BRM_INT && type == BRM_FLOAT;
        *cell = brm_float_cell(converts ? (float)value->as_int : 0);
        return converts;
    }
    *cell = brm_cell_of(value);
    return type != BRM_ENUM || cell->low < member_count;
}

// The same, if the value is of that type and needs no check or change.
BRM_INLINE bool brm_fits_as_it_is(const brm_value *value, brm_type type, brm_cell *cell)
{
    *cell = brm_whole_cell(type == BRM_BOOL     ? brm_u8_at(&value->as_bool)
                           : type == BRM_ENTITY ? value->as_entity
                                                : brm_u32_at(&value->as_int));
    return value->type == type && (type == BRM_BOOL || type == BRM_INT || type == BRM_ENTITY ||
                                   (type == BRM_FLOAT && !isnan(value->as_float)));
}

brm_result brm_admit_any(brm_thread *thread, const brm_value *value, brm_type type,
                         uint32_t member_count, const char *name, brm_cell *cell);

// The same for any value that the game gave for the thing called `name`. Interns its string.
BRM_INLINE brm_result brm_admit(brm_thread *thread, const brm_value *value, brm_type type,
                                uint32_t member_count, const char *name, brm_cell *cell)
{
    return brm_fits_as_it_is(value, type, cell)
               ? BRM_OK
               : brm_admit_any(thread, value, type, member_count, name, cell);
}

static inline uint32_t brm_member_count(const brm_enum_info *enumeration)
{
    return enumeration != NULL ? enumeration->member_count : 0;
}

#endif
