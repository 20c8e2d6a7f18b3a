// The insides of the paths: walkers, and what is under way for them.
//
// A leaf may be on any thread, so it writes only its own walker, and never that one's `place`. All
// else happens between steps, in the order of the agents.
#ifndef BRAMBLE_ADDONS_PATHS_H
#define BRAMBLE_ADDONS_PATHS_H

#include <bramble/bramble.h>

#include "../support/point_grid.h"
#include "mesh.h"

// In a crowd, a walker this near to its goal has arrived.
#define CLOSE_ENOUGH 0.25F
#define FASTEST 10000.0F

// These two are in saves: add to them only at the end.
typedef enum walker_order {
    STAND,
    MOVE,
    MOVE_UNTIL,
    TRAVEL
} walker_order;

typedef enum journey_stage {
    WAITING,   // for a path; meanwhile it keeps to what it has of the old one
    SEARCHING, // its search has outlasted an update, and it stands so that the start stays true
    WALKING,
    ARRIVED,
    FAILED
} journey_stage;

typedef struct journey {
    brm_goal goal;
    journey_stage stage;
    path_failure failure;
    uint64_t asked_in;   // the number of an update: the earliest to ask is served first
    float lead;          // how far the goal last moved, and so how much closer it goes
    brm_vec3 end;        // of its corridor
    float short_by;      // how far before that it halts
    bool is_fleeing;     // it began closer than `least`
    bool stops_short;    // the corridor does not go all the way
    bool was_cut_off;    // its search was, so the next is not held to the budget
    bool seeks_shortcut; // it has come to another polygon since it last did
    bool keeps_corners;  // it is still on the line to the next one, so they need not be found again
} journey;

enum {
    CORNERS_AHEAD = 4 // the first is where it stands
};

// What a walker means to do in one stride, which is a part of an update of 100 ms at most. All but
// the corners is worked out afresh each time.
typedef struct stride {
    brm_vec3 corners[CORNERS_AHEAD];
    nav_ref entered[CORNERS_AHEAD];
    uint32_t corner_count, next; // `next` is the first that is not underfoot
    brm_vec3 wish, velocity;
    float speed;
    float left; // before it halts, if that is in view; else infinite
    bool is_hindered;
} stride;

typedef struct walker {
    uint32_t generation; // of its agent; 0 in a free place
    spot place;          // with no polygon if the level has no floor left
    brm_vec3 facing, velocity;
    float walk_speed, run_speed, radius;
    bool is_ghost;

    walker_order order;
    bool run;
    brm_vec3 direction, until; // of a move
    journey trip;
    nav_ref *corridor; // if it has any, the first is the polygon that it stands on
    size_t corridor_capacity;
    uint32_t corridor_count;

    float delay; // the seconds that others have cost it, less those that it has since gone freely
    bool is_squeezing;
    stride now;
} walker;

// The search that is under way. Detour keeps the rest, which a load gets back by repeating it.
typedef struct long_search {
    uint32_t index; // of its walker, which is SEARCHING; else there is none
    spot start, end;
    uint32_t turns;
} long_search;

typedef struct request {
    uint64_t asked_in;
    uint32_t index;
} request;

struct brm_paths {
    brm_allocator allocator;
    uint32_t budget;
    float patience;
    mesh floor;

    brm_world *world;
    brm_body_def game, body;

    walker *walkers; // by the agent's index
    size_t walker_capacity;
    uint32_t walker_end;
    uint64_t update_count;
    long_search search;
    finder planner;
    request *requests;
    size_t request_capacity;
    point_grid crowd;

    error_text error;
};

static inline walker *find_walker(const brm_paths *paths, brm_agent agent)
{
    bool exists = paths != NULL && agent.generation != 0 && agent.index < paths->walker_end &&
                  paths->walkers[agent.index].generation == agent.generation;
    return exists ? &paths->walkers[agent.index] : NULL;
}

static inline brm_agent agent_of(const brm_paths *paths, const walker *self)
{
    return (brm_agent){(uint32_t)(self - paths->walkers), self->generation};
}

static inline bool is_under_way(const walker *self)
{
    return self->order == TRAVEL && self->trip.stage < ARRIVED;
}

static inline bool has_search(const brm_paths *paths)
{
    const walker *self =
        paths->search.index < paths->walker_end ? &paths->walkers[paths->search.index] : NULL;
    return self != NULL && self->order == TRAVEL && self->trip.stage == SEARCHING;
}

static inline float speed_of(const walker *self)
{
    return self->run ? self->run_speed : self->walk_speed;
}

// paths.c
brm_result brm_paths_check_between_steps(brm_paths *paths);

// walkers.c
void brm_walker_free(const brm_paths *paths, walker *self);
// Room for `extra` more polygons in its corridor.
bool brm_walker_reserve(const brm_paths *paths, walker *self, uint32_t extra);
// Puts it on the nearest floor, after the mesh has changed under it.
void brm_walker_settle(const brm_paths *paths, walker *self);

// journeys.c. The first four are safe in the walker's own leaves.
void brm_walker_stand(walker *self);
brm_status brm_walker_travel(const brm_paths *paths, walker *self, const brm_goal *goal);
brm_status brm_walker_status(const walker *self);
// Has it ask for a new path, if it has a goal that it has not failed to reach.
void brm_walker_plan_again(const brm_paths *paths, walker *self);
// NO_FAILURE is arrival. It wakes the agent.
brm_result brm_walker_end_journey(brm_paths *paths, walker *self, path_failure outcome);

// planning.c
brm_result brm_paths_plan(brm_paths *paths);
// Gives the walker a corridor to follow. False if memory ran out.
bool brm_walker_set_off(brm_paths *paths, walker *self, const nav_ref *corridor, uint32_t count,
                        brm_vec3 end);

// fleeing.c. Adds its work to `*work`.
brm_result brm_walker_plan_flight(brm_paths *paths, walker *self, uint32_t *work);

// strides.c
void brm_walker_intend(brm_paths *paths, walker *self);
brm_result brm_walker_stride(brm_paths *paths, walker *self, float seconds);
// Moves it as far toward `to` as walls allow, and keeps its corridor.
void brm_walker_slide(brm_paths *paths, walker *self, brm_vec3 to);

// avoidance.c. Sets the velocity of each stride that others are in the way of.
brm_result brm_paths_avoid(brm_paths *paths, float seconds);

// changes.c
typedef struct cell_range {
    uint32_t x, z, width, depth;
} cell_range;

// Makes the mesh fit those cells, whose IS_WALL has been set, and these obstacles, which it takes
// over unless they are NULL. If it cannot, it puts the level back. Walkers are left to the caller.
brm_result brm_paths_alter(brm_paths *paths, cell_range cells, const obstacles *boxes,
                           bool *has_changed);

// leaves.c
brm_result brm_paths_bind_leaves(brm_world *world, brm_paths *paths);
void brm_paths_give_cause(const brm_call *call, path_failure what, brm_vec3 from, brm_vec3 to);

#endif
