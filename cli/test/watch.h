// Follows what the nodes that a test's line names have done.
#ifndef CLI_TEST_WATCH_H
#define CLI_TEST_WATCH_H

#include "../stand_ins.h"
#include "bramble/tools.h"

// One node of one agent, for one line. Steps are numbered from 1 here, so that 0 is never.
typedef struct cli_watch {
    struct cli_watch *next_of_node, *next_of_line;
    const brm_test_line *line;
    brm_node node;
    uint32_t since; // the first step that the line is about

    // Of the latest run.
    uint32_t entered;
    bool is_open, is_counted;

    uint32_t ran, started, succeeded, failed, stopped; // how often
    uint32_t fields_seen;                              // of the post that is being made
    bool has_latest_args;                              // only if the line gives some
    brm_value latest_args[];                           // copies
} cli_watch;

cli_watch *cli_watch_create(const brm_test_line *line, brm_node node, uint32_t since);
void cli_watch_destroy(cli_watch *watch);

void cli_watch_notice(cli_watch *first_of_node, const brm_notice *notice, uint32_t step);
// A task started or was updated, or an action was done, in the node or below it.
void cli_watch_work(cli_watch *first_of_node, uint32_t step);
void cli_watch_act(cli_watch *first_of_node, const brm_value *args, cli_act act, uint32_t step);

// How often they have done what their line's kind names.
uint64_t cli_watch_count(const cli_watch *first_of_line);
// The first that has done it; or NULL.
const cli_watch *cli_watch_find(const cli_watch *first_of_line);
// Has them count from `step` on, as if for a new line.
void cli_watch_restart(cli_watch *first_of_line, uint32_t step);

#endif
