// The text that a request is about: the given files, under the drafts that it brought.
#include <stdlib.h>
#include <string.h>

#include "../../src/util/hash.h"
#include "../support/import_path.h"
#include "disk.h"
#include "session.h"

#include "../support/each_tree.h"

#define MAX_DIAGNOSTICS 200

bool brm_take_file(brm_request *request, uint32_t *index)
{
    uint64_t number = 0;
    bool is_taken = brm_take_number(request, UINT32_MAX, &number);
    *index = (uint32_t)number;
    return is_taken && (number < request->session->file_count ||
                        brm_refuse(request, "the game gave no file of that number"));
}

void brm_refresh_file(brm_session_file *file)
{
    file->problem = file->is_in_memory ? NULL : brm_disk_read(file->path, &file->text);
}

uint64_t brm_revision_of(const brm_session_file *file)
{
    return brm_hash_bytes(BRM_HASH_START, file->text.bytes, file->text.length);
}

static bool take_drafts(brm_request *request, bool have_bases)
{
    brm_debug_session *session = request->session;
    for (uint32_t i = 0; i < session->file_count; i++) {
        session->files[i].draft = (brm_source){0};
    }
    for (size_t taken = 0; *request->args != '\0';) {
        uint32_t index = 0;
        uint64_t length = 0;
        if (!brm_take_file(request, &index) ||
            (have_bases && !brm_take_key(request, &session->files[index].draft_base)) ||
            !brm_take_number(request, request->payload_length - taken, &length)) {
            return false;
        }
        brm_session_file *file = &session->files[index];
        file->draft =
            (brm_source){file->path, length ? request->payload + taken : "", (size_t)length};
        taken += (size_t)length;
    }
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (have_bases || session->files[i].draft.text == NULL) {
            brm_refresh_file(&session->files[i]);
        }
    }
    return true;
}

bool brm_take_drafts(brm_request *request)
{
    return take_drafts(request, false);
}

bool brm_take_drafts_to_save(brm_request *request)
{
    return take_drafts(request, true);
}

brm_source brm_source_of(const brm_session_file *file)
{
    return file->draft.text ? file->draft
                            : (brm_source){file->path, file->text.bytes, file->text.length};
}

static brm_session_file *find_file(const brm_debug_session *session, const char *importer,
                                   const char *path)
{
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (import_leads_to(path, importer, session->files[i].path)) {
            return &session->files[i];
        }
    }
    return NULL;
}

// A rehearsal may import any brain from the folders of the files that it was given.
static brm_session_file *add_file(brm_debug_session *session, const char *importer,
                                  const char *path)
{
    const char *slash = strrchr(importer, '/');
    const char *suffix = strrchr(path, '.');
    if (!session->def.rehearse || suffix == NULL || strcmp(suffix, ".brain") != 0 ||
        session->file_count == session->def.file_count + BRM_MAX_ADDED_FILES) {
        return NULL;
    }
    brm_buffer whole = {0};
    add_path_steps(&whole, importer, slash ? (size_t)(slash - importer) + 1 : 0);
    add_path_steps(&whole, path, strlen(path));
    brm_session_file file = {.path = whole.failed || whole.length == 0
                                         ? NULL
                                         : brm_copy_text(whole.bytes, whole.length - 1)};
    brm_buffer_free(&whole);
    bool is_allowed = false;
    for (uint32_t i = 0; file.path != NULL && i < session->def.file_count; i++) {
        is_allowed |= !session->files[i].is_in_memory &&
                      brm_disk_is_beside(file.path, session->files[i].path);
    }
    if (!is_allowed || brm_disk_read(file.path, &file.text) != NULL) {
        free(file.path);
        return NULL;
    }
    file.running = brm_revision_of(&file);
    session->files[session->file_count] = file;
    return &session->files[session->file_count++];
}

const char *brm_session_import(void *context, const char *path, const char *importer,
                               brm_source *source)
{
    brm_debug_session *session = context;
    const brm_debug_def *def = &session->def;
    brm_session_file *file = find_file(session, importer, path);
    file = file != NULL ? file : add_file(session, importer, path);
    if (file != NULL) {
        *source = brm_source_of(file);
        file->is_read = true;
        return NULL;
    }
    if (def->import != NULL && def->import(def->context, path, importer, source) == NULL) {
        return NULL;
    }
    return !def->rehearse ? "it is not one of the files that the game gave to Studio"
           : session->files[0].is_in_memory ? "open it together with the brain that imports it"
                                            : "there is no such brain in this folder or beneath it";
}

bool brm_is_loaded(brm_world *world, const brm_program *program)
{
    brm_tree_info info = {.size = sizeof info};
    EACH_TREE (world, tree, info) {
        if (info.program == program) {
            return true;
        }
    }
    return false;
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

brm_program *brm_session_compile(brm_debug_session *session, brm_session_file *file, bool lint,
                                 brm_buffer *out)
{
    for (uint32_t i = 0; i < session->file_count; i++) {
        session->files[i].is_read = &session->files[i] == file;
    }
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
