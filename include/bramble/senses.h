/// Sight, hearing, touch and memory. A brain gets their variables and events with `import
/// "senses"`.
///
/// A *perceiver* is an agent that has senses. Everything that it knows is in its variables, so it
/// is saved, reloaded and rolled back with the agent. A brm_senses holds only settings. Call these
/// functions between ticks.
#ifndef BRAMBLE_SENSES_H
#define BRAMBLE_SENSES_H

#include "base.h"
#include "creatures.h"
#include "program.h"

#define BRM_MAX_CONTACTS 12 ///< The most entities that a perceiver remembers.
#define BRM_MAX_SEEN 8      ///< The most that it sees at once. It sees the nearest.

typedef struct brm_senses brm_senses;

/// Something that can be seen.
typedef struct brm_target {
    brm_entity entity; ///< Must not be 0, and must differ from every other target's.
    brm_vec3 position;
    /// Bits whose meaning you choose, matched against a perceiver's `interests`. 0 means every
    /// kind.
    uint32_t kinds;
    /// The fraction by which darkness or cover shortens each perceiver's range. 1 is invisible.
    float concealment;
} brm_target;

typedef struct brm_noise {
    brm_entity source; ///< Who is revealed. With 0, perceivers get only the event.
    brm_vec3 position;
    float range;
    uint32_t kinds; ///< As a target's.
    /// How much it adds to awareness of the source. A source is noticed at 1. Default: 1.
    float strength;
    const char *what; ///< For the brain, such as "footstep". May be NULL.
} brm_noise;

/// The callbacks must not change the world or call the senses.
typedef struct brm_senses_def {
    size_t size;
    void *context;
    /// Required. Returns where a perceiver's eyes are, and which way they face. `facing` may have
    /// any length.
    brm_pose (*pose)(void *context, brm_entity perceiver);
    /// Returns whether there is a line of sight to a target in range and in the cone. Default: yes.
    bool (*in_sight)(void *context, brm_entity perceiver, brm_vec3 eyes, const brm_target *target);
    /// Returns the fraction of a noise's range that is left after obstacles, from 0 to 1. Default:
    /// 1.
    float (*carry)(void *context, brm_entity perceiver, brm_vec3 ears, const brm_noise *noise);
    /// Writes the name that `why` uses for an entity, such as "the player". Default: "entity 7".
    void (*name)(void *context, brm_entity entity, char *text, size_t size);
    /// The time between one perceiver's looks. Perceivers take turns within it. Default: 200 ms.
    brm_time period;
    brm_allocator allocator;
} brm_senses_def;

/// Creates the senses and binds their leaves. Call it before you load a tree that uses them.
/// Returns BRM_ERROR_ARGUMENT if `pose` is NULL. On failure `*senses` is NULL.
BRM_API brm_result brm_senses_create(brm_world *world, const brm_senses_def *def,
                                     brm_senses **senses);

/// Frees the senses, before or after their world is destroyed. Does nothing for NULL.
BRM_API void brm_senses_destroy(brm_senses *senses);

/// Returns a sentence that describes the latest failed call.
BRM_API const char *brm_senses_last_error(const brm_senses *senses);

typedef struct brm_perceiver_def {
    size_t size;
    brm_entity entity; ///< Required. It never senses itself.
    float range;       ///< How far it sees. Default: it is blind.
    float fov;         ///< The whole cone, in degrees. Default: 360.
    float near_range;  ///< Within this it sees all round. Default: 0.
    /// These replace `range` and `fov` for a noticed target, until the perceiver loses sight of it.
    /// They are never less than `range` and `fov`.
    float tracking_range, tracking_fov;
    /// How long a target at the edge of its range must be in view to be noticed. One that is right
    /// beside it takes a quarter as long. Default: it is noticed at once.
    brm_time notice_time;
    brm_time memory; ///< How long awareness takes to fade from 1 to 0. Default: 10 s.
    float hearing;   ///< Multiplies the range of every noise. Default: 1.
    bool is_deaf;
    uint32_t interests; ///< It senses only what has one of these `kinds`. Default: every kind.
    /// It reports what it notices to its group, and accepts reports from others that share.
    bool shares;
    float report_range; ///< It ignores reports of things further off than this. Default: none.
} brm_perceiver_def;

/// Gives an agent senses, or changes their settings. Returns BRM_ERROR_NOT_FOUND if its brain does
/// not import "senses". Settings are not saved, so add each perceiver again after a load.
BRM_API brm_result brm_senses_add(brm_senses *senses, brm_agent agent,
                                  const brm_perceiver_def *def);

/// Takes an agent's senses away, and leaves its variables as they are. You do not need to call it
/// for an agent that has been removed.
BRM_API void brm_senses_remove(brm_senses *senses, brm_agent agent);

/// Call this once after each tick, with the targets in any order. Each perceiver whose turn came in
/// that tick looks at them. BRM_ERROR_MEMORY means that some perceivers missed this look.
BRM_API brm_result brm_senses_look(brm_senses *senses, const brm_target *targets, uint32_t count);

/// Every perceiver in range hears the noises, in order. Each call asks every perceiver's pose, so
/// pass all of a frame's noises together.
BRM_API brm_result brm_senses_hear(brm_senses *senses, const brm_noise *noises, uint32_t count);

/// These make the perceiver notice `who` at once, at `position`, and post `touched` or `hurt` to
/// it. If `who` is 0, it gets only the event.
BRM_API brm_result brm_senses_touch(brm_senses *senses, brm_agent agent, brm_entity who,
                                    brm_vec3 position);
BRM_API brm_result brm_senses_hurt(brm_senses *senses, brm_agent agent, brm_entity who,
                                   brm_vec3 position, float amount);

/// Makes every perceiver forget the entity, for example because it has died.
BRM_API brm_result brm_senses_forget(brm_senses *senses, brm_entity who);

/// A brm_import_fn that knows one path, "senses". brm_import_creatures() knows it too.
BRM_API const char *brm_import_senses(void *context, const char *path, const char *importer,
                                      brm_source *source);

#endif
