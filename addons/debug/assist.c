// The editor add-on's answers, as replies to Studio.
#include <string.h>

#include "bramble/editor.h"
#include "session.h"

static const char *import(void *request, const char *path, const char *importer, brm_source *source)
{
    return brm_session_import(((brm_request *)request)->session, path, importer, source);
}

static bool take_cursor(brm_request *request, brm_editor_word_fn report, brm_editor_def *def)
{
    uint32_t index = 0;
    uint64_t offset = 0;
    if (!brm_take_file(request, &index) || !brm_take_number(request, UINT32_MAX, &offset) ||
        !brm_take_drafts(request)) {
        return false;
    }
    *def = (brm_editor_def){.size = sizeof *def,
                            .source = brm_source_of(&request->session->files[index]),
                            .offset = (size_t)offset,
                            .import = import,
                            .report = report,
                            .context = request};
    return true;
}

static void refuse_unless_read(brm_request *request, brm_result result)
{
    if (result != BRM_OK) {
        brm_refuse(request, "cannot read the text");
    }
}

static void write_option(void *request, const brm_editor_word *word)
{
    brm_buffer *out = ((brm_request *)request)->out;
    brm_json_open(out, NULL, '{');
    brm_json_string(out, "label", word->label);
    brm_json_string(out, "kind", word->kind);
    brm_json_string(out, "detail", word->detail);
    brm_json_string(out, "doc", word->doc);
    brm_json_close(out, '}');
}

void brm_answer_complete(brm_request *request)
{
    brm_editor_def def;
    if (take_cursor(request, write_option, &def)) {
        brm_json_number(request->out, "start",
                        (int64_t)brm_editor_word_start(def.source, def.offset));
        brm_json_open(request->out, "options", '[');
        refuse_unless_read(request, brm_editor_complete(&def));
        brm_json_close(request->out, ']');
    }
}

static void write_description(void *request, const brm_editor_word *word)
{
    brm_buffer *out = ((brm_request *)request)->out;
    brm_json_string(out, "detail", word->detail);
    if (strcmp(word->kind, "file") != 0) {
        brm_json_string(out, "doc", word->doc);
    }
    if (word->position.file != NULL) {
        brm_json_string(out, "file", word->position.file);
        brm_json_number(out, "line", word->position.line);
        brm_json_number(out, "column", word->position.column);
    }
}

void brm_answer_describe(brm_request *request)
{
    brm_editor_def def;
    if (take_cursor(request, write_description, &def)) {
        refuse_unless_read(request, brm_editor_describe(&def));
    }
}

static void write_builtin(void *out, const brm_editor_word *word)
{
    brm_json_open(out, NULL, '{');
    brm_json_string(out, "name", word->label);
    brm_json_string(out, "kind", word->kind);
    brm_json_string(out, "example", word->detail);
    brm_json_string(out, "doc", word->doc);
    brm_json_close(out, '}');
}

void brm_answer_builtins(brm_request *request)
{
    brm_json_open(request->out, "builtins", '[');
    brm_editor_list_builtins(write_builtin, request->out);
    brm_json_close(request->out, ']');
}
