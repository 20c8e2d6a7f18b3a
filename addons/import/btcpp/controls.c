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
    bt_watch watch = bri_bt_watch_skips(bt, skip, is_sequence(node), 0);
    return node->child_count > 1 ? bri_bt_watch_children(bt, node, skip, is_sequence(node)) : watch;
}

static bri_list translate_all(bt_importer *bt, const bt_node *node, bt_watch watch)
{
    return bri_bt_translate_children(bt, node, node->child_count,
                                     node->child_count > 1 ? watch.inner : watch.outer);
}

// Runs the children from the one numbered `done`, and yields after each that took no time.
static bri_node *yielding(bt_importer *bt, const bt_node *node, const bri_list *children,
                          bri_var *done)
{
    bri_job *job = bt->job;
    bri_node *turn = bri_word(job, "selector");
    for (size_t i = 0; i < children->count; i++) {
        bri_add(job, turn,
                bri_if(job, bri_compare(job, done, "==", (double)i), children->items[i], NULL));
    }
    bri_node *next = bri_increment(job, done);
    bri_node *passes = is_sequence(node)
                           ? BRI_NODE(job, "loop", bri_after(job, turn, next, NULL))
                           : BRI_NODE(job, "until_success", bri_after(job, turn, NULL, next));
    bri_option(
        job, passes, is_sequence(node) ? "times" : "tries", BRM_INT,
        bri_operator(job, "-", bri_number(job, (double)children->count), bri_read(job, done)));
    return bri_option(job, passes, "per_step", BRM_INT, bri_number(job, 1));
}

static void warn_of_yielding_skips(bt_importer *bt, const bt_node *node)
{
    for (size_t i = 0; i + 1 < node->child_count; i++) {
        if (bri_bt_child(node, i)->can_skip) {
            bri_warn(bt->job, "after a skip of a child, the next waits for the next step");
            return;
        }
    }
}

static bri_node *in_order(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bt_watch watch = watch_all(bt, node, skip);
    bri_list children = translate_all(bt, node, watch);
    bri_node *body = bri_parent_of(job, is_sequence(node) ? "sequence" : "selector", &children);
    if (!bri_starts_with(node->type, "Async") || children.count == 1) {
        return bri_bt_end_watch(bt, watch, body);
    }
    warn_of_yielding_skips(bt, node);
    if (!body->may_last) {
        return bri_bt_end_watch(bt, watch, bri_paced(job, body));
    }
    bri_var *done = bri_local(job, "children_done", BRM_INT);
    return bri_bt_end_watch(bt, watch,
                            BRI_NODE(job, "sequence", bri_set_number(job, done, 0),
                                     yielding(bt, node, &children, done)));
}

static bri_node *reactive(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bt_watch watch = watch_all(bt, node, skip);
    bri_list children = {0};
    if (watch.inner.counter) {
        // Skips are counted afresh on each tick.
        bri_node *reset = bri_set_number(job, watch.inner.counter, 0);
        bri_push(job, &children, is_sequence(node) ? reset : BRI_NODE(job, "force_failure", reset));
    }
    bri_list translated = translate_all(bt, node, watch);
    bri_push_all(job, &children, &translated);
    return bri_bt_end_watch(bt, watch, bri_reactive(job, is_sequence(node), &children));
}

// Format 3's keeps its place through a failure, but not through a halt.
static bri_node *from_last_failure(bt_importer *bt, const bri_list *children)
{
    bri_job *job = bt->job;
    bri_var *failed_at = bri_bt_memory(bt, "failed_at", BRM_INT);
    bri_var *done = bri_local(job, "children_done", BRM_INT);
    bri_node *steps = bri_word(job, "sequence");
    for (size_t i = 0; i + 1 < children->count; i++) {
        bri_node *step = bri_after(job, children->items[i], bri_increment(job, done), NULL);
        bri_add(job, steps,
                bri_if(job, bri_compare(job, done, "==", (double)i), step, bri_result(job, true)));
    }
    bri_add(job, steps, children->items[children->count - 1]);
    return BRI_NODE(job, "sequence", bri_set(job, done, bri_read(job, failed_at)),
                    bri_set_number(job, failed_at, 0),
                    bri_after(job, steps, NULL, bri_set(job, failed_at, bri_read(job, done))));
}

// Format 4's keeps it through both.
static bri_node *with_memory(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    if (node->child_count == 1) {
        return in_order(bt, node, skip);
    }
    bt_watch watch = watch_all(bt, node, skip);
    bri_list children = translate_all(bt, node, watch);
    if (!bt->tree->is_v4) {
        return bri_bt_end_watch(bt, watch, from_last_failure(bt, &children));
    }
    warn_of_yielding_skips(bt, node);
    bri_var *done = bri_bt_memory(bt, "children_done", BRM_INT);
    return bri_bt_end_watch(
        bt, watch,
        bri_after(job, yielding(bt, node, &children, done), bri_set_number(job, done, 0), NULL));
}

// A negative count is taken from the number of children: -1 is all of them.
static bri_expr *threshold(bt_importer *bt, const bt_node *node, const char *const names[],
                           double otherwise)
{
    bri_expr *count = NULL;
    for (size_t i = 0; !count && names[i]; i++) {
        count = bri_bt_number(bt, node, names[i], BRM_INT);
    }
    double value = otherwise;
    double children = (double)node->child_count;
    if (count && !bri_constant(count, &value)) {
        bri_expr *is_negative = bri_operator(bt->job, "<", count, bri_number(bt->job, 0));
        bri_expr *from_end = bri_operator(bt->job, "+", count, bri_number(bt->job, children + 1));
        return bri_choice(bt->job, is_negative, from_end, count);
    }
    if (value > children) {
        bri_warn(bt->job,
                 "a count of %.0f is more than the number of children, and is taken as all", value);
    }
    return bri_number(bt->job, value < 0 ? fmax(children + value + 1, 0) : fmin(value, children));
}

static void warn_of_parallel_skips(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    for (size_t i = 0; i < node->child_count; i++) {
        if (bri_bt_child(node, i)->can_skip) {
            bri_warn(bt->job, "a skipped child of %s counts as a %s, and is not tried again",
                     node->type, skip.succeeds ? "success" : "failure");
            return;
        }
    }
}

// Counts the child's ending, and lasts until that count reaches `enough`.
static bri_node *count_ending(bri_job *job, bri_var *count, bri_expr *enough)
{
    bri_expr *is_enough = bri_operator(job, ">=", bri_read(job, count), enough);
    return BRI_NODE(job, "sequence", bri_increment(job, count), bri_wait_until(job, is_enough));
}

// For thresholds that `parallel(need:)` cannot state: a race to be the child that decides.
static bri_node *counted_race(bri_job *job, const bri_list *children, bri_expr *successes,
                              bri_expr *failures)
{
    bri_var *won = bri_local(job, "successes", BRM_INT);
    bri_var *lost = bri_local(job, "failures", BRM_INT);
    bri_node *on_success = count_ending(job, won, successes);
    bri_node *on_failure = count_ending(job, lost, failures);
    bri_node *race = bri_word(job, "race");
    for (size_t i = 0; i < children->count; i++) {
        bri_add(job, race, bri_after(job, children->items[i], on_success, on_failure));
    }
    return BRI_NODE(job, "sequence", bri_set_number(job, won, 0), bri_set_number(job, lost, 0),
                    race);
}

static bri_node *parallel(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    static const char *const success_ports[] = {"success_count", "success_threshold", "threshold",
                                                NULL};
    static const char *const failure_ports[] = {"failure_count", "failure_threshold", NULL};
    bri_job *job = bt->job;
    bri_expr *successes = threshold(bt, node, success_ports, -1);
    bri_expr *failures =
        threshold(bt, node, failure_ports, bri_bt_text(node, "threshold") ? -1 : 1);
    double all = (double)node->child_count;
    double need = all;
    double limit = 0;
    bool is_need_fixed = bri_constant(successes, &need);
    bool is_fixed = bri_constant(failures, &limit) && is_need_fixed;
    skip = (bt_skip){need == all, NULL};
    warn_of_parallel_skips(bt, node, skip);
    bri_list children = bri_bt_translate_children(bt, node, node->child_count, skip);

    double to_fail = fmin(limit, all - need + 1);
    if (!bt->tree->is_v4 &&
        (!is_fixed || (need > 1 && need < all) || (to_fail > 1 && to_fail < all))) {
        bri_warn(job,
                 "it ends as soon as a threshold is met; format 3 first ticks the children that "
                 "come before any which had already ended");
    }
    if (is_fixed && (need == 0 || limit == 0)) {
        bri_warn(job, "a count of 0 ends it after one tick of its first child; it is taken as 1");
        successes = bri_number(job, need = fmax(need, 1));
        failures = bri_number(job, limit = fmax(limit, 1));
    }
    if (!is_fixed) {
        bri_expr *too_many = bri_operator(job, "-", bri_number(job, all + 1), successes);
        failures = bri_function(job, "min", BRM_NONE, failures, too_many);
    } else if (limit > all - need) {
        bri_node *body =
            bri_parent_of(job, need == 1 && all > 1 ? "parallel_selector" : "parallel", &children);
        return need == 1 || need == all ? body : bri_option(job, body, "need", BRM_INT, successes);
    } else if (need == 1 && limit == 1) {
        return bri_parent_of(job, "race", &children);
    }
    return counted_race(job, &children, successes, failures);
}

static bri_node *parallel_all(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_expr *limit = threshold(bt, node, (const char *const[]){"max_failures", NULL}, 1);
    bt_watch watch = bri_bt_watch_children(bt, node, skip, true);
    bri_var *lost = bri_local(job, "failures", BRM_INT);
    warn_of_parallel_skips(bt, node, watch.inner);
    bri_node *all = bri_word(job, "parallel");
    for (size_t i = 0; i < node->child_count; i++) {
        bri_node *child = bri_bt_translate_child(bt, node, i, watch.inner);
        bri_add(job, all, BRI_NODE(job, "selector", child, bri_increment(job, lost)));
    }
    bri_node *verdict = bri_check(job, bri_operator(job, "<", bri_read(job, lost), limit));
    return bri_bt_end_watch(bt, watch,
                            BRI_NODE(job, "sequence", bri_set_number(job, lost, 0), all, verdict));
}

static void warn_of_unreset_test(bri_job *job, const bt_node *node, const bri_node *test)
{
    if (test->may_last) {
        bri_warn(
            job,
            "its condition is started afresh each time, where %s left a stateful one as it had "
            "ended; if it only asks, name it in --conditions",
            node->type);
    }
}

static bri_node *if_then_else(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_node *test = bri_bt_translate_child(bt, node, 0, BT_SKIP_FAILS);
    bri_node *then = bri_bt_translate_child(bt, node, 1, skip);
    bri_node *otherwise = node->child_count > 2 ? bri_bt_translate_child(bt, node, 2, skip) : NULL;
    if (!otherwise) {
        warn_of_unreset_test(job, node, test);
    }
    return bri_if_succeeds(job, test, then, otherwise);
}

static bri_node *on_every_step(bri_job *job, bri_node *first, bri_node *then)
{
    bri_list children = {0};
    bri_push(job, &children, first);
    bri_push(job, &children, then);
    return bri_reactive(job, true, &children);
}

static bri_node *while_do_else(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_node *test = bri_bt_translate_child(bt, node, 0, BT_SKIP_FAILS);
    bri_node *then = bri_bt_translate_child(bt, node, 1, skip);
    warn_of_unreset_test(job, node, test);
    if (node->child_count == 2) {
        return on_every_step(job, test, then);
    }
    bri_node *otherwise = bri_bt_translate_child(bt, node, 2, skip);
    // A failed branch must not hand over to the other, even if it has changed the answer.
    bri_expr *question = then->may_write ? NULL : bri_as_expression(job, test, true);
    bri_var *held = question ? NULL : bri_local(job, "condition_held", BRM_BOOL);
    question = held ? bri_read(job, held) : question;
    bri_node *branches = BRI_NODE(job, "priority", bri_while(job, question, then, false),
                                  bri_while(job, bri_not(job, question), otherwise, false));
    return held ? on_every_step(job, bri_store_result(job, held, test), branches) : branches;
}

static bri_node *switch_on(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    size_t cases = (size_t)(node->type[strlen("Switch")] - '0');
    if (node->child_count != cases + 1) {
        bri_fail(job, "it needs one for each case, and one for the default",
                 "%s has %zu children, but takes %zu", node->type, node->child_count, cases + 1);
    }
    bri_expr *subject = bri_bt_value(bt, bri_attribute_of(node->element, "variable"), "variable");
    bri_list children = bri_bt_translate_children(bt, node, cases + 1, skip);
    bri_node *latch = NULL;
    if (bri_parent_of(job, "selector", &children)->may_write && subject->variable) {
        // A failed branch must not hand over to another, even if it has changed the variable.
        bri_var *chosen = bri_local(job, "chosen", BRM_NONE);
        latch = bri_set(job, chosen, subject);
        subject = bri_read(job, chosen);
    }
    bri_node *branches = bri_word(job, "priority");
    bri_expr *none_so_far = NULL;
    brm_name_table literals = {0};
    bool may_overlap = false;
    for (size_t i = 0; i < cases; i++) {
        const char *port = bri_format(job, "case_%zu", i + 1);
        const char *text = bri_attribute_of(node->element, port);
        bri_expr *value = text ? bri_bt_value(bt, text, port) : NULL;
        bri_expr *matches = value ? bri_operator(job, "==", subject, value) : bri_bool(job, false);
        double number;
        if (value && !value->variable) {
            text = bri_constant(value, &number) ? bri_numeral(job, number, 15) : text;
            may_overlap |= bri_get(&literals, text) != NULL;
            bri_put(job, &literals, text, value);
        }
        may_overlap |= value && value->variable;
        bri_expr *guard = bri_join(job, "and", may_overlap ? none_so_far : NULL, matches);
        bri_add(job, branches, bri_while(job, guard, children.items[i], false));
        none_so_far = bri_join(job, "and", none_so_far, bri_not(job, matches));
    }
    bri_add(job, branches, bri_while(job, none_so_far, children.items[cases], false));
    return latch ? on_every_step(job, latch, branches) : branches;
}

static bri_node *try_catch(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    size_t tries = node->child_count - 1;
    if (bri_bt_flag(bt, node, "catch_on_halt", false)) {
        bri_warn(job, "`catch_on_halt` is not carried over: clean up in each task's `stop`");
    }
    bt_watch watch = bri_bt_watch_skips(bt, skip, true, node->core_can_skip ? tries : 0);
    bri_list children = bri_bt_translate_children(bt, node, tries, watch.inner);
    bri_node *handler = bri_bt_translate_child(bt, node, tries, BT_SKIP_FAILS);
    return bri_bt_end_watch(
        bt, watch, bri_after(job, bri_parent_of(job, "sequence", &children), NULL, handler));
}

const bt_builtin bri_bt_controls[] = {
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
