// What the simulation's files share.
#ifndef COLONY_STATE_H
#define COLONY_STATE_H

#include <bramble/paths.h>
#include <bramble/senses.h>
#include <math.h>

#include "colony.h"

enum {
    COLONISTS = 8,
    MOST_CARRIED = 3,
    MOST_IN_A_PILE = 4,
    MOST_LISTED = 64,
    MOST_PEOPLE = 32,
    MOST_BRAINS = 32,
};

// The bits by which the senses tell the two sides apart.
enum {
    SIDE_COLONY = 1,
    SIDE_RAIDERS = 2,
};

#define HEARTH ((brm_vec3){21, 0, 11})
#define LONGEST_REACH 1.6F

typedef colony_thing thing;

// All that a save holds of the game itself.
typedef struct state {
    uint64_t seed, random;
    uint32_t frame, next_raid;
    uint32_t serial, slot_count;
    brm_group colonists, raiders;
    uint32_t tallies[COLONY_VERB_COUNT + COLONY_NO_WORK];
    thing things[COLONY_MAX_THINGS];
} state;

typedef struct blow {
    uint32_t attacker, victim;
} blow;

struct colony {
    state is;
    colony_def def;
    const char *error;
    char cause[200];

    brm_world *world;
    brm_paths *paths;
    brm_senses *senses;
    brm_program *program;
    brm_tree trees[COLONY_THIEF + 1];
    brm_source brains[MOST_BRAINS];
    uint32_t brain_count;

    // What a step leaves for afterwards, since the add-ons are changed only between steps.
    blow blows[MOST_PEOPLE];
    uint32_t blow_count;
    uint32_t changed_cells[MOST_PEOPLE]; // The things that stand on them.
    uint32_t changed_count;

    brm_entity answer[MOST_LISTED];
    thing nobody; // For any agent in a save that has no person.
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a variable
#define EACH_THING(c, it) for (thing *it = NULL; (it = (thing *)colony_next(c, it));)

static inline thing *find(const colony *c, brm_entity id)
{
    return (thing *)colony_find(c, id);
}

static inline float distance(brm_vec3 a, brm_vec3 b)
{
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

// colony.c. Notes the cause of a failure, and returns `result`.
brm_result check(colony *c, brm_result result, const char *cause);

// things.c. Adding gives NULL when there is no room.
thing *add_thing(colony *c, colony_kind kind, brm_vec3 position);
uint32_t count_things(const colony *c, uint32_t holder, uint32_t pile);
void tell(colony *c, colony_verb verb, const thing *actor, const thing *target);
void tell_work(colony *c, colony_verb verb, const thing *actor, const thing *target);
uint32_t draw(colony *c, uint32_t count);

// level.c
brm_result create_paths(colony *c);
void furnish(colony *c);
bool is_solid(const thing *it);
bool is_in_sight(const colony *c, brm_vec3 from, brm_vec3 to);

// people.c
brm_result bind_people(colony *c);
brm_result add_person(colony *c, colony_kind kind, brm_vec3 position, thing **added);
brm_result give_senses(colony *c, const thing *person);
brm_result update_people(colony *c);
void inform_of_condition(colony *c, const thing *person);

// leaves.c and actions.c
brm_result bind_questions(colony *c);
brm_result bind_actions(colony *c);
float noise_of(colony_work work);

// brains.c
brm_result compile_brains(colony *c);
brm_result load_trees(colony *c);
void free_brains(colony *c);

// save.c
brm_result read_save(colony *c);
brm_result restore(colony *c);

#endif
