// One machine of a tiny co-op game. A pig walks for six steps, counts a chop and strikes a blow,
// over and over, while a graph changes its mood. It counts the wounds that are posted to it.
// Whatever goes wrong here aborts.
#ifndef TESTS_NET_MACHINE_H
#define TESTS_NET_MACHINE_H

#include "bramble/bramble.h"
#include "bramble/net.h"

enum {
    MAX_ENTITY = 127,
    FIRST_PLAYER = 64, // a peer's player is this plus its number
    STEPS_PER_WALK = 6,
};

// A deed.
typedef struct blow {
    brm_peer striker;
    uint32_t serial; // unique in the process
    uint64_t epoch;  // as the striker believed
    int32_t chops;
} blow;

typedef struct pig {
    brm_entity id;
    // On its owner.
    brm_vec3 position;
    int walks_started, walks_resumed;
    // From effects.
    bool exists;
    int walking, calm, cross; // starts less stops
    int acts, chops;
    int blows, last_blow;
} pig;

typedef struct machine {
    brm_world *world;
    brm_tree tree;
    brm_net *session;
    pig pigs[MAX_ENTITY + 1];
    bool is_frozen;  // its brains are not stepped
    bool is_idle;    // they are, but no walk ends
    brm_entity ring; // each of this many pigs wounds the next with its blows
    brm_time game_time;
    // Optional; they come before the machine's own handling.
    void (*on_effect)(struct machine *self, const brm_effect *effect);
    void (*on_presence)(struct machine *self, brm_peer peer, bool is_present);
    void (*on_reset)(struct machine *self);
    void *context;
} machine;

extern const char pig_brain[];
brm_program *compile_brain(const char *text);

// `def` needs only `is_host`, `send` and whatever the test is about. The machine must not move.
brm_result machine_open(machine *self, const brm_program *program, brm_net_def def);
void machine_close(machine *self);

// Steps the brains, and places the pigs that are its own.
void machine_think(machine *self, brm_time elapsed);

brm_net_info machine_info(const machine *self);
// A variable of a pig that is its own.
int32_t machine_read(const machine *self, brm_entity id, const char *variable);
brm_result wound(machine *self, brm_entity from, brm_entity to, int32_t depth);
brm_result spawn_pig(machine *host, brm_entity id, float x);
brm_result spawn_player(machine *host, brm_peer peer, float x);

#endif
