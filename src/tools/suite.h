// Checked tests. They are kept in their program's arena.
#ifndef BRM_TOOLS_SUITE_H
#define BRM_TOOLS_SUITE_H

#include "bramble/tools.h"
#include "program/program.h"

typedef struct brm_checked_line {
    brm_test_line line;
    const brm_suite *suite;
    const brm_term *expected; // of constants, operators and declared variables
} brm_checked_line;

typedef struct brm_checked_test {
    brm_test test;
    brm_checked_line *lines;
    uint32_t line_count;
    brm_test_agent *agents;
    uint32_t agent_count;
} brm_checked_test;

struct brm_suite {
    brm_program *program;
    brm_checked_test *tests;
    uint32_t test_count;
};

#endif
