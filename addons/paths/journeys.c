// The beginning and the end of a journey to a goal.
#include "paths.h"

void brm_walker_stand(walker *self)
{
    self->order = STAND;
    self->run = false;
    self->direction = self->until = (brm_vec3){0, 0, 0};
    self->trip = (journey){0};
    self->corridor_count = 0;
    self->delay = 0;
    self->is_squeezing = false;
}

brm_status brm_walker_status(const walker *self)
{
    if (self->order != TRAVEL) {
        return BRM_READY;
    }
    return is_under_way(self) ? BRM_RUNNING
                              : (self->trip.stage == ARRIVED ? BRM_SUCCESS : BRM_FAILURE);
}

void brm_walker_plan_again(const brm_paths *paths, walker *self)
{
    journey *trip = &self->trip;
    if (self->order != TRAVEL || trip->stage == FAILED) {
        return;
    }
    trip->keeps_corners = false;
    // One that is still waiting keeps its place, however often its goal moves.
    trip->asked_in = trip->stage <= SEARCHING ? trip->asked_in : paths->update_count;
    trip->was_cut_off |= trip->stage == SEARCHING;
    trip->stage = WAITING;
}

static void finish(walker *self, path_failure outcome)
{
    self->trip.stage = outcome == NO_FAILURE ? ARRIVED : FAILED;
    self->trip.failure = outcome;
    self->corridor_count = 0;
}

brm_result brm_walker_end_journey(brm_paths *paths, walker *self, path_failure outcome)
{
    if (brm_wake(paths->world, agent_of(paths, self)) == BRM_ERROR_MEMORY) {
        self->corridor_count = 0;
        brm_walker_plan_again(paths, self);
        return fail_for_memory(&paths->error);
    }
    finish(self, outcome);
    return BRM_OK;
}

static bool is_same_goal(const brm_goal *a, const brm_goal *b)
{
    return a->point.x == b->point.x && a->point.y == b->point.y && a->point.z == b->point.z &&
           a->reach == b->reach && a->least == b->least;
}

// Whether it is there already, or never can be, is known with no search.
static void judge(const mesh *floor, walker *self)
{
    const brm_goal *goal = &self->trip.goal;
    spot end;
    path_failure what = brm_mesh_aim(floor, self->place, goal->point, goal->reach, &end);
    if (what != NO_FAILURE) {
        finish(self, what);
        return;
    }
    float spare = greater(goal->reach, CLOSE_ENOUGH) - plane_distance(end.position, goal->point);
    nav_ref crossed[MOST_CROSSED];
    uint32_t count;
    if (plane_distance(self->place.position, end.position) <= greater(spare, 0.02F) &&
        brm_mesh_is_straight(floor, self->place, end, crossed, &count)) {
        finish(self, NO_FAILURE);
    }
}

// The same goal again changes nothing, since a task gives its order again after a load.
brm_status brm_walker_travel(const brm_paths *paths, walker *self, const brm_goal *goal)
{
    journey *trip = &self->trip;
    bool has_goal = self->order == TRAVEL;
    if (!has_goal) {
        brm_walker_stand(self);
        self->order = TRAVEL;
        trip->asked_in = paths->update_count;
    }
    self->run = goal->run;
    if (has_goal && is_same_goal(goal, &trip->goal)) {
        return brm_walker_status(self);
    }
    if (!is_near_origin(goal->point)) {
        trip->goal = (brm_goal){{INFINITY, 0, 0}, 0, 0, false}; // no other goal is the same
        finish(self, GOAL_OFF_MESH);
        return BRM_FAILURE;
    }
    // Halting at the very edge of its reach, it would never catch something that keeps moving.
    bool has_moved = has_goal && trip->stage != FAILED;
    trip->lead = has_moved ? plane_distance(trip->goal.point, goal->point) : 0;
    trip->goal = (brm_goal){goal->point, greater(goal->reach, 0), greater(goal->least, 0), false};
    trip->stage = trip->stage == FAILED ? ARRIVED : trip->stage;
    trip->failure = NO_FAILURE;
    trip->is_fleeing = plane_distance(self->place.position, goal->point) < goal->least;
    brm_walker_plan_again(paths, self);
    if (!trip->is_fleeing && isinf(goal->reach)) {
        finish(self, NO_FAILURE);
    } else if (!trip->is_fleeing) {
        judge(&paths->floor, self);
    }
    return brm_walker_status(self);
}
