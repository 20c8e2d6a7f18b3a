// One test, while it runs.
#ifndef CLI_TEST_TRIAL_H
#define CLI_TEST_TRIAL_H

#include <stdio.h>

#include "bramble/record.h"
#include "coverage.h"
#include "watch.h"

#define CLI_LOG_LINES_KEPT 10

typedef struct cli_write {
    uint32_t step; // 0 if no node has written it
    brm_node node;
    bool is_told;
} cli_write;

typedef struct cli_trial {
    const brm_test *test;
    cli_stage stage;
    brm_tree tree;
    brm_agent agent;
    brm_recorder *recorder;
    uint32_t step;       // how many have been taken
    uint32_t first_step; // of the latest `step` or `wait`

    cli_watch **node_watches, **line_watches;
    brm_node *parents;
    bool *is_entered;
    cli_write *writes; // by variable id
    const brm_test_line **scripts;
    size_t script_count;
    uint32_t *nevers; // their places among the lines
    size_t never_count;
    char *log[CLI_LOG_LINES_KEPT]; // a ring
    size_t log_count;

    FILE *report;
    bool has_failed;
} cli_trial;

// Returns NULL if it passed; else the lines that say why not, for the caller to free. `coverage`
// may be NULL.
char *cli_run_test(const brm_suite *suite, const brm_test *test, cli_coverage *coverage);

// In test_failure.c. Each fails the trial, and says why.
void cli_fail_at(cli_trial *trial, brm_position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void cli_fail_unknown_node(cli_trial *trial, const brm_test_line *line);
void cli_fail_node(cli_trial *trial, const cli_watch *first_of_line, const cli_watch *culprit);
void cli_fail_expression(cli_trial *trial, const brm_test_line *line);

// A reader for brm_line_holds(), whose context is the trial.
brm_value cli_trial_read(void *trial, const brm_decl *variable);

#endif
