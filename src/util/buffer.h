// Bytes or text that grow. A failed allocation is remembered, so that callers check once, at the
// end.
#ifndef BRM_UTIL_BUFFER_H
#define BRM_UTIL_BUFFER_H

#include "allocator.h"

#include <string.h>

// Start from all zero but for `allocator`. Each addition, even of nothing, leaves a NUL after the
// bytes.
typedef struct brm_buffer {
    const brm_allocator *allocator; // NULL, or one with no functions, stands for malloc()
    char *bytes;
    size_t length, capacity;
    bool failed; // memory ran out; later additions do nothing
} brm_buffer;

static inline const brm_allocator *brm_buffer_allocator(const brm_buffer *buffer)
{
    static const brm_allocator standard = {0};
    return buffer->allocator != NULL ? buffer->allocator : &standard;
}

// Leaves it empty, and ready for use.
static inline void brm_buffer_free(brm_buffer *buffer)
{
    brm_release_block(brm_buffer_allocator(buffer), buffer->bytes, buffer->capacity);
    *buffer = (brm_buffer){.allocator = buffer->allocator};
} // NOLINT(clang-analyzer-unix.Malloc): it supposes that the allocator changes between calls

// Forgets the bytes and any failure, and keeps the room.
static inline void brm_buffer_clear(brm_buffer *buffer)
{
    buffer->length = 0;
    buffer->failed = false;
}

static inline bool brm_buffer_grow(brm_buffer *buffer, size_t needed)
{
    const brm_allocator *allocator = brm_buffer_allocator(buffer);
    size_t capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
    char *bytes = brm_allocate_block(allocator, capacity);
    if (bytes == NULL) {
        return false;
    }
    if (buffer->bytes != NULL) {
        memcpy(bytes, buffer->bytes, buffer->length);
    }
    brm_release_block(allocator, buffer->bytes, buffer->capacity);
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

// Makes room for `count` more bytes and a NUL, and adds none.
static inline bool brm_buffer_reserve(brm_buffer *buffer, size_t count)
{
    size_t start = buffer->length;
    if (buffer->failed || count >= SIZE_MAX / 4 - start ||
        ((buffer->bytes == NULL || start + count >= buffer->capacity) &&
         !brm_buffer_grow(buffer, start + count + 1))) {
        buffer->failed = true;
        return false;
    }
    return true;
}

// Adds `count` bytes for the caller to fill, and returns the first, or NULL.
static inline char *brm_buffer_extend(brm_buffer *buffer, size_t count)
{
    size_t start = buffer->length;
    if (!brm_buffer_reserve(buffer, count)) {
        return NULL;
    }
    buffer->length += count;
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes + start;
}

// A brm_write_fn whose context is a brm_buffer.
static inline bool brm_buffer_add(void *buffer, const void *bytes, size_t size)
{
    char *room = brm_buffer_extend(buffer, size);
    if (room != NULL && size > 0 && bytes != NULL) {
        memcpy(room, bytes, size);
    }
    return room != NULL;
}

static inline void brm_buffer_add_string(brm_buffer *buffer, const char *string)
{
    brm_buffer_add(buffer, string, strlen(string));
}

static inline void brm_buffer_repeat(brm_buffer *buffer, char c, size_t count)
{
    char *room = brm_buffer_extend(buffer, count);
    if (room != NULL) {
        memset(room, c, count);
    }
}

// Removes `size` bytes from `start` on.
static inline void brm_buffer_cut(brm_buffer *buffer, size_t start, size_t size)
{
    if (size > 0) {
        buffer->length -= size;
        memmove(buffer->bytes + start, buffer->bytes + start + size, buffer->length - start);
    }
}

// The text so far, ending in a NUL. It lasts until the next addition.
static inline const char *brm_buffer_string(brm_buffer *buffer)
{
    if (buffer->bytes == NULL) {
        return "";
    }
    buffer->bytes[buffer->length] = '\0';
    return buffer->bytes;
}

#endif
