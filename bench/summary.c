#include "summary.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void summary_add(summary *ratios, const char *engine, const char *workload, double ratio)
{
    for (summary_line *line = ratios->lines; line < ratios->lines + BENCH_MAX_ROWS; line++) {
        if (!line->engine || strcmp(line->engine, engine) == 0) {
            line->engine = engine;
            line->log_sum += log(ratio);
            if (line->count++ == 0 || ratio > line->worst) {
                line->worst = ratio;
                line->worst_workload = workload;
            }
            return;
        }
    }
}

void summary_print(const summary *ratios)
{
    uint32_t brains = 0;
    for (const bench_workload *const *each = bench_workloads; *each; each++) {
        brains += (*each)->scenario != NULL;
    }
    const char *gap = "\n";
    for (const summary_line *line = ratios->lines; line < ratios->lines + BENCH_MAX_ROWS; line++) {
        if (line->engine && line->count == brains) {
            printf("%s%s against c, over %" PRIu32
                   " brains: geometric mean %.2fx, worst %.2fx (%s)\n",
                   gap, line->engine, brains, exp(line->log_sum / brains), line->worst,
                   line->worst_workload);
            gap = "";
        }
    }
}
