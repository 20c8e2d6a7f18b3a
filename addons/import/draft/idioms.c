// Ways to say in a brain what the other tools have a node for.
#include <math.h>

#include "draft.h"

// Longer lists of questions stay nodes, which read better than one long expression.
enum {
    MAX_JOINED_QUESTIONS = 8,
    MAX_JOINED_DEPTH = 8,
    MAX_PER_STEP = 10000,
    // Without a count, the original would hang on a child that never lasts.
    ENDLESS_PER_STEP = 100,
};

imp_node *imp_result(imp_job *job, bool succeeds)
{
    return imp_word(job, succeeds ? "success" : "failure");
}

imp_node *imp_check(imp_job *job, imp_expr *condition)
{
    return imp_option(job, imp_word(job, "check"), NULL, BRM_BOOL, condition);
}

imp_node *imp_wait(imp_job *job, imp_expr *duration)
{
    return imp_option(job, imp_word(job, "wait"), NULL, BRM_DURATION, duration);
}

imp_node *imp_wait_between(imp_job *job, imp_expr *a, imp_expr *b)
{
    double first;
    double second;
    if (imp_constant(a, &first) && imp_constant(b, &second) && first > second) {
        return imp_wait_between(job, b, a);
    }
    return imp_wait(job, imp_operator(job, "..", imp_duration(job, a, BRM_SECOND),
                                      imp_duration(job, b, BRM_SECOND)));
}

imp_node *imp_wait_until(imp_job *job, imp_expr *condition)
{
    return imp_option(job, imp_word(job, "wait_until"), NULL, BRM_BOOL, condition);
}

imp_node *imp_timeout(imp_job *job, imp_expr *duration, imp_node *child)
{
    return imp_option(job, IMP_NODE(job, "timeout", child), NULL, BRM_DURATION, duration);
}

imp_node *imp_while(imp_job *job, imp_expr *condition, imp_node *child, bool else_succeeds)
{
    imp_node *node = imp_option(job, IMP_NODE(job, "while", child), NULL, BRM_BOOL, condition);
    if (else_succeeds) {
        imp_option(job, node, "else", BRM_ENUM, imp_verbatim(job, BRM_ENUM, "success"));
    }
    return node;
}

imp_node *imp_log(imp_job *job, imp_expr *message)
{
    job->uses_log = true;
    return imp_option(job, imp_word(job, "log"), NULL, BRM_NONE, message);
}

imp_node *imp_paced(imp_job *job, imp_node *composite)
{
    composite->may_last = true;
    return imp_option(job, composite, "paced", BRM_BOOL, imp_bool(job, true));
}

imp_node *imp_set_number(imp_job *job, imp_var *target, double value)
{
    return imp_set(job, target, imp_number(job, value));
}

imp_node *imp_set_bool(imp_job *job, imp_var *target, bool value)
{
    return imp_set(job, target, imp_bool(job, value));
}

imp_node *imp_increment(imp_job *job, imp_var *counter)
{
    return imp_set(job, counter,
                   imp_operator(job, "+", imp_read(job, counter), imp_number(job, 1)));
}

static bool is_endless(const imp_expr *count)
{
    double value;
    return !count || (imp_constant(count, &value) && (value < 0 || value > INT32_MAX));
}

static imp_node *with_pace(imp_job *job, imp_node *node, const imp_expr *count, unsigned per_step)
{
    const imp_node *child = node->children.items[0];
    double passes = ENDLESS_PER_STEP;
    bool is_counted = count && imp_constant(count, &passes);
    if (per_step != IMP_ALL_PASSES) {
        passes = child->may_last ? per_step : 0;
    } else if (!count && imp_as_expression(job, node->children.items[0], false)) {
        passes = 0; // the answer cannot change within a step
    } else if (count && (!is_counted || passes > MAX_PER_STEP)) {
        passes = MAX_PER_STEP;
    } else if (is_counted) {
        node->may_last = child->may_last;
        passes = passes > 1 ? passes : 0;
    }
    return passes > 0 ? imp_option(job, node, "per_step", BRM_INT, imp_number(job, passes)) : node;
}

imp_node *imp_repeat(imp_job *job, const char *word, imp_expr *count, imp_node *child,
                     unsigned per_step)
{
    bool is_retry = imp_is(word, "until_success");
    imp_node *node = IMP_NODE(job, word, child);
    if (is_endless(count)) {
        return with_pace(job, node, NULL, per_step);
    }
    double value;
    if (!imp_constant(count, &value)) {
        imp_warn(job,
                 "the count is read once, on entry, and a negative one does not mean for ever");
    } else if (value == 0) {
        imp_note(job, "The count is 0, so this never runs.");
        return imp_if(job, imp_bool(job, false), child, imp_result(job, !is_retry));
    } else {
        count = imp_number(job, ceil(value));
    }
    imp_option(job, node, is_retry ? "tries" : "times", BRM_INT, count);
    return with_pace(job, node, count, per_step);
}

imp_node *imp_repeat_keeping_result(imp_job *job, imp_expr *count, imp_node *child,
                                    unsigned per_step)
{
    imp_node *node = imp_repeat(job, "repeat", count, child, per_step);
    bool has_last_pass = imp_is(node->word, "repeat") && !is_endless(count);
    return has_last_pass ? imp_option(job, node, "keep_result", BRM_BOOL, imp_bool(job, true))
                         : node;
}

imp_node *imp_after(imp_job *job, imp_node *body, imp_node *on_success, imp_node *on_failure)
{
    if (on_success) {
        body = IMP_NODE(job, "sequence", body, on_success);
    }
    if (on_failure) {
        body = IMP_NODE(job, "selector", body, IMP_NODE(job, "force_failure", on_failure));
    }
    return body;
}

imp_node *imp_store_result(imp_job *job, imp_var *target, imp_node *body)
{
    imp_expr *question = imp_as_expression(job, body, true);
    if (question) {
        return imp_set(job, target, question);
    }
    return IMP_NODE(job, "selector", imp_after(job, body, imp_set_bool(job, target, true), NULL),
                    imp_set_bool(job, target, false));
}

imp_node *imp_if_succeeds(imp_job *job, imp_node *test, imp_node *then, imp_node *otherwise)
{
    imp_expr *question = imp_as_expression(job, test, true);
    if (question) {
        return imp_if(job, question, then, otherwise);
    }
    if (!otherwise) {
        return IMP_NODE(job, "sequence", test, then);
    }
    imp_var *held = imp_local(job, "condition_held", BRM_BOOL);
    return IMP_NODE(job, "sequence", imp_store_result(job, held, test),
                    imp_if(job, imp_read(job, held), then, otherwise));
}

// Elsewhere a task that ends at once leaves the running branch alone.
static imp_node *reactive_parent(imp_job *job, const char *word, const imp_list *children)
{
    imp_node *parent = imp_parent_of(job, word, children);
    bool is_after_task = false;
    bool overlaps = false;
    for (size_t i = 0; i < children->count; i++) {
        const imp_node *child = children->items[i];
        overlaps |= is_after_task && child->may_last;
        is_after_task |= child->may_come_and_go;
    }
    return overlaps ? imp_option(job, parent, "overlap", BRM_BOOL, imp_bool(job, true)) : parent;
}

imp_node *imp_reactive(imp_job *job, bool is_sequence, const imp_list *children)
{
    if (!is_sequence) {
        return reactive_parent(job, "priority", children);
    }
    imp_expr *guard = NULL;
    size_t first = 0;
    for (; first + 1 < children->count && first < MAX_JOINED_QUESTIONS; first++) {
        imp_expr *question = imp_as_expression(job, children->items[first], true);
        if (!question) {
            break;
        }
        guard = imp_join(job, "and", guard, question);
    }
    if (!guard || first + 1 < children->count) {
        return reactive_parent(job, "reactive_sequence", children);
    }
    return imp_while(job, guard, children->items[first], false);
}

static bool has_place_to_keep(const imp_node *node)
{
    return !node->word || imp_is_one_of(node->word, "sequence selector wait timeout loop repeat "
                                                    "until_success");
}

imp_node *imp_reactive_keeping_open(imp_job *job, bool is_sequence, const imp_list *children)
{
    imp_node *parent = imp_reactive(job, is_sequence, children);
    bool has_lasting_rival = false;
    for (size_t i = 0; i < children->count; i++) {
        const imp_node *child = children->items[i];
        if (has_lasting_rival && child->may_last && has_place_to_keep(child)) {
            return imp_option(job, parent, "keep_open", BRM_BOOL, imp_bool(job, true));
        }
        has_lasting_rival |= child->may_last;
    }
    return parent;
}

imp_expr *imp_as_expression(imp_job *job, imp_node *node, bool keep_text)
{
    if (node->may_last || node->may_write || node->depth > MAX_JOINED_DEPTH ||
        node->children.count > MAX_JOINED_QUESTIONS ||
        (keep_text && (node->label || node->notes.count))) {
        return NULL;
    }
    if (!node->word) {
        return node->decl->kind == BRM_DECL_CONDITION ? imp_ask(job, node) : NULL;
    }
    if (imp_is(node->word, "check")) {
        return ((imp_arg *)node->args.items[0])->value;
    }
    if (!imp_is_one_of(node->word, "invert sequence reactive_sequence selector priority")) {
        return NULL;
    }
    const char *symbol = imp_is_one_of(node->word, "selector priority") ? "or" : "and";
    imp_expr *all = NULL;
    for (size_t i = 0; i < node->children.count; i++) {
        imp_expr *question = imp_as_expression(job, node->children.items[i], keep_text);
        if (!question) {
            return NULL;
        }
        all = imp_join(job, symbol, all, question);
    }
    return all && imp_is(node->word, "invert") ? imp_not(job, all) : all;
}
