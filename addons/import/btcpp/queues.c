// The nodes that go through a queue.
#include <string.h>

#include "btcpp.h"

static imp_var *queue_entry(bt_importer *bt, const bt_node *node)
{
    return bt_named_entry(bt, imp_attribute_of(node->element, "queue"), "queue", BT_UPDATES);
}

static imp_var *output_of(bt_importer *bt, const bt_node *node, const char *port)
{
    const char *text = bt_text(node, port);
    return text ? bt_named_entry(bt, text, port, BT_UPDATES) : imp_local(bt->job, port, BRM_NONE);
}

// Fails if it is empty.
static imp_node *pop(imp_job *job, imp_var *queue, imp_var *item)
{
    imp_expr *first = imp_item(job, queue, imp_number(job, 0));
    imp_node *take = IMP_NODE(job, "sequence", imp_set(job, item, first),
                              imp_change_list(job, queue, "-", first));
    return imp_if(job, imp_has_items(job, queue), take, NULL);
}

// Passes over a queue that may change meanwhile. It succeeds on finding it empty.
static imp_node *drain(imp_job *job, imp_var *queue, imp_var *item, imp_node *child,
                       unsigned per_step)
{
    imp_var *has_item = imp_local(job, "has_item", BRM_BOOL);
    imp_node *pass = IMP_NODE(job, "sequence", imp_set(job, has_item, imp_has_items(job, queue)),
                              pop(job, queue, item), child);
    return IMP_NODE(job, "selector", imp_repeat(job, "loop", NULL, pass, per_step),
                    imp_check(job, imp_not(job, imp_read(job, has_item))));
}

static brm_type item_type(const bt_node *node)
{
    return imp_is(node->type, "LoopInt")      ? BRM_INT
           : imp_is(node->type, "LoopBool")   ? BRM_BOOL
           : imp_is(node->type, "LoopDouble") ? BRM_FLOAT
                                              : BRM_STRING;
}

// Only a SharedQueue is used up. Text and a vector are copied on entry.
static bool is_copied(bt_importer *bt, const char *key)
{
    const bt_uses *uses = bt_uses_of(bt, key);
    return uses->texts.count || uses->is_vector;
}

static imp_node *loop_over_queue(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    imp_job *job = bt->job;
    const char *text = imp_attribute_of(node->element, "queue");
    const char *key = bt_key_in(bt, text, "queue");
    brm_type type = imp_list_of(item_type(node));
    imp_var *entry = key ? bt_entry(bt, key, is_copied(bt, key) ? BT_READS : BT_UPDATES) : NULL;
    imp_var *value = output_of(bt, node, "value");
    imp_must_hold(value, item_type(node));
    imp_node *end = bt_end_with(bt, bt_status(bt, node, "if_empty", "SUCCESS"), skip);
    end = imp_is(end->word, "success") ? NULL : end;
    imp_node *child = bt_translate_child(bt, node, 0, BT_SKIP_SUCCEEDS);
    if (entry) {
        imp_must_hold(entry, type);
    }
    if (entry && !is_copied(bt, key)) {
        return IMP_NODE(job, "sequence", drain(job, entry, value, child, 0), end);
    }
    // The next item, or the end, comes on the tick after a pass.
    imp_node *pass = imp_paced(job, IMP_NODE(job, "sequence", child, imp_result(job, true)));
    imp_expr *items = entry ? imp_read(job, entry) : imp_literal(job, type, text);
    return IMP_NODE(job, "sequence", imp_for_each(job, value, items, pass), end);
}

static imp_node *consume_queue(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    imp_job *job = bt->job;
    imp_var *queue = queue_entry(bt, node);
    imp_var *item = output_of(bt, node, "popped_item");
    imp_node *child = bt_translate_child(bt, node, 0, BT_SKIP_SUCCEEDS);
    if (child->may_last) {
        imp_warn(job, "any failure of its child ends it; ConsumeQueue went on after one that came "
                      "on a later tick");
    }
    return drain(job, queue, item, child, IMP_ALL_PASSES);
}

static imp_node *pop_from_queue(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    imp_var *queue = queue_entry(bt, node);
    return pop(bt->job, queue, output_of(bt, node, "popped_item"));
}

static imp_node *queue_size(bt_importer *bt, const bt_node *node, bt_skip skip)
{
    (void)skip;
    imp_job *job = bt->job;
    imp_var *queue = queue_entry(bt, node);
    return imp_if(job, imp_has_items(job, queue),
                  imp_set(job, output_of(bt, node, "size"), imp_length(job, queue)), NULL);
}

const bt_builtin bt_queue_nodes[] = {
    {"LoopInt LoopBool LoopDouble LoopString", 1, 1, "queue", BT_NEVER, loop_over_queue},
    {"ConsumeQueue", 1, 1, "queue", BT_NEVER, consume_queue},
    {"PopFromQueue", 0, 0, "queue", BT_NEVER, pop_from_queue},
    {"QueueSize", 0, 0, "queue", BT_NEVER, queue_size},
    {0},
};
