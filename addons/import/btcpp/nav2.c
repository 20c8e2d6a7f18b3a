// The control nodes of Nav2, the ROS navigation stack.
#include "btcpp.h"

bool bt_is_nav2_condition(const char *type)
{
    return imp_is_one_of(type, "AreErrorCodesPresent ArePosesNear DistanceTraveled "
                               "GlobalUpdatedGoal GoalReached GoalUpdated InitialPoseReceived "
                               "IsBatteryCharging IsBatteryLow IsGoalNearby IsPathValid IsStuck "
                               "IsWithinPathTrackingBounds PathExpiringTimer TimeExpired "
                               "TransformAvailable WouldAControllerRecoveryHelp "
                               "WouldAPlannerRecoveryHelp WouldARouteRecoveryHelp "
                               "WouldASmootherRecoveryHelp");
}

// Tries the first child. After each failure it runs the second, and if that succeeds tries again.
static imp_node *recovery(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    imp_expr *retries = bt_number(bt, node, "number_of_retries", BRM_INT);
    retries = retries ? retries : imp_number(job, 1);
    bt_watch watch = bt_watch_skips(bt, skip, true, node->core_can_skip);
    imp_node *attempt = bt_translate_child(bt, node, 0, watch.inner);
    imp_node *remedy = bt_translate_child(bt, node, 1, BT_SKIP_FAILS);
    if (imp_is(retries->text, "1") && attempt->decl && !attempt->children.count) {
        imp_node *again = IMP_NODE(job, "sequence", remedy, attempt);
        return bt_end_watch(bt, watch, IMP_NODE(job, "selector", attempt, again));
    }
    imp_var *failures = imp_local(job, "failures", BRM_INT);
    imp_var *recoveries = imp_local(job, "recoveries", BRM_INT);
    double count;
    imp_node *may_retry = NULL;
    if (!imp_constant(retries, &count) || count >= 0) {
        may_retry = imp_check(job, imp_operator(job, "<=", imp_read(job, failures), retries));
    }
    imp_node *pass =
        IMP_NODE(job, "sequence", IMP_NODE(job, "invert", attempt), imp_increment(job, failures),
                 may_retry, remedy, imp_increment(job, recoveries));
    imp_expr *succeeded =
        imp_operator(job, "==", imp_read(job, failures), imp_read(job, recoveries));
    return bt_end_watch(bt, watch,
                        IMP_NODE(job, "sequence", imp_set_number(job, failures, 0),
                                 imp_set_number(job, recoveries, 0),
                                 IMP_NODE(job, "until_failure", pass), imp_check(job, succeeded)));
}

static bool is_rate_limited(const bt_node *node)
{
    const bt_node *parent = node->parent;
    return node->builtin && imp_is(node->type, "RateController") && parent && parent->builtin &&
           imp_is(parent->type, "PipelineSequence");
}

static imp_node *pause_for_rate(bt_importer *bt, const bt_node *node)
{
    imp_job *job = bt->job;
    imp_expr *hertz = bt_number(bt, node, "hz", BRM_FLOAT);
    double value = 1;
    imp_expr *period = hertz && !imp_constant(hertz, &value)
                           ? imp_operator(job, "/", imp_number(job, 1), hertz)
                           : imp_number(job, value > 0 ? 1 / value : 1e9);
    return imp_wait(job, imp_duration(job, period, BRM_SECOND));
}

// Each child starts once the one before has succeeded, and those before go on running again and
// again. The first failure ends it, and so does the last child's success.
static imp_node *pipeline(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    if (node->child_count == 1) {
        return IMP_NODE(job, "sequence", bt_translate_child(bt, node, 0, skip));
    }
    if (node->core_can_skip) {
        imp_warn(job, "when all of its children are skipped, it ends in success");
    }
    imp_var *stage = imp_local(job, "stage", BRM_INT);
    imp_node *race = imp_word(job, "race");
    for (size_t i = 0; i < node->child_count; i++) {
        imp_node *child = bt_translate_child(bt, node, i, BT_SKIP_SUCCEEDS);
        if (i + 1 < node->child_count) {
            imp_expr *reached = imp_function(job, "max", BRM_NONE, imp_read(job, stage),
                                             imp_number(job, (double)i + 1));
            const bt_node *original = bt_child(node, i);
            imp_node *pause = is_rate_limited(original) ? pause_for_rate(bt, original) : NULL;
            child = IMP_NODE(job, "loop",
                             IMP_NODE(job, "sequence", child, imp_set(job, stage, reached), pause));
        }
        imp_node *turn = i ? imp_wait_until(job, imp_compare(job, stage, ">=", (double)i)) : NULL;
        imp_add(job, race, IMP_NODE(job, "sequence", turn, child));
    }
    return IMP_NODE(job, "sequence", imp_set_number(job, stage, 0), race);
}

// It always runs its child on entry, and only a pipeline ticks it again without resetting it.
static imp_node *rate_controller(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    const char *hertz = bt_text(node, "hz");
    if (!is_rate_limited(node)) {
        imp_warn(bt->job,
                 "a RateController limits nothing outside a PipelineSequence, so its %s Hz is left "
                 "out; a `cooldown` would limit it",
                 hertz ? hertz : "1");
    }
    return bt_translate_child(bt, node, 0, skip);
}

// Starts after the child that last succeeded, and goes on until one succeeds or all have failed.
static imp_node *round_robin(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    imp_job *job = bt->job;
    if (bt->tree->is_v4 && !bt_text(node, "wrap_around")) {
        imp_warn(job, "it goes round to its first child again; newer Nav2 releases fail after the "
                      "last, which wrap_around=\"false\" imports");
    }
    if (node->core_can_skip) {
        imp_warn(job, "when all of its children are skipped, it ends in failure");
    }
    bool wraps = bt_flag(bt, node, "wrap_around", true);
    imp_var *next = bt_memory(bt, "next_in_turn", BRM_INT);
    imp_var *first = imp_local(job, "first", BRM_INT);
    imp_var *wrapped = wraps ? imp_local(job, "wrapped", BRM_BOOL) : NULL;
    imp_node *turns = imp_word(job, "selector");
    for (size_t i = 0; i < node->child_count; i++) {
        imp_node *child = bt_translate_child(bt, node, i, BT_SKIP_FAILS);
        imp_expr *is_due = imp_compare(job, first, "<=", (double)i);
        if (i + 1 < node->child_count) {
            child = IMP_NODE(job, "sequence", child, imp_set_number(job, next, (double)i + 1));
        } else if (!wraps) {
            child = IMP_NODE(job, "force_failure", child);
        }
        is_due = wraps ? imp_operator(job, "!=", is_due, imp_read(job, wrapped)) : is_due;
        imp_add(job, turns, imp_if(job, is_due, child, NULL));
    }
    // Only a success moves the turn on: a halt or a failure starts it again from the first child.
    imp_node *body = IMP_NODE(job, "sequence", imp_set(job, first, imp_read(job, next)),
                              imp_set_number(job, next, 0));
    if (!wraps) {
        return imp_add(job, body, turns);
    }
    imp_add(job, turns, IMP_NODE(job, "force_failure", imp_set_bool(job, wrapped, true)));
    imp_expr *laps = imp_operator(job, "+", imp_number(job, 1), imp_compare(job, first, ">", 0));
    imp_add(job, body, imp_set_bool(job, wrapped, false));
    return imp_add(job, body,
                   imp_option(job, IMP_NODE(job, "until_success", turns), "tries", BRM_INT, laps));
}

static imp_node *nonblocking(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    imp_warn(bt->job, "a child that has succeeded is not run again while the others finish");
    imp_list children = bt_translate_children(bt, node, node->child_count, BT_SKIP_SUCCEEDS);
    return imp_parent_of(bt->job, "parallel", &children);
}

const bt_builtin bt_nav2_nodes[] = {
    {"RecoveryNode", 2, 2, NULL, BT_WITH_FIRST_CHILD, recovery},
    {"PipelineSequence", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, pipeline},
    {"RateController", 1, 1, NULL, BT_WITH_ANY_CHILD, rate_controller},
    {"RoundRobin", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, round_robin},
    {"NonblockingSequence", 1, BT_MANY, NULL, BT_NEVER, nonblocking},
    {0},
};
