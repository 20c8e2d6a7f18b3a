#include "base/fault.h"

#include "util/utf8.h"

#include <stdarg.h>
#include <stdio.h>

void brm_trim_cut_character(char *text, size_t length)
{
    while (length > 0 && brm_is_continuation_byte(text[length - 1])) {
        length--;
    }
    length -= length > 0 && (unsigned char)text[length - 1] >= 0xc0;
    text[length] = '\0';
}

brm_result brm_fail(brm_fault *fault, brm_result result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above
    int length = vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof fault->text) {
        brm_trim_cut_character(fault->text, sizeof fault->text - 1);
    }
    return result;
}
