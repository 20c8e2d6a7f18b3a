#include "answers.h"

#include <stdlib.h>
#include <string.h>

#include "../../addons/support/import_path.h"
#include "../brain.h"
#include "../files.h"
#include "../report.h"
#include "bramble/editor.h"
#include "bramble/tools.h"
#include "documents.h"

#define MAX_DIAGNOSTICS 200

typedef struct question {
    json_t *documents;
    char *path;
    brm_source source;
    cli_importer *importer;
    size_t diagnostic_count;
    json_t *answer;
} question;

static const char *text_at(const json_t *documents, const char *uri)
{
    return json_string_value(json_object_get(documents, uri));
}

// With its length, so that the compiler sees a NUL and says where it is.
static brm_source source_at(const json_t *documents, const char *uri, const char *name)
{
    return (brm_source){name, text_at(documents, uri),
                        json_string_length(json_object_get(documents, uri))};
}

static question open_question(json_t *documents, const char *uri, json_t *answer)
{
    char *path = cli_lsp_path(uri);
    return (question){.documents = documents,
                      .path = path,
                      .source = source_at(documents, uri, path),
                      .importer = cli_importer_create(path),
                      .answer = answer};
}

static json_t *close_question(question *self)
{
    cli_importer_destroy(self->importer);
    free(self->path);
    return self->answer;
}

// What the editor holds counts, saved or not.
static const char *import(void *context, const char *path, const char *from, brm_source *source)
{
    const question *self = context;
    if (import_leads_to(path, from, self->path)) {
        *source = self->source;
        return NULL;
    }
    const char *problem = cli_import(self->importer, path, from, source);
    const char *uri = problem ? NULL : cli_lsp_find(self->documents, source->name);
    if (uri != NULL) {
        *source = source_at(self->documents, uri, source->name);
    }
    return problem;
}

// An error in an imported file is shown on the first line, with its own place. Its warnings wait
// until that file is opened.
static void add_diagnostic(void *context, const brm_diagnostic *found)
{
    question *self = context;
    brm_position at = found->position;
    bool is_error = found->severity == BRM_SEVERITY_ERROR;
    bool is_here = strcmp(at.file, self->path) == 0;
    if (self->diagnostic_count++ >= MAX_DIAGNOSTICS || (!is_here && !is_error)) {
        return;
    }
    char *place = cli_format("%s:%u:%u: ", at.file, at.line, at.column);
    json_t *message = json_sprintf("%s%s%s%s", is_here ? "" : place, found->message,
                                   *found->hint ? "\nhelp: " : "", found->hint);
    json_t *range = is_here ? cli_lsp_range(self->source.text, at.line, at.column, found->length)
                            : cli_lsp_range(self->source.text, 1, 1, 1);
    json_array_append_new(self->answer,
                          json_pack("{sosissssso}", "range", range, "severity", is_error ? 1 : 2,
                                    "code", found->code, "source", "bramble", "message", message));
    free(place);
}

json_t *cli_lsp_diagnostics(json_t *documents, const char *uri)
{
    question self = open_question(documents, uri, json_array());
    const brm_compile_def def = {.size = sizeof def,
                                 .source = self.source,
                                 .import = import,
                                 .report = add_diagnostic,
                                 .context = &self,
                                 .lint = true};
    brm_program *program = NULL;
    brm_compile(&def, &program);
    brm_program_destroy(program);
    return close_question(&self);
}

static brm_editor_def at_cursor(question *self, const json_t *position, brm_editor_word_fn report)
{
    return (brm_editor_def){.size = sizeof(brm_editor_def),
                            .source = self->source,
                            .offset = cli_lsp_offset(self->source.text, position),
                            .import = import,
                            .report = report,
                            .context = self};
}

// The protocol's CompletionItemKind.
static int completion_kind(const char *kind)
{
    static const struct {
        const char *name;
        int number;
    } kinds[] = {{"parameter", 5}, {"var", 6},    {"tree", 7},   {"graph", 7},     {"enum", 13},
                 {"keyword", 14},  {"type", 14},  {"value", 14}, {"operator", 14}, {"member", 20},
                 {"state", 20},    {"const", 21}, {"event", 23}, {"request", 23}};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(kind, kinds[i].name) == 0) {
            return kinds[i].number;
        }
    }
    return 3;
}

static void add_completion(void *context, const brm_editor_word *word)
{
    const question *self = context;
    json_array_append_new(self->answer, json_pack("{sssissss}", "label", word->label, "kind",
                                                  completion_kind(word->kind), "detail",
                                                  word->detail, "documentation", word->doc));
}

json_t *cli_lsp_completion(json_t *documents, const char *uri, const json_t *position)
{
    question self = open_question(documents, uri, json_array());
    const brm_editor_def def = at_cursor(&self, position, add_completion);
    brm_editor_complete(&def);
    return close_question(&self);
}

static json_t *describe(json_t *documents, const char *uri, const json_t *position,
                        brm_editor_word_fn report)
{
    question self = open_question(documents, uri, NULL);
    const brm_editor_def def = at_cursor(&self, position, report);
    brm_editor_describe(&def);
    return close_question(&self);
}

// Plain text, so that a comment in a brain is never taken for markup.
static void take_hover(void *context, const brm_editor_word *word)
{
    question *self = context;
    json_t *text = json_sprintf("%s%s%s", word->detail, *word->doc ? "\n\n" : "", word->doc);
    self->answer = json_pack("{s{ssso}}", "contents", "kind", "plaintext", "value", text);
}

json_t *cli_lsp_hover(json_t *documents, const char *uri, const json_t *position)
{
    return describe(documents, uri, position, take_hover);
}

static void take_definition(void *context, const brm_editor_word *word)
{
    question *self = context;
    brm_position at = word->position;
    if (at.file == NULL) {
        return;
    }
    const char *open = cli_lsp_find(self->documents, at.file);
    // A built-in import has a name, but no file to go to.
    char *real = !open && at.file[0] == '/' ? realpath(at.file, NULL) : NULL;
    brm_buffer stored = {0};
    if (open || (real && !cli_try_read_file(real, CLI_MAX_TEXT_BYTES, &stored))) {
        char *uri = open ? cli_format("%s", open) : cli_lsp_uri(real);
        json_t *range = cli_lsp_range(open ? text_at(self->documents, open) : stored.bytes, at.line,
                                      at.column, 0);
        self->answer = json_pack("{ssso}", "uri", uri, "range", range);
        free(uri);
    }
    free(stored.bytes);
    free(real);
}

json_t *cli_lsp_definition(json_t *documents, const char *uri, const json_t *position)
{
    return describe(documents, uri, position, take_definition);
}

static json_t *whole_range(const char *text)
{
    json_int_t lines = 1;
    const char *last = text;
    for (const char *at = text; *at != '\0'; at++) {
        if (at[0] == '\n' || (at[0] == '\r' && at[1] != '\n')) {
            lines++;
            last = at + 1;
        }
    }
    json_t *range = cli_lsp_range(text, lines, 1, (json_int_t)strlen(last));
    json_object_set_new(range, "start", json_pack("{sisi}", "line", 0, "character", 0));
    return range;
}

json_t *cli_lsp_formatting(json_t *documents, const char *uri)
{
    const brm_compile_def def = {.size = sizeof def, .source = source_at(documents, uri, uri)};
    const char *text = def.source.text;
    brm_buffer tidy = {0};
    json_t *edits = brm_format(&def, cli_append, &tidy) == BRM_OK ? json_array() : NULL;
    if (edits && strcmp(brm_buffer_string(&tidy), text) != 0) {
        json_array_append_new(edits, json_pack("{soss}", "range", whole_range(text), "newText",
                                               brm_buffer_string(&tidy)));
    }
    brm_buffer_free(&tidy);
    return edits;
}
