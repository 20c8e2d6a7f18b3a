// Reading and setting one agent's variables, and posting events to it.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define MAX_FIELDS 64
#define MAX_LOCALS 256

static void write_locals(brm_request *request, brm_agent agent, brm_tree tree)
{
    brm_world *world = request->session->world;
    brm_buffer *out = request->out;
    brm_node_info node = {.size = sizeof node};
    brm_local_info local = {.size = sizeof local};
    uint32_t room = MAX_LOCALS;
    brm_json_open(out, "locals", '[');
    for (brm_node id = 0; brm_describe_node(world, tree, id, &node) == BRM_OK; id++) {
        for (uint32_t i = 0; room > 0 && brm_describe_local(world, agent, id, i, &local) == BRM_OK;
             i++) {
            if (*local.name == '(') { // the node's own
                continue;
            }
            brm_json_open(out, NULL, '{');
            brm_json_hex(out, "key", node.key);
            brm_json_string(out, "owner",
                            *node.label != '\0'  ? node.label
                            : *node.name != '\0' ? node.name
                                                 : node.kind);
            brm_write_typed_name(out, &TYPE_OF(&local));
            if (local.value.type != BRM_NONE) {
                brm_write_value(out, "value", local.value, &TYPE_OF(&local));
            }
            brm_json_close(out, '}');
            room--;
        }
    }
    brm_json_close(out, ']');
}

void brm_answer_agent(brm_request *request)
{
    static const char *const scopes[] = {"agent", "group", "world"};
    brm_world *world = request->session->world;
    brm_buffer *out = request->out;
    brm_agent agent;
    brm_tree tree;
    brm_tree_info info;
    if (!brm_take_living_agent(request, &agent, &tree, &info)) {
        return;
    }
    char name[BRM_NAME_SIZE];
    brm_agent_name(request->session, agent, name);
    brm_json_string(out, "name", name);
    brm_json_number(out, "tree", tree.id);
    brm_agent_info about = {.size = sizeof about};
    brm_describe_agent(world, agent, &about);
    brm_json_bool(out, "isStopped", about.is_stopped);
    brm_json_bool(out, "isPaused", about.is_paused);
    write_locals(request, agent, tree);
    brm_json_open(out, "declarations", '[');
    const brm_decl *decl;
    for (uint32_t i = 0; (decl = brm_program_decl(info.program, i)) != NULL; i++) {
        if (decl->kind != BRM_DECL_VAR && decl->kind != BRM_DECL_EVENT) {
            continue;
        }
        brm_value value;
        brm_json_open(out, NULL, '{');
        brm_write_declaration(out, decl);
        if (decl->kind == BRM_DECL_VAR &&
            brm_get(world, agent, brm_find_var(world, decl->name), &value) == BRM_OK) {
            brm_json_string(out, "scope", scopes[decl->scope]);
            brm_write_value(out, "value", value, &TYPE_OF(decl));
        }
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

// Takes an agent, then a name that its program declares.
static const brm_decl *take_declaration(brm_request *request, brm_decl_kind kind, brm_agent *agent)
{
    brm_tree tree;
    brm_tree_info info;
    if (!brm_take_living_agent(request, agent, &tree, &info)) {
        return NULL;
    }
    const brm_decl *decl = brm_program_find(info.program, request->args);
    if (decl == NULL || decl->kind != kind) {
        brm_refuse(request, "%s has no %s `%s`", info.name,
                   kind == BRM_DECL_VAR ? "variable" : "event", request->args);
        return NULL;
    }
    return decl;
}

void brm_answer_set(brm_request *request)
{
    brm_world *world = request->session->world;
    brm_agent agent;
    brm_value value;
    const brm_decl *var = take_declaration(request, BRM_DECL_VAR, &agent);
    void *block = var ? brm_parse_value(request, request->payload, &TYPE_OF(var), &value) : NULL;
    if (block != NULL) {
        brm_require_ok(request, brm_set(world, agent, brm_find_var(world, var->name), value));
    }
    free(block);
}

void brm_answer_set_local(brm_request *request)
{
    brm_world *world = request->session->world;
    brm_agent agent;
    brm_tree tree;
    brm_tree_info info;
    brm_node_ref call = {0};
    bool is_taken = brm_take_living_agent(request, &agent, &tree, &info) &&
                    brm_take_node_ref(request, tree, &call);
    brm_buffer_free(&call.names);
    brm_local_info local = {.size = sizeof local};
    brm_value value;
    for (uint32_t i = 0;
         is_taken &&
         brm_require_ok(request, brm_describe_local(world, agent, call.node, i, &local));
         i++) {
        if (strcmp(local.name, request->args) == 0) {
            void *block = brm_parse_value(request, request->payload, &TYPE_OF(&local), &value);
            if (block != NULL) {
                brm_require_ok(request, brm_set_local(world, agent, call.node, i, value));
            }
            free(block);
            return;
        }
    }
}

void brm_answer_post(brm_request *request)
{
    brm_world *world = request->session->world;
    brm_agent agent;
    const brm_decl *event = take_declaration(request, BRM_DECL_EVENT, &agent);
    if (event == NULL) {
        return;
    }
    char *lines = brm_copy_text(request->payload, request->payload_length);
    bool is_sound = lines != NULL || brm_refuse(request, "out of memory");
    brm_value data[MAX_FIELDS];
    void *blocks[MAX_FIELDS] = {NULL};
    uint32_t count = 0;
    for (char *line = lines; is_sound && line != NULL && *line != '\0'; count++) {
        const brm_param_info *field = count < MAX_FIELDS ? brm_decl_param(event, count) : NULL;
        char *end = strchr(line, '\n');
        if (end != NULL) {
            *end++ = '\0';
        }
        is_sound =
            field ? (blocks[count] = brm_parse_value(request, line, field, &data[count])) != NULL
                  : brm_refuse(request, "`%s` has only %" PRIu32 " fields", event->name, count);
        line = end;
    }
    if (is_sound) {
        brm_require_ok(request,
                       brm_post(world, agent, brm_find_event(world, event->name), data, count));
    }
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        free(blocks[i]);
    }
    free(lines);
}
