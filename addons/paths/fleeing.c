// Choosing where to go, for a walker that is to get away from a point.
#include "paths.h"

// How many units of walking it would rather do than come one unit nearer to the point.
#define COST_OF_NEARING 10.0F
// It aims this much further than it must, so as not to halt before it is next told.
#define OVERSHOOT 1.0F

// How near to `point` the way comes that goes through the search's nodes to `end`.
static float closest_approach(const nav_search *search, uint32_t number, brm_vec3 end,
                              brm_vec3 point)
{
    float least = INFINITY;
    while (number != 0) {
        nav_node node = brm_nav_search_node(search, number);
        least = lesser(least, plane_distance_to_segment(point, node.position, end));
        end = node.position;
        number = node.parent;
    }
    return least;
}

typedef struct refuge {
    uint32_t node;
    brm_vec3 position;
    bool is_far_enough;
    float cost;
} refuge;

static bool is_better(const refuge *a, const refuge *b)
{
    return a->is_far_enough != b->is_far_enough ? a->is_far_enough : a->cost < b->cost;
}

// The furthest that a polygon gets from anything is at one of its corners.
static void try_polygon(const brm_paths *paths, const walker *self, uint32_t number, refuge *best)
{
    const nav_search *search = paths->planner.search;
    const brm_goal *goal = &self->trip.goal;
    nav_node node = brm_nav_search_node(search, number);
    float distance_now = plane_distance(self->place.position, goal->point);
    brm_vec3 corners[SHAPE_CORNERS];
    uint32_t count = brm_nav_outline(paths->floor.nav, node.polygon, corners);
    for (uint32_t i = 0; i < count; i++) {
        float distance = plane_distance(corners[i], goal->point);
        refuge it = {number, corners[i], distance >= goal->least, -distance};
        it.cost =
            it.is_far_enough ? node.cost + plane_distance(node.position, corners[i]) : it.cost;
        if (is_better(&it, best)) {
            float closest = closest_approach(search, number, corners[i], goal->point);
            it.cost += COST_OF_NEARING * greater(distance_now - closest, 0);
            *best = is_better(&it, best) ? it : *best;
        }
    }
}

static brm_result flee_round_walls(brm_paths *paths, walker *self, uint32_t *work)
{
    finder *planner = &paths->planner;
    float radius = lesser(2 * self->trip.goal.least, 4 * FURTHEST);
    uint32_t node_count =
        brm_nav_search_around(planner->search, self->place.polygon, self->place.position, radius);
    *work += node_count;
    refuge best = {.cost = INFINITY};
    for (uint32_t number = 1; number <= node_count; number++) {
        try_polygon(paths, self, number, &best);
    }
    if (best.node == 0 || (!best.is_far_enough &&
                           plane_distance(self->place.position, best.position) <= CLOSE_ENOUGH)) {
        return brm_walker_end_journey(paths, self, CORNERED);
    }
    uint32_t first = planner->capacity;
    for (uint32_t number = best.node; number != 0;) {
        nav_node node = brm_nav_search_node(planner->search, number);
        planner->corridor[--first] = node.polygon;
        number = node.parent;
    }
    if (!brm_walker_set_off(paths, self, planner->corridor + first, planner->capacity - first,
                            best.position)) {
        return fail_for_memory(&paths->error);
    }
    return BRM_OK;
}

brm_result brm_walker_plan_flight(brm_paths *paths, walker *self, uint32_t *work)
{
    const brm_goal *goal = &self->trip.goal;
    brm_vec3 position = self->place.position;
    float needed = goal->least - plane_distance(position, goal->point);
    if (needed <= 0) {
        return brm_walker_end_journey(paths, self, NO_FAILURE);
    }
    brm_vec3 away = plane_moved(position, plane_direction(goal->point, position),
                                lesser(needed, FURTHEST) + OVERSHOOT);
    nav_ref crossed[MOST_CROSSED];
    uint32_t count = MOST_CROSSED;
    bool is_free = brm_mesh_cast(&paths->floor, self->place, away, crossed, &count) == 1;
    *work += count;
    if (!is_free || count == 0 || count == MOST_CROSSED) {
        return flee_round_walls(paths, self, work);
    }
    return brm_walker_set_off(paths, self, crossed, count, away) ? BRM_OK
                                                                 : fail_for_memory(&paths->error);
}
