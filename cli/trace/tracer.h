// Playing a script on one agent, on the real engine.
#ifndef CLI_TRACE_TRACER_H
#define CLI_TRACE_TRACER_H

#include <stdio.h>

#include "bramble/program.h"

typedef struct cli_trace_def {
    const brm_program *program;
    brm_source script; // with its length
    FILE *out;
    // Watches the agent even if nothing needs it. The trace must be the same either way.
    bool always_watch;
    const char *record_path; // optional
    // Leaves the agent unwatched, and so the transitions of its graphs out of the trace.
    bool never_watch;
    // Optional. Called before the first step, and after each.
    void (*between_steps)(void *context, brm_world *world, brm_tree tree);
    void *context;
} cli_trace_def;

// Returns false after printing why.
bool cli_trace(const cli_trace_def *def);

#endif
