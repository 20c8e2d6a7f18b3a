// The clock, and calls that end the benchmark if they fail.
#include "bench.h"

#include <bramble/creatures.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const brm_source bench_brains[];

static double read_clock(const bench_run *run)
{
    struct timespec now;
    clock_gettime(run->by_wall_clock ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

void bench_start(bench_run *run)
{
    run->seconds -= read_clock(run);
}

void bench_stop(bench_run *run)
{
    run->seconds += read_clock(run);
}

static _Noreturn void give_up(brm_result result, const char *detail)
{
    fprintf(stderr, "bramble-bench: %s %s\n", brm_result_name(result), detail);
    exit(1);
}

void bench_check(const brm_world *world, brm_result result)
{
    if (result != BRM_OK) {
        give_up(result, world ? brm_last_error(world) : "");
    }
}

void *bench_allocate(size_t count, size_t size)
{
    void *block = calloc(count, size);
    if (!block) {
        give_up(BRM_ERROR_MEMORY, "");
    }
    return block;
}

char *bench_write_text(void (*write)(FILE *text, uint32_t number), uint32_t number)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) {
        give_up(BRM_ERROR_MEMORY, "");
    }
    write(stream, number);
    if (fclose(stream) != 0) {
        give_up(BRM_ERROR_MEMORY, "");
    }
    return text;
}

const char *bench_brain(const char *file)
{
    for (const brm_source *each = bench_brains; each->name; each++) {
        if (strcmp(each->name, file) == 0) {
            return each->text;
        }
    }
    give_up(BRM_ERROR_ARGUMENT, file);
}

static void print_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    fputs(diagnostic->text, stderr);
}

brm_program *bench_compile(const char *text)
{
    brm_compile_def def = {
        .size = sizeof def,
        .source = {.name = "bench.brain", .text = text},
        .import = brm_import_creatures,
        .report = print_diagnostic,
    };
    brm_program *program = NULL;
    bench_check(NULL, brm_compile(&def, &program));
    return program;
}

brm_world *bench_create_world(brm_jobs jobs)
{
    brm_world_def def = {.size = sizeof def, .jobs = jobs};
    brm_world *world = NULL;
    bench_check(NULL, brm_world_create(&def, &world));
    return world;
}

brm_tree bench_load(brm_world *world, const brm_program *program)
{
    brm_tree tree = {0};
    bench_check(world, brm_load(world, program, NULL, &tree));
    return tree;
}

size_t bench_peak_bytes(brm_world *world)
{
    brm_world_info info = {.size = sizeof info};
    bench_check(world, brm_describe_world(world, &info));
    return info.peak_bytes;
}
