// Test results, and the JUnit XML that CI servers read.
#ifndef CLI_TEST_JUNIT_H
#define CLI_TEST_JUNIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct cli_result {
    const char *file;
    char *name; // NULL for a file that could not be compiled
    uint32_t line;
    char *failure; // printable lines; NULL if it passed
    double seconds;
} cli_result;

// Those of one file are side by side. Returns false after printing why.
bool cli_write_junit(const char *path, const cli_result *results, size_t count);

#endif
