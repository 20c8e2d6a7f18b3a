#include "senses.hpp"

#include <cstdio>

namespace
{

constexpr brm_entity first_guard_entity = thief_entity + 1;

} // namespace

brm_senses_def make_senses(Scene &scene)
{
    brm_senses_def def = {};
    def.size = sizeof def;
    def.context = &scene;
    def.pose = [](void *context, brm_entity guard) {
        const Walker &walker =
            static_cast<Scene *>(context)->guards[guard - first_guard_entity].walker;
        return brm_pose{walker.position, walker.facing};
    };
    def.in_sight = [](void *, brm_entity, brm_vec3 eyes, const brm_target *target) {
        return level::is_clear(eyes, target->position);
    };
    def.name = [](void *, brm_entity, char *text, size_t size) {
        std::snprintf(text, size, "the thief");
    };
    return def;
}

brm_perceiver_def make_perceiver(size_t guard)
{
    brm_perceiver_def def = {};
    def.size = sizeof def;
    def.entity = first_guard_entity + guard;
    def.range = sight_range;
    def.fov = sight_degrees;
    def.notice_time = 600 * BRM_MILLISECOND;
    // A thief who has been seen is harder to lose than one who has not is to spot.
    def.tracking_range = sight_range + 2;
    def.tracking_fov = 360;
    def.memory = 30 * BRM_SECOND;
    def.shares = true;
    return def;
}

brm_result sense(brm_senses *senses, const Scene &scene, std::optional<Noise> noise)
{
    if (noise) {
        // A stone gives nobody away, and it takes several footsteps to.
        brm_noise sound = {};
        sound.source = noise->is_footstep ? thief_entity : 0;
        sound.position = noise->spot;
        sound.range = noise->range;
        sound.strength = 0.3F;
        if (brm_result result = brm_senses_hear(senses, &sound, 1); result != BRM_OK) {
            return result;
        }
    }
    brm_target thief = {};
    thief.entity = thief_entity;
    thief.position = scene.thief.position;
    return brm_senses_look(senses, &thief, scene.is_over() ? 0 : 1);
}
