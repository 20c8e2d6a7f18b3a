#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void text_add(text *self, const char *format, ...)
{
    size_t length = 0;
    do {
        if (!brm_buffer_reserve(self, length)) {
            abort();
        }
        va_list values;
        va_start(values, format);
        length = (size_t)vsnprintf(self->bytes + self->length, self->capacity - self->length,
                                   format, values);
        va_end(values);
    } while (self->length + length >= self->capacity);
    self->length += length;
}

const char *text_of(const text *self)
{
    return self->length ? self->bytes : "";
}

void text_clear(text *self)
{
    brm_buffer_clear(self);
}

void text_free(text *self)
{
    brm_buffer_free(self);
}
