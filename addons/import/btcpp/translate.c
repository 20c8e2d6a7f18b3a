// Walks the trees, and adds what any node may carry: a name, a description, and scripts that run
// before and after it.
#include <math.h>
#include <string.h>

#include "btcpp.h"
#include "formats.h"

const bt_node *bri_bt_child(const bt_node *node, size_t index)
{
    return ((bri_element *)node->element->children.items[index])->meaning;
}

const char *bri_bt_text(const bt_node *node, const char *name)
{
    const char *text = bri_attribute_of(node->element, name);
    return bri_is_blank(text) ? NULL : text;
}

bool bri_bt_flag(bt_importer *bt, const bt_node *node, const char *name, bool otherwise)
{
    const char *text = bri_bt_text(node, name);
    double value = otherwise;
    if (text && !bri_constant(bri_guess_literal(bt->job, text), &value)) {
        bri_warn(bt->job, "`%s` must be true or false here, so `%s` is taken as %s", name, text,
                 otherwise ? "true" : "false");
        return otherwise;
    }
    return value != 0;
}

bri_expr *bri_bt_number(bt_importer *bt, const bt_node *node, const char *name, brm_type type)
{
    const char *text = bri_bt_text(node, name);
    if (!text) {
        return NULL;
    }
    bri_expr *value = bri_bt_value(bt, bri_trim(bt->job, text, strlen(text)), name);
    double number;
    if (value->variable) {
        bri_must_hold(value->variable, type);
        return value;
    }
    if (!bri_constant(value, &number)) {
        bri_fail(bt->job, "write a number, or a blackboard entry as {key}",
                 "`%s` of %s is `%s`, which is not a number", name, node->type, text);
    }
    return bri_number(bt->job, type == BRM_INT ? trunc(number) : number);
}

bri_expr *bri_bt_milliseconds(bt_importer *bt, const bt_node *node, const char *name)
{
    bri_expr *amount = bri_bt_number(bt, node, name, BRM_INT);
    return bri_duration(bt->job, amount ? amount : bri_number(bt->job, 0), BRM_MILLISECOND);
}

const char *bri_bt_status(bt_importer *bt, const bt_node *node, const char *name,
                          const char *otherwise)
{
    const char *text = bri_bt_text(node, name);
    if (text && !bri_is_one_of(text, "SUCCESS FAILURE SKIPPED RUNNING")) {
        bri_warn(bt->job, "`%s` must name a status here, so `%s` is taken as %s", name, text,
                 otherwise);
        return otherwise;
    }
    return text ? text : otherwise;
}

bri_node *bri_bt_end_with(bt_importer *bt, const char *status, bt_skip skip)
{
    if (bri_is(status, "RUNNING")) {
        return bri_word(bt->job, "idle");
    }
    return bri_is(status, "SKIPPED") ? bri_bt_skipped(bt, skip)
                                     : bri_result(bt->job, bri_is(status, "SUCCESS"));
}

static bri_node *guard_while(bt_importer *bt, const char *code, bri_node *body, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_list effects = {0};
    bri_expr *holds = bri_bt_condition(bt, code, &effects);
    if (!skip.counter && !effects.count) {
        return bri_while(job, holds, body, skip.succeeds);
    }
    bri_node *go_on = bri_result(job, !skip.succeeds);
    bri_node *guard =
        bri_bt_with_effects(bt, &effects, bri_if(job, holds, go_on, bri_bt_skipped(bt, skip)));
    return BRI_NODE(job, skip.succeeds ? "priority" : "reactive_sequence", guard, body);
}

// On entry, `instead` takes the place of `body` if the script says so.
static bri_node *guard_entry(bt_importer *bt, const char *code, bri_node *body, bri_node *instead)
{
    bri_list effects = {0};
    bri_expr *holds = bri_bt_condition(bt, code, &effects);
    return bri_bt_with_effects(bt, &effects, bri_if(bt->job, holds, instead, body));
}

static bri_node *add_skip_guards(bt_importer *bt, const bt_node *node, bri_node *body, bt_skip skip)
{
    if (bri_bt_text(node, "_while")) {
        body = guard_while(bt, bri_bt_text(node, "_while"), body, skip);
    }
    if (bri_bt_text(node, "_skipIf")) {
        body = guard_entry(bt, bri_bt_text(node, "_skipIf"), body, bri_bt_skipped(bt, skip));
    }
    return body;
}

// No tree node hears that it was stopped, but a graph's `exit` does. So one runs beside the body.
static bri_node *add_halt_script(bt_importer *bt, const char *code, bri_node *body)
{
    bri_job *job = bt->job;
    bt_tree *caller = bt->tree;
    bt_tree *graph = BRI_NEW(job, bt_tree);
    graph->id = "on_halted";
    graph->decl = bri_new_decl(job, BRM_DECL_GRAPH, graph->id);
    graph->decl->is_made_up = true;
    bri_push(job, &graph->decl->notes, "Runs an _onHalted script if it is stopped too early.");
    bri_var *is_over = bri_param(job, graph->decl, "has_ended");
    is_over->is_out = true;

    bt->tree = graph;
    job->tree = graph->decl;
    graph->decl->body =
        bri_if(job, bri_not(job, bri_read(job, is_over)), bri_bt_script(bt, code), NULL);
    bt->tree = caller;
    job->tree = caller->decl;

    bri_var *has_ended = bri_local(job, "has_ended", BRM_BOOL);
    bri_node *call = bri_pass(job, bri_call(job, graph->decl), is_over, bri_read(job, has_ended));
    bri_bt_new_call(bt, graph, call, true);
    bri_node *end = bri_set_bool(job, has_ended, true);
    bri_node *race = BRI_NODE(job, "race", bri_after(job, body, end, end), call);
    race->may_come_and_go = body->may_come_and_go; // the graph never ends it
    return BRI_NODE(job, "sequence", bri_set_bool(job, has_ended, false), race);
}

static bri_node *ending_script(bt_importer *bt, const bt_node *node, const char *name)
{
    bri_node *own = bri_bt_text(node, name) ? bri_bt_script(bt, bri_bt_text(node, name)) : NULL;
    bri_node *always =
        bri_bt_text(node, "_post") ? bri_bt_script(bt, bri_bt_text(node, "_post")) : NULL;
    return own || always ? BRI_NODE(bt->job, "sequence", own, always) : NULL;
}

static bri_node *translate_core(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_node *core;
    if (node->builtin) {
        core = node->builtin->translate(bt, node, skip);
    } else {
        core = node->callee ? bri_bt_subtree(bt, node, skip) : bri_bt_custom(bt, node);
    }
    const char *name = bri_bt_text(node, "name");
    return bri_authored(bt->job, core, bri_is(name, node->type) ? NULL : name);
}

// The library asks preconditions only of a node that has been reset, and these parents tick a
// child again without resetting it.
static void warn_if_never_reset(bt_importer *bt, const bt_node *node)
{
    const bt_node *parent = node->parent;
    bool has_precondition = bri_bt_text(node, "_skipIf") || bri_bt_text(node, "_while") ||
                            bri_bt_text(node, "_successIf") || bri_bt_text(node, "_failureIf");
    if (!parent || !parent->builtin || !has_precondition) {
        return;
    }
    if ((bri_is(parent->type, "PipelineSequence") &&
         node != bri_bt_child(parent, parent->child_count - 1)) ||
        (bri_is(parent->type, "WhileDoElse") && node == bri_bt_child(parent, 0))) {
        bri_warn(bt->job,
                 "its preconditions are asked on every run, where %s asked them only until it "
                 "first ended",
                 parent->type);
    }
}

static bri_node *translate_with_scripts(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    const char *success_if = bri_bt_text(node, "_successIf");
    const char *failure_if = bri_bt_text(node, "_failureIf");
    bool has_ending = bri_bt_text(node, "_onSuccess") || bri_bt_text(node, "_onFailure") ||
                      bri_bt_text(node, "_post");
    // These two come before the skips, and the ending scripts follow their result too. Without
    // them the skips can go outside, where the scripts need not be told of them.
    bool skips_go_inside = success_if || failure_if;
    bt_watch watch = bri_bt_watch_ending(
        bt, skip, has_ending && (skips_go_inside ? node->can_skip : node->core_can_skip));
    bt_skip inner = has_ending ? watch.inner : skip;

    bt->is_certain &=
        !skips_go_inside && !bri_bt_text(node, "_skipIf") && !bri_bt_text(node, "_while");
    bri_node *body = translate_core(bt, node, inner);
    bt->is_certain = false;
    if (bri_bt_text(node, "_onHalted")) {
        body = add_halt_script(bt, bri_bt_text(node, "_onHalted"), body);
    }
    if (skips_go_inside) {
        body = add_skip_guards(bt, node, body, inner);
        body = success_if ? guard_entry(bt, success_if, body, bri_result(job, true)) : body;
        body = failure_if ? guard_entry(bt, failure_if, body, bri_result(job, false)) : body;
    }
    if (has_ending) {
        bri_node *on_success = ending_script(bt, node, "_onSuccess");
        body = bri_bt_after(bt, watch, body, on_success, ending_script(bt, node, "_onFailure"));
    }
    return skips_go_inside ? body : add_skip_guards(bt, node, body, skip);
}

static void warn_of_unused(bri_job *job, const bri_element *element)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const bri_attribute *attribute = &element->attributes[i];
        if (attribute->is_used || bri_is_blank(attribute->value)) {
            continue;
        }
        if (bri_is_one_of(attribute->name, "_description description")) {
            bri_note(job, attribute->value);
        } else if (bri_bt_is_port(attribute->name)) {
            bri_warn(job, "%s has no port `%s`, so \"%s\" is left out", element->tag,
                     attribute->name, attribute->value);
        } else if (!bri_is_one_of(attribute->name, "_uid _fullpath _fullPath _collapsed")) {
            bri_note(job, bri_format(job, "%s: %s", attribute->name, attribute->value));
        }
    }
    bri_note(job, element->text.bytes);
    bri_push_all(job, &job->notes, &element->trailing_comments);
}

static bri_node *translate(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bool was_certain = bt->is_certain;
    bt->is_certain &= !node->parent || bri_is(node->parent->type, "Sequence");
    bri_place outer = bri_enter(job, node->element->position);
    bri_push_all(job, &job->notes, &node->element->comments);
    bri_node *result = translate_with_scripts(bt, node, skip);
    warn_if_never_reset(bt, node);
    warn_of_unused(job, node->element);
    bri_leave(job, outer, &result->notes);
    bt->is_certain = was_certain;
    return result;
}

bri_node *bri_bt_translate_child(bt_importer *bt, const bt_node *node, size_t index, bt_skip skip)
{
    return translate(bt, bri_bt_child(node, index), skip);
}

bri_list bri_bt_translate_children(bt_importer *bt, const bt_node *node, size_t count, bt_skip skip)
{
    bri_list children = {0};
    for (size_t i = 0; i < count; i++) {
        bri_push(bt->job, &children, bri_bt_translate_child(bt, node, i, skip));
    }
    return children;
}

static void translate_tree(bt_importer *bt, bt_tree *tree)
{
    bri_job *job = bt->job;
    const bri_list *roots = &tree->element->children;
    bri_place outer = bri_enter(job, tree->element->position);
    bri_push_all(job, &job->notes, &tree->element->comments);
    bri_note(job, bri_attribute_of(tree->element, "name"));
    bt->tree = tree;
    job->tree = tree->decl;
    if (roots->count > 1) {
        bri_fail(job, "wrap them in a <Sequence>",
                 "the tree `%s` has %zu nodes at its top, not one", tree->id, roots->count);
    }
    if (roots->count) {
        const bt_node *root = ((bri_element *)roots->items[0])->meaning;
        if (root->can_skip && !tree->has_skip) {
            bri_warn(job, "when the whole tree is skipped, it ends in success");
        }
        bt->is_certain = true;
        tree->decl->body = translate(bt, root, tree->has_skip ? tree->skip : BT_SKIP_SUCCEEDS);
    } else {
        bri_warn(job, "the tree is empty, so it fails");
        tree->decl->body = bri_result(job, false);
    }
    warn_of_unused(job, tree->element);
    bri_leave(job, outer, &tree->decl->notes);
}

void bri_import_btcpp(bri_job *job, const bri_list *sources)
{
    bt_importer bt = {.job = job};
    bri_bt_load(&bt, sources);
    bri_bt_survey(&bt);
    for (size_t i = 0; i < bt.trees.count; i++) {
        bt_tree *tree = bt.trees.items[i];
        job->at = tree->element->position;
        tree->decl = bri_new_decl(job, BRM_DECL_TREE, tree->id);
        tree->decl->is_main = tree->is_main;
    }
    // Callers go first, since they say what a skip of the whole subtree should look like.
    for (size_t i = bt.callees_first.count; i-- > 0;) {
        translate_tree(&bt, bt.callees_first.items[i]);
    }
    if (!bt.trees.count) {
        bri_bt_declare_models(&bt);
    }
    bri_bt_place_entries(&bt);
}
