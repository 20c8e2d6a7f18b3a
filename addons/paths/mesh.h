// The navigation mesh. It depends on the level alone, and not on the changes that led to it.
#ifndef BRAMBLE_PATHS_MESH_H
#define BRAMBLE_PATHS_MESH_H

#include "detour.h"
#include "level.h"

#include <stdatomic.h>

// A tile that is ready to go into the mesh.
typedef struct tile_version {
    brm_buffer bytes;
    bool is_original; // then `bytes` is empty, and the tile's `original` serves
    nav_tile data;
    // For each polygon, the least of those that can be walked to from it: its *island*.
    nav_ref *islands;
    uint32_t polygon_count;
    uint64_t hash;
} tile_version;

typedef struct mesh_tile {
    brm_buffer original; // as the level was made
    tile_version now, next;
    bool is_stale;    // the level has changed near it
    bool has_changed; // in the latest refresh
} mesh_tile;

// The working space of one search.
typedef struct finder {
    atomic_bool is_taken;
    nav_search *search;
    uint32_t capacity; // of its nodes, and less than that of each array
    nav_ref *corridor, *entered;
    brm_vec3 *corners;
} finder;

enum {
    MOST_FINDERS = 257 // one for each thread of a world, and one for the game's
};

typedef struct mesh {
    level land;
    nav_mesh *nav;
    mesh_tile *tiles;
    uint32_t polygon_bits, tile_bits;
    uint32_t polygon_count;
    uint64_t hash;
    finder finders[MOST_FINDERS];
} mesh;

// A point on the mesh.
typedef struct spot {
    nav_ref polygon;
    brm_vec3 position;
} spot;

// It is in saves: add to it only at the end.
typedef enum path_failure {
    NO_FAILURE,
    NO_WALKER,
    START_OFF_MESH,
    GOAL_OFF_MESH,
    NO_WAY,
    CORNERED,
    SEARCH_TOO_LONG,
} path_failure;

static inline mesh_tile *tile_of(const mesh *floor, nav_ref polygon)
{
    return &floor->tiles[polygon >> floor->polygon_bits & ((1U << floor->tile_bits) - 1)];
}

static inline nav_ref *island_of(const mesh *floor, nav_ref polygon)
{
    return &tile_of(floor, polygon)->now.islands[polygon & ((1U << floor->polygon_bits) - 1)];
}

// mesh.c. The tiles are read from `baked` if that is not NULL. Free the mesh whatever the result.
brm_result brm_mesh_init(mesh *floor, byte_reader *baked, error_text *error);
void brm_mesh_free(mesh *floor);
void brm_mesh_mark(mesh *floor, tile_range stale);
// Brings the marked tiles up to date: all of them or, on failure, none.
brm_result brm_mesh_refresh(mesh *floor, bool *has_changed, error_text *error);

// mesh_file.c
brm_result brm_mesh_load(mesh *floor, const void *bytes, size_t length, error_text *error);
void brm_mesh_encode(const mesh *floor, brm_buffer *out);
// One bit of each cell, as runs. Reading sets or clears that bit; with NULL it only checks.
void brm_cells_encode(const uint8_t *cells, size_t count, uint8_t bit, brm_buffer *out);
void brm_cells_decode(byte_reader *in, uint8_t *cells, size_t count, uint8_t bit);

// envelope.c. `magic` is 8 bytes, and `noun` is what errors call the file.
void brm_envelope_begin(brm_buffer *out, const char *magic);
// Frees the buffer.
brm_result brm_envelope_send(brm_buffer *out, brm_write_fn write, void *context, error_text *error);
brm_result brm_envelope_open(byte_reader *in, const char *magic, const char *noun,
                             error_text *error);

static inline void put_vector(brm_buffer *out, brm_vec3 vector)
{
    put_plain_value(out, brm_vector(vector));
}

static inline brm_vec3 take_vector(byte_reader *in)
{
    return take_plain_value(in, BRM_VEC3).as_vec3;
}

// spots.c, for any thread.

// The floor nearest to a point, no further than `limit` from it as seen from above.
bool brm_mesh_nearest(const mesh *floor, brm_vec3 point, float limit, spot *found);
// How far from the mesh a walker may be put down.
float brm_mesh_snap_distance(const mesh *floor);
// Where a walk from `start` toward `point` would end.
path_failure brm_mesh_aim(const mesh *floor, spot start, brm_vec3 point, float reach, spot *end);
// As brm_nav_cast(), from a spot that may be on the very edge of its polygon.
float brm_mesh_cast(const mesh *floor, spot start, brm_vec3 to, nav_ref *crossed, uint32_t *count);
// Whether one can walk straight there. If so, `crossed` has the polygons on the way.
enum {
    MOST_CROSSED = 128
};
bool brm_mesh_is_straight(const mesh *floor, spot start, spot end, nav_ref *crossed,
                          uint32_t *count);
// "no way leads to vec3(1, 0, 2)"
void brm_paths_write_failure(path_failure what, brm_vec3 from, brm_vec3 to, error_text *words);

// finders.c

// Makes its arrays and nodes enough for the mesh. False if memory ran out.
bool brm_finder_fit(finder *self, const mesh *floor);
void brm_finder_free(finder *self, const mesh *floor);
// The corners of a path as brm_paths_find() gives them, and its length.
typedef struct way {
    brm_vec3 *corners;
    uint32_t capacity, count;
    float length;
} way;
// For any thread. It may fail with BRM_ERROR_NOT_FOUND, BRM_ERROR_LIMIT or BRM_ERROR_MEMORY.
brm_result brm_mesh_find_way(mesh *floor, spot start, spot end, way *found);
// If the search hits its limit or runs out of memory, this gives the straight-line distance.
float brm_mesh_length(mesh *floor, spot start, spot end);

#endif
