// bramble-bench: times each workload on the engine, beside the same job written by hand.
#include "bench.h"
#include "summary.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_AGENTS = 100000000,
    MAX_FRAMES = 100000000,
    MAX_REPEAT = 1000,
    DEFAULT_REPEAT = 5,
    TABLE_SECONDS = 2, // of CPU time, after which the whole table repeats a workload no more
};

typedef struct options {
    const bench_workload *workload; // NULL for all
    const char *engine;             // NULL for all
    uint32_t agents, frames;        // 0 for the workload's own
    uint32_t repeat;
    bool is_time_limited; // every workload is wanted, and --repeat was not given
    bool only_brains;
    bool json;
} options;

static void print_help(void)
{
    printf("usage: bramble-bench [--workload NAME] [--agents N] [--frames F] [--json]\n\n"
           "  --workload NAME  run only this one\n"
           "  --brains         run only those that the table's summary is of\n"
           "  --agents N       how many agents; rows that compare sizes take multiples of it\n"
           "  --frames F       how many frames, at 30 a game second\n"
           "  --json           print an object a line in place of the table\n"
           "  --engine NAME    run only the rows of this engine\n"
           "  --repeat N       keep the fastest of N runs (default %d; in the whole table,\n"
           "                   fewer of the slow workloads)\n\nworkloads:\n",
           DEFAULT_REPEAT);
    for (const bench_workload *const *each = bench_workloads; *each; each++) {
        printf("  %-17s %s\n", (*each)->name, (*each)->summary);
    }
}

static _Noreturn void refuse(const char *complaint, const char *word)
{
    fprintf(stderr, "bramble-bench: %s '%s'; see --help\n", complaint, word);
    exit(2);
}

static uint32_t parse_count(const char *flag, const char *text, uint32_t max)
{
    char *end = NULL;
    errno = 0;
    long long count = strtoll(text, &end, 10);
    if (errno != 0 || *end != '\0' || count < 1 || count > max) {
        char complaint[80];
        snprintf(complaint, sizeof complaint, "%s takes a number from 1 to %" PRIu32 ", not", flag,
                 max);
        refuse(complaint, text);
    }
    return (uint32_t)count;
}

static const bench_workload *find_workload(const char *name)
{
    for (const bench_workload *const *each = bench_workloads; *each; each++) {
        if (strcmp((*each)->name, name) == 0) {
            return *each;
        }
    }
    refuse("there is no workload", name);
}

static options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"workload", required_argument, NULL, 'w'},
        {"engine", required_argument, NULL, 'e'},
        {"agents", required_argument, NULL, 'a'},
        {"frames", required_argument, NULL, 'f'},
        {"repeat", required_argument, NULL, 'r'},
        {"json", no_argument, NULL, 'j'},
        {"brains", no_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    options chosen = {0};
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (letter) {
        case 'w':
            chosen.workload = find_workload(optarg);
            break;
        case 'e':
            chosen.engine = optarg;
            break;
        case 'a':
            chosen.agents = parse_count("--agents", optarg, MAX_AGENTS);
            break;
        case 'f':
            chosen.frames = parse_count("--frames", optarg, MAX_FRAMES);
            break;
        case 'r':
            chosen.repeat = parse_count("--repeat", optarg, MAX_REPEAT);
            break;
        case 'b':
            chosen.only_brains = true;
            break;
        case 'j':
            chosen.json = true;
            break;
        case 'h':
            print_help();
            exit(0);
        default:
            exit(2);
        }
    }
    if (optind < argc) {
        refuse("unexpected argument", argv[optind]);
    }
    if (chosen.only_brains && chosen.workload && !chosen.workload->scenario) {
        refuse("--brains leaves out", chosen.workload->name);
    }
    chosen.is_time_limited = !chosen.workload && chosen.repeat == 0;
    chosen.repeat = chosen.repeat ? chosen.repeat : DEFAULT_REPEAT;
    return chosen;
}

static bool is_chosen(const options *chosen, const bench_row *row)
{
    return row->run && (!chosen->engine || strcmp(chosen->engine, row->engine) == 0);
}

static bench_run run_row(const options *chosen, const bench_workload *workload,
                         const bench_row *row)
{
    uint64_t agents = chosen->agents ? chosen->agents : workload->agents;
    agents *= row->scale ? row->scale : 1;
    if (agents > MAX_AGENTS) {
        refuse("--agents is too large for the biggest row of", workload->name);
    }
    bench_run run = {
        .scenario = workload->scenario,
        .agents = (uint32_t)agents,
        .frames = chosen->frames ? chosen->frames : workload->frames,
        .by_wall_clock = workload->by_wall_clock,
    };
    row->run(&run);
    return run;
}

static double ns_per_agent_step(const bench_run *run)
{
    return run->seconds * 1e9 / run->frames / run->agents;
}

static double cost(const bench_workload *workload, const bench_run *run)
{
    if (workload->figure) {
        return run->figure;
    }
    return ns_per_agent_step(run) * (workload->per_frame ? run->agents : 1);
}

static void print_row(const options *chosen, const bench_workload *workload, const char *engine,
                      const bench_run *run, const bench_run *first)
{
    double bytes = (double)run->bytes / run->agents;
    if (chosen->json) {
        printf("{\"workload\": \"%s\", \"engine\": \"%s\", \"agents\": %" PRIu32
               ", \"frames\": %" PRIu32 ", \"ns_per_agent_step\": %.6g, \"bytes_per_agent\": %.6g"
               ", \"checksum\": %" PRIu32,
               workload->name, engine, run->agents, run->frames, ns_per_agent_step(run), bytes,
               run->checksum);
        if (workload->figure) {
            printf(", \"figure\": %.6g, \"unit\": \"%s\"", run->figure, workload->figure);
        }
        puts("}");
    } else {
        printf("  %-20s %9" PRIu32 " %7" PRIu32 " %11.3f %7.3fx %9.1f %11" PRIu32 "\n", engine,
               run->agents, run->frames, cost(workload, run),
               cost(workload, run) / cost(workload, first), bytes, run->checksum);
    }
}

// Rows take turns, so that a slow spell of the machine falls on them all.
static void measure(const options *chosen, const bench_workload *workload, bench_run *fastest)
{
    clock_t began = clock();
    for (uint32_t round = 0; round < (workload->figure ? 1 : chosen->repeat); round++) {
        if (chosen->is_time_limited && clock() - began > TABLE_SECONDS * CLOCKS_PER_SEC) {
            break;
        }
        for (int i = 0; i < BENCH_MAX_ROWS; i++) {
            if (is_chosen(chosen, &workload->rows[i])) {
                bench_run run = run_row(chosen, workload, &workload->rows[i]);
                if (round == 0 || run.seconds < fastest[i].seconds) {
                    fastest[i] = run;
                }
            }
        }
    }
}

// Returns how many rows it printed, and clears `*agreed` if two did different work.
static int report(const options *chosen, const bench_workload *workload, summary *ratios,
                  bool *agreed)
{
    bench_run runs[BENCH_MAX_ROWS] = {0};
    measure(chosen, workload, runs);

    const bench_run *first = NULL;
    int printed = 0;
    for (int i = 0; i < BENCH_MAX_ROWS; i++) {
        if (runs[i].agents == 0) {
            continue;
        }
        if (!first && !chosen->json) {
            printf("\n%s: %s\n  %-20s %9s %7s %11s %8s %9s %11s\n", workload->name,
                   workload->summary, "engine", "agents", "frames",
                   workload->figure      ? workload->figure
                   : workload->per_frame ? "ns/frame"
                                         : "ns/agent",
                   "ratio", "bytes", "checksum");
        }
        first = first ? first : &runs[i];
        print_row(chosen, workload, workload->rows[i].engine, &runs[i], first);
        printed++;
        if (workload->scenario && i > 0 && first == &runs[0]) {
            summary_add(ratios, workload->rows[i].engine, workload->name,
                        cost(workload, &runs[i]) / cost(workload, first));
        }
        if (runs[i].agents == first->agents && runs[i].checksum != first->checksum) {
            fprintf(stderr, "bramble-bench: %s: the checksum of %s differs from the first row's\n",
                    workload->name, workload->rows[i].engine);
            *agreed = false;
        }
    }
    fflush(stdout);
    return printed;
}

int main(int argc, char **argv)
{
    options chosen = parse_options(argc, argv);
    summary ratios = {0};
    bool agreed = true;
    int printed = 0;
    for (const bench_workload *const *each = bench_workloads; *each; each++) {
        if (chosen.workload ? chosen.workload == *each : !chosen.only_brains || (*each)->scenario) {
            printed += report(&chosen, *each, &ratios, &agreed);
        }
    }
    if (printed == 0) {
        refuse("no row has the engine", chosen.engine);
    }
    if (!chosen.json) {
        summary_print(&ratios);
    }
    return agreed && !ferror(stdout) ? 0 : 1;
}
