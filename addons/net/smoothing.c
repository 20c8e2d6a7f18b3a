// Moves a replica smoothly along the positions that have arrived.
#include "smoothing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_GUESS (250 * BRM_MILLISECOND)
// How much faster than the creature itself a replica may go to catch up.
#define CATCH_UP 1.4F
// A replica that is off for another reason, such as a change of owner, closes this share a second.
#define RETURN_RATE 2.0F
#define SLOWEST_RETURN 0.25F

static float seconds(brm_time time)
{
    return (float)time / (float)BRM_SECOND;
}

float brm_net_distance(brm_vec3 a, brm_vec3 b)
{
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

// One interval keeps the next position in hand; the rest allows for frames and jitter.
static brm_time wanted_lag(const playback *clock, brm_time interval)
{
    return clock->transit + interval + interval / 4 + 3 * clock->spread;
}

void brm_playback_hear(playback *clock, brm_time now, brm_time stamp, brm_time interval)
{
    brm_time error = now - stamp - clock->transit;
    if (!clock->is_known || llabs(error) > 2 * BRM_SECOND) {
        *clock = (playback){.transit = now - stamp, .is_known = true};
        clock->lag = wanted_lag(clock, interval);
        return;
    }
    clock->transit += error / 8;
    clock->spread += (llabs(error) - clock->spread) / 8;
}

void brm_playback_advance(playback *clock, brm_time elapsed, brm_time interval)
{
    // Playing a tenth faster or slower is not seen; a jump would be.
    brm_time most = elapsed / 10;
    brm_time change = wanted_lag(clock, interval) - clock->lag;
    clock->lag += change > most ? most : change < -most ? -most : change;
}

static void insert(trail *path, uint32_t place, sample added)
{
    sample *samples = path->samples;
    if (path->count < TRAIL_LENGTH) {
        memmove(&samples[place + 1], &samples[place], (path->count++ - place) * sizeof added);
        samples[place] = added;
    } else if (place > 0) {
        memmove(samples, samples + 1, (place - 1) * sizeof added);
        samples[place - 1] = added;
    }
}

void brm_trail_add(trail *path, sample added)
{
    uint32_t place = path->count;
    while (place > 0 && path->samples[place - 1].stamp > added.stamp) {
        place--;
    }
    sample *before = place > 0 ? &path->samples[place - 1] : NULL;
    if (before != NULL && before->stamp == added.stamp) {
        *before = added.is_rest ? added : *before;
        return;
    }
    insert(path, place, added);
}

static brm_placement blend(brm_placement from, brm_placement to, float share)
{
    brm_vec3 a = from.position;
    brm_vec3 b = to.position;
    float turn = to.heading - from.heading;
    float heading = from.heading + (turn - roundf(turn)) * fminf(share, 1);
    return (brm_placement){
        {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share},
        heading - floorf(heading)};
}

static bool is_jump(const sample *to, float snap_distance)
{
    return to->is_teleport ||
           brm_net_distance(to[-1].placement.position, to->placement.position) > snap_distance;
}

static brm_placement target_at(const trail *path, brm_time stamp, const brm_net_def *def)
{
    const sample *next = path->samples;
    const sample *last = &path->samples[path->count - 1];
    while (next < last && next->stamp <= stamp) {
        next++;
    }
    float snap_distance = def->snap_distance;
    if (next == path->samples) {
        return next->placement;
    }
    if (stamp >= next->stamp && (next->is_rest || is_jump(next, snap_distance))) {
        return next->placement;
    }
    if (is_jump(next, snap_distance)) {
        return next[-1].placement;
    }
    stamp = stamp < next->stamp + LONGEST_GUESS ? stamp : next->stamp + LONGEST_GUESS;
    // One that was at rest set off lately, not slowly ever since it stopped.
    brm_time span = next->stamp - next[-1].stamp;
    span = next[-1].is_rest && span > 2 * def->move_interval ? def->move_interval : span;
    return blend(next[-1].placement, next->placement,
                 fmaxf(0, 1 + seconds(stamp - next->stamp) / seconds(span)));
}

void brm_trail_follow(trail *path, brm_time stamp, brm_time elapsed, const brm_net_def *def,
                      brm_placement *shown)
{
    if (path->count == 0) {
        return;
    }
    float snap_distance = def->snap_distance;
    float top_speed = 0;
    bool snaps = false;
    for (sample *to = path->samples; to < path->samples + path->count; to++) {
        if (to->is_teleport && to->stamp <= stamp && to->stamp > path->shown_stamp) {
            path->shown_stamp = to->stamp;
            snaps = true;
        }
        if (to > path->samples && !is_jump(to, snap_distance)) {
            float covered = brm_net_distance(to[-1].placement.position, to->placement.position);
            top_speed = fmaxf(top_speed, covered / seconds(to->stamp - to[-1].stamp));
        }
    }
    brm_placement target = target_at(path, stamp, def);
    float error = brm_net_distance(shown->position, target.position);
    float speed = fmaxf(fmaxf(top_speed * CATCH_UP, error * RETURN_RATE), SLOWEST_RETURN);
    float step = speed * seconds(elapsed);
    if (!snaps && error > step && error <= snap_distance) {
        target.position = blend(*shown, target, step / error).position;
    }
    *shown = target;
}
