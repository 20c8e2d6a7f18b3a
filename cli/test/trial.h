// One test, while it runs.
#ifndef CLI_TEST_TRIAL_H
#define CLI_TEST_TRIAL_H

#include <stdio.h>

#include "agent.h"
#include "bramble/record.h"
#include "coverage.h"

typedef struct cli_write {
    uint32_t step; // 0 if no node has written it
    const cli_agent *agent;
    brm_node node;
} cli_write;

typedef struct cli_trial {
    const brm_test *test;
    const brm_program *program;
    cli_stage stage;
    brm_recorder *recorder;
    uint32_t line_count;
    uint32_t step; // how many have been taken

    cli_agent *agents;
    uint32_t agent_count;
    brm_group *groups; // by their numbers in the test
    size_t variable_count;
    cli_write *writes;
    uint32_t *nevers; // their places among the lines
    size_t never_count;

    FILE *report;
    bool has_failed;
} cli_trial;

// Returns NULL if it passed; else the lines that say why not, for the caller to free. `coverage`
// may be NULL.
char *cli_run_test(const brm_suite *suite, const brm_test *test, cli_coverage *coverage);

typedef enum cli_finding {
    CLI_LEFT_OUT, // its tree has no such node
    CLI_MET,      // for a `never`: it did what it should not
    CLI_UNMET,
} cli_finding;

// How one agent stands with the expectation at `index`.
cli_finding cli_examine(const cli_trial *trial, const cli_agent *agent, uint32_t index);
brm_value cli_read_variable(const cli_trial *trial, const cli_agent *agent,
                            const brm_decl *variable);

// In game.c: makes the world and its agents, and plays the game's part in it.
bool cli_open_game(cli_trial *trial);
void cli_close_game(cli_trial *trial);
cli_write *cli_latest_write(const cli_trial *trial, const cli_agent *agent,
                            const brm_decl *variable);

// In failure.c. Each fails the trial, and says why.
void cli_fail_at(cli_trial *trial, brm_position position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool cli_succeeds(cli_trial *trial, brm_position position, brm_result result); // unless BRM_OK
void cli_fail_unknown_node(cli_trial *trial, const brm_test_line *line);
// `met` agents meet the line. It tells of those that are `at_fault`.
void cli_fail_line(cli_trial *trial, uint32_t index, uint32_t met, cli_finding at_fault);

#endif
