#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

enum {
    MOST_FLAGS = 64,
    MOST_THREADS = 256,
    FIRST_CODE = 256,
    EXIT_USAGE = 2
};

static bool read_count(const char *text, uint64_t most, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && !*end && errno == 0 && *count <= most;
}

static const char *take_seed(meadow_run *run, const char *value)
{
    return read_count(value, UINT64_MAX, &run->def.seed)
               ? NULL
               : "expected a whole number that fits in 64 bits";
}

static const char *take_seconds(meadow_run *run, const char *value)
{
    char *end;
    run->seconds = strtod(value, &end);
    run->has_seconds = true;
    return end != value && !*end && run->seconds >= 0 && run->seconds <= 1e9
               ? NULL
               : "expected a number of seconds from 0 to 1000000000";
}

static const char *take_rabbits(meadow_run *run, const char *value)
{
    uint64_t count;
    if (!read_count(value, MEADOW_MAX_RABBITS, &count)) {
        return "expected a whole number from 0 to 1000000";
    }
    run->def.rabbits = (uint32_t)count;
    run->def.no_rabbits = count == 0;
    return NULL;
}

static const char *take_scenario(meadow_run *run, const char *value)
{
    static char problem[256];
    snprintf(problem, sizeof problem, "expected one of");
    const meadow_scenario *scenario;
    for (uint32_t i = 0; (scenario = meadow_scenario_at(i)); i++) {
        if (strcmp(scenario->name, value) == 0) {
            run->def.scenario = value;
            return NULL;
        }
        size_t length = strlen(problem);
        snprintf(problem + length, sizeof problem - length, "%s %s", i ? "," : "", scenario->name);
    }
    return problem;
}

static const char *take_threads(meadow_run *run, const char *value)
{
    uint64_t count;
    if (!read_count(value, MOST_THREADS, &count) || count == 0) {
        return "expected a whole number from 1 to 256";
    }
    ((session *)run)->threads = (uint32_t)count;
    return NULL;
}

static const char *take_brains(meadow_run *run, const char *value)
{
    run->brains = value;
    ((session *)run)->has_brains = true;
    return NULL;
}

static const char *take_real_time(meadow_run *run, const char *value)
{
    (void)value;
    run->real_time = true;
    return NULL;
}

static const meadow_flag own_flags[] = {
    {"scenario", "NAME", "the world to start with; see below", take_scenario},
    {"rabbits", "N", "how many; the meadow grows to hold them", take_rabbits},
    {"seed", "N", "another seed tells another story (default 1)", take_seed},
    {"seconds", "N", "game time to run for (default: 120 when piped, else no end)", take_seconds},
    {"threads", "N", "think on N threads, with the same result (default 1)", take_threads},
    {"brains", "FOLDER", "use the .brain files there, and reload them when saved", take_brains},
    {"real-time", NULL, "keep to the wall clock even when piped", take_real_time},
    {"help", NULL, "show this", NULL},
    {0},
};

static size_t add_flags(const meadow_flag **all, size_t count, const meadow_flag *flags)
{
    for (; flags && flags->name && count < MOST_FLAGS; flags++) {
        all[count++] = flags;
    }
    return count;
}

static void print_help(const meadow_flag *const *flags, size_t count)
{
    puts("usage: meadow [FLAG...]\n\n"
         "A small world of creatures with brains. On a terminal it is a live map; when piped, it\n"
         "runs at full speed and prints the story, which depends only on the flags.\n");
    for (size_t i = 0; i < count; i++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", flags[i]->name,
                 flags[i]->value ? flags[i]->value : "");
        printf("  %-24s %s\n", usage, flags[i]->help);
    }
    puts("\nscenarios:");
    const meadow_scenario *scenario;
    for (uint32_t i = 0; (scenario = meadow_scenario_at(i)); i++) {
        printf("  %-24s %s\n", scenario->name, scenario->summary);
    }
}

static int refuse(void)
{
    fputs("Try 'meadow --help'.\n", stderr);
    return EXIT_USAGE;
}

int flags_read(session *s, int argc, char **argv)
{
    const meadow_flag *flags[MOST_FLAGS];
    size_t count = add_flags(flags, 0, own_flags);
    for (size_t i = 0; meadow_extensions[i]; i++) {
        count = add_flags(flags, count, meadow_extensions[i]->flags);
    }
    struct option options[MOST_FLAGS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        options[i] =
            (struct option){flags[i]->name, flags[i]->value ? required_argument : no_argument, NULL,
                            FIRST_CODE + (int)i};
    }
    for (int code; (code = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (code == '?') {
            return refuse();
        }
        const meadow_flag *flag = code == 'h' ? NULL : flags[code - FIRST_CODE];
        if (!flag || !flag->take) {
            print_help(flags, count);
            return EXIT_SUCCESS;
        }
        const char *problem = flag->take(&s->run, optarg);
        if (problem) {
            fprintf(stderr, "meadow: --%s %s: %s\n", flag->name, optarg ? optarg : "", problem);
            return refuse();
        }
    }
    if (optind < argc) {
        fprintf(stderr, "meadow: unexpected argument '%s'\n", argv[optind]);
        return refuse();
    }
    return -1;
}
