// Which nodes the tests have entered. A node is known by where it is written, so every call of a
// subtree, in any test of any file, counts toward it.
#ifndef CLI_TEST_COVERAGE_H
#define CLI_TEST_COVERAGE_H

#include "bramble/bramble.h"

typedef struct cli_coverage cli_coverage;

cli_coverage *cli_coverage_create(void);
void cli_coverage_destroy(cli_coverage *coverage);

// Lists the program's trees and graphs, so that one which no test reaches is not overlooked.
void cli_coverage_add_program(cli_coverage *coverage, const brm_program *program);

// `is_entered` has an entry for each node of the tree.
void cli_coverage_add_run(cli_coverage *coverage, const brm_program *program, brm_world *world,
                          brm_tree tree, const bool *is_entered);

void cli_coverage_print(const cli_coverage *coverage);

#endif
