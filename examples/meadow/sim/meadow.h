/// The meadow: a small deterministic world whose creatures are driven by brains. It has no
/// terminal, file or clock code, so it also builds to WebAssembly. Link `bramble::meadow`.
///
/// The ground is the plane of x (east) and z (south), from 0 up to the meadow's size. The same def
/// and the same calls give the same run on every platform and thread count. From inside a leaf,
/// call only the functions that take a const meadow.
#ifndef MEADOW_H
#define MEADOW_H

#include <bramble/bramble.h>
#include <bramble/creatures.h>

enum {
    MEADOW_STEPS_PER_SECOND = 30,
    MEADOW_SECONDS_PER_DAY = 60,
    MEADOW_DAYS_PER_SEASON = 3,
    MEADOW_MAX_RABBITS = 1000000,
    MEADOW_MAX_KINDS = 32,
    /// A meadow is made of patches of this size. The first holds the scenario proper.
    MEADOW_PATCH_WIDTH = 64,
    MEADOW_PATCH_DEPTH = 40,
};

typedef struct meadow meadow;

/// A creature or a thing; also its brm_entity. 0 is none. Meadows made from one def agree on ids.
typedef uint32_t meadow_id;

/// One of these, or a number from meadow_add_species().
typedef uint32_t meadow_kind;
enum {
    MEADOW_RABBIT,
    MEADOW_PLAYER,
    MEADOW_PIG,
    MEADOW_SPIDER,
    MEADOW_HOUND,
    MEADOW_GHOST,
    MEADOW_VILLAGER,
    MEADOW_GUARD,
    MEADOW_ROOKIE, ///< A guard whose brain lacks `hold`.
    MEADOW_BURROW,
    MEADOW_DEN,
    MEADOW_GRAVE,
    MEADOW_BUSH,
    MEADOW_CARROT,
    MEADOW_TREE,
    MEADOW_TRAP,
    MEADOW_FIRE,
    MEADOW_POT,
    MEADOW_BED,
    MEADOW_PRIVY,
    MEADOW_WALL, ///< This and the next two each fill the unit square that they stand in.
    MEADOW_ROCK,
    MEADOW_WATER,
    MEADOW_BUILT_IN_KINDS,
};

// Stories: what happens, as it happens.

typedef enum meadow_verb {
    MEADOW_SKY_CHANGED, ///< No actor.
    MEADOW_FLED,        ///< From the target.
    MEADOW_WENT_HOME,
    MEADOW_CAME_OUT,
    MEADOW_ATE,
    MEADOW_WAS_CAUGHT,
    MEADOW_CAUGHT_FIRE,
    MEADOW_HAUNTED,
    MEADOW_CHOPPED,
    MEADOW_FELLED,
    MEADOW_HIT,
    MEADOW_BEAT, ///< The last blow: a wall breaks, or a creature is down.
    MEADOW_RECOVERED,
    MEADOW_PICKED,
    MEADOW_SLEPT,
    MEADOW_USED_PRIVY,
    MEADOW_SET_TRAP,
    MEADOW_LIT_FIRE,
    MEADOW_LIGHTNING, ///< The actor is what it strikes.
    MEADOW_SAID,      ///< `words` is the line.
    MEADOW_SHOWED,    ///< `words` is the new look.
    MEADOW_VERB_COUNT,
} meadow_verb;

typedef struct meadow_story {
    meadow_verb verb;
    meadow_id actor, target;
    brm_vec3 position; ///< The actor's.
    const char *words; ///< Lasts as long as the meadow; NULL for most verbs.
} meadow_story;

/// Writes a story as a sentence, cut to fit. Call it while the story is being reported.
void meadow_tell(const meadow *m, const meadow_story *story, char *text, size_t size);

/// How many stories have had that verb.
uint64_t meadow_tally(const meadow *m, meadow_verb verb);

// Making and running one.

typedef struct meadow_scenario {
    const char *name;
    const char *summary;
} meadow_scenario;

/// NULL past the last. The first is the default. "empty" is 64 by 40 units with nothing in it.
const meadow_scenario *meadow_scenario_at(uint32_t index);

/// Zero it, then fill what you need.
typedef struct meadow_def {
    uint64_t seed;
    const char *scenario;
    /// The meadow grows to hold them. Default: the scenario's own number.
    uint32_t rabbits;
    /// None at all, which a `rabbits` of 0 cannot say.
    bool no_rabbits;
    /// Room for this many creatures, and as many things, beyond the scenario's. Default: 1,024.
    uint32_t spare_room;
    brm_jobs jobs;
    /// Called once the built-in brains are loaded and before anything is spawned: the place to bind
    /// leaves and to add or change species. Returning false fails meadow_create().
    bool (*prepare)(void *context, meadow *m);
    /// Called on the stepping thread, outside brm_step().
    void (*story)(void *context, const meadow *m, const meadow_story *story);
    /// Asked before a deed of a creature that thinks here takes effect; false fails the deed. The
    /// place to tell other machines, which pass it to meadow_do().
    bool (*allow)(void *context, meadow *m, meadow_id actor, const char *deed, meadow_id target);
    void (*log)(void *context, const brm_log_entry *entry);
    /// Gets the errors in brains, and what a reload could not keep.
    void (*report)(void *context, const brm_diagnostic *diagnostic);
    brm_reset_fn reset;
    void *context;
} meadow_def;

/// BRM_ERROR_NOT_FOUND for an unknown scenario, BRM_ERROR_LIMIT for too many rabbits. On failure
/// `*out` is NULL.
brm_result meadow_create(const meadow_def *def, meadow **out);
void meadow_destroy(meadow *m);

/// A thirtieth of a game second: meadow_think(), then meadow_advance().
brm_result meadow_step(meadow *m);
/// Steps the brains, which sense the world and leave orders.
brm_result meadow_think(meadow *m);
/// Carries the orders out and moves the clock on.
void meadow_advance(meadow *m);

/// The game time of the next step.
brm_time meadow_now(const meadow *m);
brm_vec3 meadow_size(const meadow *m);

/// Of everything in the world and in its agents.
uint64_t meadow_hash(meadow *m);

/// The engine's world. The meadow leaves each agent's `user` pointer to whoever spawned it.
brm_world *meadow_world(const meadow *m);

/// The body that the behaviours are bound to. Its callbacks serve any attached agent, and may be
/// wrapped in place.
brm_body_def *meadow_body(meadow *m);

// The sky. Brains read it as the world variables is_day, is_night, is_spring and is_winter.

typedef enum meadow_phase {
    MEADOW_DAY,
    MEADOW_DUSK,
    MEADOW_NIGHT,
} meadow_phase;

typedef enum meadow_season {
    MEADOW_SUMMER,
    MEADOW_AUTUMN,
    MEADOW_WINTER,
    MEADOW_SPRING,
} meadow_season;

typedef struct meadow_sky {
    uint32_t day;      ///< From 1.
    float time_of_day; ///< From 0 at dawn up to 1.
    meadow_phase phase;
    meadow_season season;
    const char *phase_name, *season_name;
} meadow_sky;

meadow_sky meadow_get_sky(const meadow *m);

/// These two skip the calendar forward to that phase or season. Game time does not jump.
void meadow_set_phase(meadow *m, meadow_phase phase);
void meadow_set_season(meadow *m, meadow_season season);
/// Stops the calendar, or lets it run again.
void meadow_hold_sky(meadow *m, bool held);

// Creatures and things.

/// Bits of meadow_view.flags.
enum {
    MEADOW_HIDDEN = 1 << 0,  ///< Inside its home or a trap: not to be drawn.
    MEADOW_CAUGHT = 1 << 1,  ///< In a trap, and so hidden too.
    MEADOW_BURNING = 1 << 2, ///< The agent variable on_fire.
    MEADOW_SPOOKED = 1 << 3, ///< The agent variable haunted.
    /// Out of use for a while: an eaten carrot, a stump, rubble, a sprung trap, a fainted creature.
    MEADOW_SPENT = 1 << 4,
    MEADOW_MOVING = 1 << 5,
    MEADOW_RUNNING = 1 << 6,
    MEADOW_STEERED = 1 << 7, ///< By meadow_steer(), not by its brain.
    MEADOW_REMOTE = 1 << 8,  ///< See meadow_set_remote().
};

/// Strings last as long as the meadow, and are never NULL.
typedef struct meadow_view {
    meadow_id id;
    meadow_kind kind;
    brm_vec3 position, facing;
    uint32_t flags;
    int32_t health; ///< Blows that it can still take.
    meadow_id home;
    brm_agent agent;    ///< All zero if it has no agent here.
    const char *look;   ///< What its brain last showed, such as "berries" or "alert".
    const char *deed;   ///< What it is in the middle of, such as "eat".
    const char *speech; ///< What it said in the last three seconds.
} meadow_view;

/// False if there is no such entity.
bool meadow_look(const meadow *m, meadow_id id, meadow_view *view);

/// Writes its name, such as "Clover the rabbit", cut to fit.
void meadow_name(const meadow *m, meadow_id id, char *text, size_t size);

/// The entity after `id`, creatures first. 0 starts the walk, and ends it.
meadow_id meadow_next(const meadow *m, meadow_id id);

/// The first entity of that kind, or 0.
meadow_id meadow_first(const meadow *m, meadow_kind kind);

/// Visits what is in a rectangle and not hidden, at a cost that follows the rectangle's area.
void meadow_each_within(const meadow *m, brm_vec3 low, brm_vec3 high,
                        void (*visit)(void *context, const meadow_view *view), void *context);

/// The closest entity that has one of the tags, or 0. Tags are separated by spaces, and "-tag"
/// rules out. Each species' name is a tag, and so are "creature" and "burning". What is hidden or
/// spent has none, but for a trap, which is then "sprung".
meadow_id meadow_nearest(const meadow *m, const char *tags, brm_vec3 center, float range);

/// Adds an entity, with its species' brain. With a `home` of 0, a creature's home is the spot where
/// it starts. Returns 0 if the meadow is full, or the place is outside it or solid. To set a fire
/// or lay a baited trap, spawn one.
meadow_id meadow_spawn(meadow *m, meadow_kind kind, brm_vec3 position, meadow_id home);
void meadow_remove(meadow *m, meadow_id id);

/// Puts a creature somewhere else at once. False if the place is outside the meadow or solid.
bool meadow_teleport(meadow *m, meadow_id id, brm_vec3 position);

/// Takes a creature from its brain and walks it that way until told otherwise. `direction` may have
/// any length, and 0 stands still.
void meadow_steer(meadow *m, meadow_id id, brm_vec3 direction, bool run);
/// Gives a steered creature back to its brain.
void meadow_let_go(meadow *m, meadow_id id);

/// Sets an entity alight, if it can burn.
void meadow_ignite(meadow *m, meadow_id id);

/// Has a deed take effect now, from any distance: "eat", "go_home", "attack", "chop", "haunt",
/// "pick", "sleep", "use_privy", "reset_trap", or with no target "lay_trap", "light_fire" and
/// "let_out". False if it cannot be done to that target.
bool meadow_do(meadow *m, meadow_id actor, const char *deed, meadow_id target);

// Agents.

/// The entity that an agent drives, or 0. From a leaf: meadow_entity_of(m, call->agent).
meadow_id meadow_entity_of(const meadow *m, brm_agent agent);

/// Makes `agent` the entity's agent, and removes the one before; all zero leaves it with none. The
/// meadow stops the agent while the creature is hidden, spent or steered, and restarts it after.
/// For brm_restore_agent(), call this from `attach`, so that resumed tasks find their entity.
bool meadow_attach(meadow *m, meadow_id id, brm_agent agent);

/// A remote entity is another machine's: it loses its agent, and neither moves nor comes out nor
/// recovers here but by meadow_mirror(). Made local again, it gets `agent` as by meadow_attach(),
/// or a fresh agent if that is all zero.
void meadow_set_remote(meadow *m, meadow_id id, bool is_remote, brm_agent agent);

/// Gives the entity `view->id` the position, facing, health and flags of `view` (but for STEERED
/// and REMOTE), and its look unless that is NULL.
void meadow_mirror(meadow *m, const meadow_view *view);

/// Says which of several machines this is. The things that each spawns from now on take their ids
/// from another part of the spare room, so that an id can mean one thing on them all.
void meadow_set_machine(meadow *m, uint32_t number);

/// One of those things that this has not returned before, or 0.
meadow_id meadow_next_new_thing(meadow *m);

/// Makes a thing that another machine spawned, with the id, kind and position of `view`, in place
/// of any other that has its room. It is SPENT if `view` is. False if there can be no such thing.
bool meadow_mirror_thing(meadow *m, const meadow_view *view);

// Species and brains.

/// Strings are copied.
typedef struct meadow_species {
    const char *name;
    const char *tags; ///< Such as "prey" or "scarytoprey monster". 64 different ones in all.
    const char *diet; ///< The tags that its "eat" looks for.
    char glyph;       ///< For a map made of letters.
    float walk_speed, run_speed; ///< Units a second, up to 30. A thing has a walk_speed of 0.
    int32_t health;
    bool can_burn;
    /// The tree that each new one runs; an id of 0 is none.
    brm_tree tree;
    /// If set, makes each new one's agent in place of `tree`. The entity can already be looked at.
    brm_agent (*make_agent)(void *context, meadow *m, meadow_id id);
    /// If set, is called in place of brm_remove() for each agent that the meadow is done with.
    void (*drop_agent)(void *context, meadow *m, meadow_id id, brm_agent agent);
    void *context;
} meadow_species;

/// NULL past the last. The last four fields may be changed, which affects later spawns.
meadow_species *meadow_species_of(meadow *m, meadow_kind kind);

/// BRM_ERROR_ARGUMENT for a name that is missing or taken, or a speed out of range;
/// BRM_ERROR_LIMIT past MEADOW_MAX_KINDS or 64 tags.
brm_result meadow_add_species(meadow *m, const meadow_species *def, meadow_kind *kind);

/// The brain files as they now stand, named like "rabbit.brain". NULL past the last. Valid until
/// the next reload.
const brm_source *meadow_brain_at(const meadow *m, uint32_t index);

/// Where the meadow keeps that file's program, for a tool that calls brm_reload() itself and then
/// stores the new one. NULL for a file that is only imported.
brm_program **meadow_program_at(meadow *m, uint32_t index);

/// Replaces or adds brain files, and moves the living onto the programs that they affect. An error
/// changes nothing, and goes to the def's `report`. Programs that were replaced are destroyed:
/// brm_describe_tree() gives the present ones.
brm_result meadow_reload(meadow *m, const brm_source *files, uint32_t count);

#endif
