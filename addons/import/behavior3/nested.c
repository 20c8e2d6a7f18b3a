// The other editor called behavior3, whose nodes hold their children, and name the variables that
// they read and write. Its composites resume, and nothing is ever interrupted.
#include <string.h>

#include "behavior3.h"
#include "formats.h"
#include "project.h"

typedef struct nested {
    const bri_json *json;
    const char *type;
    bri_list children; // of bri_node
} nested;

static bri_node *translate(b3_importer *b3, const bri_json *json);

// The variable in that place of the node's `input` or `output`; NULL if it is left empty.
static bri_var *variable_at(b3_importer *b3, const nested *node, const char *list, size_t place)
{
    bri_list names = bri_member_items(node->json, list);
    const char *name = place < names.count ? ((const bri_json *)names.items[place])->text : NULL;
    return bri_is_blank(name) ? NULL : bri_named_var(b3->job, &b3->variables, name);
}

// What is given either as an input or as an argument; NULL if it is neither.
static bri_expr *setting(b3_importer *b3, const nested *node, size_t place, const char *name)
{
    bri_var *variable = variable_at(b3, node, "input", place);
    const bri_json *value = bri_member(bri_member(node->json, "args"), name);
    if (variable || !value) {
        return variable ? bri_read(b3->job, variable) : NULL;
    }
    return bri_b3_literal(b3->job, value);
}

// Only the first child of a decorator runs.
static bri_node *first_child(b3_importer *b3, const nested *node)
{
    if (node->children.count > 1) {
        bri_warn(b3->job, "%s runs only its first child, so the others are left out", node->type);
    }
    return node->children.count ? node->children.items[0] : bri_result(b3->job, true);
}

static bri_node *composite(b3_importer *b3, const nested *node)
{
    bri_job *job = b3->job;
    const bri_list *children = &node->children;
    if (bri_is(node->type, "IfElse") && children->count >= 2) {
        return bri_if_succeeds(job, children->items[0], children->items[1],
                               children->count > 2 ? children->items[2] : NULL);
    }
    if (!bri_is_one_of(node->type, "Sequence Selector Parallel")) {
        return NULL;
    }
    if (!children->count) {
        return bri_result(job, !bri_is(node->type, "Selector"));
    }
    if (!bri_is(node->type, "Parallel")) {
        return bri_parent_of(job, bri_is(node->type, "Selector") ? "selector" : "sequence",
                             children);
    }
    bri_node *all = bri_word(job, "parallel");
    for (size_t i = 0; i < children->count; i++) {
        bri_add(job, all, BRI_NODE(job, "force_success", children->items[i]));
    }
    return all;
}

static bri_node *decorator(b3_importer *b3, const nested *node)
{
    static const char *const words[][2] = {
        {"Not Invert Inverter", "invert"},
        {"AlwaysSuccess", "force_success"},
        {"AlwaysFail AlwaysFailure", "force_failure"},
    };
    bri_job *job = b3->job;
    const char *word = BRI_LOOK_UP(node->type, words);
    if (word) {
        return BRI_NODE(job, word, first_child(b3, node));
    }
    if (bri_is(node->type, "Once")) {
        bri_var *has_run = bri_memory(job, "has_run", BRM_BOOL);
        bri_node *body = BRI_NODE(job, "force_success", first_child(b3, node));
        return bri_if(job, bri_not(job, bri_read(job, has_run)),
                      bri_after(job, body, bri_set_bool(job, has_run, true), NULL), NULL);
    }
    bri_expr *count = bri_is(node->type, "Repeat") ? setting(b3, node, 0, "count") : NULL;
    if (count) {
        return bri_repeat(job, "loop", count, first_child(b3, node), BRI_ALL_PASSES);
    }
    if (!bri_is_one_of(node->type, "RepeatUntilSuccess RepeatUntilFailure")) {
        return NULL;
    }
    bri_warn(job, "its next pass begins a step after one that lasted, and it gives up a step "
                  "sooner after one that did not");
    bri_node *child = first_child(b3, node);
    return bri_repeat(
        job, "until_success", setting(b3, node, 0, "maxLoop"),
        bri_is(node->type, "RepeatUntilSuccess") ? child : BRI_NODE(job, "invert", child), 0);
}

static bri_node *list_node(b3_importer *b3, const nested *node)
{
    bri_job *job = b3->job;
    if (!bri_is_one_of(node->type, "ForEach Foreach Push Includes Index")) {
        return NULL;
    }
    bri_var *list = variable_at(b3, node, "input", 0);
    bri_var *item = variable_at(b3, node, "input", 1);
    bri_var *output = variable_at(b3, node, "output", 0);
    if (list && output && bri_is_alike(node->type, "ForEach")) {
        return bri_for_each(job, output, bri_read(job, list), first_child(b3, node));
    }
    if (list && item && bri_is(node->type, "Push")) {
        return bri_change_list(job, list, "+", bri_read(job, item));
    }
    if (list && item && bri_is(node->type, "Includes")) {
        bri_link_item(job, list, item);
        return bri_check(
            job, bri_function(job, "contains", BRM_BOOL, bri_read(job, list), bri_read(job, item)));
    }
    bri_expr *index = bri_is(node->type, "Index") ? setting(b3, node, 1, "index") : NULL;
    if (!list || !output || !index) {
        return NULL;
    }
    bri_expr *is_there = bri_operator(job, "<", index, bri_length(job, list));
    if (index->variable) {
        bri_must_hold(index->variable, BRM_INT);
        is_there = bri_join(job, "and", bri_compare(job, index->variable, ">=", 0), is_there);
    }
    return bri_if(job, is_there, bri_set(job, output, bri_item(job, list, index)), NULL);
}

static bri_node *comparison(b3_importer *b3, const nested *node)
{
    static const char *const symbols[][2] = {
        {"gt", ">"}, {"ge", ">="}, {"eq", "=="}, {"lt", "<"}, {"le", "<="}};
    bri_var *variable = variable_at(b3, node, "input", 0);
    for (size_t i = 0; variable && i < BRI_COUNT(symbols); i++) {
        bri_expr *bound = setting(b3, node, SIZE_MAX, symbols[i][0]);
        double number;
        if (bound && bri_constant(bound, &number)) {
            bri_hint(variable, BRM_FLOAT);
            return bri_check(b3->job, bri_compare(b3->job, variable, symbols[i][1], number));
        }
    }
    return NULL;
}

static bri_node *leaf(b3_importer *b3, const nested *node)
{
    bri_job *job = b3->job;
    bri_expr *value;
    if (bri_is(node->type, "Wait") && (value = setting(b3, node, 0, "time"))) {
        bri_note(job, "The time is taken to be in seconds.");
        return bri_wait(job, bri_duration(job, value, BRM_SECOND));
    }
    if (bri_is(node->type, "Log") && (value = setting(b3, node, 0, "message"))) {
        return bri_log(job, value);
    }
    bri_var *output = variable_at(b3, node, "output", 0);
    if (output && bri_is_one_of(node->type, "Let Clear")) {
        value = setting(b3, node, 0, "value");
        return bri_set(job, output, value ? value : bri_zero(job));
    }
    return bri_is(node->type, "Cmp") ? comparison(b3, node) : NULL;
}

static void pass_variables(b3_importer *b3, const nested *node, bri_node *call, const char *list)
{
    bri_job *job = b3->job;
    for (size_t i = 0; i < bri_member_items(node->json, list).count; i++) {
        bri_var *param = bri_param(job, call->decl, bri_format(job, "%s %zu", list, i + 1));
        bri_var *variable = variable_at(b3, node, list, i);
        param->is_out = bri_is(list, "output");
        if (variable) {
            bri_pass(job, call, param, bri_read(job, variable));
        } else {
            param->initial = bri_zero(job);
        }
    }
}

static bri_node *custom(b3_importer *b3, const nested *node)
{
    bri_job *job = b3->job;
    bool only_asks =
        (bri_is_condition(job, node->type) || bri_is_one_of(node->type, "IsNull NotNull Check")) &&
        !bri_member_items(node->json, "output").count;
    bri_decl *decl = node->children.count ? bri_declare(job, BRM_DECL_COMPOSITE, node->type)
                     : only_asks          ? bri_declare(job, BRM_DECL_CONDITION, node->type)
                                          : bri_declare_action(job, node->type);
    bri_node *call = bri_call(job, decl);
    bri_list args = bri_member_items(node->json, "args");
    for (size_t i = 0; i < args.count; i++) {
        const bri_json *arg = args.items[i];
        if (!arg->key) {
            bri_fail(job, "", "`args` does not map names to values");
        }
        bri_pass(job, call, bri_param(job, decl, arg->key), bri_b3_literal(job, arg));
    }
    pass_variables(b3, node, call, "input");
    pass_variables(b3, node, call, "output");
    return bri_add_all(job, call, &node->children);
}

// A `path` names another tree's file, from the top of the project.
static brm_source subtree_file(bri_job *job, const char *path)
{
    const char *ending = bri_format(job, "/%s", path);
    for (const char *const *name = job->def.project; name && *name; name++) {
        if (bri_is(*name, path) || bri_ends_with(*name, ending)) {
            return bri_project_file(job, *name);
        }
    }
    bri_fail(job, "give the folder of the trees with --project", "cannot find the subtree `%s`",
             path);
}

static bri_node *subtree(b3_importer *b3, const char *path)
{
    bri_job *job = b3->job;
    if (!bri_get(&b3->trees_by_path, path)) {
        brm_import_info counts = job->counts;
        bri_put(job, &b3->trees_by_path, path,
                bri_b3_nested_tree(b3, bri_read_json_file(job, subtree_file(job, path))));
        // Only the file that is being imported is counted.
        job->counts = job->def.source.text ? counts : job->counts;
    }
    return bri_call(job, bri_get(&b3->trees_by_path, path));
}

static bri_node *translate_node(b3_importer *b3, nested *node)
{
    bri_job *job = b3->job;
    const char *path = bri_member_text(node->json, "path");
    if (!bri_is_blank(path)) {
        return subtree(b3, path);
    }
    if (bri_is_blank(node->type)) {
        bri_fail(job, "", "the node has no `name`");
    }
    const bri_json *children = bri_member(node->json, "children");
    // Lua writes an empty list as {}.
    if (children && children->kind != BRI_JSON_ARRAY && (children->text || children->items.count)) {
        bri_fail(job, "", "`children` is not a list");
    }
    for (size_t i = 0; children && i < children->items.count; i++) {
        const bri_json *child = children->items.items[i];
        if (bri_is(bri_member_text(child, "disabled"), "true")) {
            const char *name = bri_member_text(child, "name");
            bri_note(job, bri_format(job, "Disabled, and left out: %s", name ? name : "?"));
        } else {
            bri_push(job, &node->children, translate(b3, child));
        }
    }
    bri_node *result = composite(b3, node);
    result = result ? result : decorator(b3, node);
    result = result ? result : list_node(b3, node);
    result = result || node->children.count ? result : leaf(b3, node);
    return result ? result : custom(b3, node);
}

static bri_node *translate(b3_importer *b3, const bri_json *json)
{
    bri_job *job = b3->job;
    bri_place outer = bri_enter(job, json->position);
    bri_count_node(job);
    bri_limit_depth(job, ++b3->depth);
    nested node = {json, bri_member_text(json, "name"), {0}};
    bri_node *result = bri_authored(job, translate_node(b3, &node), bri_member_text(json, "desc"));
    b3->depth--;
    bri_leave(job, outer, &result->notes);
    return result;
}

bool bri_b3_is_nested(const bri_json *file)
{
    const bri_json *root = bri_member(file, "root");
    return root && root->kind == BRI_JSON_OBJECT && !bri_member(file, "nodes");
}

bri_decl *bri_b3_nested_tree(b3_importer *b3, const bri_json *file)
{
    bri_job *job = b3->job;
    bri_decl *tree = bri_get(&b3->trees_by_file, file->position.file);
    if (tree) {
        return tree;
    }
    bri_place outer = bri_enter(job, file->position);
    if (!bri_b3_is_nested(file)) {
        bri_fail(job, "", "this is not a tree: it has no `root` node");
    }
    const char *name = bri_member_text(file, "name");
    bri_decl *caller = job->tree;
    job->tree = tree = bri_new_decl(job, BRM_DECL_TREE, bri_is_blank(name) ? "main" : name);
    job->counts.trees++;
    bri_put(job, &b3->trees_by_file, file->position.file, tree);
    bri_note(job, bri_member_text(file, "desc"));
    tree->body = translate(b3, bri_member(file, "root"));
    job->tree = caller;
    bri_leave(job, outer, &tree->notes);
    return tree;
}
