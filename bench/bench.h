// A workload of the benchmark, and what its rows are written with.
//
// To add one, define a bench_workload in a file of its own and list it in workloads.c.
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <bramble/bramble.h>

#include <stdio.h>

#define BENCH_MAX_ROWS 4

// A thirtieth of a game second.
#define BENCH_FRAME ((brm_time)33333)

// One run of one row. A row sets itself up, does `frames` frames between bench_start() and
// bench_stop(), and fills the last two fields.
typedef struct bench_run {
    const struct scenario *scenario; // the workload's
    uint32_t agents;
    uint32_t frames;
    bool by_wall_clock;
    double seconds;
    size_t bytes;
    uint32_t checksum;
    double figure; // for a workload that is not about time
} bench_run;

typedef struct bench_row {
    const char *engine;
    void (*run)(bench_run *run);
    uint32_t scale; // multiplies the workload's agents; 0 means 1
} bench_row;

typedef struct bench_workload {
    const char *name;
    const char *summary;
    uint32_t agents, frames; // unless the command line says otherwise
    bool by_wall_clock;      // for threads; else the process's CPU time
    bool per_frame;          // the table compares whole frames, not the cost of each agent
    const char *figure;      // if set, the unit of the runs' `figure`, which is compared instead
    // Ratios are to the first. Rows with as many agents as it must give its checksum.
    bench_row rows[BENCH_MAX_ROWS];
    // Set for a brain of brains/ beside C by hand. The table's summary is of these workloads.
    const struct scenario *scenario;
} bench_workload;

// Ends with NULL.
extern const bench_workload *const bench_workloads[];

// The time between each such pair adds to `run->seconds`.
void bench_start(bench_run *run);
void bench_stop(bench_run *run);

// These print the cause and exit on failure. `world` may be NULL.
void bench_check(const brm_world *world, brm_result result);
void *bench_allocate(size_t count, size_t size); // zeroed; release with free()
char *bench_write_text(void (*write)(FILE *text, uint32_t number), uint32_t number); // likewise
const char *bench_brain(const char *file);    // the text of a file of brains/
brm_program *bench_compile(const char *text); // it may import the add-ons
brm_world *bench_create_world(brm_jobs jobs);
brm_tree bench_load(brm_world *world, const brm_program *program);
size_t bench_peak_bytes(brm_world *world);

#endif
