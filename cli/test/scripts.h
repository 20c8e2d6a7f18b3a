// The scripts that one agent has been given, and which of them answers a call.
#ifndef CLI_TEST_SCRIPTS_H
#define CLI_TEST_SCRIPTS_H

#include "bramble/tools.h"

// Zero it to begin, and free `lines` at the end.
typedef struct cli_scripts {
    const brm_test_line **lines; // oldest first
    size_t count;
} cli_scripts;

void cli_add_script(cli_scripts *scripts, const brm_test_line *line);

// The most specific that fits a node with that label, and of those the latest; or NULL.
const brm_test_line *cli_find_script(const cli_scripts *scripts, const brm_decl *leaf,
                                     const char *label, const brm_value *args);

#endif
