// A connection to NATS that is made again whenever it breaks or goes silent.
#ifndef FLEET_CONNECTION_H
#define FLEET_CONNECTION_H

#include <nats/nats.h>

#include <stdatomic.h>

#include "bramble/fleet.h"

typedef struct connection {
    natsConnection *client;
    // Asking the client for its state would wait while it dials. Its callbacks may come after the
    // close, so this is freed by whichever is later.
    atomic_uint *state;
} connection;

// Close it whatever the result.
natsStatus brm_connection_open(connection *server, const brm_fleet_def *def);
void brm_connection_close(connection *server);

// NULL while it is up; else why it is not.
const char *brm_connection_fault(const connection *server);

#endif
