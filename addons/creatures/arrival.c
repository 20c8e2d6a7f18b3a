// Getting a creature to its goal, however far it goes between two looks.
//
// A body with no `move_until` cannot be stopped in mid-stride. But two strides at an angle can end
// at any distance up to twice their length, so the last two are bent to end on the goal. Uneven
// steps spoil that aim, so a creature that has crossed its goal settles for less with each miss.
#include "behaviour.h"

// How far inside its destination a body is told to halt.
#define MARGIN (LEAST_REACH / 2)
// How many misses are allowed before it settles for less. Each look can be one, so a bent approach
// costs two.
enum {
    FREE_MISSES = 4,
    FREE_MISSES_FOR_DEED = 12,
    MISSES_PER_STRIDE = 16
};

static float distance_outside(const destination *to, float distance)
{
    return greater(distance - to->reach, to->least - distance);
}

static int32_t free_misses(const destination *to)
{
    return to->is_for_deed ? FREE_MISSES_FOR_DEED : FREE_MISSES;
}

// Whether the line between two offsets from the destination's point goes through the destination.
static bool crosses(const destination *to, brm_vec3 before, brm_vec3 after)
{
    return plane_distance_to_segment((brm_vec3){0, 0, 0}, before, after) <= to->reach &&
           greater(plane_length(before), plane_length(after)) >= to->least;
}

// For a creature that is not there: counts a miss, and says whether it is now near enough.
static bool settles(const brm_call *call, const destination *to, brm_vec3 position)
{
    trip *way = trip_of(call);
    brm_vec3 offset = plane_offset(to->point, position);
    float outside = distance_outside(to, plane_length(offset));
    float walked = plane_distance(way->position, position);
    float goal_moved = plane_distance(way->goal, to->point);
    // A goal that jumped did not come by way of the points between.
    brm_vec3 old_goal = goal_moved <= walked ? way->goal : to->point;
    bool has_crossed = crosses(to, plane_offset(old_goal, way->position), offset);
    way->has_passed_goal = has_crossed || (way->has_passed_goal && goal_moved == 0);

    bool was_one_stride = way->last.until <= way->looked_at;
    if (!has_crossed && !(was_one_stride && outside <= 3 * walked)) {
        return false;
    }
    if (!way->has_passed_goal) {
        way->misses += way->misses < free_misses(to);
        return false;
    }
    way->misses += way->misses < INT32_MAX;
    // It may cross in a long stride and end far off, so past half a stride it gives way slowly.
    float share = ((float)way->misses - (float)free_misses(to)) / MISSES_PER_STRIDE;
    return outside <= walked * lesser(share, greater(0.5F, share / 2));
}

// Slopes and mud make a body go otherwise than it says. Far faster is a teleport.
static void trust_measured_speed(trip *way, brm_vec3 position, float elapsed)
{
    float measured = elapsed > 0 ? plane_distance(way->position, position) / elapsed : 0;
    if (way->last.kind == ORDER_MOVE && measured > 0 && measured < 4 * way->speed) {
        way->speed = measured;
    }
}

// How far the goal moves in a step. Nothing, if that is too little to matter or too much to catch.
static brm_vec3 drift_of(const trip *way, brm_vec3 goal, float elapsed)
{
    brm_vec3 none = {0, 0, 0};
    if (!(elapsed > 0)) {
        return none;
    }
    brm_vec3 drift = plane_moved(none, plane_offset(way->goal, goal), way->step / elapsed);
    float length = plane_length(drift);
    return length > MARGIN / 2 && length < way->speed * way->step ? drift : none;
}

// Turns `direction` so that one stride ends `radius` from `center`, if there is room to either
// side.
static void bend(const brm_call *call, brm_vec3 center, float radius, brm_vec3 *direction)
{
    const trip *way = trip_of(call);
    double stride = way->speed * way->step;
    double distance = greater(plane_distance(way->position, center), 1e-6F);
    double exact =
        (distance * distance + stride * stride - (double)radius * radius) / (2 * distance * stride);
    float cosine = exact < 1 ? (exact > -1 ? (float)exact : -1) : 1;
    float sine = sqrtf(1 - cosine * cosine);
    for (int side = 1; side >= -1; side -= 2) {
        brm_vec3 bent =
            plane_rotate(plane_direction(way->position, center), cosine, (float)side * sine);
        if (body_can_walk(call, bent, (float)stride)) {
            *direction = bent;
            return;
        }
    }
}

// Bends the straight way to a destination that is a few strides off, if that would step over it.
static void aim_stride(const brm_call *call, const destination *to, brm_vec3 drift,
                       brm_vec3 *direction)
{
    const trip *way = trip_of(call);
    float stride = way->speed * way->step;
    float distance = plane_distance(way->position, to->point);
    // Clear of the edges, since no stride is exact.
    float middle = to->least > 0 ? (to->least + to->reach) / 2 : 0;
    float low = middle - 0.9F * (to->reach - middle);
    float high = middle + 0.9F * (to->reach - middle);
    float nearest = fabsf(distance - stride);
    float furthest = distance + stride;
    float straight = distance < to->least ? furthest : nearest;
    if (furthest < low || (straight >= low && straight <= high)) {
        return;
    }
    if (nearest <= high) {
        bend(call, to->point, lesser(greater(middle, nearest), furthest), direction);
        return;
    }
    brm_vec3 later = plane_moved(to->point, drift, 1);
    if (plane_distance(way->position, later) + high < 2 * stride) {
        bend(call, later, stride, direction);
    }
}

// A body with momentum can circle its goal without ever crossing it. Stopping sheds the momentum.
static bool is_circling(const trip *way, const destination *to, brm_vec3 direction)
{
    return way->misses >= free_misses(to) && !way->has_passed_goal && way->side == 0 &&
           way->last.kind == ORDER_MOVE && plane_dot(way->last.direction, direction) < 0.7F;
}

static brm_time head_for(const brm_call *call, destination to, float wanted_reach, brm_vec3 drift)
{
    const trip *way = trip_of(call);
    to.point = plane_moved(to.point, drift, 1);
    float distance = plane_distance(way->position, to.point);
    float gap = distance_outside(&to, distance);
    if (gap <= 0) {
        // The goal is coming to it.
        body_stop(call);
        return call->now;
    }
    leg next = {plane_direction(way->position, to.point), gap,
                distance - greater(wanted_reach - MARGIN, 0), to.run, to.longest};
    if (distance < to.least) {
        next.direction = plane_direction(to.point, way->position);
        next.limit = gap + MARGIN;
    }
    if (BODY_HAS(call, move_until)) {
        return brm_creature_head(call, next);
    }
    bool is_goal_still = plane_length(drift) == 0;
    if (is_goal_still && is_circling(way, &to, next.direction)) {
        body_stop(call);
        return call->now;
    }
    float stride = way->speed * way->step;
    float width = to.least > 0 ? to.reach - to.least : 2 * to.reach;
    if (stride > 0.75F * width && gap > 3 * stride) {
        next.distance = gap - stride;
    } else if (stride > 0.75F * width) {
        // Once bending has failed it goes straight, which is sure to cross the goal.
        int32_t tries = free_misses(&to) + (way->has_passed_goal ? MISSES_PER_STRIDE / 4 : 0);
        bool must_cross = way->misses >= tries && is_goal_still;
        if (!must_cross) {
            aim_stride(call, &to, drift, &next.direction);
        }
        next.longest = 0;
    }
    // Asking for the very next step shows how long one is.
    next.longest = way->has_timed_step ? next.longest : 0;
    return brm_creature_head(call, next);
}

// The body measures along its path, which may be long to something that is close and in plain view.
static brm_status travel_by_body(const brm_call *call, destination to, brm_time *next_look)
{
    const brm_body_def *body = body_of(call);
    // A trip that is never looked at goes the same way whether or not a load wakes its task.
    const order *last = order_of(call);
    bool carries_on = to.longest == BRM_TIME_MAX && last->kind == ORDER_TRAVEL &&
                      last->reach == to.reach && plane_distance(last->point, to.point) == 0;
    if (!carries_on && to.reach > 0 && body->in_sight &&
        distance_outside(&to, distance_to(call, to.point)) <= 0 &&
        body->in_sight(body->context, call, to.point)) {
        body_stop(call);
        return BRM_SUCCESS;
    }
    *next_look = deadline_after(call, to.longest);
    return brm_creature_send(
        call, (brm_goal){to.point, greater(to.reach, 0), greater(to.least, 0), to.run});
}

// Heads there, and says when to look again.
static brm_status travel(const brm_call *call, destination to, brm_time *next_look)
{
    if (BODY_HAS(call, travel)) {
        return travel_by_body(call, to, next_look);
    }
    trip *way = trip_of(call);
    float wanted_reach = to.reach;
    to.reach = greater(to.reach, LEAST_REACH);
    brm_vec3 position = body_pose(call).position;
    float elapsed = way->is_under_way ? in_seconds(call->now - way->looked_at) : 0;
    if (distance_outside(&to, plane_distance(position, to.point)) <= 0 ||
        (elapsed > 0 && settles(call, &to, position))) {
        *way = (trip){.last = way->last,
                      .speed = way->speed,
                      .step = way->step,
                      .has_timed_step = way->has_timed_step};
        return BRM_SUCCESS;
    }
    brm_creature_look(call, plane_direction(position, to.point), to.run);
    trust_measured_speed(way, position, elapsed);
    brm_vec3 drift = drift_of(way, to.point, elapsed);
    way->position = position;
    way->goal = to.point;
    *next_look = head_for(call, to, wanted_reach, drift);
    // A body that halts by itself needs no trip until it is near, which keeps saves of a crowd
    // small.
    if (way->last.kind == ORDER_MOVE_UNTIL && *next_look - call->now >= to.longest &&
        way->speed * way->step <= LEAST_REACH) {
        *way = (trip){.last = way->last, .side = way->side};
    }
    return BRM_RUNNING;
}

brm_status brm_creature_arrive(const brm_call *call, destination to, brm_time deadline)
{
    brm_time next_look;
    brm_status status = travel(call, to, &next_look);
    return status == BRM_RUNNING ? sleep_until(call, earlier(next_look, deadline)) : status;
}
