// Reading and replacing whole files. The path "-" is the standard input, or output.
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

#include "../src/util/buffer.h"

#define CLI_MAX_TEXT_BYTES ((size_t)64 << 20)

// A brm_write_fn whose context is a brm_buffer. Ends the program if memory runs out.
bool cli_append(void *buffer, const void *bytes, size_t size);

// A brm_write_fn whose context is a FILE. main() checks stdout, so commands need not.
bool cli_write_stream(void *stream, const void *bytes, size_t size);

// What messages call the file at `path`.
const char *cli_file_name(const char *path);

// Returns NULL, or why it cannot; the reason lasts until the next call, and `*file` is then zero.
const char *cli_try_read_file(const char *path, size_t max_bytes, brm_buffer *file);

// Whether this process has read that file, by whatever name or as its standard input.
bool cli_was_read(const struct stat *file);

// These return false after printing why.
bool cli_read_file(const char *path, size_t max_bytes, brm_buffer *file);

// Leaves the old contents or the new, whatever happens. Keeps permissions and symbolic links.
bool cli_replace_file(const char *path, const void *bytes, size_t length);

#endif
