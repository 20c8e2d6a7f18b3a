// The other editor called behavior3, whose nodes hold their children, and name the variables that
// they read and write. Its composites resume, and nothing is ever interrupted.
#include <string.h>

#include "behavior3.h"
#include "formats.h"
#include "project.h"

typedef struct nested {
    const imp_json *json;
    const char *type;
    imp_list children; // of imp_node
} nested;

static imp_node *translate(b3_importer *b3, const imp_json *json);

// The variable in that place of the node's `input` or `output`; NULL if it is left empty.
static imp_var *variable_at(b3_importer *b3, const nested *node, const char *list, size_t place)
{
    imp_list names = imp_member_items(node->json, list);
    const char *name = place < names.count ? ((const imp_json *)names.items[place])->text : NULL;
    return imp_is_blank(name) ? NULL : imp_named_var(b3->job, &b3->variables, name);
}

// What is given either as an input or as an argument; NULL if it is neither.
static imp_expr *setting(b3_importer *b3, const nested *node, size_t place, const char *name)
{
    imp_var *variable = variable_at(b3, node, "input", place);
    const imp_json *value = imp_member(imp_member(node->json, "args"), name);
    if (variable || !value) {
        return variable ? imp_read(b3->job, variable) : NULL;
    }
    return b3_literal(b3->job, value);
}

// Only the first child of a decorator runs.
static imp_node *first_child(b3_importer *b3, const nested *node)
{
    if (node->children.count > 1) {
        imp_warn(b3->job, "%s runs only its first child, so the others are left out", node->type);
    }
    return node->children.count ? node->children.items[0] : imp_result(b3->job, true);
}

static imp_node *composite(b3_importer *b3, const nested *node)
{
    imp_job *job = b3->job;
    const imp_list *children = &node->children;
    if (imp_is(node->type, "IfElse") && children->count >= 2) {
        return imp_if_succeeds(job, children->items[0], children->items[1],
                               children->count > 2 ? children->items[2] : NULL);
    }
    if (!imp_is_one_of(node->type, "Sequence Selector Parallel")) {
        return NULL;
    }
    if (!children->count) {
        return imp_result(job, !imp_is(node->type, "Selector"));
    }
    if (!imp_is(node->type, "Parallel")) {
        return imp_parent_of(job, imp_is(node->type, "Selector") ? "selector" : "sequence",
                             children);
    }
    imp_node *all = imp_word(job, "parallel");
    for (size_t i = 0; i < children->count; i++) {
        imp_add(job, all, IMP_NODE(job, "force_success", children->items[i]));
    }
    return all;
}

static imp_node *decorator(b3_importer *b3, const nested *node)
{
    static const char *const words[][2] = {
        {"Not Invert Inverter", "invert"},
        {"AlwaysSuccess", "force_success"},
        {"AlwaysFail AlwaysFailure", "force_failure"},
    };
    imp_job *job = b3->job;
    const char *word = IMP_LOOK_UP(node->type, words);
    if (word) {
        return IMP_NODE(job, word, first_child(b3, node));
    }
    if (imp_is(node->type, "Once")) {
        imp_var *has_run = imp_memory(job, "has_run", BRM_BOOL);
        imp_node *body = IMP_NODE(job, "force_success", first_child(b3, node));
        return imp_if(job, imp_not(job, imp_read(job, has_run)),
                      imp_after(job, body, imp_set_bool(job, has_run, true), NULL), NULL);
    }
    imp_expr *count = imp_is(node->type, "Repeat") ? setting(b3, node, 0, "count") : NULL;
    if (count) {
        return imp_repeat(job, "loop", count, first_child(b3, node), IMP_ALL_PASSES);
    }
    if (!imp_is_one_of(node->type, "RepeatUntilSuccess RepeatUntilFailure")) {
        return NULL;
    }
    imp_warn(job, "its next pass begins a step after one that lasted, and it gives up a step "
                  "sooner after one that did not");
    imp_node *child = first_child(b3, node);
    return imp_repeat(
        job, "until_success", setting(b3, node, 0, "maxLoop"),
        imp_is(node->type, "RepeatUntilSuccess") ? child : IMP_NODE(job, "invert", child), 0);
}

static imp_node *list_node(b3_importer *b3, const nested *node)
{
    imp_job *job = b3->job;
    if (!imp_is_one_of(node->type, "ForEach Foreach Push Includes Index")) {
        return NULL;
    }
    imp_var *list = variable_at(b3, node, "input", 0);
    imp_var *item = variable_at(b3, node, "input", 1);
    imp_var *output = variable_at(b3, node, "output", 0);
    if (list && output && imp_is_alike(node->type, "ForEach")) {
        return imp_for_each(job, output, imp_read(job, list), first_child(b3, node));
    }
    if (list && item && imp_is(node->type, "Push")) {
        return imp_change_list(job, list, "+", imp_read(job, item));
    }
    if (list && item && imp_is(node->type, "Includes")) {
        imp_link_item(job, list, item);
        return imp_check(
            job, imp_function(job, "contains", BRM_BOOL, imp_read(job, list), imp_read(job, item)));
    }
    imp_expr *index = imp_is(node->type, "Index") ? setting(b3, node, 1, "index") : NULL;
    if (!list || !output || !index) {
        return NULL;
    }
    imp_expr *is_there = imp_operator(job, "<", index, imp_length(job, list));
    if (index->variable) {
        imp_must_hold(index->variable, BRM_INT);
        is_there = imp_join(job, "and", imp_compare(job, index->variable, ">=", 0), is_there);
    }
    return imp_if(job, is_there, imp_set(job, output, imp_item(job, list, index)), NULL);
}

static imp_node *comparison(b3_importer *b3, const nested *node)
{
    static const char *const symbols[][2] = {
        {"gt", ">"}, {"ge", ">="}, {"eq", "=="}, {"lt", "<"}, {"le", "<="}};
    imp_var *variable = variable_at(b3, node, "input", 0);
    for (size_t i = 0; variable && i < IMP_COUNT(symbols); i++) {
        imp_expr *bound = setting(b3, node, SIZE_MAX, symbols[i][0]);
        double number;
        if (bound && imp_constant(bound, &number)) {
            imp_hint(variable, BRM_FLOAT);
            return imp_check(b3->job, imp_compare(b3->job, variable, symbols[i][1], number));
        }
    }
    return NULL;
}

static imp_node *leaf(b3_importer *b3, const nested *node)
{
    imp_job *job = b3->job;
    imp_expr *value;
    if (imp_is(node->type, "Wait") && (value = setting(b3, node, 0, "time"))) {
        imp_note(job, "The time is taken to be in seconds.");
        return imp_wait(job, imp_duration(job, value, BRM_SECOND));
    }
    if (imp_is(node->type, "Log") && (value = setting(b3, node, 0, "message"))) {
        return imp_log(job, value);
    }
    imp_var *output = variable_at(b3, node, "output", 0);
    if (output && imp_is_one_of(node->type, "Let Clear")) {
        value = setting(b3, node, 0, "value");
        return imp_set(job, output, value ? value : imp_zero(job));
    }
    return imp_is(node->type, "Cmp") ? comparison(b3, node) : NULL;
}

static void pass_variables(b3_importer *b3, const nested *node, imp_node *call, const char *list)
{
    imp_job *job = b3->job;
    for (size_t i = 0; i < imp_member_items(node->json, list).count; i++) {
        imp_var *param = imp_param(job, call->decl, imp_format(job, "%s %zu", list, i + 1));
        imp_var *variable = variable_at(b3, node, list, i);
        param->is_out = imp_is(list, "output");
        if (variable) {
            imp_pass(job, call, param, imp_read(job, variable));
        } else {
            param->initial = imp_zero(job);
        }
    }
}

static imp_node *custom(b3_importer *b3, const nested *node)
{
    imp_job *job = b3->job;
    bool only_asks =
        (imp_is_condition(job, node->type) || imp_is_one_of(node->type, "IsNull NotNull Check")) &&
        !imp_member_items(node->json, "output").count;
    imp_decl *decl = node->children.count ? imp_declare(job, BRM_DECL_COMPOSITE, node->type)
                     : only_asks          ? imp_declare(job, BRM_DECL_CONDITION, node->type)
                                          : imp_declare_action(job, node->type);
    imp_node *call = imp_call(job, decl);
    imp_list args = imp_member_items(node->json, "args");
    for (size_t i = 0; i < args.count; i++) {
        const imp_json *arg = args.items[i];
        if (!arg->key) {
            imp_fail(job, "", "`args` does not map names to values");
        }
        imp_pass(job, call, imp_param(job, decl, arg->key), b3_literal(job, arg));
    }
    pass_variables(b3, node, call, "input");
    pass_variables(b3, node, call, "output");
    return imp_add_all(job, call, &node->children);
}

// A `path` names another tree's file, from the top of the project.
static brm_source subtree_file(imp_job *job, const char *path)
{
    const char *ending = imp_format(job, "/%s", path);
    for (const char *const *name = job->def.project; name && *name; name++) {
        if (imp_is(*name, path) || imp_ends_with(*name, ending)) {
            return imp_project_file(job, *name);
        }
    }
    imp_fail(job, "give the folder of the trees with --project", "cannot find the subtree `%s`",
             path);
}

static imp_node *subtree(b3_importer *b3, const char *path)
{
    imp_job *job = b3->job;
    if (!imp_get(&b3->trees_by_path, path)) {
        brm_import_info counts = job->counts;
        imp_put(job, &b3->trees_by_path, path,
                b3_nested_tree(b3, imp_read_json_file(job, subtree_file(job, path))));
        // Only the file that is being imported is counted.
        job->counts = job->def.source.text ? counts : job->counts;
    }
    return imp_call(job, imp_get(&b3->trees_by_path, path));
}

static imp_node *translate_node(b3_importer *b3, nested *node)
{
    imp_job *job = b3->job;
    const char *path = imp_member_text(node->json, "path");
    if (!imp_is_blank(path)) {
        return subtree(b3, path);
    }
    if (imp_is_blank(node->type)) {
        imp_fail(job, "", "the node has no `name`");
    }
    const imp_json *children = imp_member(node->json, "children");
    // Lua writes an empty list as {}.
    if (children && children->kind != IMP_JSON_ARRAY && (children->text || children->items.count)) {
        imp_fail(job, "", "`children` is not a list");
    }
    for (size_t i = 0; children && i < children->items.count; i++) {
        const imp_json *child = children->items.items[i];
        if (imp_is(imp_member_text(child, "disabled"), "true")) {
            const char *name = imp_member_text(child, "name");
            imp_note(job, imp_format(job, "Disabled, and left out: %s", name ? name : "?"));
        } else {
            imp_push(job, &node->children, translate(b3, child));
        }
    }
    imp_node *result = composite(b3, node);
    result = result ? result : decorator(b3, node);
    result = result ? result : list_node(b3, node);
    result = result || node->children.count ? result : leaf(b3, node);
    return result ? result : custom(b3, node);
}

static imp_node *translate(b3_importer *b3, const imp_json *json)
{
    imp_job *job = b3->job;
    imp_place outer = imp_enter(job, json->position);
    imp_count_node(job);
    imp_limit_depth(job, ++b3->depth);
    nested node = {json, imp_member_text(json, "name"), {0}};
    imp_node *result = imp_authored(job, translate_node(b3, &node), imp_member_text(json, "desc"));
    b3->depth--;
    imp_leave(job, outer, &result->notes);
    return result;
}

bool b3_is_nested(const imp_json *file)
{
    const imp_json *root = imp_member(file, "root");
    return root && root->kind == IMP_JSON_OBJECT && !imp_member(file, "nodes");
}

imp_decl *b3_nested_tree(b3_importer *b3, const imp_json *file)
{
    imp_job *job = b3->job;
    imp_decl *tree = imp_get(&b3->trees_by_file, file->position.file);
    if (tree) {
        return tree;
    }
    imp_place outer = imp_enter(job, file->position);
    if (!b3_is_nested(file)) {
        imp_fail(job, "", "this is not a tree: it has no `root` node");
    }
    const char *name = imp_member_text(file, "name");
    imp_decl *caller = job->tree;
    job->tree = tree = imp_new_decl(job, BRM_DECL_TREE, imp_is_blank(name) ? "main" : name);
    job->counts.trees++;
    imp_put(job, &b3->trees_by_file, file->position.file, tree);
    imp_note(job, imp_member_text(file, "desc"));
    tree->body = translate(b3, imp_member(file, "root"));
    job->tree = caller;
    imp_leave(job, outer, &tree->notes);
    return tree;
}
