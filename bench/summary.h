// The end of the table: how each engine compares with C by hand over all the brains.
#ifndef BENCH_SUMMARY_H
#define BENCH_SUMMARY_H

#include "bench.h"

typedef struct summary_line {
    const char *engine;
    uint32_t count;
    double log_sum;
    double worst;
    const char *worst_workload;
} summary_line;

typedef struct summary {
    summary_line lines[BENCH_MAX_ROWS];
} summary;

void summary_add(summary *ratios, const char *engine, const char *workload, double ratio);

// Leaves out an engine that did not run every brain, since its mean would not compare.
void summary_print(const summary *ratios);

#endif
