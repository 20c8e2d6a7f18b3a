// Imports text, and plays what comes out.
#ifndef TESTS_IMPORT_HARNESS_H
#define TESTS_IMPORT_HARNESS_H

#include "bramble/import.h"
#include "support/test.h"
#include "support/text.h"

// Of the latest import; gone when the test ends.
typedef struct imported {
    brm_result result;
    brm_import_info counts;
    text brain, findings;
} imported;
extern imported latest;

// Leaves whose names are `do` and a digit are instant, and `Asked` is a condition. Includes are
// read from the disk.
brm_result try_import(const char *name, const char *source, bool strict);
// With no `path`, the whole project.
brm_result try_import_project(const char *path, const char *const *project);

// The import must succeed, and `bramble fmt` must have nothing to change.
void import(const char *source);
// Nothing may be written, and the error must hold `expected`.
void assert_refused(const char *source, const char *expected);

// A file of format 4 whose tree `main` holds `nodes`. `c1` and `c2` are conditions.
void import_xml(const char *nodes);
void import_xml_with(const char *nodes, const char *more);

// `script` holds members of a trace's script, with ' for ". `expected` has `|` between steps, and
// `=S` or `=F` where the tree ends.
void assert_plays(const char *script, const char *expected);
const char *play(const char *script, int steps);

void assert_holds(const text *haystack, const char *needle);

// Its bytes last until the test ends.
text read_file(const char *path);
// A copy with " for each ', that lasts until the test ends.
char *requote(const char *source);
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));

#endif
