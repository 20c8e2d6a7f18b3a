// Makes a value of one program, or of a snapshot, into one of another's types.
#ifndef BRM_WORLD_CONVERT_H
#define BRM_WORLD_CONVERT_H

#include "plan/registry.h"

// What such values pass through on their way into a world.
typedef struct brm_intake {
    brm_registry *registry;
    brm_entity (*remap)(void *context, brm_entity saved); // may be NULL
    void *context;
    bool is_out_of_memory;
} brm_intake;

typedef struct brm_conversion {
    bool is_stored;
    const char *loss; // why all or a part of it is lost, or NULL
} brm_conversion;

// Stores a value of `from` at `content`, as one of `to`, or else leaves that as it is. The two must
// not overlap.
brm_conversion brm_convert_value(brm_intake *intake, brm_value value, const brm_param_info *from,
                                 const brm_param_info *to, void *content);

// The place of the field with that name, or `count`. It is most often `likely`.
uint32_t brm_find_field(const brm_param_info *fields, uint32_t count, const char *name,
                        uint32_t likely);

#endif
