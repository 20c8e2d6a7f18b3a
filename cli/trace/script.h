// The script of a trace: what the game and the leaves do on each step.
#ifndef CLI_TRACE_SCRIPT_H
#define CLI_TRACE_SCRIPT_H

#include "bramble/bramble.h"
#include "json_file.h"

// A key of `leaves` or `sleep_ms`: a leaf's name, or a label.
typedef struct cli_leaf_script {
    const char *letters; // NULL if the key is not in `leaves`, or is a query's
    size_t length;
    bool is_in_leaves, is_in_sleeps;
    brm_time sleep;
    brm_value answer; // of a query; the player keeps it up to date
} cli_leaf_script;

// Done just before a step: writing a variable, posting an event, or changing a query's answer.
typedef struct cli_input {
    int64_t step;
    size_t order;
    const brm_decl *decl;
    cli_leaf_script *entry; // for a query
    brm_value *values;
    uint32_t value_count, value_room;
} cli_input;

// Strings belong to the document.
typedef struct cli_script {
    const cli_json *json;
    const brm_program *program;
    const char *tree; // NULL for the default
    int64_t steps, seed;
    brm_time step_time;
    cli_input *inputs; // in order of step
    size_t input_count;
    cli_leaf_script *leaves;
    json_t *leaf_numbers; // by key
} cli_script;

// A script is read in two halves, since labels are known only once its tree is loaded. Both return
// false after printing why. Free the script either way.
bool cli_read_script_settings(cli_script *script, const cli_json *json, const brm_program *program);
bool cli_read_script_inputs(cli_script *script, brm_world *world, brm_tree tree);
void cli_free_script(cli_script *script);

// NULL if the script has no such key.
cli_leaf_script *cli_find_leaf_script(const cli_script *script, const char *key);

// The leaf that a node is, or NULL.
const brm_decl *cli_leaf_of(const brm_program *program, const brm_node_info *node);

#endif
