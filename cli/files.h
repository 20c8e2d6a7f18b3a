// Reading and replacing whole files. The path "-" is the standard input, or output.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "memory.h"

#define CLI_MAX_TEXT_BYTES ((size_t)64 << 20)

// A brm_write_fn whose context is a FILE. main() checks stdout, so commands need not.
bool cli_write_stream(void *stream, const void *bytes, size_t size);

// What messages call the file at `path`.
const char *cli_file_name(const char *path);
// The path without its folders.
const char *cli_base_name(const char *path);

// Returns NULL, or why it cannot; the reason lasts until the next call, and `*file` is then zero.
const char *cli_try_read_file(const char *path, size_t max_bytes, brm_buffer *file);

// The same for every name of one file.
typedef struct cli_file_key {
    char text[40];
} cli_file_key;

cli_file_key cli_key_of(const struct stat *file);
// Whether this process has read that file, by whatever name or as its standard input.
bool cli_was_read(const struct stat *file);

// These return false after printing why.
bool cli_read_file(const char *path, size_t max_bytes, brm_buffer *file);

// Leaves the old contents or the new, whatever happens. Keeps permissions and symbolic links.
bool cli_replace_file(const char *path, const void *bytes, size_t length);

#endif
