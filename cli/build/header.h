// The header of typed ids that goes with a program's generated C.
#ifndef CLI_BUILD_HEADER_H
#define CLI_BUILD_HEADER_H

#include <stdio.h>

#include "c_names.h"

// It refers to the generated code as PREFIX_compiled. Returns false, after printing why, if two
// names would be one in C.
bool cli_write_header(FILE *out, const brm_program *program, const char *prefix,
                      cli_c_names *names);

#endif
