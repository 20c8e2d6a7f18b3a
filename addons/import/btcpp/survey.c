// Learns what must be known before any node is translated: what each element is, which can be
// skipped, and the order of the trees.
#include "btcpp.h"

typedef struct path {
    const bt_tree *tree;
    const struct path *caller;
} path;

static void survey_tree(bt_importer *bt, bt_tree *tree, const path *caller, unsigned depth);

static const bt_builtin *find_builtin(const char *type)
{
    static const bt_builtin *const tables[] = {bri_bt_controls, bri_bt_decorators, bri_bt_actions,
                                               bri_bt_queue_nodes, bri_bt_nav2_nodes};
    for (size_t i = 0; i < BRI_COUNT(tables); i++) {
        for (const bt_builtin *row = tables[i]; row->names; row++) {
            if (bri_is_one_of(type, row->names)) {
                return row;
            }
        }
    }
    return NULL;
}

// Older releases had fewer built-in nodes, so a file may use one of their names for its own.
static const bt_builtin *fitting_builtin(bt_importer *bt, const bt_node *node)
{
    const bt_builtin *row = find_builtin(node->type);
    if (!row) {
        return NULL;
    }
    bool has_port = !row->required || bri_attribute_of(node->element, row->required);
    bool fits = node->child_count >= row->min_children && node->child_count <= row->max_children;
    if (has_port && fits) {
        return row;
    }
    if (bri_bt_model_of(bt, node->type)->element || (row->max_children == 0 && fits)) {
        return NULL;
    }
    if (fits) {
        bri_fail(bt->job, "", "%s has no `%s`", node->type, row->required);
    }
    bool has_too_few = node->child_count < row->min_children;
    bri_fail(bt->job, row->max_children == 1 && !has_too_few ? "wrap them in a <Sequence>" : "",
             "%s has %zu %s, but takes %s %zu", node->type, node->child_count,
             node->child_count == 1 ? "child" : "children", has_too_few ? "at least" : "at most",
             has_too_few ? row->min_children : row->max_children);
}

static void learn_from_use(bt_importer *bt, const bt_node *node)
{
    const bri_element *element = node->element;
    bt_model *model = bri_bt_model_of(bt, node->type);
    if (!model->kind && element->tag != node->type) {
        model->kind = element->tag;
    }
    model->has_many_children |= node->child_count > 1;
    for (size_t i = 0; i < element->attribute_count; i++) {
        const bri_attribute *port = &element->attributes[i];
        if (!bri_bt_key_in(bt, port->value, port->name)) {
            bri_put(bt->job, &model->literal_ports, port->name, port);
        }
    }
}

static void identify(bt_importer *bt, bt_node *node)
{
    const bri_element *element = node->element;
    node->is_call = bri_is_one_of(element->tag, "SubTree SubTreePlus");
    node->type = element->tag;
    if (node->is_call || bri_is_one_of(element->tag, "Action Condition Control Decorator")) {
        node->type = bri_attribute_of(element, "ID");
        if (bri_is_blank(node->type)) {
            bri_fail(bt->job, "", "<%s> has no `ID`", element->tag);
        }
    }
    if (!node->is_call) {
        node->builtin = fitting_builtin(bt, node);
        // A bare tag may name a tree, but a leaf inside a tree of its own name is still a leaf.
        const bt_tree *tree = bri_get(&bt->trees_by_id, node->type);
        const char *kind = bri_bt_model_of(bt, node->type)->kind;
        node->is_call = tree && tree->state != BT_OPEN && !node->builtin && !node->child_count &&
                        node->type == element->tag && (!kind || bri_is(kind, "SubTree"));
    }
    if (node->is_call) {
        node->callee = bri_bt_find_tree(bt, node->type);
    }
    if (!node->builtin && !node->callee) {
        learn_from_use(bt, node);
    }
}

static const bt_node *root_of(const bt_tree *tree)
{
    const bri_list *roots = &tree->element->children;
    return roots->count == 1 ? ((bri_element *)roots->items[0])->meaning : NULL;
}

static bool core_can_skip(const bt_node *node)
{
    if (!node->builtin) {
        return node->callee && root_of(node->callee) && root_of(node->callee)->can_skip;
    }
    size_t skippable = 0;
    for (size_t i = 0; i < node->child_count; i++) {
        skippable += bri_bt_child(node, i)->can_skip;
    }
    if (bri_is(bri_bt_text(node, "else"), "SKIPPED") ||
        bri_is(bri_bt_text(node, "if_empty"), "SKIPPED")) {
        return true;
    }
    switch (node->builtin->skip_rule) {
    case BT_WITH_ALL_CHILDREN:
        return skippable == node->child_count;
    case BT_WITH_ANY_CHILD:
        return skippable > 0;
    case BT_WITH_FIRST_CHILD:
        return bri_bt_child(node, 0)->can_skip;
    case BT_BY_ITSELF:
        return skippable > 0 || !bri_is_alike(bri_bt_text(node, "then_skip"), "false");
    default:
        return false;
    }
}

static const char *call_chain(bri_job *job, const path *last, const bt_tree *first)
{
    return last->tree == first || !last->caller
               ? last->tree->id
               : bri_format(job, "%s -> %s", call_chain(job, last->caller, first), last->tree->id);
}

// Returns how many levels lie at and below it.
static unsigned survey_node(bt_importer *bt, bri_element *element, const bt_node *parent,
                            const path *within, unsigned depth)
{
    bri_job *job = bt->job;
    bt_node *node = BRI_NEW(job, bt_node);
    *node = (bt_node){.element = element, .parent = parent, .child_count = element->children.count};
    element->meaning = node;
    job->at = element->position;
    identify(bt, node);
    bri_bt_note_uses(bt, node, within->tree->is_v4);

    unsigned below = 0;
    if (node->callee && node->callee->state == BT_OPEN) {
        bri_fail(job, "", "the subtrees form a cycle: %s -> %s",
                 call_chain(job, within, node->callee), node->type);
    }
    if (node->callee && depth < BRI_MAX_DEPTH) {
        survey_tree(bt, node->callee, within, depth + 1);
        below = node->callee->height;
    }
    bri_limit_depth(job, depth + below + 1);
    // An editor may write an expanded subtree inside its call, where it means nothing.
    node->child_count = node->is_call ? 0 : node->child_count;
    for (size_t i = 0; i < node->child_count; i++) {
        unsigned height = survey_node(bt, element->children.items[i], node, within, depth + 1);
        below = height > below ? height : below;
    }
    node->core_can_skip = core_can_skip(node);
    node->can_skip =
        node->core_can_skip || bri_bt_text(node, "_skipIf") || bri_bt_text(node, "_while");
    return below + 1;
}

static void survey_tree(bt_importer *bt, bt_tree *tree, const path *caller, unsigned depth)
{
    if (tree->state == BT_SURVEYED) {
        return;
    }
    tree->state = BT_OPEN;
    path here = {tree, caller};
    for (size_t i = 0; i < tree->element->children.count; i++) {
        unsigned height = survey_node(bt, tree->element->children.items[i], NULL, &here, depth);
        tree->height = height > tree->height ? height : tree->height;
    }
    tree->state = BT_SURVEYED;
    bri_push(bt->job, &bt->callees_first, tree);
}

void bri_bt_survey(bt_importer *bt)
{
    for (size_t i = 0; i < bt->trees.count; i++) {
        survey_tree(bt, bt->trees.items[i], NULL, 0);
    }
}
