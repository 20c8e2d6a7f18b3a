// A field's key is its C# type and its name with nothing between, as in `SharedFloatwaitTime`. A
// shared field is an object that names a variable, or else holds a constant.
#include <string.h>

#include "designer.h"

static const char *type_name(const imp_json *field)
{
    const char *type = imp_member_text(field, "Type");
    return type ? imp_last_part(type) : NULL;
}

// An enum's type is unknown, but its field is often named after it: `AbortTypeabortType`.
static const char *after_repeated_words(const char *key)
{
    size_t length = strlen(key);
    for (size_t split = (length + 1) / 2; length < 200 && split + 2 < length; split++) {
        const char *words = key + split - (length - split);
        if (imp_is_upper(*words) && key[split] == *words - 'A' + 'a' &&
            strncmp(words + 1, key + split + 1, length - split - 1) == 0) {
            return key + split;
        }
    }
    return key;
}

static const char *name_in_key(const imp_json *member)
{
    static const char *const types[] = {
        "Boolean",        "Int32",       "Int64",      "Single",    "Double",
        "String",         "Vector2Int",  "Vector3Int", "Vector2",   "Vector3",
        "Vector4",        "Quaternion",  "Color",      "LayerMask", "Transform",
        "SharedVariable", "Conditional", "GameObject", "List`1",
    };
    const char *key = member->key;
    const char *mark = strstr(key, "[]");
    if (mark) {
        return mark + 2;
    }
    if (type_name(member) && imp_starts_with(key, type_name(member))) {
        return key + strlen(type_name(member));
    }
    mark = strstr(key, "m_");
    for (size_t i = 0; !mark && i < IMP_COUNT(types); i++) {
        mark = imp_starts_with(key, types[i]) ? key + strlen(types[i]) : NULL;
    }
    return mark ? mark : after_repeated_words(key);
}

const char *bd_field_name(const imp_json *member)
{
    if (!member->key || imp_is_one_of(member->key, "Type ObjectType ID Name Instant IsInstant "
                                                   "Disabled NodeData Children")) {
        return NULL;
    }
    const char *name = name_in_key(member);
    return *name ? name : member->key;
}

// Later releases renamed `waitTime` to `m_WaitTime`.
static const char *without_prefix(const char *name)
{
    return imp_starts_with(name, "m_") ? name + 2 : name;
}

const imp_json *bd_field(const bd_task *task, const char *name)
{
    for (size_t i = 0; i < task->json->items.count; i++) {
        const imp_json *member = task->json->items.items[i];
        if (imp_is_alike(without_prefix(bd_field_name(member)), name)) {
            return member;
        }
    }
    return NULL;
}

bool bd_is_output_name(const char *field_name)
{
    const char *name = without_prefix(field_name);
    return *name && (imp_starts_with(name + 1, "tore") || imp_starts_with(name + 1, "eturned") ||
                     imp_starts_with(name + 1, "esult"));
}

static const imp_json *constant_in(const imp_json *shared)
{
    for (size_t i = 0; i < shared->items.count; i++) {
        const imp_json *member = shared->items.items[i];
        if (imp_ends_with(member->key, "mValue")) {
            return member;
        }
    }
    return NULL;
}

// A generic variable wraps a shared one of any type.
static const imp_json *unwrap(const imp_json *field)
{
    const imp_json *inner = field && type_name(field) ? constant_in(field) : NULL;
    inner = imp_member(inner, "SharedVariablevalue");
    return inner && imp_is(type_name(field), "SharedGenericVariable") ? inner : field;
}

bool bd_names_variable(const imp_json *field)
{
    field = unwrap(field);
    return type_name(field) && imp_is(imp_member_text(field, "IsShared"), "true") &&
           !imp_is_blank(imp_member_text(field, "Name"));
}

static brm_type type_of(const imp_json *field)
{
    static const struct {
        const char *prefix;
        brm_type type;
    } types[] = {
        {"Bool", BRM_BOOL},    {"Int", BRM_INT},      {"LayerMask", BRM_INT},
        {"Float", BRM_FLOAT},  {"Single", BRM_FLOAT}, {"Double", BRM_FLOAT},
        {"Vector2", BRM_VEC3}, {"Vector3", BRM_VEC3}, {"String", BRM_STRING},
    };
    const imp_json *value = type_name(field) ? constant_in(field) : field;
    const char *name = type_name(field) ? type_name(field) : field->key;
    name = imp_starts_with(name, "Shared") ? name + strlen("Shared") : name;
    bool is_list = (value && value->kind == IMP_JSON_ARRAY) || imp_ends_with(name, "List");
    for (size_t i = 0; i < IMP_COUNT(types); i++) {
        if (imp_starts_with(name, types[i].prefix)) {
            return is_list ? imp_list_of(types[i].type) : types[i].type;
        }
    }
    if (is_list) {
        const imp_json *first = value && value->items.count ? value->items.items[0] : NULL;
        bool is_of_objects = !first || first->kind == IMP_JSON_NULL ||
                             strstr(name ? name : "", "Object") ||
                             strstr(name ? name : "", "Transform");
        return is_of_objects ? imp_list_of(BRM_ENTITY) : BRM_STRING;
    }
    // An enum is written as its name, and a Unity object as its place in a table.
    return value && value->kind != IMP_JSON_NUMBER && value->kind != IMP_JSON_NULL ? BRM_STRING
                                                                                   : BRM_ENTITY;
}

// Unity writes 0.1 as 0.100000001.
static const char *shortest_float(imp_job *job, double value)
{
    value = value > 3.4e38 ? 3.4e38 : value < -3.4e38 ? -3.4e38 : value;
    for (int digits = 6;; digits++) {
        const char *text = imp_numeral(job, value, digits);
        double read;
        if (digits == 9 || (imp_parse_number(text, &read) && (float)read == (float)value)) {
            return text;
        }
    }
}

static imp_expr *vector_of(imp_job *job, const char *text)
{
    double parts[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        text += strspn(text, "(, ");
        text += imp_scan_number(text, &parts[i]);
    }
    if (parts[0] == 0 && parts[1] == 0 && parts[2] == 0) {
        return imp_zero(job);
    }
    return imp_verbatim(job, BRM_VEC3,
                        imp_format(job, "vec3(%s, %s, %s)", shortest_float(job, parts[0]),
                                   shortest_float(job, parts[1]), shortest_float(job, parts[2])));
}

// NULL unless it is a plain list.
static imp_expr *list_of(imp_job *job, const imp_json *array, brm_type type)
{
    imp_expr *list = imp_json_list(job, array);
    for (size_t i = 0; list && i < list->items.count; i++) {
        const imp_expr *item = list->items.items[i];
        double number;
        if (type == imp_list_of(BRM_VEC3)) {
            list->items.items[i] = vector_of(job, item->text);
        } else if (type == imp_list_of(BRM_FLOAT) && imp_constant(item, &number)) {
            list->items.items[i] = imp_literal(job, BRM_FLOAT, shortest_float(job, number));
        }
    }
    if (list && imp_item_type(type)) {
        list->type = type;
    }
    return list;
}

static imp_expr *constant_of(imp_job *job, const imp_json *field, const char *name)
{
    const imp_json *value = type_name(field) ? constant_in(field) : field;
    brm_type type = type_of(field);
    double number;
    if (!value || (!value->text && !value->items.count) || imp_is(value->text, "")) {
        return imp_zero(job);
    }
    if (type == BRM_ENTITY || type == imp_list_of(BRM_ENTITY)) {
        imp_warn(job, "`%s` refers to something in Unity, which the game must supply", name);
        return imp_zero(job);
    }
    imp_expr *list = list_of(job, value, type);
    if (list) {
        return list;
    }
    if (!value->text) {
        imp_warn(job, "`%s` is no plain list, so it is kept as JSON text", name);
        return imp_literal(job, BRM_STRING, imp_json_text(job, value));
    }
    if (type == BRM_VEC3) {
        return vector_of(job, value->text);
    }
    if (type == BRM_STRING || !imp_constant(imp_literal(job, type, value->text), &number)) {
        return imp_literal(job, BRM_STRING, value->text);
    }
    return imp_literal(job, type, type == BRM_FLOAT ? shortest_float(job, number) : value->text);
}

static bool is_zero(const imp_expr *value)
{
    return value->kind == IMP_ZERO || (value->kind == IMP_LITERAL && value->type != BRM_STRING &&
                                       imp_is_one_of(value->text, "0 false"));
}

// The shared field that a reference gives for the variable of that name, or NULL.
static const imp_json *setting_for(const bd_origin *origin, const char *name)
{
    for (size_t i = 0; origin->settings && i < origin->settings->items.count; i++) {
        const imp_json *item = origin->settings->items.items[i];
        const imp_json *named = type_name(item) ? constant_in(item) : NULL;
        const imp_json *value = imp_member(named, "SharedVariablevalue");
        if (imp_is(imp_member_text(named, "Stringname"), name) && type_name(value)) {
            return value;
        }
    }
    return NULL;
}

// A referenced tree shares the variables of the tree around it by name, but for those that the
// reference sets.
static imp_var *variable_for(bd_importer *bd, bd_origin *origin, const imp_json *shared)
{
    imp_job *job = bd->job;
    const char *name = imp_member_text(shared, "Name");
    bool is_global = imp_is(imp_member_text(shared, "IsGlobal"), "true");
    while (origin->outer && !setting_for(origin, name)) {
        origin = origin->outer;
    }
    if (origin->outer && !is_global) {
        shared = setting_for(origin, name);
        if (bd_names_variable(shared)) {
            return variable_for(bd, origin->outer, unwrap(shared));
        }
    }
    brm_name_table *table = is_global ? &bd->globals : &origin->variables;
    imp_var *variable = imp_get(table, name);
    if (variable) {
        return variable;
    }
    variable = imp_file_var(job, name, type_of(shared));
    variable->is_world = is_global;
    imp_put(job, table, name, variable);
    imp_place outer = imp_enter(job, shared->position);
    imp_note(job, imp_member_text(shared, "Tooltip"));
    if (is_global) {
        imp_warn(job, "`%s` is global, so its first value is in another asset", name);
    } else {
        imp_expr *initial = constant_of(job, shared, name);
        variable->initial = is_zero(initial) ? NULL : initial;
        imp_must_hold(variable, initial->items.count ? initial->type : BRM_NONE);
    }
    if (!imp_is_blank(imp_member_text(shared, "PropertyMapping"))) {
        imp_warn(job, "`%s` was mapped to %s; the game must keep the two in step", name,
                 imp_member_text(shared, "PropertyMapping"));
    }
    imp_leave(job, outer, &variable->notes);
    return variable;
}

void bd_declare_variables(bd_importer *bd, bd_origin *origin)
{
    if (origin->is_declared) {
        return;
    }
    origin->is_declared = true;
    if (origin->outer) {
        bd_declare_variables(bd, origin->outer);
    }
    // A component's values come before those of its external tree.
    imp_list variables = {0};
    imp_list own = imp_member_items(origin->behavior->overrides, "Variables");
    imp_list others = imp_member_items(origin->behavior->json, "Variables");
    imp_push_all(bd->job, &variables, &own);
    imp_push_all(bd->job, &variables, &others);
    for (size_t i = 0; i < variables.count; i++) {
        if (!imp_is_blank(imp_member_text(variables.items[i], "Name"))) {
            variable_for(bd, origin, variables.items[i]);
        }
    }
}

static imp_expr *value_of(bd_importer *bd, const bd_task *task, const imp_json *field,
                          const char *name)
{
    if (bd_names_variable(field)) {
        return imp_read(bd->job, variable_for(bd, task->origin, unwrap(field)));
    }
    return constant_of(bd->job, unwrap(field), name);
}

imp_expr *bd_value(bd_importer *bd, const bd_task *task, const char *name)
{
    const imp_json *field = bd_field(task, name);
    imp_expr *value = field ? value_of(bd, task, field, name) : imp_zero(bd->job);
    brm_type type = field ? type_of(unwrap(field)) : BRM_INT;
    if (value->kind == IMP_ZERO && (type == BRM_BOOL || type == BRM_INT || type == BRM_FLOAT)) {
        return imp_literal(bd->job, type, "0");
    }
    return value;
}

bool bd_flag(bd_importer *bd, const bd_task *task, const char *name)
{
    const imp_expr *value = bd_value(bd, task, name);
    if (value->variable) {
        imp_warn(bd->job, "`%s` cannot follow the variable `%s`, so it keeps its first value", name,
                 value->variable->wanted);
        value = value->variable->initial;
    }
    return value && !is_zero(value);
}

imp_node *bd_pass_fields(bd_importer *bd, const bd_task *task, imp_node *call)
{
    imp_job *job = bd->job;
    const bd_type *type = bd_type_of(bd, task);
    brm_name_table passed = {0};
    for (size_t i = 0; i < task->json->items.count; i++) {
        const imp_json *field = task->json->items.items[i];
        const char *name = bd_field_name(field);
        if (!name || imp_get(&passed, name)) {
            continue;
        }
        imp_put(job, &passed, name, field);
        imp_var *param = imp_param(job, call->decl, name);
        // The file does not say what a task writes. One of the user's may write any variable.
        bool may_write = bd_is_output_name(name) || (!task->stock_type && !type->is_conditional);
        param->is_out = may_write && call->decl->kind != BRM_DECL_CONDITION &&
                        !imp_get(&type->constant_fields, name);
        imp_hint(param, type_of(unwrap(field)));
        imp_expr *value = value_of(bd, task, field, name);
        if (!is_zero(value) && (value->variable || !param->is_out)) {
            imp_pass(job, call, param, value);
        } else {
            param->initial = imp_zero(job);
        }
    }
    return call;
}
