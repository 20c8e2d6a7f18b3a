// The meadow's own flags.
#include <stdlib.h>
#include <string.h>

#include "session.h"

enum {
    MOST_THREADS = 256
};

static const char *take_rabbits(void *target, const char *value)
{
    meadow_def *def = target;
    uint64_t count;
    if (!read_count(value, MEADOW_MAX_RABBITS, &count)) {
        return "expected a whole number from 0 to 1000000";
    }
    def->rabbits = (uint32_t)count;
    def->no_rabbits = count == 0;
    return NULL;
}

static const char *take_scenario(void *target, const char *value)
{
    static char problem[256];
    snprintf(problem, sizeof problem, "expected one of");
    const meadow_scenario *scenario;
    for (uint32_t i = 0; (scenario = meadow_scenario_at(i)); i++) {
        if (strcmp(scenario->name, value) == 0) {
            return take_text(target, value);
        }
        size_t length = strlen(problem);
        snprintf(problem + length, sizeof problem - length, "%s %s", i ? "," : "", scenario->name);
    }
    return problem;
}

static const char *take_threads(void *target, const char *value)
{
    uint64_t count;
    if (!read_count(value, MOST_THREADS, &count) || count == 0) {
        return "expected a whole number from 1 to 256";
    }
    *(uint32_t *)target = (uint32_t)count;
    return NULL;
}

int options_read(session *s, int argc, char **argv)
{
    meadow_run *run = &s->run;
    const flag own_flags[] = {
        {"scenario", "NAME", "the world to start with; see below", take_scenario,
         &run->def.scenario},
        {"rabbits", "N", "how many; the meadow grows to hold them", take_rabbits, &run->def},
        {"seed", "N", "another seed tells another story (default 1)", take_seed, &run->def.seed},
        {"seconds", "N", "game time to run for (default: 120 when piped, else no end)",
         take_seconds, &run->seconds},
        {"threads", "N", "think on N threads, with the same result (default 1)", take_threads,
         &s->threads},
        {"brains", "FOLDER", "use the .brain files there, and reload them when saved", take_text,
         &run->brains},
        {"real-time", NULL, "keep to the wall clock even when piped", take_switch, &run->real_time},
        {0},
    };
    flag_table table = {
        .program = "meadow",
        .summary = "A small world of creatures with brains. On a terminal it is a live map; when "
                   "piped, it\n"
                   "runs at full speed and prints the story, which depends only on the flags.",
    };
    flags_add(&table, own_flags);
    for (size_t i = 0; meadow_extensions[i]; i++) {
        flags_add(&table, meadow_extensions[i]->flags);
    }
    int status = flags_read(&table, argc, argv);
    run->has_seconds = run->seconds >= 0;
    s->has_brains = run->brains != NULL;
    if (status == EXIT_SUCCESS) {
        puts("\nscenarios:");
        const meadow_scenario *scenario;
        for (uint32_t i = 0; (scenario = meadow_scenario_at(i)); i++) {
            printf("  %-24s %s\n", scenario->name, scenario->summary);
        }
    }
    return status;
}
