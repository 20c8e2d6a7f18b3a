// One agent's variables and events. Values travel as a brain would write them.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "session.h"

#define MAX_FIELDS 64
#define MAX_LOCALS 256

void brm_write_value(brm_buffer *out, const char *key, brm_value value, const brm_param_info *type)
{
    brm_buffer text = {0};
    if (value.type == BRM_STRING || value.type == BRM_ENTITY) {
        brm_buffer_add_string(&text, value.type == BRM_STRING ? value.as_string
                                                              : brm_value_to_text(value).text);
    } else {
        add_value_text(&text, value, type);
    }
    brm_json_string(out, key, brm_buffer_string(&text));
    out->failed |= text.failed;
    brm_buffer_free(&text);
}

// Past one character, or past the whole of a string or a comment.
static const char *skip(const char *text)
{
    if (*text != '"') {
        return text + (*text == '#' ? strcspn(text, "\r\n") : 1);
    }
    for (text++; *text != '"' && *text != '\0'; text++) {
        text += text[0] == '\\' && text[1] != '\0';
    }
    return text + (*text == '"');
}

static const char *end_of_operand(const char *text)
{
    text += strspn(text, " \t\r\n-");
    for (int depth = 0;
         *text != '\0' && (depth > 0 || strchr("+-*/%,)]<>=!# \t\r\n", *text) == NULL);
         text = skip(text)) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
    }
    return text;
}

// The compiler folds a division by zero to 0 and says nothing, but no one who types one means 0. So
// it is asked about each divisor.
static bool divides_by_zero(const char *text)
{
    brm_value is_zero = brm_bool(false);
    brm_buffer question = {0};
    for (; !is_zero.as_bool && *text != '\0'; text = skip(text)) {
        if (*text != '/' && *text != '%') {
            continue;
        }
        size_t length = (size_t)(end_of_operand(text + 1) - (text + 1));
        brm_buffer_clear(&question);
        brm_buffer_add(&question, text + 1, length);
        brm_buffer_add_string(&question, " == 0 * ");
        brm_buffer_add(&question, text + 1, length);
        brm_suite_destroy(read_value(brm_buffer_string(&question),
                                     &(brm_param_info){.type = BRM_BOOL}, (brm_compile_def){0},
                                     &is_zero));
    }
    brm_buffer_free(&question);
    return is_zero.as_bool;
}

// It may be in `*suite`.
static bool parse(brm_request *request, const char *text, const brm_param_info *type,
                  brm_value *value, brm_suite **suite)
{
    static const char *const examples[] = {
        [BRM_NONE] = "",          [BRM_BOOL] = "true",          [BRM_INT] = "42",
        [BRM_FLOAT] = "1.5",      [BRM_VEC3] = "vec3(1, 0, 2)", [BRM_ENTITY] = "none or 42",
        [BRM_DURATION] = "250ms", [BRM_LIST] = "[a, b]",        [BRM_STRUCT] = "name(field: value)",
    };
    if (type->type == BRM_STRING) {
        *value = brm_string(text);
        return true;
    }
    if (type->type == BRM_ENUM) {
        *value = brm_enum(brm_member_named(type->enumeration, text));
        return value->as_int >= 0 ||
               brm_refuse(request, "`%s` is not a member of %s", text, type->enumeration->name);
    }
    brm_request digits = {.args = text};
    *value = brm_entity_value(0);
    if (type->type == BRM_ENTITY && brm_take_number(&digits, UINT64_MAX, &value->as_entity) &&
        *digits.args == '\0') {
        return true;
    }
    if ((*suite = read_value(text, type, (brm_compile_def){0}, value)) == NULL) {
        return brm_refuse(request, "`%s` is not of type %s; write it like %s", text,
                          name_of_type(type), examples[type->type]);
    }
    return !divides_by_zero(text) || brm_refuse(request, "`%s` divides by zero", text);
}

void *brm_parse_value(brm_request *request, const char *text, const brm_param_info *type,
                      brm_value *value)
{
    brm_suite *suite = NULL;
    bool is_read = parse(request, text, type, value, &suite);
    char *block = is_read ? malloc(size_of_copy(*value) + 1) : NULL;
    if (block != NULL) {
        *value = copy_value(*value, &(char *){block});
    } else if (is_read) {
        brm_refuse(request, "out of memory");
    }
    brm_suite_destroy(suite);
    return block;
}

static void write_typed_name(brm_buffer *out, const brm_param_info *typed)
{
    const brm_enum_info *enumeration = typed->enumeration;
    brm_json_string(out, "name", typed->name);
    brm_json_string(out, "type",
                    typed->aggregate != NULL ? name_of_type(typed) : brm_type_name(typed->type));
    if (enumeration != NULL) {
        brm_json_open(out, "members", '[');
        for (uint32_t i = 0; i < enumeration->member_count; i++) {
            brm_json_string(out, NULL, enumeration->members[i]);
        }
        brm_json_close(out, ']');
    }
}

void brm_write_declaration(brm_buffer *out, const brm_decl *decl)
{
    static const char *const kinds[] = {"tree",    "graph",     "var",      "event",
                                        "request", "condition", "query",    "action",
                                        "task",    "decorator", "composite"};
    brm_json_string(out, "kind", kinds[decl->kind]);
    write_typed_name(out, &TYPE_OF(decl));
    brm_json_open(out, "params", '[');
    for (uint32_t i = 0; i < decl->param_count; i++) {
        const brm_param_info *param = brm_decl_param(decl, i);
        brm_json_open(out, NULL, '{');
        write_typed_name(out, param);
        brm_json_bool(out, "isOptional", param->has_default || param->is_out);
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}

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
            write_typed_name(out, &TYPE_OF(&local));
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
    void *block = var ? brm_parse_value(request, request->body, &TYPE_OF(var), &value) : NULL;
    if (block != NULL) {
        brm_world_agrees(request, brm_set(world, agent, brm_find_var(world, var->name), value));
    }
    free(block);
}

void brm_answer_set_local(brm_request *request)
{
    brm_world *world = request->session->world;
    brm_agent agent;
    brm_tree tree;
    brm_tree_info info;
    brm_spot call = {0};
    bool is_taken =
        brm_take_living_agent(request, &agent, &tree, &info) && brm_take_spot(request, tree, &call);
    brm_buffer_free(&call.names);
    brm_local_info local = {.size = sizeof local};
    brm_value value;
    for (uint32_t i = 0;
         is_taken &&
         brm_world_agrees(request, brm_describe_local(world, agent, call.node, i, &local));
         i++) {
        if (strcmp(local.name, request->args) == 0) {
            void *block = brm_parse_value(request, request->body, &TYPE_OF(&local), &value);
            if (block != NULL) {
                brm_world_agrees(request, brm_set_local(world, agent, call.node, i, value));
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
    char *lines = brm_copy_text(request->body, request->body_length);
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
        brm_world_agrees(request,
                         brm_post(world, agent, brm_find_event(world, event->name), data, count));
    }
    for (uint32_t i = 0; i < MAX_FIELDS; i++) {
        free(blocks[i]);
    }
    free(lines);
}
