// nearest, is_near and can_see.
#include "behaviour.h"

enum {
    ARG_TAGS,
    ARG_RANGE,
    ARG_FOV
};

static brm_search search_around(const brm_call *call, brm_vec3 center)
{
    return (brm_search){call->args[ARG_TAGS].as_string, center, call->args[ARG_RANGE].as_float,
                        NULL};
}

static brm_value nearest(const brm_call *call)
{
    brm_search search = search_around(call, body_pose(call).position);
    brm_sighting found;
    return brm_entity_value(body_nearest(call, &search, &found) ? found.entity : 0);
}

static bool is_near(const brm_call *call)
{
    return nearest(call).as_entity != 0;
}

typedef struct gaze {
    brm_search search;
    const brm_call *call;
    brm_vec3 facing;
} gaze;

static bool is_visible(const brm_search *search, const brm_sighting *candidate)
{
    const gaze *eyes = (const gaze *)search;
    const brm_body_def *body = body_of(eyes->call);
    float fov = eyes->call->args[ARG_FOV].as_float;
    if (fov < 360) {
        float ahead = plane_dot(eyes->facing, plane_offset(search->center, candidate->position));
        float distance = plane_distance(search->center, candidate->position);
        if (ahead < distance * plane_cosine(fov > 0 ? fov / 2 : 0)) {
            return false;
        }
    }
    return !body->in_sight || body->in_sight(body->context, eyes->call, candidate->position);
}

static bool can_see(const brm_call *call)
{
    brm_pose pose = body_pose(call);
    gaze eyes = {search_around(call, pose.position), call, pose.facing};
    eyes.search.accept = is_visible;
    brm_sighting found;
    return body_nearest(call, &eyes.search, &found);
}

brm_result brm_creature_bind_questions(brm_world *world, void *body)
{
    brm_result result = brm_bind_query(world, "nearest(tags: string, range: float)", nearest, body);
    if (result == BRM_OK) {
        result = brm_bind_condition(world, "is_near(tags: string, range: float)", is_near, body);
    }
    if (result == BRM_OK) {
        result = brm_bind_condition(world, "can_see(tags: string, range: float, fov: float)",
                                    can_see, body);
    }
    return result;
}
