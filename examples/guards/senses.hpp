// What the guards can see and hear.
#ifndef GUARDS_SENSES_HPP
#define GUARDS_SENSES_HPP

#include <bramble/senses.h>

#include "scene.hpp"

brm_senses_def make_senses(Scene &scene);
brm_perceiver_def make_perceiver(size_t guard);

// After each step: the guards hear any noise, and those whose turn it is look for the thief.
brm_result sense(brm_senses *senses, const Scene &scene, std::optional<Noise> noise);

#endif
