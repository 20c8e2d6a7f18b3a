#ifndef ADDONS_SUPPORT_COPY_TEXT_H
#define ADDONS_SUPPORT_COPY_TEXT_H

#include <stdlib.h>
#include <string.h>

// `length` bytes and a NUL, for the caller to free. NULL if memory ran out.
static inline char *brm_copy_text(const char *text, size_t length)
{
    char *copy = malloc(length + 1);
    if (copy != NULL) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

#endif
