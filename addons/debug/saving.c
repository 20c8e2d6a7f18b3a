// Saving drafts: all of them reach the disk and the game, or none does.
#include <stdlib.h>
#include <string.h>

#include "bramble/snapshot.h"
#include "disk.h"
#include "session.h"

#define MAX_RESETS_SHOWN 20

// What a save holds for each file until all of it is known to work.
typedef struct pending {
    brm_program *program;
    brm_staged_file staged;
    brm_buffer text; // if it is to be written
} pending;

typedef struct save {
    brm_request *request;
    brm_debug_session *session;
    pending *files;
    uint32_t resets;
} save;

static bool differs_from_draft(const brm_session_file *file)
{
    return file->draft.text != NULL &&
           (file->problem != NULL || file->draft.length != file->text.length ||
            memcmp(file->draft.text, file->text.bytes, file->text.length) != 0);
}

// Whether each file that is to be written is still what the client started from.
static bool has_no_conflict(save *job)
{
    bool is_clear = true;
    brm_json_open(job->request->out, "conflicts", '[');
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        const brm_session_file *file = &job->session->files[i];
        if (differs_from_draft(file) && file->problem == NULL &&
            file->draft_base != brm_revision_of(file)) {
            brm_json_number(job->request->out, NULL, i);
            is_clear = false;
        }
    }
    brm_json_close(job->request->out, ']');
    return is_clear;
}

static bool has_read_a_draft(const brm_debug_session *session)
{
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (session->files[i].is_read && session->files[i].draft.text != NULL) {
            return true;
        }
    }
    return false;
}

// Only compiling a file shows what it imports, and so whether a draft reaches it.
static bool compile_all(save *job)
{
    brm_debug_session *session = job->session;
    brm_buffer *out = job->request->out;
    bool is_sound = true;
    brm_json_open(out, "diagnostics", '[');
    for (uint32_t i = 0; i < session->file_count && is_sound; i++) {
        if (session->files[i].program == NULL) {
            continue;
        }
        size_t before = out->length;
        brm_program *program = brm_session_compile(session, &session->files[i], false, out);
        if (has_read_a_draft(session)) {
            job->files[i].program = program;
            is_sound = program != NULL;
        } else {
            brm_program_destroy(program);
            out->length = before;
        }
    }
    brm_json_close(out, ']');
    return is_sound;
}

static bool stage_all(save *job)
{
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        const brm_session_file *file = &job->session->files[i];
        if (!differs_from_draft(file)) {
            continue;
        }
        const char *problem = file->problem != brm_disk_missing ? file->problem : NULL;
        if (!brm_buffer_add(&job->files[i].text, file->draft.text, file->draft.length)) {
            problem = "out of memory";
        } else if (problem == NULL && !file->is_in_memory) {
            problem = brm_disk_stage(file->path, file->draft.text, file->draft.length,
                                     &job->files[i].staged);
        }
        if (problem != NULL) {
            return brm_refuse(job->request, "cannot write %s: %s", file->path, problem);
        }
    }
    return true;
}

static void report_reset(void *context, const brm_reset *reset)
{
    save *job = context;
    if (job->resets++ < MAX_RESETS_SHOWN) {
        brm_json_open(job->request->out, NULL, '{');
        brm_json_string(job->request->out, "what", reset->what);
        brm_json_string(job->request->out, "why", reset->why);
        brm_json_close(job->request->out, '}');
    }
}

// Moves the world to file `index`'s pending program, which then changes places with the old one:
// doing it again undoes it.
static brm_result swap_program(save *job, uint32_t index, brm_reset_fn reset)
{
    brm_program **slot = job->session->files[index].program;
    brm_program *next = job->files[index].program;
    if (next == NULL) {
        return BRM_OK;
    }
    brm_result result = brm_is_loaded(job->session->world, *slot)
                            ? brm_reload(job->session->world, *slot, next, reset, job)
                            : BRM_OK;
    if (result == BRM_OK) {
        job->files[index].program = *slot;
        *slot = next;
    }
    return result;
}

// To undo a reload does not bring back what it reset, so none begins until all are expected to
// work.
static bool can_reload_all(save *job)
{
    brm_world *world = job->session->world;
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        brm_program **running = job->session->files[i].program;
        brm_program *next = job->files[i].program;
        if (next != NULL && brm_is_loaded(world, *running) &&
            !brm_require_ok(job->request, brm_check_reload(world, *running, next))) {
            return false;
        }
    }
    return true;
}

static bool reload_all(save *job)
{
    if (job->session->def.rehearse && job->files[0].program != NULL) {
        brm_result result = brm_rehearse(job->session, job->files[0].program, report_reset, job);
        job->files[0].program = NULL;
        return result == BRM_OK ||
               brm_refuse(job->request, "cannot run the brain: %s", brm_result_name(result));
    }
    if (!can_reload_all(job)) {
        return false;
    }
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        if (!brm_require_ok(job->request, swap_program(job, i, report_reset))) {
            while (i-- > 0) {
                swap_program(job, i, NULL);
            }
            return false;
        }
    }
    return true;
}

static void settle_all(save *job, bool keep)
{
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        brm_session_file *file = &job->session->files[i];
        pending *own = &job->files[i];
        const char *problem = brm_disk_settle(&own->staged, keep);
        if (problem != NULL) {
            brm_refuse(job->request, "the game has the new brain, but %s is not saved: %s",
                       file->path, problem);
        }
        if (keep && own->text.bytes != NULL) {
            brm_buffer_free(&file->text);
            file->text = own->text;
        } else {
            brm_buffer_free(&own->text);
        }
        if (keep && file->draft.text != NULL) {
            file->running = brm_revision_of(file);
            brm_json_hex(job->request->out, NULL, file->running);
        }
        brm_program_destroy(own->program);
    }
}

void brm_answer_save(brm_request *request)
{
    brm_debug_session *session = request->session;
    if (!brm_take_drafts_to_save(request)) {
        return;
    }
    save job = {request, session,
                calloc((size_t)session->file_count + BRM_MAX_ADDED_FILES, sizeof(pending)), 0};
    if (job.files == NULL) {
        brm_refuse(request, "out of memory");
        return;
    }
    brm_history_drop_view(&session->history);
    bool is_saved = has_no_conflict(&job) && compile_all(&job) && stage_all(&job);
    brm_json_open(request->out, "resets", '[');
    is_saved = is_saved && reload_all(&job);
    brm_json_close(request->out, ']');
    brm_json_bool(request->out, "isSaved", is_saved);
    for (uint32_t i = 0; i < session->file_count; i++) {
        session->files[i].known = session->files[i].program ? *session->files[i].program : NULL;
    }
    brm_session_notice_reloads(session);
    brm_json_open(request->out, "revisions", '[');
    settle_all(&job, is_saved);
    brm_json_close(request->out, ']');
    free(job.files);
}
