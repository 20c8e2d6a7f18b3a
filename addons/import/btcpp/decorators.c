// The built-in decorators.
#include "btcpp.h"

static bri_node *inverter(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    skip.succeeds = !skip.succeeds;
    return BRI_NODE(bt->job, "invert", bri_bt_translate_child(bt, node, 0, skip));
}

static bri_node *force(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bool succeeds = bri_is(node->type, "ForceSuccess");
    bt_watch watch = bri_bt_watch_children(bt, node, skip, succeeds);
    bri_node *child = bri_bt_translate_child(bt, node, 0, watch.inner);
    return bri_bt_end_watch(bt, watch,
                            BRI_NODE(bt->job, succeeds ? "force_success" : "force_failure", child));
}

static bri_node *repeat(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bool is_retry = !bri_is(node->type, "Repeat");
    bri_expr *count = bri_bt_number(bt, node, is_retry ? "num_attempts" : "num_cycles", BRM_INT);
    double value;
    if (count && bri_constant(count, &value) && value < -1) {
        count = bri_number(bt->job, 0);
    }
    if (node->core_can_skip) {
        bri_warn(bt->job, "after a skip of its child, the count starts again");
    }
    bt_watch watch = bri_bt_watch_children(bt, node, skip, is_retry);
    bri_node *child = bri_bt_translate_child(bt, node, 0, watch.inner);
    // Format 4 yields after a pass that took no time.
    unsigned per_step = bt->tree->is_v4 ? 1 : BRI_ALL_PASSES;
    return bri_bt_end_watch(
        bt, watch,
        bri_repeat(bt->job, is_retry ? "until_success" : "loop", count, child, per_step));
}

static bri_node *keep_running(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    return BRI_NODE(bt->job, "loop", bri_bt_translate_child(bt, node, 0, BT_SKIP_SUCCEEDS));
}

static void warn_of_skipped_timer(bt_importer *bt, const bt_node *node)
{
    if (node->core_can_skip) {
        bri_warn(bt->job, "after a skip of its child, the time starts again");
    }
}

static bri_node *timeout(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_expr *duration = bri_bt_milliseconds(bt, node, "msec");
    bri_node *child = bri_bt_translate_child(bt, node, 0, skip);
    if (bri_is(duration->text, "0s")) {
        bri_note(bt->job, "A Timeout of 0 never runs out.");
        return child;
    }
    if (duration->kind != BRI_VERBATIM) {
        bri_warn(bt->job, "a time of 0 here runs out at once, instead of never");
    }
    warn_of_skipped_timer(bt, node);
    return bri_timeout(bt->job, duration, child);
}

static bri_node *delay(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_node *wait = bri_wait(bt->job, bri_bt_milliseconds(bt, node, "delay_msec"));
    warn_of_skipped_timer(bt, node);
    return BRI_NODE(bt->job, "sequence", wait, bri_bt_translate_child(bt, node, 0, skip));
}

static bri_node *run_once(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_var *has_run = bri_bt_memory(bt, "has_run", BRM_BOOL);
    bri_node *on_failure = bri_set_bool(job, has_run, true);
    bri_node *on_success = on_failure;
    bri_node *afterwards = bri_bt_skipped(bt, skip);
    if (!bri_bt_flag(bt, node, "then_skip", true)) {
        bri_var *succeeded = bri_bt_memory(bt, "has_succeeded", BRM_BOOL);
        on_success = BRI_NODE(job, "sequence", on_failure, bri_set_bool(job, succeeded, true));
        afterwards = bri_check(job, bri_read(job, succeeded));
    }
    bt_watch watch = bri_bt_watch_ending(bt, skip, bri_bt_child(node, 0)->can_skip);
    bri_node *child = bri_bt_translate_child(bt, node, 0, watch.inner);
    return bri_if(job, bri_read(job, has_run), afterwards,
                  bri_bt_after(bt, watch, child, on_success, child->target ? NULL : on_failure));
}

static bri_node *precondition(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_list effects = {0};
    bri_expr *holds = bri_bt_condition(bt, bri_bt_text(node, "if"), &effects);
    const char *otherwise = bri_bt_status(bt, node, "else", "FAILURE");
    bri_node *child = bri_bt_translate_child(bt, node, 0, skip);
    if (!bri_is(otherwise, "RUNNING")) {
        bri_node *choice = bri_if(job, holds, child, bri_bt_end_with(bt, otherwise, skip));
        return bri_bt_with_effects(bt, &effects, choice);
    }
    bri_node *wait = bri_wait_until(job, holds);
    if (effects.count) {
        wait = BRI_NODE(job, "until_success",
                        bri_bt_with_effects(bt, &effects, bri_check(job, holds)));
    }
    return BRI_NODE(job, "sequence", wait, child);
}

static bri_node *blackboard_check(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_expr *values[2];
    for (int i = 0; i < 2; i++) {
        const char *port = i ? "value_B" : "value_A";
        const char *text = bri_attribute_of(node->element, port);
        values[i] = bri_bt_value(bt, text ? text : "", port);
        if (bri_is(node->type, "BlackboardCheckString") && !values[i]->variable) {
            values[i]->type = BRM_STRING;
        }
    }
    bri_expr *matches = bri_operator(job, "==", values[0], values[1]);
    const char *otherwise = bri_bt_status(bt, node, "return_on_mismatch", "FAILURE");
    bri_node *child = bri_bt_translate_child(bt, node, 0, skip);
    return bri_is(otherwise, "RUNNING")
               ? BRI_NODE(job, "reactive_sequence", bri_wait_until(job, matches), child)
               : bri_while(job, matches, child, bri_is(otherwise, "SUCCESS"));
}

static bri_node *when_updated(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_var *entry =
        bri_bt_named_entry(bt, bri_attribute_of(node->element, "entry"), "entry", BT_READS);
    bri_var *seen = bri_bt_memory(bt, bri_format(job, "%s_seen", entry->wanted), BRM_NONE);
    bri_warn(job, "only a change of value counts as an update, not a write of the same value");
    bri_expr *has_changed = bri_operator(job, "!=", bri_read(job, entry), bri_read(job, seen));
    bri_node *take = bri_set(job, seen, bri_read(job, entry));
    if (!node->child_count) {
        return bri_if(job, has_changed, take, NULL);
    }
    take = BRI_NODE(job, "sequence", take, bri_bt_translate_child(bt, node, 0, skip));
    return bri_is(node->type, "WaitValueUpdate")
               ? BRI_NODE(job, "sequence", bri_wait_until(job, has_changed), take)
               : bri_if(job, has_changed, take, bri_bt_skipped(bt, skip));
}

const bt_builtin bri_bt_decorators[] = {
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
