#include "scene.hpp"

#include <algorithm>
#include <cstdio>

using level::tile_center;

namespace
{

constexpr float sneaking_speed = 2;
constexpr float running_speed = 4.5F;
constexpr float throw_distance = 8;

// Each axis by itself, so that one slides along a wall.
void walk(Walker &walker)
{
    float distance = walker.speed / frames_per_second;
    if (walker.end) {
        brm_vec3 way = *walker.end - walker.position;
        distance = std::clamp(way.x * walker.facing.x + way.z * walker.facing.z, 0.0F, distance);
    }
    brm_vec3 stride = walker.facing * distance;
    for (brm_vec3 part : {brm_vec3{stride.x, 0, 0}, brm_vec3{0, 0, stride.z}}) {
        if (!level::is_wall(walker.position + part)) {
            walker.position = walker.position + part;
        }
    }
}

} // namespace

Scene::Scene()
    : guards{{
          {"Ash", {tile_center(2, 2), tile_center(8, 2), tile_center(8, 6), tile_center(2, 6)}},
          {"Birch",
           {tile_center(13, 6), tile_center(13, 1), tile_center(26, 1), tile_center(26, 6)}},
          {"Cedar",
           {tile_center(22, 10), tile_center(27, 10), tile_center(27, 14), tile_center(22, 14)}},
      }}
{
}

std::optional<Noise> Scene::advance(Input input)
{
    frame++;
    for (Guard &guard : guards) {
        walk(guard.walker);
    }
    if (is_over()) {
        return {};
    }
    thief.speed = 0;
    if (float push = length(input.direction); push > 0) {
        thief.facing = input.direction * (1 / push);
        thief.speed = input.runs ? running_speed : sneaking_speed;
    }
    walk(thief);
    if (length(thief.position - gold) < 0.7F) {
        has_gold = true;
        tell("thief", "takes the gold");
    }
    if (input.throws) {
        tell("thief", "throws a stone");
        float flight = level::free_distance(thief.position, thief.facing, throw_distance);
        return Noise{thief.position + thief.facing * std::fmax(flight - 0.5F, 0.0F), 10};
    }
    if (thief.speed == running_speed && frame % (frames_per_second / 2) == 0) {
        return Noise{thief.position, 6, true};
    }
    return {};
}

void Scene::strike_thief(const Guard &guard)
{
    tell(guard.name, "strikes");
    if (--health == 0) {
        tell("thief", "is caught");
    }
}

void Scene::tell(const char *who, const char *what) const
{
    std::printf("%6.2f %s %s\n", static_cast<double>(frame) / frames_per_second, who, what);
}

Input scripted_input(const Scene &scene)
{
    Input input;
    input.throws = scene.frame == frames_per_second;
    return input;
}
