// A save of the paths: the changes to the level, the walkers, and the search that is under way.
#include "paths.h"

#define MAGIC \
    "\x89"    \
    "BRMWLK\n"

enum {
    OBSTACLE_SIZE = 37, // in a save, at the least
    WALKER_SIZE = 60,
    // A walker has its agent's index, so a forged one could ask for any amount of memory.
    MOST_UNUSED_INDICES = 1 << 20,
};

// One routine both writes and reads each part, so that the two cannot differ.
typedef struct archive {
    brm_buffer *out; // NULL when reading
    byte_reader *in;
} archive;

static uint64_t transfer_number(archive io, uint64_t number, uint64_t most)
{
    if (io.out != NULL) {
        put_number(io.out, number);
        return number;
    }
    return take_number(io.in, most);
}

static void transfer_u32(archive io, uint32_t *number)
{
    *number = (uint32_t)transfer_number(io, *number, UINT32_MAX);
}

static void transfer_bool(archive io, bool *truth)
{
    *truth = transfer_number(io, *truth, 1) != 0;
}

static void transfer_float(archive io, float *number, float least, float most)
{
    if (io.out != NULL) {
        put_float(io.out, *number);
    } else {
        *number = take_float(io.in);
        reader_require(io.in, *number >= least && *number <= most);
    }
}

static void transfer_vector(archive io, brm_vec3 *vector, float most)
{
    transfer_float(io, &vector->x, -most, most);
    transfer_float(io, &vector->y, -most, most);
    transfer_float(io, &vector->z, -most, most);
}

static void transfer_spot(archive io, spot *place)
{
    transfer_u32(io, &place->polygon);
    transfer_vector(io, &place->position, 8 * FURTHEST);
}

static void transfer_obstacle(archive io, obstacle *it)
{
    it->id = transfer_number(io, it->id, UINT64_MAX);
    transfer_vector(io, &it->box.center, FURTHEST);
    transfer_vector(io, &it->box.size, FURTHEST);
    transfer_vector(io, &it->box.facing, FURTHEST);
}

static void transfer_journey(archive io, journey *trip)
{
    trip->stage = (journey_stage)transfer_number(io, trip->stage, FAILED);
    trip->failure = (path_failure)transfer_number(io, trip->failure, SEARCH_TOO_LONG);
    trip->asked_in = transfer_number(io, trip->asked_in, UINT64_MAX);
    transfer_vector(io, &trip->goal.point, trip->stage == FAILED ? INFINITY : FURTHEST);
    transfer_float(io, &trip->goal.reach, 0, INFINITY);
    transfer_float(io, &trip->goal.least, 0, INFINITY);
    transfer_float(io, &trip->lead, 0, INFINITY);
    transfer_vector(io, &trip->end, 8 * FURTHEST);
    transfer_float(io, &trip->short_by, 0, FURTHEST);
    transfer_bool(io, &trip->is_fleeing);
    transfer_bool(io, &trip->stops_short);
    transfer_bool(io, &trip->was_cut_off);
    transfer_bool(io, &trip->seeks_shortcut);
    transfer_bool(io, &trip->keeps_corners);
}

static void transfer_corners(archive io, stride *now)
{
    now->corner_count = (uint32_t)transfer_number(io, now->corner_count, CORNERS_AHEAD);
    for (uint32_t i = 1; i < now->corner_count; i++) {
        transfer_u32(io, &now->entered[i]);
        transfer_vector(io, &now->corners[i], 8 * FURTHEST);
    }
}

// All but its corridor.
static void transfer_walker(archive io, walker *self)
{
    transfer_u32(io, &self->generation);
    transfer_spot(io, &self->place);
    transfer_vector(io, &self->facing, 2);
    transfer_vector(io, &self->velocity, 1e15F);
    transfer_float(io, &self->walk_speed, 0, FASTEST);
    transfer_float(io, &self->run_speed, 0, FASTEST);
    transfer_float(io, &self->radius, 0, FASTEST);
    transfer_float(io, &self->delay, 0, INFINITY);
    transfer_bool(io, &self->is_ghost);
    transfer_bool(io, &self->is_squeezing);
    transfer_bool(io, &self->run);
    self->order = (walker_order)transfer_number(io, self->order, TRAVEL);
    if (self->order == TRAVEL) {
        transfer_journey(io, &self->trip);
        if (self->trip.keeps_corners) {
            transfer_corners(io, &self->now);
        }
    } else if (self->order != STAND) {
        transfer_vector(io, &self->direction, 2);
        transfer_vector(io, &self->until, INFINITY);
    }
}

static void transfer_search(archive io, long_search *search)
{
    transfer_u32(io, &search->index);
    transfer_spot(io, &search->start);
    transfer_spot(io, &search->end);
    transfer_u32(io, &search->turns);
}

static cell_range all_cells(const level *land)
{
    return is_grid(land) ? (cell_range){0, 0, land->def.width, land->def.depth} : (cell_range){0};
}

static void put_walkers(brm_paths *paths, brm_buffer *out)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        count += paths->walkers[i].generation != 0;
    }
    put_number(out, count);
    for (uint32_t i = 0, next = 0; i < paths->walker_end; i++) {
        walker *self = &paths->walkers[i];
        if (self->generation == 0) {
            continue;
        }
        put_number(out, i - next);
        next = i + 1;
        transfer_walker((archive){out, NULL}, self);
        put_number(out, self->corridor_count);
        for (uint32_t k = 0; k < self->corridor_count; k++) {
            put_number(out, self->corridor[k]);
        }
    }
}

brm_result brm_paths_save(brm_paths *paths, brm_write_fn write, void *context)
{
    brm_result result = brm_paths_check_between_steps(paths);
    if (result != BRM_OK) {
        return result;
    }
    const level *land = &paths->floor.land;
    cell_range cells = all_cells(land);
    brm_buffer out = {.allocator = &paths->allocator};
    archive io = {&out, NULL};
    brm_envelope_begin(&out, MAGIC);
    put_number(&out, cells.width);
    put_number(&out, cells.depth);
    brm_cells_encode(land->cells, (size_t)cells.width * cells.depth, IS_WALL, &out);
    put_number(&out, land->boxes.count);
    for (size_t i = 0; i < land->boxes.count; i++) {
        transfer_obstacle(io, &land->boxes.items[i]);
    }
    put_fixed(&out, paths->floor.hash, 8);
    put_number(&out, paths->update_count);
    put_walkers(paths, &out);
    put_number(&out, has_search(paths));
    if (has_search(paths)) {
        transfer_search(io, &paths->search);
    }
    return brm_envelope_send(&out, write, context, &paths->error);
}

// What a save holds, read whole before anything is changed.
typedef struct saved {
    byte_reader cells;
    obstacles boxes;
    uint64_t mesh_hash, update_count;
    walker *walkers;
    size_t walker_capacity;
    uint32_t walker_end;
    bool has_search;
    long_search search;
} saved;

// Each of these two is false if memory ran out.
static bool take_obstacles(brm_paths *paths, byte_reader *in, obstacles *boxes)
{
    size_t count = take_count(in, OBSTACLE_SIZE);
    boxes->items = brm_allocate_array(&paths->allocator, count, sizeof(obstacle));
    boxes->count = boxes->items != NULL ? count : 0;
    for (size_t i = 0; i < boxes->count; i++) {
        obstacle *it = &boxes->items[i];
        transfer_obstacle((archive){NULL, in}, it);
        reader_require(in, brm_level_box_is_valid(&it->box) && (i == 0 || it->id > it[-1].id));
    }
    return boxes->items != NULL;
}

static bool take_walkers(brm_paths *paths, byte_reader *in, saved *game)
{
    uint32_t unused = 0;
    for (uint32_t left = take_count(in, WALKER_SIZE); left > 0 && !in->failed; left--) {
        uint32_t gap = (uint32_t)take_number(in, MOST_UNUSED_INDICES - unused);
        unused += gap;
        if (!brm_reserve_array(&paths->allocator, &game->walkers, &game->walker_capacity,
                               (size_t)game->walker_end + gap + 1, sizeof(walker))) {
            return false;
        }
        game->walker_end += gap + 1;
        walker *self = &game->walkers[game->walker_end - 1];
        transfer_walker((archive){NULL, in}, self);
        uint32_t count = take_count(in, 1);
        reader_require(in, self->generation != 0 && (count == 0 || is_under_way(self)));
        if (!brm_walker_reserve(paths, self, count)) {
            return false;
        }
        for (; self->corridor_count < count; self->corridor_count++) {
            self->corridor[self->corridor_count] = take_u32(in);
        }
    }
    return true;
}

static brm_result take_save(brm_paths *paths, byte_reader *in, saved *game)
{
    cell_range ours = all_cells(&paths->floor.land);
    uint32_t width = take_u32(in);
    uint32_t depth = take_u32(in);
    if (!in->failed && (width != ours.width || depth != ours.depth)) {
        return fail_with(&paths->error, BRM_ERROR_FORMAT,
                         "the save is of another level: it has %u by %u cells, and this one "
                         "%u by %u",
                         (unsigned)width, (unsigned)depth, (unsigned)ours.width,
                         (unsigned)ours.depth);
    }
    game->cells = *in;
    brm_cells_decode(in, NULL, (size_t)ours.width * ours.depth, IS_WALL);
    bool has_room = take_obstacles(paths, in, &game->boxes);
    game->mesh_hash = take_fixed(in, 8);
    game->update_count = take_number(in, INT64_MAX);
    if (!has_room || !take_walkers(paths, in, game)) {
        return fail_for_memory(&paths->error);
    }
    game->has_search = take_number(in, 1) != 0;
    if (game->has_search) {
        transfer_search((archive){NULL, in}, &game->search);
    }
    return reader_is_done(in)
               ? BRM_OK
               : fail_with(&paths->error, BRM_ERROR_FORMAT, "the save of the paths is broken");
}

static bool is_on_mesh(const mesh *floor, spot place)
{
    return brm_nav_is_floor(floor->nav, place.polygon) &&
           plane_distance(place.position,
                          brm_nav_closest_flat(floor->nav, place.polygon, place.position)) < 1;
}

static bool fits_mesh(const mesh *floor, const walker *self)
{
    bool fits =
        is_on_mesh(floor, self->place) &&
        (self->corridor_count > 0 ? self->corridor[0] == self->place.polygon
                                  : !(self->order == TRAVEL && self->trip.stage == WALKING));
    for (uint32_t i = 0; fits && i < self->corridor_count; i++) {
        fits = brm_nav_is_floor(floor->nav, self->corridor[i]);
    }
    return fits;
}

// Detour does not hand out a search's state, but the same turns bring it to the same one.
static bool repeat_search(brm_paths *paths)
{
    const long_search *search = &paths->search;
    if (!has_search(paths) || !is_on_mesh(&paths->floor, search->end) ||
        search->start.polygon != paths->walkers[search->index].place.polygon ||
        !brm_finder_fit(&paths->planner, &paths->floor)) {
        return false;
    }
    uint32_t turns;
    brm_nav_search_begin(paths->planner.search, search->start.polygon, search->start.position,
                         search->end.polygon, search->end.position);
    brm_nav_search_advance(paths->planner.search, search->turns, &turns);
    return true;
}

// The mesh differs if the level has been edited, or another build of Recast has made it. The
// walkers then keep their places and their goals, and find new paths.
static void fit_walkers(brm_paths *paths, const saved *game)
{
    bool is_same_mesh = game->mesh_hash == paths->floor.hash;
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        walker *self = &paths->walkers[i];
        if (self->generation != 0 && !(is_same_mesh && fits_mesh(&paths->floor, self))) {
            brm_walker_settle(paths, self);
        }
    }
    bool searches = game->has_search && repeat_search(paths);
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        walker *self = &paths->walkers[i];
        if (self->trip.stage == SEARCHING) {
            self->corridor_count = 0;
            if (!searches || i != paths->search.index) {
                brm_walker_plan_again(paths, self);
            }
        }
    }
}

static void exchange_walkers(brm_paths *paths, saved *game)
{
    saved was = *game;
    game->walkers = paths->walkers;
    game->walker_capacity = paths->walker_capacity;
    game->walker_end = paths->walker_end;
    paths->walkers = was.walkers;
    paths->walker_capacity = was.walker_capacity;
    paths->walker_end = was.walker_end;
    paths->update_count = was.update_count;
    paths->search = was.search;
}

brm_result brm_paths_restore(brm_paths *paths, const void *bytes, size_t length)
{
    byte_reader in = {bytes, length, false};
    brm_result result = brm_paths_check_between_steps(paths);
    result = result == BRM_OK ? brm_envelope_open(&in, MAGIC, "save of the paths", &paths->error)
                              : result;
    if (result != BRM_OK) {
        return result;
    }
    saved game = {0};
    result = take_save(paths, &in, &game);
    if (result == BRM_OK) {
        level *land = &paths->floor.land;
        cell_range cells = all_cells(land);
        bool has_changed;
        brm_cells_decode(&game.cells, land->cells, (size_t)cells.width * cells.depth, IS_WALL);
        result = brm_paths_alter(paths, cells, &game.boxes, &has_changed);
    } else {
        brm_release_array(&paths->allocator, game.boxes.items, game.boxes.count, sizeof(obstacle));
    }
    if (result == BRM_OK) {
        exchange_walkers(paths, &game);
        fit_walkers(paths, &game);
    }
    for (uint32_t i = 0; i < game.walker_end; i++) {
        brm_walker_free(paths, &game.walkers[i]);
    }
    brm_release_block(&paths->allocator, game.walkers, game.walker_capacity * sizeof(walker));
    return result;
}
