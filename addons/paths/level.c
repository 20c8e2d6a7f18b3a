// Checking a level, and cutting it into tiles. A mesh file holds a def and not the sizes that are
// worked out here, so a change to those needs a new format.
#include "level.h"

enum {
    GRID_TILE_VOXELS = 72,
    TRIANGLE_TILE_VOXELS = 64,
    FEWEST_VOXELS_PER_CELL = 4,
    MOST_VOXELS_PER_CELL = 24,
    MOST_MARGIN = 32,    // in voxels
    MOST_HEIGHTS = 8000, // of Recast's 8,191
    MOST_HEADROOM = 250, // likewise, of 255
    MOST_TILE_TRIANGLES = 1 << 26,
};
#define SMALLEST_VOXEL 0.02F

static brm_result take_settings(level *land, const brm_paths_def *given, error_text *error)
{
    brm_paths_def *def = &land->def;
    *def = *given;
    def->cells = NULL;
    def->vertices = NULL;
    def->indices = NULL;
    def->cell_size = given->cells != NULL && def->cell_size != 0 ? def->cell_size : 1;
    def->radius = def->radius != 0 ? def->radius : 0.3F * def->cell_size;
    const struct {
        const char *name;
        float *value;
        float standard, least, most;
    } settings[] = {
        {"cell_size", &def->cell_size, 1, 0.1F, 1000},
        {"radius", &def->radius, 0, 0.01F, 1000},
        {"height", &def->height, 2, 0.1F, 1000},
        {"climb", &def->climb, 0.4F, 0.01F, 1000},
        {"slope", &def->slope, 45, 0.1F, 89},
        {"resolution", &def->resolution, greater(def->radius / 2, SMALLEST_VOXEL), SMALLEST_VOXEL,
         500},
    };
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        float *value = settings[i].value;
        *value = *value != 0 ? *value : settings[i].standard;
        if (!(*value >= settings[i].least && *value <= settings[i].most)) {
            return fail_with(error, BRM_ERROR_ARGUMENT, "`%s` is %g, but must be from %g to %g",
                             settings[i].name, *value, settings[i].least, settings[i].most);
        }
    }
    land->first.radius = def->radius;
    land->first.height = def->height;
    land->first.climb = def->climb;
    return BRM_OK;
}

static int32_t voxels_for(float length, float voxel)
{
    return (int32_t)ceilf(lesser(length / voxel, 1e6F) - 0.001F);
}

static brm_result set_tile_counts(level *land, double columns, double rows, error_text *error)
{
    if (columns * rows > MOST_TILES) {
        return fail_with(error, BRM_ERROR_LIMIT,
                         "the level needs %.0f tiles of %g units a side, and the most is %d; "
                         "make it smaller, or its `%s` larger",
                         columns * rows, tile_size(land), MOST_TILES,
                         land->voxels_per_cell > 0 ? "radius" : "resolution");
    }
    if (land->first.margin > MOST_MARGIN) {
        return fail_with(error, BRM_ERROR_ARGUMENT, "`radius` is too large for the `%s`",
                         land->voxels_per_cell > 0 ? "cell_size" : "resolution");
    }
    land->columns = (uint32_t)columns;
    land->rows = (uint32_t)rows;
    return BRM_OK;
}

// The coarsest voxels that keep the margin near the radius, and leave open a doorway of one cell if
// a walker fits it. Their count is even, so that no floor is one voxel wide: Recast drops a region
// of a single voxel.
static void choose_grid_voxels(level *land)
{
    float cell = land->def.cell_size;
    float radius = land->def.radius;
    bool fits_doorway = 2 * radius < cell;
    int32_t count = FEWEST_VOXELS_PER_CELL;
    int32_t margin;
    for (;; count += 2) {
        margin = voxels_for(radius, cell / (float)count);
        bool is_good = (float)margin * cell / (float)count <= 1.35F * radius &&
                       (!fits_doorway || 2 * margin < count);
        if (is_good || count == MOST_VOXELS_PER_CELL ||
            cell / (float)(count + 2) < SMALLEST_VOXEL) {
            break;
        }
    }
    land->voxels_per_cell = count;
    land->first.voxel = cell / (float)count;
    land->first.voxel_height = land->def.height / 4;
    land->first.margin = fits_doorway && 2 * margin >= count ? count / 2 - 1 : margin;
    land->first.side = GRID_TILE_VOXELS / count * count;
    land->first.border = 2;
}

static brm_result take_grid(level *land, const uint8_t *cells, error_text *error)
{
    const brm_paths_def *def = &land->def;
    if (def->width == 0 || def->depth == 0) {
        return fail_with(error, BRM_ERROR_ARGUMENT, "a grid needs its `width` and `depth`");
    }
    brm_vec3 far_corner = {def->origin.x + (float)def->width * def->cell_size, def->origin.y,
                           def->origin.z + (float)def->depth * def->cell_size};
    if (!is_near_origin(def->origin) || !is_near_origin(far_corner)) {
        return fail_with(error, BRM_ERROR_LIMIT, "the grid must lie within %g units of 0",
                         FURTHEST);
    }
    choose_grid_voxels(land);
    land->first.least = def->origin;
    land->first.most.y = def->origin.y + def->height;
    double cells_per_tile = (double)land->first.side / land->voxels_per_cell;
    brm_result result = set_tile_counts(land, ceil(def->width / cells_per_tile),
                                        ceil(def->depth / cells_per_tile), error);
    if (result != BRM_OK) {
        return result;
    }
    size_t count = (size_t)def->width * def->depth;
    land->cells = brm_allocate_array(land->allocator, count, 1);
    if (land->cells == NULL) {
        return fail_for_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        land->cells[i] = cells[i] != 0 ? IS_WALL | WAS_WALL_AT_FIRST | WAS_WALL_BEFORE : 0;
    }
    return BRM_OK;
}

static void widen(brm_vec3 *least, brm_vec3 *most, brm_vec3 point)
{
    *least =
        (brm_vec3){lesser(least->x, point.x), lesser(least->y, point.y), lesser(least->z, point.z)};
    *most =
        (brm_vec3){greater(most->x, point.x), greater(most->y, point.y), greater(most->z, point.z)};
}

static brm_result find_bounds(const brm_paths_def *def, brm_vec3 *least, brm_vec3 *most,
                              error_text *error)
{
    *least = (brm_vec3){FURTHEST, FURTHEST, FURTHEST};
    *most = (brm_vec3){-FURTHEST, -FURTHEST, -FURTHEST};
    for (size_t i = 0; i < 3 * (size_t)def->triangle_count; i++) {
        uint32_t index = def->indices[i];
        if (index >= def->vertex_count) {
            return fail_with(error, BRM_ERROR_ARGUMENT,
                             "triangle %zu has the index %u, but there are %u vertices", i / 3,
                             (unsigned)index, (unsigned)def->vertex_count);
        }
        if (!is_near_origin(def->vertices[index])) {
            return fail_with(error, BRM_ERROR_ARGUMENT,
                             "vertex %u is not a point within %g units of 0", (unsigned)index,
                             FURTHEST);
        }
        widen(least, most, def->vertices[index]);
    }
    return BRM_OK;
}

static tile_range tiles_near_triangle(const level *land, uint32_t triangle)
{
    const uint32_t *indices = &land->indices[3 * (size_t)triangle];
    brm_vec3 least = land->vertices[indices[0]];
    brm_vec3 most = least;
    widen(&least, &most, land->vertices[indices[1]]);
    widen(&least, &most, land->vertices[indices[2]]);
    return brm_level_tiles_near(land, least, most);
}

// Counts the triangle for each of its tiles or, once there is a list, files it there.
static void file_triangle(level *land, uint32_t triangle)
{
    tile_range range = tiles_near_triangle(land, triangle);
    for (int32_t row = range.top; row <= range.bottom; row++) {
        for (int32_t column = range.left; column <= range.right; column++) {
            uint32_t *start = &land->tile_starts[(uint32_t)row * land->columns + (uint32_t)column];
            if (land->tile_triangles != NULL) {
                land->tile_triangles[--*start] = triangle;
            } else {
                ++*start;
                land->tile_triangle_count++;
            }
        }
    }
}

static brm_result file_triangles(level *land, error_text *error)
{
    land->tile_starts =
        brm_allocate_array(land->allocator, count_tiles(land) + 1, sizeof(uint32_t));
    if (land->tile_starts == NULL) {
        return fail_for_memory(error);
    }
    for (uint32_t i = 0; i < land->def.triangle_count; i++) {
        file_triangle(land, i);
        if (land->tile_triangle_count > MOST_TILE_TRIANGLES) {
            return fail_with(error, BRM_ERROR_LIMIT,
                             "the level has over %d triangles, counting each for every tile "
                             "that it spans",
                             MOST_TILE_TRIANGLES);
        }
    }
    for (uint32_t tile = 1; tile <= count_tiles(land); tile++) {
        land->tile_starts[tile] += land->tile_starts[tile - 1];
    }
    land->tile_triangles =
        brm_allocate_array(land->allocator, land->tile_triangle_count, sizeof(uint32_t));
    if (land->tile_triangles == NULL) {
        return fail_for_memory(error);
    }
    for (uint32_t i = land->def.triangle_count; i-- > 0;) {
        file_triangle(land, i);
    }
    return BRM_OK;
}

static brm_result take_triangles(level *land, const brm_paths_def *given, error_text *error)
{
    const brm_paths_def *def = &land->def;
    if (given->indices == NULL || def->triangle_count == 0) {
        return fail_with(error, BRM_ERROR_ARGUMENT,
                         "the level has no floor: it has no triangles; set `indices` and "
                         "`triangle_count`");
    }
    tile_frame *first = &land->first;
    brm_vec3 most;
    brm_result result = find_bounds(given, &first->least, &most, error);
    if (result != BRM_OK) {
        return result;
    }
    float rise = most.y - first->least.y;
    first->voxel = def->resolution;
    first->voxel_height =
        greater(greater(def->climb / 8, def->height / MOST_HEADROOM), rise / MOST_HEIGHTS);
    if (first->voxel_height > def->climb / 2) {
        return fail_with(error, BRM_ERROR_LIMIT,
                         "`climb` must be at least %g, for a level that rises %g and a "
                         "`height` of %g",
                         2 * first->voxel_height, rise, def->height);
    }
    // Recast puts a floor at the top of its voxel, so this keeps the lowest one where it is.
    first->least.y -= first->voxel_height / 2;
    first->most.y = most.y + def->height;
    first->margin = voxels_for(def->radius, first->voxel);
    first->side = TRIANGLE_TILE_VOXELS;
    first->border = first->margin + 3;
    result = set_tile_counts(land, floor((double)(most.x - first->least.x) / tile_size(land)) + 1,
                             floor((double)(most.z - first->least.z) / tile_size(land)) + 1, error);
    if (result != BRM_OK) {
        return result;
    }
    land->vertices = brm_allocate_array(land->allocator, def->vertex_count, sizeof(brm_vec3));
    land->indices = brm_allocate_array(land->allocator, def->triangle_count, 3 * sizeof(uint32_t));
    if (land->vertices == NULL || land->indices == NULL) {
        return fail_for_memory(error);
    }
    memcpy(land->vertices, given->vertices, def->vertex_count * sizeof(brm_vec3));
    memcpy(land->indices, given->indices, def->triangle_count * (3 * sizeof(uint32_t)));
    return file_triangles(land, error);
}

brm_result brm_level_init(level *land, const brm_paths_def *def, error_text *error)
{
    brm_result result = take_settings(land, def, error);
    if (result != BRM_OK) {
        return result;
    }
    return def->cells != NULL ? take_grid(land, def->cells, error)
                              : take_triangles(land, def, error);
}

void brm_level_free(level *land)
{
    const brm_allocator *allocator = land->allocator;
    brm_release_array(allocator, land->cells, (size_t)land->def.width * land->def.depth, 1);
    brm_release_array(allocator, land->vertices, land->def.vertex_count, sizeof(brm_vec3));
    brm_release_array(allocator, land->indices, land->def.triangle_count, 3 * sizeof(uint32_t));
    brm_release_array(allocator, land->tile_starts, count_tiles(land) + 1, sizeof(uint32_t));
    brm_release_array(allocator, land->tile_triangles, land->tile_triangle_count, sizeof(uint32_t));
    brm_release_array(allocator, land->boxes.items, land->boxes.count, sizeof(obstacle));
}

tile_frame brm_level_frame(const level *land, uint32_t tile)
{
    tile_frame frame = land->first;
    float size = tile_size(land);
    frame.column = tile % land->columns;
    frame.row = tile / land->columns;
    frame.least.x += (float)frame.column * size;
    frame.least.z += (float)frame.row * size;
    frame.most.x = frame.least.x + size;
    frame.most.z = frame.least.z + size;
    return frame;
}

// Recast's own test takes one winding only, and a cosine that C libraries round differently.
bool brm_level_is_floor(const level *land, const brm_vec3 *triangle)
{
    double a[3] = {triangle[1].x - triangle[0].x, triangle[1].y - triangle[0].y,
                   triangle[1].z - triangle[0].z};
    double b[3] = {triangle[2].x - triangle[0].x, triangle[2].y - triangle[0].y,
                   triangle[2].z - triangle[0].z};
    double x = a[1] * b[2] - a[2] * b[1];
    double y = a[2] * b[0] - a[0] * b[2];
    double z = a[0] * b[1] - a[1] * b[0];
    return fabs(y) > sqrt(x * x + y * y + z * z) * plane_cosine(land->def.slope + 0.01F);
}

static int32_t tile_line(const level *land, float offset, int32_t least, uint32_t most)
{
    return (int32_t)lesser(greater(floorf(offset / tile_size(land)), (float)least), (float)most);
}

tile_range brm_level_tiles_near(const level *land, brm_vec3 least, brm_vec3 most)
{
    float border = (float)(land->first.border + 1) * land->first.voxel;
    brm_vec3 origin = land->first.least;
    return (tile_range){tile_line(land, least.x - border - origin.x, 0, land->columns),
                        tile_line(land, least.z - border - origin.z, 0, land->rows),
                        tile_line(land, most.x + border - origin.x, -1, land->columns - 1),
                        tile_line(land, most.z + border - origin.z, -1, land->rows - 1)};
}

tile_range brm_level_tiles_near_cell(const level *land, uint32_t x, uint32_t z)
{
    int32_t side = land->first.side;
    int32_t spread = land->first.border + land->first.margin;
    int32_t scale = land->voxels_per_cell;
    int32_t left = (int32_t)x * scale - spread;
    int32_t top = (int32_t)z * scale - spread;
    int32_t right = ((int32_t)(x + 1) * scale - 1 + spread) / side;
    int32_t bottom = ((int32_t)(z + 1) * scale - 1 + spread) / side;
    return (tile_range){left > 0 ? left / side : 0, top > 0 ? top / side : 0,
                        right < (int32_t)land->columns ? right : (int32_t)land->columns - 1,
                        bottom < (int32_t)land->rows ? bottom : (int32_t)land->rows - 1};
}
