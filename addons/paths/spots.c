// Points on the mesh: the nearest, the one to aim for, and straight lines between them.
#include "mesh.h"

#include "../../src/util/value_text.h"

enum {
    MOST_NEARBY = 512
};

static float margin_of(const mesh *floor)
{
    return (float)floor->land.first.margin * floor->land.first.voxel;
}

// How far from the mesh a point on the floor can be: in a corner, within the margin of two walls.
static float fringe_of(const mesh *floor)
{
    return 1.42F * margin_of(floor) + (is_grid(&floor->land) ? 0.01F : 2 * floor->land.first.voxel);
}

float brm_mesh_snap_distance(const mesh *floor)
{
    return greater(2 * floor->land.def.cell_size, fringe_of(floor));
}

// Those on every storey whose bounds come within `extent`. Detour walks over each tile's place in
// the box, so that is cut down to the level.
static uint32_t polygons_near(const mesh *floor, brm_vec3 point, float extent, nav_ref *found)
{
    const level *land = &floor->land;
    brm_vec3 origin = land->first.least;
    float left = greater(point.x - extent, origin.x);
    float top = greater(point.z - extent, origin.z);
    float right = lesser(point.x + extent, origin.x + (float)land->columns * tile_size(land));
    float bottom = lesser(point.z + extent, origin.z + (float)land->rows * tile_size(land));
    if (!(left <= right && top <= bottom)) {
        return 0;
    }
    brm_vec3 center = {(left + right) / 2, origin.y, (top + bottom) / 2};
    brm_vec3 half = {(right - left) / 2 + 0.01F, 4 * FURTHEST, (bottom - top) / 2 + 0.01F};
    return brm_nav_polygons_in(floor->nav, center, half, found, MOST_NEARBY);
}

typedef struct nearby {
    spot place;
    float gap;      // from the point, as seen from above
    float distance; // that, and how much too far above or below it is
} nearby;

static nearby measure(const mesh *floor, nav_ref polygon, brm_vec3 point)
{
    const level *land = &floor->land;
    if (is_grid(land)) {
        brm_vec3 closest = brm_nav_closest_flat(floor->nav, polygon, point);
        closest.y = land->def.origin.y;
        float gap = plane_distance(point, closest);
        return (nearby){{polygon, closest}, gap, gap};
    }
    brm_vec3 closest = brm_nav_closest(floor->nav, polygon, point);
    float gap = plane_distance(point, closest);
    // A thing is at its floor, or up to a walker's height above that.
    float astray =
        greater(point.y - closest.y - land->def.height, closest.y - point.y - land->def.climb);
    return (nearby){{polygon, closest}, gap, gap + greater(astray, 0)};
}

static bool find_nearest(const mesh *floor, brm_vec3 point, float limit, nearby *best)
{
    if (!(fabsf(point.x) <= 2 * FURTHEST && fabsf(point.z) <= 2 * FURTHEST) || !isfinite(point.y)) {
        return false;
    }
    limit = lesser(limit, 8 * FURTHEST);
    *best = (nearby){.distance = INFINITY};
    nav_ref found[MOST_NEARBY];
    float extent = 0;
    for (;;) {
        uint32_t count = polygons_near(floor, point, lesser(extent, limit), found);
        for (uint32_t i = 0; i < count && best->distance > 0; i++) {
            nearby it = measure(floor, found[i], point);
            *best = it.gap <= limit && it.distance < best->distance ? it : *best;
        }
        if (best->distance <= extent || extent >= limit) {
            return best->place.polygon != 0;
        }
        extent = greater(2 * extent, fringe_of(floor));
    }
}

bool brm_mesh_nearest(const mesh *floor, brm_vec3 point, float limit, spot *found)
{
    nearby best;
    if (!find_nearest(floor, point, limit, &best)) {
        return false;
    }
    *found = best.place;
    return true;
}

// A point in a wall is reached from whichever side is near. But one on the floor behind a wall is
// not reached through that, however long the reach.
path_failure brm_mesh_aim(const mesh *floor, spot start, brm_vec3 point, float reach, spot *end)
{
    const level *land = &floor->land;
    float limit = greater(reach, fringe_of(floor));
    nearby nearest;
    if (start.polygon == 0) {
        return START_OFF_MESH;
    }
    if (!find_nearest(floor, point, limit, &nearest)) {
        return GOAL_OFF_MESH;
    }
    nav_ref island = *island_of(floor, start.polygon);
    bool is_on_floor = nearest.gap <= (is_grid(land) ? fringe_of(floor) : margin_of(floor));
    if (is_on_floor && *island_of(floor, nearest.place.polygon) == island) {
        *end = nearest.place;
        return NO_FAILURE;
    }
    float slack = is_on_floor ? 0.01F : 1.5F * greater(margin_of(floor), land->first.voxel);
    float extent = is_grid(land) ? lesser(limit, nearest.gap + slack) : lesser(limit, FURTHEST);
    nav_ref found[MOST_NEARBY];
    uint32_t count = polygons_near(floor, point, extent, found);
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        if (*island_of(floor, found[i]) != island) {
            continue;
        }
        nearby it = measure(floor, found[i], point);
        // What lies on a table or a ledge is reached from below.
        float drop = nearest.place.position.y - it.place.position.y;
        bool is_below = drop > land->def.climb && drop <= land->def.height;
        float cost = 2 * it.distance + plane_distance(start.position, it.place.position);
        if (it.gap <= limit && (it.distance <= nearest.distance + slack || is_below) &&
            cost < least) {
            least = cost;
            *end = it.place;
        }
    }
    return least < INFINITY ? NO_FAILURE : NO_WAY;
}

static brm_vec3 middle_of(const mesh *floor, nav_ref polygon)
{
    brm_vec3 corners[SHAPE_CORNERS];
    uint32_t count = brm_nav_outline(floor->nav, polygon, corners);
    brm_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) {
        sum = (brm_vec3){sum.x + corners[i].x, sum.y + corners[i].y, sum.z + corners[i].z};
    }
    return (brm_vec3){sum.x / (float)count, sum.y / (float)count, sum.z / (float)count};
}

// To Detour, a line that starts a rounding error outside its polygon is barred in every direction.
static brm_vec3 just_inside(const mesh *floor, spot place)
{
    brm_vec3 middle = middle_of(floor, place.polygon);
    return plane_moved(place.position, plane_direction(place.position, middle),
                       lesser(0.01F, plane_distance(place.position, middle)));
}

float brm_mesh_cast(const mesh *floor, spot start, brm_vec3 to, nav_ref *crossed, uint32_t *count)
{
    return brm_nav_cast(floor->nav, start.polygon, just_inside(floor, start), to, crossed, count);
}

bool brm_mesh_is_straight(const mesh *floor, spot start, spot end, nav_ref *crossed,
                          uint32_t *count)
{
    if (start.polygon == end.polygon) {
        crossed[0] = start.polygon;
        *count = 1;
        return true;
    }
    *count = MOST_CROSSED;
    brm_mesh_cast(floor, start, just_inside(floor, end), crossed, count);
    // A polygon is convex, so a line that gets into the last one gets to its end.
    return *count > 0 && crossed[*count - 1] == end.polygon;
}

void brm_paths_write_failure(path_failure what, brm_vec3 from, brm_vec3 to, error_text *words)
{
    static const char *const sentences[][2] = {
        [NO_FAILURE] = {"", ""},
        [NO_WALKER] = {"it has no walker; see brm_paths_add()", NULL},
        [START_OFF_MESH] = {"the start at ", " is off the mesh"},
        [GOAL_OFF_MESH] = {"the goal at ", " is off the mesh"},
        [NO_WAY] = {"no way leads to ", ""},
        [CORNERED] = {"no way leads far enough from ", ""},
        [SEARCH_TOO_LONG] = {"the way to ", " needs a search of over 65,535 polygons"},
    };
    brm_value point = brm_vector(what == START_OFF_MESH ? from : to);
    const char *ending = sentences[what][1];
    snprintf(words->text, sizeof words->text, "%s%s%s", sentences[what][0],
             ending != NULL ? brm_value_to_text(point).text : "", ending != NULL ? ending : "");
}
