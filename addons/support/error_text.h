// The sentence that describes an add-on's latest failed call.
#ifndef ADDONS_SUPPORT_ERROR_TEXT_H
#define ADDONS_SUPPORT_ERROR_TEXT_H

#include <bramble/base.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct error_text {
    char text[256];
} error_text;

// Writes the sentence as printf() would, cut to fit, and returns `result`.
static inline brm_result fail_with(error_text *error, brm_result result, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->text, sizeof error->text, format, values);
    va_end(values);
    return result;
}

static inline brm_result fail_for_memory(error_text *error)
{
    return fail_with(error, BRM_ERROR_MEMORY, "out of memory");
}

#endif
