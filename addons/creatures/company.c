// follow, approach, face and stand_still.
#include "behaviour.h"

// Each of those that have a target takes it first.
static bool locate_target(const brm_call *call, brm_vec3 *position)
{
    return body_locate(call, call->args[0].as_entity, position);
}

// `to` lacks only its point.
static brm_status go_by_target(const brm_call *call, destination to)
{
    return locate_target(call, &to.point) ? brm_creature_arrive(call, to, BRM_TIME_MAX)
                                          : fail_because(call, "its target was gone");
}

enum {
    FOLLOW_MIN = 1,
    FOLLOW_DISTANCE,
    FOLLOW_MAX,
    FOLLOW_RUN
};

typedef struct follow_state {
    trip way;
    bool is_backing_off;
} follow_state;

static bool is_out_of_place(const brm_call *call)
{
    follow_state *state = call->state;
    brm_vec3 position;
    if (!locate_target(call, &position)) {
        return false;
    }
    float distance = distance_to(call, position);
    state->is_backing_off = distance < call->args[FOLLOW_MIN].as_float;
    return state->is_backing_off || distance > call->args[FOLLOW_MAX].as_float;
}

// It must end between `min` and `max`, or it would only start again the other way.
static brm_status update_follow(const brm_call *call)
{
    const follow_state *state = call->state;
    float wanted = call->args[FOLLOW_DISTANCE].as_float;
    destination to = {.longest = GLANCE};
    if (state->is_backing_off) {
        to.least = wanted;
        to.reach = greater(call->args[FOLLOW_MAX].as_float, wanted + 2 * LEAST_REACH);
    } else {
        to.least = lesser(call->args[FOLLOW_MIN].as_float, wanted - 2 * LEAST_REACH);
        to.reach = wanted;
        to.run = call->args[FOLLOW_RUN].as_bool;
    }
    return go_by_target(call, to);
}

const behaviour brm_creature_follow = {
    .signature = "follow(target: entity, min: float, distance: float, max: float, run: bool)",
    .can_start = is_out_of_place,
    .update = update_follow,
    .state_size = sizeof(follow_state),
    .head_size = sizeof(trip),
    .fields = {{BRM_INT, offsetof(trip, side)}, {BRM_BOOL, offsetof(follow_state, is_backing_off)}},
};

enum {
    APPROACH_DISTANCE = 1,
    APPROACH_RUN
};

static bool has_target(const brm_call *call)
{
    brm_vec3 position;
    return locate_target(call, &position);
}

static brm_status update_approach(const brm_call *call)
{
    return go_by_target(call, (destination){.reach = call->args[APPROACH_DISTANCE].as_float,
                                            .run = call->args[APPROACH_RUN].as_bool,
                                            .longest = GLANCE});
}

const behaviour brm_creature_approach = {
    .signature = "approach(target: entity, distance: float, run: bool)",
    .can_start = has_target,
    .update = update_approach,
    .state_size = sizeof(trip),
    .head_size = sizeof(trip),
    .fields = {{BRM_INT, offsetof(trip, side)}},
};

enum {
    FACE_TIME = 1,
    FACE_RANGE
};

typedef struct standing_state {
    order last;
    brm_time deadline;
} standing_state;

static void stand_for(const brm_call *call, brm_time time)
{
    ((standing_state *)call->state)->deadline = deadline_after(call, time);
    body_stop(call);
}

static bool is_in_range(const brm_call *call, brm_vec3 position)
{
    float range = call->args[FACE_RANGE].as_float;
    return range <= 0 || distance_to(call, position) <= range;
}

static bool can_face(const brm_call *call)
{
    brm_vec3 position;
    return body_of(call)->face && locate_target(call, &position) && is_in_range(call, position);
}

static void start_face(const brm_call *call)
{
    stand_for(call, call->args[FACE_TIME].as_duration);
}

static brm_status update_face(const brm_call *call)
{
    brm_time deadline = ((const standing_state *)call->state)->deadline;
    brm_vec3 position;
    if (!locate_target(call, &position)) {
        return fail_because(call, "its target was gone");
    }
    if (call->now >= deadline || !is_in_range(call, position)) {
        return BRM_SUCCESS;
    }
    body_face(call, position);
    return sleep_until(call, earlier(call->now + GLANCE, deadline));
}

const behaviour brm_creature_face = {
    .signature = "face(target: entity, time: duration, range: float)",
    .can_start = can_face,
    .start = start_face,
    .update = update_face,
    .state_size = sizeof(standing_state),
    .head_size = sizeof(order),
    .fields = {{BRM_DURATION, offsetof(standing_state, deadline)}},
};

static void start_standing(const brm_call *call)
{
    stand_for(call, call->args[0].as_duration);
}

static brm_status update_standing(const brm_call *call)
{
    brm_time deadline = ((const standing_state *)call->state)->deadline;
    return call->now >= deadline ? BRM_SUCCESS : sleep_until(call, deadline);
}

const behaviour brm_creature_stand_still = {
    .signature = "stand_still(time: duration)",
    .start = start_standing,
    .update = update_standing,
    .state_size = sizeof(standing_state),
    .head_size = sizeof(order),
    .fields = {{BRM_DURATION, offsetof(standing_state, deadline)}},
};
