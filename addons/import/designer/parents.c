// The composites and decorators that come with Behavior Designer.
#include "designer.h"

// The tasks' own C# methods gave the scores, so the game must.
static bri_node *scored(bd_importer *bd, const bd_task *task, const bri_list *children)
{
    bri_job *job = bd->job;
    bool is_utility = bri_is(task->stock_type, "UtilitySelector");
    const char *name = is_utility ? "utility_of" : "priority_of";
    bri_decl *query = bri_declare_helper(job, BRM_DECL_QUERY, name, BRM_FLOAT);
    bri_warn(job, "the scores came from each task's %s(), so the game must bind `%s`",
             is_utility ? "GetUtility" : "GetPriority", name);
    bri_node *node = bri_word(job, is_utility ? "utility" : "ranked_selector");
    for (size_t i = 0; i < children->count; i++) {
        const bd_task *child = task->children.items[i];
        const char *label =
            child->question->label ? child->question->label : bri_last_part(child->type);
        bri_node *call = bri_pass(job, bri_call(job, query), bri_param(job, query, "branch"),
                                  bri_literal(job, BRM_STRING, label));
        bri_add(job, node,
                bri_option(job, BRI_NODE(job, "score", children->items[i]), NULL, BRM_FLOAT,
                           bri_ask(job, call)));
    }
    return node;
}

static bri_node *composite(bd_importer *bd, const bd_task *task)
{
    static const char *const words[][2] = {
        {"Parallel", "parallel"},
        {"ParallelSelector", "parallel_selector"},
        {"ParallelComplete", "race"},
        {"RandomSelector", "random_selector"},
        {"RandomSequence", "random_sequence"},
    };
    bri_job *job = bd->job;
    if (bri_is_one_of(task->stock_type, "Sequence Selector")) {
        return bri_bd_in_order(bd, task);
    }
    if (bri_is(task->stock_type, "SelectorEvaluator")) {
        bri_list children = bri_bd_translate_children(bd, task);
        return bri_reactive(job, false, &children);
    }
    bri_list watched = bri_bd_watch_children(bd, task);
    bri_list children = bri_bd_translate_children(bd, task);
    if (bri_bd_flag(bd, task, "useSeed")) {
        bri_warn(job, "the seed is left out: each agent draws from its own seeded stream");
    }
    const char *word = BRI_LOOK_UP(task->stock_type, words);
    return bri_bd_restart_on_change(
        bd, &watched, word ? bri_parent_of(job, word, &children) : scored(bd, task, &children));
}

static bri_node *repeater(bd_importer *bd, const bd_task *task, bri_node *child)
{
    bri_expr *count =
        bri_bd_flag(bd, task, "repeatForever") ? NULL : bri_bd_value(bd, task, "count");
    return bri_bd_flag(bd, task, "endOnFailure")
               ? bri_repeat(bd->job, "loop", count, child, 0)
               : bri_repeat_keeping_result(bd->job, count, child, 0);
}

static bri_node *conditional_evaluator(bd_importer *bd, const bd_task *task, bri_node *child)
{
    bri_job *job = bd->job;
    const bri_json *json = bri_bd_field(task, "conditionalTask");
    if (!bri_member(json, "Type")) {
        bri_warn(job, "no conditional was chosen, so it always fails");
        return bri_if(job, bri_bool(job, false), child, NULL);
    }
    bd_task *conditional = bri_bd_read_task(bd, task->origin, json, 0);
    bd_type *type = bri_bd_type_of(bd, conditional);
    type->is_conditional = true;
    type->is_guess = false;
    bri_list both = {0};
    bri_push(job, &both, bri_bd_translate(bd, conditional));
    bri_push(job, &both, child);
    job->at = task->json->position;
    if (bri_bd_flag(bd, task, "reevaluate")) {
        return bri_reactive(job, true, &both);
    }
    bri_expr *question = bri_as_expression(job, both.items[0], true);
    return question ? bri_if(job, question, child, NULL) : bri_parent_of(job, "sequence", &both);
}

bri_var *bri_bd_interruption(bd_importer *bd, const bd_task *task, const char *id)
{
    id = id ? id : "";
    bri_var *variable = bri_get(&task->origin->interruptions, id);
    if (!variable) {
        variable = bri_local(bd->job, "interruption", BRM_INT);
        bri_push(bd->job, &variable->notes, "1 ends its branch in success, and 2 in failure.");
        bri_put(bd->job, &task->origin->interruptions, id, variable);
    }
    return variable;
}

static bri_node *interrupt(bd_importer *bd, const bd_task *task, bri_node *child)
{
    bri_job *job = bd->job;
    bri_var *signal = bri_bd_interruption(bd, task, bri_member_text(task->json, "ID"));
    child = bri_while(job, bri_compare(job, signal, "!=", BD_INTERRUPT_WITH_FAILURE), child, false);
    child = bri_while(job, bri_compare(job, signal, "!=", BD_INTERRUPT_WITH_SUCCESS), child, true);
    return BRI_NODE(job, "sequence", bri_set_number(job, signal, 0), child);
}

static bri_node *decorator(bd_importer *bd, const bd_task *task)
{
    static const char *const words[][2] = {
        {"Inverter", "invert"},
        {"ReturnSuccess", "force_success"},
        {"ReturnFailure", "force_failure"},
        {"UntilSuccess", "until_success"},
        {"UntilFailure", "loop"}, // which ends in failure, as `until_failure` does not
    };
    bri_job *job = bd->job;
    if (task->children.count > 1) {
        bri_fail(job, "put them under a Sequence", "%s has %zu children, but takes 1",
                 task->stock_type, task->children.count);
    }
    bri_node *child = bri_bd_translate(bd, task->children.items[0]);
    const char *word = BRI_LOOK_UP(task->stock_type, words);
    if (word) {
        return BRI_NODE(job, word, child);
    }
    if (bri_is(task->stock_type, "Cooldown")) {
        bri_node *wait =
            bri_wait(job, bri_duration(job, bri_bd_value(bd, task, "duration"), BRM_SECOND));
        return bri_after(job, child, wait, wait);
    }
    if (bri_is(task->stock_type, "Repeater")) {
        return repeater(bd, task, child);
    }
    return bri_is(task->stock_type, "Interrupt") ? interrupt(bd, task, child)
                                                 : conditional_evaluator(bd, task, child);
}

bri_node *bri_bd_stock_parent(bd_importer *bd, bd_task *task)
{
    bool is_composite = bri_is_one_of(task->stock_type, BD_COMPOSITES);
    if (!is_composite && !bri_is_one_of(task->stock_type, BD_DECORATORS)) {
        return NULL;
    }
    if (!task->children.count) {
        bri_warn(bd->job, "%s has no child that can run, so it succeeds", task->stock_type);
        return bri_result(bd->job, true);
    }
    return is_composite ? composite(bd, task) : decorator(bd, task);
}
