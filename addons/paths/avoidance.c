// Keeping walkers out of one another's way. Those that stand are never moved, so that nobody is
// pushed out of bed; and one that is held up for too long squeezes through, so that nobody is
// stuck.
#include "paths.h"

// How many seconds ahead a walker looks for a collision, and how far, in its own radii.
#define HORIZON 1.5F
#define LOOK_AHEAD_RADII 8.0F

typedef struct neighbour {
    const walker *other;
    float distance;
} neighbour;

static bool is_nearer(neighbour a, neighbour b)
{
    return a.distance != b.distance ? a.distance < b.distance : a.other < b.other;
}

// A walker that stands where this one will halt cannot be avoided.
static bool stands_on_goal(const walker *self, const walker *other)
{
    const stride *now = &self->now;
    if (other->now.speed > 0 || isinf(now->left) ||
        (self->order == TRAVEL && now->next + 1 < now->corner_count)) {
        return false;
    }
    brm_vec3 halt = plane_moved(self->place.position, now->wish, now->left / now->speed);
    float room = self->radius + other->radius;
    return plane_distance(halt, other->place.position) < room - self->trip.short_by / 2;
}

// The nearest, in order.
static uint32_t find_neighbours(brm_paths *paths, const walker *self, float widest,
                                neighbour *found)
{
    brm_vec3 position = self->place.position;
    float look_ahead = LOOK_AHEAD_RADII * self->radius;
    uint32_t nearby = grid_gather(&paths->crowd, position, look_ahead + widest);
    uint32_t count = 0;
    for (uint32_t i = 0; i < nearby; i++) {
        const walker *other = &paths->walkers[paths->crowd.found[i]];
        neighbour it = {other, plane_distance(position, other->place.position) - other->radius};
        if (other == self || it.distance > look_ahead ||
            (count == NAV_MOST_OBSTACLES && !is_nearer(it, found[count - 1])) ||
            fabsf(other->place.position.y - position.y) >= paths->floor.land.def.height ||
            stands_on_goal(self, other)) {
            continue;
        }
        uint32_t place = count < NAV_MOST_OBSTACLES ? count++ : count - 1;
        for (; place > 0 && is_nearer(it, found[place - 1]); place--) {
            found[place] = found[place - 1];
        }
        found[place] = it;
    }
    return count;
}

// Whether the two would touch, or come closer if they touch already, before this one halts.
static bool is_in_the_way(const walker *self, const walker *other)
{
    const stride *now = &self->now;
    brm_vec3 offset = plane_offset(self->place.position, other->place.position);
    brm_vec3 closing = plane_offset(other->velocity, now->wish);
    float room = self->radius + other->radius;
    float approach = plane_dot(offset, closing);
    if (plane_dot(offset, offset) < room * room) {
        return approach > 0 || other->now.speed > 0;
    }
    if (approach <= 0) {
        return false;
    }
    float time =
        lesser(approach / plane_dot(closing, closing), lesser(HORIZON, now->left / now->speed));
    return plane_length(plane_moved(offset, closing, -time)) < room;
}

static nav_disc disc_of(const walker *self)
{
    return (nav_disc){self->place.position,
                      {self->velocity.x, 0, self->velocity.z},
                      self->now.wish,
                      self->radius};
}

// The way out of those that it overlaps. Two that both move each go half of it.
static brm_vec3 separation(const walker *self, const neighbour *others, uint32_t count)
{
    brm_vec3 push = {0, 0, 0};
    for (uint32_t i = 0; i < count && others[i].distance < self->radius; i++) {
        const walker *other = others[i].other;
        brm_vec3 away = plane_direction(other->place.position, self->place.position);
        bool coincides = plane_distance(other->place.position, self->place.position) <= 1e-6F;
        float share = (other->now.speed > 0 ? 0.5F : 1) * (coincides && other < self ? -1.0F : 1);
        push = plane_moved(push, away, share * (self->radius - others[i].distance));
    }
    return push;
}

static void steer(brm_paths *paths, walker *self, float widest, float seconds)
{
    stride *now = &self->now;
    neighbour others[NAV_MOST_OBSTACLES];
    uint32_t count = find_neighbours(paths, self, widest, others);
    for (uint32_t i = 0; i < count && !now->is_hindered; i++) {
        now->is_hindered = is_in_the_way(self, others[i].other);
    }
    if (!now->is_hindered) {
        return;
    }
    nav_disc discs[NAV_MOST_OBSTACLES];
    for (uint32_t i = 0; i < count; i++) {
        discs[i] = disc_of(others[i].other);
    }
    nav_disc own = disc_of(self);
    brm_vec3 velocity = brm_nav_avoid(paths->floor.nav, &own, now->speed, HORIZON, discs, count);
    velocity = plane_moved(velocity, separation(self, others, count), 1 / seconds);
    float speed = plane_length(velocity);
    now->velocity =
        plane_moved((brm_vec3){0, 0, 0}, velocity, speed > now->speed ? now->speed / speed : 1);
}

static bool is_solid(const walker *self)
{
    return self->generation != 0 && !self->is_ghost;
}

brm_result brm_paths_avoid(brm_paths *paths, float seconds)
{
    float widest = 0;
    bool has_mover = false;
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        const walker *self = &paths->walkers[i];
        widest = is_solid(self) ? greater(widest, self->radius) : widest;
        has_mover |= is_solid(self) && self->now.speed > 0;
    }
    if (!has_mover) {
        return BRM_OK;
    }
    float cell_size = LOOK_AHEAD_RADII * paths->floor.land.def.radius + widest;
    if (!grid_begin(&paths->crowd, &paths->allocator, paths->walker_end, cell_size)) {
        return fail_for_memory(&paths->error);
    }
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        if (is_solid(&paths->walkers[i])) {
            grid_add(&paths->crowd, paths->walkers[i].place.position, i);
        }
    }
    grid_finish(&paths->crowd);
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        walker *self = &paths->walkers[i];
        if (is_solid(self) && self->now.speed > 0 && !self->is_squeezing) {
            steer(paths, self, widest, seconds);
        }
    }
    return BRM_OK;
}
