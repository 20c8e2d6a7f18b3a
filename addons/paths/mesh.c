// Putting tiles into the mesh, and working out which polygons can be walked between.
#include "mesh.h"

enum {
    MOST_POLYGON_BITS = 14
};

static void free_version(tile_version *version, const brm_allocator *allocator)
{
    brm_buffer_free(&version->bytes);
    brm_nav_free_tile(version->data);
    brm_release_array(allocator, version->islands, version->polygon_count, sizeof(nav_ref));
    *version = (tile_version){.bytes.allocator = allocator};
}

static const brm_buffer *bytes_of(const mesh_tile *tile, const tile_version *version)
{
    return version->is_original ? &tile->original : &version->bytes;
}

// Fills in the rest of the tile's next version from its bytes.
static brm_result prepare(mesh *floor, uint32_t index, brm_buffer *room, error_text *error)
{
    mesh_tile *tile = &floor->tiles[index];
    tile_version *next = &tile->next;
    const brm_buffer *bytes = bytes_of(tile, next);
    tile_frame frame = brm_level_frame(&floor->land, index);
    tile_shape shape;
    const char *flaw =
        brm_tile_decode(buffer_reader(bytes), &frame, !is_grid(&floor->land), &shape, room);
    if (flaw != NULL) {
        return room->failed
                   ? fail_for_memory(error)
                   : fail_with(error, BRM_ERROR_FORMAT, "in the tile at x = %g, z = %g, %s",
                               frame.least.x, frame.least.z, flaw);
    }
    if (shape.polygon_count > 1U << floor->polygon_bits) {
        return fail_with(error, BRM_ERROR_LIMIT,
                         "the tile at x = %g, z = %g needs %u polygons, and in a level of this "
                         "size the most is %u",
                         frame.least.x, frame.least.z, (unsigned)shape.polygon_count,
                         1U << floor->polygon_bits);
    }
    next->hash = brm_mix(brm_hash_bytes(BRM_HASH_START + index, bytes->bytes, bytes->length));
    if (shape.polygon_count == 0) {
        return BRM_OK;
    }
    next->polygon_count = shape.polygon_count;
    next->islands = brm_allocate_array(floor->land.allocator, shape.polygon_count, sizeof(nav_ref));
    next->data = brm_nav_make_tile(&frame, &shape);
    return next->islands != NULL && next->data.data != NULL ? BRM_OK : fail_for_memory(error);
}

static void install(mesh *floor, uint32_t index)
{
    mesh_tile *tile = &floor->tiles[index];
    tile_frame frame = brm_level_frame(&floor->land, index);
    brm_nav_put_tile(floor->nav, index, &frame, tile->next.data);
    floor->polygon_count += tile->next.polygon_count - tile->now.polygon_count;
    floor->hash += tile->next.hash - tile->now.hash;
    free_version(&tile->now, floor->land.allocator);
    tile->now = tile->next;
    tile->now.data = (nav_tile){NULL, 0};
    tile->next = (tile_version){.bytes.allocator = floor->land.allocator};
}

static nav_ref first_ref(const mesh *floor, uint32_t tile)
{
    return (1U << floor->tile_bits | tile) << floor->polygon_bits;
}

static nav_ref find_root(const mesh *floor, nav_ref polygon)
{
    for (nav_ref *parent; *(parent = island_of(floor, polygon)) != polygon;) {
        polygon = *parent = *island_of(floor, *parent);
    }
    return polygon;
}

static void join_neighbours(const mesh *floor, nav_ref polygon)
{
    nav_ref neighbours[NAV_MOST_NEIGHBOURS];
    uint32_t count = brm_nav_neighbours(floor->nav, polygon, neighbours);
    for (uint32_t i = 0; i < count; i++) {
        nav_ref a = find_root(floor, polygon);
        nav_ref b = find_root(floor, neighbours[i]);
        *island_of(floor, a > b ? a : b) = a < b ? a : b;
    }
}

// Returns how many polygons are floor.
static uint32_t find_islands(const mesh *floor)
{
    uint32_t floor_count = 0;
    for (int pass = 0; pass < 3; pass++) {
        for (uint32_t tile = 0; tile < count_tiles(&floor->land); tile++) {
            const tile_version *now = &floor->tiles[tile].now;
            for (uint32_t i = 0; i < now->polygon_count; i++) {
                nav_ref polygon = first_ref(floor, tile) + i;
                if (pass == 0) {
                    now->islands[i] = polygon;
                } else if (pass == 2) {
                    now->islands[i] = find_root(floor, polygon);
                } else if (brm_nav_is_floor(floor->nav, polygon)) {
                    join_neighbours(floor, polygon);
                    floor_count++;
                }
            }
        }
    }
    return floor_count;
}

static brm_result refuse_floorless(const level *land, error_text *error)
{
    const brm_paths_def *def = &land->def;
    bool has_any = false;
    for (size_t i = 0; is_grid(land) && i < (size_t)def->width * def->depth; i++) {
        has_any |= land->cells[i] == 0;
    }
    for (size_t i = 0; !is_grid(land) && i < 3 * (size_t)def->triangle_count; i += 3) {
        brm_vec3 corners[] = {land->vertices[land->indices[i]],
                              land->vertices[land->indices[i + 1]],
                              land->vertices[land->indices[i + 2]]};
        has_any |= brm_level_is_floor(land, corners);
    }
    if (has_any) {
        return fail_with(error, BRM_ERROR_ARGUMENT,
                         "the level has no floor with room for a walker of `radius` %g%s",
                         def->radius, is_grid(land) ? "" : " and that `height`");
    }
    return is_grid(land)
               ? fail_with(error, BRM_ERROR_ARGUMENT,
                           "the level has no floor: every cell is wall; a floor cell is 0")
               : fail_with(error, BRM_ERROR_ARGUMENT,
                           "the level has no floor: none of its %u triangles is within %g "
                           "degrees of level; y must be up",
                           (unsigned)def->triangle_count, def->slope);
}

static brm_result make_original(mesh *floor, uint32_t index, byte_reader *baked, brm_buffer *room,
                                error_text *error)
{
    mesh_tile *tile = &floor->tiles[index];
    tile->original.allocator = floor->land.allocator;
    tile->next.is_original = true;
    if (baked != NULL) {
        byte_reader bytes = take_blob(baked);
        if (baked->failed) {
            return fail_with(error, BRM_ERROR_FORMAT, "it has too few tiles");
        }
        if (bytes.left > 0 && !buffer_assign(&tile->original, bytes)) {
            return fail_for_memory(error);
        }
    } else if (!brm_level_carve(&floor->land, index, &tile->original)) {
        return fail_for_memory(error);
    }
    brm_result result = prepare(floor, index, room, error);
    if (result == BRM_OK) {
        install(floor, index);
    }
    return result;
}

brm_result brm_mesh_init(mesh *floor, byte_reader *baked, error_text *error)
{
    const level *land = &floor->land;
    while (1U << floor->tile_bits < count_tiles(land)) {
        floor->tile_bits++;
    }
    uint32_t bits_left = NAV_REF_BITS - floor->tile_bits;
    floor->polygon_bits = bits_left < MOST_POLYGON_BITS ? bits_left : MOST_POLYGON_BITS;
    floor->tiles = brm_allocate_array(land->allocator, count_tiles(land), sizeof *floor->tiles);
    floor->nav =
        brm_nav_create(land->first.least, tile_size(land), count_tiles(land), floor->polygon_bits);
    if (floor->tiles == NULL || floor->nav == NULL) {
        return fail_for_memory(error);
    }
    brm_buffer room = {.allocator = land->allocator};
    brm_result result = BRM_OK;
    for (uint32_t index = 0; result == BRM_OK && index < count_tiles(land); index++) {
        result = make_original(floor, index, baked, &room, error);
    }
    brm_buffer_free(&room);
    return result != BRM_OK || find_islands(floor) > 0 ? result : refuse_floorless(land, error);
}

void brm_mesh_free(mesh *floor)
{
    const brm_allocator *allocator = floor->land.allocator;
    for (uint32_t i = 0; i < MOST_FINDERS; i++) {
        brm_finder_free(&floor->finders[i], floor);
    }
    for (uint32_t i = 0; floor->tiles != NULL && i < count_tiles(&floor->land); i++) {
        brm_buffer_free(&floor->tiles[i].original);
        free_version(&floor->tiles[i].now, allocator);
        free_version(&floor->tiles[i].next, allocator);
    }
    brm_release_array(allocator, floor->tiles, count_tiles(&floor->land), sizeof *floor->tiles);
    brm_nav_destroy(floor->nav);
    brm_level_free(&floor->land);
}

void brm_mesh_mark(mesh *floor, tile_range stale)
{
    for (int32_t row = stale.top; row <= stale.bottom; row++) {
        for (int32_t column = stale.left; column <= stale.right; column++) {
            floor->tiles[(uint32_t)row * floor->land.columns + (uint32_t)column].is_stale = true;
        }
    }
}

// A baked tile may differ from what this build of Recast would make. Going back to it whenever the
// level does keeps the mesh free of its history.
static brm_result remake(mesh *floor, uint32_t index, brm_buffer *room, error_text *error)
{
    mesh_tile *tile = &floor->tiles[index];
    tile->next.is_original = brm_level_is_untouched(&floor->land, index);
    if (!tile->next.is_original && !brm_level_carve(&floor->land, index, &tile->next.bytes)) {
        return fail_for_memory(error);
    }
    tile->has_changed =
        !buffer_equals(bytes_of(tile, &tile->now), buffer_reader(bytes_of(tile, &tile->next)));
    return tile->has_changed ? prepare(floor, index, room, error) : BRM_OK;
}

brm_result brm_mesh_refresh(mesh *floor, bool *has_changed, error_text *error)
{
    brm_buffer room = {.allocator = floor->land.allocator};
    brm_result result = BRM_OK;
    for (uint32_t index = 0; index < count_tiles(&floor->land); index++) {
        floor->tiles[index].has_changed = false;
        if (floor->tiles[index].is_stale && result == BRM_OK) {
            result = remake(floor, index, &room, error);
        }
    }
    brm_buffer_free(&room);
    *has_changed = false;
    for (uint32_t index = 0; index < count_tiles(&floor->land); index++) {
        mesh_tile *tile = &floor->tiles[index];
        if (result == BRM_OK && tile->has_changed) {
            install(floor, index);
            *has_changed = true;
        } else if (tile->is_stale) {
            free_version(&tile->next, floor->land.allocator);
        }
        tile->is_stale = false;
    }
    if (*has_changed) {
        find_islands(floor);
    }
    return result;
}
