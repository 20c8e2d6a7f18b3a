// Keeps the NATS client from changing what is the game's: the sequence of rand(), and SIGPIPE.
#ifndef FLEET_NATS_GUARD_H
#define FLEET_NATS_GUARD_H

#include <nats/nats.h>

#include <stdbool.h>

// Call it before anything else of the client's.
natsStatus brm_start_nats(void);

// The client writes TLS with no guard against SIGPIPE. Between these two, that signal is held back
// from this thread and from any that it starts; one that is raised is discarded.
typedef struct pipe_guard {
    bool was_blocked, was_pending;
} pipe_guard;

pipe_guard brm_guard_pipe(void);
void brm_unguard_pipe(pipe_guard guard);

#endif
