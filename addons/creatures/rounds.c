// leash and patrol.
#include "behaviour.h"

enum {
    LEASH_RADIUS,
    LEASH_BACK_TO,
    LEASH_RUN
};

static bool has_strayed(const brm_call *call)
{
    brm_home home;
    return body_home(call, &home) &&
           distance_to(call, home.position) > call->args[LEASH_RADIUS].as_float;
}

static brm_status update_leash(const brm_call *call)
{
    brm_home home;
    if (!body_home(call, &home)) {
        return BRM_FAILURE;
    }
    float reach = lesser(call->args[LEASH_BACK_TO].as_float, call->args[LEASH_RADIUS].as_float);
    return brm_creature_arrive(
        call,
        (destination){home.position, reach, call->args[LEASH_RUN].as_bool, .longest = BRM_SECOND},
        BRM_TIME_MAX);
}

const behaviour brm_creature_leash = {
    .signature = "leash(radius: float, back_to: float, run: bool)",
    .can_start = has_strayed,
    .update = update_leash,
    .state_size = sizeof(trip),
    .head_size = sizeof(trip),
    .fields = {{BRM_INT, offsetof(trip, side)}},
};

enum {
    PATROL_ROUTE,
    PATROL_PAUSE,
    PATROL_RUN
};
// A game may well make its routes endless, by wrapping the index.
enum {
    MOST_POINTS_SEARCHED = 256
};
#define WAYPOINT_REACH 0.5F

typedef struct patrol_state {
    trip way;
    brm_time paused_until;
    uint32_t index;
} patrol_state;

static bool waypoint(const brm_call *call, uint32_t index, brm_vec3 *point)
{
    const brm_body_def *body = body_of(call);
    return body->waypoint &&
           body->waypoint(body->context, call, call->args[PATROL_ROUTE].as_string, index, point);
}

static bool has_route(const brm_call *call)
{
    brm_vec3 point;
    return waypoint(call, 0, &point);
}

// So that an interrupted patrol does not go back to its beginning.
static void join_at_closest_point(const brm_call *call)
{
    patrol_state *state = call->state;
    brm_vec3 position = body_pose(call).position;
    brm_vec3 point;
    float least = INFINITY;
    for (uint32_t i = 0; i < MOST_POINTS_SEARCHED && waypoint(call, i, &point); i++) {
        float distance = plane_distance(position, point);
        if (distance < least) {
            least = distance;
            state->index = i;
        }
    }
}

static brm_status update_patrol(const brm_call *call)
{
    patrol_state *state = call->state;
    brm_time pause = call->args[PATROL_PAUSE].as_duration;
    for (int arrivals = 0; arrivals < 2 && call->now >= state->paused_until; arrivals++) {
        brm_vec3 point;
        if (!waypoint(call, state->index, &point)) {
            state->index = 0;
            if (!waypoint(call, 0, &point)) {
                return BRM_FAILURE;
            }
        }
        destination to = {point, WAYPOINT_REACH, call->args[PATROL_RUN].as_bool,
                          .longest = BRM_SECOND};
        brm_status status = brm_creature_arrive(call, to, BRM_TIME_MAX);
        if (status != BRM_SUCCESS) {
            return status;
        }
        state->index++;
        state->paused_until = pause > 0 ? deadline_after(call, pause) : 0;
    }
    body_stop(call);
    // With no pause, this is a route whose points all lie underfoot.
    return sleep_until(call, pause > 0 ? state->paused_until : call->now + LONG_GLANCE);
}

const behaviour brm_creature_patrol = {
    .signature = "patrol(route: string, pause: duration, run: bool)",
    .can_start = has_route,
    .start = join_at_closest_point,
    .update = update_patrol,
    .state_size = sizeof(patrol_state),
    .head_size = sizeof(trip),
    .fields = {{BRM_DURATION, offsetof(patrol_state, paused_until)},
               {BRM_INT, offsetof(patrol_state, index)},
               {BRM_INT, offsetof(trip, side)}},
};
