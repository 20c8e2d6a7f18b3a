// A baked mesh: the level, so that it can still be changed, and then each tile.
#include "mesh.h"

#define MAGIC \
    "\x89"    \
    "BRMNAV\n"

enum {
    MOST_CELLS = 1 << 23 // more than a level's tiles can cover
};

// Runs of floor and of wall by turns, floor first.
void brm_cells_encode(const uint8_t *cells, size_t count, uint8_t bit, brm_buffer *out)
{
    bool is_wall = false;
    for (size_t at = 0; at < count; is_wall = !is_wall) {
        size_t start = at;
        while (at < count && ((cells[at] & bit) != 0) == is_wall) {
            at++;
        }
        put_number(out, at - start);
    }
}

void brm_cells_decode(byte_reader *in, uint8_t *cells, size_t count, uint8_t bit)
{
    bool is_wall = false;
    for (size_t at = 0; at < count && !in->failed; is_wall = !is_wall) {
        size_t end = at + (size_t)take_number(in, count - at);
        for (; cells != NULL && at < end; at++) {
            cells[at] = (uint8_t)(is_wall ? cells[at] | bit : cells[at] & ~bit);
        }
        at = end;
    }
}

void brm_mesh_encode(const mesh *floor, brm_buffer *out)
{
    const level *land = &floor->land;
    const brm_paths_def *def = &land->def;
    brm_envelope_begin(out, MAGIC);
    const float settings[] = {def->radius, def->height, def->climb, def->slope, def->resolution};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        put_float(out, settings[i]);
    }
    put_number(out, is_grid(land));
    if (is_grid(land)) {
        put_float(out, def->cell_size);
        put_vector(out, def->origin);
        put_number(out, def->width);
        put_number(out, def->depth);
        brm_cells_encode(land->cells, (size_t)def->width * def->depth, WAS_WALL_AT_FIRST, out);
    } else {
        put_number(out, def->vertex_count);
        put_number(out, def->triangle_count);
        for (uint32_t i = 0; i < def->vertex_count; i++) {
            put_vector(out, land->vertices[i]);
        }
        for (size_t i = 0; i < 3 * (size_t)def->triangle_count; i++) {
            put_number(out, land->indices[i]);
        }
    }
    for (uint32_t i = 0; i < count_tiles(land); i++) {
        put_blob(out, floor->tiles[i].original.bytes, floor->tiles[i].original.length);
    }
}

// Each of these puts the def's arrays in `room`.
static void take_grid(byte_reader *in, brm_paths_def *def, brm_buffer *room)
{
    def->cell_size = take_float(in);
    def->origin = take_vector(in);
    def->width = take_u32(in);
    def->depth = take_u32(in);
    uint64_t count = (uint64_t)def->width * def->depth;
    if (reader_require(in, count <= MOST_CELLS)) {
        brm_buffer_repeat(room, 0, (size_t)count);
        def->cells = (const uint8_t *)room->bytes;
        brm_cells_decode(in, (uint8_t *)room->bytes, (size_t)count, 1);
    }
}

static void take_triangles(byte_reader *in, brm_paths_def *def, brm_buffer *room)
{
    def->vertex_count = take_count(in, sizeof(brm_vec3));
    def->triangle_count = take_count(in, 3);
    size_t index_count = 3 * (size_t)def->triangle_count;
    brm_vec3 *vertices = (brm_vec3 *)brm_buffer_extend(room, def->vertex_count * sizeof *vertices +
                                                                 index_count * sizeof(uint32_t));
    if (vertices == NULL) {
        return;
    }
    uint32_t *indices = (uint32_t *)(vertices + def->vertex_count);
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        vertices[i] = take_vector(in);
    }
    for (size_t i = 0; i < index_count; i++) {
        indices[i] = take_u32(in);
    }
    def->vertices = vertices;
    def->indices = indices;
}

static brm_result take_level(level *land, byte_reader *in, error_text *error)
{
    brm_paths_def def = {.size = sizeof def};
    float *settings[] = {&def.radius, &def.height, &def.climb, &def.slope, &def.resolution};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        *settings[i] = take_float(in);
    }
    brm_buffer room = {.allocator = land->allocator};
    if (take_number(in, 1) != 0) {
        take_grid(in, &def, &room);
    } else {
        take_triangles(in, &def, &room);
    }
    brm_result result =
        room.failed  ? fail_for_memory(error)
        : in->failed ? fail_with(error, BRM_ERROR_FORMAT, "its level does not fit its length")
                     : brm_level_init(land, &def, error);
    brm_buffer_free(&room);
    return result;
}

brm_result brm_mesh_load(mesh *floor, const void *bytes, size_t length, error_text *error)
{
    byte_reader in = {bytes, length, false};
    brm_result result = brm_envelope_open(&in, MAGIC, "mesh file", error);
    if (result != BRM_OK) {
        return result;
    }
    error_text flaw;
    result = take_level(&floor->land, &in, &flaw);
    result = result == BRM_OK ? brm_mesh_init(floor, &in, &flaw) : result;
    if (result == BRM_OK && !reader_is_done(&in)) {
        result = fail_with(&flaw, BRM_ERROR_FORMAT, "it has bytes left over");
    }
    if (result == BRM_OK || result == BRM_ERROR_MEMORY) {
        return result == BRM_OK ? result : fail_for_memory(error);
    }
    return fail_with(error, BRM_ERROR_FORMAT, "the mesh file is broken; bake it again: %.200s",
                     flaw.text);
}
