// The text that a request is about: the given files, under the drafts that it brought.
#include <string.h>

#include "../support/import_path.h"
#include "disk.h"
#include "session.h"

#define MAX_DIAGNOSTICS 200

bool brm_take_file(brm_request *request, uint32_t *index)
{
    uint64_t number = 0;
    bool is_taken = brm_take_number(request, UINT32_MAX, &number);
    *index = (uint32_t)number;
    return is_taken && (number < request->session->file_count ||
                        brm_refuse(request, "the game gave no file of that number"));
}

bool brm_refresh_file(brm_request *request, brm_session_file *file)
{
    const char *problem = file->is_in_memory ? NULL : brm_disk_read(file->path, &file->text);
    return problem == NULL || brm_refuse(request, "cannot read %s: %s", file->path, problem);
}

bool brm_take_drafts(brm_request *request)
{
    brm_debug_session *session = request->session;
    for (uint32_t i = 0; i < session->file_count; i++) {
        session->files[i].draft = (brm_source){0};
    }
    for (size_t taken = 0; *request->args != '\0';) {
        uint32_t index = 0;
        uint64_t length = 0;
        if (!brm_take_file(request, &index) ||
            !brm_take_number(request, request->body_length - taken, &length)) {
            return false;
        }
        brm_session_file *file = &session->files[index];
        file->draft = (brm_source){file->path, length ? request->body + taken : "", (size_t)length};
        taken += (size_t)length;
    }
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (!session->files[i].draft.text && !brm_refresh_file(request, &session->files[i])) {
            return false;
        }
    }
    return true;
}

brm_source brm_source_of(const brm_session_file *file)
{
    return file->draft.text ? file->draft
                            : (brm_source){file->path, file->text.bytes, file->text.length};
}

static const brm_session_file *find_beside(const brm_debug_session *session, const char *importer,
                                           const char *path)
{
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (import_leads_to(path, importer, session->files[i].path)) {
            return &session->files[i];
        }
    }
    return NULL;
}

const char *brm_session_import(void *session, const char *path, const char *importer,
                               brm_source *source)
{
    const brm_debug_def *def = &((brm_debug_session *)session)->def;
    const brm_session_file *file = find_beside(session, importer, path);
    if (file != NULL) {
        *source = brm_source_of(file);
        ((brm_debug_session *)session)->has_read_draft |= file->draft.text != NULL;
        return NULL;
    }
    return def->import ? def->import(def->context, path, importer, source)
                       : "it is not one of the files that Studio was given";
}

typedef struct compilation {
    brm_debug_session *session;
    brm_buffer *out;
    uint32_t reported;
} compilation;

static const char *import(void *context, const char *path, const char *importer, brm_source *source)
{
    return brm_session_import(((compilation *)context)->session, path, importer, source);
}

static void report(void *context, const brm_diagnostic *diagnostic)
{
    compilation *job = context;
    brm_buffer *out = job->out;
    if (out == NULL || job->reported++ >= MAX_DIAGNOSTICS) {
        return;
    }
    brm_json_open(out, NULL, '{');
    brm_json_string(out, "severity",
                    diagnostic->severity == BRM_SEVERITY_ERROR ? "error" : "warning");
    brm_json_string(out, "code", diagnostic->code);
    brm_json_string(out, "file", diagnostic->position.file);
    brm_json_number(out, "line", diagnostic->position.line);
    brm_json_number(out, "column", diagnostic->position.column);
    brm_json_number(out, "length", diagnostic->length);
    brm_json_string(out, "message", diagnostic->message);
    brm_json_string(out, "hint", diagnostic->hint);
    brm_json_close(out, '}');
}

brm_program *brm_session_compile(brm_debug_session *session, const brm_session_file *file,
                                 bool lint, brm_buffer *out)
{
    compilation job = {session, out, 0};
    const brm_compile_def def = {.size = sizeof def,
                                 .source = brm_source_of(file),
                                 .import = import,
                                 .report = report,
                                 .context = &job,
                                 .lint = lint};
    brm_program *program = NULL;
    brm_compile(&def, &program);
    return program;
}
