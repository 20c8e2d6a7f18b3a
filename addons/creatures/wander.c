// The wander task.
#include "behaviour.h"

enum {
    ARG_RADIUS,
    ARG_WALK,
    ARG_PAUSE
};
enum {
    PAUSING,
    WALKING,
    RETURNING
};

// Shares of the radius: where a walk must end, leaving room to overshoot, and where a return does.
#define WALK_LIMIT 0.9F
#define RETURN_LIMIT 0.75F
#define SHORTEST_WALK 0.5F

enum {
    TRIES_IN_THE_OPEN = 4,
    TRIES_AMONG_WALLS = 24
};

typedef struct wander_state {
    trip way;
    brm_vec3 start; // Stands in for home if there is none.
    int32_t phase;
} wander_state;

static void start_wander(const brm_call *call)
{
    wander_state *state = call->state;
    state->start = body_pose(call).position;
}

static brm_time about(const brm_call *call, int arg)
{
    brm_time time = call->args[arg].as_duration > 0 ? call->args[arg].as_duration : 0;
    return earlier(random_time(call, time / 2, time + time / 2), BRM_TIME_MAX - call->now);
}

// How far that heading goes before it leaves the circle; 0 if it never is inside.
static float room_in_circle(brm_vec3 to_center, float radius, brm_vec3 heading)
{
    float along = plane_dot(to_center, heading);
    float square = radius * radius - plane_dot(to_center, to_center) + along * along;
    return square > 0 ? along + sqrtf(square) : 0;
}

// How far past the end of a walk the body may go before it can be stopped. A stride that the circle
// has no room for is left out, or the creature would never stir.
static float overrun(const brm_call *call, float speed, float radius)
{
    if (BODY_HAS(call, move_until)) {
        return 0;
    }
    const order *last = order_of(call);
    float late = last->until > 0 ? in_seconds(call->now - last->until) : 0;
    float stride = speed * greater(brm_creature_interval(call), late);
    return stride > LEAST_REACH && stride < radius * WALK_LIMIT ? stride : 0;
}

typedef struct walk {
    brm_vec3 heading;
    float length, speed;
    brm_time longest;
    bool is_cut_short; // By an obstacle.
} walk;

// Sets the body moving on a random heading, unless there is no room that way.
static bool try_walk(const brm_call *call, brm_vec3 to_center, float radius, walk *next)
{
    brm_vec3 heading = brm_creature_random_heading(call);
    float room = room_in_circle(to_center, radius * WALK_LIMIT, heading);
    if (room < SHORTEST_WALK || !body_can_walk(call, heading, SHORTEST_WALK)) {
        return false;
    }
    brm_time longest = about(call, ARG_WALK);
    float speed = body_move(call, heading, false);
    float extra = overrun(call, speed, radius);
    float wanted = lesser(speed * in_seconds(longest), room - extra);
    float length = wanted;
    while (length > SHORTEST_WALK && isfinite(length) &&
           !body_can_walk(call, heading, length + extra)) {
        length /= 2;
    }
    *next = (walk){heading, length, speed, longest, length < wanted};
    return extra == 0 || (length >= 0 && body_can_walk(call, heading, length + extra));
}

// Among walls most headings are soon barred, and taking the first would give a string of hops. So
// this looks for one that is free, and otherwise takes the longest.
static bool choose_walk_among_walls(const brm_call *call, brm_vec3 to_center, float radius,
                                    walk *best)
{
    bool has_any = false;
    for (int tries = 0; tries < TRIES_AMONG_WALLS; tries++) {
        walk next;
        if (!try_walk(call, to_center, radius, &next)) {
            continue;
        }
        if (!next.is_cut_short) {
            *best = next;
            return true;
        }
        *best = has_any && best->length >= next.length ? *best : next;
        has_any = true;
    }
    if (has_any) {
        body_move(call, best->heading, false);
    }
    return has_any;
}

static bool choose_walk(const brm_call *call, brm_vec3 to_center, float radius, walk *chosen)
{
    // A body that finds paths is one that has walls to go round.
    if (BODY_HAS(call, travel)) {
        return choose_walk_among_walls(call, to_center, radius, chosen);
    }
    for (int tries = 0; tries < TRIES_IN_THE_OPEN; tries++) {
        if (try_walk(call, to_center, radius, chosen)) {
            return true;
        }
    }
    return false;
}

// Says when the walk ends, if there is room for one.
static bool begin_walk(const brm_call *call, brm_vec3 to_center, float radius, brm_time *until)
{
    walk next = {0};
    if (!choose_walk(call, to_center, radius, &next)) {
        return false;
    }
    if (BODY_HAS(call, move_until) && next.speed > 0) {
        brm_creature_move_by(call, next.heading, next.length, false);
    }
    *until = call->now + brm_creature_time_for(next.length, next.speed, next.longest);
    return true;
}

static brm_status begin_pause(const brm_call *call, wander_state *state)
{
    body_stop(call);
    state->phase = PAUSING;
    return sleep_until(call, call->now + about(call, ARG_PAUSE));
}

static brm_status update_wander(const brm_call *call)
{
    wander_state *state = call->state;
    float radius = call->args[ARG_RADIUS].as_float > 0 ? call->args[ARG_RADIUS].as_float : INFINITY;
    brm_home home;
    brm_vec3 center = body_home(call, &home) ? home.position : state->start;
    brm_vec3 position = body_pose(call).position;
    const order *last = &state->way.last;
    brm_time until = last->until;

    if (state->phase == RETURNING || plane_distance(position, center) > radius) {
        state->phase = RETURNING;
        destination to = {center, radius * RETURN_LIMIT, false, .longest = BRM_SECOND};
        brm_status status = brm_creature_arrive(call, to, BRM_TIME_MAX);
        return status == BRM_SUCCESS ? begin_pause(call, state) : status;
    }
    if (call->now < until) {
        // Version 1 of the state has a walk's heading, but no order.
        if (state->phase == WALKING && last->kind == ORDER_NONE) {
            body_move(call, last->direction, false);
        } else {
            brm_creature_move_again(call);
        }
    } else if (state->phase != WALKING &&
               begin_walk(call, plane_offset(position, center), radius, &until)) {
        state->phase = WALKING;
    } else {
        return begin_pause(call, state);
    }
    return sleep_until(call, until);
}

const behaviour brm_creature_wander = {
    .signature = "wander(radius: float, walk: duration, pause: duration)",
    .start = start_wander,
    .update = update_wander,
    .state_size = sizeof(wander_state),
    .head_size = sizeof(trip),
    .fields = {{BRM_DURATION, offsetof(order, until)},
               {BRM_VEC3, offsetof(order, direction)},
               {BRM_VEC3, offsetof(wander_state, start)},
               {BRM_INT, offsetof(wander_state, phase)},
               {BRM_INT, offsetof(trip, side)}},
};
