// Trees and projects, their properties, and the nodes that the game supplied.
#include <string.h>

#include "behavior3.h"
#include "formats.h"

#define OPEN "open"
#define CLOSED "closed"

static imp_var *tree_param(imp_job *job, imp_decl *tree, const char *name)
{
    imp_var *param = imp_param(job, tree, name);
    param->initial = param->initial ? param->initial : imp_zero(job);
    return param;
}

imp_expr *b3_text_value(b3_importer *b3, const char *text)
{
    imp_job *job = b3->job;
    const char *end = strstr(text, "}}");
    if (imp_starts_with(text, "{{") && end && !end[2]) {
        const char *name = imp_trim(job, text + 2, (size_t)(end - text - 2));
        return imp_read(job, tree_param(job, job->tree, name));
    }
    if (end && strstr(text, "{{")) {
        imp_warn(job, "the property within `%s` is not filled in", text);
    }
    return imp_guess_literal(job, text);
}

imp_expr *b3_literal(imp_job *job, const imp_json *value)
{
    double number;
    if (value->kind == IMP_JSON_NULL) {
        return imp_zero(job);
    }
    if (value->kind == IMP_JSON_NUMBER && imp_parse_number(value->text, &number)) {
        return imp_number(job, number);
    }
    if (value->text) {
        return imp_guess_literal(job, value->text);
    }
    imp_expr *list = imp_json_list(job, value);
    if (list) {
        return list;
    }
    imp_warn(job, "`%s` is no plain list, so it is passed as JSON text", value->key);
    return imp_literal(job, BRM_STRING, imp_json_text(job, value));
}

static imp_expr *value_of(b3_importer *b3, const imp_json *value)
{
    if (value->kind != IMP_JSON_STRING) {
        return b3_literal(b3->job, value);
    }
    // The editor saves a field that was left empty as "", whatever its type.
    return *value->text ? b3_text_value(b3, value->text) : imp_literal(b3->job, BRM_STRING, "");
}

// Older files keep them in `parameters`.
static imp_json *find_property(const imp_json *node, const char *name)
{
    imp_json *old = imp_member(imp_member(node, "parameters"), name);
    imp_json *property = imp_member(imp_member(node, "properties"), name);
    return property ? property : old;
}

static imp_list properties_of(imp_job *job, const imp_json *node)
{
    static const char *const holders[] = {"properties", "parameters"};
    imp_list all = {0};
    for (size_t i = 0; i < IMP_COUNT(holders); i++) {
        const imp_json *holder = imp_member(node, holders[i]);
        if (holder && holder->kind == IMP_JSON_OBJECT) {
            imp_push_all(job, &all, &holder->items);
        }
    }
    return all;
}

imp_expr *b3_property(b3_importer *b3, const imp_json *node, const char *name)
{
    const imp_json *property = find_property(node, name);
    return property && !imp_is(property->text, "") ? value_of(b3, property) : NULL;
}

// Passes every property that has not been used.
static imp_node *pass_properties(b3_importer *b3, const b3_node *node, imp_node *call)
{
    imp_job *job = b3->job;
    imp_list properties = properties_of(job, node->json);
    brm_name_table passed = {0};
    for (size_t i = 0; i < properties.count; i++) {
        imp_json *property = properties.items[i];
        property->is_used = true;
        if (!imp_get(&passed, property->key)) {
            imp_var *param = call->decl->kind == BRM_DECL_TREE
                                 ? tree_param(job, call->decl, property->key)
                                 : imp_param(job, call->decl, property->key);
            imp_put(job, &passed, property->key, param);
            imp_pass(job, call, param, value_of(b3, property));
        }
    }
    return call;
}

imp_node *b3_child(b3_importer *b3, const b3_node *node)
{
    if (node->children.count > 1) {
        imp_fail(b3->job, "put them under a MemSequence", "%s has %zu children, but takes 1",
                 node->type, node->children.count);
    }
    if (!node->children.count) {
        imp_warn(b3->job, "%s has no child, which is an error in Behavior3; `failure` stands in",
                 node->type);
        return imp_result(b3->job, false);
    }
    return node->children.items[0];
}

static void declare_defaults(b3_importer *b3, imp_decl *decl, const imp_json *owner)
{
    imp_list properties = properties_of(b3->job, owner);
    for (size_t i = 0; i < properties.count; i++) {
        const imp_json *property = properties.items[i];
        imp_var *param = imp_param(b3->job, decl, property->key);
        param->initial = b3_literal(b3->job, property);
        imp_flow(b3->job, param, param->initial);
    }
}

static imp_node *custom_node(b3_importer *b3, const b3_node *node)
{
    imp_job *job = b3->job;
    const imp_json *type = imp_get(&b3->custom_types, node->type);
    const char *category = imp_member_text(type, "category");
    category = category ? category : imp_member_text(node->json, "category");
    imp_decl *decl;
    if (node->children.count) {
        bool is_composite = imp_is(category, "composite") || node->children.count > 1 ||
                            imp_get(&b3->types_with_many_children, node->type);
        decl = imp_declare(job, is_composite ? BRM_DECL_COMPOSITE : BRM_DECL_DECORATOR, node->type);
    } else if (imp_is(category, "condition") || imp_is_condition(job, node->type)) {
        decl = imp_declare(job, BRM_DECL_CONDITION, node->type);
    } else {
        decl = imp_declare_action(job, node->type);
    }
    if (!node->children.count && imp_is_one_of(category, "tree composite decorator")) {
        imp_warn(job, "the %s `%s` %s, so it is declared as a leaf", category, node->type,
                 imp_is(category, "tree") ? "is not in this file" : "has no children");
    }
    if (!decl->times_called && type) {
        imp_place outer = imp_enter(job, type->position);
        imp_note(job, imp_member_text(type, "description"));
        declare_defaults(b3, decl, type);
        imp_leave(job, outer, &decl->notes);
    }
    imp_node *call = pass_properties(b3, node, imp_call(job, decl));
    return imp_add_all(job, call, &node->children);
}

// The title, with each `<property>` filled in as the editor shows it. NULL if it says nothing.
static const char *label_of(imp_job *job, const b3_node *node, const imp_node *result)
{
    const char *title = node->title;
    if (imp_is_blank(title) || node->is_title_used || imp_is(title, imp_last_part(node->type)) ||
        imp_is(title, node->type) || (result->decl && imp_is(title, result->decl->wanted))) {
        return NULL;
    }
    brm_buffer label = {0};
    while (*title) {
        size_t length = *title == '<' ? 1 + strcspn(title + 1, "<>") : strcspn(title, "<");
        const imp_json *property = NULL;
        if (*title == '<' && title[length] == '>') {
            property = find_property(node->json, imp_copy(job, title + 1, length - 1));
        }
        if (property && property->text) {
            imp_append(job, &label, property->text);
            length++;
        } else {
            imp_append_bytes(job, &label, title, length);
        }
        title += length;
    }
    return label.bytes;
}

static imp_node *translate(b3_importer *b3, const imp_json *reference);

static void translate_children(b3_importer *b3, b3_node *node)
{
    imp_list references = {0};
    const imp_json *children = imp_member(node->json, "children");
    const imp_json *child = imp_member(node->json, "child");
    if (children && children->kind != IMP_JSON_ARRAY) {
        imp_fail(b3->job, "", "`children` is not a list");
    }
    if (children) {
        imp_push_all(b3->job, &references, &children->items);
    }
    if (child && !imp_is(child->text, "") && !references.count) {
        imp_push(b3->job, &references, child);
    }
    for (size_t i = 0; i < references.count; i++) {
        const imp_json *reference = references.items[i];
        imp_push(b3->job, &node->children, translate(b3, reference));
        imp_push(b3->job, &node->child_sources, imp_member(b3->nodes, reference->text));
    }
}

static void note_leftovers(b3_importer *b3, const b3_node *node, const imp_node *result)
{
    imp_list properties = properties_of(b3->job, node->json);
    for (size_t i = 0; i < properties.count; i++) {
        const imp_json *property = properties.items[i];
        if (!property->is_used && !imp_is(property->key, "weight")) {
            imp_warn(b3->job, "%s has no property `%s`, so %s is left out", node->type,
                     property->key, imp_json_text(b3->job, property));
        }
    }
    // The editor copies a type's description into each node, but once is enough.
    const char *description = imp_member_text(node->json, "description");
    const imp_json *type = imp_get(&b3->custom_types, node->type);
    if (description &&
        !(result->decl && imp_is(imp_member_text(type, "description"), description))) {
        imp_note(b3->job, description);
    }
}

static imp_node *translate_node(b3_importer *b3, const imp_json *json)
{
    imp_job *job = b3->job;
    b3_node node = {json, imp_member_text(json, "name"), imp_member_text(json, "title"), 0, {0},
                    {0}};
    if (imp_is_blank(node.type)) {
        imp_fail(job, "", "the node has no `name`");
    }
    translate_children(b3, &node);
    imp_decl *tree = node.children.count ? NULL : imp_get(&b3->trees_by_id, node.type);
    imp_node *result = tree ? pass_properties(b3, &node, imp_call(job, tree)) : NULL;
    result = result ? result : b3_standard_node(b3, &node);
    result = result ? result : b3_bot_army_node(b3, &node);
    result = result ? result : custom_node(b3, &node);
    note_leftovers(b3, &node, result);
    return imp_authored(job, result, label_of(job, &node, result));
}

static imp_node *translate(b3_importer *b3, const imp_json *reference)
{
    imp_job *job = b3->job;
    const char *id = reference->text;
    const imp_json *json = id ? imp_member(b3->nodes, id) : NULL;
    if (!json || json->kind != IMP_JSON_OBJECT) {
        imp_fail(job, "", "the tree has no node with the id %s", imp_json_text(job, reference));
    }
    const char *visit = imp_get(&b3->visits, id);
    if (imp_is(visit, OPEN)) {
        imp_fail(job, "", "the nodes form a cycle: `%s` lies beneath itself", id);
    }
    imp_place outer = imp_enter(job, json->position);
    job->counts.nodes += !visit;
    if (++b3->translated > IMP_MAX_NODES) {
        imp_fail_limit(job, "nodes", IMP_MAX_NODES);
    }
    imp_limit_depth(job, ++b3->depth);
    imp_put(job, &b3->visits, id, OPEN);
    imp_node *result = translate_node(b3, json);
    imp_put(job, &b3->visits, id, CLOSED);
    b3->depth--;
    imp_leave(job, outer, &result->notes);
    return result;
}

static void warn_of_loose_nodes(b3_importer *b3)
{
    brm_buffer names = {0};
    for (size_t i = 0; b3->nodes && i < b3->nodes->items.count; i++) {
        const imp_json *node = b3->nodes->items.items[i];
        const char *type = imp_member_text(node, "name");
        if (type && !imp_get(&b3->visits, node->key)) {
            imp_append(b3->job, &names, names.length ? ", " : "");
            imp_append(b3->job, &names, type);
        }
    }
    if (names.length) {
        imp_warn(b3->job, "nodes that are not connected to the root are left out: %s", names.bytes);
    }
}

static void translate_tree(b3_importer *b3, const imp_json *json, imp_decl *tree)
{
    imp_job *job = b3->job;
    imp_place outer = imp_enter(job, json->position);
    job->tree = tree;
    b3->nodes = imp_member(json, "nodes");
    b3->visits = (brm_name_table){0};
    if (b3->nodes && b3->nodes->kind != IMP_JSON_OBJECT) {
        imp_fail(job, "", "`nodes` does not map ids to nodes");
    }
    const imp_json *root = imp_member(json, "root");
    if (root && !imp_is(root->text, "")) {
        tree->body = translate(b3, root);
    } else {
        imp_warn(job, "the tree is empty, so it fails");
        tree->body = imp_result(job, false);
    }
    warn_of_loose_nodes(b3);
    imp_leave(job, outer, &tree->notes);
}

static void learn_types(b3_importer *b3, const imp_json *owner)
{
    imp_list types = imp_member_items(owner, "custom_nodes");
    for (size_t i = 0; i < types.count; i++) {
        const char *name = imp_member_text(types.items[i], "name");
        if (name) {
            imp_put(b3->job, &b3->custom_types, name, types.items[i]);
        }
    }
    imp_list nodes = imp_member_items(owner, "nodes");
    for (size_t i = 0; i < nodes.count; i++) {
        const char *name = imp_member_text(nodes.items[i], "name");
        if (name && imp_member(nodes.items[i], "children")) {
            imp_put(b3->job, &b3->types_with_many_children, name, name);
        }
    }
}

static imp_decl *declare_tree(b3_importer *b3, const imp_json *json)
{
    imp_job *job = b3->job;
    imp_place outer = imp_enter(job, json->position);
    if (!imp_get(&json->members, "nodes")) {
        imp_fail(job, "export a tree or a project from the Behavior3 editor",
                 "this is not a Behavior3 tree: it has no `nodes`");
    }
    const char *title = imp_member_text(json, "title");
    const char *id = imp_member_text(json, "id");
    imp_decl *tree = imp_new_decl(job, BRM_DECL_TREE, imp_is_blank(title) ? "main" : title);
    if (id) {
        imp_put(job, &b3->trees_by_id, id, tree);
    }
    imp_note(job, imp_member_text(json, "description"));
    declare_defaults(b3, tree, json);
    learn_types(b3, json);
    imp_leave(job, outer, &tree->notes);
    return tree;
}

// Adds the file's trees to `trees`. Returns the id of the one that was open in the editor, or NULL.
static const char *list_trees(b3_importer *b3, const imp_json *project, imp_list *trees)
{
    imp_job *job = b3->job;
    if (imp_member(project, "data") && !imp_member(project, "nodes")) {
        imp_note(job, imp_member_text(project, "name"));
        imp_note(job, imp_member_text(project, "description"));
        project = imp_member(project, "data");
    }
    imp_list own = project->kind == IMP_JSON_ARRAY ? project->items : (imp_list){0};
    if (imp_member(project, "trees")) {
        own = imp_member_items(project, "trees");
        learn_types(b3, project);
    } else if (!own.count) {
        imp_push(job, &own, project);
    }
    imp_push_all(job, trees, &own);
    return imp_member_text(project, "selectedTree");
}

void imp_import_behavior3(imp_job *job, const imp_list *sources)
{
    b3_importer b3 = {.job = job};
    imp_list trees = {0};
    const char *selected_id = NULL;
    for (size_t i = 0; i < sources->count; i++) {
        const brm_source *source = sources->items[i];
        const imp_json *file = imp_read_json_file(job, *source);
        if (b3_is_nested(file)) {
            b3_nested_tree(&b3, file);
        } else if (job->def.source.text || strstr(source->text, "\"nodes\"")) {
            selected_id = list_trees(&b3, file, &trees);
        }
    }
    job->counts.trees += (uint32_t)trees.count;
    imp_list decls = {0};
    for (size_t i = 0; i < trees.count; i++) {
        imp_push(job, &decls, declare_tree(&b3, trees.items[i]));
    }
    for (size_t i = 0; i < trees.count; i++) {
        translate_tree(&b3, trees.items[i], decls.items[i]);
    }
    imp_decl *selected = selected_id ? imp_get(&b3.trees_by_id, selected_id) : NULL;
    if (selected) {
        selected->is_main = !selected->times_called && selected->body->is_authored;
    }
}
