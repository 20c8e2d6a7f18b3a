// Vectors on the plane of x and z. Only exactly rounded operations, so every platform agrees.
#ifndef ADDONS_SUPPORT_PLANE_H
#define ADDONS_SUPPORT_PLANE_H

#include <bramble/base.h>
#include <math.h>

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline brm_vec3 plane_offset(brm_vec3 from, brm_vec3 to)
{
    return (brm_vec3){to.x - from.x, 0, to.z - from.z};
}

static inline brm_vec3 plane_moved(brm_vec3 from, brm_vec3 direction, float distance)
{
    return (brm_vec3){from.x + direction.x * distance, 0, from.z + direction.z * distance};
}

static inline float plane_dot(brm_vec3 a, brm_vec3 b)
{
    return a.x * b.x + a.z * b.z;
}

static inline float plane_length(brm_vec3 offset)
{
    return sqrtf(plane_dot(offset, offset));
}

static inline float plane_distance(brm_vec3 from, brm_vec3 to)
{
    return plane_length(plane_offset(from, to));
}

// Two points that coincide give +x, so that a direction always has a length of 1.
static inline brm_vec3 plane_direction(brm_vec3 from, brm_vec3 to)
{
    float distance = plane_distance(from, to);
    if (!(distance > 1e-6F)) {
        return (brm_vec3){1, 0, 0};
    }
    return (brm_vec3){(to.x - from.x) / distance, 0, (to.z - from.z) / distance};
}

static inline float plane_distance_to_segment(brm_vec3 point, brm_vec3 from, brm_vec3 to)
{
    brm_vec3 direction = plane_direction(from, to);
    float along = plane_dot(plane_offset(from, point), direction);
    along = lesser(greater(along, 0), plane_distance(from, to));
    return plane_distance(point, plane_moved(from, direction, along));
}

// For angles within a turn of 0. A series, since C libraries round cos() differently.
static inline float plane_cosine(float degrees)
{
    double half = degrees * (3.141592653589793 / 360);
    double term = 1;
    double half_cosine = 1;
    for (int power = 2; power <= 20; power += 2) {
        term *= half * half * (-1.0 / (power * (power - 1)));
        half_cosine += term;
    }
    return (float)(2 * half_cosine * half_cosine - 1);
}

static inline brm_vec3 plane_rotate(brm_vec3 direction, float cosine, float sine)
{
    return (brm_vec3){direction.x * cosine - direction.z * sine, 0,
                      direction.x * sine + direction.z * cosine};
}

// For angles within half a turn of 0.
static inline brm_vec3 plane_turn(brm_vec3 direction, float degrees)
{
    return plane_rotate(direction, plane_cosine(degrees), plane_cosine(degrees - 90));
}

#endif
