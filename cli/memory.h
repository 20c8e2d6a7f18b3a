// Allocation, and text that grows. If memory runs out, these say so and end the program.
#ifndef CLI_MEMORY_H
#define CLI_MEMORY_H

#include <stdarg.h>
#include <stdio.h>

#include "../src/util/buffer.h"

// Returns `block`, which is NULL only if memory ran out.
void *cli_must(void *block) __attribute__((returns_nonnull));
// Returns `items`, moved if need be, with room for one more than `count`. An array must have been
// grown only by this, from NULL, with `count` rising by one each time or going back to 0.
void *cli_grow(void *items, size_t count, size_t item_size) __attribute__((returns_nonnull));

// A new string, for the caller to free.
char *cli_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *cli_vformat(const char *format, va_list values) __attribute__((format(printf, 1, 0)));

// A brm_write_fn whose context is a brm_buffer.
bool cli_append(void *buffer, const void *bytes, size_t size);

// A stream that writes to memory. It must not be moved while it is open.
typedef struct cli_text {
    FILE *stream;
    char *bytes;
    size_t length;
} cli_text;

FILE *cli_open_text(cli_text *text);
// Returns `text->bytes`, for the caller to free.
char *cli_close_text(cli_text *text);

#endif
