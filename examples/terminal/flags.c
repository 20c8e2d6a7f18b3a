#include "flags.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CODE = 256,
    EXIT_USAGE = 2
};

bool read_count(const char *text, uint64_t most, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return text[0] >= '0' && text[0] <= '9' && !*end && errno == 0 && *count <= most;
}

const char *take_switch(void *target, const char *value)
{
    (void)value;
    *(bool *)target = true;
    return NULL;
}

const char *take_text(void *target, const char *value)
{
    *(const char **)target = value;
    return NULL;
}

const char *take_seed(void *target, const char *value)
{
    return read_count(value, UINT64_MAX, target) ? NULL
                                                 : "expected a whole number that fits in 64 bits";
}

const char *take_seconds(void *target, const char *value)
{
    double *seconds = target;
    char *end;
    *seconds = strtod(value, &end);
    return end != value && !*end && *seconds >= 0 && *seconds <= 1e9
               ? NULL
               : "expected a number of seconds from 0 to 1000000000";
}

void flags_add(flag_table *table, const flag *flags)
{
    for (; flags && flags->name && table->count < MOST_FLAGS; flags++) {
        table->flags[table->count++] = flags;
    }
}

static void print_help(const flag_table *table)
{
    printf("usage: %s [FLAG...]\n\n%s\n\n", table->program, table->summary);
    for (int i = 0; i < table->count; i++) {
        const flag *each = table->flags[i];
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", each->name, each->value ? each->value : "");
        printf("  %-24s %s\n", usage, each->help);
    }
}

static int refuse(const flag_table *table)
{
    fprintf(stderr, "Try '%s --help'.\n", table->program);
    return EXIT_USAGE;
}

int flags_read(flag_table *table, int argc, char **argv)
{
    static const flag help[] = {{"help", NULL, "show this", NULL, NULL}, {0}};
    flags_add(table, help);
    struct option options[MOST_FLAGS + 1] = {0};
    for (int i = 0; i < table->count; i++) {
        const flag *each = table->flags[i];
        options[i] = (struct option){each->name, each->value ? required_argument : no_argument,
                                     NULL, FIRST_CODE + i};
    }
    for (int code; (code = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (code == '?') {
            return refuse(table);
        }
        const flag *given = code == 'h' ? help : table->flags[code - FIRST_CODE];
        if (given == help) {
            print_help(table);
            return EXIT_SUCCESS;
        }
        const char *problem = given->take(given->target, optarg);
        if (problem) {
            fprintf(stderr, "%s: --%s %s: %s\n", table->program, given->name, optarg ? optarg : "",
                    problem);
            return refuse(table);
        }
    }
    if (optind < argc) {
        fprintf(stderr, "%s: unexpected argument '%s'\n", table->program, argv[optind]);
        return refuse(table);
    }
    return -1;
}
