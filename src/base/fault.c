#include "base/fault.h"

#include "util/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void brm_trim_cut_character(char *text)
{
    size_t length = strlen(text);
    size_t last = length;
    while (last > 0 && brm_is_continuation_byte(text[--last])) {
    }
    size_t next = last;
    if (length > 0 && brm_utf8_next(text, length, &next) == BRM_NOT_UTF8) {
        text[last] = '\0';
    }
}

brm_result brm_fail(brm_fault *fault, brm_result result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above
    int length = vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof fault->text) {
        brm_trim_cut_character(fault->text);
    }
    return result;
}
