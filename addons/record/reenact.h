// A brain test that is run as it is written, so that it holds only lines which pass. Its leaves do
// what those of `bramble test` do.
#ifndef RECORD_REENACT_H
#define RECORD_REENACT_H

#include "../support/values.h"
#include "bramble/bramble.h"
#include "recording.h"

// What a leaf gives, at the nodes with that label or at all others if it is empty.
typedef struct rec_script {
    const brm_decl *leaf;
    const char *label;
    brm_status status; // of a task or action; BRM_READY declines
    brm_value value;   // of a condition or query, or for an `out` parameter
} rec_script;

typedef struct rec_trial {
    brm_buffer *text;
    const brm_program *program;
    brm_world *world;
    brm_tree tree;
    brm_agent agent;
    brm_buffer leaves;  // their contexts
    brm_buffer scripts; // of rec_script
    brm_time step;
    uint32_t steps, steps_written;
    bool has_error; // in a step
} rec_trial;

// `text` gets the lines. Close it whatever the result.
brm_result brm_rec_trial_open(rec_trial *trial, const brm_program *program, const char *tree,
                              brm_time step, brm_buffer *text);
void brm_rec_trial_close(rec_trial *trial);

// Each does something, and writes the line for it unless it is so already.
void brm_rec_trial_script(rec_trial *trial, rec_script script);
void brm_rec_trial_set(rec_trial *trial, const brm_decl *variable, brm_value value);
void brm_rec_trial_post(rec_trial *trial, const brm_decl *event, const brm_value *fields,
                        uint32_t count);
void brm_rec_trial_step(rec_trial *trial);

// Whether some node of that name has that status after the latest step.
bool brm_rec_trial_has(const rec_trial *trial, const char *name, brm_status status);

// "expect running wander"
void brm_rec_trial_expect(rec_trial *trial, const char *what, const char *name);

// Writes nothing unless the variable has that value.
void brm_rec_trial_expect_value(rec_trial *trial, const brm_decl *variable, brm_value value);

#endif
