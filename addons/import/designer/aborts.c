// Conditional aborts. With Self, a composite's conditionals are asked again while its later
// children run. With Lower Priority, they are asked while the composite's later siblings run.
// Either way it is a change in the answer that aborts, so a branch that has failed is not tried
// again just because its conditional still holds.
#include "designer.h"

typedef struct branch {
    imp_node *node;
    imp_node *first_run; // of a conditional that is not instant; else NULL
    bool is_conditional; // and watched by its own composite
    // Succeeds when the branch should take over from a later one. NULL if it never does.
    imp_node *trigger;
    bool begins_with_trigger; // so that trying it does nothing unless that succeeds
    const char *label;
    bd_task *restarts; // its task, if what follows is aborted by starting again from here
} branch;

static const char *abort_type(const bd_task *task)
{
    const imp_json *field = bd_field(task, "abortType");
    return field ? field->text : NULL;
}

bool bd_aborts_self(const bd_task *task)
{
    return imp_is_one_of(abort_type(task), "Self Both 1 3");
}

static bool aborts_lower(const bd_task *task)
{
    return imp_is_one_of(abort_type(task), "LowerPriority Both 2 3");
}

bool bd_has_abort(const bd_task *task)
{
    return bd_aborts_self(task) || aborts_lower(task);
}

static const bd_task *child_of(const bd_task *task, size_t index)
{
    return task->children.items[index];
}

bool bd_is_conditional(bd_importer *bd, const bd_task *task)
{
    if (imp_is_one_of(task->stock_type, "Inverter ReturnSuccess ReturnFailure")) {
        return task->children.count == 1 && bd_is_conditional(bd, child_of(task, 0));
    }
    return !task->children.count && bd_type_of(bd, task)->is_conditional;
}

// Whether it is a conditional, or a group of them that are all asked again.
static bool only_asks(bd_importer *bd, const bd_task *task)
{
    bool is_group = aborts_lower(task) && task->children.count;
    for (size_t i = 0; is_group && i < task->children.count; i++) {
        is_group = only_asks(bd, child_of(task, i));
    }
    return is_group || bd_is_conditional(bd, task);
}

bool bd_is_watched(bd_importer *bd, const bd_task *task)
{
    bool is_decorator = !abort_type(task) && task->children.count == 1;
    for (size_t i = 0; (is_decorator || aborts_lower(task)) && i < task->children.count; i++) {
        if (bd_is_watched(bd, child_of(task, i))) {
            return true;
        }
    }
    return bd_is_conditional(bd, task);
}

static bool needs_all(const bd_task *task)
{
    return imp_is_one_of(task->stock_type, "Sequence RandomSequence Parallel");
}

// Whether it has a group with actions after a conditional. No gate can say when that lets it in.
static bool has_late_conditional(bd_importer *bd, const bd_task *task)
{
    bool follows_gate = false;
    for (size_t i = 0; bd_is_watched(bd, task) && i < task->children.count; i++) {
        const bd_task *child = child_of(task, i);
        if (bd_is_watched(bd, child) &&
            ((follows_gate && needs_all(task) && !only_asks(bd, child)) ||
             has_late_conditional(bd, child))) {
            return true;
        }
        follows_gate |= bd_is_watched(bd, child);
    }
    return false;
}

imp_node *bd_asked_again(imp_job *job, imp_node *node)
{
    imp_expr *question = imp_as_expression(job, node, false);
    if (question) {
        return imp_check(job, question);
    }
    imp_node *copy = IMP_NEW(job, imp_node);
    *copy = *node;
    copy->notes = (imp_list){0};
    return copy;
}

// Just the conditionals by which a Lower Priority composite decides whether to act, combined as it
// combines them. `*is_prefix` is cleared unless they are its first children. NULL if it has none.
static imp_node *gate_of(bd_importer *bd, const bd_task *task, bool *is_prefix)
{
    imp_job *job = bd->job;
    if (bd_is_conditional(bd, task)) {
        *is_prefix &= !imp_is(imp_member_text(task->json, "Instant"), "false");
        return bd_asked_again(job, task->question);
    }
    if (!bd_is_watched(bd, task)) {
        return NULL;
    }
    if (!abort_type(task)) {
        *is_prefix = false;
        imp_node *gate = gate_of(bd, child_of(task, 0), is_prefix);
        return gate && imp_is(task->stock_type, "Inverter") ? IMP_NODE(job, "invert", gate) : gate;
    }
    *is_prefix &= imp_is_one_of(task->stock_type, "Sequence Selector");
    imp_list gates = {0};
    for (size_t i = 0; i < task->children.count; i++) {
        const bd_task *child = child_of(task, i);
        bool is_leading = gates.count == i;
        imp_node *gate = gate_of(bd, child, is_prefix);
        if (gate) {
            *is_prefix &= is_leading && only_asks(bd, child);
            imp_push(job, &gates, gate);
        }
    }
    if (gates.count < 2) {
        return gates.count ? gates.items[0] : NULL;
    }
    return imp_parent_of(job, needs_all(task) ? "sequence" : "selector", &gates);
}

static branch make_branch(bd_importer *bd, const bd_task *parent, size_t index, imp_node *node)
{
    bd_task *task = parent->children.items[index];
    branch made = {node, .label = task->question->label, .restarts = task->has_ended ? task : NULL};
    if (index + 1 == parent->children.count || made.restarts) {
        return made;
    }
    if (bd_is_conditional(bd, task)) {
        made.is_conditional = bd_aborts_self(parent);
        if (made.is_conditional && node != task->node) {
            made.first_run = node;
            made.node = bd_asked_again(bd->job, task->node);
        }
        return made;
    }
    bool is_sequence = imp_is(parent->stock_type, "Sequence");
    made.begins_with_trigger = !imp_is(task->stock_type, parent->stock_type);
    made.trigger = gate_of(bd, task, &made.begins_with_trigger);
    if (made.trigger && is_sequence) {
        made.trigger = IMP_NODE(bd->job, "invert", made.trigger);
    }
    return made;
}

// What follows is written for a selector, which goes on past a failure. A sequence is its mirror.
typedef struct composite {
    bd_importer *bd;
    imp_job *job;
    bool is_sequence;
} composite;

static imp_node *go_on_after(const composite *c, imp_node *node)
{
    return c->is_sequence ? node : IMP_NODE(c->job, "force_failure", node);
}

static imp_node *only_if(const composite *c, imp_node *test, imp_node *node)
{
    imp_job *job = c->job;
    imp_expr *question = imp_as_expression(job, test, true);
    if (question) {
        return imp_if(job, question, node, c->is_sequence ? imp_result(job, true) : NULL);
    }
    return c->is_sequence ? IMP_NODE(job, "selector", IMP_NODE(job, "invert", test), node)
                          : IMP_NODE(job, "sequence", test, node);
}

// Makes the branch fit to be tried on every step: it runs on the first, and then only when its
// trigger has newly succeeded. Adds to `resets` what must be cleared for a first try.
static imp_node *once_per_change(const composite *c, const branch *b, imp_list *resets)
{
    imp_job *job = c->job;
    const imp_node *trigger = b->trigger;
    // An event is a change in itself.
    if (b->is_conditional || (b->begins_with_trigger && imp_is(trigger->word, "on"))) {
        return b->node;
    }
    imp_var *tried =
        imp_local(job, b->label ? imp_format(job, "tried %s", b->label) : "tried", BRM_BOOL);
    imp_push(job, resets, imp_set_bool(job, tried, false));
    imp_node *test = imp_check(job, imp_not(job, imp_read(job, tried)));
    imp_node *mark = imp_store_result(job, tried, b->trigger);
    if (!b->begins_with_trigger) {
        imp_var *visited = imp_local(job, "visited", BRM_BOOL);
        imp_push(job, resets, imp_set_bool(job, visited, false));
        test = IMP_NODE(job, "selector", imp_check(job, imp_not(job, imp_read(job, visited))),
                        IMP_NODE(job, "sequence", test, b->trigger));
        mark = IMP_NODE(job, "sequence", imp_set_bool(job, visited, true), mark);
    }
    return IMP_NODE(job, c->is_sequence ? "sequence" : "selector", only_if(c, test, b->node),
                    go_on_after(c, mark));
}

static bool is_reactive(const branch *b)
{
    return b->is_conditional || b->trigger;
}

// The branches from `first` on. The last is never reactive.
static imp_node *build(const composite *c, const branch *branches, size_t first, size_t count,
                       unsigned depth)
{
    imp_job *job = c->job;
    imp_limit_depth(job, depth);
    imp_node *in_order = imp_word(job, c->is_sequence ? "sequence" : "selector");
    for (; first < count && !is_reactive(&branches[first]); first++) {
        if (branches[first].restarts) {
            imp_list watched = {0};
            imp_push(job, &watched, branches[first].restarts);
            imp_node *rest = IMP_NODE(job, in_order->word, branches[first].node,
                                      build(c, branches, first + 1, count, depth + 1));
            return imp_add(job, in_order, bd_restart_on_change(c->bd, &watched, rest));
        }
        imp_add(job, in_order, branches[first].node);
    }
    if (first == count) {
        return depth && in_order->children.count == 1 ? in_order->children.items[0] : in_order;
    }
    imp_list run = {0};
    imp_list resets = {0};
    // What follows a branch with marks is nested, so that it starts afresh when that takes over.
    imp_add(job, in_order, branches[first].first_run);
    for (; !resets.count && is_reactive(&branches[first]) &&
           !(run.count && branches[first].first_run);
         first++) {
        imp_push(job, &run, once_per_change(c, &branches[first], &resets));
    }
    imp_push(job, &run, build(c, branches, first, count, depth + 1));
    imp_node *reactive;
    if (resets.count) {
        reactive = imp_parent_of(job, c->is_sequence ? "reactive_sequence" : "priority", &run);
        reactive = imp_add(job, imp_parent_of(job, "sequence", &resets), reactive);
    } else {
        // An abort stops the running task before the next starts.
        reactive =
            c->is_sequence ? imp_reactive(job, true, &run) : imp_parent_of(job, "priority", &run);
    }
    return in_order->children.count ? imp_add(job, in_order, reactive) : reactive;
}

// A custom task that follows the conditionals may be one more, and the asset does not say.
static void warn_of_doubtful_task(bd_importer *bd, const bd_task *task)
{
    size_t i = 0;
    while (i + 1 < task->children.count && bd_is_conditional(bd, child_of(task, i))) {
        i++;
    }
    const bd_task *next = child_of(task, i);
    if (bd_has_abort(task) && i + 1 < task->children.count && !next->stock_type &&
        !bd_type_of(bd, next)->is_known && !next->children.count) {
        imp_warn(bd->job,
                 "`%s` is taken to be an action, so it is not asked again and aborts nothing; "
                 "--project or --conditions settles that",
                 imp_last_part(next->type));
    }
}

imp_node *bd_in_order(bd_importer *bd, const bd_task *task)
{
    warn_of_doubtful_task(bd, task);
    for (size_t i = 0; i + 1 < task->children.count; i++) {
        if (has_late_conditional(bd, child_of(task, i))) {
            bd_watch(bd, task->children.items[i]);
        }
    }
    imp_list nodes = bd_translate_children(bd, task);
    branch *branches = imp_alloc(bd->job, nodes.count * sizeof *branches);
    for (size_t i = 0; i < nodes.count; i++) {
        branches[i] = make_branch(bd, task, i, nodes.items[i]);
    }
    // Unless it is asked again, a first conditional on an event is just what `on` does.
    imp_node *event = nodes.items[0];
    if (imp_is(task->stock_type, "Sequence") && nodes.count > 1 && !is_reactive(&branches[0]) &&
        imp_is(event->word, "on") && !event->label && !child_of(task, 0)->children.count) {
        imp_node *node = IMP_NODE(
            bd->job, "on", build(&(composite){bd, bd->job, true}, branches, 1, nodes.count, 0));
        node->decl = event->decl;
        imp_push_all(bd->job, &bd->job->notes, &event->notes);
        return node;
    }
    composite c = {bd, bd->job, imp_is(task->stock_type, "Sequence")};
    return build(&c, branches, 0, nodes.count, 0);
}
