// Follows what the nodes that a test's line names have done.
#ifndef CLI_TEST_WATCH_H
#define CLI_TEST_WATCH_H

#include "../stand_ins.h"
#include "bramble/tools.h"

// Steps are numbered from 1 here, so that 0 is never.
typedef struct cli_watch {
    struct cli_watch *next_of_node, *next_of_line;
    const brm_test_line *line;
    brm_node node;
    bool is_open;
    uint32_t entered, ran, succeeded, failed, stopped; // the latest step of each
    bool has_latest_args;                              // only if the line gives some
    brm_value latest_args[];                           // whose strings are copies
} cli_watch;

void cli_watch_destroy(cli_watch *watch);

void cli_watch_notice(cli_watch *first_of_node, const brm_notice *notice, uint32_t step);
void cli_watch_act(cli_watch *first_of_node, const brm_call *call, cli_act act, uint32_t step);

// The first that does what its line's kind names, in the steps from `since` on; or NULL.
const cli_watch *cli_watch_find(const cli_watch *first_of_line, uint32_t since);

#endif
