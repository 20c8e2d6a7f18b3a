// What the game does with walkers.
#include "paths.h"

#include "../../src/util/sized_struct.h"
#include "../../src/util/value_text.h"

#define DEFAULT_SPEED 1.5F
// A walker that is put further off than this plans its way again.
#define LONGEST_PUSH 1.0F

void brm_walker_free(const brm_paths *paths, walker *self)
{
    brm_release_block(&paths->allocator, self->corridor, self->corridor_capacity * sizeof(nav_ref));
    *self = (walker){0};
}

bool brm_walker_reserve(const brm_paths *paths, walker *self, uint32_t extra)
{
    return brm_reserve_array(&paths->allocator, &self->corridor, &self->corridor_capacity,
                             (size_t)self->corridor_count + extra, sizeof(nav_ref));
}

void brm_walker_settle(const brm_paths *paths, walker *self)
{
    brm_vec3 position = self->place.position;
    self->corridor_count = 0;
    // Near first, so that it keeps to its storey and to its side of the level.
    if (!brm_mesh_nearest(&paths->floor, position, brm_mesh_snap_distance(&paths->floor),
                          &self->place) &&
        !brm_mesh_nearest(&paths->floor, position, INFINITY, &self->place)) {
        self->place.polygon = 0;
    }
    if (is_under_way(self) || plane_distance(position, self->place.position) > 0.01F) {
        brm_walker_plan_again(paths, self);
    }
}

static brm_result snap_to_mesh(brm_paths *paths, brm_vec3 position, spot *place)
{
    float limit = brm_mesh_snap_distance(&paths->floor);
    return brm_mesh_nearest(&paths->floor, position, limit, place)
               ? BRM_OK
               : fail_with(&paths->error, BRM_ERROR_NOT_FOUND,
                           "%s is off the mesh: there is no floor within %g of it",
                           brm_value_to_text(brm_vector(position)).text, limit);
}

static bool is_in_range(float number)
{
    return number >= 0 && number <= FASTEST;
}

// Its task may be asleep until the journey ends, and must ask again.
static brm_result wake_traveller(brm_paths *paths, const walker *self)
{
    bool sleeps = is_under_way(self) && brm_is_alive(paths->world, agent_of(paths, self));
    return sleeps && brm_wake(paths->world, agent_of(paths, self)) != BRM_OK
               ? fail_for_memory(&paths->error)
               : BRM_OK;
}

brm_result brm_paths_add(brm_paths *paths, brm_agent agent, const brm_walker_def *def)
{
    brm_walker_def ours;
    brm_result result = brm_paths_check_between_steps(paths);
    if (result != BRM_OK) {
        return result;
    }
    if (!brm_read_def(&ours, sizeof ours, def)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT, "set the walker def's `size`");
    }
    if (!is_in_range(ours.walk_speed) || !is_in_range(ours.run_speed) ||
        !is_in_range(ours.radius) || !is_near_origin(ours.facing)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT,
                         "a walker's speeds and `radius` must be from 0 to %g, and its "
                         "`facing` a direction",
                         FASTEST);
    }
    if (!brm_is_alive(paths->world, agent)) {
        return fail_with(&paths->error, BRM_ERROR_STALE,
                         paths->world != NULL ? "that agent is gone, or never was"
                                              : "call brm_bind_paths() before adding walkers");
    }
    spot place;
    result = snap_to_mesh(paths, ours.position, &place);
    if (result != BRM_OK) {
        return result;
    }
    if (!brm_reserve_array(&paths->allocator, &paths->walkers, &paths->walker_capacity,
                           agent.index + (size_t)1, sizeof(walker))) {
        return fail_for_memory(&paths->error);
    }
    paths->walker_end = agent.index < paths->walker_end ? paths->walker_end : agent.index + 1;
    walker *self = &paths->walkers[agent.index];
    result = wake_traveller(paths, self);
    if (result != BRM_OK) {
        return result;
    }
    brm_walker_free(paths, self);
    self->generation = agent.generation;
    self->place = place;
    self->facing = plane_direction((brm_vec3){0, 0, 0}, ours.facing);
    self->walk_speed = ours.walk_speed > 0 ? ours.walk_speed : DEFAULT_SPEED;
    self->run_speed = ours.run_speed > 0 ? ours.run_speed : lesser(2 * self->walk_speed, FASTEST);
    self->radius = ours.radius > 0 ? ours.radius : paths->floor.land.def.radius;
    self->is_ghost = ours.is_ghost;
    return BRM_OK;
}

// On failure it returns NULL, and sets `*result` and the error's text.
static walker *take_walker(brm_paths *paths, brm_agent agent, brm_result *result)
{
    *result = brm_paths_check_between_steps(paths);
    walker *self = *result == BRM_OK ? find_walker(paths, agent) : NULL;
    if (*result == BRM_OK && self == NULL) {
        *result = fail_with(&paths->error, BRM_ERROR_NOT_FOUND,
                            "agent %u has no walker; see brm_paths_add()", (unsigned)agent.index);
    }
    return self;
}

brm_result brm_paths_remove(brm_paths *paths, brm_agent agent)
{
    brm_result result;
    walker *self = take_walker(paths, agent, &result);
    if (self != NULL && (result = wake_traveller(paths, self)) == BRM_OK) {
        brm_walker_free(paths, self);
    }
    return result;
}

brm_result brm_paths_place(brm_paths *paths, brm_agent agent, brm_vec3 position)
{
    brm_result result;
    walker *self = take_walker(paths, agent, &result);
    spot place;
    if (self == NULL || (result = snap_to_mesh(paths, position, &place)) != BRM_OK) {
        return result;
    }
    bool is_walking = self->order == TRAVEL && self->trip.stage == WALKING;
    if (is_walking && plane_distance(self->place.position, place.position) <= LONGEST_PUSH) {
        brm_walker_slide(paths, self, place.position);
        if (self->place.polygon == place.polygon) {
            self->place = place;
            return BRM_OK;
        }
    }
    self->place = place;
    self->corridor_count = 0;
    brm_walker_plan_again(paths, self);
    return BRM_OK;
}

brm_result brm_paths_set_speeds(brm_paths *paths, brm_agent agent, float walk_speed,
                                float run_speed)
{
    brm_result result;
    walker *self = take_walker(paths, agent, &result);
    if (self == NULL) {
        return result;
    }
    if (!is_in_range(walk_speed) || !is_in_range(run_speed)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT, "a speed must be from 0 to %g",
                         FASTEST);
    }
    self->walk_speed = walk_speed;
    self->run_speed = run_speed;
    return BRM_OK;
}

brm_result brm_paths_stop(brm_paths *paths, brm_agent agent)
{
    brm_result result;
    walker *self = take_walker(paths, agent, &result);
    if (self != NULL && (result = wake_traveller(paths, self)) == BRM_OK) {
        brm_walker_stand(self);
    }
    return result;
}

brm_result brm_paths_go(brm_paths *paths, brm_agent agent, const brm_goal *goal)
{
    brm_result result;
    walker *self = take_walker(paths, agent, &result);
    if (self == NULL) {
        return result;
    }
    if (goal == NULL || !(goal->reach >= 0 && goal->least >= 0)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT,
                         "give a goal whose `reach` and `least` are 0 or more");
    }
    if (!is_under_way(self)) {
        brm_walker_stand(self);
    }
    if (brm_walker_travel(paths, self, goal) != BRM_FAILURE) {
        return BRM_OK;
    }
    brm_paths_write_failure(self->trip.failure, self->place.position, goal->point, &paths->error);
    return BRM_ERROR_NOT_FOUND;
}

brm_result brm_paths_describe(const brm_paths *paths, brm_agent agent, brm_walker_info *info)
{
    const walker *self = find_walker(paths, agent);
    if (self == NULL) {
        return paths != NULL ? BRM_ERROR_NOT_FOUND : BRM_ERROR_ARGUMENT;
    }
    brm_walker_info ours = {.pose = {self->place.position, self->facing},
                            .velocity = self->velocity,
                            .status = brm_walker_status(self),
                            .is_waiting = is_under_way(self) && self->trip.stage != WALKING,
                            .is_squeezing = self->is_squeezing};
    return brm_write_info(info, &ours, sizeof ours) ? BRM_OK : BRM_ERROR_ARGUMENT;
}

bool brm_paths_locate(const brm_paths *paths, brm_agent agent, brm_vec3 *position)
{
    const walker *self = find_walker(paths, agent);
    if (self != NULL && position != NULL) {
        *position = self->place.position;
    }
    return self != NULL;
}
