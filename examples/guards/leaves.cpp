#include "leaves.hpp"

namespace
{

Scene &scene_of(void *context)
{
    return *static_cast<Scene *>(context);
}

Guard &guard_of(const brm_call *call)
{
    return *static_cast<Guard *>(call->user);
}

Walker &walker_of(const brm_call *call)
{
    return guard_of(call).walker;
}

bool locate(void *context, const brm_call *, brm_entity entity, brm_vec3 *position)
{
    *position = scene_of(context).thief.position;
    return entity == thief_entity && !scene_of(context).is_over();
}

bool waypoint(void *, const brm_call *call, const char *, uint32_t index, brm_vec3 *point)
{
    if (index >= guard_of(call).beat.size()) {
        return false;
    }
    *point = guard_of(call).beat[index];
    return true;
}

float set_off(const brm_call *call, brm_vec3 direction, std::optional<brm_vec3> end, bool run)
{
    walker_of(call).facing = direction;
    walker_of(call).end = end;
    return walker_of(call).speed = run ? 4 : 1.8F;
}

brm_value next_corner(const brm_call *call)
{
    return brm_vector(level::next_corner(walker_of(call).position, call->args[0].as_vec3));
}

bool is_at(const brm_call *call)
{
    return length(walker_of(call).position - call->args[0].as_vec3) < 0.5F;
}

bool pick_spot(const brm_call *call)
{
    brm_vec3 near = call->args[0].as_vec3;
    brm_vec3 spot =
        near + brm_vec3{brm_random_between(call, -3, 3), 0, brm_random_between(call, -3, 3)};
    bool is_usable = !level::is_wall(spot) && level::is_clear(near, spot);
    return brm_output(call, 1, brm_vector(is_usable ? spot : near)) == BRM_OK;
}

bool say(const brm_call *call)
{
    scene_of(call->context).tell(guard_of(call).name, call->args[0].as_string);
    return true;
}

} // namespace

brm_body_def make_body(Scene &scene)
{
    brm_body_def body = {};
    body.size = sizeof body;
    body.context = &scene;
    body.locate = locate;
    body.waypoint = waypoint;
    body.pose = [](void *, const brm_call *call) {
        return brm_pose{walker_of(call).position, walker_of(call).facing};
    };
    body.in_sight = [](void *, const brm_call *call, brm_vec3 point) {
        return level::is_clear(walker_of(call).position, point);
    };
    body.move = [](void *, const brm_call *call, brm_vec3 direction, bool run) {
        return set_off(call, direction, {}, run);
    };
    body.move_until = [](void *, const brm_call *call, brm_vec3 direction, brm_vec3 end, bool run) {
        return set_off(call, direction, end, run);
    };
    body.stop = [](void *, const brm_call *call) { walker_of(call).speed = 0; };
    body.face = [](void *, const brm_call *call, brm_vec3 direction) {
        walker_of(call).facing = direction;
    };
    body.act = [](void *context, const brm_call *call, const brm_deed *, brm_ticket) {
        walker_of(call).speed = 0;
        scene_of(context).strike_thief(guard_of(call));
        return BRM_SUCCESS;
    };
    return body;
}

bool bind_leaves(brm_world *world, const brm_body_def &body)
{
    void *scene = body.context;
    return brm_bind_creatures(world, &body) == BRM_OK &&
           brm_bind_query(world, "next_corner(goal: vec3)", next_corner, scene) == BRM_OK &&
           brm_bind_condition(world, "is_at(spot: vec3)", is_at, scene) == BRM_OK &&
           brm_bind_action(world, "pick_spot(near: vec3, out spot: vec3)", pick_spot, scene) ==
               BRM_OK &&
           brm_bind_action(world, "say(line: string)", say, scene) == BRM_OK;
}
