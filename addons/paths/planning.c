// Finding paths for the walkers that wait, in the order that they asked and within the budget.
#include "paths.h"

enum {
    WORK_TO_BEGIN = 8, // finding the two ends costs about as much as this many polygons
    SPARE_POLYGONS = NAV_MOST_VISITED
};

bool brm_walker_set_off(brm_paths *paths, walker *self, const nav_ref *corridor, uint32_t count,
                        brm_vec3 end)
{
    journey *trip = &self->trip;
    self->corridor_count = 0;
    if (!brm_walker_reserve(paths, self, count + SPARE_POLYGONS)) {
        brm_walker_plan_again(paths, self);
        return false;
    }
    memcpy(self->corridor, corridor, count * sizeof *corridor);
    self->corridor_count = count;
    trip->stage = WALKING;
    trip->end = end;
    trip->stops_short = trip->was_cut_off = trip->keeps_corners = false;
    trip->seeks_shortcut = true;
    // A little inside its reach, so that rounding cannot leave it outside.
    float spare = trip->goal.reach - plane_distance(end, trip->goal.point) - trip->lead - 0.01F;
    spare = trip->goal.least > 0 ? greater(spare, (trip->goal.least + trip->goal.reach) / 2 -
                                                      plane_distance(end, trip->goal.point))
                                 : spare;
    trip->short_by = trip->is_fleeing ? 0 : lesser(greater(spare, 0), FURTHEST);
    return true;
}

static brm_result finish_search(brm_paths *paths, walker *self)
{
    finder *planner = &paths->planner;
    spot end = paths->search.end;
    bool ran_out;
    uint32_t count =
        brm_nav_search_finish(planner->search, planner->corridor, planner->capacity + 1, &ran_out);
    bool stops_short = count == 0 || planner->corridor[count - 1] != end.polygon;
    // A search that ran out of nodes is taken up again from as near as it got.
    brm_vec3 last =
        stops_short && count > 0
            ? brm_nav_closest(paths->floor.nav, planner->corridor[count - 1], end.position)
            : end.position;
    bool gains = plane_distance(last, end.position) + CLOSE_ENOUGH <
                 plane_distance(self->place.position, end.position);
    if (stops_short && !(ran_out && count > 0 && gains)) {
        return brm_walker_end_journey(paths, self, ran_out ? SEARCH_TOO_LONG : NO_WAY);
    }
    if (!brm_walker_set_off(paths, self, planner->corridor, count, last)) {
        return fail_for_memory(&paths->error);
    }
    self->trip.stops_short = stops_short;
    return BRM_OK;
}

static brm_result advance_search(brm_paths *paths, walker *self, uint32_t *work)
{
    uint32_t left = *work < paths->budget ? paths->budget - *work : 0;
    uint32_t turns;
    bool is_over = brm_nav_search_advance(paths->planner.search,
                                          self->trip.was_cut_off ? UINT32_MAX : left, &turns);
    paths->search.turns += turns;
    *work += turns;
    return is_over ? finish_search(paths, self) : BRM_OK;
}

static brm_result begin_search(brm_paths *paths, walker *self, uint32_t *work)
{
    const brm_goal *goal = &self->trip.goal;
    *work += WORK_TO_BEGIN;
    if (self->trip.is_fleeing && self->place.polygon != 0) {
        return brm_walker_plan_flight(paths, self, work);
    }
    spot end;
    path_failure what = brm_mesh_aim(&paths->floor, self->place, goal->point, goal->reach, &end);
    if (what != NO_FAILURE) {
        return brm_walker_end_journey(paths, self, what);
    }
    nav_ref crossed[MOST_CROSSED];
    uint32_t count;
    bool is_straight = brm_mesh_is_straight(&paths->floor, self->place, end, crossed, &count);
    *work += count;
    if (is_straight) {
        return brm_walker_set_off(paths, self, crossed, count, end.position)
                   ? BRM_OK
                   : fail_for_memory(&paths->error);
    }
    paths->search = (long_search){agent_of(paths, self).index, self->place, end, 0};
    self->trip.stage = SEARCHING;
    self->corridor_count = 0;
    brm_nav_search_begin(paths->planner.search, self->place.polygon, self->place.position,
                         end.polygon, end.position);
    return advance_search(paths, self, work);
}

static int compare_requests(const void *a, const void *b)
{
    const request *left = a;
    const request *right = b;
    if (left->asked_in != right->asked_in) {
        return left->asked_in < right->asked_in ? -1 : 1;
    }
    return (left->index > right->index) - (left->index < right->index);
}

brm_result brm_paths_plan(brm_paths *paths)
{
    // The mesh has not grown under a search that is still on, so that keeps its nodes.
    if (!brm_finder_fit(&paths->planner, &paths->floor) ||
        !brm_reserve_array(&paths->allocator, &paths->requests, &paths->request_capacity,
                           paths->walker_end, sizeof(request))) {
        return fail_for_memory(&paths->error);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        const walker *self = &paths->walkers[i];
        if (self->order == TRAVEL && self->trip.stage == WAITING) {
            paths->requests[count++] = (request){self->trip.asked_in, i};
        }
    }
    if (count > 1) {
        qsort(paths->requests, count, sizeof(request), compare_requests);
    }
    uint32_t work = 0;
    brm_result result = has_search(paths)
                            ? advance_search(paths, &paths->walkers[paths->search.index], &work)
                            : BRM_OK;
    for (uint32_t i = 0; result == BRM_OK && i < count && work < paths->budget; i++) {
        result = begin_search(paths, &paths->walkers[paths->requests[i].index], &work);
    }
    return result;
}
