// Machines on a simulated network. The first in seat 0 begins the session. A seat's address is
// its number plus 1.
#ifndef TESTS_NET_NETWORK_H
#define TESTS_NET_NETWORK_H

#include "machine.h"
#include "support/dice.h"

enum {
    SEATS = 8
};

typedef struct seat {
    machine game; // first, so that a machine can be cast to its seat
    struct network *net;
    bool is_cut_off;
    int side;        // of a partition
    bool is_stalled; // it is not updated, and its packets wait
    int door;        // the seat that it joined
    brm_time clock_offset;
} seat;

typedef struct flight {
    brm_time due;
    int from, to;
    size_t length;
    uint8_t *bytes;
} flight;

typedef struct network {
    brm_program *program;
    seat seats[SEATS];
    bool has_begun;
    int door; // the seat that newcomers join
    brm_time now, frame;
    brm_time delay, jitter;
    int loss, duplication; // in hundredths
    dice luck;
    flight *flights;
    size_t flight_count, flight_capacity;
    // Optional: sees each packet as it is sent.
    void (*tap)(struct network *net, const flight *packet);
} network;

// A perfect network with 50 ms frames and empty seats. Close it when done.
network *network_open(uint64_t seed);
void network_close(void *closing);

// `def` may be NULL.
machine *network_seat(network *net, int number, const brm_net_def *def);
machine *network_seat_with(network *net, int number, const brm_program *program, brm_net_def def);

// The machine stops dead, with no goodbye.
void network_crash(network *net, int number);

void network_run(network *net, brm_time duration);

// Hands a seat a packet as if from `from`, now.
void network_inject(network *net, int from, int to, const void *bytes, size_t length);

#endif
