// A game of one creature, a few props and one straight wall, by default in steps of 10 ms.
#ifndef TESTS_CREATURES_MOCK_BODY_H
#define TESTS_CREATURES_MOCK_BODY_H

#include <bramble/bramble.h>
#include <bramble/creatures.h>

#include "support/dice.h"
#include "support/test.h"

#define WALK_SPEED 2.0F
#define RUN_SPEED 5.0F

enum {
    MOST_PROPS = 8,
    HOME = 100
};

// Its entity is its index in `props`, plus `id_shift`.
typedef struct prop {
    const char *tag; // NULL once it is gone.
    brm_vec3 position;
    brm_vec3 velocity;
} prop;

// How fast the creature goes, and how often it gets to think.
typedef struct pace {
    float walk_speed, run_speed;
    double frame;    // In seconds.
    double jitter;   // The share by which a frame is longer or shorter, at random.
    double interval; // For brm_set_interval().
    uint32_t crowd;  // Busy agents, with which it shares a budget of one a step.
} pace;

typedef struct snapshot {
    char bytes[8192];
    size_t length;
} snapshot;

typedef struct mock_game {
    brm_world *world;
    brm_program *program;
    brm_agent agent;
    brm_body_def body;
    pace pace;
    dice luck;
    double now, stepped_at;
    brm_status status; // Of the tree.

    brm_vec3 position, facing;
    float speed;
    float lag; // The share of its velocity that it keeps from one frame to the next.
    brm_vec3 velocity;
    bool has_end;
    brm_vec3 end;
    prop props[MOST_PROPS];
    brm_entity id_shift;
    bool has_home;
    brm_home home;
    // It stands at x = wall_x, from -wall_reach to wall_reach in z. Walking into it fails the test.
    float wall_x, wall_reach;
    bool is_boxed_in;
    const brm_vec3 *route;
    uint32_t route_length;
    brm_status act_result;
    bool has_deed;

    int moves, stops, acts, lines, visits, resumed_deeds;
    brm_deed deed;
    brm_ticket ticket;
    double acted_at, spoke_at;
    const char *topic;
} mock_game;

// Fresh for each test, once set_up() is called: the creature is at the origin, facing +x.
extern mock_game game;

// The body starts with neither `move_until` nor `resume_deed`.
void set_up(void);
void add_move_until(void);
void add_resume_deed(void);
// Gives the creature `once tree main { while(allowed) { NODES } }`. The variable `prop_1` is that
// prop.
void think(const char *nodes);
void interrupt(void);
// Carries the agent over a snapshot into a new world, whose body has had no orders and whose props
// have other ids.
void save_and_restore(void);
snapshot save_world(void);
// Fails the test if anything is reset. Props get other ids if `remaps`.
void load_world(const snapshot *saved, bool remaps);

void step(void);
void run_for(double seconds);
// Returns the tree's result, or BRM_RUNNING after that long.
brm_status finish_within(double seconds);

brm_vec3 at(float x, float z);
float distance_from(brm_vec3 point);
void put(int index, const char *tag, brm_vec3 position);
void set_home(brm_entity entity, brm_vec3 position);

#define assert_near(value, expected, margin) \
    assert_float_equal((float)(value), (float)(expected), (float)(margin))

#endif
