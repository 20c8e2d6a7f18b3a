#include "junit.h"

#include <stdlib.h>
#include <string.h>

#include "../../src/util/utf8.h"
#include "../files.h"
#include "../report.h"

// XML has no way to write most control characters, U+FFFE, U+FFFF or a path that is not UTF-8.
static void print_text(FILE *out, const char *text, const char *until)
{
    for (size_t at = 0, length = strcspn(text, until); at < length;) {
        size_t start = at;
        uint32_t point = brm_utf8_next(text, length, &at);
        if (point < 0x80 && strchr("&<>\"", (int)point)) {
            fprintf(out, "&#%u;", point);
        } else if ((point < ' ' && point != '\n') || point == 0xFFFE || point == 0xFFFF ||
                   point == BRM_NOT_UTF8) {
            fputc('?', out);
        } else {
            fwrite(text + start, 1, at - start, out);
        }
    }
}

static void print_attribute(FILE *out, const char *name, const char *text, const char *until)
{
    fprintf(out, " %s=\"", name);
    print_text(out, text, until);
    fputc('"', out);
}

static void print_totals(FILE *out, const cli_result *results, size_t count)
{
    size_t failures = 0;
    size_t errors = 0;
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        failures += results[i].name && results[i].failure;
        errors += !results[i].name;
        seconds += results[i].seconds;
    }
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count, failures,
            errors, seconds);
}

static void print_case(FILE *out, const cli_result *result)
{
    fputs("    <testcase", out);
    print_attribute(out, "name", result->name ? result->name : "compiles", "");
    print_attribute(out, "classname", result->file, "");
    print_attribute(out, "file", result->file, "");
    fprintf(out, " line=\"%u\" time=\"%.3f\"", result->line, result->seconds);
    if (!result->failure) {
        fputs("/>\n", out);
        return;
    }
    const char *element = result->name ? "failure" : "error";
    fprintf(out, ">\n      <%s", element);
    print_attribute(out, "message", result->failure, "\n");
    fputc('>', out);
    print_text(out, result->failure, "");
    fprintf(out, "</%s>\n    </testcase>\n", element);
}

bool cli_write_junit(const char *path, const cli_result *results, size_t count)
{
    cli_text xml;
    FILE *out = cli_open_text(&xml);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
    print_totals(out, results, count);
    for (size_t end = 0; end < count;) {
        size_t first = end;
        while (end < count && results[end].file == results[first].file) {
            end++;
        }
        fputs("  <testsuite", out);
        print_attribute(out, "name", results[first].file, "");
        print_totals(out, results + first, end - first);
        for (size_t i = first; i < end; i++) {
            print_case(out, &results[i]);
        }
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
    cli_close_text(&xml);
    bool is_written = cli_replace_file(path, xml.bytes, xml.length);
    free(xml.bytes);
    return is_written;
}
