// Reading, checking and saving brain files.
#include <stdlib.h>
#include <string.h>

#include "../../src/util/hash.h"
#include "bramble/snapshot.h"
#include "disk.h"
#include "session.h"

#define MAX_DRAWN_NODES 20000
#define MAX_RESETS_SHOWN 20

static uint64_t revision_of(const brm_buffer *text)
{
    return brm_hash_bytes(BRM_HASH_START, text->bytes, text->length);
}

void brm_answer_read(brm_request *request)
{
    uint32_t index = 0;
    if (brm_take_file(request, &index) &&
        brm_refresh_file(request, &request->session->files[index])) {
        const brm_buffer *text = &request->session->files[index].text;
        brm_json_text(request->out, "text", text->bytes, text->length);
        brm_json_hex(request->out, "revision", revision_of(text));
    }
}

// Only a world can expand a tree, so the draft is loaded into one that never steps.
static void write_draft_tree(brm_buffer *out, const brm_program *program, const char *name)
{
    brm_world *world = NULL;
    brm_stand_in *stand_ins = NULL;
    brm_tree tree;
    brm_tree_info about = {.size = sizeof about};
    if (brm_world_create(NULL, &world) == BRM_OK &&
        brm_bind_stand_ins(world, program, &stand_ins) == BRM_OK &&
        brm_load(world, program, name, &tree) == BRM_OK &&
        brm_describe_tree(world, tree, &about) == BRM_OK && about.node_count <= MAX_DRAWN_NODES) {
        brm_node_info info = {.size = sizeof info};
        brm_json_open(out, "nodes", '[');
        for (brm_node node = 0; brm_describe_node(world, tree, node, &info) == BRM_OK; node++) {
            brm_write_node(out, &info);
        }
        brm_json_close(out, ']');
    }
    brm_world_destroy(world);
    brm_free_stand_ins(stand_ins);
}

void brm_answer_check(brm_request *request)
{
    brm_buffer *out = request->out;
    uint32_t index = 0;
    char tree[BRM_NAME_SIZE];
    if (!brm_take_file(request, &index) || !brm_take_word(request, tree) ||
        !brm_take_drafts(request)) {
        return;
    }
    brm_json_open(out, "diagnostics", '[');
    brm_program *program =
        brm_session_compile(request->session, &request->session->files[index], true, out);
    brm_json_close(out, ']');
    if (program != NULL && strcmp(tree, "-") != 0) {
        const brm_decl *decl;
        brm_json_open(out, "declarations", '[');
        for (uint32_t i = 0; (decl = brm_program_decl(program, i)) != NULL; i++) {
            brm_json_open(out, NULL, '{');
            brm_write_declaration(out, decl);
            brm_json_close(out, '}');
        }
        brm_json_close(out, ']');
        write_draft_tree(out, program, tree);
    }
    brm_program_destroy(program);
}

// What a save holds for each file until all of it is known to work.
typedef struct pending {
    brm_program *program;
    brm_staged_file staged;
    brm_buffer text; // of a file in memory
} pending;

typedef struct save {
    brm_request *request;
    brm_debug_session *session;
    pending *files;
    uint32_t resets;
} save;

// Whether each file is still what the client started from. It names one revision for every file.
static bool has_no_conflict(save *job, const char *revisions)
{
    brm_request list = {.args = revisions};
    bool is_clear = true;
    brm_json_open(job->request->out, "conflicts", '[');
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        brm_session_file *file = &job->session->files[i];
        uint64_t revision = 0;
        brm_take_key(&list, &revision);
        if (file->draft.text == NULL) {
            continue;
        }
        if (!brm_refresh_file(job->request, file) || revision != revision_of(&file->text)) {
            brm_json_number(job->request->out, NULL, i);
            is_clear = false;
        }
    }
    brm_json_close(job->request->out, ']');
    return is_clear;
}

static bool is_loaded(brm_world *world, const brm_program *program)
{
    brm_tree_info info = {.size = sizeof info};
    for (brm_tree tree = {1}; brm_describe_tree(world, tree, &info) == BRM_OK; tree.id++) {
        if (info.program == program) {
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
        session->has_read_draft = session->files[i].draft.text != NULL;
        brm_program *program = brm_session_compile(session, &session->files[i], false, out);
        if (session->has_read_draft) {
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
        const char *problem = NULL;
        if (file->draft.text != NULL && file->is_in_memory) {
            brm_buffer_add(&job->files[i].text, file->draft.text, file->draft.length);
            problem = job->files[i].text.failed ? "out of memory" : NULL;
        } else if (file->draft.text != NULL) {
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
    brm_result result = is_loaded(job->session->world, *slot)
                            ? brm_reload(job->session->world, *slot, next, reset, job)
                            : BRM_OK;
    if (result == BRM_OK) {
        job->files[index].program = *slot;
        *slot = next;
    }
    return result;
}

static bool reload_all(save *job)
{
    if (job->session->def.rehearse && job->files[0].program != NULL) {
        brm_result result = brm_rehearse(job->session, job->files[0].program, report_reset, job);
        job->files[0].program = NULL;
        return result == BRM_OK ||
               brm_refuse(job->request, "cannot run the brain: %s", brm_result_name(result));
    }
    for (uint32_t i = 0; i < job->session->file_count; i++) {
        if (!brm_world_agrees(job->request, swap_program(job, i, report_reset))) {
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
        brm_program_destroy(own->program);
    }
}

void brm_answer_save(brm_request *request)
{
    brm_debug_session *session = request->session;
    const char *revisions = request->args;
    for (uint32_t i = 0; i < session->file_count; i++) {
        uint64_t revision = 0;
        if (!brm_take_key(request, &revision)) {
            return;
        }
    }
    if (!brm_take_drafts(request)) {
        return;
    }
    save job = {request, session, calloc((size_t)session->file_count + 1, sizeof(pending)), 0};
    if (job.files == NULL) {
        brm_refuse(request, "out of memory");
        return;
    }
    brm_history_drop_view(&session->history);
    bool is_saved = has_no_conflict(&job, revisions) && compile_all(&job) && stage_all(&job);
    brm_json_open(request->out, "resets", '[');
    is_saved = is_saved && reload_all(&job);
    brm_json_close(request->out, ']');
    brm_json_bool(request->out, "isSaved", is_saved);
    brm_session_notice_reloads(session);
    settle_all(&job, is_saved);
    free(job.files);
}
