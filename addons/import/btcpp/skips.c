// Carries the SKIPPED result, which a brain lacks, up through the nodes. See bt_skip.
#include "btcpp.h"

imp_node *bt_skipped(bt_importer *bt, bt_skip skip)
{
    if (!skip.counter) {
        return imp_result(bt->job, skip.succeeds);
    }
    imp_node *count = imp_increment(bt->job, skip.counter);
    return skip.succeeds ? count : IMP_NODE(bt->job, "force_failure", count);
}

static bool must_tell(bt_skip outer, bool natural)
{
    return outer.counter || outer.succeeds != natural;
}

static bt_watch start_watch(bt_importer *bt, bt_skip outer, bool natural, size_t needed)
{
    imp_var *counter = needed ? imp_local(bt->job, "skipped", BRM_INT) : NULL;
    return (bt_watch){outer, {natural, counter}, needed};
}

bt_watch bt_watch_skips(bt_importer *bt, bt_skip outer, bool natural, size_t needed)
{
    return start_watch(bt, outer, natural, must_tell(outer, natural) ? needed : 0);
}

bt_watch bt_watch_children(bt_importer *bt, const bt_node *node, bt_skip outer, bool natural)
{
    return bt_watch_skips(bt, outer, natural, node->core_can_skip ? node->child_count : 0);
}

imp_node *bt_end_watch(bt_importer *bt, bt_watch watch, imp_node *body)
{
    imp_job *job = bt->job;
    imp_var *counter = watch.inner.counter;
    bool natural = watch.inner.succeeds;
    if (!counter) {
        return body;
    }
    if (must_tell(watch.outer, natural)) {
        imp_node *verdict = imp_if(job, imp_compare(job, counter, "==", (double)watch.needed),
                                   bt_skipped(bt, watch.outer), imp_result(job, natural));
        body = IMP_NODE(job, natural ? "sequence" : "selector", body, verdict);
    }
    return IMP_NODE(job, "sequence", imp_set_number(job, counter, 0), body);
}

bt_watch bt_watch_ending(bt_importer *bt, bt_skip outer, bool can_skip)
{
    return start_watch(bt, outer, outer.succeeds, can_skip);
}

imp_node *bt_after(bt_importer *bt, bt_watch watch, imp_node *body, imp_node *on_success,
                   imp_node *on_failure)
{
    imp_job *job = bt->job;
    imp_node **like_a_skip = watch.inner.succeeds ? &on_success : &on_failure;
    if (watch.inner.counter && *like_a_skip) {
        *like_a_skip = imp_if(job, imp_compare(job, watch.inner.counter, "==", 0), *like_a_skip,
                              imp_result(job, true));
    }
    return bt_end_watch(bt, watch, imp_after(job, body, on_success, on_failure));
}
