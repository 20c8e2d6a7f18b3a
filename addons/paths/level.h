// A level as the game gave it, what has been changed since, and how it is cut into tiles.
#ifndef BRAMBLE_PATHS_LEVEL_H
#define BRAMBLE_PATHS_LEVEL_H

#include <bramble/paths.h>

#include "../support/bytes.h"
#include "../support/error_text.h"
#include "../support/plane.h"
#include "shape.h"

// Detour joins tiles whose edges agree to 0.01, which floats further out cannot promise.
#define FURTHEST 30000.0F

enum {
    MOST_TILES = 16384
};

// The bits of a cell.
enum {
    IS_WALL = 1,
    WAS_WALL_AT_FIRST = 2,
    WAS_WALL_BEFORE = 4, // the change that is being made
};

typedef struct obstacle {
    uint64_t id;
    brm_box box;
} obstacle;

typedef struct obstacles {
    obstacle *items; // in order of id
    size_t count;
} obstacles;

typedef struct level {
    const brm_allocator *allocator;
    brm_paths_def def; // with its defaults, and none of its pointers
    uint8_t *cells;    // NULL unless it is a grid
    brm_vec3 *vertices;
    uint32_t *indices;
    uint32_t *tile_starts, *tile_triangles; // the triangles that bear on each tile
    size_t tile_triangle_count;
    obstacles boxes;

    tile_frame first; // the tile at the least corner
    uint32_t columns, rows;
    int32_t voxels_per_cell;
} level;

// Both ends are included. It is empty if `left` is above `right`, or `top` above `bottom`.
typedef struct tile_range {
    int32_t left, top, right, bottom;
} tile_range;

static inline bool is_near_origin(brm_vec3 point)
{
    return fabsf(point.x) <= FURTHEST && fabsf(point.y) <= FURTHEST && fabsf(point.z) <= FURTHEST;
}

static inline bool is_grid(const level *land)
{
    return land->cells != NULL;
}

static inline uint32_t count_tiles(const level *land)
{
    return land->columns * land->rows;
}

static inline float tile_size(const level *land)
{
    return (float)land->first.side * land->first.voxel;
}

// level.c. Free the level whatever the result.
brm_result brm_level_init(level *land, const brm_paths_def *def, error_text *error);
void brm_level_free(level *land);
tile_frame brm_level_frame(const level *land, uint32_t tile);
bool brm_level_is_floor(const level *land, const brm_vec3 *triangle);
// The tiles whose shape something within these bounds could alter.
tile_range brm_level_tiles_near(const level *land, brm_vec3 least, brm_vec3 most);
tile_range brm_level_tiles_near_cell(const level *land, uint32_t x, uint32_t z);

// carve.c
bool brm_level_box_is_valid(const brm_box *box);
tile_range brm_level_tiles_near_box(const level *land, const brm_box *box);
// Whether nothing that bears on the tile has changed since the level was made.
bool brm_level_is_untouched(const level *land, uint32_t tile);
// Runs Recast, and adds the tile's bytes to `out`. False if memory ran out.
bool brm_level_carve(const level *land, uint32_t tile, brm_buffer *out);

// tile_bytes.c
void brm_tile_encode(const tile_frame *frame, const tile_shape *shape, brm_buffer *out);
// Checks all that Detour would take on trust. The shape's arrays are put in `room`. Gives NULL, or
// what is wrong; if `room->failed`, memory ran out.
const char *brm_tile_decode(byte_reader in, const tile_frame *frame, bool has_detail,
                            tile_shape *shape, brm_buffer *room);

#endif
