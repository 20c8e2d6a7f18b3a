// A worker whose agents age, and count the `poke` events that reach them.
#ifndef TESTS_FLEET_WORKER_H
#define TESTS_FLEET_WORKER_H

#include "bramble/bramble.h"
#include "bramble/fleet.h"

enum {
    ZONES = 12
};

typedef struct worker {
    brm_program *program;
    brm_world *world;
    brm_tree tree;
    brm_fleet *fleet;
    uint32_t agent_count; // in the whole fleet, with ids from 1
    uint32_t agents_made;
    size_t data_size; // of each creature in the first zone
    brm_time game_time;
    char cause[256];
} worker;

// `def` needs only a URL and whatever the test is about. Close the worker whatever the result.
brm_result worker_open(worker *self, uint32_t agent_count, brm_fleet_def def);
void worker_close(void *closing);

void assert_refused(brm_fleet_def def, brm_result result, const char *cause);

// Updates the fleet, then steps the world.
void worker_frame(worker *self);

brm_fleet_info worker_info(const worker *self);

// -1 if the agent is not on this worker.
int32_t worker_read(const worker *self, brm_entity creature, const char *variable);

brm_time real_time(void);

// For a test that has a play_frame().
#define PLAY_UNTIL(condition)                                           \
    for (brm_time end = real_time() + 30 * BRM_SECOND; !(condition);) { \
        assert_true(real_time() < end);                                 \
        play_frame();                                                   \
    }

#endif
