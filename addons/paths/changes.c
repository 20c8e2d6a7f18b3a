// Changing the level, and seeing to the walkers that a change touches.
#include "paths.h"

static bool is_same_box(const brm_box *a, const brm_box *b)
{
    const brm_vec3 left[] = {a->center, a->size, a->facing};
    const brm_vec3 right[] = {b->center, b->size, b->facing};
    for (int i = 0; i < 3; i++) {
        if (left[i].x != right[i].x || left[i].y != right[i].y || left[i].z != right[i].z) {
            return false;
        }
    }
    return true;
}

// Marks the tiles near each obstacle of `these` that `those` lack. Both are in order of id.
static void mark_missing(mesh *floor, const obstacles *these, const obstacles *those)
{
    size_t at = 0;
    for (const obstacle *it = these->items; it != NULL && it < these->items + these->count; it++) {
        while (at < those->count && those->items[at].id < it->id) {
            at++;
        }
        if (at == those->count || those->items[at].id != it->id ||
            !is_same_box(&those->items[at].box, &it->box)) {
            brm_mesh_mark(floor, brm_level_tiles_near_box(&floor->land, &it->box));
        }
    }
}

static bool is_altered(uint8_t cell)
{
    return ((cell & IS_WALL) != 0) != ((cell & WAS_WALL_BEFORE) != 0);
}

static void mark_cells(mesh *floor, cell_range cells)
{
    const level *land = &floor->land;
    for (uint32_t z = cells.z; z < cells.z + cells.depth; z++) {
        for (uint32_t x = cells.x; x < cells.x + cells.width; x++) {
            if (is_altered(land->cells[(size_t)z * land->def.width + x])) {
                brm_mesh_mark(floor, brm_level_tiles_near_cell(land, x, z));
            }
        }
    }
}

// Gives each cell's `to` bit the value of its `from` bit.
static void copy_bit(level *land, cell_range cells, uint8_t from, uint8_t to)
{
    for (uint32_t z = cells.z; z < cells.z + cells.depth; z++) {
        uint8_t *row = &land->cells[(size_t)z * land->def.width];
        for (uint32_t x = cells.x; x < cells.x + cells.width; x++) {
            row[x] = (uint8_t)(row[x] & from ? row[x] | to : row[x] & ~to);
        }
    }
}

brm_result brm_paths_alter(brm_paths *paths, cell_range cells, const obstacles *boxes,
                           bool *has_changed)
{
    mesh *floor = &paths->floor;
    level *land = &floor->land;
    obstacles before = land->boxes;
    mark_cells(floor, cells);
    if (boxes != NULL) {
        mark_missing(floor, boxes, &before);
        mark_missing(floor, &before, boxes);
        land->boxes = *boxes;
    }
    brm_result result = brm_mesh_refresh(floor, has_changed, &paths->error);
    if (result == BRM_OK) {
        copy_bit(land, cells, IS_WALL, WAS_WALL_BEFORE);
    } else {
        copy_bit(land, cells, WAS_WALL_BEFORE, IS_WALL);
        land->boxes = before;
    }
    if (boxes != NULL) {
        const obstacles *unused = result == BRM_OK ? &before : boxes;
        brm_release_array(&paths->allocator, unused->items, unused->count, sizeof(obstacle));
    }
    return result;
}

// A changed tile's polygons have new numbers, so the walker must drop the old ones.
static void catch_up(brm_paths *paths, walker *self)
{
    const mesh *floor = &paths->floor;
    if (self->place.polygon == 0 || tile_of(floor, self->place.polygon)->has_changed) {
        brm_walker_settle(paths, self);
        return;
    }
    uint32_t kept = 0;
    while (kept < self->corridor_count && !tile_of(floor, self->corridor[kept])->has_changed) {
        kept++;
    }
    if (kept < self->corridor_count || (self->order == TRAVEL && self->trip.stage == SEARCHING)) {
        self->corridor_count = kept;
        brm_walker_plan_again(paths, self);
    }
}

static brm_result change(brm_paths *paths, cell_range cells, const obstacles *boxes)
{
    bool has_changed;
    brm_result result = brm_paths_alter(paths, cells, boxes, &has_changed);
    for (uint32_t i = 0; has_changed && i < paths->walker_end; i++) {
        if (paths->walkers[i].generation != 0) {
            catch_up(paths, &paths->walkers[i]);
        }
    }
    return result;
}

brm_result brm_paths_set_cells(brm_paths *paths, uint32_t x, uint32_t z, uint32_t width,
                               uint32_t depth, bool is_wall)
{
    brm_result result = brm_paths_check_between_steps(paths);
    if (result != BRM_OK) {
        return result;
    }
    level *land = &paths->floor.land;
    if (!is_grid(land)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT,
                         "the level is not a grid; use brm_paths_block()");
    }
    if ((uint64_t)x + width > land->def.width || (uint64_t)z + depth > land->def.depth) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT,
                         "%u by %u cells at %u, %u do not fit in a grid of %u by %u",
                         (unsigned)width, (unsigned)depth, (unsigned)x, (unsigned)z,
                         (unsigned)land->def.width, (unsigned)land->def.depth);
    }
    for (uint32_t row = z; row < z + depth; row++) {
        uint8_t *cells = &land->cells[(size_t)row * land->def.width];
        for (uint32_t column = x; column < x + width; column++) {
            cells[column] = (uint8_t)(is_wall ? cells[column] | IS_WALL : cells[column] & ~IS_WALL);
        }
    }
    return change(paths, (cell_range){x, z, width, depth}, NULL);
}

// With NULL, the obstacle is taken away.
static brm_result set_obstacle(brm_paths *paths, uint64_t id, const brm_box *box)
{
    const obstacles *old = &paths->floor.land.boxes;
    size_t place = 0;
    while (place < old->count && old->items[place].id < id) {
        place++;
    }
    size_t replaced = place < old->count && old->items[place].id == id;
    if (box != NULL ? replaced && is_same_box(box, &old->items[place].box) : !replaced) {
        return BRM_OK;
    }
    obstacles boxes = {NULL, old->count - replaced + (box != NULL)};
    boxes.items = brm_allocate_array(&paths->allocator, boxes.count, sizeof(obstacle));
    if (boxes.items == NULL) {
        return fail_for_memory(&paths->error);
    }
    for (size_t from = 0, to = 0; to < boxes.count; to++) {
        bool is_new = to == place && box != NULL;
        from += to == place ? replaced : 0;
        boxes.items[to] = is_new ? (obstacle){id, *box} : old->items[from++];
    }
    return change(paths, (cell_range){0}, &boxes);
}

brm_result brm_paths_block(brm_paths *paths, uint64_t id, brm_box box)
{
    brm_result result = brm_paths_check_between_steps(paths);
    if (result == BRM_OK && !brm_level_box_is_valid(&box)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT,
                         "a box must lie within %g units of 0, with no `size` below 0", FURTHEST);
    }
    return result == BRM_OK ? set_obstacle(paths, id, &box) : result;
}

brm_result brm_paths_unblock(brm_paths *paths, uint64_t id)
{
    brm_result result = brm_paths_check_between_steps(paths);
    return result == BRM_OK ? set_obstacle(paths, id, NULL) : result;
}
