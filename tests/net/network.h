// Machines on a simulated network. The first one with number 0 begins the session. A machine's
// address is its number plus 1.
#ifndef TESTS_NET_NETWORK_H
#define TESTS_NET_NETWORK_H

#include "machine.h"
#include "support/dice.h"

enum {
    MACHINES = 8
};

typedef struct endpoint {
    machine game; // first, so that a machine can be cast to its endpoint
    struct network *net;
    bool is_cut_off;
    int side;        // of a partition
    bool is_stalled; // it is not updated, and its packets wait
    int joins;       // the machine that it joined
    brm_time clock_offset;
} endpoint;

typedef struct flight {
    brm_time due;
    int from, to;
    size_t length;
    uint8_t *bytes;
} flight;

typedef struct network {
    brm_program *program;
    endpoint endpoints[MACHINES];
    bool has_begun;
    int joins; // the machine that newcomers join
    brm_time now, frame;
    brm_time delay, jitter;
    int loss, duplication; // in hundredths
    dice luck;
    flight *flights;
    size_t flight_count, flight_capacity;
    // Optional: sees each packet as it is sent.
    void (*tap)(struct network *net, const flight *packet);
} network;

// A perfect network with 50 ms frames and no machines yet. Close it when done.
network *network_open(uint64_t seed);
void network_close(void *closing);

// `def` may be NULL.
machine *network_add(network *net, int number, const brm_net_def *def);
machine *network_add_with(network *net, int number, const brm_program *program, brm_net_def def);

// The machine stops dead, with no goodbye.
void network_crash(network *net, int number);

void network_run(network *net, brm_time duration);

// Hands a machine a packet as if from `from`, now.
void network_inject(network *net, int from, int to, const void *bytes, size_t length);

#endif
