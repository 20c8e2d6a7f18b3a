// Reading and checking brain files.
#include <string.h>

#include "../../src/util/utf8.h"
#include "bramble/snapshot.h"
#include "disk.h"
#include "session.h"

#define MAX_DRAWN_NODES 20000

void brm_answer_files(brm_request *request)
{
    brm_buffer *out = request->out;
    brm_json_open(out, "files", '[');
    for (uint32_t i = 0; i < request->session->file_count; i++) {
        brm_session_file *file = &request->session->files[i];
        brm_refresh_file(file);
        brm_json_open(out, NULL, '{');
        brm_json_string(out, "path", file->path);
        brm_json_bool(out, "isInMemory", file->is_in_memory);
        brm_json_bool(out, "hasProgram", file->program != NULL);
        brm_json_bool(out, "isMissing", file->problem == brm_disk_missing);
        brm_json_string(out, "problem", file->problem);
        brm_json_hex(out, "revision", brm_revision_of(file));
        brm_json_hex(out, "running", file->running);
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

static bool is_utf8(const brm_buffer *text)
{
    for (size_t at = 0; at < text->length;) {
        if (brm_utf8_next(text->bytes, text->length, &at) == BRM_NOT_UTF8) {
            return false;
        }
    }
    return true;
}

void brm_answer_read(brm_request *request)
{
    uint32_t index = 0;
    if (brm_take_file(request, &index)) {
        brm_session_file *file = &request->session->files[index];
        brm_refresh_file(file);
        brm_json_text(request->out, "text", file->text.bytes, file->text.length);
        brm_json_hex(request->out, "revision", brm_revision_of(file));
        brm_json_bool(request->out, "isUtf8", is_utf8(&file->text));
    }
}

// Only a world can expand a tree, so the draft is loaded into one that never steps.
static void write_draft_tree(brm_buffer *out, const brm_program *program, const char *name)
{
    brm_world *world = NULL;
    brm_stub *stubs = NULL;
    brm_tree tree;
    brm_tree_info about = {.size = sizeof about};
    if (brm_world_create(NULL, &world) == BRM_OK &&
        brm_bind_stubs(world, program, &stubs) == BRM_OK &&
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
    brm_free_stubs(stubs);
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
    brm_debug_session *session = request->session;
    brm_program *program = brm_session_compile(session, &session->files[index], true, out);
    brm_json_close(out, ']');
    brm_json_open(out, "reads", '[');
    for (uint32_t i = 0; i < session->file_count; i++) {
        if (session->files[i].is_read) {
            brm_json_number(out, NULL, i);
        }
    }
    brm_json_close(out, ']');
    brm_program **running = session->def.rehearse ? NULL : session->files[index].program;
    if (program != NULL && running != NULL && brm_is_loaded(session->world, *running) &&
        brm_check_reload(session->world, *running, program) != BRM_OK) {
        brm_json_string(out, "refusal", brm_last_error(session->world));
    }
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
