// Whole paths, found at once for a question. Each thread that asks takes a finder of its own.
#include "mesh.h"

enum {
    SPARE = 4 // in each array, for the two ends of a path
};

void brm_finder_free(finder *self, const mesh *floor)
{
    const brm_allocator *allocator = floor->land.allocator;
    brm_nav_search_destroy(self->search);
    brm_release_array(allocator, self->corridor, self->capacity + SPARE, sizeof(nav_ref));
    brm_release_array(allocator, self->entered, self->capacity + SPARE, sizeof(nav_ref));
    brm_release_array(allocator, self->corners, self->capacity + SPARE, sizeof(brm_vec3));
    self->search = NULL;
    self->corridor = self->entered = NULL;
    self->corners = NULL;
    self->capacity = 0;
}

// It gets a node for every polygon, so any spare nodes can change no result.
bool brm_finder_fit(finder *self, const mesh *floor)
{
    if (self->capacity > floor->polygon_count || self->capacity == NAV_MOST_NODES) {
        return true;
    }
    const brm_allocator *allocator = floor->land.allocator;
    uint32_t wanted = floor->polygon_count + floor->polygon_count / 4 + 64;
    brm_finder_free(self, floor);
    self->capacity = wanted < NAV_MOST_NODES ? wanted : NAV_MOST_NODES;
    self->corridor = brm_allocate_array(allocator, self->capacity + SPARE, sizeof(nav_ref));
    self->entered = brm_allocate_array(allocator, self->capacity + SPARE, sizeof(nav_ref));
    self->corners = brm_allocate_array(allocator, self->capacity + SPARE, sizeof(brm_vec3));
    self->search = brm_nav_search_create(floor->nav, self->capacity);
    if (!self->corridor || !self->entered || !self->corners || !self->search) {
        brm_finder_free(self, floor);
        return false;
    }
    return true;
}

static void add_corner(way *found, brm_vec3 before, brm_vec3 corner)
{
    float rise = corner.y - before.y;
    brm_vec3 offset = plane_offset(before, corner);
    found->length += sqrtf(plane_dot(offset, offset) + rise * rise);
    if (found->count < found->capacity) {
        found->corners[found->count] = corner;
    }
    found->count++;
}

// A corridor often bends round the corner of a polygon where there is no wall. A walker cuts those
// corners as it goes, and so does this.
static void add_taut(const mesh *floor, const finder *self, uint32_t count, spot start, spot end,
                     way *found)
{
    nav_ref crossed[MOST_CROSSED];
    uint32_t crossed_count;
    for (uint32_t i = 1; i + 1 < count; i++) {
        spot after = i + 2 < count ? (spot){self->entered[i + 1], self->corners[i + 1]} : end;
        if (self->entered[i] != 0 &&
            (after.polygon == 0 ||
             !brm_mesh_is_straight(floor, start, after, crossed, &crossed_count))) {
            add_corner(found, start.position, self->corners[i]);
            start = (spot){self->entered[i], self->corners[i]};
        }
    }
    add_corner(found, start.position, end.position);
}

// A search that runs out of nodes ends nearer to its goal, and the next goes on from there.
static brm_result search(const mesh *floor, finder *self, spot start, spot end, way *found)
{
    for (;;) {
        uint32_t turns;
        bool ran_out;
        brm_nav_search_begin(self->search, start.polygon, start.position, end.polygon,
                             end.position);
        brm_nav_search_advance(self->search, UINT32_MAX, &turns);
        uint32_t count =
            brm_nav_search_finish(self->search, self->corridor, self->capacity + 1, &ran_out);
        spot last = end;
        if (count == 0 || self->corridor[count - 1] != end.polygon) {
            if (count < 2 || !ran_out) {
                return ran_out ? BRM_ERROR_LIMIT : BRM_ERROR_NOT_FOUND;
            }
            last.polygon = self->corridor[count - 1];
            last.position = brm_nav_closest(floor->nav, last.polygon, end.position);
            if (plane_distance(last.position, end.position) >=
                plane_distance(start.position, end.position)) {
                return BRM_ERROR_LIMIT;
            }
        }
        count = brm_nav_pull(floor->nav, self->corridor, count, start.position, last.position,
                             self->corners, self->entered, self->capacity + SPARE);
        add_taut(floor, self, count, start, last, found);
        if (last.polygon == end.polygon) {
            return BRM_OK;
        }
        start = last;
    }
}

brm_result brm_mesh_find_way(mesh *floor, spot start, spot end, way *found)
{
    nav_ref crossed[MOST_CROSSED];
    uint32_t count;
    add_corner(found, start.position, start.position);
    if (brm_mesh_is_straight(floor, start, end, crossed, &count)) {
        add_corner(found, start.position, end.position);
        return BRM_OK;
    }
    finder *self = floor->finders;
    while (atomic_exchange_explicit(&self->is_taken, true, memory_order_acquire)) {
        self = self + 1 < floor->finders + MOST_FINDERS ? self + 1 : floor->finders;
    }
    brm_result result =
        brm_finder_fit(self, floor) ? search(floor, self, start, end, found) : BRM_ERROR_MEMORY;
    atomic_store_explicit(&self->is_taken, false, memory_order_release);
    return result;
}

float brm_mesh_length(mesh *floor, spot start, spot end)
{
    way found = {0};
    brm_result result = brm_mesh_find_way(floor, start, end, &found);
    if (result == BRM_OK || result == BRM_ERROR_NOT_FOUND) {
        return result == BRM_OK ? found.length : BRM_NO_WAY;
    }
    return plane_distance(start.position, end.position);
}
