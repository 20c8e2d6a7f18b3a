// Saving and loading the tasks' state.
#include <string.h>

#include "behaviour.h"

static size_t size_of(brm_type type)
{
    switch (type) {
    case BRM_BOOL:
        return sizeof(bool);
    case BRM_STRING:
        return sizeof(const char *);
    case BRM_VEC3:
        return sizeof(brm_vec3);
    case BRM_ENTITY:
    case BRM_DURATION:
        return sizeof(int64_t);
    default:
        return sizeof(int32_t);
    }
}

static bool transfer_field(state_field field, void *state, brm_archive *archive)
{
    char *place = (char *)state + field.offset;
    brm_value value = {.type = field.type};
    // Every member of the union starts where its largest does.
    memcpy(&value.as_vec3, place, size_of(field.type));
    if (!brm_transfer(archive, &value)) {
        return false;
    }
    memcpy(place, &value.as_vec3, size_of(field.type));
    return true;
}

bool brm_creature_transfer_fields(const state_field *fields, void *state, brm_archive *archive)
{
    for (; fields->type != 0; fields++) {
        if (!transfer_field(*fields, state, archive)) {
            return false;
        }
    }
    return true;
}

// A head is saved as a number of these bits, above the order's kind, and then the fields that they
// say are in use. Most creatures of a crowd use few.
enum {
    KIND_MASK = 7,
    RUNS = 1 << 3,
    HAS_TRIP = 1 << 4,
    HAS_DEED = 1 << 5,
    HAS_LOST_TICKET = 1 << 6,
    WAS_PAUSED = 1 << 7,
};

static const state_field trip_fields[] = {
    {BRM_DURATION, offsetof(trip, looked_at)},
    {BRM_VEC3, offsetof(trip, position)},
    {BRM_VEC3, offsetof(trip, goal)},
    {BRM_FLOAT, offsetof(trip, speed)},
    {BRM_FLOAT, offsetof(trip, step)},
    {BRM_INT, offsetof(trip, side)},
    {BRM_INT, offsetof(trip, misses)},
    {BRM_BOOL, offsetof(trip, is_under_way)},
    {BRM_BOOL, offsetof(trip, has_timed_step)},
    {BRM_BOOL, offsetof(trip, has_passed_goal)},
    {0},
};

static const state_field goal_fields[] = {
    {BRM_VEC3, offsetof(order, point)},
    {BRM_FLOAT, offsetof(order, reach)},
    {BRM_FLOAT, offsetof(order, least)},
    {0},
};

static const state_field deed_fields[] = {
    {BRM_STRING, offsetof(errand, deed.action)},
    {BRM_ENTITY, offsetof(errand, deed.target)},
    {BRM_VEC3, offsetof(errand, deed.position)},
    {BRM_FLOAT, offsetof(errand, deed.reach)},
    {0},
};

static int32_t describe_head(uint32_t size, const void *state)
{
    const order *last = state;
    const trip *way = size >= sizeof(trip) ? state : NULL;
    const errand *job = size >= sizeof(errand) ? state : NULL;
    return last->kind | (last->run ? RUNS : 0) | (last->was_paused ? WAS_PAUSED : 0) |
           (way && (way->is_under_way || way->step > 0 || way->speed != 0 || way->side) ? HAS_TRIP
                                                                                        : 0) |
           (job && job->deed.action ? HAS_DEED : 0) |
           (job && job->has_lost_ticket ? HAS_LOST_TICKET : 0);
}

// Two points on the plane take one vector and one float.
static bool transfer_course(order *last, brm_archive *archive)
{
    bool has_end = last->kind == ORDER_MOVE_UNTIL;
    brm_value most =
        brm_vector((brm_vec3){last->direction.x, has_end ? last->end_x : 0, last->direction.z});
    bool is_done = brm_transfer(archive, &most);
    last->direction = (brm_vec3){most.as_vec3.x, 0, most.as_vec3.z};
    last->end_x = most.as_vec3.y;
    return is_done && (!has_end || transfer_field((state_field){BRM_FLOAT, offsetof(order, end_z)},
                                                  last, archive));
}

static bool transfer_head(uint32_t size, void *state, brm_archive *archive)
{
    brm_value bits = brm_int(describe_head(size, state));
    if (!brm_transfer(archive, &bits)) {
        return false;
    }
    order *last = state;
    last->kind = (uint8_t)(bits.as_int & KIND_MASK);
    last->run = bits.as_int & RUNS;
    last->was_paused = bits.as_int & WAS_PAUSED;
    // State from version 1 may have a heading, though it has no order.
    bool moves = last->kind != ORDER_STOP && last->kind < ORDER_ACT;
    bool has_trip = bits.as_int & HAS_TRIP;
    bool has_deed = bits.as_int & HAS_DEED;
    bool fits = size >= sizeof(errand) ? has_deed || last->kind != ORDER_ACT
                                       : !has_deed && (size >= sizeof(trip) || !has_trip);
    if (size >= sizeof(errand)) {
        ((errand *)state)->has_lost_ticket = bits.as_int & HAS_LOST_TICKET;
    }
    return fits && last->kind <= ORDER_TRAVEL &&
           transfer_field((state_field){BRM_DURATION, offsetof(order, until)}, state, archive) &&
           (!moves || transfer_course(last, archive)) &&
           (last->kind != ORDER_TRAVEL ||
            brm_creature_transfer_fields(goal_fields, state, archive)) &&
           (!has_trip || brm_creature_transfer_fields(trip_fields, state, archive)) &&
           (!has_deed || brm_creature_transfer_fields(deed_fields, state, archive));
}

bool brm_creature_transfer(const behaviour *task, void *state, brm_archive *archive,
                           uint32_t version)
{
    if (version == 1) {
        return brm_creature_transfer_fields(task->fields, state, archive);
    }
    bool is_valid = version == STATE_VERSION && transfer_head(task->head_size, state, archive);
    for (const state_field *field = task->fields; is_valid && field->type != 0; field++) {
        is_valid = field->offset < task->head_size || transfer_field(*field, state, archive);
    }
    return is_valid;
}
