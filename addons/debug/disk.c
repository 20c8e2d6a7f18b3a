// Reading and replacing brain files, on POSIX systems.
#include "disk.h"

const char brm_disk_missing[] = "it is no longer on disk";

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
        return errno == ENOENT ? brm_disk_missing : "it cannot be reached";
    }
    if (!S_ISREG(about.st_mode) || about.st_size > MAX_FILE_BYTES) {
        return "Studio takes regular files of up to 4 MiB";
    }
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return "it cannot be opened";
    }
    char piece[4096];
    brm_buffer whole = {0};
    for (size_t size = sizeof piece; size == sizeof piece && !whole.failed;) {
        size = fread(piece, 1, sizeof piece, file);
        brm_buffer_add(&whole, piece, size);
    }
    const char *problem = ferror(file)   ? "it cannot be read"
                          : whole.failed ? "out of memory"
                                         : NULL;
    fclose(file);
    brm_buffer_free(problem == NULL ? text : &whole);
    *text = problem == NULL ? whole : *text;
    return problem;
}

bool brm_disk_is_beside(const char *path, const char *neighbour)
{
    char *own = realpath(path, NULL);
    char *other = realpath(neighbour, NULL);
    bool is_beside = own != NULL && other != NULL &&
                     strncmp(own, other, (size_t)(strrchr(other, '/') - other) + 1) == 0;
    free(own);
    free(other);
    return is_beside;
}

const char *brm_disk_stage(const char *path, const char *text, size_t length,
                           brm_staged_file *staged)
{
    // The real path, so that a symbolic link stays one.
    *staged = (brm_staged_file){.target = realpath(path, NULL)};
    struct stat about = {.st_mode = 0644};
    if (staged->target == NULL && errno == ENOENT) {
        staged->target = strdup(path);
    } else if (staged->target == NULL || stat(staged->target, &about) != 0) {
        return strerror(errno);
    } else if ((about.st_mode & 0222) == 0 || access(staged->target, W_OK) != 0) {
        return "it is read-only"; // even to root: version control locks files that way
    }
    int cause = staged->target == NULL ? ENOMEM
                                       : stage_file(staged->target, about.st_mode & 0777, text,
                                                    length, &staged->temporary);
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

bool brm_disk_is_beside(const char *path, const char *neighbour)
{
    (void)path;
    (void)neighbour;
    return false;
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
