// A field's key is its C# type and its name with nothing between, as in `SharedFloatwaitTime`. A
// shared field is an object that names a variable, or else holds a constant.
#include <string.h>

#include "designer.h"

static const char *type_name(const bri_json *field)
{
    const char *type = bri_member_text(field, "Type");
    return type ? bri_last_part(type) : NULL;
}

// An enum's type is unknown, but its field is often named after it: `AbortTypeabortType`.
static const char *after_repeated_words(const char *key)
{
    size_t length = strlen(key);
    for (size_t split = (length + 1) / 2; length < 200 && split + 2 < length; split++) {
        const char *words = key + split - (length - split);
        if (bri_is_upper(*words) && key[split] == *words - 'A' + 'a' &&
            strncmp(words + 1, key + split + 1, length - split - 1) == 0) {
            return key + split;
        }
    }
    return key;
}

static const char *name_in_key(const bri_json *member)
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
    if (type_name(member) && bri_starts_with(key, type_name(member))) {
        return key + strlen(type_name(member));
    }
    mark = strstr(key, "m_");
    for (size_t i = 0; !mark && i < BRI_COUNT(types); i++) {
        mark = bri_starts_with(key, types[i]) ? key + strlen(types[i]) : NULL;
    }
    return mark ? mark : after_repeated_words(key);
}

const char *bri_bd_field_name(const bri_json *member)
{
    if (!member->key || bri_is_one_of(member->key, "Type ObjectType ID Name Instant IsInstant "
                                                   "Disabled NodeData Children")) {
        return NULL;
    }
    const char *name = name_in_key(member);
    return *name ? name : member->key;
}

// Later releases renamed `waitTime` to `m_WaitTime`.
static const char *without_prefix(const char *name)
{
    return bri_starts_with(name, "m_") ? name + 2 : name;
}

const bri_json *bri_bd_field(const bd_task *task, const char *name)
{
    for (size_t i = 0; i < task->json->items.count; i++) {
        const bri_json *member = task->json->items.items[i];
        if (bri_is_alike(without_prefix(bri_bd_field_name(member)), name)) {
            return member;
        }
    }
    return NULL;
}

bool bri_bd_is_output_name(const char *field_name)
{
    const char *name = without_prefix(field_name);
    return *name && (bri_starts_with(name + 1, "tore") || bri_starts_with(name + 1, "eturned") ||
                     bri_starts_with(name + 1, "esult"));
}

static const bri_json *constant_in(const bri_json *shared)
{
    for (size_t i = 0; i < shared->items.count; i++) {
        const bri_json *member = shared->items.items[i];
        if (bri_ends_with(member->key, "mValue")) {
            return member;
        }
    }
    return NULL;
}

// A generic variable wraps a shared one of any type.
static const bri_json *unwrap(const bri_json *field)
{
    const bri_json *inner = field && type_name(field) ? constant_in(field) : NULL;
    inner = bri_member(inner, "SharedVariablevalue");
    return inner && bri_is(type_name(field), "SharedGenericVariable") ? inner : field;
}

bool bri_bd_names_variable(const bri_json *field)
{
    field = unwrap(field);
    return type_name(field) && bri_is(bri_member_text(field, "IsShared"), "true") &&
           !bri_is_blank(bri_member_text(field, "Name"));
}

static brm_type type_of(const bri_json *field)
{
    static const struct {
        const char *prefix;
        brm_type type;
    } types[] = {
        {"Bool", BRM_BOOL},    {"Int", BRM_INT},      {"LayerMask", BRM_INT},
        {"Float", BRM_FLOAT},  {"Single", BRM_FLOAT}, {"Double", BRM_FLOAT},
        {"Vector2", BRM_VEC3}, {"Vector3", BRM_VEC3}, {"String", BRM_STRING},
    };
    const bri_json *value = type_name(field) ? constant_in(field) : field;
    const char *name = type_name(field) ? type_name(field) : field->key;
    name = bri_starts_with(name, "Shared") ? name + strlen("Shared") : name;
    bool is_list = (value && value->kind == BRI_JSON_ARRAY) || bri_ends_with(name, "List");
    for (size_t i = 0; i < BRI_COUNT(types); i++) {
        if (bri_starts_with(name, types[i].prefix)) {
            return is_list ? bri_list_of(types[i].type) : types[i].type;
        }
    }
    if (is_list) {
        const bri_json *first = value && value->items.count ? value->items.items[0] : NULL;
        bool is_of_objects = !first || first->kind == BRI_JSON_NULL ||
                             strstr(name ? name : "", "Object") ||
                             strstr(name ? name : "", "Transform");
        return is_of_objects ? bri_list_of(BRM_ENTITY) : BRM_STRING;
    }
    // An enum is written as its name, and a Unity object as its place in a table.
    return value && value->kind != BRI_JSON_NUMBER && value->kind != BRI_JSON_NULL ? BRM_STRING
                                                                                   : BRM_ENTITY;
}

// Unity writes 0.1 as 0.100000001.
static const char *shortest_float(bri_job *job, double value)
{
    value = value > 3.4e38 ? 3.4e38 : value < -3.4e38 ? -3.4e38 : value;
    for (int digits = 6;; digits++) {
        const char *text = bri_numeral(job, value, digits);
        double read;
        if (digits == 9 || (bri_parse_number(text, &read) && (float)read == (float)value)) {
            return text;
        }
    }
}

static bri_expr *vector_of(bri_job *job, const char *text)
{
    double parts[3] = {0};
    for (size_t i = 0; i < 3; i++) {
        text += strspn(text, "(, ");
        text += bri_scan_number(text, &parts[i]);
    }
    if (parts[0] == 0 && parts[1] == 0 && parts[2] == 0) {
        return bri_zero(job);
    }
    return bri_verbatim(job, BRM_VEC3,
                        bri_format(job, "vec3(%s, %s, %s)", shortest_float(job, parts[0]),
                                   shortest_float(job, parts[1]), shortest_float(job, parts[2])));
}

// NULL unless it is a plain list.
static bri_expr *list_of(bri_job *job, const bri_json *array, brm_type type)
{
    bri_expr *list = bri_json_list(job, array);
    for (size_t i = 0; list && i < list->items.count; i++) {
        const bri_expr *item = list->items.items[i];
        double number;
        if (type == bri_list_of(BRM_VEC3)) {
            list->items.items[i] = vector_of(job, item->text);
        } else if (type == bri_list_of(BRM_FLOAT) && bri_constant(item, &number)) {
            list->items.items[i] = bri_literal(job, BRM_FLOAT, shortest_float(job, number));
        }
    }
    if (list && bri_item_type(type)) {
        list->type = type;
    }
    return list;
}

static bri_expr *constant_of(bri_job *job, const bri_json *field, const char *name)
{
    const bri_json *value = type_name(field) ? constant_in(field) : field;
    brm_type type = type_of(field);
    double number;
    if (!value || (!value->text && !value->items.count) || bri_is(value->text, "")) {
        return bri_zero(job);
    }
    if (type == BRM_ENTITY || type == bri_list_of(BRM_ENTITY)) {
        bri_warn(job, "`%s` refers to something in Unity, which the game must supply", name);
        return bri_zero(job);
    }
    bri_expr *list = list_of(job, value, type);
    if (list) {
        return list;
    }
    if (!value->text) {
        bri_warn(job, "`%s` is no plain list, so it is kept as JSON text", name);
        return bri_literal(job, BRM_STRING, bri_json_text(job, value));
    }
    if (type == BRM_VEC3) {
        return vector_of(job, value->text);
    }
    if (type == BRM_STRING || !bri_constant(bri_literal(job, type, value->text), &number)) {
        return bri_literal(job, BRM_STRING, value->text);
    }
    return bri_literal(job, type, type == BRM_FLOAT ? shortest_float(job, number) : value->text);
}

static bool is_zero(const bri_expr *value)
{
    return value->kind == BRI_ZERO || (value->kind == BRI_LITERAL && value->type != BRM_STRING &&
                                       bri_is_one_of(value->text, "0 false"));
}

// The shared field that a reference gives for the variable of that name, or NULL.
static const bri_json *setting_for(const bd_origin *origin, const char *name)
{
    for (size_t i = 0; origin->settings && i < origin->settings->items.count; i++) {
        const bri_json *item = origin->settings->items.items[i];
        const bri_json *named = type_name(item) ? constant_in(item) : NULL;
        const bri_json *value = bri_member(named, "SharedVariablevalue");
        if (bri_is(bri_member_text(named, "Stringname"), name) && type_name(value)) {
            return value;
        }
    }
    return NULL;
}

// A referenced tree shares the variables of the tree around it by name, but for those that the
// reference sets.
static bri_var *variable_for(bd_importer *bd, bd_origin *origin, const bri_json *shared)
{
    bri_job *job = bd->job;
    const char *name = bri_member_text(shared, "Name");
    bool is_global = bri_is(bri_member_text(shared, "IsGlobal"), "true");
    while (origin->outer && !setting_for(origin, name)) {
        origin = origin->outer;
    }
    if (origin->outer && !is_global) {
        shared = setting_for(origin, name);
        if (bri_bd_names_variable(shared)) {
            return variable_for(bd, origin->outer, unwrap(shared));
        }
    }
    brm_name_table *table = is_global ? &bd->globals : &origin->variables;
    bri_var *variable = bri_get(table, name);
    if (variable) {
        return variable;
    }
    variable = bri_file_var(job, name, type_of(shared));
    variable->is_world = is_global;
    bri_put(job, table, name, variable);
    bri_place outer = bri_enter(job, shared->position);
    bri_note(job, bri_member_text(shared, "Tooltip"));
    if (is_global) {
        bri_warn(job, "`%s` is global, so its first value is in another asset", name);
    } else {
        bri_expr *initial = constant_of(job, shared, name);
        variable->initial = is_zero(initial) ? NULL : initial;
        bri_must_hold(variable, initial->items.count ? initial->type : BRM_NONE);
    }
    if (!bri_is_blank(bri_member_text(shared, "PropertyMapping"))) {
        bri_warn(job, "`%s` was mapped to %s; the game must keep the two in step", name,
                 bri_member_text(shared, "PropertyMapping"));
    }
    bri_leave(job, outer, &variable->notes);
    return variable;
}

void bri_bd_declare_variables(bd_importer *bd, bd_origin *origin)
{
    if (origin->is_declared) {
        return;
    }
    origin->is_declared = true;
    if (origin->outer) {
        bri_bd_declare_variables(bd, origin->outer);
    }
    // A component's values come before those of its external tree.
    bri_list variables = {0};
    bri_list own = bri_member_items(origin->behavior->overrides, "Variables");
    bri_list others = bri_member_items(origin->behavior->json, "Variables");
    bri_push_all(bd->job, &variables, &own);
    bri_push_all(bd->job, &variables, &others);
    for (size_t i = 0; i < variables.count; i++) {
        if (!bri_is_blank(bri_member_text(variables.items[i], "Name"))) {
            variable_for(bd, origin, variables.items[i]);
        }
    }
}

static bri_expr *value_of(bd_importer *bd, const bd_task *task, const bri_json *field,
                          const char *name)
{
    if (bri_bd_names_variable(field)) {
        return bri_read(bd->job, variable_for(bd, task->origin, unwrap(field)));
    }
    return constant_of(bd->job, unwrap(field), name);
}

bri_expr *bri_bd_value(bd_importer *bd, const bd_task *task, const char *name)
{
    const bri_json *field = bri_bd_field(task, name);
    bri_expr *value = field ? value_of(bd, task, field, name) : bri_zero(bd->job);
    brm_type type = field ? type_of(unwrap(field)) : BRM_INT;
    if (value->kind == BRI_ZERO && (type == BRM_BOOL || type == BRM_INT || type == BRM_FLOAT)) {
        return bri_literal(bd->job, type, "0");
    }
    return value;
}

bool bri_bd_flag(bd_importer *bd, const bd_task *task, const char *name)
{
    const bri_expr *value = bri_bd_value(bd, task, name);
    if (value->variable) {
        bri_warn(bd->job, "`%s` cannot follow the variable `%s`, so it keeps its first value", name,
                 value->variable->wanted);
        value = value->variable->initial;
    }
    return value && !is_zero(value);
}

bri_node *bri_bd_pass_fields(bd_importer *bd, const bd_task *task, bri_node *call)
{
    bri_job *job = bd->job;
    const bd_type *type = bri_bd_type_of(bd, task);
    brm_name_table passed = {0};
    for (size_t i = 0; i < task->json->items.count; i++) {
        const bri_json *field = task->json->items.items[i];
        const char *name = bri_bd_field_name(field);
        if (!name || bri_get(&passed, name)) {
            continue;
        }
        bri_put(job, &passed, name, field);
        bri_var *param = bri_param(job, call->decl, name);
        // The file does not say what a task writes. One of the user's may write any variable.
        bool may_write =
            bri_bd_is_output_name(name) || (!task->stock_type && !type->is_conditional);
        param->is_out = may_write && call->decl->kind != BRM_DECL_CONDITION &&
                        !bri_get(&type->constant_fields, name);
        bri_hint(param, type_of(unwrap(field)));
        bri_expr *value = value_of(bd, task, field, name);
        if (!is_zero(value) && (value->variable || !param->is_out)) {
            bri_pass(job, call, param, value);
        } else {
            param->initial = bri_zero(job);
        }
    }
    return call;
}
