// A colony: a level, the things on it, and its colonists and raiders. Every choice is
// made in ../brains. It has no terminal, file or clock code.
#ifndef COLONY_H
#define COLONY_H

#include <bramble/bramble.h>

#include "../../../src/util/buffer.h"

#define COLONY_SAVE_MARK "BRMCOLNY"

enum {
    COLONY_WIDTH = 40,
    COLONY_DEPTH = 22,
    COLONY_STEPS_PER_SECOND = 30,
    COLONY_DAY_SECONDS = 120,
    COLONY_MAX_THINGS = 400,
};

// This and colony_work are in the order of world.brain.
typedef enum colony_kind {
    COLONY_COLONIST,
    COLONY_BRUTE,
    COLONY_ARCHER,
    COLONY_THIEF,
    COLONY_BERRIES,
    COLONY_MEAL,
    COLONY_WOOD,
    COLONY_BUSH,
    COLONY_OAK,
    COLONY_BED,
    COLONY_STOVE,
    COLONY_STOCKPILE,
    COLONY_DOOR,
    COLONY_BLUEPRINT,
    COLONY_HARP,
    COLONY_CAMPFIRE,
    COLONY_WELL,
    COLONY_CHESSBOARD,
    COLONY_WALL, // One that was built. The level's own are ground.
    COLONY_KIND_COUNT,
} colony_kind;

typedef enum colony_work {
    COLONY_HARVEST,
    COLONY_CHOP,
    COLONY_COOK,
    COLONY_BUILD,
    COLONY_STOKE,
    COLONY_TEND,
    COLONY_SMASH,
    COLONY_EAT,
    COLONY_SLEEP,
    COLONY_PLAY,
    COLONY_WASH,
    COLONY_WARM_UP,
    COLONY_NO_WORK,
} colony_work;

// Every field takes four bytes, so a thing has no padding to save or hash.
typedef struct colony_thing {
    uint32_t id; // Its entity. 0 in an empty slot.
    uint32_t kind;
    brm_vec3 position;
    uint32_t holder, pile; // Of an item that is carried, or stored.
    uint32_t is_shut;
    float growth; // Of a plant, which is ripe at 1; or a fire's fuel.

    // Of a person.
    brm_agent agent;
    brm_vec3 facing;
    uint32_t name;
    uint32_t work, target;
    uint32_t is_moving, is_down;
    float health, hunger, fatigue, boredom;
} colony_thing;

typedef enum colony_verb {
    COLONY_DAWNED,
    COLONY_NIGHT_FELL,
    COLONY_RAID_CAME,
    COLONY_BEGAN,    // `work`, one that goes on until it is stopped.
    COLONY_FINISHED, // `work`.
    COLONY_MADE,     // `target` is a new item.
    COLONY_USED_UP,
    COLONY_PICKED_UP,
    COLONY_DROPPED,
    COLONY_STORED,
    COLONY_STOLE,
    COLONY_SHUT,
    COLONY_OPENED,
    COLONY_HIT,
    COLONY_FELL,
    COLONY_GOT_UP,
    COLONY_LEFT,
    COLONY_STARVES,
    COLONY_VERB_COUNT,
} colony_verb;

// Its things last until the callback returns. Either may be NULL.
typedef struct colony_story {
    colony_verb verb;
    colony_work work;
    const colony_thing *actor, *target;
} colony_story;

typedef struct colony colony;

// Every callback is optional.
typedef struct colony_def {
    uint64_t seed;
    // What colony_save() wrote, to go on from in place of a new colony.
    const void *save;
    size_t save_length;
    // Called before anyone is spawned or loaded: the place for a colony_reload(). False gives up.
    bool (*prepare)(void *context, colony *c);
    void (*story)(void *context, const colony *c, const colony_story *story);
    void (*log)(void *context, const brm_log_entry *entry);
    void (*report)(void *context, const brm_diagnostic *diagnostic);
    brm_reset_fn reset;
    void *context;
} colony_def;

// Any failure but BRM_ERROR_MEMORY leaves a colony, for colony_last_error() and colony_destroy().
brm_result colony_create(const colony_def *def, colony **made);
void colony_destroy(colony *c);
const char *colony_last_error(const colony *c);

brm_result colony_step(colony *c);
// Fills an empty buffer. Only memory can fail.
brm_result colony_save(colony *c, brm_buffer *save);
// Has the next step bring raiders.
void colony_call_raid(colony *c);

// Replaces the files of those names, and adds any others. On failure nothing changes.
brm_result colony_reload(colony *c, const brm_source *files, uint32_t count);
// The program's own file is first. NULL past the last.
const brm_source *colony_brain_at(const colony *c, uint32_t index);
brm_program **colony_program(colony *c);

brm_world *colony_world(const colony *c);
brm_time colony_now(const colony *c);
uint32_t colony_day(const colony *c); // From 1.
bool colony_is_night(const colony *c);
uint64_t colony_hash(colony *c);
uint32_t colony_tally(const colony *c, colony_verb verb, colony_work work);

// '#' is wall, '^' rock, '~' water, '_' the hall's floor and '.' grass.
char colony_ground(int x, int z);
// NULL starts the walk, and ends it.
const colony_thing *colony_next(const colony *c, const colony_thing *it);
// NULL if it is gone.
const colony_thing *colony_find(const colony *c, brm_entity id);

static inline bool colony_is_person(const colony_thing *thing)
{
    return thing->kind <= COLONY_THIEF;
}

static inline bool colony_is_item(const colony_thing *thing)
{
    return thing->kind >= COLONY_BERRIES && thing->kind <= COLONY_WOOD;
}

// Words. A name is such as "Ada", "the brute" or "a meal".
const char *colony_kind_name(colony_kind kind);
const char *colony_name(const colony_thing *it);
const char *colony_doing(const colony_thing *person);
// False for a story that is too small to tell.
bool colony_tell(const colony *c, const colony_story *story, char *text, size_t size);

#endif
