#include "disk.h"

#if defined(__unix__) || defined(__APPLE__)

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../support/staged_file.h"

#define MAX_FILE_BYTES (4 << 20)

const char *brm_disk_read(const char *path, brm_buffer *text)
{
    struct stat about;
    if (stat(path, &about) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(about.st_mode) || about.st_size > MAX_FILE_BYTES) {
        return "Studio takes regular files of up to 4 MiB";
    }
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return strerror(errno);
    }
    char piece[4096];
    size_t size = sizeof piece;
    for (text->length = 0; size == sizeof piece && !text->failed;) {
        size = fread(piece, 1, sizeof piece, file);
        brm_buffer_add(text, piece, size);
    }
    const char *problem = ferror(file) ? strerror(errno) : text->failed ? "out of memory" : NULL;
    fclose(file);
    text->failed = false;
    return problem;
}

const char *brm_disk_stage(const char *path, const char *text, size_t length,
                           brm_staged_file *staged)
{
    // The real path, so that a symbolic link stays one.
    *staged = (brm_staged_file){.target = realpath(path, NULL)};
    struct stat about;
    if (!staged->target || stat(staged->target, &about) != 0 || access(staged->target, W_OK) != 0) {
        return strerror(errno);
    }
    int cause = stage_file(staged->target, about.st_mode & 0777, text, length, &staged->temporary);
    return cause != 0 ? strerror(cause) : NULL;
}

const char *brm_disk_settle(brm_staged_file *staged, bool keep)
{
    int cause = finish_staged_file(staged->target, &staged->temporary, keep);
    free(staged->target);
    staged->target = NULL;
    return cause != 0 ? strerror(cause) : NULL;
}

#else

static const char no_disk[] = "on this platform Studio keeps files only in memory";

const char *brm_disk_read(const char *path, brm_buffer *text)
{
    (void)path;
    (void)text;
    return no_disk;
}

const char *brm_disk_stage(const char *path, const char *text, size_t length,
                           brm_staged_file *staged)
{
    (void)path;
    (void)text;
    (void)length;
    (void)staged;
    return no_disk;
}

const char *brm_disk_settle(brm_staged_file *staged, bool keep)
{
    (void)staged;
    (void)keep;
    return NULL;
}

#endif
