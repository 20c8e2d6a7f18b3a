/// A navigation mesh, built on Recast and Detour. A *walker* is an agent's position on the mesh. It
/// finds its way and avoids other walkers. A brain declares the queries with `import "paths"`.
///
/// y is up, and distances are in units of about a metre. Call these functions between ticks, unless
/// a comment says that a leaf may call them.
#ifndef BRAMBLE_PATHS_H
#define BRAMBLE_PATHS_H

#include "base.h"
#include "creatures.h"

/// The length of a path that does not exist. A brain knows it as `no_way`.
#define BRM_NO_WAY 1e9F

typedef struct brm_paths brm_paths;

/// Give the level in one of three forms: `cells`, `vertices` or `baked`. It is copied.
typedef struct brm_paths_def {
    size_t size;

    /// A flat grid of `depth` rows along z, each of `width` cells. 0 is floor, and any other value
    /// is wall. `origin` is the corner of cell (0, 0) with the lowest x and z.
    const uint8_t *cells;
    uint32_t width, depth;
    float cell_size; ///< Default: 1.
    brm_vec3 origin;

    /// Triangles of either winding, with three `indices` each.
    const brm_vec3 *vertices;
    const uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    float height;     ///< The headroom that a walker needs. Default: 2.
    float climb;      ///< The highest step that it takes. Default: 0.4.
    float slope;      ///< The steepest floor, in degrees. Default: 45.
    float resolution; ///< The size of the smallest detail. Default: half of `radius`.

    /// The output of brm_paths_bake(). It includes `radius` and the settings above.
    const void *baked;
    size_t baked_length;

    /// How far walkers keep from walls. Default: 0.3, or on a grid 0.3 of a cell.
    float radius;
    /// How many polygons the search for paths may look at in one update. Default: 4,096.
    uint32_t budget;
    /// How long a walker is held up by others before it squeezes through them. Default: 1.5 s.
    brm_time patience;
    /// With threads, it must be safe to call from a leaf. Recast and Detour use their own global
    /// allocators instead. If those have too little memory left, the result is BRM_ERROR_MEMORY
    /// too.
    brm_allocator allocator;
} brm_paths_def;

/// Builds or loads the mesh. Returns BRM_ERROR_ARGUMENT for a level with no floor, and
/// BRM_ERROR_FORMAT for a damaged file. On failure `*paths` is NULL, and a sentence is written to
/// `cause`, unless `cause` is NULL.
BRM_API brm_result brm_paths_create(const brm_paths_def *def, brm_paths **paths, char *cause,
                                    size_t cause_size);

/// Frees the paths. Destroy their world first. Does nothing for NULL.
BRM_API void brm_paths_destroy(brm_paths *paths);

/// Returns a sentence that describes the latest failed call.
BRM_API const char *brm_paths_last_error(const brm_paths *paths);

/// Writes the level as it was created, with its mesh, as a file that any platform can load.
BRM_API brm_result brm_paths_bake(brm_paths *paths, brm_write_fn write, void *context);

/// Binds the leaves of "paths" and "creatures" for one world. Call it instead of
/// brm_bind_creatures().
///
/// The paths supply the body's `pose`, `can_walk`, `move`, `move_until`, `face` and `travel`. The
/// other callbacks come from `game`, which is copied and may be NULL. Its `stop` is called whenever
/// a walker is stopped or sets off, so that you can drop any deed. Its `face` is called for each
/// turn on the spot.
BRM_API brm_result brm_bind_paths(brm_world *world, brm_paths *paths, const brm_body_def *game);

/// Returns the body that brm_bind_paths() made, for brm_lua_attach().
BRM_API brm_body_def *brm_paths_body(brm_paths *paths);

// Changing the level. The mesh changes at once. Walkers whose way is cut plan again, and one that
// is left inside a wall is put on the nearest floor.

/// Makes a rectangle of a grid's cells wall or floor.
BRM_API brm_result brm_paths_set_cells(brm_paths *paths, uint32_t x, uint32_t z, uint32_t width,
                                       uint32_t depth, bool is_wall);

/// An upright box. On a grid it bars the floor whatever its height.
typedef struct brm_box {
    brm_vec3 center;
    brm_vec3 size;
    brm_vec3 facing; ///< The direction of its x axis. All zero means the level's x axis.
} brm_box;

/// Adds an obstacle, such as a closed door, to any kind of level. If `id` exists, it is moved.
BRM_API brm_result brm_paths_block(brm_paths *paths, uint64_t id, brm_box box);
/// Removes the obstacle with that `id`, if there is one.
BRM_API brm_result brm_paths_unblock(brm_paths *paths, uint64_t id);

// Walkers.

typedef struct brm_walker_def {
    size_t size;
    brm_vec3 position; ///< It is put on the nearest floor, within 2 units or 2 cells.
    brm_vec3 facing;   ///< Default: along x.
    float walk_speed;  ///< In units a second. Default: 1.5.
    float run_speed;   ///< Default: twice `walk_speed`.
    float radius;      ///< How much room it takes among others. Default: the mesh's.
    bool is_ghost;     ///< It passes through other walkers, and they through it.
} brm_walker_def;

/// Gives an agent a walker, replacing any that it had. The walker is removed with the agent.
/// Returns BRM_ERROR_NOT_FOUND if `position` is off the mesh.
BRM_API brm_result brm_paths_add(brm_paths *paths, brm_agent agent, const brm_walker_def *def);
BRM_API brm_result brm_paths_remove(brm_paths *paths, brm_agent agent);

/// Teleports or pushes a walker, which goes on to its goal from there.
BRM_API brm_result brm_paths_place(brm_paths *paths, brm_agent agent, brm_vec3 position);
/// Changes a walker's speeds, in units per second. A speed of 0 holds it where it is.
BRM_API brm_result brm_paths_set_speeds(brm_paths *paths, brm_agent agent, float walk_speed,
                                        float run_speed);

/// These give a walker orders from your game, for example for a player's character. If the goal is
/// off the mesh or unreachable, the result is BRM_ERROR_NOT_FOUND and the walker stands still.
BRM_API brm_result brm_paths_go(brm_paths *paths, brm_agent agent, const brm_goal *goal);
BRM_API brm_result brm_paths_stop(brm_paths *paths, brm_agent agent);

/// Finds paths within the budget, and moves every walker by `elapsed` microseconds, up to a minute.
/// It wakes the agents whose journeys end. After BRM_ERROR_MEMORY, some walkers wait for the next
/// update.
BRM_API brm_result brm_paths_update(brm_paths *paths, brm_time elapsed);

typedef struct brm_walker_info {
    size_t size;
    brm_pose pose;
    brm_vec3 velocity; ///< In the latest update.
    /// The status of its journey, or BRM_READY if it has no goal.
    brm_status status;
    bool is_waiting;   ///< It is waiting for its path to be found.
    bool is_squeezing; ///< It is squeezing through others that held it up.
} brm_walker_info;

/// Fills `*info` for an agent's walker. Returns BRM_ERROR_NOT_FOUND if there is none, and sets no
/// error text. A leaf may ask about its own agent.
BRM_API brm_result brm_paths_describe(const brm_paths *paths, brm_agent agent,
                                      brm_walker_info *info);

// Questions that any leaf may ask, on any thread.

/// Gets the position of an agent's walker. Returns false if the agent has no walker.
BRM_API bool brm_paths_locate(const brm_paths *paths, brm_agent agent, brm_vec3 *position);

/// Returns whether a walker can get from `from` to within `reach` of `to`. It needs no search.
BRM_API bool brm_paths_can_reach(const brm_paths *paths, brm_vec3 from, brm_vec3 to, float reach);

/// Returns the length of that walk, up to the floor nearest to `to`, or BRM_NO_WAY. If a path
/// exists, but the search reaches its limit or runs out of memory, it returns the straight-line
/// distance.
BRM_API float brm_paths_length(brm_paths *paths, brm_vec3 from, brm_vec3 to, float reach);

/// Writes the first `capacity` corners of the path, including both ends, and stores the number of
/// corners in `*count`. Returns BRM_ERROR_NOT_FOUND if an end is off the mesh, or no path joins
/// them. Do not call it from a leaf.
BRM_API brm_result brm_paths_find(brm_paths *paths, brm_vec3 from, brm_vec3 to, brm_vec3 *corners,
                                  uint32_t capacity, uint32_t *count);

// Saving.

/// Saves the changes to the level, the walkers and their paths. Keep this with a snapshot of the
/// world that was taken between the same two ticks.
BRM_API brm_result brm_paths_save(brm_paths *paths, brm_write_fn write, void *context);

/// Loads what brm_paths_save() wrote, into paths that were created from the same level. Call it
/// before brm_restore_world(). If it fails, nothing changes.
BRM_API brm_result brm_paths_restore(brm_paths *paths, const void *bytes, size_t length);

#endif
