// The insides of the senses.
#ifndef BRAMBLE_ADDONS_SENSES_H
#define BRAMBLE_ADDONS_SENSES_H

#include <bramble/bramble.h>
#include <bramble/senses.h>

#include "../support/error_text.h"
#include "../support/plane.h"
#include "../support/point_grid.h"

// The moments in a period at which perceivers look.
#define TURNS 64

// In the order of senses.brain.
typedef enum sense {
    BY_SIGHT,
    BY_HEARING,
    BY_TOUCH,
    BY_DAMAGE,
    BY_ALLY
} sense;

typedef struct contact {
    brm_entity who;
    brm_vec3 position;
    brm_time age;
    float awareness;
    int32_t by; // a sense
    bool is_seen, is_noticed;
    // As the agent's variables still have it.
    bool was_seen, was_noticed;
} contact;

// An agent's contacts while they are worked on, with room for all that one look can add.
#define MAX_REPORTS 8
typedef struct contact_list {
    uint32_t count;
    // What the variables besides `contacts` were written from. If unsure, they are all written.
    bool is_sure;
    contact first;
    contact contacts[BRM_MAX_CONTACTS + BRM_MAX_SEEN + MAX_REPORTS];
} contact_list;

typedef struct cone {
    float range;
    float cosine; // of half its angle; below -1 if it is all round
} cone;

// All that a look needs of a perceiver when there is nothing to see.
typedef struct summary {
    brm_entity entity;
    uint32_t generation;
    float range;
} summary;

// A def, with its defaults filled in.
typedef struct perceiver {
    brm_entity entity;
    uint32_t generation; // 0 in a free place
    cone tracking;
    bool shares;
    uint32_t interests;
    cone plain;
    float near_range, hearing, report_range;
    brm_time notice_time, memory;
} perceiver;

typedef struct sense_names {
    brm_var contacts, focus, sees_focus, awareness, last_known, reports;
    brm_event noticed, lost, forgot, heard, touched, hurt;
} sense_names;

// A target that is in a perceiver's cone.
typedef struct candidate {
    const brm_target *target;
    float distance;
    float share; // of the perceiver's range
} candidate;

struct brm_senses {
    brm_world *world;
    brm_senses_def def;
    sense_names names;
    perceiver *perceivers; // by the agent's index
    summary *summaries;    // likewise
    size_t perceiver_capacity, summary_capacity;
    uint32_t perceiver_end, perceiver_count, sharer_count;
    double range_sum; // it sizes the cells of the grid, and decides no result
    point_grid grid;
    candidate *candidates;
    size_t candidate_capacity;
    error_text error;
};

static inline brm_agent agent_of(const brm_senses *senses, const perceiver *self)
{
    return (brm_agent){(uint32_t)(self - senses->perceivers), self->generation};
}

static inline bool is_of_interest(const perceiver *self, brm_entity who, uint32_t kinds)
{
    return who != self->entity && (kinds == 0 || (kinds & self->interests) != 0);
}

static inline brm_vec3 space_offset(brm_vec3 from, brm_vec3 to)
{
    return (brm_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline float space_dot(brm_vec3 a, brm_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float space_distance(brm_vec3 from, brm_vec3 to)
{
    brm_vec3 offset = space_offset(from, to);
    return sqrtf(space_dot(offset, offset));
}

static inline bool is_point(brm_vec3 point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

// senses.c
// Returns `result`. If that is a failure, the world's error text becomes that of the senses.
brm_result brm_senses_pass_on(brm_senses *senses, brm_result result);
brm_result brm_senses_check_between_steps(brm_senses *senses);

// contacts.c
sense_names brm_senses_find_names(brm_world *world);
brm_result brm_contacts_read(brm_world *world, const sense_names *names, brm_agent agent,
                             contact_list *known);
// Writes the variables, in the order that the contacts are in.
brm_result brm_contacts_write(brm_world *world, const sense_names *names, brm_agent agent,
                              const contact_list *known);
// Ranks the contacts, drops those that have faded or do not fit, posts what changed, and writes.
brm_result brm_contacts_commit(brm_senses *senses, const perceiver *self, contact_list *known);
contact *brm_contacts_find(contact_list *known, brm_entity who);
// Raises awareness of `who` by `gain`. The list must have room for one more.
contact *brm_contacts_learn(contact_list *known, brm_entity who, brm_vec3 position, sense by,
                            float gain);
// A post that finds no room is counted by the world, and is no error here.
brm_result brm_senses_post(brm_senses *senses, const perceiver *self, brm_event event,
                           const brm_value *data, uint32_t count);

// reports.c
brm_result brm_reports_give(brm_senses *senses, const perceiver *self, const contact *news,
                            uint32_t count);
void brm_reports_take(brm_senses *senses, const perceiver *self, brm_vec3 position,
                      contact_list *known, brm_step_span since);
brm_result brm_reports_drop(brm_senses *senses, const perceiver *self, brm_entity who);

// sight.c
typedef enum verdict {
    IN_CONE,
    CONCEALED,
    OUT_OF_RANGE,
    OUTSIDE_CONE
} verdict;

// Fills `found` for a target that is IN_CONE.
verdict brm_sight_judge(const perceiver *self, const brm_pose *eyes, contact_list *known,
                        const brm_target *target, candidate *found);
bool brm_sight_is_clear(const brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                        const brm_target *target);
// Marks what the perceiver sees among the `count` targets in the grid's `found`.
void brm_sight_see(brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                   contact_list *known, const brm_target *targets, uint32_t count,
                   brm_time elapsed);

// causes.c
brm_result brm_senses_explain(brm_senses *senses, const perceiver *self, const brm_pose *eyes,
                              contact_list *known, const brm_target *targets, uint32_t count);

#endif
