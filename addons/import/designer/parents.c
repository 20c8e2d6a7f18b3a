// The composites and decorators that come with Behavior Designer.
#include "designer.h"

// The tasks' own C# methods gave the scores, so the game must.
static imp_node *scored(bd_importer *bd, const bd_task *task, const imp_list *children)
{
    imp_job *job = bd->job;
    bool is_utility = imp_is(task->stock_type, "UtilitySelector");
    const char *name = is_utility ? "utility_of" : "priority_of";
    imp_decl *query = imp_declare_helper(job, BRM_DECL_QUERY, name, BRM_FLOAT);
    imp_warn(job, "the scores came from each task's %s(), so the game must bind `%s`",
             is_utility ? "GetUtility" : "GetPriority", name);
    imp_node *node = imp_word(job, is_utility ? "utility" : "ranked_selector");
    for (size_t i = 0; i < children->count; i++) {
        const bd_task *child = task->children.items[i];
        const char *label =
            child->question->label ? child->question->label : imp_last_part(child->type);
        imp_node *call = imp_pass(job, imp_call(job, query), imp_param(job, query, "branch"),
                                  imp_literal(job, BRM_STRING, label));
        imp_add(job, node,
                imp_option(job, IMP_NODE(job, "score", children->items[i]), NULL, BRM_FLOAT,
                           imp_ask(job, call)));
    }
    return node;
}

static imp_node *composite(bd_importer *bd, const bd_task *task)
{
    static const char *const words[][2] = {
        {"Parallel", "parallel"},
        {"ParallelSelector", "parallel_selector"},
        {"ParallelComplete", "race"},
        {"RandomSelector", "random_selector"},
        {"RandomSequence", "random_sequence"},
    };
    imp_job *job = bd->job;
    if (imp_is_one_of(task->stock_type, "Sequence Selector")) {
        return bd_in_order(bd, task);
    }
    if (imp_is(task->stock_type, "SelectorEvaluator")) {
        imp_list children = bd_translate_children(bd, task);
        return imp_reactive(job, false, &children);
    }
    imp_list watched = bd_watch_children(bd, task);
    imp_list children = bd_translate_children(bd, task);
    if (bd_flag(bd, task, "useSeed")) {
        imp_warn(job, "the seed is left out: each agent draws from its own seeded stream");
    }
    const char *word = IMP_LOOK_UP(task->stock_type, words);
    return bd_restart_on_change(
        bd, &watched, word ? imp_parent_of(job, word, &children) : scored(bd, task, &children));
}

static imp_node *repeater(bd_importer *bd, const bd_task *task, imp_node *child)
{
    imp_expr *count = bd_flag(bd, task, "repeatForever") ? NULL : bd_value(bd, task, "count");
    return bd_flag(bd, task, "endOnFailure") ? imp_repeat(bd->job, "loop", count, child, 0)
                                             : imp_repeat_keeping_result(bd->job, count, child, 0);
}

static imp_node *conditional_evaluator(bd_importer *bd, const bd_task *task, imp_node *child)
{
    imp_job *job = bd->job;
    const imp_json *json = bd_field(task, "conditionalTask");
    if (!imp_member(json, "Type")) {
        imp_warn(job, "no conditional was chosen, so it always fails");
        return imp_if(job, imp_bool(job, false), child, NULL);
    }
    bd_task *conditional = bd_read_task(bd, task->origin, json, 0);
    bd_type *type = bd_type_of(bd, conditional);
    type->is_conditional = true;
    type->is_guess = false;
    imp_list both = {0};
    imp_push(job, &both, bd_translate(bd, conditional));
    imp_push(job, &both, child);
    job->at = task->json->position;
    if (bd_flag(bd, task, "reevaluate")) {
        return imp_reactive(job, true, &both);
    }
    imp_expr *question = imp_as_expression(job, both.items[0], true);
    return question ? imp_if(job, question, child, NULL) : imp_parent_of(job, "sequence", &both);
}

imp_var *bd_interruption(bd_importer *bd, const bd_task *task, const char *id)
{
    id = id ? id : "";
    imp_var *variable = imp_get(&task->origin->interruptions, id);
    if (!variable) {
        variable = imp_local(bd->job, "interruption", BRM_INT);
        imp_push(bd->job, &variable->notes, "1 ends its branch in success, and 2 in failure.");
        imp_put(bd->job, &task->origin->interruptions, id, variable);
    }
    return variable;
}

static imp_node *interrupt(bd_importer *bd, const bd_task *task, imp_node *child)
{
    imp_job *job = bd->job;
    imp_var *signal = bd_interruption(bd, task, imp_member_text(task->json, "ID"));
    child = imp_while(job, imp_compare(job, signal, "!=", BD_INTERRUPT_WITH_FAILURE), child, false);
    child = imp_while(job, imp_compare(job, signal, "!=", BD_INTERRUPT_WITH_SUCCESS), child, true);
    return IMP_NODE(job, "sequence", imp_set_number(job, signal, 0), child);
}

static imp_node *decorator(bd_importer *bd, const bd_task *task)
{
    static const char *const words[][2] = {
        {"Inverter", "invert"},
        {"ReturnSuccess", "force_success"},
        {"ReturnFailure", "force_failure"},
        {"UntilSuccess", "until_success"},
        {"UntilFailure", "loop"}, // which ends in failure, as `until_failure` does not
    };
    imp_job *job = bd->job;
    if (task->children.count > 1) {
        imp_fail(job, "put them under a Sequence", "%s has %zu children, but takes 1",
                 task->stock_type, task->children.count);
    }
    imp_node *child = bd_translate(bd, task->children.items[0]);
    const char *word = IMP_LOOK_UP(task->stock_type, words);
    if (word) {
        return IMP_NODE(job, word, child);
    }
    if (imp_is(task->stock_type, "Cooldown")) {
        imp_node *wait =
            imp_wait(job, imp_duration(job, bd_value(bd, task, "duration"), BRM_SECOND));
        return imp_after(job, child, wait, wait);
    }
    if (imp_is(task->stock_type, "Repeater")) {
        return repeater(bd, task, child);
    }
    return imp_is(task->stock_type, "Interrupt") ? interrupt(bd, task, child)
                                                 : conditional_evaluator(bd, task, child);
}

imp_node *bd_stock_parent(bd_importer *bd, bd_task *task)
{
    bool is_composite = imp_is_one_of(task->stock_type, BD_COMPOSITES);
    if (!is_composite && !imp_is_one_of(task->stock_type, BD_DECORATORS)) {
        return NULL;
    }
    if (!task->children.count) {
        imp_warn(bd->job, "%s has no child that can run, so it succeeds", task->stock_type);
        return imp_result(bd->job, true);
    }
    return is_composite ? composite(bd, task) : decorator(bd, task);
}
