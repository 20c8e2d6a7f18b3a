// Carries values and posts from one program's declarations to another's, by name.
#ifndef BRM_WORLD_CARRY_H
#define BRM_WORLD_CARRY_H

#include "world/convert.h"
#include "world/inbox.h"
#include "world/report.h"

// The values of some of an event's fields, as their sender declares them.
typedef struct brm_event_data {
    const brm_param_info *fields;
    brm_value *values;
    uint32_t count;
} brm_event_data;

// Writes the data as the event packs it, with defaults for what it lacks. The loss has a NULL
// `why` unless a field could not be converted, or seems to go by another name.
brm_loss brm_pack_fields(brm_intake *intake, const brm_layout *layout, const brm_event_slot *event,
                         brm_event_data data, char *packed);
// `values` needs room for every field.
brm_event_data brm_unpack_fields(const brm_event_slot *event, const char *packed,
                                 brm_value *values);

// One agent's move between two layouts. `old` is a copy of its record as it was.
typedef struct brm_move {
    brm_world *world;
    brm_agent agent;
    const brm_layout *from, *to;
    const brm_record *old;
    brm_reset_fn reset;
    void *context;
} brm_move;

// The room that the agent's posts will need in its inbox.
size_t brm_room_to_carry_posts(const brm_record *record, const brm_layout *from,
                               const brm_layout *to);

// Fills the record's variables from their namesakes, or else with first values.
void brm_carry_variables(const brm_move *move);

// The record is by now of the new layout, and counts no post.
void brm_carry_posts(const brm_move *move);

// Why a waiting post cannot go on as one of that event, which may be NULL; or else NULL.
const char *brm_refuse_post(const brm_event_slot *event, bool has_arrived);

// Gives an agent a post that was waiting elsewhere. Its inbox must have room. `deadline` is below 0
// for one that has not arrived.
void brm_restore_post(brm_core *core, uint32_t index, const brm_event_slot *event,
                      const char *packed, brm_time deadline);

#endif
