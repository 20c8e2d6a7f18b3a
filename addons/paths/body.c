// The body that the creature behaviours get: the paths' own callbacks, and the game's for the rest.
#include "paths.h"

#include "../../src/util/sized_struct.h"

static const brm_body_def *game_of(void *context)
{
    return &((brm_paths *)context)->game;
}

static brm_pose pose(void *context, const brm_call *call)
{
    const walker *self = find_walker(context, call->agent);
    return self != NULL ? (brm_pose){self->place.position, self->facing}
                        : (brm_pose){{0, 0, 0}, {1, 0, 0}};
}

static bool can_walk(void *context, const brm_call *call, brm_vec3 direction, float distance)
{
    const brm_paths *paths = context;
    const walker *self = find_walker(paths, call->agent);
    if (self == NULL || self->place.polygon == 0) {
        return false;
    }
    uint32_t count = 0;
    brm_vec3 end = plane_moved(self->place.position, direction, lesser(distance, 4 * FURTHEST));
    return brm_mesh_cast(&paths->floor, self->place, end, NULL, &count) == 1;
}

static void drop_deed(void *context, const brm_call *call)
{
    const brm_body_def *game = game_of(context);
    if (game->stop != NULL) {
        game->stop(game->context, call);
    }
}

static void stop(void *context, const brm_call *call)
{
    walker *self = find_walker(context, call->agent);
    if (self != NULL) {
        brm_walker_stand(self);
    }
    drop_deed(context, call);
}

static float set_course(void *context, const brm_call *call, brm_vec3 direction,
                        const brm_vec3 *until, bool run)
{
    walker *self = find_walker(context, call->agent);
    if (self == NULL || !is_near_origin(direction) ||
        (until != NULL && !isfinite(until->x + until->z))) {
        return 0;
    }
    if (self->order != MOVE && self->order != MOVE_UNTIL) {
        stop(context, call);
    }
    self->order = until != NULL ? MOVE_UNTIL : MOVE;
    self->run = run;
    self->direction = plane_direction((brm_vec3){0, 0, 0}, direction);
    self->until = until != NULL ? (brm_vec3){until->x, 0, until->z} : (brm_vec3){0, 0, 0};
    return speed_of(self);
}

static float move(void *context, const brm_call *call, brm_vec3 direction, bool run)
{
    return set_course(context, call, direction, NULL, run);
}

static float move_until(void *context, const brm_call *call, brm_vec3 direction, brm_vec3 end,
                        bool run)
{
    return set_course(context, call, direction, &end, run);
}

static brm_status travel(void *context, const brm_call *call, const brm_goal *goal)
{
    walker *self = find_walker(context, call->agent);
    if (self == NULL) {
        brm_paths_give_cause(call, NO_WALKER, goal->point, goal->point);
        return BRM_FAILURE;
    }
    if (self->order != TRAVEL) {
        drop_deed(context, call);
    }
    brm_status status = brm_walker_travel(context, self, goal);
    if (status == BRM_FAILURE) {
        brm_paths_give_cause(call, self->trip.failure, self->place.position, goal->point);
    }
    return status;
}

static void face(void *context, const brm_call *call, brm_vec3 direction)
{
    walker *self = find_walker(context, call->agent);
    if (self != NULL && is_near_origin(direction)) {
        self->facing = plane_direction((brm_vec3){0, 0, 0}, direction);
    }
    const brm_body_def *game = game_of(context);
    if (game->face != NULL) {
        game->face(game->context, call, direction);
    }
}

static brm_status act(void *context, const brm_call *call, const brm_deed *deed, brm_ticket ticket)
{
    walker *self = find_walker(context, call->agent);
    if (self != NULL) {
        brm_walker_stand(self);
    }
    return game_of(context)->act(game_of(context)->context, call, deed, ticket);
}

static bool locate(void *context, const brm_call *call, brm_entity entity, brm_vec3 *position)
{
    return game_of(context)->locate(game_of(context)->context, call, entity, position);
}

static bool nearest(void *context, const brm_call *call, const brm_search *search,
                    brm_sighting *found)
{
    return game_of(context)->nearest(game_of(context)->context, call, search, found);
}

static bool home(void *context, const brm_call *call, brm_home *found)
{
    return game_of(context)->home(game_of(context)->context, call, found);
}

static bool in_sight(void *context, const brm_call *call, brm_vec3 point)
{
    return game_of(context)->in_sight(game_of(context)->context, call, point);
}

static bool waypoint(void *context, const brm_call *call, const char *route, uint32_t index,
                     brm_vec3 *point)
{
    return game_of(context)->waypoint(game_of(context)->context, call, route, index, point);
}

static bool choose(void *context, const brm_call *call, const char *what, float range,
                   brm_deed *deed)
{
    return game_of(context)->choose(game_of(context)->context, call, what, range, deed);
}

static void say(void *context, const brm_call *call, const char *topic, uint32_t pick)
{
    game_of(context)->say(game_of(context)->context, call, topic, pick);
}

static bool resume_deed(void *context, const brm_call *call, const brm_deed *deed,
                        brm_ticket ticket)
{
    return game_of(context)->resume_deed(game_of(context)->context, call, deed, ticket);
}

brm_result brm_bind_paths(brm_world *world, brm_paths *paths, const brm_body_def *game)
{
    brm_body_def given;
    if (paths == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (world == NULL || (!brm_read_def(&given, sizeof given, game) && game != NULL)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT,
                         "give a world, and set the `size` of any body");
    }
    if (paths->world != NULL) {
        return fail_with(&paths->error, BRM_ERROR_BINDING,
                         "these paths are bound already; each world needs its own");
    }
    paths->game = given;
    paths->body = (brm_body_def){
        .size = sizeof paths->body,
        .context = paths,
        .pose = pose,
        .locate = given.locate != NULL ? locate : NULL,
        .nearest = given.nearest != NULL ? nearest : NULL,
        .home = given.home != NULL ? home : NULL,
        .can_walk = can_walk,
        .in_sight = given.in_sight != NULL ? in_sight : NULL,
        .waypoint = given.waypoint != NULL ? waypoint : NULL,
        .choose = given.choose != NULL ? choose : NULL,
        .move = move,
        .stop = stop,
        .face = face,
        .act = given.act != NULL ? act : NULL,
        .say = given.say != NULL ? say : NULL,
        .move_until = move_until,
        .resume_deed = given.resume_deed != NULL ? resume_deed : NULL,
        .travel = travel,
    };
    brm_result result = brm_bind_creatures(world, &paths->body);
    result = result == BRM_OK ? brm_paths_bind_leaves(world, paths) : result;
    if (result != BRM_OK) {
        return fail_with(&paths->error, result, "%s", brm_last_error(world));
    }
    paths->world = world;
    return BRM_OK;
}

brm_body_def *brm_paths_body(brm_paths *paths)
{
    return paths != NULL && paths->world != NULL ? &paths->body : NULL;
}
