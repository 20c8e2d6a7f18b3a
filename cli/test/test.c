// `bramble test`: runs the tests of each file, and sums them up.
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../brain.h"
#include "../command.h"
#include "../files.h"
#include "../output.h"
#include "../report.h"
#include "junit.h"
#include "trial.h"

enum {
    OPTION_COVERAGE,
    OPTION_JUNIT,
    OPTION_ONLY,
};

typedef struct session {
    const char *only;
    cli_coverage *coverage;
    cli_result *results;
    size_t result_count, passed, failed, broken_files;
    cli_importer *importer;
    brm_buffer errors; // of the file at hand
} session;

static void add_result(session *self, cli_result result)
{
    self->results = cli_grow(self->results, self->result_count, sizeof result);
    self->results[self->result_count++] = result;
}

static void run_one(session *self, const char *file, const brm_suite *suite, const brm_test *test)
{
    clock_t start = clock();
    char *failure = cli_run_test(suite, test, self->coverage);
    add_result(self, (cli_result){file, cli_format("%s", test->name), test->position.line, failure,
                                  (double)(clock() - start) / CLOCKS_PER_SEC});
    self->passed += !failure;
    self->failed += !!failure;
    fputs(failure ? "FAIL " : "ok   ", stdout);
    cli_print_escaped(stdout, file);
    fputs(": ", stdout);
    cli_print_escaped(stdout, test->name);
    printf("\n%s", failure ? failure : "");
}

static const char *import(void *context, const char *path, const char *from, brm_source *source)
{
    return cli_import(((session *)context)->importer, path, from, source);
}

static void report(void *context, const brm_diagnostic *diagnostic)
{
    cli_print_diagnostic(NULL, diagnostic);
    cli_append(&((session *)context)->errors, diagnostic->text, strlen(diagnostic->text));
}

static brm_suite *compile(session *self, const char *path)
{
    brm_buffer file;
    if (!cli_read_file(path, CLI_MAX_TEXT_BYTES, &file)) {
        return NULL;
    }
    brm_compile_def def = {.size = sizeof def,
                           .source = {cli_file_name(path), file.bytes, file.length},
                           .import = import,
                           .report = report,
                           .context = self};
    brm_suite *suite;
    self->importer = cli_importer_create(def.source.name);
    cli_is_compiled(def.source.name, brm_suite_create(&def, &suite));
    cli_importer_destroy(self->importer);
    free(file.bytes);
    return suite;
}

static void run_file(session *self, const char *path)
{
    const char *file = cli_file_name(path);
    brm_suite *suite = compile(self, path);
    if (!suite) {
        const char *cause = self->errors.bytes ? self->errors.bytes : "cannot read the file\n";
        add_result(self, (cli_result){file, NULL, 1, cli_format("%s", cause), 0});
        self->broken_files++;
    } else if (self->coverage) {
        cli_coverage_add_program(self->coverage, brm_suite_program(suite));
    }
    const brm_test *test;
    for (uint32_t i = 0; (test = brm_suite_test(suite, i)); i++) {
        if (!self->only || strstr(test->name, self->only)) {
            run_one(self, file, suite, test);
        }
    }
    brm_suite_destroy(suite);
    free(self->errors.bytes);
    self->errors = (brm_buffer){0};
}

static void print_summary(const session *self)
{
    if (self->result_count == 0) {
        cli_error(NULL, "there is no test to run");
        cli_hint("%s", self->only ? "no test's name holds the text given to --only"
                                  : "write one in a brain: test \"name\" for tree { ... }");
        return;
    }
    if (self->coverage) {
        cli_coverage_print(self->coverage);
    }
    printf("%zu passed, %zu failed", self->passed, self->failed);
    if (self->broken_files > 0) {
        printf(", %zu %s with errors", self->broken_files,
               self->broken_files == 1 ? "file" : "files");
    }
    putchar('\n');
}

static cli_exit run(const cli_args *args)
{
    const char *junit = args->values[OPTION_JUNIT];
    if (!cli_may_replace(junit, CLI_OUTPUT_JUNIT)) {
        return CLI_BAD_USAGE;
    }
    session self = {.only = args->values[OPTION_ONLY],
                    .coverage = args->values[OPTION_COVERAGE] ? cli_coverage_create() : NULL};
    for (int i = 0; i < args->operand_count; i++) {
        run_file(&self, args->operands[i]);
    }
    print_summary(&self);
    // Only now is it known what the brains import.
    bool may_write = cli_may_replace(junit, CLI_OUTPUT_JUNIT);
    bool is_written =
        may_write && (!junit || cli_write_junit(junit, self.results, self.result_count));
    for (size_t i = 0; i < self.result_count; i++) {
        free(self.results[i].name);
        free(self.results[i].failure);
    }
    free(self.results);
    cli_coverage_destroy(self.coverage);
    if (is_written && self.passed > 0 && self.passed == self.result_count) {
        return CLI_OK;
    }
    return may_write ? CLI_BAD_INPUT : CLI_BAD_USAGE;
}

const cli_command cli_test_command = {
    .name = "test",
    .summary = "Run the tests that are written in brains",
    .usage = "[--coverage] [--junit XML] [--only TEXT] FILE...",
    .details = "Exits 1 if a test fails, a file has errors, or there is no test at all.\n",
    .options = {[OPTION_COVERAGE] = {"coverage", NULL,
                                     .help = "list the nodes that no test enters"},
                [OPTION_JUNIT] = {"junit", "XML",
                                  .help = "also write the results there, for a CI server"},
                [OPTION_ONLY] = {"only", "TEXT", .help = "run the tests whose names hold this"}},
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .run = run,
};
