// The nodes that go through a queue.
#include <string.h>

#include "btcpp.h"

static bri_var *queue_entry(bt_importer *bt, const bt_node *node)
{
    return bri_bt_named_entry(bt, bri_attribute_of(node->element, "queue"), "queue", BT_UPDATES);
}

static bri_var *output_of(bt_importer *bt, const bt_node *node, const char *port)
{
    const char *text = bri_bt_text(node, port);
    return text ? bri_bt_named_entry(bt, text, port, BT_UPDATES)
                : bri_local(bt->job, port, BRM_NONE);
}

// Fails if it is empty.
static bri_node *pop(bri_job *job, bri_var *queue, bri_var *item)
{
    bri_expr *first = bri_item(job, queue, bri_number(job, 0));
    bri_node *take = BRI_NODE(job, "sequence", bri_set(job, item, first),
                              bri_change_list(job, queue, "-", first));
    return bri_if(job, bri_has_items(job, queue), take, NULL);
}

// Passes over a queue that may change meanwhile. It succeeds on finding it empty.
static bri_node *drain(bri_job *job, bri_var *queue, bri_var *item, bri_node *child,
                       unsigned per_step)
{
    bri_var *has_item = bri_local(job, "has_item", BRM_BOOL);
    bri_node *pass = BRI_NODE(job, "sequence", bri_set(job, has_item, bri_has_items(job, queue)),
                              pop(job, queue, item), child);
    return BRI_NODE(job, "selector", bri_repeat(job, "loop", NULL, pass, per_step),
                    bri_check(job, bri_not(job, bri_read(job, has_item))));
}

static brm_type item_type(const bt_node *node)
{
    return bri_is(node->type, "LoopInt")      ? BRM_INT
           : bri_is(node->type, "LoopBool")   ? BRM_BOOL
           : bri_is(node->type, "LoopDouble") ? BRM_FLOAT
                                              : BRM_STRING;
}

// Only a SharedQueue is used up. Text and a vector are copied on entry.
static bool is_copied(bt_importer *bt, const char *key)
{
    const bt_uses *uses = bri_bt_uses_of(bt, key);
    return uses->texts.count || uses->is_vector;
}

static bri_node *loop_over_queue(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    bri_job *job = bt->job;
    const char *text = bri_attribute_of(node->element, "queue");
    const char *key = bri_bt_key_in(bt, text, "queue");
    brm_type type = bri_list_of(item_type(node));
    bri_var *entry = key ? bri_bt_entry(bt, key, is_copied(bt, key) ? BT_READS : BT_UPDATES) : NULL;
    bri_var *value = output_of(bt, node, "value");
    bri_must_hold(value, item_type(node));
    bri_node *end = bri_bt_end_with(bt, bri_bt_status(bt, node, "if_empty", "SUCCESS"), skip);
    end = bri_is(end->word, "success") ? NULL : end;
    bri_node *child = bri_bt_translate_child(bt, node, 0, BT_SKIP_SUCCEEDS);
    if (entry) {
        bri_must_hold(entry, type);
    }
    if (entry && !is_copied(bt, key)) {
        return BRI_NODE(job, "sequence", drain(job, entry, value, child, 0), end);
    }
    // The next item, or the end, comes on the tick after a pass.
    bri_node *pass = bri_paced(job, BRI_NODE(job, "sequence", child, bri_result(job, true)));
    bri_expr *items = entry ? bri_read(job, entry) : bri_literal(job, type, text);
    return BRI_NODE(job, "sequence", bri_for_each(job, value, items, pass), end);
}

static bri_node *consume_queue(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    bri_job *job = bt->job;
    bri_var *queue = queue_entry(bt, node);
    bri_var *item = output_of(bt, node, "popped_item");
    bri_node *child = bri_bt_translate_child(bt, node, 0, BT_SKIP_SUCCEEDS);
    if (child->may_last) {
        bri_warn(job, "any failure of its child ends it; ConsumeQueue went on after one that came "
                      "on a later tick");
    }
    return drain(job, queue, item, child, BRI_ALL_PASSES);
}

static bri_node *pop_from_queue(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    bri_var *queue = queue_entry(bt, node);
    return pop(bt->job, queue, output_of(bt, node, "popped_item"));
}

static bri_node *queue_size(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    bri_job *job = bt->job;
    bri_var *queue = queue_entry(bt, node);
    return bri_if(job, bri_has_items(job, queue),
                  bri_set(job, output_of(bt, node, "size"), bri_length(job, queue)), NULL);
}

const bt_builtin bri_bt_queue_nodes[] = {
    {"LoopInt LoopBool LoopDouble LoopString", 1, 1, "queue", BT_NEVER, loop_over_queue},
    {"ConsumeQueue", 1, 1, "queue", BT_NEVER, consume_queue},
    {"PopFromQueue", 0, 0, "queue", BT_NEVER, pop_from_queue},
    {"QueueSize", 0, 0, "queue", BT_NEVER, queue_size},
    {0},
};
