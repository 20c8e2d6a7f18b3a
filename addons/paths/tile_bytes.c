// A tile as bytes. Built and loaded tiles both pass through here, so Detour gets none unchecked.
#include "level.h"

enum {
    POLYGON_SIZE = 2 * SHAPE_CORNERS,
    MOST_DETAILS = 255,    // vertices or triangles, of one polygon
    OUTER_EDGES = 0x15,    // in a triangle's fourth byte
    MOST_VERTICES = 0xfffe // of a tile, and likewise of its detail
};

static uint32_t count_corners(const uint16_t *polygon)
{
    uint32_t count = 0;
    while (count < SHAPE_CORNERS && polygon[count] != SHAPE_NONE) {
        count++;
    }
    return count;
}

// Detour reads through a NULL if a polygon has no triangle on its outline.
static bool are_valid(const uint8_t *triangles, uint32_t count, uint32_t vertex_count)
{
    bool has_outline = false;
    for (const uint8_t *it = triangles; it < triangles + 4 * (size_t)count; it += 4) {
        if (it[0] >= vertex_count || it[1] >= vertex_count || it[2] >= vertex_count) {
            return false;
        }
        has_outline |= (it[3] & OUTER_EDGES) != 0;
    }
    return has_outline;
}

// For a polygon whose heights Recast could not triangulate.
static void put_fan(const tile_frame *frame, const tile_shape *shape, const uint16_t *polygon,
                    brm_buffer *out)
{
    uint32_t corners = count_corners(polygon);
    put_number(out, corners);
    for (uint32_t i = 0; i < corners; i++) {
        const uint16_t *vertex = &shape->vertices[3 * (size_t)polygon[i]];
        put_float(out, frame->least.x + (float)vertex[0] * frame->voxel);
        put_float(out, frame->least.y + (float)vertex[1] * frame->voxel_height);
        put_float(out, frame->least.z + (float)vertex[2] * frame->voxel);
    }
    put_number(out, corners - 2);
    for (uint32_t i = 2; i < corners; i++) {
        uint8_t triangle[] = {0, (uint8_t)(i - 1), (uint8_t)i,
                              (uint8_t)((i == 2 ? 1 : 0) | 4 | (i + 1 == corners ? 16 : 0))};
        brm_buffer_add(out, triangle, sizeof triangle);
    }
}

static void put_detail(const tile_frame *frame, const tile_shape *shape, uint32_t index,
                       brm_buffer *out)
{
    const uint16_t *polygon = &shape->polygons[(size_t)index * POLYGON_SIZE];
    const uint32_t *detail = &shape->details[4 * (size_t)index];
    const uint8_t *triangles = &shape->detail_triangles[4 * (size_t)detail[2]];
    if (detail[1] < count_corners(polygon) || !are_valid(triangles, detail[3], detail[1])) {
        put_fan(frame, shape, polygon, out);
        return;
    }
    put_number(out, detail[1]);
    for (uint32_t i = 0; i < 3 * detail[1]; i++) {
        put_float(out, shape->detail_vertices[3 * (size_t)detail[0] + i]);
    }
    put_number(out, detail[3]);
    brm_buffer_add(out, triangles, 4 * (size_t)detail[3]);
}

// A tile with no polygons has no bytes.
void brm_tile_encode(const tile_frame *frame, const tile_shape *shape, brm_buffer *out)
{
    if (shape->polygon_count == 0) {
        return;
    }
    put_number(out, shape->vertex_count);
    put_number(out, shape->polygon_count);
    for (uint32_t i = 0; i < 3 * shape->vertex_count; i++) {
        put_number(out, shape->vertices[i]);
    }
    for (uint32_t i = 0; i < shape->polygon_count; i++) {
        const uint16_t *polygon = &shape->polygons[(size_t)i * POLYGON_SIZE];
        uint32_t corners = count_corners(polygon);
        put_number(out, corners);
        for (uint32_t corner = 0; corner < corners; corner++) {
            put_number(out, polygon[corner]);
            put_fixed(out, polygon[SHAPE_CORNERS + corner], 2);
        }
        if (shape->details != NULL) {
            put_detail(frame, shape, i, out);
        }
    }
}

// The arrays are as long as the bytes that are left could fill.
static bool make_room(tile_shape *shape, size_t left, bool has_detail, brm_buffer *room)
{
    size_t polygons = shape->polygon_count;
    size_t detail_size = has_detail ? (left + 3) / 4 * 4 : 0;
    size_t words = 3 * (size_t)shape->vertex_count + (POLYGON_SIZE + 1) * polygons;
    brm_buffer_clear(room);
    char *block = brm_buffer_extend(room, 16 * polygons + 2 * detail_size + 2 * words);
    if (block == NULL) {
        return false;
    }
    if (has_detail) {
        shape->details = (uint32_t *)block;
        shape->detail_vertices = (float *)(block + 16 * polygons);
        shape->detail_triangles = (uint8_t *)(block + 16 * polygons + detail_size);
    }
    shape->vertices = (uint16_t *)(block + 16 * polygons + 2 * detail_size);
    shape->polygons = shape->vertices + 3 * (size_t)shape->vertex_count;
    shape->flags = shape->polygons + POLYGON_SIZE * polygons;
    return true;
}

static bool take_detail(byte_reader *in, const tile_frame *frame, tile_shape *shape, uint32_t index,
                        uint32_t corners)
{
    uint32_t *detail = &shape->details[4 * (size_t)index];
    detail[0] = shape->detail_vertex_count;
    detail[1] = take_count(in, sizeof(brm_vec3));
    float size = frame->most.x - frame->least.x;
    float rise = frame->most.y - frame->least.y;
    for (uint32_t i = 0; i < detail[1]; i++) {
        float *vertex = &shape->detail_vertices[3 * (size_t)shape->detail_vertex_count++];
        for (int axis = 0; axis < 3; axis++) {
            vertex[axis] = take_float(in);
        }
        reader_require(in, fabsf(vertex[0] - frame->least.x) <= 2 * size &&
                               fabsf(vertex[1] - frame->least.y) <= 2 * rise &&
                               fabsf(vertex[2] - frame->least.z) <= 2 * size);
    }
    detail[2] = shape->detail_triangle_count;
    detail[3] = take_count(in, 4);
    const uint8_t *triangles = take_bytes(in, 4 * (size_t)detail[3]);
    if (triangles == NULL || detail[1] < corners || detail[1] > MOST_DETAILS ||
        detail[3] > MOST_DETAILS || shape->detail_vertex_count > MOST_VERTICES ||
        !are_valid(triangles, detail[3], detail[1])) {
        return false;
    }
    memcpy(&shape->detail_triangles[4 * (size_t)detail[2]], triangles, 4 * (size_t)detail[3]);
    shape->detail_triangle_count += detail[3];
    return true;
}

static bool take_polygon(byte_reader *in, tile_shape *shape, uint16_t *polygon)
{
    uint32_t corners = (uint32_t)take_number(in, SHAPE_CORNERS);
    memset(polygon, 0xff, POLYGON_SIZE * sizeof *polygon);
    for (uint32_t corner = 0; corner < corners; corner++) {
        polygon[corner] = (uint16_t)take_number(in, shape->vertex_count - 1);
        polygon[SHAPE_CORNERS + corner] = (uint16_t)take_fixed(in, 2);
    }
    return reader_require(in, corners >= 3);
}

static const uint16_t *corner_of(const tile_shape *shape, const uint16_t *polygon, uint32_t corner)
{
    return &shape->vertices[3 * (size_t)polygon[corner < count_corners(polygon) ? corner : 0]];
}

// On any other, Detour's straight lines could go round for ever.
static bool is_convex(const tile_shape *shape, const uint16_t *polygon)
{
    uint32_t corners = count_corners(polygon);
    bool has_area = false;
    for (uint32_t edge = 0; edge < corners; edge++) {
        const uint16_t *a = corner_of(shape, polygon, edge);
        const uint16_t *b = corner_of(shape, polygon, edge + 1);
        for (uint32_t corner = 0; corner < corners; corner++) {
            const uint16_t *c = corner_of(shape, polygon, corner);
            int32_t side = (c[0] - a[0]) * (b[2] - a[2]) - (b[0] - a[0]) * (c[2] - a[2]);
            if (side < 0) {
                return false;
            }
            has_area |= side > 0;
        }
    }
    return has_area;
}

static bool is_shared(const tile_frame *frame, const tile_shape *shape, uint32_t index,
                      uint32_t edge)
{
    const uint16_t *polygon = &shape->polygons[(size_t)index * POLYGON_SIZE];
    uint32_t across = polygon[SHAPE_CORNERS + edge];
    const uint16_t *a = corner_of(shape, polygon, edge);
    const uint16_t *b = corner_of(shape, polygon, edge + 1);
    if (across >= SHAPE_ACROSS_TILES) {
        uint32_t way = across - SHAPE_ACROSS_TILES;
        uint32_t axis = way % 2 * 2;
        int32_t line = way == 1 || way == 2 ? frame->side : 0;
        return across == SHAPE_NONE || (way < 4 && a[axis] == line && b[axis] == line);
    }
    if (across >= shape->polygon_count || across == index) {
        return false;
    }
    const uint16_t *other = &shape->polygons[(size_t)across * POLYGON_SIZE];
    for (uint32_t i = 0; i < count_corners(other); i++) {
        if (other[SHAPE_CORNERS + i] == index && corner_of(shape, other, i) == b &&
            corner_of(shape, other, i + 1) == a) {
            return true;
        }
    }
    return false;
}

static const char *check_polygons(const tile_frame *frame, tile_shape *shape)
{
    for (uint32_t i = 0; i < shape->polygon_count; i++) {
        const uint16_t *polygon = &shape->polygons[(size_t)i * POLYGON_SIZE];
        for (uint32_t edge = 0; edge < count_corners(polygon); edge++) {
            if (!is_shared(frame, shape, i, edge)) {
                return "a polygon names a neighbour that it does not touch";
            }
        }
        // Recast itself leaves a sliver now and then, which is not worth refusing a level for.
        shape->flags[i] = is_convex(shape, polygon);
    }
    return NULL;
}

const char *brm_tile_decode(byte_reader in, const tile_frame *frame, bool has_detail,
                            tile_shape *shape, brm_buffer *room)
{
    *shape = (tile_shape){0};
    if (in.left == 0) {
        return NULL;
    }
    shape->vertex_count = take_count(&in, 3);
    shape->polygon_count = take_count(&in, 10);
    if (shape->vertex_count == 0 || shape->vertex_count > MOST_VERTICES ||
        shape->polygon_count == 0 || shape->polygon_count >= SHAPE_ACROSS_TILES) {
        return "the counts do not fit the length";
    }
    if (!make_room(shape, in.left, has_detail, room)) {
        return "out of memory";
    }
    uint32_t highest = (uint32_t)((frame->most.y - frame->least.y) / frame->voxel_height) + 2;
    for (uint32_t i = 0; i < 3 * shape->vertex_count; i++) {
        uint32_t most = i % 3 != 1 ? (uint32_t)frame->side : (has_detail ? highest : 0);
        shape->vertices[i] = (uint16_t)take_number(&in, most);
    }
    if (in.failed) {
        return "a vertex lies outside";
    }
    for (uint32_t i = 0; i < shape->polygon_count; i++) {
        uint16_t *polygon = &shape->polygons[(size_t)i * POLYGON_SIZE];
        if (!take_polygon(&in, shape, polygon)) {
            return "a polygon has too few corners, or names a vertex that is not there";
        }
        if (has_detail && !take_detail(&in, frame, shape, i, count_corners(polygon))) {
            return "a polygon's heights are not sound";
        }
    }
    return reader_is_done(&in) ? check_polygons(frame, shape) : "there are bytes left over";
}
