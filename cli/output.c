#include "output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "files.h"
#include "report.h"

// A file is known by its extension, or by a mark near its start. Trees to import are XML too, so a
// report has no extension of its own.
static const struct kind {
    const char *noun, *extension, *mark;
} kinds[] = {
    [CLI_OUTPUT_BRAIN] = {"a brain", ".brain", "\ntree "},
    [CLI_OUTPUT_RECORDING] = {"a recording", ".rec", "BRMREC\n"},
    [CLI_OUTPUT_JUNIT] = {"a JUnit report", NULL, "<testsuite"},
    [CLI_OUTPUT_CODE] = {"from `bramble build`", NULL, "\n" CLI_CODE_MARK},
    [CLI_OUTPUT_DEPFILE] = {"a depfile", ".d", ".c: \\\n"},
};

static bool has_mark(const char *path, const char *mark)
{
    char start[1 << 16] = "\n";
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    start[1 + fread(start + 1, 1, sizeof start - 2, file)] = '\0';
    fclose(file);
    return strstr(start, mark) != NULL;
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
        has_mark(path, wanted->mark)) {
        return true;
    }
    cli_error(path, "the output would replace this file, which is not %s", wanted->noun);
    cli_hint("name another file, or delete this one first");
    return false;
}
