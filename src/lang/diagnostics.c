#include "lang/diagnostics.h"

#include "lang/unicode.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_MESSAGE 600
#define SHOWN_BEFORE 100 // code points of the source line, on either side of the caret
#define SHOWN_AFTER 120

typedef struct brm_finding {
    struct brm_finding *older;
    brm_span span;
    size_t number;
    brm_severity severity;
    const char *code, *message, *hint;
} brm_finding;

// A tab becomes a space, and any other control character or malformed byte becomes U+FFFD.
static void add_printable(brm_buffer *buffer, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t start = at;
        uint32_t point = brm_utf8_next(bytes, length, &at);
        if (point == '\t') {
            brm_buffer_add_string(buffer, " ");
        } else if (point == BRM_NOT_UTF8 || brm_is_control_point(point)) {
            brm_buffer_add_string(buffer, "\xEF\xBF\xBD");
        } else {
            brm_buffer_add(buffer, bytes + start, at - start);
        }
    }
}

static const char *formatted(brm_arena *arena, const char *format, va_list args)
{
    char raw[LONGEST_MESSAGE];
    int length = vsnprintf(raw, sizeof raw, format, args);
    brm_buffer clean = {.allocator = &arena->allocator};
    add_printable(&clean, raw, length < 0 ? 0 : strlen(raw));
    brm_buffer_add_string(&clean, length >= LONGEST_MESSAGE ? "..." : "");
    const char *text = brm_arena_string(arena, brm_buffer_string(&clean), clean.length);
    arena->failed |= clean.failed;
    brm_buffer_free(&clean);
    return text;
}

static brm_finding *add(brm_diagnostics *diagnostics, const brm_span *span, brm_severity severity,
                        const char *code)
{
    diagnostics->awaiting_hint = NULL;
    if (diagnostics->is_muted || brm_has_enough_errors(diagnostics)) {
        return NULL;
    }
    diagnostics->error_count += severity == BRM_SEVERITY_ERROR;
    brm_finding *finding = brm_arena_allocate(diagnostics->arena, 1, sizeof *finding);
    if (finding == NULL) {
        return NULL;
    }
    *finding =
        (brm_finding){diagnostics->newest, *span, diagnostics->count++, severity, code, "", ""};
    diagnostics->newest = finding;
    if (brm_has_enough_errors(diagnostics)) {
        finding->code = "too-many-errors";
        finding->message = "there are more than 1000 errors, so checking stopped here";
        finding->hint = "fix the first ones; the others may follow from them";
        return NULL;
    }
    diagnostics->awaiting_hint = finding;
    return finding;
}

void brm_complain(brm_diagnostics *diagnostics, const brm_span *span, const char *code,
                  const char *format, ...)
{
    brm_finding *finding = add(diagnostics, span, BRM_SEVERITY_ERROR, code);
    if (finding != NULL) {
        va_list args;
        va_start(args, format);
        finding->message = formatted(diagnostics->arena, format, args);
        va_end(args);
    }
}

void brm_warn(brm_diagnostics *diagnostics, const brm_span *span, const char *code,
              const char *format, ...)
{
    brm_finding *finding = add(diagnostics, span, BRM_SEVERITY_WARNING, code);
    if (finding != NULL) {
        va_list args;
        va_start(args, format);
        finding->message = formatted(diagnostics->arena, format, args);
        va_end(args);
    }
}

void brm_hint(brm_diagnostics *diagnostics, const char *format, ...)
{
    if (diagnostics->awaiting_hint != NULL) {
        va_list args;
        va_start(args, format);
        diagnostics->awaiting_hint->hint = formatted(diagnostics->arena, format, args);
        va_end(args);
        diagnostics->awaiting_hint = NULL;
    }
}

void brm_hint_for_now(brm_diagnostics *diagnostics, const char *hint)
{
    if (diagnostics->awaiting_hint != NULL) {
        diagnostics->awaiting_hint->hint = hint;
    }
}

static int by_position(const void *first, const void *second)
{
    const brm_finding *a = *(const brm_finding *const *)first;
    const brm_finding *b = *(const brm_finding *const *)second;
    if (a->span.file != b->span.file) {
        return a->span.file->order < b->span.file->order ? -1 : 1;
    }
    if (a->span.start != b->span.start) {
        return a->span.start < b->span.start ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

typedef struct extent {
    size_t end;
    uint32_t points, cells;
} extent;

// Walks along a line until it ends, or `limit` or `most` code points are reached.
static extent measure(const brm_file *file, size_t start, size_t limit, uint32_t most)
{
    extent walked = {start, 0, 0};
    while (walked.end < limit && walked.points < most &&
           !brm_is_line_break(file->text[walked.end])) {
        walked.cells += brm_point_width(brm_utf8_next(file->text, file->length, &walked.end));
        walked.points++;
    }
    return walked;
}

static void add_source_line(brm_buffer *text, const brm_span *span)
{
    const brm_file *file = span->file;
    bool is_cut = span->column - 1 > SHOWN_BEFORE;
    size_t start = span->start;
    for (uint32_t left = is_cut ? SHOWN_BEFORE / 2 : span->column - 1; left > 0 && start > 0;) {
        left -= !brm_is_continuation_byte(file->text[--start]);
    }
    size_t end = measure(file, span->start, file->length, SHOWN_AFTER).end;
    char number[16];
    size_t margin = (size_t)snprintf(number, sizeof number, "%4u", span->line);
    brm_buffer_add_string(text, number);
    brm_buffer_add_string(text, is_cut ? " | ..." : " | ");
    add_printable(text, file->text + start, end - start);
    bool is_whole = end == file->length || brm_is_line_break(file->text[end]);
    brm_buffer_add_string(text, is_whole ? "\n" : "...\n");

    uint32_t marked = measure(file, span->start, span->end, SHOWN_AFTER).cells;
    brm_buffer_repeat(text, ' ', margin);
    brm_buffer_add_string(text, is_cut ? " |    " : " | ");
    brm_buffer_repeat(text, ' ', measure(file, start, span->start, UINT32_MAX).cells);
    brm_buffer_add_string(text, "^");
    brm_buffer_repeat(text, '~', marked > 0 ? marked - 1 : 0);
    brm_buffer_add_string(text, "\n");
}

static void render(brm_buffer *text, const brm_finding *finding)
{
    const brm_span *span = &finding->span;
    char place[48];
    snprintf(place, sizeof place, ":%u:%u: %s: ", span->line, span->column,
             finding->severity == BRM_SEVERITY_ERROR ? "error" : "warning");
    text->length = 0;
    add_printable(text, span->file->name, strlen(span->file->name));
    brm_buffer_add_string(text, place);
    brm_buffer_add_string(text, finding->message);
    brm_buffer_add_string(text, "\n");
    if (span->file->length > 0) {
        add_source_line(text, span);
    }
    if (finding->hint[0] != '\0') {
        brm_buffer_add_string(text, "  help: ");
        brm_buffer_add_string(text, finding->hint);
        brm_buffer_add_string(text, "\n");
    }
}

static void report_in_order(brm_diagnostics *diagnostics, const brm_compile_def *def)
{
    brm_arena *arena = diagnostics->arena;
    const brm_finding **sorted = brm_arena_allocate(arena, diagnostics->count, sizeof *sorted);
    if (arena->failed) {
        return;
    }
    for (const brm_finding *each = diagnostics->newest; each != NULL; each = each->older) {
        sorted[each->number] = each;
    }
    qsort(sorted, diagnostics->count, sizeof *sorted, by_position);
    brm_buffer text = {.allocator = &arena->allocator};
    for (size_t i = 0; i < diagnostics->count && !text.failed; i++) {
        const brm_finding *finding = sorted[i];
        const brm_span *span = &finding->span;
        render(&text, finding);
        brm_diagnostic diagnostic = {
            .severity = finding->severity,
            .code = finding->code,
            .position = brm_span_position(span),
            .length = measure(span->file, span->start, span->end, LONGEST_MESSAGE).points,
            .message = finding->message,
            .hint = finding->hint,
            .text = brm_buffer_string(&text),
        };
        if (!text.failed) {
            def->report(def->context, &diagnostic);
        }
    }
    arena->failed |= text.failed;
    brm_buffer_free(&text);
}

brm_result brm_deliver_diagnostics(brm_diagnostics *diagnostics, const brm_compile_def *def)
{
    if (def->report != NULL && diagnostics->count > 0) {
        report_in_order(diagnostics, def);
    }
    if (diagnostics->arena->failed) {
        return BRM_ERROR_MEMORY;
    }
    return diagnostics->error_count > 0 ? BRM_ERROR_BRAIN : BRM_OK;
}
