// The control nodes of Nav2, the ROS navigation stack.
#include "btcpp.h"

bool bri_bt_is_nav2_condition(const char *type)
{
    return bri_is_one_of(type, "AreErrorCodesPresent ArePosesNear DistanceTraveled "
                               "GlobalUpdatedGoal GoalReached GoalUpdated InitialPoseReceived "
                               "IsBatteryCharging IsBatteryLow IsGoalNearby IsPathValid IsStuck "
                               "IsWithinPathTrackingBounds PathExpiringTimer TimeExpired "
                               "TransformAvailable WouldAControllerRecoveryHelp "
                               "WouldAPlannerRecoveryHelp WouldARouteRecoveryHelp "
                               "WouldASmootherRecoveryHelp");
}

// Tries the first child. After each failure it runs the second, and if that succeeds tries again.
static bri_node *recovery(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    bri_expr *retries = bri_bt_number(bt, node, "number_of_retries", BRM_INT);
    retries = retries ? retries : bri_number(job, 1);
    bt_watch watch = bri_bt_watch_skips(bt, skip, true, node->core_can_skip);
    bri_node *attempt = bri_bt_translate_child(bt, node, 0, watch.inner);
    bri_node *remedy = bri_bt_translate_child(bt, node, 1, BT_SKIP_FAILS);
    if (bri_is(retries->text, "1") && attempt->decl && !attempt->children.count) {
        bri_node *again = BRI_NODE(job, "sequence", remedy, attempt);
        return bri_bt_end_watch(bt, watch, BRI_NODE(job, "selector", attempt, again));
    }
    bri_var *failures = bri_local(job, "failures", BRM_INT);
    bri_var *recoveries = bri_local(job, "recoveries", BRM_INT);
    double count;
    bri_node *may_retry = NULL;
    if (!bri_constant(retries, &count) || count >= 0) {
        may_retry = bri_check(job, bri_operator(job, "<=", bri_read(job, failures), retries));
    }
    bri_node *pass =
        BRI_NODE(job, "sequence", BRI_NODE(job, "invert", attempt), bri_increment(job, failures),
                 may_retry, remedy, bri_increment(job, recoveries));
    bri_expr *succeeded =
        bri_operator(job, "==", bri_read(job, failures), bri_read(job, recoveries));
    return bri_bt_end_watch(bt, watch,
                            BRI_NODE(job, "sequence", bri_set_number(job, failures, 0),
                                     bri_set_number(job, recoveries, 0),
                                     BRI_NODE(job, "until_failure", pass),
                                     bri_check(job, succeeded)));
}

static bool is_rate_limited(const bt_node *node)
{
    const bt_node *parent = node->parent;
    return node->builtin && bri_is(node->type, "RateController") && parent && parent->builtin &&
           bri_is(parent->type, "PipelineSequence");
}

static bri_node *pause_for_rate(bt_importer *bt, const bt_node *node)
{
    bri_job *job = bt->job;
    bri_expr *hertz = bri_bt_number(bt, node, "hz", BRM_FLOAT);
    double value = 1;
    bri_expr *period = hertz && !bri_constant(hertz, &value)
                           ? bri_operator(job, "/", bri_number(job, 1), hertz)
                           : bri_number(job, value > 0 ? 1 / value : 1e9);
    return bri_wait(job, bri_duration(job, period, BRM_SECOND));
}

// Each child starts once the one before has succeeded, and those before go on running again and
// again. The first failure ends it, and so does the last child's success.
static bri_node *pipeline(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    if (node->child_count == 1) {
        return BRI_NODE(job, "sequence", bri_bt_translate_child(bt, node, 0, skip));
    }
    if (node->core_can_skip) {
        bri_warn(job, "when all of its children are skipped, it ends in success");
    }
    bri_var *stage = bri_local(job, "stage", BRM_INT);
    bri_node *race = bri_word(job, "race");
    for (size_t i = 0; i < node->child_count; i++) {
        bri_node *child = bri_bt_translate_child(bt, node, i, BT_SKIP_SUCCEEDS);
        if (i + 1 < node->child_count) {
            bri_expr *reached = bri_function(job, "max", BRM_NONE, bri_read(job, stage),
                                             bri_number(job, (double)i + 1));
            const bt_node *original = bri_bt_child(node, i);
            bri_node *pause = is_rate_limited(original) ? pause_for_rate(bt, original) : NULL;
            child = BRI_NODE(job, "loop",
                             BRI_NODE(job, "sequence", child, bri_set(job, stage, reached), pause));
        }
        bri_node *turn = i ? bri_wait_until(job, bri_compare(job, stage, ">=", (double)i)) : NULL;
        bri_add(job, race, BRI_NODE(job, "sequence", turn, child));
    }
    return BRI_NODE(job, "sequence", bri_set_number(job, stage, 0), race);
}

// It always runs its child on entry, and only a pipeline ticks it again without resetting it.
static bri_node *rate_controller(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    const char *hertz = bri_bt_text(node, "hz");
    if (!is_rate_limited(node)) {
        bri_warn(bt->job,
                 "a RateController limits nothing outside a PipelineSequence, so its %s Hz is left "
                 "out; a `cooldown` would limit it",
                 hertz ? hertz : "1");
    }
    return bri_bt_translate_child(bt, node, 0, skip);
}

// Starts after the child that last succeeded, and goes on until one succeeds or all have failed.
static bri_node *round_robin(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    bri_job *job = bt->job;
    if (bt->tree->is_v4 && !bri_bt_text(node, "wrap_around")) {
        bri_warn(job, "it goes round to its first child again; newer Nav2 releases fail after the "
                      "last, which wrap_around=\"false\" imports");
    }
    if (node->core_can_skip) {
        bri_warn(job, "when all of its children are skipped, it ends in failure");
    }
    bool wraps = bri_bt_flag(bt, node, "wrap_around", true);
    bri_var *next = bri_bt_memory(bt, "next_in_turn", BRM_INT);
    bri_var *first = bri_local(job, "first", BRM_INT);
    bri_var *wrapped = wraps ? bri_local(job, "wrapped", BRM_BOOL) : NULL;
    bri_node *turns = bri_word(job, "selector");
    for (size_t i = 0; i < node->child_count; i++) {
        bri_node *child = bri_bt_translate_child(bt, node, i, BT_SKIP_FAILS);
        bri_expr *is_due = bri_compare(job, first, "<=", (double)i);
        if (i + 1 < node->child_count) {
            child = BRI_NODE(job, "sequence", child, bri_set_number(job, next, (double)i + 1));
        } else if (!wraps) {
            child = BRI_NODE(job, "force_failure", child);
        }
        is_due = wraps ? bri_operator(job, "!=", is_due, bri_read(job, wrapped)) : is_due;
        bri_add(job, turns, bri_if(job, is_due, child, NULL));
    }
    // Only a success moves the turn on: a halt or a failure starts it again from the first child.
    bri_node *body = BRI_NODE(job, "sequence", bri_set(job, first, bri_read(job, next)),
                              bri_set_number(job, next, 0));
    if (!wraps) {
        return bri_add(job, body, turns);
    }
    bri_add(job, turns, BRI_NODE(job, "force_failure", bri_set_bool(job, wrapped, true)));
    bri_expr *laps = bri_operator(job, "+", bri_number(job, 1), bri_compare(job, first, ">", 0));
    bri_add(job, body, bri_set_bool(job, wrapped, false));
    return bri_add(job, body,
                   bri_option(job, BRI_NODE(job, "until_success", turns), "tries", BRM_INT, laps));
}

static bri_node *nonblocking(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    bri_warn(bt->job, "a child that has succeeded is not run again while the others finish");
    bri_list children = bri_bt_translate_children(bt, node, node->child_count, BT_SKIP_SUCCEEDS);
    return bri_parent_of(bt->job, "parallel", &children);
}

const bt_builtin bri_bt_nav2_nodes[] = {
    {"RecoveryNode", 2, 2, NULL, BT_WITH_FIRST_CHILD, recovery},
    {"PipelineSequence", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, pipeline},
    {"RateController", 1, 1, NULL, BT_WITH_ANY_CHILD, rate_controller},
    {"RoundRobin", 1, BT_MANY, NULL, BT_WITH_ALL_CHILDREN, round_robin},
    {"NonblockingSequence", 1, BT_MANY, NULL, BT_NEVER, nonblocking},
    {0},
};
