// The inside of a meadow.
//
// While the brains think, on any number of threads, the world stands still: a leaf reads what it
// likes and writes only its own entity's `orders`. meadow_advance() then carries those out on one
// thread, in order of slot.
#ifndef MEADOW_STATE_H
#define MEADOW_STATE_H

#include "meadow.h"
#include "tags.h"
#include "terrain.h"

// An id is a slot, with a count of that slot's reuses above it.
enum {
    SLOT_BITS = 22,
    SLOT_MASK = (1 << SLOT_BITS) - 1
};

// A count of steps.
typedef int64_t tick;
#define SECONDS(count) ((tick)(count)*MEADOW_STEPS_PER_SECOND)

typedef struct deed_rule deed_rule;

typedef struct deed_order {
    const deed_rule *rule; // NULL for none.
    meadow_id target;
} deed_order;

typedef struct orders {
    brm_vec3 facing;
    float speed;
    bool run;
    bool has_end;
    bool has_news; // One of the fields after `end` is set.
    float end;     // Where the walk halts, measured along `facing` from the origin.
    deed_order instant;
    deed_order slow;
    tick slow_ends;
    brm_ticket ticket;
    const char *look;
    const char *line;
} orders;

// What searches and walking touch comes first.
typedef struct entity {
    brm_vec3 position;
    uint32_t next_in_cell; // Slots; a free slot uses this one for the next free.
    tag_set tags;          // Those that it bears now.
    meadow_id id;
    uint16_t flags;
    uint8_t kind;
    bool exists;
    orders orders;

    uint32_t previous_in_cell;
    brm_agent agent;
    meadow_id home;
    brm_vec3 birthplace;
    int32_t health;
    uint32_t ordinal; // Among its kind.
    bool is_new;      // To meadow_next_new_thing().
    meadow_id container, first_inside, next_inside;
    tick burns_until, spooked_until, recovers_at, speaks_until;
    const char *look, *speech;
} entity;

// A search skips each layer that has never held the tags that it wants, so looking for a threat
// does not wade through the rabbits.
typedef enum layer {
    LAYER_SCENERY,
    LAYER_FOOD,
    LAYER_RABBITS,
    LAYER_CREATURES,
    LAYER_COUNT,
} layer;

typedef struct grid {
    int32_t columns, rows;
    uint32_t *cells[LAYER_COUNT]; // The first slot in each.
    tag_set seen[LAYER_COUNT];
} grid;

// How a species works, beyond what a mod can say.
typedef struct traits {
    const char *brain;    // The file that holds a tree of the species' name.
    const char *tree;     // If that name is another.
    meadow_kind lives_in; // 0, which is no home, for none.
    unsigned tile;        // TILE_ bits.
    int recovery_seconds; // 0 is never.
    bool is_food;
} traits;

typedef struct species {
    meadow_species is;
    traits has;
    tag_set tags;
    tag_filter diet;
    uint32_t spawned;
} species;

// A run of slots. Creatures have one and things another, so that each kind of walk is dense.
typedef struct region {
    uint32_t begin, end, limit;
    uint32_t first_free;
} region;

enum {
    MAX_BRAIN_FILES = 64
};

// Each owns its name and text.
typedef struct brain_set {
    brm_source files[MAX_BRAIN_FILES];
    brm_program *programs[MAX_BRAIN_FILES];
    uint32_t count;
} brain_set;

typedef struct agent_link {
    uint32_t slot, generation;
} agent_link;

typedef struct scenario scenario;

struct meadow {
    meadow_def def;
    const scenario *scenario;
    brm_world *world;
    brm_body_def body;
    brain_set brains;

    entity *entities;
    // By slot: whether it has orders. A byte each, so that threads do not share a word's bits.
    uint8_t *has_orders;
    region creatures, things;
    // The first slot for things that machines share, and where this one begins to look for a free
    // one; 0 on a machine that is alone.
    uint32_t first_shared, first_own;
    agent_link *links; // By agent index.
    uint32_t agent_capacity;
    grid grid;
    terrain land;

    species species[MEADOW_MAX_KINDS];
    uint32_t species_count;
    tag_table tags;
    struct {
        tag_set burning, ripe, sprung, prey, bait, threat;
    } tag;
    struct {
        brm_var on_fire, haunted, occupied, is_day, is_night, is_spring, is_winter;
        brm_event gohome, picked, hit;
    } name;

    tick steps;
    tick calendar;
    bool is_sky_held;
    uint64_t random;
    uint64_t tallies[MEADOW_VERB_COUNT];
};

// NULL if it is gone.
static inline entity *entity_by_id(const meadow *m, brm_entity id)
{
    uint32_t slot = (uint32_t)id & SLOT_MASK;
    entity *found = slot < m->things.end ? &m->entities[slot] : NULL;
    return found && found->exists && found->id == id ? found : NULL;
}

// NULL for an agent that drives nothing.
static inline entity *entity_of_agent(const meadow *m, brm_agent agent)
{
    agent_link link = agent.index < m->agent_capacity ? m->links[agent.index] : (agent_link){0, 0};
    return link.slot && link.generation == agent.generation ? &m->entities[link.slot] : NULL;
}

static inline bool is_creature(const meadow *m, const entity *e)
{
    return m->species[e->kind].is.walk_speed > 0;
}

static inline brm_vec3 moved(brm_vec3 from, brm_vec3 direction, float distance)
{
    return (brm_vec3){from.x + direction.x * distance, 0, from.z + direction.z * distance};
}

// A well-mixed function of `seed`, which also serves as a generator and as a hash.
static inline uint64_t scramble(uint64_t seed)
{
    seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9U;
    seed = (seed ^ seed >> 27) * 0x94D049BB133111EBU;
    return seed ^ seed >> 31;
}

static inline float random_between(meadow *m, float low, float high)
{
    m->random += 0x9E3779B97F4A7C15U;
    return low + (high - low) * ((float)(scramble(m->random) >> 40) / 16777216.0F);
}

// grid.c. It holds every entity that is not hidden.
bool grid_init(meadow *m);
void grid_free(meadow *m);
void grid_add(meadow *m, entity *e);
void grid_remove(meadow *m, entity *e);
void grid_move(meadow *m, entity *e, brm_vec3 to);
void grid_set_tags(meadow *m, entity *e, tag_set tags);
// The strings in `search` are not read. `except` may be NULL.
entity *grid_nearest(const meadow *m, tag_filter filter, const brm_search *search,
                     const entity *except);
// `visit` must not add, move or remove anything.
void grid_each(const meadow *m, brm_vec3 low, brm_vec3 high,
               void (*visit)(void *context, entity *e), void *context);

// species.c
brm_result species_define_built_in(meadow *m);

// entities.c
bool entities_init(meadow *m, uint32_t creatures, uint32_t things);
void entities_free(meadow *m);
// The slot must be free, and the place open. NULL if it can have no agent.
entity *entity_make(meadow *m, meadow_id id, meadow_kind kind, brm_vec3 position, meadow_id home);

// condition.c. Every change to an entity's flags, MOVING and RUNNING aside, goes through here.
void set_flags(meadow *m, entity *e, unsigned flags);
void apply_condition(meadow *m, entity *e);
void set_look(meadow *m, entity *e, const char *look);
void spend(meadow *m, entity *e);
void go_inside(meadow *m, entity *e, entity *container, unsigned flags);
void leave_container(meadow *m, entity *e);
void come_out(meadow *m, entity *e);
bool let_out(meadow *m, entity *container);

// agents.c
bool give_agent(meadow *m, entity *e);
void inform_agent(meadow *m, const entity *e, unsigned old_flags);

// brains.c
brm_result brains_load(meadow *m);
void brains_free(meadow *m);

// body.c
brm_result body_bind(meadow *m);

// orders.c
void order_walk(meadow *m, entity *e, brm_vec3 direction, bool run);
// Has the walk that was just ordered halt level with that point.
void order_halt_at(entity *e, brm_vec3 end);
void order_stop(entity *e);
// Returns false for a direction that has no length.
bool order_face(entity *e, brm_vec3 direction);
// The orders of an entity that is about to be given news.
orders *order_news(meadow *m, entity *e);
void orders_carry_out(meadow *m);

// deeds.c
struct deed_rule {
    const char *name;
    // The tags of the targets that a creature chooses from: "" for its diet, NULL for no choice.
    const char *wants;
    bool needs_target;
    float reach;
    tick takes;
    // Returns false, having changed nothing, if it cannot be done.
    bool (*apply)(meadow *m, entity *actor, entity *target);
};
const deed_rule *deed_find(const char *name);
tag_filter deed_filter(const meadow *m, const deed_rule *rule, const entity *actor);
bool deed_suits(const meadow *m, deed_order deed, const entity *actor);
bool deed_attempt(meadow *m, entity *actor, deed_order deed);

// nature.c
void nature_advance(meadow *m);
void nature_spread_fire(meadow *m, const entity *fire);
void nature_strike_lightning(meadow *m, const entity *struck);

// sky.c
void sky_publish(meadow *m);
void sky_advance(meadow *m);

// story.c
void story_report(meadow *m, meadow_verb verb, const entity *actor, const entity *target,
                  const char *words);
const char *story_line(const char *topic, uint32_t pick);

// scenarios.c
// Picks the scenario, and makes the land and the room that it needs.
brm_result scenario_lay_out(meadow *m);
bool scenario_populate(meadow *m);
void scenario_direct(meadow *m);
bool scenario_waypoint(const entity *walker, const char *route, uint32_t index, brm_vec3 *point);

#endif
