#include "report.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

static const char *style(const char *code)
{
    const char *no_color = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    bool is_refused = (no_color && *no_color) || (terminal && strcmp(terminal, "dumb") == 0);
    return !is_refused && isatty(STDERR_FILENO) ? code : "";
}

static void print_escaping(FILE *out, const char *text, const char *also)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n' || *at == '\t') {
            fputs(*at == '\n' ? "\\n" : "\\t", out);
        } else if (*at < 0x20 || *at == 0x7f) {
            fprintf(out, "\\u{%x}", *at);
        } else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) {
            // Terminals obey U+0080 to U+009F too.
            fprintf(out, "\\u{%x}", *++at);
        } else if (strchr(also, *at)) {
            fprintf(out, "\\%c", *at);
        } else {
            fputc(*at, out);
        }
    }
}

void cli_print_escaped(FILE *out, const char *text)
{
    print_escaping(out, text, "");
}

void cli_print_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    print_escaping(out, text, "\"\\");
    fputc('"', out);
}

__attribute__((format(printf, 1, 0))) static void finish_line(const char *format, va_list values)
{
    char *text = cli_vformat(format, values);
    cli_print_escaped(stderr, text);
    fprintf(stderr, "%s\n", style(PLAIN));
    free(text);
}

void cli_verror(const char *where, const char *format, va_list values)
{
    fputs(style(BOLD), stderr);
    cli_print_escaped(stderr, where ? where : "bramble");
    fprintf(stderr, ": %serror%s%s: ", style(RED), style(PLAIN), style(BOLD));
    finish_line(format, values);
}

void cli_error(const char *where, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    cli_verror(where, format, values);
    va_end(values);
}

void cli_error_at(brm_position position, const char *format, ...)
{
    char *where = cli_format("%s:%u:%u", position.file ? position.file : "bramble", position.line,
                             position.column);
    va_list values;
    va_start(values, format);
    cli_verror(where, format, values);
    va_end(values);
    free(where);
}

void cli_hint(const char *format, ...)
{
    fprintf(stderr, "  %shelp%s: ", style(CYAN), style(PLAIN));
    va_list values;
    va_start(values, format);
    finish_line(format, values);
    va_end(values);
}

void cli_print_diagnostic(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    bool is_error = diagnostic->severity == BRM_SEVERITY_ERROR;
    const char *severity = is_error ? " error" : " warning";
    const char *text = diagnostic->text;
    const char *word = strstr(text, severity);
    if (!word) {
        fputs(text, stderr);
        return;
    }
    const char *message = word + strlen(severity);
    int length = (int)strcspn(message, "\n");
    fprintf(stderr, "%s%.*s%s%s%s%s%.*s%s%s", style(BOLD), (int)(word - text), text,
            style(is_error ? RED : MAGENTA), severity, style(PLAIN), style(BOLD), length, message,
            style(PLAIN), message + length);
}
