// The draft's nodes, and what is known of each: whether it may last, or write.
#include "draft.h"

// Printing drops levels, so the real limit is left to the compiler. This one protects the stack.
enum {
    MAX_DRAFT_DEPTH = 4 * BRI_MAX_DEPTH
};

bri_node *bri_word(bri_job *job, const char *word)
{
    bri_node *node = BRI_NEW(job, bri_node);
    node->word = word;
    node->position = job->at;
    node->may_last = bri_is_one_of(word, "idle wait wait_until loop repeat until_success "
                                         "until_failure");
    return node;
}

static void absorb(bri_job *job, bri_node *parent, const bri_node *child)
{
    parent->may_write |= child->may_write;
    parent->may_come_and_go |=
        child->may_come_and_go ||
        (parent->may_last && bri_is_one_of(parent->word, "parallel parallel_selector race"));
    parent->may_last |= child->may_last;
    parent->depth = child->depth >= parent->depth ? child->depth + 1 : parent->depth;
    if (parent->depth > MAX_DRAFT_DEPTH) {
        bri_fail_limit(job, "levels of nesting", BRI_MAX_DEPTH);
    }
}

bri_node *bri_add(bri_job *job, bri_node *parent, bri_node *child)
{
    if (child) {
        absorb(job, parent, child);
        bri_push(job, &parent->children, child);
    }
    return parent;
}

bri_node *bri_parent(bri_job *job, const char *word, bri_node *const *children, size_t count)
{
    bri_node *parent = bri_word(job, word);
    for (size_t i = 0; i < count; i++) {
        bri_add(job, parent, children[i]);
    }
    return parent;
}

bri_node *bri_add_all(bri_job *job, bri_node *parent, const bri_list *children)
{
    for (size_t i = 0; i < children->count; i++) {
        bri_add(job, parent, children->items[i]);
    }
    return parent;
}

bri_node *bri_parent_of(bri_job *job, const char *word, const bri_list *children)
{
    return bri_add_all(job, bri_word(job, word), children);
}

static bri_node *add_arg(bri_job *job, bri_node *node, bri_arg shape)
{
    bri_arg *arg = BRI_NEW(job, bri_arg);
    *arg = shape;
    bri_push(job, &node->args, arg);
    return node;
}

bri_node *bri_option(bri_job *job, bri_node *node, const char *name, brm_type type, bri_expr *value)
{
    bri_hint_expr(value, type);
    return add_arg(job, node, (bri_arg){.option = name, .type = type, .value = value});
}

bri_node *bri_call(bri_job *job, bri_decl *decl)
{
    bri_node *node = bri_word(job, NULL);
    bool is_question = decl->kind == BRM_DECL_CONDITION || decl->kind == BRM_DECL_QUERY;
    node->decl = decl;
    node->may_write = decl->kind == BRM_DECL_TREE;
    node->may_last = !is_question && decl->kind != BRM_DECL_ACTION;
    node->may_come_and_go = decl->kind == BRM_DECL_TASK || decl->kind == BRM_DECL_TREE;
    decl->times_called++;
    return node;
}

bri_node *bri_pass(bri_job *job, bri_node *call, bri_var *param, bri_expr *value)
{
    param->times_passed++;
    if (param->is_out) {
        call->may_write = true;
        bri_flow(job, param, value);
    } else {
        bri_flow_loosely(job, param, value);
    }
    return add_arg(job, call, (bri_arg){.param = param, .value = value});
}

bri_node *bri_set(bri_job *job, bri_var *target, bri_expr *value)
{
    if (value->kind == BRI_CHOICE) {
        bri_node *then = bri_set(job, target, value->operands[1]);
        return bri_if(job, value->operands[0], then, bri_set(job, target, value->operands[2]));
    }
    bri_node *node = bri_word(job, "set");
    node->target = target;
    node->may_write = true;
    bri_flow(job, target, value);
    return add_arg(job, node, (bri_arg){.value = value});
}

static bool is_bare(const bri_node *node, const char *word)
{
    return node && bri_is(node->word, word) && !node->is_authored;
}

bri_node *bri_if(bri_job *job, bri_expr *condition, bri_node *then, bri_node *otherwise)
{
    otherwise = is_bare(otherwise, "failure") ? NULL : otherwise;
    if (!otherwise && is_bare(then, "success")) {
        return bri_check(job, condition);
    }
    if (otherwise && is_bare(then, "failure")) {
        return bri_if(job, bri_not(job, condition), otherwise, NULL);
    }
    bri_node *node = bri_option(job, BRI_NODE(job, "if", then), NULL, BRM_BOOL, condition);
    if (otherwise) {
        absorb(job, node, otherwise);
        node->otherwise = otherwise;
    }
    return node;
}

bri_node *bri_authored(bri_job *job, bri_node *node, const char *label)
{
    if (!bri_is_blank(label)) {
        // A `set` takes no label, and a node that stands for a child has one of its own.
        if (node->target || node->is_authored) {
            bri_note(job, label);
        } else {
            node->label = label;
        }
    }
    node->is_authored = true;
    return node;
}
