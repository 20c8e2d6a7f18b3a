// What the behaviours share. Each is bound with the body as its context.
//
// An update may come at any time, so each works from the deadlines in its state. A *look* is an
// update in which a task checks its surroundings and gives the body a new order.
#ifndef BRAMBLE_CREATURES_BEHAVIOUR_H
#define BRAMBLE_CREATURES_BEHAVIOUR_H

#include <bramble/creatures.h>
#include <bramble/observe.h>
#include <bramble/snapshot.h>
#include <bramble/world.h>

#include "../support/plane.h"

// How long a creature goes without looking at something that can move, and at something that can
// only vanish.
#define GLANCE (250 * BRM_MILLISECOND)
#define LONG_GLANCE (500 * BRM_MILLISECOND)

// No creature lands exactly on a point.
#define LEAST_REACH 0.25F

// State. Every task's block begins with an `order`, a `trip` or an `errand`.

enum {
    ORDER_NONE,
    ORDER_STOP,
    ORDER_MOVE,
    ORDER_MOVE_UNTIL,
    ORDER_ACT,
    ORDER_TRAVEL
};

// What the body was last told, so that it can be told again after a pause or a load.
typedef struct order {
    brm_time until; // The task's next look.
    union {
        struct {
            brm_vec3 direction;
            float end_x, end_z; // Where ORDER_MOVE_UNTIL halts.
        };
        struct { // The goal of ORDER_TRAVEL.
            brm_vec3 point;
            float reach, least;
        };
    };
    uint8_t kind;
    bool run;
    bool is_owed;    // A load has come since, and the body may not have it.
    bool was_paused; // Since its last look, which makes the next one due at once.
} order;

typedef struct trip {
    order last;
    // Of the latest look, if `is_under_way`.
    brm_time looked_at;
    brm_vec3 position, goal;
    float speed;
    float step; // Seconds from one look to the next, at the soonest.
    // The side on which it passes obstacles: -1, 1, or 0 until it meets one. Keeping to one side
    // takes it along a wall and round the end, where the smallest turn would dither.
    int32_t side;
    int32_t misses; // Looks that found it a few strides from its goal, but not there.
    bool is_under_way;
    bool has_timed_step;
    bool has_passed_goal;
} trip;

// A trip that ends in a deed.
typedef struct errand {
    trip way;
    brm_deed deed;
    bool has_lost_ticket; // The game cannot finish the deed.
} errand;

typedef struct state_field {
    brm_type type;
    size_t offset;
} state_field;

// A task, before it is given its body.
typedef struct behaviour {
    const char *signature;
    bool (*can_start)(const brm_call *call);
    void (*start)(const brm_call *call);
    brm_status (*update)(const brm_call *call);
    uint32_t state_size;
    uint32_t head_size; // Of the order, trip or errand.
    // What to save besides the head. Those that lie in it are listed for reading version 1, which
    // saved no more of it. The list ends at a type of 0.
    state_field fields[7];
    bool looks_when_woken; // Its goal is an argument, which may have changed.
} behaviour;

extern const behaviour brm_creature_run_away, brm_creature_panic, brm_creature_wander,
    brm_creature_leash, brm_creature_patrol, brm_creature_do_action, brm_creature_go_home,
    brm_creature_chase_and_attack, brm_creature_attack_wall, brm_creature_follow,
    brm_creature_approach, brm_creature_face, brm_creature_stand_still, brm_creature_move_to;

brm_result brm_creature_bind_questions(brm_world *world, void *body);
brm_result brm_creature_bind_chatty(brm_world *world, void *body);

// The body.

static inline const brm_body_def *body_of(const brm_call *call)
{
    return call->context;
}

// A game that was built with an earlier header has a shorter body.
#define BODY_HAS(call, callback)                                                                 \
    (body_of(call)->size >= offsetof(brm_body_def, callback) + sizeof body_of(call)->callback && \
     body_of(call)->callback)

static inline order *order_of(const brm_call *call)
{
    return call->state;
}

static inline trip *trip_of(const brm_call *call)
{
    return call->state;
}

static inline brm_pose body_pose(const brm_call *call)
{
    return body_of(call)->pose(body_of(call)->context, call);
}

static inline bool body_locate(const brm_call *call, brm_entity entity, brm_vec3 *position)
{
    const brm_body_def *body = body_of(call);
    return entity && body->locate && body->locate(body->context, call, entity, position);
}

static inline bool body_nearest(const brm_call *call, const brm_search *search, brm_sighting *found)
{
    const brm_body_def *body = body_of(call);
    return body->nearest && body->nearest(body->context, call, search, found);
}

static inline bool body_home(const brm_call *call, brm_home *home)
{
    const brm_body_def *body = body_of(call);
    *home = (brm_home){0};
    return body->home && body->home(body->context, call, home);
}

static inline bool body_can_walk(const brm_call *call, brm_vec3 direction, float distance)
{
    const brm_body_def *body = body_of(call);
    return !body->can_walk || body->can_walk(body->context, call, direction, distance);
}

static inline float body_move(const brm_call *call, brm_vec3 direction, bool run)
{
    order *last = order_of(call);
    last->kind = ORDER_MOVE;
    last->direction = direction;
    last->run = run;
    return body_of(call)->move(body_of(call)->context, call, direction, run);
}

// A body with no `move_until` goes on past `distance`.
float brm_creature_move_by(const brm_call *call, brm_vec3 direction, float distance, bool run);

static inline void body_stop(const brm_call *call)
{
    order_of(call)->kind = ORDER_STOP;
    body_of(call)->stop(body_of(call)->context, call);
}

static inline void body_face(const brm_call *call, brm_vec3 point)
{
    const brm_body_def *body = body_of(call);
    if (body->face) {
        body->face(body->context, call, plane_direction(body_pose(call).position, point));
    }
}

// Turns to the deed and begins it.
brm_status brm_creature_act(const brm_call *call, brm_deed deed, brm_ticket ticket);

// Hands the goal to a body that has `travel`.
brm_status brm_creature_send(const brm_call *call, brm_goal goal);

// Sets the body going as it last was, if it was.
void brm_creature_move_again(const brm_call *call);

// The tasks' hooks.
void brm_creature_stop(const brm_call *call, brm_stop_reason reason);
void brm_creature_pause(const brm_call *call, bool is_paused);
void brm_creature_resume(const brm_call *call, const behaviour *task);
brm_status brm_creature_update(const brm_call *call, const behaviour *task);

static inline float distance_to(const brm_call *call, brm_vec3 point)
{
    return plane_distance(body_pose(call).position, point);
}

static inline brm_status fail_because(const brm_call *call, const char *cause)
{
    brm_give_cause(call, cause);
    return BRM_FAILURE;
}

// Time.

static inline brm_time earlier(brm_time a, brm_time b)
{
    return a < b ? a : b;
}

// A limit of 0 is no limit.
static inline brm_time deadline_after(const brm_call *call, brm_time limit)
{
    return limit > 0 ? earlier(call->now + limit, BRM_TIME_MAX) : BRM_TIME_MAX;
}

static inline brm_status wake_at(const brm_call *call, brm_time when)
{
    if (when >= BRM_TIME_MAX) {
        return brm_sleep(call, BRM_TIME_MAX);
    }
    return brm_sleep(call, when > call->now ? when - call->now : 0);
}

// For a task.
static inline brm_status sleep_until(const brm_call *call, brm_time when)
{
    order_of(call)->until = when;
    return wake_at(call, when);
}

static inline float in_seconds(brm_time time)
{
    return (float)time / (float)BRM_SECOND;
}

static inline brm_time random_time(const brm_call *call, brm_time low, brm_time high)
{
    return low + (brm_time)((double)(high - low) * (brm_random(call) / 4294967296.0));
}

// Steering. A *stride* is how far a creature goes before it can next be given an order.

typedef struct leg {
    brm_vec3 direction;
    float distance; // After which the creature must think again.
    float limit;    // Past which it has no wish to go.
    bool run;
    brm_time longest;
} leg;

// Seconds between the agent's steps, if the game has slowed it; else 0.
float brm_creature_interval(const brm_call *call);

// Begins a look by bringing the trip's `step` and `speed` up to date.
void brm_creature_look(const brm_call *call, brm_vec3 direction, bool run);

// Ends it by setting the body going that way, or as nearly as it can. Returns when to look again.
brm_time brm_creature_head(const brm_call *call, leg way);

// How long that distance takes, `longest` at most.
brm_time brm_creature_time_for(float distance, float speed, brm_time longest);

brm_vec3 brm_creature_random_heading(const brm_call *call);

// Arriving.

// Anywhere from `least` to `reach` away from `point`.
typedef struct destination {
    brm_vec3 point;
    float reach;
    bool run;
    brm_time longest; // Between looks.
    bool is_for_deed; // It tries for longer to get within reach.
    float least;
} destination;

// An update that heads there. Succeeds on arriving, and fails if the body finds no way. Never
// sleeps past `deadline`.
brm_status brm_creature_arrive(const brm_call *call, destination to, brm_time deadline);

// Going somewhere to do a deed.

static inline bool is_acting(const brm_call *call)
{
    return order_of(call)->kind == ORDER_ACT;
}

// An update for a task that ends as the deed does. Never sleeps past `deadline`.
brm_status brm_creature_run_errand(const brm_call *call, brm_deed deed, bool run,
                                   brm_time deadline);

// After a load, finds out whether the deed that was under way still is.
void brm_creature_resume_deed(const brm_call *call);

// The deed of going in. False if there is no home to enter, or it is burning.
bool brm_creature_way_home(const brm_call *call, brm_deed *deed);

// Snapshots.

#define STATE_VERSION 2

bool brm_creature_transfer_fields(const state_field *fields, void *state, brm_archive *archive);
bool brm_creature_transfer(const behaviour *task, void *state, brm_archive *archive,
                           uint32_t version);

#endif
