// Creating and destroying a session, and passing each request to its handler.
#include "session.h"

#include <stdlib.h>
#include <string.h>

#include "../../src/util/sized_struct.h"

#include "../support/each_tree.h"

#define MAX_REQUESTS 16
#define REHEARSAL_STEP (BRM_SECOND / 30)

static bool copy_file(brm_session_file *file, const brm_debug_file *given)
{
    *file = (brm_session_file){.path = brm_copy_text(given->path, strlen(given->path)),
                               .program = given->program,
                               .is_in_memory = given->text != NULL};
    brm_buffer_add_string(&file->text, given->text ? given->text : "");
    if (file->path != NULL) {
        brm_refresh_file(file);
    }
    file->running = brm_revision_of(file);
    file->known = file->program != NULL ? *file->program : NULL;
    return file->path != NULL && !file->text.failed;
}

static bool is_sound(const brm_debug_def *def)
{
    if (def->file_count > 0 && def->files == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < def->file_count; i++) {
        if (def->files[i].path == NULL) {
            return false;
        }
    }
    return !def->rehearse || (def->world == NULL && def->file_count > 0);
}

// A file with errors opens too, so that they can be mended: the world is empty until then.
static brm_result begin_rehearsal(brm_debug_session *session)
{
    session->files[0].program = &session->rehearsal.program;
    brm_program *program = brm_session_compile(session, &session->files[0], false, NULL);
    session->files[0].known = program;
    return brm_rehearse(session, program, NULL, NULL);
}

brm_result brm_debug_session_create(const brm_debug_def *def, brm_debug_session **session)
{
    if (session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *session = NULL;
    brm_debug_def whole;
    if (!brm_read_def(&whole, sizeof whole, def) || !is_sound(&whole)) {
        return BRM_ERROR_ARGUMENT;
    }
    def = &whole;
    brm_debug_session *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return BRM_ERROR_MEMORY;
    }
    const char *title = def->title ? def->title : "game";
    made->def = *def;
    made->world = def->world;
    made->title = brm_copy_text(title, strlen(title));
    made->files = calloc((size_t)def->file_count + BRM_MAX_ADDED_FILES, sizeof *made->files);
    bool is_whole = made->title != NULL && made->files != NULL;
    for (; is_whole && made->file_count < def->file_count; made->file_count++) {
        is_whole = copy_file(&made->files[made->file_count], &def->files[made->file_count]);
    }
    brm_result result = !is_whole       ? BRM_ERROR_MEMORY
                        : def->rehearse ? begin_rehearsal(made)
                                        : BRM_OK;
    if (result != BRM_OK) {
        brm_debug_session_destroy(made);
        return result;
    }
    *session = made;
    return BRM_OK;
}

void brm_debug_session_detach(brm_debug_session *session)
{
    if (session == NULL) {
        return;
    }
    brm_control_reset(session);
    brm_history_reset(&session->history);
    if (session->counts_thrash) {
        brm_count_thrash(session->world, false);
        session->counts_thrash = false;
    }
}

void brm_debug_session_destroy(brm_debug_session *session)
{
    if (session == NULL) {
        return;
    }
    brm_debug_session_detach(session);
    if (session->def.rehearse) {
        brm_rehearsal_end(session);
    }
    for (uint32_t i = 0; i < session->file_count; i++) {
        free(session->files[i].path);
        brm_buffer_free(&session->files[i].text);
    }
    free(session->files);
    free(session->title);
    free(session);
}

static uint64_t hash_trees(brm_world *world)
{
    uint64_t hash = 0;
    brm_tree_info info = {.size = sizeof info};
    EACH_TREE (world, tree, info) {
        hash = (hash * 31 + (uintptr_t)info.program) * 31 + info.node_count;
    }
    return hash;
}

bool brm_has_reloaded(const brm_debug_session *session)
{
    return hash_trees(session->world) != session->trees_hash;
}

// A game that has compiled a file itself has read it, and what it imports, as they are now.
static void note_what_the_game_read(brm_debug_session *session, brm_session_file *file)
{
    brm_take_drafts(&(brm_request){.session = session, .args = ""});
    brm_program_destroy(brm_session_compile(session, file, false, NULL));
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (session->files[i].is_read) {
            session->files[i].running = brm_revision_of(&session->files[i]);
        }
    }
    file->known = *file->program;
}

void brm_session_notice_reloads(brm_debug_session *session)
{
    brm_settle_breakpoints(session);
    if (brm_has_reloaded(session)) {
        session->trees_hash = hash_trees(session->world);
        session->epoch++;
        brm_control_resolve(session);
    }
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (brm_is_compiled_anew(&session->files[i])) {
            note_what_the_game_read(session, &session->files[i]);
        }
    }
}

bool brm_debug_session_poll(brm_debug_session *session)
{
    if (session == NULL) {
        return true;
    }
    bool may_step = brm_control_poll(session);
    if (may_step && session->def.rehearse && session->world != NULL) {
        brm_step(session->world, brm_now(session->world) + REHEARSAL_STEP);
    }
    return may_step;
}

static void answer_hello(brm_request *request)
{
    const brm_debug_session *session = request->session;
    brm_buffer *out = request->out;
    brm_json_number(out, "protocol", BRM_DEBUG_PROTOCOL);
    brm_json_string(out, "version", BRM_VERSION);
    brm_json_string(out, "title", session->title);
    brm_json_bool(out, "hasWorld", session->world != NULL);
    brm_json_bool(out, "isRehearsal", session->def.rehearse);
    brm_answer_files(request);
}

static void answer_game(brm_request *request)
{
    const brm_debug_def *def = &request->session->def;
    if (def->answer == NULL) {
        brm_refuse(request, "this game takes no requests of its own");
        return;
    }
    brm_buffer text = {0};
    brm_buffer_add_string(&text, "");
    const char *problem = def->answer(def->context, request->args, brm_buffer_add, &text);
    if (problem != NULL || text.failed) {
        brm_refuse(request, "%s", problem ? problem : "out of memory");
    } else {
        brm_json_text(request->out, "text", text.bytes, text.length);
    }
    brm_buffer_free(&text);
}

static const struct verb {
    const char *name;
    void (*answer)(brm_request *request);
    bool needs_world;
} verbs[] = {
    {"hello", answer_hello, false},
    {"game", answer_game, false},
    {"world", brm_answer_world, true},
    {"pause", brm_answer_pause, true},
    {"resume", brm_answer_resume, true},
    {"step", brm_answer_step, true},
    {"break", brm_answer_break, true},
    {"force", brm_answer_force, true},
    {"agents", brm_answer_agents, true},
    {"rows", brm_answer_rows, true},
    {"place", brm_answer_place, true},
    {"crowd", brm_answer_crowd, true},
    {"thrashers", brm_answer_thrashers, true},
    {"wakeful", brm_answer_wakeful, true},
    {"agent", brm_answer_agent, true},
    {"set", brm_answer_set, true},
    {"local", brm_answer_set_local, true},
    {"post", brm_answer_post, true},
    {"leaves", brm_answer_leaves, true},
    {"flip", brm_answer_flip, true},
    {"record", brm_answer_record, true},
    {"export", brm_answer_export, true},
    {"open", brm_answer_open, false},
    {"tree", brm_answer_tree, false},
    {"mind", brm_answer_statuses, false},
    {"why", brm_answer_why, false},
    {"timeline", brm_answer_timeline, false},
    {"thrash", brm_answer_thrash, false},
    {"test", brm_answer_test, false},
    {"files", brm_answer_files, false},
    {"read", brm_answer_read, false},
    {"check", brm_answer_check, false},
    {"save", brm_answer_save, true},
    {"outline", brm_answer_outline, false},
    {"format", brm_answer_format, false},
    {"builtins", brm_answer_builtins, false},
    {"complete", brm_answer_complete, false},
    {"describe", brm_answer_describe, false},
};

static void dispatch(brm_request *request)
{
    char name[BRM_NAME_SIZE];
    brm_take_word(request, name);
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (strcmp(name, verbs[i].name) != 0) {
            continue;
        }
        if (verbs[i].needs_world && request->session->world == NULL) {
            brm_refuse(request, "`%s` needs a world, and this session has none", name);
        } else {
            verbs[i].answer(request);
        }
        return;
    }
    brm_refuse(request, "there is no request `%s`", name);
}

// Answers the request at `*at`, which is "LENGTH VERB ARGS\n" and a payload, and moves past it.
static void answer_next(brm_debug_session *session, char **at, char *end, brm_buffer *out)
{
    brm_request request = {.session = session, .args = *at, .out = out};
    size_t before = out->length;
    brm_json_open(out, NULL, '{');
    char *line_end = memchr(*at, '\n', (size_t)(end - *at));
    uint64_t length = 0;
    *at = end;
    if (line_end == NULL) {
        brm_refuse(&request, "a request starts with the line LENGTH VERB [ARGUMENT...]");
    } else {
        *line_end = '\0';
        if (brm_take_number(&request, (uint64_t)(end - line_end - 1), &length)) {
            request.payload = line_end + 1;
            request.payload_length = (size_t)length;
            *at = line_end + 1 + length;
            char following = **at;
            **at = '\0';
            dispatch(&request);
            **at = following;
        }
    }
    if (request.refusal[0] != '\0') {
        out->length = before;
        brm_json_open(out, NULL, '{');
        brm_json_string(out, "error", request.refusal);
    }
    brm_json_close(out, '}');
}

brm_result brm_debug_session_answer(brm_debug_session *session, const void *message, size_t length,
                                    brm_write_fn write, void *context)
{
    if (session == NULL || write == NULL || (message == NULL && length > 0)) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_buffer copy = {0};
    if (!brm_buffer_add(&copy, message, length)) {
        return BRM_ERROR_MEMORY;
    }
    brm_session_notice_reloads(session);
    brm_buffer out = {0};
    brm_json_open(&out, NULL, '[');
    char *at = copy.bytes;
    for (int count = 0; count < MAX_REQUESTS && at < copy.bytes + length; count++) {
        answer_next(session, &at, copy.bytes + length, &out);
    }
    brm_json_close(&out, ']');
    brm_history_drop_view(&session->history);
    brm_result result = out.failed ? BRM_ERROR_MEMORY : BRM_OK;
    if (result == BRM_OK && !write(context, out.bytes, out.length)) {
        result = BRM_ERROR_IO;
    }
    brm_buffer_free(&copy);
    brm_buffer_free(&out);
    return result;
}
