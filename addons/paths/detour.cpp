#include "detour.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <DetourNode.h>
#include <DetourObstacleAvoidance.h>
#include <DetourPathCorridor.h>

#include <cstring>
#include <new>

static_assert(sizeof(dtPolyRef) == sizeof(nav_ref), "Detour must be built without DT_POLYREF64");

struct nav_mesh {
    dtNavMesh tiles;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtObstacleAvoidanceQuery avoidance;
};

struct nav_search {
    dtNavMeshQuery query;
    dtQueryFilter filter;
};

namespace
{

// Detour's meshes and queries cannot survive a failed allocation in their `init`. So this first
// checks that there is memory for one with that many tiles and nodes, as recast.cpp does.
template <typename Thing> Thing *make(size_t tile_count, size_t node_count)
{
    constexpr size_t fixed_size = size_t{16} << 10;
    constexpr size_t tile_size = sizeof(dtMeshTile) + sizeof(dtMeshTile *);
    constexpr size_t node_size = sizeof(dtNode) + sizeof(dtNode *) + 2 * sizeof(dtNodeIndex);
    void *room =
        dtAlloc(fixed_size + tile_count * tile_size + node_count * node_size, DT_ALLOC_TEMP);
    dtFree(room);
    void *block = room != nullptr ? dtAlloc(sizeof(Thing), DT_ALLOC_PERM) : nullptr;
    return block != nullptr ? new (block) Thing : nullptr;
}

template <typename Thing> void unmake(Thing *thing)
{
    if (thing != nullptr) {
        thing->~Thing();
        dtFree(thing);
    }
}

bool comes_before(const dtLink &a, const dtLink &b)
{
    return a.edge != b.edge ? a.edge < b.edge : a.ref < b.ref;
}

// Detour lists a polygon's links in the order in which tiles came, and that order settles ties in a
// search. Sorted, a mesh behaves the same however it came to be as it is.
void sort_links(const dtMeshTile *tile)
{
    for (int i = 0; tile != nullptr && i < tile->header->polyCount; i++) {
        unsigned int sorted = DT_NULL_LINK;
        for (unsigned int link = tile->polys[i].firstLink; link != DT_NULL_LINK;) {
            unsigned int next = tile->links[link].next;
            unsigned int *place = &sorted;
            while (*place != DT_NULL_LINK && comes_before(tile->links[*place], tile->links[link])) {
                place = &tile->links[*place].next;
            }
            tile->links[link].next = *place;
            *place = link;
            link = next;
        }
        tile->polys[i].firstLink = sorted;
    }
}

int as_int(uint32_t count)
{
    return count < INT32_MAX ? static_cast<int>(count) : INT32_MAX;
}

uint32_t as_count(int count)
{
    return static_cast<uint32_t>(count);
}

} // namespace

nav_mesh *brm_nav_create(brm_vec3 origin, float tile_size, uint32_t tile_count,
                         uint32_t polygon_bits)
{
    auto *mesh = make<nav_mesh>(tile_count, NAV_MOST_VISITED);
    dtNavMeshParams params = {{origin.x, origin.y, origin.z},
                              tile_size,
                              tile_size,
                              as_int(tile_count),
                              1 << polygon_bits};
    if (mesh != nullptr && (dtStatusFailed(mesh->tiles.init(&params)) ||
                            dtStatusFailed(mesh->query.init(&mesh->tiles, NAV_MOST_VISITED)) ||
                            !mesh->avoidance.init(NAV_MOST_OBSTACLES, 1))) {
        unmake(mesh);
        return nullptr;
    }
    return mesh;
}

void brm_nav_destroy(nav_mesh *mesh)
{
    unmake(mesh);
}

nav_tile brm_nav_make_tile(const tile_frame *frame, const tile_shape *shape)
{
    dtNavMeshCreateParams params = {};
    auto *areas = static_cast<unsigned char *>(dtAlloc(shape->polygon_count, DT_ALLOC_TEMP));
    if (areas == nullptr) {
        return {};
    }
    std::memset(areas, 0, shape->polygon_count);
    params.verts = shape->vertices;
    params.vertCount = as_int(shape->vertex_count);
    params.polys = shape->polygons;
    params.polyFlags = shape->flags;
    params.polyAreas = areas;
    params.polyCount = as_int(shape->polygon_count);
    params.nvp = SHAPE_CORNERS;
    params.detailMeshes = shape->details;
    params.detailVerts = shape->detail_vertices;
    params.detailVertsCount = as_int(shape->detail_vertex_count);
    params.detailTris = shape->detail_triangles;
    params.detailTriCount = as_int(shape->detail_triangle_count);
    params.tileX = as_int(frame->column);
    params.tileY = as_int(frame->row);
    std::memcpy(params.bmin, &frame->least, sizeof params.bmin);
    std::memcpy(params.bmax, &frame->most, sizeof params.bmax);
    params.walkableHeight = frame->height;
    params.walkableRadius = frame->radius;
    params.walkableClimb = frame->climb;
    params.cs = frame->voxel;
    params.ch = frame->voxel_height;
    nav_tile tile = {};
    dtCreateNavMeshData(&params, &tile.data, &tile.size);
    dtFree(areas);
    return tile;
}

void brm_nav_free_tile(nav_tile tile)
{
    dtFree(tile.data);
}

void brm_nav_put_tile(nav_mesh *mesh, uint32_t index, const tile_frame *frame, nav_tile tile)
{
    dtNavMesh &tiles = mesh->tiles;
    int x = as_int(frame->column);
    int z = as_int(frame->row);
    if (dtTileRef old = tiles.getTileRefAt(x, z, 0); old != 0) {
        tiles.removeTile(old, nullptr, nullptr);
    }
    if (tile.data == nullptr) {
        return;
    }
    // Naming the place and the salt keeps both from counting earlier changes.
    tiles.addTile(tile.data, tile.size, DT_TILE_FREE_DATA, tiles.encodePolyId(1, index, 0),
                  nullptr);
    sort_links(tiles.getTileAt(x, z, 0));
    for (int side = -1; side <= 1; side += 2) {
        sort_links(tiles.getTileAt(x + side, z, 0));
        sort_links(tiles.getTileAt(x, z + side, 0));
    }
}

bool brm_nav_is_floor(const nav_mesh *mesh, nav_ref polygon)
{
    return mesh->query.isValidPolyRef(polygon, &mesh->filter);
}

uint32_t brm_nav_neighbours(const nav_mesh *mesh, nav_ref polygon, nav_ref *neighbours)
{
    const dtMeshTile *tile;
    const dtPoly *poly;
    mesh->tiles.getTileAndPolyByRefUnsafe(polygon, &tile, &poly);
    uint32_t count = 0;
    for (unsigned int link = poly->firstLink; link != DT_NULL_LINK && count < NAV_MOST_NEIGHBOURS;
         link = tile->links[link].next) {
        neighbours[count] = tile->links[link].ref;
        count += brm_nav_is_floor(mesh, neighbours[count]);
    }
    return count;
}

uint32_t brm_nav_outline(const nav_mesh *mesh, nav_ref polygon, brm_vec3 *corners)
{
    const dtMeshTile *tile;
    const dtPoly *poly;
    mesh->tiles.getTileAndPolyByRefUnsafe(polygon, &tile, &poly);
    for (int i = 0; i < poly->vertCount; i++) {
        std::memcpy(&corners[i], &tile->verts[poly->verts[i] * size_t{3}], sizeof *corners);
    }
    return poly->vertCount;
}

uint32_t brm_nav_polygons_in(const nav_mesh *mesh, brm_vec3 center, brm_vec3 half_size,
                             nav_ref *found, uint32_t most)
{
    int count = 0;
    mesh->query.queryPolygons(&center.x, &half_size.x, &mesh->filter, found, &count, as_int(most));
    return as_count(count);
}

brm_vec3 brm_nav_closest(const nav_mesh *mesh, nav_ref polygon, brm_vec3 point)
{
    brm_vec3 closest = point;
    mesh->query.closestPointOnPoly(polygon, &point.x, &closest.x, nullptr);
    return closest;
}

brm_vec3 brm_nav_closest_flat(const nav_mesh *mesh, nav_ref polygon, brm_vec3 point)
{
    brm_vec3 closest = point;
    mesh->query.closestPointOnPolyBoundary(polygon, &point.x, &closest.x);
    return closest;
}

float brm_nav_cast(const nav_mesh *mesh, nav_ref polygon, brm_vec3 from, brm_vec3 to,
                   nav_ref *crossed, uint32_t *count)
{
    float share = 0;
    int crossed_count = 0;
    mesh->query.raycast(polygon, &from.x, &to.x, &mesh->filter, &share, nullptr, crossed,
                        &crossed_count, as_int(*count));
    *count = as_count(crossed_count);
    return share < 1 ? share : 1;
}

uint32_t brm_nav_pull(const nav_mesh *mesh, const nav_ref *corridor, uint32_t count, brm_vec3 from,
                      brm_vec3 to, brm_vec3 *corners, nav_ref *entered, uint32_t most)
{
    int found = 0;
    dtStatus status =
        mesh->query.findStraightPath(&from.x, &to.x, corridor, as_int(count), &corners->x, nullptr,
                                     entered, &found, as_int(most));
    return dtStatusFailed(status) || dtStatusDetail(status, DT_PARTIAL_RESULT) ? 0
                                                                               : as_count(found);
}

uint32_t brm_nav_slide(nav_mesh *mesh, nav_ref polygon, brm_vec3 from, brm_vec3 *to,
                       nav_ref *visited)
{
    brm_vec3 wanted = *to;
    int count = 0;
    mesh->query.moveAlongSurface(polygon, &from.x, &wanted.x, &mesh->filter, &to->x, visited,
                                 &count, NAV_MOST_VISITED);
    return as_count(count);
}

uint32_t brm_nav_follow_slide(nav_ref *corridor, uint32_t count, const nav_ref *visited,
                              uint32_t visited_count)
{
    return as_count(dtMergeCorridorStartMoved(
        corridor, as_int(count), as_int(count + visited_count), visited, as_int(visited_count)));
}

uint32_t brm_nav_take_shortcut(nav_ref *corridor, uint32_t count, const nav_ref *visited,
                               uint32_t visited_count)
{
    return as_count(dtMergeCorridorStartShortcut(
        corridor, as_int(count), as_int(count + visited_count), visited, as_int(visited_count)));
}

brm_vec3 brm_nav_avoid(nav_mesh *mesh, const nav_disc *self, float speed, float horizon,
                       const nav_disc *others, uint32_t count)
{
    dtObstacleAvoidanceParams params = {};
    params.velBias = 0.4F;
    params.weightDesVel = 2;
    params.weightCurVel = 0.75F;
    params.weightSide = 0.75F;
    params.weightToi = 1;
    params.horizTime = horizon;
    params.adaptiveDivs = 7;
    params.adaptiveRings = 2;
    params.adaptiveDepth = 3;
    mesh->avoidance.reset();
    for (const nav_disc *other = others; other < others + count; other++) {
        mesh->avoidance.addCircle(&other->position.x, other->radius, &other->velocity.x,
                                  &other->wish.x);
    }
    brm_vec3 velocity = {};
    mesh->avoidance.sampleVelocityAdaptive(&self->position.x, self->radius, speed,
                                           &self->velocity.x, &self->wish.x, &velocity.x, &params);
    return velocity;
}

nav_search *brm_nav_search_create(const nav_mesh *mesh, uint32_t node_count)
{
    auto *search = make<nav_search>(0, node_count);
    if (search != nullptr && dtStatusFailed(search->query.init(&mesh->tiles, as_int(node_count)))) {
        unmake(search);
        return nullptr;
    }
    return search;
}

void brm_nav_search_destroy(nav_search *search)
{
    unmake(search);
}

void brm_nav_search_begin(nav_search *search, nav_ref start, brm_vec3 from, nav_ref end,
                          brm_vec3 to)
{
    search->query.initSlicedFindPath(start, end, &from.x, &to.x, &search->filter);
}

bool brm_nav_search_advance(nav_search *search, uint32_t most, uint32_t *turns)
{
    int taken = 0;
    dtStatus status = search->query.updateSlicedFindPath(as_int(most), &taken);
    *turns = as_count(taken);
    return !dtStatusInProgress(status);
}

uint32_t brm_nav_search_finish(nav_search *search, nav_ref *corridor, uint32_t most, bool *ran_out)
{
    int count = 0;
    dtStatus status = search->query.finalizeSlicedFindPath(corridor, &count, as_int(most));
    *ran_out = dtStatusDetail(status, DT_OUT_OF_NODES);
    return as_count(count);
}

uint32_t brm_nav_search_around(nav_search *search, nav_ref start, brm_vec3 from, float radius)
{
    int count = 0;
    dtStatus status = search->query.findPolysAroundCircle(start, &from.x, radius, &search->filter,
                                                          nullptr, nullptr, nullptr, &count, 0);
    return dtStatusFailed(status) ? 0 : as_count(search->query.getNodePool()->getNodeCount());
}

nav_node brm_nav_search_node(const nav_search *search, uint32_t number)
{
    const dtNode *node = search->query.getNodePool()->getNodeAtIdx(number);
    return {node->id, {node->pos[0], node->pos[1], node->pos[2]}, node->total, node->pidx};
}
