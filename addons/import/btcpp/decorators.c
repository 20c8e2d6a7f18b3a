// The built-in decorators.
#include "btcpp.h"

static imp_node *inverter(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    skip.succeeds = !skip.succeeds;
    return IMP_NODE(bt->job, "invert", bt_translate_child(bt, node, 0, skip));
}

static imp_node *force(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bool succeeds = imp_is(node->type, "ForceSuccess");
    bt_watch watch = bt_watch_children(bt, node, skip, succeeds);
    imp_node *child = bt_translate_child(bt, node, 0, watch.inner);
    return bt_end_watch(bt, watch,
                        IMP_NODE(bt->job, succeeds ? "force_success" : "force_failure", child));
}

static imp_node *repeat(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bool is_retry = !imp_is(node->type, "Repeat");
    imp_expr *count = bt_number(bt, node, is_retry ? "num_attempts" : "num_cycles", BRM_INT);
    double value;
    if (count && imp_constant(count, &value) && value < -1) {
        count = imp_number(bt->job, 0);
    }
    if (node->core_can_skip) {
        imp_warn(bt->job, "after a skip of its child, the count starts again");
    }
    bt_watch watch = bt_watch_children(bt, node, skip, is_retry);
    imp_node *child = bt_translate_child(bt, node, 0, watch.inner);
    // Format 4 yields after a pass that took no time.
    unsigned per_step = bt->tree->is_v4 ? 1 : IMP_ALL_PASSES;
    return bt_end_watch(
        bt, watch,
        imp_repeat(bt->job, is_retry ? "until_success" : "loop", count, child, per_step));
}

static imp_node *keep_running(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return IMP_NODE(bt->job, "loop", bt_translate_child(bt, node, 0, BT_SKIP_SUCCEEDS));
}

static void warn_of_skipped_timer(bt_importer *bt, const bt_node *node)
{
    if (node->core_can_skip) {
        imp_warn(bt->job, "after a skip of its child, the time starts again");
    }
}

static imp_node *timeout(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_expr *duration = bt_milliseconds(bt, node, "msec");
    imp_node *child = bt_translate_child(bt, node, 0, skip);
    if (imp_is(duration->text, "0s")) {
        imp_note(bt->job, "A Timeout of 0 never runs out.");
        return child;
    }
    if (duration->kind != IMP_VERBATIM) {
        imp_warn(bt->job, "a time of 0 here runs out at once, instead of never");
    }
    warn_of_skipped_timer(bt, node);
    return imp_timeout(bt->job, duration, child);
}

static imp_node *delay(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_node *wait = imp_wait(bt->job, bt_milliseconds(bt, node, "delay_msec"));
    warn_of_skipped_timer(bt, node);
    return IMP_NODE(bt->job, "sequence", wait, bt_translate_child(bt, node, 0, skip));
}

static imp_node *run_once(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_var *has_run = bt_memory(bt, "has_run", BRM_BOOL);
    imp_node *on_failure = imp_set_bool(job, has_run, true);
    imp_node *on_success = on_failure;
    imp_node *afterwards = bt_skipped(bt, skip);
    if (!bt_flag(bt, node, "then_skip", true)) {
        imp_var *succeeded = bt_memory(bt, "has_succeeded", BRM_BOOL);
        on_success = IMP_NODE(job, "sequence", on_failure, imp_set_bool(job, succeeded, true));
        afterwards = imp_check(job, imp_read(job, succeeded));
    }
    bt_watch watch = bt_watch_ending(bt, skip, bt_child(node, 0)->can_skip);
    imp_node *child = bt_translate_child(bt, node, 0, watch.inner);
    return imp_if(job, imp_read(job, has_run), afterwards,
                  bt_after(bt, watch, child, on_success, child->target ? NULL : on_failure));
}

static imp_node *precondition(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_list effects = {0};
    imp_expr *holds = bt_condition(bt, bt_text(node, "if"), &effects);
    const char *otherwise = bt_status(bt, node, "else", "FAILURE");
    imp_node *child = bt_translate_child(bt, node, 0, skip);
    if (!imp_is(otherwise, "RUNNING")) {
        imp_node *choice = imp_if(job, holds, child, bt_end_with(bt, otherwise, skip));
        return bt_with_effects(bt, &effects, choice);
    }
    imp_node *wait = imp_wait_until(job, holds);
    if (effects.count) {
        wait = IMP_NODE(job, "until_success", bt_with_effects(bt, &effects, imp_check(job, holds)));
    }
    return IMP_NODE(job, "sequence", wait, child);
}

static imp_node *blackboard_check(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_expr *values[2];
    for (int i = 0; i < 2; i++) {
        const char *port = i ? "value_B" : "value_A";
        const char *text = imp_attribute_of(node->element, port);
        values[i] = bt_value(bt, text ? text : "", port);
        if (imp_is(node->type, "BlackboardCheckString") && !values[i]->variable) {
            values[i]->type = BRM_STRING;
        }
    }
    imp_expr *matches = imp_operator(job, "==", values[0], values[1]);
    const char *otherwise = bt_status(bt, node, "return_on_mismatch", "FAILURE");
    imp_node *child = bt_translate_child(bt, node, 0, skip);
    return imp_is(otherwise, "RUNNING")
               ? IMP_NODE(job, "reactive_sequence", imp_wait_until(job, matches), child)
               : imp_while(job, matches, child, imp_is(otherwise, "SUCCESS"));
}

static imp_node *when_updated(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_var *entry =
        bt_named_entry(bt, imp_attribute_of(node->element, "entry"), "entry", BT_READS);
    imp_var *seen = bt_memory(bt, imp_format(job, "%s_seen", entry->wanted), BRM_NONE);
    imp_warn(job, "only a change of value counts as an update, not a write of the same value");
    imp_expr *has_changed = imp_operator(job, "!=", imp_read(job, entry), imp_read(job, seen));
    imp_node *take = imp_set(job, seen, imp_read(job, entry));
    if (!node->child_count) {
        return imp_if(job, has_changed, take, NULL);
    }
    take = IMP_NODE(job, "sequence", take, bt_translate_child(bt, node, 0, skip));
    return imp_is(node->type, "WaitValueUpdate")
               ? IMP_NODE(job, "sequence", imp_wait_until(job, has_changed), take)
               : imp_if(job, has_changed, take, bt_skipped(bt, skip));
}

const bt_builtin bt_decorators[] = {
    {"Inverter", 1, 1, NULL, BT_WITH_ANY_CHILD, inverter},
    {"ForceSuccess ForceFailure", 1, 1, NULL, BT_WITH_ANY_CHILD, force},
    {"Repeat", 1, 1, "num_cycles", BT_WITH_ANY_CHILD, repeat},
    {"RetryUntilSuccessful RetryUntilSuccesful", 1, 1, "num_attempts", BT_WITH_ANY_CHILD, repeat},
    {"KeepRunningUntilFailure", 1, 1, NULL, BT_NEVER, keep_running},
    {"Timeout", 1, 1, "msec", BT_WITH_ANY_CHILD, timeout},
    {"Delay", 1, 1, "delay_msec", BT_WITH_ANY_CHILD, delay},
    {"RunOnce", 1, 1, NULL, BT_BY_ITSELF, run_once},
    {"Precondition", 1, 1, "if", BT_WITH_ANY_CHILD, precondition},
    {"BlackboardCheckInt BlackboardCheckDouble BlackboardCheckString BlackboardCheckBool", 1, 1,
     "value_A", BT_WITH_ANY_CHILD, blackboard_check},
    {"SkipUnlessUpdated", 1, 1, "entry", BT_BY_ITSELF, when_updated},
    {"WaitValueUpdate", 1, 1, "entry", BT_WITH_ANY_CHILD, when_updated},
    {"WasEntryUpdated", 0, 0, "entry", BT_NEVER, when_updated},
    {0},
};
