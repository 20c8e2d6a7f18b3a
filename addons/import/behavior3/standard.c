// The nodes that come with Behavior3.
#include "behavior3.h"

#include <math.h>

// The editor's own titles, which say no more than the node does.
static bool has_stock_title(const b3_node *node)
{
    static const char *const titles[] = {"Repeat <maxLoop>x", "Max <maxTime>ms",
                                         "Limit <maxLoop> Activations", "Wait <milliseconds>ms"};
    for (size_t i = 0; i < BRI_COUNT(titles); i++) {
        if (bri_is(node->title, titles[i])) {
            return true;
        }
    }
    return bri_is_alike(node->title, node->type);
}

// NULL if it is absent, or not a number.
static bri_expr *number(b3_importer *b3, const b3_node *node, const char *name)
{
    bri_expr *value = bri_b3_property(b3, node->json, name);
    double amount;
    if (!value || value->variable) {
        return value;
    }
    if (bri_constant(value, &amount)) {
        return bri_number(b3->job, amount);
    }
    if (!bri_is(value->text, "Infinity")) {
        bri_warn(b3->job, "`%s` is not a number, so %s is left out", name, value->text);
    }
    return NULL;
}

static bri_node *composite(b3_importer *b3, const b3_node *node)
{
    bool is_sequence = bri_is_one_of(node->type, "Sequence MemSequence");
    if (!node->children.count) {
        bri_note(b3->job, bri_format(b3->job, "A %s with no children.", node->type));
        return bri_result(b3->job, is_sequence);
    }
    if (bri_starts_with(node->type, "Mem")) {
        return bri_parent_of(b3->job, is_sequence ? "sequence" : "selector", &node->children);
    }
    return bri_reactive_keeping_open(b3->job, is_sequence, &node->children);
}

static bri_node *limiter(b3_importer *b3, const b3_node *node)
{
    bri_job *job = b3->job;
    bri_expr *limit = number(b3, node, "maxLoop");
    bri_var *runs = bri_memory(job, "limited_runs", BRM_INT);
    bri_warn(job, "the limit holds for the agent's life, as Behavior3 documents; some of its "
                  "runtimes start the count again on each entry");
    bri_node *count = bri_increment(job, runs);
    bri_expr *has_room =
        bri_operator(job, "<", bri_read(job, runs), limit ? limit : bri_number(job, 1));
    return bri_if(job, has_room, bri_after(job, bri_b3_child(b3, node), count, count), NULL);
}

// Behavior3 waits until a time in whole milliseconds is exceeded, so even 0 takes a tick.
static bri_expr *until_exceeded(bri_job *job, bri_expr *milliseconds)
{
    double amount;
    return bri_duration(job,
                        bri_constant(milliseconds, &amount)
                            ? bri_number(job, floor(amount) + 1)
                            : bri_operator(job, "+", milliseconds, bri_number(job, 1)),
                        BRM_MILLISECOND);
}

static bri_node *max_time(b3_importer *b3, const b3_node *node)
{
    bri_job *job = b3->job;
    bri_expr *time = number(b3, node, "maxTime");
    if (!time || bri_is(time->text, "0")) {
        bri_warn(job, "MaxTime has no `maxTime`, so it never runs out");
        return BRI_NODE(job, "sequence", bri_b3_child(b3, node));
    }
    bri_warn(job,
             "MaxTime ticks its child once more when time has run out, and `timeout` does not");
    return bri_timeout(job, until_exceeded(job, time), bri_b3_child(b3, node));
}

static bri_node *wait_node(b3_importer *b3, const b3_node *node)
{
    static const char *const names[] = {"milliseconds", "time", "timer"};
    bri_job *job = b3->job;
    bri_expr *time = NULL;
    for (size_t i = 0; !time && i < BRI_COUNT(names); i++) {
        time = number(b3, node, names[i]);
        if (time && i > 0) {
            bri_warn(job, "Wait has `%s` for `milliseconds`; it is taken to be in milliseconds",
                     names[i]);
        }
    }
    return bri_wait(job, until_exceeded(job, time ? time : bri_number(job, 0)));
}

static bri_node *leaf(b3_importer *b3, const b3_node *node)
{
    if (bri_is(node->type, "Wait")) {
        return wait_node(b3, node);
    }
    if (bri_is(node->type, "Error")) {
        bri_warn(b3->job, "a brain has no ERROR result, so this fails, and a selector goes on");
    }
    return bri_is(node->type, "Runner") ? bri_word(b3->job, "idle")
                                        : bri_result(b3->job, bri_is(node->type, "Succeeder"));
}

static bri_node *translate(b3_importer *b3, const b3_node *node)
{
    bri_job *job = b3->job;
    const char *type = node->type;
    if (bri_is_one_of(type, "Sequence Priority MemSequence MemPriority")) {
        return composite(b3, node);
    }
    if (bri_is_one_of(type, "Wait Succeeder Failer Runner Error")) {
        return node->children.count ? NULL : leaf(b3, node);
    }
    if (bri_is_one_of(type, "Repeater RepeatUntilFailure RepeatUntilSuccess")) {
        bri_expr *count = number(b3, node, "maxLoop");
        bri_node *child = bri_b3_child(b3, node);
        const char *word = bri_is(type, "RepeatUntilFailure") ? "loop" : "until_success";
        return bri_is(type, "Repeater")
                   ? bri_repeat_keeping_result(job, count, child, BRI_ALL_PASSES)
                   : bri_repeat(job, word, count, child, BRI_ALL_PASSES);
    }
    if (bri_is(type, "Inverter")) {
        return BRI_NODE(job, "invert", bri_b3_child(b3, node));
    }
    if (bri_is(type, "MaxTime")) {
        return max_time(b3, node);
    }
    return bri_is(type, "Limiter") ? limiter(b3, node) : NULL;
}

bri_node *bri_b3_standard_node(b3_importer *b3, b3_node *node)
{
    bri_node *result = translate(b3, node);
    node->is_title_used = result && has_stock_title(node);
    return result;
}
