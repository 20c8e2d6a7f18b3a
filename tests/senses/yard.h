// Perceivers and targets, for the tests. Perceiver n is entity 1000 + n, and target n is entity n
// + 1.
#ifndef TESTS_SENSES_YARD_H
#define TESTS_SENSES_YARD_H

#include <bramble/bramble.h>
#include <bramble/record.h>
#include <bramble/senses.h>
#include <math.h>

#include "../../addons/support/bytes.h"
#include "support/dice.h"
#include "support/test.h"

#define LOOK (200 * BRM_MILLISECOND)

enum {
    MOST_PERCEIVERS = 200,
    MOST_TARGETS = 200,
    FIRST_PERCEIVER = 1000
};

// The fields of `contact`.
enum {
    WHO,
    POSITION,
    AGE,
    AWARENESS,
    BY,
    IS_SEEN,
    IS_NOTICED
};

typedef struct yard {
    brm_program *program;
    brm_world *world;
    brm_senses *senses;
    brm_recorder *recorder;
    brm_tree tree;
    brm_agent agents[MOST_PERCEIVERS];
    brm_pose poses[MOST_PERCEIVERS];
    brm_perceiver_def defs[MOST_PERCEIVERS];
    uint32_t perceiver_count;
    brm_target targets[MOST_TARGETS];
    uint32_t target_count;
    float wall_x; // hides, and halves a noise; 0 for none
    uint32_t sight_tests;
} yard;

// Counts each event in a variable, such as `times_heard`, and keeps the latest noise's fields.
extern const char counting_brain[];

// It lasts until the test ends, or until yard_close(). `allocator` may be NULL.
yard *yard_open(const char *brain, const brm_allocator *allocator, brm_jobs jobs);
void yard_close(yard *self);
brm_program *yard_compile(const char *brain);
// The def needs no `size` or `entity`. The perceiver faces along x.
brm_agent yard_add(yard *self, brm_vec3 position, brm_perceiver_def def);
brm_target *yard_target(yard *self, float x, float z);
bool yard_is_clear(const yard *self, brm_vec3 from, brm_vec3 to);
void yard_step(yard *self, brm_time frame);
// A step and a look for each.
void yard_look(yard *self, int count);
brm_value yard_get(yard *self, uint32_t who, const char *name);
// A field of the perceiver's contact with that entity; of type BRM_NONE if it has none.
brm_value yard_contact(yard *self, uint32_t who, brm_entity entity, uint32_t field);
// How many of the event the perceiver's brain has heard, after a step in which no time passes.
int yard_times(yard *self, uint32_t who, const char *event);
// Starts recording the first perceiver. The answer lasts until the next.
void yard_record(yard *self);
const char *yard_why(yard *self, const char *node);

#endif
