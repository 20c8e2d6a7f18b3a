// One stride of one walker: where it means to go, and going there.
#include "paths.h"

// A corner this near has been reached.
#define UNDERFOOT 0.005F
// A walker that keeps up this share of its speed is not being held up.
#define FAIR_PACE 0.4F

enum {
    MOST_LEGS = 16 // of a stride, each of up to three corners
};

static void drop_corridor(const brm_paths *paths, walker *self)
{
    self->corridor_count = 0;
    brm_walker_plan_again(paths, self);
}

static void pull_corners(const brm_paths *paths, walker *self)
{
    stride *now = &self->now;
    now->corner_count =
        brm_nav_pull(paths->floor.nav, self->corridor, self->corridor_count, self->place.position,
                     self->trip.end, now->corners, now->entered, CORNERS_AHEAD);
    self->trip.keeps_corners = false;
    if (now->corner_count == 0) {
        drop_corridor(paths, self);
    }
}

// The search goes by the middles of edges, so its corridor may bend where there is no wall.
static void seek_shortcut(const brm_paths *paths, walker *self)
{
    const stride *now = &self->now;
    self->trip.seeks_shortcut = false;
    for (uint32_t i = now->corner_count; i-- > 2;) {
        nav_ref crossed[MOST_CROSSED];
        uint32_t count;
        nav_ref beyond = now->entered[i];
        spot corner = {beyond != 0 ? beyond : self->corridor[self->corridor_count - 1],
                       now->corners[i]};
        if (brm_mesh_is_straight(&paths->floor, self->place, corner, crossed, &count) &&
            brm_walker_reserve(paths, self, count)) {
            self->corridor_count =
                brm_nav_take_shortcut(self->corridor, self->corridor_count, crossed, count);
            pull_corners(paths, self);
            return;
        }
    }
}

// Sets `next` and `left` from the corners.
static void look_ahead(walker *self)
{
    stride *now = &self->now;
    brm_vec3 from = self->place.position;
    now->next = 1;
    while (now->next + 1 < now->corner_count &&
           plane_distance(from, now->corners[now->next]) <= UNDERFOOT) {
        now->next++;
    }
    now->left = -self->trip.short_by;
    for (uint32_t i = 1; i < now->corner_count; i++) {
        now->left += plane_distance(from, now->corners[i]);
        from = now->corners[i];
    }
    bool sees_end = now->corner_count < CORNERS_AHEAD || now->entered[CORNERS_AHEAD - 1] == 0;
    now->left = sees_end ? greater(now->left, 0) : INFINITY;
}

void brm_walker_intend(brm_paths *paths, walker *self)
{
    stride *now = &self->now;
    now->wish = (brm_vec3){0, 0, 0};
    now->speed = now->left = 0;
    self->trip.keeps_corners &= self->corridor_count > 0 && !self->trip.seeks_shortcut;
    now->corner_count = self->trip.keeps_corners ? now->corner_count : 0;
    now->is_hindered = false;
    brm_vec3 direction = self->direction;
    if (self->order == STAND || self->place.polygon == 0) {
        return;
    }
    if (self->order != TRAVEL) {
        float ahead = plane_dot(plane_offset(self->place.position, self->until), direction);
        now->left = self->order == MOVE_UNTIL ? greater(ahead, 0) : INFINITY;
    } else if (self->corridor_count > 0) {
        if (!self->trip.keeps_corners) {
            pull_corners(paths, self);
        }
        if (self->trip.seeks_shortcut) {
            seek_shortcut(paths, self);
        }
        if (now->corner_count > 1) {
            look_ahead(self);
            direction = plane_direction(self->place.position, now->corners[now->next]);
        }
    }
    if (now->left > 0) {
        now->speed = speed_of(self);
        now->wish = (brm_vec3){direction.x * now->speed, 0, direction.z * now->speed};
    }
}

static void stand_on(const brm_paths *paths, walker *self, nav_ref polygon, brm_vec3 position)
{
    const level *land = &paths->floor.land;
    position.y =
        is_grid(land) ? land->def.origin.y : brm_nav_closest(paths->floor.nav, polygon, position).y;
    self->trip.seeks_shortcut |= self->corridor_count > 0 && polygon != self->place.polygon;
    self->place = (spot){polygon, position};
}

void brm_walker_slide(brm_paths *paths, walker *self, brm_vec3 to)
{
    nav_ref visited[NAV_MOST_VISITED];
    brm_vec3 from = self->place.position;
    brm_vec3 end = {to.x, from.y, to.z};
    self->trip.keeps_corners = false;
    uint32_t count = brm_nav_slide(paths->floor.nav, self->place.polygon, from, &end, visited);
    // Detour answers a point that falls in the crack between two polygons with the nearest wall.
    if (count == 0 || plane_distance(end, to) > plane_distance(from, to) + UNDERFOOT) {
        return;
    }
    if (self->corridor_count > 0 && count > 1) {
        if (brm_walker_reserve(paths, self, count)) {
            self->corridor_count =
                brm_nav_follow_slide(self->corridor, self->corridor_count, visited, count);
        } else {
            drop_corridor(paths, self);
        }
    }
    stand_on(paths, self, visited[count - 1], end);
}

// The place in the corridor of the polygon that is entered at a corner.
static uint32_t place_of(const walker *self, nav_ref entered)
{
    uint32_t place = 0;
    while (place + 1 < self->corridor_count && self->corridor[place] != entered) {
        place++;
    }
    return place;
}

// Of the corridor from `first` to `last`, the first polygon that holds the point, or the nearest.
static uint32_t find_holder(const mesh *floor, const walker *self, uint32_t first, uint32_t last,
                            brm_vec3 point)
{
    uint32_t best = first;
    float least = INFINITY;
    for (uint32_t i = first; first < last && i <= last && least > 0; i++) {
        float gap =
            plane_distance(point, brm_nav_closest_flat(floor->nav, self->corridor[i], point));
        best = gap < least ? i : best;
        least = lesser(gap, least);
    }
    return best;
}

// The taut line is known to lie in the corridor, so nothing can stop a walker that keeps to it.
// Returns how much of `distance` is left when the corners run out.
static float follow_corners(const brm_paths *paths, walker *self, float distance)
{
    const stride *now = &self->now;
    brm_vec3 position = self->place.position;
    uint32_t place = 0;
    for (uint32_t i = 1; i < now->corner_count && distance > 0; i++) {
        float leg = plane_distance(position, now->corners[i]);
        uint32_t beyond = place_of(self, now->entered[i]);
        if (leg <= distance) {
            position = now->corners[i];
            place = beyond;
        } else {
            position = plane_moved(position, plane_direction(position, now->corners[i]), distance);
            place = find_holder(&paths->floor, self, place, beyond, position);
        }
        self->trip.keeps_corners = i == 1 && leg > distance;
        distance -= leg;
    }
    if (place > 0) {
        self->corridor_count -= place;
        memmove(self->corridor, self->corridor + place, self->corridor_count * sizeof(nav_ref));
    }
    stand_on(paths, self, self->corridor[0], position);
    return distance;
}

// Returns whether it has come to where it halts.
static bool walk_freely(const brm_paths *paths, walker *self, float distance)
{
    stride *now = &self->now;
    for (int legs = 0; legs < MOST_LEGS && now->corner_count > 0; legs++) {
        if (now->left <= distance) {
            follow_corners(paths, self, self->trip.short_by > 0 ? now->left : INFINITY);
            return true;
        }
        distance = follow_corners(paths, self, distance);
        if (distance <= 0) {
            break;
        }
        pull_corners(paths, self);
        look_ahead(self);
    }
    return false;
}

static void note_progress(const brm_paths *paths, walker *self, float share, float seconds)
{
    self->delay = greater(self->delay + seconds * (1 - share / FAIR_PACE), 0);
    self->is_squeezing = self->delay >= paths->patience || (self->is_squeezing && self->delay > 0);
}

// Returns whether it has come to where it halts.
static bool walk_among_others(brm_paths *paths, walker *self, float seconds)
{
    const stride *now = &self->now;
    brm_vec3 from = self->place.position;
    float speed = plane_length(now->velocity);
    float time = speed * seconds > now->left ? now->left / speed : seconds;
    brm_walker_slide(paths, self, plane_moved(from, now->velocity, time));
    if (self->order != TRAVEL) {
        float ahead = plane_dot(plane_offset(from, self->place.position), self->direction);
        note_progress(paths, self, ahead / (now->speed * seconds), seconds);
        return false;
    }
    brm_vec3 corner = now->corners[now->next];
    float gain = plane_distance(from, corner) - plane_distance(self->place.position, corner);
    note_progress(paths, self, gain / (now->speed * seconds), seconds);
    const journey *trip = &self->trip;
    float slack = CLOSE_ENOUGH - lesser(trip->goal.reach, CLOSE_ENOUGH);
    return now->left - gain <= greater(slack, UNDERFOOT);
}

static brm_result check_arrival(brm_paths *paths, walker *self, bool is_at_end)
{
    const journey *trip = &self->trip;
    if (self->order != TRAVEL || trip->stage != WALKING) {
        return BRM_OK;
    }
    if (trip->is_fleeing &&
        plane_distance(self->place.position, trip->goal.point) >= trip->goal.least) {
        return brm_walker_end_journey(paths, self, NO_FAILURE);
    }
    if (is_at_end && (trip->is_fleeing || trip->stops_short)) {
        drop_corridor(paths, self);
        return BRM_OK;
    }
    return is_at_end ? brm_walker_end_journey(paths, self, NO_FAILURE) : BRM_OK;
}

brm_result brm_walker_stride(brm_paths *paths, walker *self, float seconds)
{
    const stride *now = &self->now;
    brm_vec3 from = self->place.position;
    bool is_at_end = now->corner_count > 0 && now->left == 0;
    if (now->speed > 0) {
        self->facing = plane_direction((brm_vec3){0, 0, 0}, now->wish);
    }
    if (now->speed > 0 && now->is_hindered) {
        is_at_end = walk_among_others(paths, self, seconds);
    } else if (now->speed > 0) {
        float distance = now->speed * seconds;
        note_progress(paths, self, 1, seconds);
        if (self->order == TRAVEL) {
            is_at_end = walk_freely(paths, self, distance);
        } else {
            brm_walker_slide(paths, self,
                             plane_moved(from, self->direction, lesser(distance, now->left)));
        }
    }
    brm_vec3 to = self->place.position;
    self->velocity =
        (brm_vec3){(to.x - from.x) / seconds, (to.y - from.y) / seconds, (to.z - from.z) / seconds};
    return check_arrival(paths, self, is_at_end);
}
