// Trees and projects, their properties, and the nodes that the game supplied.
#include <string.h>

#include "behavior3.h"
#include "formats.h"

#define OPEN "open"
#define CLOSED "closed"

static bri_var *tree_param(bri_job *job, bri_decl *tree, const char *name)
{
    bri_var *param = bri_param(job, tree, name);
    param->initial = param->initial ? param->initial : bri_zero(job);
    return param;
}

bri_expr *bri_b3_text_value(b3_importer *b3, const char *text)
{
    bri_job *job = b3->job;
    const char *end = strstr(text, "}}");
    if (bri_starts_with(text, "{{") && end && !end[2]) {
        const char *name = bri_trim(job, text + 2, (size_t)(end - text - 2));
        return bri_read(job, tree_param(job, job->tree, name));
    }
    if (end && strstr(text, "{{")) {
        bri_warn(job, "the property within `%s` is not filled in", text);
    }
    return bri_guess_literal(job, text);
}

bri_expr *bri_b3_literal(bri_job *job, const bri_json *value)
{
    double number;
    if (value->kind == BRI_JSON_NULL) {
        return bri_zero(job);
    }
    if (value->kind == BRI_JSON_NUMBER && bri_parse_number(value->text, &number)) {
        return bri_number(job, number);
    }
    if (value->text) {
        return bri_guess_literal(job, value->text);
    }
    bri_expr *list = bri_json_list(job, value);
    if (list) {
        return list;
    }
    bri_warn(job, "`%s` is no plain list, so it is passed as JSON text", value->key);
    return bri_literal(job, BRM_STRING, bri_json_text(job, value));
}

static bri_expr *value_of(b3_importer *b3, const bri_json *value)
{
    if (value->kind != BRI_JSON_STRING) {
        return bri_b3_literal(b3->job, value);
    }
    // The editor saves a field that was left empty as "", whatever its type.
    return *value->text ? bri_b3_text_value(b3, value->text) : bri_literal(b3->job, BRM_STRING, "");
}

// Older files keep them in `parameters`.
static bri_json *find_property(const bri_json *node, const char *name)
{
    bri_json *old = bri_member(bri_member(node, "parameters"), name);
    bri_json *property = bri_member(bri_member(node, "properties"), name);
    return property ? property : old;
}

static bri_list properties_of(bri_job *job, const bri_json *node)
{
    static const char *const holders[] = {"properties", "parameters"};
    bri_list all = {0};
    for (size_t i = 0; i < BRI_COUNT(holders); i++) {
        const bri_json *holder = bri_member(node, holders[i]);
        if (holder && holder->kind == BRI_JSON_OBJECT) {
            bri_push_all(job, &all, &holder->items);
        }
    }
    return all;
}

bri_expr *bri_b3_property(b3_importer *b3, const bri_json *node, const char *name)
{
    const bri_json *property = find_property(node, name);
    return property && !bri_is(property->text, "") ? value_of(b3, property) : NULL;
}

// Passes every property that has not been used.
static bri_node *pass_properties(b3_importer *b3, const b3_node *node, bri_node *call)
{
    bri_job *job = b3->job;
    bri_list properties = properties_of(job, node->json);
    brm_name_table passed = {0};
    for (size_t i = 0; i < properties.count; i++) {
        bri_json *property = properties.items[i];
        property->is_used = true;
        if (!bri_get(&passed, property->key)) {
            bri_var *param = call->decl->kind == BRM_DECL_TREE
                                 ? tree_param(job, call->decl, property->key)
                                 : bri_param(job, call->decl, property->key);
            bri_put(job, &passed, property->key, param);
            bri_pass(job, call, param, value_of(b3, property));
        }
    }
    return call;
}

bri_node *bri_b3_child(b3_importer *b3, const b3_node *node)
{
    if (node->children.count > 1) {
        bri_fail(b3->job, "put them under a MemSequence", "%s has %zu children, but takes 1",
                 node->type, node->children.count);
    }
    if (!node->children.count) {
        bri_warn(b3->job, "%s has no child, which is an error in Behavior3; `failure` stands in",
                 node->type);
        return bri_result(b3->job, false);
    }
    return node->children.items[0];
}

static void declare_defaults(b3_importer *b3, bri_decl *decl, const bri_json *owner)
{
    bri_list properties = properties_of(b3->job, owner);
    for (size_t i = 0; i < properties.count; i++) {
        const bri_json *property = properties.items[i];
        bri_var *param = bri_param(b3->job, decl, property->key);
        param->initial = bri_b3_literal(b3->job, property);
        bri_flow(b3->job, param, param->initial);
    }
}

static bri_node *custom_node(b3_importer *b3, const b3_node *node)
{
    bri_job *job = b3->job;
    const bri_json *type = bri_get(&b3->custom_types, node->type);
    const char *category = bri_member_text(type, "category");
    category = category ? category : bri_member_text(node->json, "category");
    bri_decl *decl;
    if (node->children.count) {
        bool is_composite = bri_is(category, "composite") || node->children.count > 1 ||
                            bri_get(&b3->types_with_many_children, node->type);
        decl = bri_declare(job, is_composite ? BRM_DECL_COMPOSITE : BRM_DECL_DECORATOR, node->type);
    } else if (bri_is(category, "condition") || bri_is_condition(job, node->type)) {
        decl = bri_declare(job, BRM_DECL_CONDITION, node->type);
    } else {
        decl = bri_declare_action(job, node->type);
    }
    if (!node->children.count && bri_is_one_of(category, "tree composite decorator")) {
        bri_warn(job, "the %s `%s` %s, so it is declared as a leaf", category, node->type,
                 bri_is(category, "tree") ? "is not in this file" : "has no children");
    }
    if (!decl->times_called && type) {
        bri_place outer = bri_enter(job, type->position);
        bri_note(job, bri_member_text(type, "description"));
        declare_defaults(b3, decl, type);
        bri_leave(job, outer, &decl->notes);
    }
    bri_node *call = pass_properties(b3, node, bri_call(job, decl));
    return bri_add_all(job, call, &node->children);
}

// The title, with each `<property>` filled in as the editor shows it. NULL if it says nothing.
static const char *label_of(bri_job *job, const b3_node *node, const bri_node *result)
{
    const char *title = node->title;
    if (bri_is_blank(title) || node->is_title_used || bri_is(title, bri_last_part(node->type)) ||
        bri_is(title, node->type) || (result->decl && bri_is(title, result->decl->wanted))) {
        return NULL;
    }
    brm_buffer label = {0};
    while (*title) {
        size_t length = *title == '<' ? 1 + strcspn(title + 1, "<>") : strcspn(title, "<");
        const bri_json *property = NULL;
        if (*title == '<' && title[length] == '>') {
            property = find_property(node->json, bri_copy(job, title + 1, length - 1));
        }
        if (property && property->text) {
            bri_append(job, &label, property->text);
            length++;
        } else {
            bri_append_bytes(job, &label, title, length);
        }
        title += length;
    }
    return label.bytes;
}

static bri_node *translate(b3_importer *b3, const bri_json *reference);

static void translate_children(b3_importer *b3, b3_node *node)
{
    bri_list references = {0};
    const bri_json *children = bri_member(node->json, "children");
    const bri_json *child = bri_member(node->json, "child");
    if (children && children->kind != BRI_JSON_ARRAY) {
        bri_fail(b3->job, "", "`children` is not a list");
    }
    if (children) {
        bri_push_all(b3->job, &references, &children->items);
    }
    if (child && !bri_is(child->text, "") && !references.count) {
        bri_push(b3->job, &references, child);
    }
    for (size_t i = 0; i < references.count; i++) {
        const bri_json *reference = references.items[i];
        bri_push(b3->job, &node->children, translate(b3, reference));
        bri_push(b3->job, &node->child_sources, bri_member(b3->nodes, reference->text));
    }
}

static void note_leftovers(b3_importer *b3, const b3_node *node, const bri_node *result)
{
    bri_list properties = properties_of(b3->job, node->json);
    for (size_t i = 0; i < properties.count; i++) {
        const bri_json *property = properties.items[i];
        if (!property->is_used && !bri_is(property->key, "weight")) {
            bri_warn(b3->job, "%s has no property `%s`, so %s is left out", node->type,
                     property->key, bri_json_text(b3->job, property));
        }
    }
    // The editor copies a type's description into each node, but once is enough.
    const char *description = bri_member_text(node->json, "description");
    const bri_json *type = bri_get(&b3->custom_types, node->type);
    if (description &&
        !(result->decl && bri_is(bri_member_text(type, "description"), description))) {
        bri_note(b3->job, description);
    }
}

static bri_node *translate_node(b3_importer *b3, const bri_json *json)
{
    bri_job *job = b3->job;
    b3_node node = {json, bri_member_text(json, "name"), bri_member_text(json, "title"), 0, {0},
                    {0}};
    if (bri_is_blank(node.type)) {
        bri_fail(job, "", "the node has no `name`");
    }
    translate_children(b3, &node);
    bri_decl *tree = node.children.count ? NULL : bri_get(&b3->trees_by_id, node.type);
    bri_node *result = tree ? pass_properties(b3, &node, bri_call(job, tree)) : NULL;
    result = result ? result : bri_b3_standard_node(b3, &node);
    result = result ? result : bri_b3_bot_army_node(b3, &node);
    result = result ? result : custom_node(b3, &node);
    note_leftovers(b3, &node, result);
    return bri_authored(job, result, label_of(job, &node, result));
}

static bri_node *translate(b3_importer *b3, const bri_json *reference)
{
    bri_job *job = b3->job;
    const char *id = reference->text;
    const bri_json *json = id ? bri_member(b3->nodes, id) : NULL;
    if (!json || json->kind != BRI_JSON_OBJECT) {
        bri_fail(job, "", "the tree has no node with the id %s", bri_json_text(job, reference));
    }
    const char *visit = bri_get(&b3->visits, id);
    if (bri_is(visit, OPEN)) {
        bri_fail(job, "", "the nodes form a cycle: `%s` lies beneath itself", id);
    }
    bri_place outer = bri_enter(job, json->position);
    job->counts.nodes += !visit;
    if (++b3->translated > BRI_MAX_NODES) {
        bri_fail_limit(job, "nodes", BRI_MAX_NODES);
    }
    bri_limit_depth(job, ++b3->depth);
    bri_put(job, &b3->visits, id, OPEN);
    bri_node *result = translate_node(b3, json);
    bri_put(job, &b3->visits, id, CLOSED);
    b3->depth--;
    bri_leave(job, outer, &result->notes);
    return result;
}

static void warn_of_loose_nodes(b3_importer *b3)
{
    brm_buffer names = {0};
    for (size_t i = 0; b3->nodes && i < b3->nodes->items.count; i++) {
        const bri_json *node = b3->nodes->items.items[i];
        const char *type = bri_member_text(node, "name");
        if (type && !bri_get(&b3->visits, node->key)) {
            bri_append(b3->job, &names, names.length ? ", " : "");
            bri_append(b3->job, &names, type);
        }
    }
    if (names.length) {
        bri_warn(b3->job, "nodes that are not connected to the root are left out: %s", names.bytes);
    }
}

static void translate_tree(b3_importer *b3, const bri_json *json, bri_decl *tree)
{
    bri_job *job = b3->job;
    bri_place outer = bri_enter(job, json->position);
    job->tree = tree;
    b3->nodes = bri_member(json, "nodes");
    b3->visits = (brm_name_table){0};
    if (b3->nodes && b3->nodes->kind != BRI_JSON_OBJECT) {
        bri_fail(job, "", "`nodes` does not map ids to nodes");
    }
    const bri_json *root = bri_member(json, "root");
    if (root && !bri_is(root->text, "")) {
        tree->body = translate(b3, root);
    } else {
        bri_warn(job, "the tree is empty, so it fails");
        tree->body = bri_result(job, false);
    }
    warn_of_loose_nodes(b3);
    bri_leave(job, outer, &tree->notes);
}

static void learn_types(b3_importer *b3, const bri_json *owner)
{
    bri_list types = bri_member_items(owner, "custom_nodes");
    for (size_t i = 0; i < types.count; i++) {
        const char *name = bri_member_text(types.items[i], "name");
        if (name) {
            bri_put(b3->job, &b3->custom_types, name, types.items[i]);
        }
    }
    bri_list nodes = bri_member_items(owner, "nodes");
    for (size_t i = 0; i < nodes.count; i++) {
        const char *name = bri_member_text(nodes.items[i], "name");
        if (name && bri_member(nodes.items[i], "children")) {
            bri_put(b3->job, &b3->types_with_many_children, name, name);
        }
    }
}

static bri_decl *declare_tree(b3_importer *b3, const bri_json *json)
{
    bri_job *job = b3->job;
    bri_place outer = bri_enter(job, json->position);
    if (!bri_get(&json->members, "nodes")) {
        bri_fail(job, "export a tree or a project from the Behavior3 editor",
                 "this is not a Behavior3 tree: it has no `nodes`");
    }
    const char *title = bri_member_text(json, "title");
    const char *id = bri_member_text(json, "id");
    bri_decl *tree = bri_new_decl(job, BRM_DECL_TREE, bri_is_blank(title) ? "main" : title);
    if (id) {
        bri_put(job, &b3->trees_by_id, id, tree);
    }
    bri_note(job, bri_member_text(json, "description"));
    declare_defaults(b3, tree, json);
    learn_types(b3, json);
    bri_leave(job, outer, &tree->notes);
    return tree;
}

// Adds the file's trees to `trees`. Returns the id of the one that was open in the editor, or NULL.
static const char *list_trees(b3_importer *b3, const bri_json *project, bri_list *trees)
{
    bri_job *job = b3->job;
    if (bri_member(project, "data") && !bri_member(project, "nodes")) {
        bri_note(job, bri_member_text(project, "name"));
        bri_note(job, bri_member_text(project, "description"));
        project = bri_member(project, "data");
    }
    bri_list own = project->kind == BRI_JSON_ARRAY ? project->items : (bri_list){0};
    if (bri_member(project, "trees")) {
        own = bri_member_items(project, "trees");
        learn_types(b3, project);
    } else if (!own.count) {
        bri_push(job, &own, project);
    }
    bri_push_all(job, trees, &own);
    return bri_member_text(project, "selectedTree");
}

void bri_import_behavior3(bri_job *job, const bri_list *sources)
{
    b3_importer b3 = {.job = job};
    bri_list trees = {0};
    const char *selected_id = NULL;
    for (size_t i = 0; i < sources->count; i++) {
        const brm_source *source = sources->items[i];
        const bri_json *file = bri_read_json_file(job, *source);
        if (bri_b3_is_nested(file)) {
            bri_b3_nested_tree(&b3, file);
        } else if (job->def.source.text || strstr(source->text, "\"nodes\"")) {
            selected_id = list_trees(&b3, file, &trees);
        }
    }
    job->counts.trees += (uint32_t)trees.count;
    bri_list decls = {0};
    for (size_t i = 0; i < trees.count; i++) {
        bri_push(job, &decls, declare_tree(&b3, trees.items[i]));
    }
    for (size_t i = 0; i < trees.count; i++) {
        translate_tree(&b3, trees.items[i], decls.items[i]);
    }
    bri_decl *selected = selected_id ? bri_get(&b3.trees_by_id, selected_id) : NULL;
    if (selected) {
        selected->is_main = !selected->times_called && selected->body->is_authored;
    }
}
