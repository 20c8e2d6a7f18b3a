// run_away and panic.
#include "behaviour.h"

enum {
    ARG_FROM,
    ARG_SEE,
    ARG_SAFE,
    ARG_HOME
};

static bool find_threat(const brm_call *call, brm_vec3 position, float range, brm_sighting *threat)
{
    brm_search search = {call->args[ARG_FROM].as_string, position, range, NULL};
    return body_nearest(call, &search, threat);
}

static bool sees_threat(const brm_call *call)
{
    brm_sighting threat;
    return find_threat(call, body_pose(call).position, call->args[ARG_SEE].as_float, &threat);
}

static brm_status update_flight(const brm_call *call)
{
    brm_deed way_home = {0};
    if (is_acting(call) ||
        (call->args[ARG_HOME].as_bool && brm_creature_way_home(call, &way_home))) {
        return brm_creature_run_errand(call, way_home, true, BRM_TIME_MAX);
    }
    // A `safe` below `see` would end each flight as it began.
    float see = call->args[ARG_SEE].as_float;
    float safe = greater(call->args[ARG_SAFE].as_float, see);
    brm_vec3 position = body_pose(call).position;
    brm_sighting threat;
    if (!find_threat(call, position, safe, &threat)) {
        return BRM_SUCCESS;
    }
    if (BODY_HAS(call, travel)) {
        brm_goal beyond = {threat.position, INFINITY, safe + 2 * LEAST_REACH, true};
        brm_status status = brm_creature_send(call, beyond);
        if (status == BRM_SUCCESS) {
            body_stop(call);
        }
        return status == BRM_FAILURE ? status : sleep_until(call, call->now + GLANCE);
    }
    leg away = {plane_direction(threat.position, position), INFINITY, INFINITY, true, GLANCE};
    brm_creature_look(call, away.direction, true);
    trip_of(call)->position = position;
    return sleep_until(call, brm_creature_head(call, away));
}

const behaviour brm_creature_run_away = {
    .signature = "run_away(from: string, see: float, safe: float, home: bool)",
    .can_start = sees_threat,
    .update = update_flight,
    .state_size = sizeof(errand),
    .head_size = sizeof(errand),
    .fields = {{BRM_INT, offsetof(trip, side)}},
};

static brm_status update_panic(const brm_call *call)
{
    brm_time turn_at = order_of(call)->until;
    brm_vec3 heading = order_of(call)->direction;
    if (call->now >= turn_at) {
        turn_at = call->now + random_time(call, 250 * BRM_MILLISECOND, 500 * BRM_MILLISECOND);
        int tries = 4;
        do {
            heading = brm_creature_random_heading(call);
        } while (--tries > 0 && !body_can_walk(call, heading, 2));
    }
    body_move(call, heading, true);
    return sleep_until(call, turn_at);
}

const behaviour brm_creature_panic = {
    .signature = "panic",
    .update = update_panic,
    .state_size = sizeof(order),
    .head_size = sizeof(order),
    .fields = {{BRM_DURATION, offsetof(order, until)}, {BRM_VEC3, offsetof(order, direction)}},
};
