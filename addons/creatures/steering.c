// Keeping a creature clear of obstacles, and deciding when it next looks.
#include <bramble/inspect.h>

#include "behaviour.h"

// How far ahead the way must be free.
#define LOOK_AHEAD 1.5F
// In seconds. A look that is less late than this is no sign of an interval.
#define LONGEST_FRAME 0.04F
#define TURN_DEGREES 22.5F
enum {
    TURNS_TO_REVERSE = 8
};

brm_time brm_creature_time_for(float distance, float speed, brm_time longest)
{
    if (!(speed > 0)) {
        return longest;
    }
    double time = (double)distance / speed * BRM_SECOND;
    return time < (double)longest ? (brm_time)time : longest;
}

brm_vec3 brm_creature_random_heading(const brm_call *call)
{
    return plane_turn((brm_vec3){1, 0, 0}, brm_random_between(call, -180, 180));
}

float brm_creature_interval(const brm_call *call)
{
    brm_agent_info agent = {.size = sizeof agent};
    brm_describe_agent(call->world, call->agent, &agent);
    return in_seconds(agent.interval);
}

// Frames and budgets announce nothing, so the step is learnt from when looks come.
static void time_step(const brm_call *call, trip *way)
{
    float asked = in_seconds(way->last.until - way->looked_at);
    float elapsed = in_seconds(call->now - way->looked_at);
    if (asked <= way->step) {
        way->step = way->has_timed_step ? (way->step + elapsed) / 2 : elapsed;
        way->has_timed_step = true;
    } else if (elapsed - asked > 1.5F * way->step) {
        way->step = elapsed - asked;
        way->has_timed_step = false;
    }
}

void brm_creature_look(const brm_call *call, brm_vec3 direction, bool run)
{
    trip *way = trip_of(call);
    bool is_cruising = !way->is_under_way && way->last.kind == ORDER_MOVE_UNTIL;
    if (is_cruising) {
        way->step = greater(way->step, in_seconds(call->now - way->last.until));
    } else if (way->is_under_way && call->now > way->looked_at) {
        time_step(call, way);
    }
    float interval = is_cruising && way->step < LONGEST_FRAME ? 0 : brm_creature_interval(call);
    way->step = greater(way->step, interval);
    // Even the first stride must be planned, and only an order tells the speed.
    if (way->step >= LONGEST_FRAME && !way->is_under_way) {
        way->speed = body_move(call, direction, run);
    }
    way->is_under_way = true;
    way->looked_at = call->now;
}

// The fewest turns to that side that find a free way, or 0 if none does.
static int turns_to_get_by(const brm_call *call, brm_vec3 direction, int side, float ahead)
{
    for (int turns = 1; turns <= TURNS_TO_REVERSE; turns++) {
        float degrees = (float)(turns * side) * TURN_DEGREES;
        if (body_can_walk(call, plane_turn(direction, degrees), ahead)) {
            return turns;
        }
    }
    return 0;
}

// Leaves `direction` alone if no way is free.
static bool find_detour(const brm_call *call, brm_vec3 *direction, float ahead)
{
    int32_t *side = &trip_of(call)->side;
    int turns = *side ? turns_to_get_by(call, *direction, *side, ahead) : 0;
    // Having to turn right round means a dead end on this side.
    if (turns == 0 || turns == TURNS_TO_REVERSE) {
        int left = turns_to_get_by(call, *direction, -1, ahead);
        int right = turns_to_get_by(call, *direction, 1, ahead);
        *side = left && (!right || left < right) ? -1 : 1;
        turns = *side < 0 ? left : right;
    }
    if (turns != 0) {
        *direction = plane_turn(*direction, (float)(turns * *side) * TURN_DEGREES);
    }
    return turns != 0;
}

static float set_off(const brm_call *call, leg way, float limit)
{
    return trip_of(call)->speed = brm_creature_move_by(call, way.direction, limit, way.run);
}

// A look comes up to a stride after it is due.
static brm_time look_within(const brm_call *call, float distance, brm_time longest)
{
    const trip *way = trip_of(call);
    float stride = way->speed * way->step;
    distance = stride > LEAST_REACH ? greater(distance - stride, 0) : distance;
    return call->now + brm_creature_time_for(distance, way->speed, longest);
}

brm_time brm_creature_head(const brm_call *call, leg way)
{
    float stride = trip_of(call)->speed * trip_of(call)->step;
    float known_free = lesser(way.distance, LOOK_AHEAD);
    float unchecked = lesser(stride, way.limit);
    bool is_barred = !body_can_walk(call, way.direction, known_free);
    bool is_stride_barred =
        is_barred || (unchecked > known_free && !body_can_walk(call, way.direction, unchecked));
    // A body that cannot halt by itself needs room for a whole stride, if there is any.
    if (is_stride_barred && stride > LOOK_AHEAD && !BODY_HAS(call, move_until) &&
        find_detour(call, &way.direction, stride)) {
        set_off(call, way, stride);
        return call->now;
    }
    if (is_barred) {
        if (!find_detour(call, &way.direction, LOOK_AHEAD)) {
            body_stop(call);
            return call->now + GLANCE;
        }
        set_off(call, way, LOOK_AHEAD);
        return look_within(call, LOOK_AHEAD / 2, way.longest);
    }
    float speed = set_off(call, way, is_stride_barred ? known_free : way.limit);
    float furthest = lesser(speed * in_seconds(way.longest), way.distance);
    if (furthest > known_free && body_can_walk(call, way.direction, furthest)) {
        known_free = furthest;
    }
    return look_within(call, known_free, way.longest);
}
