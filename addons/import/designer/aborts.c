// Conditional aborts. With Self, a composite's conditionals are asked again while its later
// children run. With Lower Priority, they are asked while the composite's later siblings run.
// Either way it is a change in the answer that aborts, so a branch that has failed is not tried
// again just because its conditional still holds.
#include "designer.h"

typedef struct branch {
    bri_node *node;
    bri_node *first_run; // of a conditional that is not instant; else NULL
    bool is_conditional; // and watched by its own composite
    // Succeeds when the branch should take over from a later one. NULL if it never does.
    bri_node *trigger;
    bool begins_with_trigger; // so that trying it does nothing unless that succeeds
    const char *label;
    bd_task *restarts; // its task, if what follows is aborted by starting again from here
} branch;

static const char *abort_type(const bd_task *task)
{
    const bri_json *field = bri_bd_field(task, "abortType");
    return field ? field->text : NULL;
}

bool bri_bd_aborts_self(const bd_task *task)
{
    return bri_is_one_of(abort_type(task), "Self Both 1 3");
}

static bool aborts_lower(const bd_task *task)
{
    return bri_is_one_of(abort_type(task), "LowerPriority Both 2 3");
}

bool bri_bd_has_abort(const bd_task *task)
{
    return bri_bd_aborts_self(task) || aborts_lower(task);
}

static const bd_task *child_of(const bd_task *task, size_t index)
{
    return task->children.items[index];
}

bool bri_bd_is_conditional(bd_importer *bd, const bd_task *task)
{
    if (bri_is_one_of(task->stock_type, "Inverter ReturnSuccess ReturnFailure")) {
        return task->children.count == 1 && bri_bd_is_conditional(bd, child_of(task, 0));
    }
    return !task->children.count && bri_bd_type_of(bd, task)->is_conditional;
}

// Whether it is a conditional, or a group of them that are all asked again.
static bool only_asks(bd_importer *bd, const bd_task *task)
{
    bool is_group = aborts_lower(task) && task->children.count;
    for (size_t i = 0; is_group && i < task->children.count; i++) {
        is_group = only_asks(bd, child_of(task, i));
    }
    return is_group || bri_bd_is_conditional(bd, task);
}

bool bri_bd_is_watched(bd_importer *bd, const bd_task *task)
{
    bool is_decorator = !abort_type(task) && task->children.count == 1;
    for (size_t i = 0; (is_decorator || aborts_lower(task)) && i < task->children.count; i++) {
        if (bri_bd_is_watched(bd, child_of(task, i))) {
            return true;
        }
    }
    return bri_bd_is_conditional(bd, task);
}

static bool needs_all(const bd_task *task)
{
    return bri_is_one_of(task->stock_type, "Sequence RandomSequence Parallel");
}

// Whether it has a group with actions after a conditional. No gate can say when that lets it in.
static bool has_late_conditional(bd_importer *bd, const bd_task *task)
{
    bool follows_gate = false;
    for (size_t i = 0; bri_bd_is_watched(bd, task) && i < task->children.count; i++) {
        const bd_task *child = child_of(task, i);
        if (bri_bd_is_watched(bd, child) &&
            ((follows_gate && needs_all(task) && !only_asks(bd, child)) ||
             has_late_conditional(bd, child))) {
            return true;
        }
        follows_gate |= bri_bd_is_watched(bd, child);
    }
    return false;
}

bri_node *bri_bd_asked_again(bri_job *job, bri_node *node)
{
    bri_expr *question = bri_as_expression(job, node, false);
    if (question) {
        return bri_check(job, question);
    }
    bri_node *copy = BRI_NEW(job, bri_node);
    *copy = *node;
    copy->notes = (bri_list){0};
    return copy;
}

// Just the conditionals by which a Lower Priority composite decides whether to act, combined as it
// combines them. `*is_prefix` is cleared unless they are its first children. NULL if it has none.
static bri_node *gate_of(bd_importer *bd, const bd_task *task, bool *is_prefix)
{
    bri_job *job = bd->job;
    if (bri_bd_is_conditional(bd, task)) {
        *is_prefix &= !bri_is(bri_member_text(task->json, "Instant"), "false");
        return bri_bd_asked_again(job, task->question);
    }
    if (!bri_bd_is_watched(bd, task)) {
        return NULL;
    }
    if (!abort_type(task)) {
        *is_prefix = false;
        bri_node *gate = gate_of(bd, child_of(task, 0), is_prefix);
        return gate && bri_is(task->stock_type, "Inverter") ? BRI_NODE(job, "invert", gate) : gate;
    }
    *is_prefix &= bri_is_one_of(task->stock_type, "Sequence Selector");
    bri_list gates = {0};
    for (size_t i = 0; i < task->children.count; i++) {
        const bd_task *child = child_of(task, i);
        bool is_leading = gates.count == i;
        bri_node *gate = gate_of(bd, child, is_prefix);
        if (gate) {
            *is_prefix &= is_leading && only_asks(bd, child);
            bri_push(job, &gates, gate);
        }
    }
    if (gates.count < 2) {
        return gates.count ? gates.items[0] : NULL;
    }
    return bri_parent_of(job, needs_all(task) ? "sequence" : "selector", &gates);
}

static branch make_branch(bd_importer *bd, const bd_task *parent, size_t index, bri_node *node)
{
    bd_task *task = parent->children.items[index];
    branch made = {node, .label = task->question->label, .restarts = task->has_ended ? task : NULL};
    if (index + 1 == parent->children.count || made.restarts) {
        return made;
    }
    if (bri_bd_is_conditional(bd, task)) {
        made.is_conditional = bri_bd_aborts_self(parent);
        if (made.is_conditional && node != task->node) {
            made.first_run = node;
            made.node = bri_bd_asked_again(bd->job, task->node);
        }
        return made;
    }
    bool is_sequence = bri_is(parent->stock_type, "Sequence");
    made.begins_with_trigger = !bri_is(task->stock_type, parent->stock_type);
    made.trigger = gate_of(bd, task, &made.begins_with_trigger);
    if (made.trigger && is_sequence) {
        made.trigger = BRI_NODE(bd->job, "invert", made.trigger);
    }
    return made;
}

// What follows is written for a selector, which goes on past a failure. A sequence is its mirror.
typedef struct composite {
    bd_importer *bd;
    bri_job *job;
    bool is_sequence;
} composite;

static bri_node *go_on_after(const composite *c, bri_node *node)
{
    return c->is_sequence ? node : BRI_NODE(c->job, "force_failure", node);
}

static bri_node *only_if(const composite *c, bri_node *test, bri_node *node)
{
    bri_job *job = c->job;
    bri_expr *question = bri_as_expression(job, test, true);
    if (question) {
        return bri_if(job, question, node, c->is_sequence ? bri_result(job, true) : NULL);
    }
    return c->is_sequence ? BRI_NODE(job, "selector", BRI_NODE(job, "invert", test), node)
                          : BRI_NODE(job, "sequence", test, node);
}

// Makes the branch fit to be tried on every step: it runs on the first, and then only when its
// trigger has newly succeeded. Adds to `resets` what must be cleared for a first try.
static bri_node *once_per_change(const composite *c, const branch *b, bri_list *resets)
{
    bri_job *job = c->job;
    const bri_node *trigger = b->trigger;
    // An event is a change in itself.
    if (b->is_conditional || (b->begins_with_trigger && bri_is(trigger->word, "on"))) {
        return b->node;
    }
    bri_var *tried =
        bri_local(job, b->label ? bri_format(job, "tried %s", b->label) : "tried", BRM_BOOL);
    bri_push(job, resets, bri_set_bool(job, tried, false));
    bri_node *test = bri_check(job, bri_not(job, bri_read(job, tried)));
    bri_node *mark = bri_store_result(job, tried, b->trigger);
    if (!b->begins_with_trigger) {
        bri_var *visited = bri_local(job, "visited", BRM_BOOL);
        bri_push(job, resets, bri_set_bool(job, visited, false));
        test = BRI_NODE(job, "selector", bri_check(job, bri_not(job, bri_read(job, visited))),
                        BRI_NODE(job, "sequence", test, b->trigger));
        mark = BRI_NODE(job, "sequence", bri_set_bool(job, visited, true), mark);
    }
    return BRI_NODE(job, c->is_sequence ? "sequence" : "selector", only_if(c, test, b->node),
                    go_on_after(c, mark));
}

static bool is_reactive(const branch *b)
{
    return b->is_conditional || b->trigger;
}

// The branches from `first` on. The last is never reactive.
static bri_node *build(const composite *c, const branch *branches, size_t first, size_t count,
                       unsigned depth)
{
    bri_job *job = c->job;
    bri_limit_depth(job, depth);
    bri_node *in_order = bri_word(job, c->is_sequence ? "sequence" : "selector");
    for (; first < count && !is_reactive(&branches[first]); first++) {
        if (branches[first].restarts) {
            bri_list watched = {0};
            bri_push(job, &watched, branches[first].restarts);
            bri_node *rest = BRI_NODE(job, in_order->word, branches[first].node,
                                      build(c, branches, first + 1, count, depth + 1));
            return bri_add(job, in_order, bri_bd_restart_on_change(c->bd, &watched, rest));
        }
        bri_add(job, in_order, branches[first].node);
    }
    if (first == count) {
        return depth && in_order->children.count == 1 ? in_order->children.items[0] : in_order;
    }
    bri_list run = {0};
    bri_list resets = {0};
    // What follows a branch with marks is nested, so that it starts afresh when that takes over.
    bri_add(job, in_order, branches[first].first_run);
    for (; !resets.count && is_reactive(&branches[first]) &&
           !(run.count && branches[first].first_run);
         first++) {
        bri_push(job, &run, once_per_change(c, &branches[first], &resets));
    }
    bri_push(job, &run, build(c, branches, first, count, depth + 1));
    bri_node *reactive;
    if (resets.count) {
        reactive = bri_parent_of(job, c->is_sequence ? "reactive_sequence" : "priority", &run);
        reactive = bri_add(job, bri_parent_of(job, "sequence", &resets), reactive);
    } else {
        // An abort stops the running task before the next starts.
        reactive =
            c->is_sequence ? bri_reactive(job, true, &run) : bri_parent_of(job, "priority", &run);
    }
    return in_order->children.count ? bri_add(job, in_order, reactive) : reactive;
}

// A custom task that follows the conditionals may be one more, and the asset does not say.
static void warn_of_doubtful_task(bd_importer *bd, const bd_task *task)
{
    size_t i = 0;
    while (i + 1 < task->children.count && bri_bd_is_conditional(bd, child_of(task, i))) {
        i++;
    }
    const bd_task *next = child_of(task, i);
    if (bri_bd_has_abort(task) && i + 1 < task->children.count && !next->stock_type &&
        !bri_bd_type_of(bd, next)->is_known && !next->children.count) {
        bri_warn(bd->job,
                 "`%s` is taken to be an action, so it is not asked again and aborts nothing; "
                 "--project or --conditions settles that",
                 bri_last_part(next->type));
    }
}

bri_node *bri_bd_in_order(bd_importer *bd, const bd_task *task)
{
    warn_of_doubtful_task(bd, task);
    for (size_t i = 0; i + 1 < task->children.count; i++) {
        if (has_late_conditional(bd, child_of(task, i))) {
            bri_bd_watch(bd, task->children.items[i]);
        }
    }
    bri_list nodes = bri_bd_translate_children(bd, task);
    branch *branches = bri_alloc(bd->job, nodes.count * sizeof *branches);
    for (size_t i = 0; i < nodes.count; i++) {
        branches[i] = make_branch(bd, task, i, nodes.items[i]);
    }
    // Unless it is asked again, a first conditional on an event is just what `on` does.
    bri_node *event = nodes.items[0];
    if (bri_is(task->stock_type, "Sequence") && nodes.count > 1 && !is_reactive(&branches[0]) &&
        bri_is(event->word, "on") && !event->label && !child_of(task, 0)->children.count) {
        bri_node *node = BRI_NODE(
            bd->job, "on", build(&(composite){bd, bd->job, true}, branches, 1, nodes.count, 0));
        node->decl = event->decl;
        bri_push_all(bd->job, &bd->job->notes, &event->notes);
        return node;
    }
    composite c = {bd, bd->job, bri_is(task->stock_type, "Sequence")};
    return build(&c, branches, 0, nodes.count, 0);
}
