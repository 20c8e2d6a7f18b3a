#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bramble/tools.h"
#include "cli/brain.h"
#include "cli/files.h"
#include "cli/trace/tracer.h"

imported latest;

static void forget(void *unused)
{
    (void)unused;
    text_free(&latest.brain);
    text_free(&latest.findings);
    latest = (imported){0};
}

static bool keep_brain(void *context, const void *bytes, size_t size)
{
    (void)context;
    return brm_buffer_add(&latest.brain, bytes, size);
}

static void keep_finding(void *context, const brm_diagnostic *diagnostic)
{
    (void)context;
    text_add(&latest.findings, "%s", diagnostic->text);
}

char *format(const char *pattern, ...)
{
    char *result = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&result, &length);
    assert_non_null(out);
    va_list values;
    va_start(values, pattern);
    vfprintf(out, pattern, values);
    va_end(values);
    fclose(out);
    after_test(free, result);
    return result;
}

char *requote(const char *source)
{
    char *copy = format("%s", source);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return copy;
}

text read_file(const char *path)
{
    text file;
    assert_true(cli_read_file(path, CLI_MAX_TEXT_BYTES, &file));
    after_test(free, file.bytes);
    return file;
}

static brm_result import_with(brm_import_def def)
{
    static const char *const instant[] = {"do0", "do1", "do2", "do3", "do4", "do5",
                                          "do6", "do7", "do8", "do9", NULL};
    static const char *const conditions[] = {"Asked", NULL};
    forget(NULL);
    after_test(forget, NULL);
    def.size = sizeof def;
    def.instant = instant;
    def.conditions = conditions;
    def.include = cli_import;
    def.report = keep_finding;
    def.write = keep_brain;
    def.context = cli_importer_create(def.source.name);
    latest.counts.size = sizeof latest.counts;
    latest.result = brm_import_trees(&def, &latest.counts);
    cli_importer_destroy(def.context);
    return latest.result;
}

brm_result try_import(const char *name, const char *source, bool strict)
{
    return import_with((brm_import_def){.source = {name, source, 0}, .strict = strict});
}

brm_result try_import_project(const char *path, const char *const *project)
{
    return import_with(
        (brm_import_def){.source = {path ? path : "folder", path ? read_file(path).bytes : NULL, 0},
                         .project = project});
}

void import(const char *source)
{
    if (try_import("samples/input", source, false) != BRM_OK) {
        fail_msg("%s", text_of(&latest.findings));
    }
    text tidy = {0};
    brm_compile_def def = {.size = sizeof def, .source = {"brain", text_of(&latest.brain), 0}};
    assert_int_equal(brm_format(&def, brm_buffer_add, &tidy), BRM_OK);
    after_test(free, tidy.bytes);
    assert_string_equal(text_of(&tidy), text_of(&latest.brain));
}

void assert_refused(const char *source, const char *expected)
{
    assert_int_not_equal(try_import("samples/input", source, false), BRM_OK);
    assert_string_equal(text_of(&latest.brain), "");
    assert_holds(&latest.findings, expected);
}

void import_xml_with(const char *nodes, const char *more)
{
    import(
        format("<root BTCPP_format='4' main_tree_to_execute='main'>\n"
               "<BehaviorTree ID='main'>%s</BehaviorTree>%s"
               "<TreeNodesModel><Condition ID='c1'/><Condition ID='c2'/></TreeNodesModel></root>",
               nodes, more));
}

void import_xml(const char *nodes)
{
    import_xml_with(nodes, "");
}

static void shorten_trace(char *trace, text *out)
{
    char *rest = NULL;
    for (char *line = strtok_r(trace, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *words = strchr(line, ' ') + 1;
        const char *arrow = strstr(words, "=> ");
        assert_non_null(arrow);
        const char *ending = arrow[3] == 's' ? "=S" : arrow[3] == 'f' ? "=F" : "";
        int length = (int)(arrow - words) - (arrow > words && !*ending);
        text_add(out, "%s%.*s%s", line == trace ? "" : "|", length, words, ending);
    }
}

const char *play(const char *script, int steps)
{
    const char *json = requote(format("{'steps': %d%s%s}", steps, *script ? ", " : "", script));
    brm_program *program =
        cli_compile_source((brm_source){"brain", text_of(&latest.brain), 0}, false);
    assert_non_null(program);
    char *trace = NULL;
    size_t length = 0;
    cli_trace_def def = {
        .program = program,
        .script = {"script", json, strlen(json)},
        .out = open_memstream(&trace, &length),
    };
    bool has_played = cli_trace(&def);
    fclose(def.out);
    brm_program_destroy(program);
    after_test(free, trace);
    assert_true(has_played);
    text got = {0};
    shorten_trace(trace, &got);
    after_test(free, got.bytes);
    return text_of(&got);
}

void assert_plays(const char *script, const char *expected)
{
    int steps = 1;
    for (const char *c = expected; *c; c++) {
        steps += *c == '|';
    }
    assert_string_equal(play(script, steps), expected);
}

void assert_holds(const text *haystack, const char *needle)
{
    if (!strstr(text_of(haystack), needle)) {
        fail_msg("no `%s` in:\n%s", needle, text_of(haystack));
    }
}
