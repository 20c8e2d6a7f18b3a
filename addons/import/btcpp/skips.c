// Carries the SKIPPED result, which a brain lacks, up through the nodes. See bt_skip.
#include "btcpp.h"

bri_node *bri_bt_skipped(bt_importer *bt, bt_skip skip)
{
    if (!skip.counter) {
        return bri_result(bt->job, skip.succeeds);
    }
    bri_node *count = bri_increment(bt->job, skip.counter);
    return skip.succeeds ? count : BRI_NODE(bt->job, "force_failure", count);
}

static bool must_tell(bt_skip outer, bool natural)
{
    return outer.counter || outer.succeeds != natural;
}

static bt_watch start_watch(bt_importer *bt, bt_skip outer, bool natural, size_t needed)
{
    bri_var *counter = needed ? bri_local(bt->job, "skipped", BRM_INT) : NULL;
    return (bt_watch){outer, {natural, counter}, needed};
}

bt_watch bri_bt_watch_skips(bt_importer *bt, bt_skip outer, bool natural, size_t needed)
{
    return start_watch(bt, outer, natural, must_tell(outer, natural) ? needed : 0);
}

bt_watch bri_bt_watch_children(bt_importer *bt, const bt_node *node, bt_skip outer, bool natural)
{
    return bri_bt_watch_skips(bt, outer, natural, node->core_can_skip ? node->child_count : 0);
}

bri_node *bri_bt_end_watch(bt_importer *bt, bt_watch watch, bri_node *body)
{
    bri_job *job = bt->job;
    bri_var *counter = watch.inner.counter;
    bool natural = watch.inner.succeeds;
    if (!counter) {
        return body;
    }
    if (must_tell(watch.outer, natural)) {
        bri_node *verdict = bri_if(job, bri_compare(job, counter, "==", (double)watch.needed),
                                   bri_bt_skipped(bt, watch.outer), bri_result(job, natural));
        body = BRI_NODE(job, natural ? "sequence" : "selector", body, verdict);
    }
    return BRI_NODE(job, "sequence", bri_set_number(job, counter, 0), body);
}

bt_watch bri_bt_watch_ending(bt_importer *bt, bt_skip outer, bool can_skip)
{
    return start_watch(bt, outer, outer.succeeds, can_skip);
}

bri_node *bri_bt_after(bt_importer *bt, bt_watch watch, bri_node *body, bri_node *on_success,
                       bri_node *on_failure)
{
    bri_job *job = bt->job;
    bri_node **like_a_skip = watch.inner.succeeds ? &on_success : &on_failure;
    if (watch.inner.counter && *like_a_skip) {
        *like_a_skip = bri_if(job, bri_compare(job, watch.inner.counter, "==", 0), *like_a_skip,
                              bri_result(job, true));
    }
    return bri_bt_end_watch(bt, watch, bri_after(job, body, on_success, on_failure));
}
