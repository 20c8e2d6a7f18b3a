// A parallel or random composite starts again when a conditional that it watches changes its
// answer. Each such conditional keeps the answer that it gave in a local, and is asked again from
// above.
#include "designer.h"

enum {
    NOT_ASKED,
    SUCCEEDED,
    FAILED,
};

static void list_conditionals(bd_importer *bd, bd_task *task, bri_list *found)
{
    if (bri_bd_is_conditional(bd, task)) {
        bri_push(bd->job, found, task);
        return;
    }
    for (size_t i = 0; i < task->children.count; i++) {
        if (bri_bd_is_watched(bd, task->children.items[i])) {
            list_conditionals(bd, task->children.items[i], found);
        }
    }
}

void bri_bd_watch(bd_importer *bd, bd_task *child)
{
    bri_job *job = bd->job;
    bri_list conditionals = {0};
    list_conditionals(bd, child, &conditionals);
    for (size_t i = 0; i < conditionals.count; i++) {
        bd_task *task = conditionals.items[i];
        if (!task->answer) {
            task->answer = bri_local(job, "answer", BRM_INT);
            bri_push(job, &task->answer->notes,
                     "0 until it is asked; then 1 for yes, or 2 for no.");
        }
    }
    if (!bri_bd_is_conditional(bd, child)) {
        child->has_ended = bri_local(job, "has_ended", BRM_BOOL);
    }
}

bri_list bri_bd_watch_children(bd_importer *bd, const bd_task *task)
{
    bri_list watched = {0};
    bool runs_all = bri_starts_with(task->stock_type, "Parallel");
    for (size_t i = 0; i < task->children.count; i++) {
        bd_task *child = task->children.items[i];
        // No child of a parallel has a lower priority than another.
        bool aborts = bri_bd_aborts_self(task) || (!runs_all && !bri_bd_is_conditional(bd, child));
        if (aborts && bri_bd_is_watched(bd, child)) {
            bri_bd_watch(bd, child);
            bri_push(bd->job, &watched, child);
        }
    }
    return watched;
}

bri_node *bri_bd_keep_answer(bd_importer *bd, bd_task *task, bri_node *node)
{
    bri_job *job = bd->job;
    task->question = node;
    if (!task->answer) {
        return node;
    }
    if (bri_is(node->word, "on")) {
        task->is_owed = bri_local(job, "event_has_come", BRM_BOOL);
        bri_node *takes = bri_set_bool(job, task->is_owed, false);
        node =
            BRI_NODE(job, "selector", bri_if(job, bri_read(job, task->is_owed), takes, NULL), node);
    }
    return bri_after(job, node, bri_set_number(job, task->answer, SUCCEEDED),
                     bri_set_number(job, task->answer, FAILED));
}

bri_node *bri_bd_note_end(bd_importer *bd, const bd_task *task, bri_node *node)
{
    bri_node *notes = task->has_ended ? bri_set_bool(bd->job, task->has_ended, true) : NULL;
    return bri_after(bd->job, node, notes, notes);
}

// Succeeds if the conditional has been asked, and would now answer otherwise.
static bri_node *change_of(bri_job *job, const bd_task *task)
{
    bri_expr *question = bri_as_expression(job, task->question, false);
    if (question) {
        bri_expr *other =
            bri_choice(job, question, bri_number(job, FAILED), bri_number(job, SUCCEEDED));
        return bri_check(job,
                         bri_operator(job, "and", bri_compare(job, task->answer, "!=", NOT_ASKED),
                                      bri_operator(job, "==", bri_read(job, task->answer), other)));
    }
    bri_node *asks = bri_bd_asked_again(job, task->question);
    if (task->is_owed) {
        asks = bri_after(job, asks, bri_set_bool(job, task->is_owed, true), NULL);
    }
    return bri_if(job, bri_compare(job, task->answer, "==", SUCCEEDED),
                  BRI_NODE(job, "invert", asks),
                  bri_if(job, bri_compare(job, task->answer, "==", FAILED), asks, NULL));
}

bri_node *bri_bd_restart_on_change(bd_importer *bd, const bri_list *watched, bri_node *body)
{
    bri_job *job = bd->job;
    if (!watched->count) {
        return body;
    }
    bri_node *pass = bri_word(job, "sequence");
    bri_node *changes = bri_word(job, "selector");
    for (size_t i = 0; i < watched->count; i++) {
        bd_task *child = watched->items[i];
        bri_list conditionals = {0};
        list_conditionals(bd, child, &conditionals);
        bri_add(job, pass, child->has_ended ? bri_set_bool(job, child->has_ended, false) : NULL);
        for (size_t k = 0; k < conditionals.count; k++) {
            const bd_task *task = conditionals.items[k];
            bri_node *change = change_of(job, task);
            bri_add(job, pass, bri_set_number(job, task->answer, NOT_ASKED));
            bri_add(job, changes,
                    child->has_ended ? bri_if(job, bri_read(job, child->has_ended), change, NULL)
                                     : change);
        }
    }
    bri_var *succeeded = bri_local(job, "succeeded", BRM_BOOL);
    bri_add(job, pass,
            BRI_NODE(job, "reactive_sequence", BRI_NODE(job, "invert", changes),
                     bri_store_result(job, succeeded, body)));
    bri_node *passes = bri_repeat(job, "until_success", NULL, pass, 1);
    bri_push(job, &passes->notes, "Starts again when a conditional changes its answer.");
    return BRI_NODE(job, "sequence", passes, bri_check(job, bri_read(job, succeeded)));
}
