// Groups, and the lists of their members.
#ifndef BRM_WORLD_GROUPS_H
#define BRM_WORLD_GROUPS_H

#include "world/commands.h"

static inline bool brm_group_exists(const brm_core *core, brm_group group)
{
    return group.generation == 0 ? group.index == 0
                                 : group.index < core->group_end &&
                                       core->groups[group.index].generation == group.generation;
}

static inline brm_group brm_group_of(const brm_core *core, uint32_t index)
{
    uint32_t group = brm_extra_at(core, index)->group;
    return (brm_group){group, group != 0 ? core->groups[group].generation : 0};
}

brm_result brm_check_group(brm_world *world, brm_group group);

// False when out of memory.
bool brm_move_to_group(brm_core *core, uint32_t index, uint32_t group);

// Makes one more group slot, free. False when out of memory.
bool brm_add_group_slot(brm_core *core);

// Gives the group's variables their first values.
void brm_reset_group(brm_core *core, uint32_t index);

// Gives the world and every group room for each shared variable of the registry. False when out of
// memory.
bool brm_fit_groups(brm_core *core);

// Gives a group, or with 0 the world, the first value of a variable. `place` is how a loaded
// program has it, if any does.
void brm_reset_shared(brm_core *core, uint32_t group, brm_name *name, const brm_place *place);

// For brm_layout_add(), with the core as its context: does that for the world and every group.
void brm_renew_shared(void *context, brm_name *name, const brm_place *place);

void brm_free_groups(brm_core *core);

bool brm_is_join(const brm_command *command);

#endif
