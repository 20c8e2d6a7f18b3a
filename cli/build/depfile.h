// A rule for Make or Ninja, which says what an output was made from.
#ifndef CLI_BUILD_DEPFILE_H
#define CLI_BUILD_DEPFILE_H

#include <stdio.h>

#include "../brain.h"

// Returns false, after printing why, if a rule cannot hold one of the paths.
bool cli_write_depfile(FILE *out, const char *target, const cli_importer *importer);

#endif
