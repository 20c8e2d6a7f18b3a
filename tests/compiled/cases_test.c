// Compiled, each conformance case gives its trace, and the interpreter's hash after every step.
#include <glob.h>
#include <inttypes.h>
#include <jansson.h>

#include "bramble/snapshot.h"
#include "cli/brain.h"
#include "cli/trace/tracer.h"
#include "samples.h"
#include "support/test.h"

typedef struct run {
    const brm_compiled *code; // NULL to interpret
    text hashes;              // a line before the first step, and one after each
    char *trace;
} run;

static void note_hash(void *context, brm_world *world, brm_tree tree)
{
    run *self = context;
    if (self->code && self->hashes.length == 0) {
        assert_int_equal(brm_use_compiled(world, self->code), BRM_OK);
    }
    assert_int_equal(brm_is_compiled(world, tree), self->code != NULL);
    uint64_t hash;
    assert_int_equal(brm_hash(world, &hash), BRM_OK);
    text_add(&self->hashes, "%016" PRIx64 "\n", hash);
}

static void play(run *self, const brm_program *program, const json_t *script)
{
    char *json = json_dumps(script, 0);
    size_t length;
    const cli_trace_def def = {.program = program,
                               .script = {"script", json, strlen(json)},
                               .out = open_memstream(&self->trace, &length),
                               .never_watch = true, // or it would be interpreted
                               .between_steps = note_hash,
                               .context = self};
    if (!cli_trace(&def)) { // a case may mean to have one
        text_add(&self->hashes, "(an error)\n");
    }
    fclose(def.out);
    free(json);
}

// Only a watched agent tells of its transitions.
static void write_without_transitions(const json_t *lines, text *out)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *rest = json_string_value(json_array_get(lines, i));
        for (const char *word; (word = strstr(rest, " >")); rest = strchr(word + 1, ' ')) {
            text_add(out, "%.*s", (int)(word - rest), rest);
        }
        text_add(out, "%s\n", rest);
    }
}

static bool is_same(const char *name, const char *what, const char *want, const char *got)
{
    for (int line = 0; *want || *got; line++) {
        int wanted = (int)strcspn(want, "\n");
        int length = (int)strcspn(got, "\n");
        if (length != wanted || memcmp(want, got, (size_t)length) != 0) {
            print_error("%s, line %d of the %s:\n  want %.*s\n  got  %.*s\n", name, line, what,
                        wanted, want, length, got);
            return false;
        }
        want += length + (want[length] != '\0');
        got += length + (got[length] != '\0');
    }
    return true;
}

static bool passes(const json_t *example)
{
    const char *name = json_string_value(json_object_get(example, "name"));
    const char *source = json_string_value(json_object_get(example, "brain"));
    brm_program *program = cli_compile_source((brm_source){name, source, 0}, false);
    assert_non_null(program);
    run interpreted = {0};
    run compiled = {.code = code_for(source)};
    text expected = {0};
    play(&interpreted, program, json_object_get(example, "script"));
    play(&compiled, program, json_object_get(example, "script"));
    write_without_transitions(json_object_get(example, "expect"), &expected);
    assert_true(compiled.hashes.length > 0);

    bool is_fine =
        is_same(name, "compiled trace", interpreted.trace, compiled.trace) &&
        is_same(name, "hashes", text_of(&interpreted.hashes), text_of(&compiled.hashes)) &&
        is_same(name, "interpreted trace", text_of(&expected), interpreted.trace);
    text_free(&expected);
    text_free(&interpreted.hashes);
    text_free(&compiled.hashes);
    free(interpreted.trace);
    free(compiled.trace);
    brm_program_destroy(program);
    return is_fine;
}

TEST(every_case_runs_compiled_as_it_does_interpreted)
{
    glob_t paths;
    assert_int_equal(glob(CASES, 0, NULL, &paths), 0);
    int failed = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FILE *file = fopen(paths.gl_pathv[i], "rb");
        assert_non_null(file);
        int count = 0;
        for (json_t *example; (example = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); count++) {
            failed += !passes(example);
            json_decref(example);
        }
        print_message("%d cases in %s\n", count, paths.gl_pathv[i]);
        assert_true(count > 0 && feof(file));
        fclose(file);
    }
    globfree(&paths);
    assert_int_equal(failed, 0);
}
