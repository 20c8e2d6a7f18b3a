// A rehearsal, and its first agent.
#ifndef TESTS_DEBUG_STAGE_H
#define TESTS_DEBUG_STAGE_H

#include "client.h"

typedef struct stage {
    brm_debug_session *session;
    const char *agent;
} stage;

stage rehearse_text(const char *text);

// A request whose first argument is the agent.
json_t *about(stage on, const char *verb, const char *args, const char *payload);

// Returns how many steps were made.
int poll_times(stage on, int count);

// Of the first node with that name or text.
const char *key_of(stage on, const char *name);

json_t *save_text(stage on, const char *text);

#endif
