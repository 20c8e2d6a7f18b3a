// Values and their types in requests and replies. A value is written as it would be in a brain.
#include <stdlib.h>
#include <string.h>

#include "session.h"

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

void brm_write_typed_name(brm_buffer *out, const brm_param_info *typed)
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
    brm_write_typed_name(out, &TYPE_OF(decl));
    brm_json_open(out, "params", '[');
    for (uint32_t i = 0; i < decl->param_count; i++) {
        const brm_param_info *param = brm_decl_param(decl, i);
        brm_json_open(out, NULL, '{');
        brm_write_typed_name(out, param);
        brm_json_bool(out, "isOptional", param->has_default || param->is_out);
        brm_json_close(out, '}');
    }
    brm_json_close(out, ']');
}
