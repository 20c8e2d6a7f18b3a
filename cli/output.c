#include "output.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "files.h"
#include "report.h"

// A file is known by its extension, or by a regular expression for how it starts. Trees to import
// are XML too, so a report has no extension of its own. A depfile starts with the rule for the C
// or the C#. A makefile may too, but that has tabs before its recipes.
static const struct kind {
    const char *noun, *extension, *pattern;
} kinds[] = {
    [CLI_OUTPUT_BRAIN] = {"a brain", ".brain", "(^|\n)(once )?tree "},
    [CLI_OUTPUT_RECORDING] = {"a recording", ".rec", "BRMREC\n"},
    [CLI_OUTPUT_JUNIT] = {"a JUnit report", NULL, "<testsuite"},
    [CLI_OUTPUT_CODE] = {"from `bramble build`", NULL, "(^|\n)" CLI_CODE_MARK},
    [CLI_OUTPUT_DEPFILE] = {"a depfile", ".d", "^[^\n]*\\.cs?:( \\\\)?\n[^\t]*$"},
};

static bool start_matches(const char *path, const char *pattern)
{
    char start[1 << 16];
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    regex_t expression;
    cli_must(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB) == 0 ? &expression : NULL);
    bool is_match = regexec(&expression, start, 0, NULL, 0) == 0;
    regfree(&expression);
    return is_match;
}

// A link called run.rec may lead to a brain, so the name that counts is the file's own. One with
// several names must show its kind by its contents.
static bool has_extension(const char *path, const struct stat *file, const char *extension)
{
    char *target = extension && file->st_nlink == 1 ? realpath(path, NULL) : NULL;
    const char *dot = target ? strrchr(target, '.') : NULL;
    bool has_it = dot && strcmp(dot, extension) == 0;
    free(target);
    return has_it;
}

bool cli_may_replace(const char *path, cli_output_kind kind)
{
    struct stat file;
    if (!path || strcmp(path, "-") == 0 || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return true;
    }
    if (cli_was_read(&file)) {
        cli_error(path, "the output would replace this file, which is one of the inputs");
        return false;
    }
    const struct kind *wanted = &kinds[kind];
    if (file.st_size == 0 || has_extension(path, &file, wanted->extension) ||
        start_matches(path, wanted->pattern)) {
        return true;
    }
    cli_error(path, "the output would replace this file, which is not %s", wanted->noun);
    cli_hint("name another file, or delete this one first");
    return false;
}
