// Messages on stderr, in colour on a terminal. Control characters in them are escaped, so they may
// quote anything that a user wrote.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <stdarg.h>
#include <stdio.h>

#include "bramble/program.h"
#include "memory.h"

// "WHERE: error: ...". A NULL `where` stands for the program's name.
void cli_error(const char *where, const char *format, ...) __attribute__((format(printf, 2, 3)));
void cli_verror(const char *where, const char *format, va_list values)
    __attribute__((format(printf, 2, 0)));
void cli_error_at(brm_position position, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// "  help: ...", under an error.
void cli_hint(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Fits `brm_compile_def.report`; the context is not used.
void cli_print_diagnostic(void *context, const brm_diagnostic *diagnostic);

void cli_print_escaped(FILE *out, const char *text);

// In double quotes, as a brain would write it.
void cli_print_quoted(FILE *out, const char *text);

#endif
