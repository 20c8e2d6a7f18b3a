// How a test compares, keeps and prints values.
#ifndef CLI_TEST_VALUES_H
#define CLI_TEST_VALUES_H

#include <stdio.h>

#include "bramble/tools.h"

// One that outlasts the call that gave it.
brm_value cli_copy_value(brm_value value);
void cli_free_value(brm_value value);

// Whether the line gives that parameter a value which a call must have.
bool cli_is_matched(const brm_test_line *line, uint32_t param);
bool cli_has_args(const brm_test_line *line, const brm_value *args);

// Unlike brm_value_to_text(), it gives times in seconds, as the rest of a report does, and entities
// as a test writes them.
void cli_print_value(FILE *out, const brm_test *test, brm_value value, const brm_param_info *type);

#endif
