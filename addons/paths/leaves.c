// The leaves of paths.brain.
#include "paths.h"

enum {
    ARG_GOAL,
    ARG_REACH
};

void brm_paths_give_cause(const brm_call *call, path_failure what, brm_vec3 from, brm_vec3 to)
{
    if (brm_is_watched(call->world, call->agent)) {
        error_text words;
        brm_paths_write_failure(what, from, to, &words);
        brm_give_cause(call, words.text);
    }
}

// The two ends of the walk to the first argument, which is a point or an entity.
static bool find_ends(const brm_call *call, spot *start, spot *end)
{
    const brm_paths *paths = call->context;
    const brm_body_def *game = &paths->game;
    const walker *self = find_walker(paths, call->agent);
    brm_value goal = call->args[ARG_GOAL];
    brm_vec3 point = goal.type == BRM_VEC3 ? goal.as_vec3 : (brm_vec3){0, 0, 0};
    if (goal.type != BRM_VEC3 && (goal.as_entity == 0 || game->locate == NULL ||
                                  !game->locate(game->context, call, goal.as_entity, &point))) {
        brm_give_cause(call, game->locate != NULL ? "its target was gone"
                                                  : "the game's body has no `locate`");
        return false;
    }
    *start = self != NULL ? self->place : (spot){0};
    path_failure what = self != NULL ? brm_mesh_aim(&paths->floor, *start, point,
                                                    call->args[ARG_REACH].as_float, end)
                                     : NO_WALKER;
    if (what != NO_FAILURE) {
        brm_paths_give_cause(call, what, start->position, point);
    }
    return what == NO_FAILURE;
}

static bool can_reach(const brm_call *call)
{
    spot start;
    spot end;
    return find_ends(call, &start, &end);
}

static float path_length(const brm_call *call)
{
    brm_paths *paths = call->context;
    spot start;
    spot end;
    return find_ends(call, &start, &end) ? brm_mesh_length(&paths->floor, start, end) : BRM_NO_WAY;
}

static bool random_spot(const brm_call *call)
{
    const mesh *floor = &((const brm_paths *)call->context)->floor;
    spot start;
    spot center;
    if (!find_ends(call, &start, &center)) {
        return false;
    }
    brm_vec3 near = call->args[ARG_GOAL].as_vec3;
    float radius = lesser(call->args[ARG_REACH].as_float, FURTHEST);
    radius = greater(radius - plane_distance(near, center.position), 0);
    brm_vec3 heading = plane_turn((brm_vec3){1, 0, 0}, brm_random_between(call, -180, 180));
    nav_ref crossed[MOST_CROSSED];
    uint32_t count = MOST_CROSSED;
    float room =
        radius * brm_mesh_cast(floor, center, plane_moved(center.position, heading, radius),
                               crossed, &count);
    // The root spreads the spots evenly over the ground, where they would bunch at the center.
    float distance = room * sqrtf(brm_random_between(call, 0, 1));
    brm_vec3 point = plane_moved(center.position, heading, distance);
    count = MOST_CROSSED;
    brm_mesh_cast(floor, center, point, crossed, &count);
    point = count > 0 ? brm_nav_closest(floor->nav, crossed[count - 1], point) : center.position;
    return brm_output(call, 2, brm_vector(point)) == BRM_OK;
}

brm_result brm_paths_bind_leaves(brm_world *world, brm_paths *paths)
{
    static const char *const conditions[] = {"can_reach(target: entity, reach: float)",
                                             "can_reach_point(point: vec3, reach: float)"};
    static const char *const queries[] = {"path_length(target: entity, reach: float)",
                                          "path_length_to_point(point: vec3, reach: float)"};
    brm_result result = brm_bind_action(
        world, "random_spot(near: vec3, radius: float, out spot: vec3)", random_spot, paths);
    for (int i = 0; result == BRM_OK && i < 2; i++) {
        result = brm_bind_condition(world, conditions[i], can_reach, paths);
        result =
            result == BRM_OK ? brm_bind_float_query(world, queries[i], path_length, paths) : result;
    }
    return result;
}
