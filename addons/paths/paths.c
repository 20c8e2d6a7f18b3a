// Making the paths, the update, and the game's questions.
#include "paths.h"

#include "../../src/util/sized_struct.h"

#include <stdio.h>

#define DEFAULT_BUDGET 4096
#define DEFAULT_PATIENCE (1500 * BRM_MILLISECOND)
// Walkers avoid one another only between strides, so a long update is cut into several.
#define LONGEST_STRIDE (100 * BRM_MILLISECOND)
#define LONGEST_UPDATE (60 * BRM_SECOND)

static brm_result build(const brm_paths_def *def, brm_paths **made, error_text *error)
{
    if (!brm_allocator_is_whole(&def->allocator)) {
        return fail_with(error, BRM_ERROR_ARGUMENT, "the allocator needs both its functions");
    }
    if ((def->cells != NULL) + (def->vertices != NULL) + (def->baked != NULL) != 1) {
        return fail_with(error, BRM_ERROR_ARGUMENT,
                         "give the level as just one of `cells`, `vertices` and `baked`");
    }
    if (def->patience < 0) {
        return fail_with(error, BRM_ERROR_ARGUMENT, "`patience` is below 0");
    }
    brm_paths *paths = *made = brm_allocate_array(&def->allocator, 1, sizeof *paths);
    if (paths == NULL) {
        return fail_for_memory(error);
    }
    paths->allocator = def->allocator;
    paths->budget = def->budget > 0 ? def->budget : DEFAULT_BUDGET;
    paths->patience = (float)(def->patience > 0 ? def->patience : DEFAULT_PATIENCE) / BRM_SECOND;
    paths->floor.land.allocator = &paths->allocator;
    brm_result result;
    if (def->baked != NULL) {
        result = brm_mesh_load(&paths->floor, def->baked, def->baked_length, error);
    } else {
        result = brm_level_init(&paths->floor.land, def, error);
        result = result == BRM_OK ? brm_mesh_init(&paths->floor, NULL, error) : result;
    }
    return result != BRM_OK || brm_finder_fit(paths->floor.finders, &paths->floor)
               ? result
               : fail_for_memory(error);
}

brm_result brm_paths_create(const brm_paths_def *def, brm_paths **paths, char *cause,
                            size_t cause_size)
{
    error_text error = {""};
    brm_paths_def ours;
    brm_paths *made = NULL;
    brm_result result =
        paths != NULL && brm_read_def(&ours, sizeof ours, def)
            ? build(&ours, &made, &error)
            : fail_with(&error, BRM_ERROR_ARGUMENT, "give a def with its `size` set, and `paths`");
    if (result != BRM_OK) {
        brm_paths_destroy(made);
        made = NULL;
    }
    if (paths != NULL) {
        *paths = made;
    }
    if (cause != NULL && cause_size > 0) {
        snprintf(cause, cause_size, "%s", error.text);
    }
    return result;
}

void brm_paths_destroy(brm_paths *paths)
{
    if (paths == NULL) {
        return;
    }
    brm_allocator allocator = paths->allocator;
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        brm_walker_free(paths, &paths->walkers[i]);
    }
    brm_release_block(&allocator, paths->walkers, paths->walker_capacity * sizeof(walker));
    brm_release_block(&allocator, paths->requests, paths->request_capacity * sizeof(request));
    grid_free(&paths->crowd, &allocator);
    brm_finder_free(&paths->planner, &paths->floor);
    brm_mesh_free(&paths->floor);
    brm_release_array(&allocator, paths, 1, sizeof *paths);
}

const char *brm_paths_last_error(const brm_paths *paths)
{
    return paths != NULL ? paths->error.text : "";
}

brm_result brm_paths_check_between_steps(brm_paths *paths)
{
    if (paths == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    return brm_is_stepping(paths->world)
               ? fail_with(&paths->error, BRM_ERROR_BUSY,
                           "this cannot be done from a leaf; do it after the step")
               : BRM_OK;
}

brm_result brm_paths_bake(brm_paths *paths, brm_write_fn write, void *context)
{
    if (paths == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_buffer out = {.allocator = &paths->allocator};
    brm_mesh_encode(&paths->floor, &out);
    return brm_envelope_send(&out, write, context, &paths->error);
}

static brm_result first_failure(brm_result earlier, brm_result later)
{
    return earlier != BRM_OK ? earlier : later;
}

// All choose from where all stood, so no walker gains by its place in the order.
static brm_result take_stride(brm_paths *paths, float seconds)
{
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        if (paths->walkers[i].generation != 0) {
            brm_walker_intend(paths, &paths->walkers[i]);
        }
    }
    brm_result result = brm_paths_avoid(paths, seconds);
    for (uint32_t i = 0; i < paths->walker_end; i++) {
        if (paths->walkers[i].generation != 0) {
            result = first_failure(result, brm_walker_stride(paths, &paths->walkers[i], seconds));
        }
    }
    return result;
}

brm_result brm_paths_update(brm_paths *paths, brm_time elapsed)
{
    brm_result result = brm_paths_check_between_steps(paths);
    if (result != BRM_OK) {
        return result;
    }
    if (elapsed < 0 || elapsed > LONGEST_UPDATE) {
        return fail_with(&paths->error, BRM_ERROR_TIME,
                         "`elapsed` is the time since the latest update, from 0 to a minute");
    }
    for (uint32_t i = 0; paths->world != NULL && i < paths->walker_end; i++) {
        walker *self = &paths->walkers[i];
        if (self->generation != 0 && !brm_is_alive(paths->world, agent_of(paths, self))) {
            brm_walker_free(paths, self);
        }
    }
    result = brm_paths_plan(paths);
    paths->update_count++;
    brm_time count = (elapsed + LONGEST_STRIDE - 1) / LONGEST_STRIDE;
    for (brm_time i = 0; i < count; i++) {
        result = first_failure(result, take_stride(paths, (float)elapsed / (float)count / 1e6F));
    }
    return result;
}

static path_failure find_ends(const mesh *floor, brm_vec3 from, brm_vec3 to, float reach,
                              spot *start, spot *end)
{
    return brm_mesh_nearest(floor, from, brm_mesh_snap_distance(floor), start)
               ? brm_mesh_aim(floor, *start, to, reach, end)
               : START_OFF_MESH;
}

bool brm_paths_can_reach(const brm_paths *paths, brm_vec3 from, brm_vec3 to, float reach)
{
    spot start;
    spot end;
    return paths != NULL && find_ends(&paths->floor, from, to, reach, &start, &end) == NO_FAILURE;
}

float brm_paths_length(brm_paths *paths, brm_vec3 from, brm_vec3 to, float reach)
{
    spot start;
    spot end;
    return paths != NULL && find_ends(&paths->floor, from, to, reach, &start, &end) == NO_FAILURE
               ? brm_mesh_length(&paths->floor, start, end)
               : BRM_NO_WAY;
}

brm_result brm_paths_find(brm_paths *paths, brm_vec3 from, brm_vec3 to, brm_vec3 *corners,
                          uint32_t capacity, uint32_t *count)
{
    brm_result result = brm_paths_check_between_steps(paths);
    if (result != BRM_OK) {
        return result;
    }
    if (count == NULL || (corners == NULL && capacity > 0)) {
        return fail_with(&paths->error, BRM_ERROR_ARGUMENT, "`corners` or `count` is NULL");
    }
    spot start;
    spot end;
    way found = {corners, capacity, 0, 0};
    path_failure what = find_ends(&paths->floor, from, to, 0, &start, &end);
    result = what == NO_FAILURE ? brm_mesh_find_way(&paths->floor, start, end, &found)
                                : BRM_ERROR_NOT_FOUND;
    *count = result == BRM_OK ? found.count : 0;
    if (result == BRM_ERROR_NOT_FOUND) {
        brm_paths_write_failure(what != NO_FAILURE ? what : NO_WAY, from, to, &paths->error);
    } else if (result == BRM_ERROR_LIMIT) {
        brm_paths_write_failure(SEARCH_TOO_LONG, from, to, &paths->error);
    }
    return result == BRM_ERROR_MEMORY ? fail_for_memory(&paths->error) : result;
}
