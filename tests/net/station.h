// A machine of the tiny game on a real socket, on loopback.
#ifndef TESTS_NET_STATION_H
#define TESTS_NET_STATION_H

#include <sys/types.h>

#include "bramble/net_enet.h"
#include "machine.h"

#define FRAME (10 * BRM_MILLISECOND)
// For whatever must happen sooner or later.
#define PATIENCE (20 * BRM_SECOND)

typedef struct station {
    machine game;
    brm_enet *enet;
    brm_program *program;
} station;

brm_time real_time(void);

// `code` may be NULL.
bool station_open(station *self, const char *address, bool is_host, const char *code);
void station_close(void *closing);

// Thinks and updates, and does not sleep.
void station_frame(station *self, brm_time now);
brm_enet_info station_info(const station *self);

// Runs `play` in a child process, which is killed when the test ends.
void start_child(pid_t *child, void (*play)(const void *context), const void *context);
// By SIGKILL.
void end_child(void *child);

#endif
