// Reading and writing variables, and waking those who read them.
#ifndef BRM_WORLD_VARIABLES_H
#define BRM_WORLD_VARIABLES_H

#include "world/commands.h"

// A shared variable that is no list or struct, for a member of the group with that index.
static inline brm_value *brm_shared_value(const brm_core *core, uint32_t group, brm_name *name)
{
    return name->scope == BRM_SCOPE_GROUP && group != 0
               ? &core->groups[group].values[name->group_slot]
               : &name->value;
}

// Where any shared variable is stored.
static inline char *brm_shared_content(const brm_core *core, uint32_t group, brm_name *name)
{
    if (!brm_is_aggregate(name->value.type)) {
        return (char *)&brm_shared_value(core, group, name)->as_vec3;
    }
    return name->scope == BRM_SCOPE_GROUP && group != 0
               ? core->groups[group].rooms + name->room.in_group
               : core->rooms + name->room.own;
}

// A loaded program must declare it.
static inline brm_value brm_get_shared(const brm_core *core, uint32_t group, brm_name *name)
{
    return brm_value_at(brm_shared_content(core, group, name), &name->place->variable->info);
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

// One that is no list or struct, as the agent that is being visited sees it.
static inline const brm_value *brm_seen_value(const brm_thread *thread, uint32_t id)
{
    const brm_overlay *overlay = brm_overlay_of(thread, id);
    brm_name *name = thread->core->registry.names[id];
    if (overlay != NULL) {
        return &overlay->value;
    }
    return name->scope == BRM_SCOPE_GROUP
               ? brm_shared_value(thread->core,
                                  brm_extra_at(thread->core, thread->vm.call.agent.index)->group,
                                  name)
               : &name->value;
}

// Where any is stored as that agent sees it.
const char *brm_seen_content(const brm_thread *thread, brm_name *name);

static inline const char *brm_content_of(const brm_thread *thread, const brm_place *place)
{
    return place->is_shared ? brm_seen_content(thread, thread->core->registry.names[place->name_id])
                            : brm_field(thread->vm.record, place->offset);
}

// A change by the agent that is being visited. False if a list is full.
bool brm_change_variable(brm_thread *thread, const brm_place *place, const brm_change *change);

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
brm_result brm_write_shared_in(brm_world *world, brm_group group, brm_name *name,
                               const brm_change *change);

// Of the variable that is stored at `content`.
void brm_notify_write(brm_thread *thread, uint32_t index, brm_node node, const brm_place *place,
                      const void *content);

// Changes a shared variable at once. Not during a step.
brm_change_result brm_change_shared(brm_core *core, uint32_t group, brm_name *name,
                                    const brm_change *change);

// Wakes every agent that reads a shared variable that has changed. Not during a step. Its
// notices stay queued until the world next flushes its commands.
void brm_spread_changes(brm_world *world);

#endif
