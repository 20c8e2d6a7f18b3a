// The built-in control nodes.
#include <math.h>
#include <string.h>

#include "btcpp.h"

static bool is_sequence(const bt_node *node)
{
    return strstr(node->type, "Sequence") != NULL;
}

// An only child's skip is its parent's, so there is nothing to watch.
static bt_watch watch_all(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bt_watch watch = bt_watch_skips(bt, skip, is_sequence(node), 0);
    return node->child_count > 1 ? bt_watch_children(bt, node, skip, is_sequence(node)) : watch;
}

static imp_list translate_all(bt_importer *bt, const bt_node *node, bt_watch watch)
{
    return bt_translate_children(bt, node, node->child_count,
                                 node->child_count > 1 ? watch.inner : watch.outer);
}

// Runs the children from the one numbered `done`, and yields after each that took no time.
static imp_node *yielding(bt_importer *bt, const bt_node *node, const imp_list *children,
                          imp_var *done)
{
    imp_job *job = bt->job;
    imp_node *turn = imp_word(job, "selector");
    for (size_t i = 0; i < children->count; i++) {
        imp_add(job, turn,
                imp_if(job, imp_compare(job, done, "==", (double)i), children->items[i], NULL));
    }
    imp_node *next = imp_increment(job, done);
    imp_node *passes = is_sequence(node)
                           ? IMP_NODE(job, "loop", imp_after(job, turn, next, NULL))
                           : IMP_NODE(job, "until_success", imp_after(job, turn, NULL, next));
    imp_option(
        job, passes, is_sequence(node) ? "times" : "tries", BRM_INT,
        imp_operator(job, "-", imp_number(job, (double)children->count), imp_read(job, done)));
    return imp_option(job, passes, "per_step", BRM_INT, imp_number(job, 1));
}

static void warn_of_yielding_skips(bt_importer *bt, const bt_node *node)
{
    for (size_t i = 0; i + 1 < node->child_count; i++) {
        if (bt_child(node, i)->can_skip) {
            imp_warn(bt->job, "after a skip of a child, the next waits for the next step");
            return;
        }
    }
}

static imp_node *in_order(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    bt_watch watch = watch_all(bt, node, skip);
    imp_list children = translate_all(bt, node, watch);
    imp_node *body = imp_parent_of(job, is_sequence(node) ? "sequence" : "selector", &children);
    if (!imp_starts_with(node->type, "Async") || children.count == 1) {
        return bt_end_watch(bt, watch, body);
    }
    warn_of_yielding_skips(bt, node);
    if (!body->may_last) {
        return bt_end_watch(bt, watch, imp_paced(job, body));
    }
    imp_var *done = imp_local(job, "children_done", BRM_INT);
    return bt_end_watch(bt, watch,
                        IMP_NODE(job, "sequence", imp_set_number(job, done, 0),
                                 yielding(bt, node, &children, done)));
}

static imp_node *reactive(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    bt_watch watch = watch_all(bt, node, skip);
    imp_list children = {0};
    if (watch.inner.counter) {
        // Skips are counted afresh on each tick.
        imp_node *reset = imp_set_number(job, watch.inner.counter, 0);
        imp_push(job, &children, is_sequence(node) ? reset : IMP_NODE(job, "force_failure", reset));
    }
    imp_list translated = translate_all(bt, node, watch);
    imp_push_all(job, &children, &translated);
    return bt_end_watch(bt, watch, imp_reactive(job, is_sequence(node), &children));
}

// Format 3's keeps its place through a failure, but not through a halt.
static imp_node *from_last_failure(bt_importer *bt, const imp_list *children)
{
    imp_job *job = bt->job;
    imp_var *failed_at = bt_memory(bt, "failed_at", BRM_INT);
    imp_var *done = imp_local(job, "children_done", BRM_INT);
    imp_node *steps = imp_word(job, "sequence");
    for (size_t i = 0; i + 1 < children->count; i++) {
        imp_node *step = imp_after(job, children->items[i], imp_increment(job, done), NULL);
        imp_add(job, steps,
                imp_if(job, imp_compare(job, done, "==", (double)i), step, imp_result(job, true)));
    }
    imp_add(job, steps, children->items[children->count - 1]);
    return IMP_NODE(job, "sequence", imp_set(job, done, imp_read(job, failed_at)),
                    imp_set_number(job, failed_at, 0),
                    imp_after(job, steps, NULL, imp_set(job, failed_at, imp_read(job, done))));
}

// Format 4's keeps it through both.
static imp_node *with_memory(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    if (node->child_count == 1) {
        return in_order(bt, node, skip);
    }
    bt_watch watch = watch_all(bt, node, skip);
    imp_list children = translate_all(bt, node, watch);
    if (!bt->tree->is_v4) {
        return bt_end_watch(bt, watch, from_last_failure(bt, &children));
    }
    warn_of_yielding_skips(bt, node);
    imp_var *done = bt_memory(bt, "children_done", BRM_INT);
    return bt_end_watch(
        bt, watch,
        imp_after(job, yielding(bt, node, &children, done), imp_set_number(job, done, 0), NULL));
}

// A negative count is taken from the number of children: -1 is all of them.
static imp_expr *threshold(bt_importer *bt, const bt_node *node, const char *const names[],
                           double otherwise)
{
    imp_expr *count = NULL;
    for (size_t i = 0; !count && names[i]; i++) {
        count = bt_number(bt, node, names[i], BRM_INT);
    }
    double value = otherwise;
    double children = (double)node->child_count;
    if (count && !imp_constant(count, &value)) {
        imp_expr *is_negative = imp_operator(bt->job, "<", count, imp_number(bt->job, 0));
        imp_expr *from_end = imp_operator(bt->job, "+", count, imp_number(bt->job, children + 1));
        return imp_choice(bt->job, is_negative, from_end, count);
    }
    if (value > children) {
        imp_warn(bt->job,
                 "a count of %.0f is more than the number of children, and is taken as all", value);
    }
    return imp_number(bt->job, value < 0 ? fmax(children + value + 1, 0) : fmin(value, children));
}

static void warn_of_parallel_skips(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    for (size_t i = 0; i < node->child_count; i++) {
        if (bt_child(node, i)->can_skip) {
            imp_warn(bt->job, "a skipped child of %s counts as a %s, and is not tried again",
                     node->type, skip.succeeds ? "success" : "failure");
            return;
        }
    }
}

// Counts the child's ending, and lasts until that count reaches `enough`.
static imp_node *count_ending(imp_job *job, imp_var *count, imp_expr *enough)
{
    imp_expr *is_enough = imp_operator(job, ">=", imp_read(job, count), enough);
    return IMP_NODE(job, "sequence", imp_increment(job, count), imp_wait_until(job, is_enough));
}

// For thresholds that `parallel(need:)` cannot state: a race to be the child that decides.
static imp_node *counted_race(imp_job *job, const imp_list *children, imp_expr *successes,
                              imp_expr *failures)
{
    imp_var *won = imp_local(job, "successes", BRM_INT);
    imp_var *lost = imp_local(job, "failures", BRM_INT);
    imp_node *on_success = count_ending(job, won, successes);
    imp_node *on_failure = count_ending(job, lost, failures);
    imp_node *race = imp_word(job, "race");
    for (size_t i = 0; i < children->count; i++) {
        imp_add(job, race, imp_after(job, children->items[i], on_success, on_failure));
    }
    return IMP_NODE(job, "sequence", imp_set_number(job, won, 0), imp_set_number(job, lost, 0),
                    race);
}

static imp_node *parallel(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    static const char *const success_ports[] = {"success_count", "success_threshold", "threshold",
                                                NULL};
    static const char *const failure_ports[] = {"failure_count", "failure_threshold", NULL};
    imp_job *job = bt->job;
    imp_expr *successes = threshold(bt, node, success_ports, -1);
    imp_expr *failures = threshold(bt, node, failure_ports, bt_text(node, "threshold") ? -1 : 1);
    double all = (double)node->child_count;
    double need = all;
    double limit = 0;
    bool is_need_fixed = imp_constant(successes, &need);
    bool is_fixed = imp_constant(failures, &limit) && is_need_fixed;
    skip = (bt_skip){need == all, NULL};
    warn_of_parallel_skips(bt, node, skip);
    imp_list children = bt_translate_children(bt, node, node->child_count, skip);

    double to_fail = fmin(limit, all - need + 1);
    if (!bt->tree->is_v4 &&
        (!is_fixed || (need > 1 && need < all) || (to_fail > 1 && to_fail < all))) {
        imp_warn(job,
                 "it ends as soon as a threshold is met; format 3 first ticks the children that "
                 "come before any which had already ended");
    }
    if (is_fixed && (need == 0 || limit == 0)) {
        imp_warn(job, "a count of 0 ends it after one tick of its first child; it is taken as 1");
        successes = imp_number(job, need = fmax(need, 1));
        failures = imp_number(job, limit = fmax(limit, 1));
    }
    if (!is_fixed) {
        imp_expr *too_many = imp_operator(job, "-", imp_number(job, all + 1), successes);
        failures = imp_function(job, "min", BRM_NONE, failures, too_many);
    } else if (limit > all - need) {
        imp_node *body =
            imp_parent_of(job, need == 1 && all > 1 ? "parallel_selector" : "parallel", &children);
        return need == 1 || need == all ? body : imp_option(job, body, "need", BRM_INT, successes);
    } else if (need == 1 && limit == 1) {
        return imp_parent_of(job, "race", &children);
    }
    return counted_race(job, &children, successes, failures);
}

static imp_node *parallel_all(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_expr *limit = threshold(bt, node, (const char *const[]){"max_failures", NULL}, 1);
    bt_watch watch = bt_watch_children(bt, node, skip, true);
    imp_var *lost = imp_local(job, "failures", BRM_INT);
    warn_of_parallel_skips(bt, node, watch.inner);
    imp_node *all = imp_word(job, "parallel");
    for (size_t i = 0; i < node->child_count; i++) {
        imp_node *child = bt_translate_child(bt, node, i, watch.inner);
        imp_add(job, all, IMP_NODE(job, "selector", child, imp_increment(job, lost)));
    }
    imp_node *verdict = imp_check(job, imp_operator(job, "<", imp_read(job, lost), limit));
    return bt_end_watch(bt, watch,
                        IMP_NODE(job, "sequence", imp_set_number(job, lost, 0), all, verdict));
}

static void warn_of_unreset_test(imp_job *job, const bt_node *node, const imp_node *test)
{
    if (test->may_last) {
        imp_warn(
            job,
            "its condition is started afresh each time, where %s left a stateful one as it had "
            "ended; if it only asks, name it in --conditions",
            node->type);
    }
}

static imp_node *if_then_else(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_node *test = bt_translate_child(bt, node, 0, BT_SKIP_FAILS);
    imp_node *then = bt_translate_child(bt, node, 1, skip);
    imp_node *otherwise = node->child_count > 2 ? bt_translate_child(bt, node, 2, skip) : NULL;
    if (!otherwise) {
        warn_of_unreset_test(job, node, test);
    }
    return imp_if_succeeds(job, test, then, otherwise);
}

static imp_node *on_every_step(imp_job *job, imp_node *first, imp_node *then)
{
    imp_list children = {0};
    imp_push(job, &children, first);
    imp_push(job, &children, then);
    return imp_reactive(job, true, &children);
}

static imp_node *while_do_else(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_node *test = bt_translate_child(bt, node, 0, BT_SKIP_FAILS);
    imp_node *then = bt_translate_child(bt, node, 1, skip);
    warn_of_unreset_test(job, node, test);
    if (node->child_count == 2) {
        return on_every_step(job, test, then);
    }
    imp_node *otherwise = bt_translate_child(bt, node, 2, skip);
    // A failed branch must not hand over to the other, even if it has changed the answer.
    imp_expr *question = then->may_write ? NULL : imp_as_expression(job, test, true);
    imp_var *held = question ? NULL : imp_local(job, "condition_held", BRM_BOOL);
    question = held ? imp_read(job, held) : question;
    imp_node *branches = IMP_NODE(job, "priority", imp_while(job, question, then, false),
                                  imp_while(job, imp_not(job, question), otherwise, false));
    return held ? on_every_step(job, imp_store_result(job, held, test), branches) : branches;
}

static imp_node *switch_on(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    size_t cases = (size_t)(node->type[strlen("Switch")] - '0');
    if (node->child_count != cases + 1) {
        imp_fail(job, "it needs one for each case, and one for the default",
                 "%s has %zu children, but takes %zu", node->type, node->child_count, cases + 1);
    }
    imp_expr *subject = bt_value(bt, imp_attribute_of(node->element, "variable"), "variable");
    imp_list children = bt_translate_children(bt, node, cases + 1, skip);
    imp_node *latch = NULL;
    if (imp_parent_of(job, "selector", &children)->may_write && subject->variable) {
        // A failed branch must not hand over to another, even if it has changed the variable.
        imp_var *chosen = imp_local(job, "chosen", BRM_NONE);
        latch = imp_set(job, chosen, subject);
        subject = imp_read(job, chosen);
    }
    imp_node *branches = imp_word(job, "priority");
    imp_expr *none_so_far = NULL;
    brm_name_table literals = {0};
    bool may_overlap = false;
    for (size_t i = 0; i < cases; i++) {
        const char *port = imp_format(job, "case_%zu", i + 1);
        const char *text = imp_attribute_of(node->element, port);
        imp_expr *value = text ? bt_value(bt, text, port) : NULL;
        imp_expr *matches = value ? imp_operator(job, "==", subject, value) : imp_bool(job, false);
        double number;
        if (value && !value->variable) {
            text = imp_constant(value, &number) ? imp_numeral(job, number, 15) : text;
            may_overlap |= imp_get(&literals, text) != NULL;
            imp_put(job, &literals, text, value);
        }
        may_overlap |= value && value->variable;
        imp_expr *guard = imp_join(job, "and", may_overlap ? none_so_far : NULL, matches);
        imp_add(job, branches, imp_while(job, guard, children.items[i], false));
        none_so_far = imp_join(job, "and", none_so_far, imp_not(job, matches));
    }
    imp_add(job, branches, imp_while(job, none_so_far, children.items[cases], false));
    return latch ? on_every_step(job, latch, branches) : branches;
}

static imp_node *try_catch(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    size_t tries = node->child_count - 1;
    if (bt_flag(bt, node, "catch_on_halt", false)) {
        imp_warn(job, "`catch_on_halt` is not carried over: clean up in each task's `stop`");
    }
    bt_watch watch = bt_watch_skips(bt, skip, true, node->core_can_skip ? tries : 0);
    imp_list children = bt_translate_children(bt, node, tries, watch.inner);
    imp_node *handler = bt_translate_child(bt, node, tries, BT_SKIP_FAILS);
    return bt_end_watch(bt, watch,
                        imp_after(job, imp_parent_of(job, "sequence", &children), NULL, handler));
}

const bt_builtin bt_controls[] = {
    {"Sequence AsyncSequence Fallback AsyncFallback FallbackStar", 1, BT_MANY, NULL,
     BT_WITH_ALL_CHILDREN, in_order},
    {"ReactiveSequence ReactiveFallback", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, reactive},
    {"SequenceWithMemory SequenceStar", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, with_memory},
    {"Parallel ParallelNode", 1, BT_MANY, NULL, BT_NEVER, parallel},
    {"ParallelAll", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, parallel_all},
    {"IfThenElse", 2, 3, NULL, BT_WITH_ANY_CHILD, if_then_else},
    {"WhileDoElse", 2, 3, NULL, BT_WITH_ANY_CHILD, while_do_else},
    {"Switch2 Switch3 Switch4 Switch5 Switch6", 1, BT_MANY, "variable", BT_WITH_ANY_CHILD,
     switch_on},
    {"TryCatch", 2, BT_MANY, NULL, BT_WITH_FIRST_CHILD, try_catch},
    {0},
};
