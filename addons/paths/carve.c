// Making one tile's polygons from the level as it is now.
#include "level.h"
#include "recast.h"

bool brm_level_box_is_valid(const brm_box *box)
{
    return is_near_origin(box->center) && is_near_origin(box->size) &&
           is_near_origin(box->facing) && box->size.x >= 0 && box->size.y >= 0 && box->size.z >= 0;
}

// Grown by the margin, which is enough for even a box with no thickness to cut the floor.
static void outline_box(const level *land, const brm_box *box, brm_vec3 *corners)
{
    float margin = (float)land->first.margin * land->first.voxel;
    brm_vec3 along = plane_direction((brm_vec3){0, 0, 0}, box->facing);
    brm_vec3 across = {-along.z, 0, along.x};
    float length = box->size.x / 2 + margin;
    float width = box->size.z / 2 + margin;
    for (int i = 0; i < 4; i++) {
        brm_vec3 end = plane_moved(box->center, along, i < 2 ? length : -length);
        corners[i] = plane_moved(end, across, i % 3 == 0 ? width : -width);
    }
}

tile_range brm_level_tiles_near_box(const level *land, const brm_box *box)
{
    brm_vec3 corners[4];
    outline_box(land, box, corners);
    brm_vec3 half = {
        greater(fabsf(corners[0].x - box->center.x), fabsf(corners[1].x - box->center.x)), 0,
        greater(fabsf(corners[0].z - box->center.z), fabsf(corners[1].z - box->center.z))};
    return brm_level_tiles_near(land, plane_moved(box->center, half, -1),
                                plane_moved(box->center, half, 1));
}

static bool bears_on(const level *land, const brm_box *box, const tile_frame *frame)
{
    tile_range range = brm_level_tiles_near_box(land, box);
    return (int32_t)frame->column >= range.left && (int32_t)frame->column <= range.right &&
           (int32_t)frame->row >= range.top && (int32_t)frame->row <= range.bottom;
}

// Of the cells under a square of voxels. Beyond the grid is wall.
typedef struct survey {
    bool has_wall, has_changed;
} survey;

static survey survey_cells(const level *land, int32_t left, int32_t top, int32_t side)
{
    int32_t scale = land->voxels_per_cell;
    int32_t width = (int32_t)land->def.width;
    int32_t depth = (int32_t)land->def.depth;
    int32_t last_x = left + side > 0 ? (left + side - 1) / scale : -1;
    int32_t last_z = top + side > 0 ? (top + side - 1) / scale : -1;
    survey found = {left < 0 || top < 0 || last_x >= width || last_z >= depth, false};
    for (int32_t z = top > 0 ? top / scale : 0; z <= last_z && z < depth; z++) {
        for (int32_t x = left > 0 ? left / scale : 0; x <= last_x && x < width; x++) {
            uint8_t cell = land->cells[(size_t)z * (size_t)width + (size_t)x];
            found.has_wall |= (cell & IS_WALL) != 0;
            found.has_changed |= ((cell & IS_WALL) != 0) != ((cell & WAS_WALL_AT_FIRST) != 0);
        }
    }
    return found;
}

bool brm_level_is_untouched(const level *land, uint32_t tile)
{
    tile_frame frame = brm_level_frame(land, tile);
    for (size_t i = 0; i < land->boxes.count; i++) {
        if (bears_on(land, &land->boxes.items[i].box, &frame)) {
            return false;
        }
    }
    int32_t spread = frame.border + frame.margin;
    return !is_grid(land) ||
           !survey_cells(land, (int32_t)frame.column * frame.side - spread,
                         (int32_t)frame.row * frame.side - spread, frame.side + 2 * spread)
                .has_changed;
}

// The margin is square here, where Recast's is round, so that walls keep their few corners.
static bool add_cells(const level *land, const tile_frame *frame, voxels *tile)
{
    int32_t left = (int32_t)frame->column * frame->side - frame->border - frame->margin;
    int32_t top = (int32_t)frame->row * frame->side - frame->border - frame->margin;
    for (int32_t z = 0; z < frame->side + 2 * frame->border; z++) {
        for (int32_t x = 0; x < frame->side + 2 * frame->border; x++) {
            if (!survey_cells(land, left + x, top + z, 2 * frame->margin + 1).has_wall &&
                !brm_voxels_add_floor(tile, x, z)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_triangles(const level *land, uint32_t index, voxels *tile)
{
    for (uint32_t at = land->tile_starts[index]; at < land->tile_starts[index + 1]; at++) {
        const uint32_t *indices = &land->indices[3 * (size_t)land->tile_triangles[at]];
        brm_vec3 corners[] = {land->vertices[indices[0]], land->vertices[indices[1]],
                              land->vertices[indices[2]]};
        if (!brm_voxels_add_triangle(tile, corners, brm_level_is_floor(land, corners))) {
            return false;
        }
    }
    return true;
}

static void add_boxes(const level *land, const tile_frame *frame, voxels *tile)
{
    for (size_t i = 0; i < land->boxes.count; i++) {
        const brm_box *box = &land->boxes.items[i].box;
        if (!bears_on(land, box, frame)) {
            continue;
        }
        brm_vec3 corners[4];
        outline_box(land, box, corners);
        // It bars a floor whose headroom it is in.
        float bottom = box->center.y - box->size.y / 2 - frame->height;
        float top = box->center.y + box->size.y / 2 + 2 * frame->voxel_height;
        brm_voxels_block(tile, corners, is_grid(land) ? frame->least.y : bottom,
                         is_grid(land) ? frame->most.y : top);
    }
}

bool brm_level_carve(const level *land, uint32_t index, brm_buffer *out)
{
    tile_frame frame = brm_level_frame(land, index);
    tile_shape shape;
    voxels *tile = brm_voxels_create(&frame);
    bool is_made =
        tile != NULL &&
        (is_grid(land) ? add_cells(land, &frame, tile) : add_triangles(land, index, tile)) &&
        brm_voxels_find_floor(tile, is_grid(land));
    if (is_made) {
        add_boxes(land, &frame, tile);
        is_made = brm_voxels_make_shape(tile, is_grid(land), &shape);
    }
    if (is_made) {
        brm_tile_encode(&frame, &shape, out);
    }
    brm_voxels_destroy(tile);
    return is_made && !out->failed;
}
