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

bri_node *bri_result(bri_job *job, bool succeeds)
{
    return bri_word(job, succeeds ? "success" : "failure");
}

bri_node *bri_check(bri_job *job, bri_expr *condition)
{
    return bri_option(job, bri_word(job, "check"), NULL, BRM_BOOL, condition);
}

bri_node *bri_wait(bri_job *job, bri_expr *duration)
{
    return bri_option(job, bri_word(job, "wait"), NULL, BRM_DURATION, duration);
}

bri_node *bri_wait_between(bri_job *job, bri_expr *a, bri_expr *b)
{
    double first;
    double second;
    if (bri_constant(a, &first) && bri_constant(b, &second) && first > second) {
        return bri_wait_between(job, b, a);
    }
    return bri_wait(job, bri_operator(job, "..", bri_duration(job, a, BRM_SECOND),
                                      bri_duration(job, b, BRM_SECOND)));
}

bri_node *bri_wait_until(bri_job *job, bri_expr *condition)
{
    return bri_option(job, bri_word(job, "wait_until"), NULL, BRM_BOOL, condition);
}

bri_node *bri_timeout(bri_job *job, bri_expr *duration, bri_node *child)
{
    return bri_option(job, BRI_NODE(job, "timeout", child), NULL, BRM_DURATION, duration);
}

bri_node *bri_while(bri_job *job, bri_expr *condition, bri_node *child, bool else_succeeds)
{
    bri_node *node = bri_option(job, BRI_NODE(job, "while", child), NULL, BRM_BOOL, condition);
    if (else_succeeds) {
        bri_option(job, node, "else", BRM_ENUM, bri_verbatim(job, BRM_ENUM, "success"));
    }
    return node;
}

bri_node *bri_log(bri_job *job, bri_expr *message)
{
    job->uses_log = true;
    return bri_option(job, bri_word(job, "log"), NULL, BRM_NONE, message);
}

bri_node *bri_paced(bri_job *job, bri_node *composite)
{
    composite->may_last = true;
    return bri_option(job, composite, "paced", BRM_BOOL, bri_bool(job, true));
}

bri_node *bri_set_number(bri_job *job, bri_var *target, double value)
{
    return bri_set(job, target, bri_number(job, value));
}

bri_node *bri_set_bool(bri_job *job, bri_var *target, bool value)
{
    return bri_set(job, target, bri_bool(job, value));
}

bri_node *bri_increment(bri_job *job, bri_var *counter)
{
    return bri_set(job, counter,
                   bri_operator(job, "+", bri_read(job, counter), bri_number(job, 1)));
}

static bool is_endless(const bri_expr *count)
{
    double value;
    return !count || (bri_constant(count, &value) && (value < 0 || value > INT32_MAX));
}

static bri_node *with_pace(bri_job *job, bri_node *node, const bri_expr *count, unsigned per_step)
{
    const bri_node *child = node->children.items[0];
    double passes = ENDLESS_PER_STEP;
    bool is_counted = count && bri_constant(count, &passes);
    if (per_step != BRI_ALL_PASSES) {
        passes = child->may_last ? per_step : 0;
    } else if (!count && bri_as_expression(job, node->children.items[0], false)) {
        passes = 0; // the answer cannot change within a step
    } else if (count && (!is_counted || passes > MAX_PER_STEP)) {
        passes = MAX_PER_STEP;
    } else if (is_counted) {
        node->may_last = child->may_last;
        passes = passes > 1 ? passes : 0;
    }
    return passes > 0 ? bri_option(job, node, "per_step", BRM_INT, bri_number(job, passes)) : node;
}

bri_node *bri_repeat(bri_job *job, const char *word, bri_expr *count, bri_node *child,
                     unsigned per_step)
{
    bool is_retry = bri_is(word, "until_success");
    bri_node *node = BRI_NODE(job, word, child);
    if (is_endless(count)) {
        return with_pace(job, node, NULL, per_step);
    }
    double value;
    if (!bri_constant(count, &value)) {
        bri_warn(job,
                 "the count is read once, on entry, and a negative one does not mean for ever");
    } else if (value == 0) {
        bri_note(job, "The count is 0, so this never runs.");
        return bri_if(job, bri_bool(job, false), child, bri_result(job, !is_retry));
    } else {
        count = bri_number(job, ceil(value));
    }
    bri_option(job, node, is_retry ? "tries" : "times", BRM_INT, count);
    return with_pace(job, node, count, per_step);
}

bri_node *bri_repeat_keeping_result(bri_job *job, bri_expr *count, bri_node *child,
                                    unsigned per_step)
{
    bri_node *node = bri_repeat(job, "repeat", count, child, per_step);
    bool has_last_pass = bri_is(node->word, "repeat") && !is_endless(count);
    return has_last_pass ? bri_option(job, node, "keep_result", BRM_BOOL, bri_bool(job, true))
                         : node;
}

bri_node *bri_after(bri_job *job, bri_node *body, bri_node *on_success, bri_node *on_failure)
{
    if (on_success) {
        body = BRI_NODE(job, "sequence", body, on_success);
    }
    if (on_failure) {
        body = BRI_NODE(job, "selector", body, BRI_NODE(job, "force_failure", on_failure));
    }
    return body;
}

bri_node *bri_store_result(bri_job *job, bri_var *target, bri_node *body)
{
    bri_expr *question = bri_as_expression(job, body, true);
    if (question) {
        return bri_set(job, target, question);
    }
    return BRI_NODE(job, "selector", bri_after(job, body, bri_set_bool(job, target, true), NULL),
                    bri_set_bool(job, target, false));
}

bri_node *bri_if_succeeds(bri_job *job, bri_node *test, bri_node *then, bri_node *otherwise)
{
    bri_expr *question = bri_as_expression(job, test, true);
    if (question) {
        return bri_if(job, question, then, otherwise);
    }
    if (!otherwise) {
        return BRI_NODE(job, "sequence", test, then);
    }
    bri_var *held = bri_local(job, "condition_held", BRM_BOOL);
    return BRI_NODE(job, "sequence", bri_store_result(job, held, test),
                    bri_if(job, bri_read(job, held), then, otherwise));
}

// Elsewhere a task that ends at once leaves the running branch alone.
static bri_node *reactive_parent(bri_job *job, const char *word, const bri_list *children)
{
    bri_node *parent = bri_parent_of(job, word, children);
    bool is_after_task = false;
    bool overlaps = false;
    for (size_t i = 0; i < children->count; i++) {
        const bri_node *child = children->items[i];
        overlaps |= is_after_task && child->may_last;
        is_after_task |= child->may_come_and_go;
    }
    return overlaps ? bri_option(job, parent, "overlap", BRM_BOOL, bri_bool(job, true)) : parent;
}

bri_node *bri_reactive(bri_job *job, bool is_sequence, const bri_list *children)
{
    if (!is_sequence) {
        return reactive_parent(job, "priority", children);
    }
    bri_expr *guard = NULL;
    size_t first = 0;
    for (; first + 1 < children->count && first < MAX_JOINED_QUESTIONS; first++) {
        bri_expr *question = bri_as_expression(job, children->items[first], true);
        if (!question) {
            break;
        }
        guard = bri_join(job, "and", guard, question);
    }
    if (!guard || first + 1 < children->count) {
        return reactive_parent(job, "reactive_sequence", children);
    }
    return bri_while(job, guard, children->items[first], false);
}

static bool has_place_to_keep(const bri_node *node)
{
    return !node->word || bri_is_one_of(node->word, "sequence selector wait timeout loop repeat "
                                                    "until_success");
}

bri_node *bri_reactive_keeping_open(bri_job *job, bool is_sequence, const bri_list *children)
{
    bri_node *parent = bri_reactive(job, is_sequence, children);
    bool has_lasting_rival = false;
    for (size_t i = 0; i < children->count; i++) {
        const bri_node *child = children->items[i];
        if (has_lasting_rival && child->may_last && has_place_to_keep(child)) {
            return bri_option(job, parent, "keep_open", BRM_BOOL, bri_bool(job, true));
        }
        has_lasting_rival |= child->may_last;
    }
    return parent;
}

bri_expr *bri_as_expression(bri_job *job, bri_node *node, bool keep_text)
{
    if (node->may_last || node->may_write || node->depth > MAX_JOINED_DEPTH ||
        node->children.count > MAX_JOINED_QUESTIONS ||
        (keep_text && (node->label || node->notes.count))) {
        return NULL;
    }
    if (!node->word) {
        return node->decl->kind == BRM_DECL_CONDITION ? bri_ask(job, node) : NULL;
    }
    if (bri_is(node->word, "check")) {
        return ((bri_arg *)node->args.items[0])->value;
    }
    if (!bri_is_one_of(node->word, "invert sequence reactive_sequence selector priority")) {
        return NULL;
    }
    const char *symbol = bri_is_one_of(node->word, "selector priority") ? "or" : "and";
    bri_expr *all = NULL;
    for (size_t i = 0; i < node->children.count; i++) {
        bri_expr *question = bri_as_expression(job, node->children.items[i], keep_text);
        if (!question) {
            return NULL;
        }
        all = bri_join(job, symbol, all, question);
    }
    return all && bri_is(node->word, "invert") ? bri_not(job, all) : all;
}
