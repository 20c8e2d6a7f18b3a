#include "files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../addons/support/staged_file.h"
#include "report.h"
#include "table.h"

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *cli_file_name(const char *path)
{
    return is_standard_stream(path) ? "<stdin>" : path;
}

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool cli_write_stream(void *stream, const void *bytes, size_t size)
{
    return size == 0 || fwrite(bytes, 1, size, stream) == size;
}

cli_file_key cli_key_of(const struct stat *file)
{
    cli_file_key key;
    snprintf(key.text, sizeof key.text, "%jx:%jx", (uintmax_t)file->st_dev,
             (uintmax_t)file->st_ino);
    return key;
}

static brm_name_table files_read;

bool cli_was_read(const struct stat *file)
{
    return cli_has_number(&files_read, cli_key_of(file).text);
}

static void note_read(FILE *stream)
{
    struct stat file;
    if (fstat(fileno(stream), &file) == 0) {
        cli_number_of(&files_read, cli_key_of(&file).text);
    }
}

static const char *read_stream(FILE *stream, size_t max_bytes, brm_buffer *file)
{
    char chunk[1 << 16];
    size_t size;
    do {
        size = fread(chunk, 1, sizeof chunk, stream);
        if (size > max_bytes - file->length) {
            static char too_large[64];
            snprintf(too_large, sizeof too_large, "it is over the limit of %zu MiB",
                     max_bytes >> 20);
            return too_large;
        }
        cli_append(file, chunk, size);
    } while (size == sizeof chunk);
    return ferror(stream) ? strerror(errno) : NULL;
}

const char *cli_try_read_file(const char *path, size_t max_bytes, brm_buffer *file)
{
    *file = (brm_buffer){0};
    FILE *stream = is_standard_stream(path) ? stdin : fopen(path, "rb");
    if (!stream) {
        return strerror(errno);
    }
    note_read(stream);
    const char *problem = read_stream(stream, max_bytes, file);
    if (stream != stdin) {
        fclose(stream);
    }
    if (problem) {
        free(file->bytes);
        *file = (brm_buffer){0};
    }
    return problem;
}

bool cli_read_file(const char *path, size_t max_bytes, brm_buffer *file)
{
    const char *problem = cli_try_read_file(path, max_bytes, file);
    if (problem) {
        cli_error(cli_file_name(path), "cannot read the file: %s", problem);
    }
    return !problem;
}

static bool write_and_close(FILE *stream, const void *bytes, size_t length)
{
    if (!stream) {
        return false;
    }
    bool is_written = cli_write_stream(stream, bytes, length) && fflush(stream) == 0;
    return fclose(stream) == 0 && is_written;
}

static bool write_beside_then_rename(const char *path, mode_t mode, const void *bytes,
                                     size_t length)
{
    brm_buffer temporary = {0};
    int write_cause = stage_file(path, mode, bytes, length, &temporary);
    int rename_cause = finish_staged_file(path, &temporary, write_cause == 0);
    errno = write_cause != 0 ? write_cause : rename_cause;
    return errno == 0;
}

static bool replace(const char *path, const void *bytes, size_t length)
{
    struct stat old;
    if (lstat(path, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return write_beside_then_rename(path, 0666 & ~mask, bytes, length);
    }
    if (stat(path, &old) != 0 || !S_ISREG(old.st_mode)) {
        // A rename would put a file in the place of a device, a pipe or a link to nothing yet.
        return write_and_close(fopen(path, "wb"), bytes, length);
    }
    char *target = realpath(path, NULL);
    bool is_done = target && access(target, W_OK) == 0 &&
                   write_beside_then_rename(target, old.st_mode & 0777, bytes, length);
    free(target);
    return is_done;
}

bool cli_replace_file(const char *path, const void *bytes, size_t length)
{
    if (is_standard_stream(path)) {
        return cli_write_stream(stdout, bytes, length);
    }
    if (!replace(path, bytes, length)) {
        cli_error(path, "cannot write the file: %s", strerror(errno));
        return false;
    }
    return true;
}
