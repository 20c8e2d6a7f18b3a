// The game's own state and rules. Nothing here thinks: that is guard.brain.
#ifndef GUARDS_SCENE_HPP
#define GUARDS_SCENE_HPP

#include <array>
#include <optional>

#include "level.hpp"

constexpr int frames_per_second = 50;
constexpr brm_time frame_time = BRM_SECOND / frames_per_second;
constexpr int full_health = 8;
constexpr brm_entity thief_entity = 1;
constexpr float sight_range = 7;
constexpr float sight_degrees = 100;
constexpr brm_vec3 gold = level::tile_center(27, 2);

struct Walker {
    brm_vec3 position;
    brm_vec3 facing = {1, 0, 0};
    float speed = 0;
    // Where it halts. Not saved: a task gives its order again after a load.
    std::optional<brm_vec3> end = {};
};

struct Guard {
    const char *name;
    std::array<brm_vec3, 4> beat;
    Walker walker = {beat[0]};
};

// What the player does in one frame.
struct Input {
    brm_vec3 direction = {};
    bool runs = false;
    bool throws = false;
};

struct Noise {
    brm_vec3 spot;
    float range;
    bool is_footstep = false;
};

struct Scene {
    Scene();

    bool is_over() const
    {
        return health <= 0 || has_gold;
    }

    // Moves everyone by one frame, and returns the noise that the thief made.
    std::optional<Noise> advance(Input input);
    void strike_thief(const Guard &guard);
    // Prints a line of the story.
    void tell(const char *who, const char *what) const;

    std::array<Guard, 3> guards;
    Walker thief = {level::tile_center(2, 14), {0, 0, -1}};
    int health = full_health;
    bool has_gold = false;
    int frame = 0;
};

// Plays the thief when there is no window: it throws a stone, and stays too close to it.
Input scripted_input(const Scene &scene);

#endif
