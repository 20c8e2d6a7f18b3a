// chase_and_attack and attack_wall.
#include "behaviour.h"

static bool strike(const brm_call *call, brm_entity target, brm_vec3 position, float reach)
{
    brm_deed blow = {"attack", target, position, reach};
    return brm_creature_act(call, blow, (brm_ticket){0}) != BRM_FAILURE;
}

static brm_time next_blow_after(const brm_call *call, brm_time pace)
{
    return pace > 0 ? deadline_after(call, pace) : call->now;
}

enum {
    ARG_TARGET,
    ARG_GIVE_UP_AFTER,
    ARG_GIVE_UP_BEYOND,
    ARG_ATTACKS,
    ARG_REACH,
    ARG_PACE,
    ARG_RUN
};

typedef struct chase_state {
    trip way;
    brm_time deadline;
    brm_time next_blow;
    brm_vec3 origin;
    uint32_t blows;
} chase_state;

static bool has_quarry(const brm_call *call)
{
    brm_vec3 position;
    return body_of(call)->act && body_locate(call, call->args[ARG_TARGET].as_entity, &position);
}

static void start_chase(const brm_call *call)
{
    chase_state *state = call->state;
    state->origin = body_pose(call).position;
    state->deadline = deadline_after(call, call->args[ARG_GIVE_UP_AFTER].as_duration);
}

static bool is_hopeless(const brm_call *call, const chase_state *state)
{
    float limit = call->args[ARG_GIVE_UP_BEYOND].as_float;
    return call->now >= state->deadline || (limit > 0 && distance_to(call, state->origin) > limit);
}

static brm_status update_chase(const brm_call *call)
{
    chase_state *state = call->state;
    if (call->now < state->next_blow) {
        return sleep_until(call, state->next_blow);
    }
    brm_entity target = call->args[ARG_TARGET].as_entity;
    int32_t attacks = call->args[ARG_ATTACKS].as_int;
    brm_vec3 position;
    if (!body_locate(call, target, &position) ||
        (attacks > 0 && state->blows >= (uint32_t)attacks)) {
        return BRM_SUCCESS;
    }
    if (is_hopeless(call, state)) {
        return fail_because(call, call->now >= state->deadline ? "it had gone too long with no blow"
                                                               : "it had come too far");
    }
    const brm_body_def *body = body_of(call);
    // No blow passes through a wall, however close the two stand.
    bool is_screened = body->in_sight && !body->in_sight(body->context, call, position);
    float reach = call->args[ARG_REACH].as_float;
    destination to = {position, is_screened ? 0 : reach, call->args[ARG_RUN].as_bool, GLANCE,
                      .is_for_deed = true};
    brm_status status = brm_creature_arrive(call, to, state->deadline);
    if (status != BRM_SUCCESS) {
        return status;
    }
    if (!strike(call, target, position, reach)) {
        return BRM_FAILURE;
    }
    state->blows++;
    state->next_blow = next_blow_after(call, call->args[ARG_PACE].as_duration);
    brm_time patience = deadline_after(call, call->args[ARG_GIVE_UP_AFTER].as_duration) - call->now;
    state->deadline = earlier(state->next_blow + patience, BRM_TIME_MAX);
    return sleep_until(call, state->next_blow);
}

const behaviour brm_creature_chase_and_attack = {
    .signature = "chase_and_attack(target: entity, give_up_after: duration, give_up_beyond: float, "
                 "attacks: int, reach: float, pace: duration, run: bool)",
    .can_start = has_quarry,
    .start = start_chase,
    .update = update_chase,
    .state_size = sizeof(chase_state),
    .head_size = sizeof(trip),
    .fields = {{BRM_DURATION, offsetof(chase_state, deadline)},
               {BRM_DURATION, offsetof(chase_state, next_blow)},
               {BRM_VEC3, offsetof(chase_state, origin)},
               {BRM_INT, offsetof(chase_state, blows)},
               {BRM_INT, offsetof(trip, side)}},
};

enum {
    WALL_TAGS,
    WALL_REACH,
    WALL_PACE,
    WALL_TOWARD
};
// How far to one side of the way a wall's center may be. A unit square reaches 0.71.
#define WALL_HALF_WIDTH 0.75F

typedef struct wall_state {
    order last;
    brm_entity wall;
    brm_time next_blow;
} wall_state;

typedef struct way_ahead {
    brm_search search;
    brm_vec3 direction;
} way_ahead;

static bool is_in_the_way(const brm_search *search, const brm_sighting *wall)
{
    brm_vec3 direction = ((const way_ahead *)search)->direction;
    brm_vec3 offset = plane_offset(search->center, wall->position);
    float aside = offset.x * direction.z - offset.z * direction.x;
    return plane_dot(offset, direction) > 0 && fabsf(aside) < WALL_HALF_WIDTH;
}

static bool find_wall(const brm_call *call)
{
    brm_pose pose = body_pose(call);
    float reach = call->args[WALL_REACH].as_float;
    way_ahead way = {{call->args[WALL_TAGS].as_string, pose.position, reach, is_in_the_way},
                     pose.facing};
    brm_entity toward = call->args[WALL_TOWARD].as_entity;
    brm_vec3 goal;
    if (toward) {
        if (!body_locate(call, toward, &goal)) {
            return false;
        }
        float distance = plane_distance(pose.position, goal);
        way.direction = plane_direction(pose.position, goal);
        reach = lesser(distance, reach);
    }
    bool is_barred = !body_of(call)->can_walk || !body_can_walk(call, way.direction, reach);
    brm_sighting wall;
    if (!body_of(call)->act || !body_of(call)->locate || !is_barred ||
        !body_nearest(call, &way.search, &wall)) {
        return false;
    }
    ((wall_state *)call->state)->wall = wall.entity;
    return true;
}

static brm_status update_wall(const brm_call *call)
{
    wall_state *state = call->state;
    if (call->now < state->next_blow) {
        return sleep_until(call, state->next_blow);
    }
    brm_vec3 position;
    if (!body_locate(call, state->wall, &position)) {
        return BRM_SUCCESS;
    }
    float reach = call->args[WALL_REACH].as_float;
    if (distance_to(call, position) > reach + WALL_HALF_WIDTH ||
        !strike(call, state->wall, position, reach)) {
        return BRM_FAILURE;
    }
    state->next_blow = next_blow_after(call, call->args[WALL_PACE].as_duration);
    return sleep_until(call, state->next_blow);
}

const behaviour brm_creature_attack_wall = {
    .signature = "attack_wall(tags: string, reach: float, pace: duration, toward: entity)",
    .can_start = find_wall,
    .update = update_wall,
    .state_size = sizeof(wall_state),
    .head_size = sizeof(order),
    .fields = {{BRM_ENTITY, offsetof(wall_state, wall)},
               {BRM_DURATION, offsetof(wall_state, next_blow)}},
};
