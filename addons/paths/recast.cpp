#include "recast.h"

#include <Recast.h>
#include <RecastAlloc.h>

#include <cmath>
#include <new>

struct voxels {
    tile_frame frame;
    rcContext context{false};
    rcHeightfield *solid = rcAllocHeightfield();
    rcCompactHeightfield *open = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
};

namespace
{

// Recast writes through a failed allocation in most stages, and in one it silently makes another
// mesh. So each of those begins by checking that its most is there to be had. Replacing Recast's
// allocator would be exact, but that is one for the whole process, and may be the game's.
constexpr size_t bytes_per_stage = size_t{128} << 10; // tables, and the first size of each array
constexpr size_t bytes_per_span = 512;     // if each had a region and an outline to itself
constexpr size_t bytes_per_overlap = 16;   // each region lists those above and below it
constexpr size_t bytes_per_corner = 256;   // of an outline, if each made a polygon
constexpr size_t bytes_per_polygon = 5200; // 127 vertices and 255 triangles of detail, twice over
constexpr size_t bytes_per_sampled_span = 64; // the queue that gathers a polygon's heights

bool has_room(size_t size)
{
    void *block = rcAlloc(bytes_per_stage + size, RC_ALLOC_TEMP);
    rcFree(block);
    return block != nullptr;
}

size_t room_for_outlines(const rcCompactHeightfield &open)
{
    size_t size = 0;
    for (int i = 0; i < open.width * open.height; i++) {
        size_t count = open.cells[i].count;
        size += count * (bytes_per_span + count * bytes_per_overlap);
    }
    return size;
}

size_t room_for_polygons(const rcContourSet &contours)
{
    size_t size = 0;
    for (int i = 0; i < contours.nconts; i++) {
        size += static_cast<size_t>(contours.conts[i].nverts) * bytes_per_corner;
    }
    return size;
}

size_t room_for_detail(const voxels &tile)
{
    return static_cast<size_t>(tile.polygons->npolys) * bytes_per_polygon +
           static_cast<size_t>(tile.open->spanCount) * bytes_per_sampled_span;
}

int headroom(const tile_frame &frame)
{
    return rcClamp(static_cast<int>(std::ceil(frame.height / frame.voxel_height)), 3, 255);
}

int highest_step(const tile_frame &frame)
{
    return static_cast<int>(frame.climb / frame.voxel_height + 0.01F);
}

} // namespace

voxels *brm_voxels_create(const tile_frame *frame)
{
    void *block = has_room(0) ? rcAlloc(sizeof(voxels), RC_ALLOC_TEMP) : nullptr;
    if (block == nullptr) {
        return nullptr;
    }
    auto *tile = new (block) voxels{*frame};
    float border = static_cast<float>(frame->border) * frame->voxel;
    brm_vec3 least = {frame->least.x - border, frame->least.y, frame->least.z - border};
    brm_vec3 most = {frame->most.x + border, frame->most.y, frame->most.z + border};
    int side = frame->side + 2 * frame->border;
    if (!tile->solid || !tile->open || !tile->contours || !tile->polygons || !tile->detail ||
        !rcCreateHeightfield(&tile->context, *tile->solid, side, side, &least.x, &most.x,
                             frame->voxel, frame->voxel_height)) {
        brm_voxels_destroy(tile);
        return nullptr;
    }
    return tile;
}

void brm_voxels_destroy(voxels *tile)
{
    if (tile != nullptr) {
        rcFreeHeightField(tile->solid);
        rcFreeCompactHeightfield(tile->open);
        rcFreeContourSet(tile->contours);
        rcFreePolyMesh(tile->polygons);
        rcFreePolyMeshDetail(tile->detail);
        tile->~voxels();
        rcFree(tile);
    }
}

bool brm_voxels_add_floor(voxels *tile, int32_t x, int32_t z)
{
    return rcAddSpan(&tile->context, *tile->solid, x, z, 0, 0, RC_WALKABLE_AREA, 0);
}

bool brm_voxels_add_triangle(voxels *tile, const brm_vec3 *corners, bool is_floor)
{
    return rcRasterizeTriangle(&tile->context, &corners[0].x, &corners[1].x, &corners[2].x,
                               is_floor ? RC_WALKABLE_AREA : RC_NULL_AREA, *tile->solid,
                               highest_step(tile->frame));
}

bool brm_voxels_find_floor(voxels *tile, bool is_flat)
{
    rcContext *context = &tile->context;
    int height = headroom(tile->frame);
    int climb = highest_step(tile->frame);
    if (!is_flat) {
        rcFilterLowHangingWalkableObstacles(context, climb, *tile->solid);
        rcFilterLedgeSpans(context, height, climb, *tile->solid);
        rcFilterWalkableLowHeightSpans(context, height, *tile->solid);
    }
    return rcBuildCompactHeightfield(context, height, climb, *tile->solid, *tile->open) &&
           (is_flat || rcErodeWalkableArea(context, tile->frame.margin, *tile->open));
}

void brm_voxels_block(voxels *tile, const brm_vec3 *corners, float bottom, float top)
{
    rcMarkConvexPolyArea(&tile->context, &corners->x, 4, bottom, top, RC_NULL_AREA, *tile->open);
}

bool brm_voxels_make_shape(voxels *tile, bool is_flat, tile_shape *shape)
{
    *shape = {};
    if (tile->open->spanCount == 0) {
        return true;
    }
    rcContext *context = &tile->context;
    const tile_frame &frame = tile->frame;
    // Monotone regions have no holes, which Recast's other kinds can fail to triangulate. A grid's
    // outline is kept exactly, since its doorways may be only two voxels wide.
    if (!has_room(room_for_outlines(*tile->open)) ||
        !rcBuildRegionsMonotone(context, *tile->open, frame.border, is_flat ? 0 : 16,
                                frame.side * frame.side) ||
        !rcBuildContours(context, *tile->open, is_flat ? 0.3F : 0.9F, 0, *tile->contours)) {
        return false;
    }
    if (tile->contours->nconts == 0) {
        return true;
    }
    if (!has_room(room_for_polygons(*tile->contours)) ||
        !rcBuildPolyMesh(context, *tile->contours, SHAPE_CORNERS, *tile->polygons)) {
        return false;
    }
    if (!is_flat && (!has_room(room_for_detail(*tile)) ||
                     !rcBuildPolyMeshDetail(context, *tile->polygons, *tile->open, 6 * frame.voxel,
                                            2 * frame.voxel_height, *tile->detail))) {
        return false;
    }
    shape->vertex_count = static_cast<uint32_t>(tile->polygons->nverts);
    shape->polygon_count = static_cast<uint32_t>(tile->polygons->npolys);
    shape->vertices = tile->polygons->verts;
    shape->polygons = tile->polygons->polys;
    shape->details = tile->detail->meshes;
    shape->detail_vertices = tile->detail->verts;
    shape->detail_triangles = tile->detail->tris;
    return true;
}
