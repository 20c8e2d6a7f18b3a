// The draft's nodes, and what is known of each: whether it may last, or write.
#include "draft.h"

// Printing drops levels, so the real limit is left to the compiler. This one protects the stack.
enum {
    MAX_DRAFT_DEPTH = 4 * IMP_MAX_DEPTH
};

imp_node *imp_word(imp_job *job, const char *word)
{
    imp_node *node = IMP_NEW(job, imp_node);
    node->word = word;
    node->position = job->at;
    node->may_last = imp_is_one_of(word, "idle wait wait_until loop repeat until_success "
                                         "until_failure");
    return node;
}

static void absorb(imp_job *job, imp_node *parent, const imp_node *child)
{
    parent->may_write |= child->may_write;
    parent->may_come_and_go |=
        child->may_come_and_go ||
        (parent->may_last && imp_is_one_of(parent->word, "parallel parallel_selector race"));
    parent->may_last |= child->may_last;
    parent->depth = child->depth >= parent->depth ? child->depth + 1 : parent->depth;
    if (parent->depth > MAX_DRAFT_DEPTH) {
        imp_fail_limit(job, "levels of nesting", IMP_MAX_DEPTH);
    }
}

imp_node *imp_add(imp_job *job, imp_node *parent, imp_node *child)
{
    if (child) {
        absorb(job, parent, child);
        imp_push(job, &parent->children, child);
    }
    return parent;
}

imp_node *imp_parent(imp_job *job, const char *word, imp_node *const *children, size_t count)
{
    imp_node *parent = imp_word(job, word);
    for (size_t i = 0; i < count; i++) {
        imp_add(job, parent, children[i]);
    }
    return parent;
}

imp_node *imp_add_all(imp_job *job, imp_node *parent, const imp_list *children)
{
    for (size_t i = 0; i < children->count; i++) {
        imp_add(job, parent, children->items[i]);
    }
    return parent;
}

imp_node *imp_parent_of(imp_job *job, const char *word, const imp_list *children)
{
    return imp_add_all(job, imp_word(job, word), children);
}

static imp_node *add_arg(imp_job *job, imp_node *node, imp_arg shape)
{
    imp_arg *arg = IMP_NEW(job, imp_arg);
    *arg = shape;
    imp_push(job, &node->args, arg);
    return node;
}

imp_node *imp_option(imp_job *job, imp_node *node, const char *name, brm_type type, imp_expr *value)
{
    imp_hint_expr(value, type);
    return add_arg(job, node, (imp_arg){.option = name, .type = type, .value = value});
}

imp_node *imp_call(imp_job *job, imp_decl *decl)
{
    imp_node *node = imp_word(job, NULL);
    bool is_question = decl->kind == BRM_DECL_CONDITION || decl->kind == BRM_DECL_QUERY;
    node->decl = decl;
    node->may_write = decl->kind == BRM_DECL_TREE;
    node->may_last = !is_question && decl->kind != BRM_DECL_ACTION;
    node->may_come_and_go = decl->kind == BRM_DECL_TASK || decl->kind == BRM_DECL_TREE;
    decl->times_called++;
    return node;
}

imp_node *imp_pass(imp_job *job, imp_node *call, imp_var *param, imp_expr *value)
{
    param->times_passed++;
    if (param->is_out) {
        call->may_write = true;
        imp_flow(job, param, value);
    } else {
        imp_flow_loosely(job, param, value);
    }
    return add_arg(job, call, (imp_arg){.param = param, .value = value});
}

imp_node *imp_set(imp_job *job, imp_var *target, imp_expr *value)
{
    if (value->kind == IMP_CHOICE) {
        imp_node *then = imp_set(job, target, value->operands[1]);
        return imp_if(job, value->operands[0], then, imp_set(job, target, value->operands[2]));
    }
    imp_node *node = imp_word(job, "set");
    node->target = target;
    node->may_write = true;
    imp_flow(job, target, value);
    return add_arg(job, node, (imp_arg){.value = value});
}

static bool is_bare(const imp_node *node, const char *word)
{
    return node && imp_is(node->word, word) && !node->is_authored;
}

imp_node *imp_if(imp_job *job, imp_expr *condition, imp_node *then, imp_node *otherwise)
{
    otherwise = is_bare(otherwise, "failure") ? NULL : otherwise;
    if (!otherwise && is_bare(then, "success")) {
        return imp_check(job, condition);
    }
    if (otherwise && is_bare(then, "failure")) {
        return imp_if(job, imp_not(job, condition), otherwise, NULL);
    }
    imp_node *node = imp_option(job, IMP_NODE(job, "if", then), NULL, BRM_BOOL, condition);
    if (otherwise) {
        absorb(job, node, otherwise);
        node->otherwise = otherwise;
    }
    return node;
}

imp_node *imp_authored(imp_job *job, imp_node *node, const char *label)
{
    if (!imp_is_blank(label)) {
        // A `set` takes no label, and a node that stands for a child has one of its own.
        if (node->target || node->is_authored) {
            imp_note(job, label);
        } else {
            node->label = label;
        }
    }
    node->is_authored = true;
    return node;
}
