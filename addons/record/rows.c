// An answer taken apart: one line, and then a row for each branch that had a say in it.
#include "candidates.h"
#include "causes.h"
#include "explain.h"

typedef struct listing {
    const rec_view *view;
    void (*report)(void *context, const brm_reason *reason);
    void *context;
    char line[BRM_ANSWER_SIZE];
} listing;

static rec_text begin_line(listing *list)
{
    rec_text text = brm_rec_text_on(list->line, sizeof list->line);
    text.is_brief = true;
    return text;
}

static void report_answer(listing *list, brm_node node)
{
    rec_text text = begin_line(list);
    brm_rec_explain(&text, list->view, node, false);
    bool has_more = text.first_stop > 0 && text.first_stop < text.length;
    if (has_more) {
        list->line[text.first_stop] = '\0';
    }
    list->report(list->context, &(brm_reason){BRM_REASON_ANSWER, node, .text = list->line});
    if (has_more) {
        list->report(list->context, &(brm_reason){BRM_REASON_NOTE, node,
                                                  .text = list->line + text.first_stop + 1});
    }
}

static bool is_chooser(const rec_view *view, brm_node node)
{
    rec_role role = rec_role_of(view, node);
    if (role == REC_GRAPH || role == REC_STATE) {
        return rec_is_running(view, node);
    }
    return role >= REC_SELECTOR && role <= REC_UTILITY && role != REC_PARALLEL;
}

// Of a state, the handlers that could lead out of it.
static bool is_candidate(const rec_view *view, brm_node child)
{
    rec_role above = rec_role_of(view, rec_parent(view, child));
    if (above != REC_GRAPH && above != REC_STATE) {
        return true;
    }
    for (brm_node node = child;
         rec_role_of(view, child) == REC_HANDLER && node < view->nodes[child].info.end; node++) {
        if (view->nodes[node].info.target != BRM_NO_NODE) {
            return true;
        }
    }
    return false;
}

static void say_fate(rec_text *text, const rec_view *view, brm_node child, brm_status status)
{
    brm_node focus = brm_rec_focus(view, child);
    if (status == BRM_RUNNING) {
        brm_rec_say(text, "running");
        if (focus != child && rec_is_running(view, focus)) {
            brm_rec_say(text, " ");
            brm_rec_say_title(text, view, focus);
        }
    } else if (rec_role_of(view, child) == REC_HANDLER) {
        if (status == BRM_READY) {
            brm_rec_say_obstacle(text, view, child, child);
        } else {
            brm_rec_say(text, "fired");
        }
    } else if (status == BRM_READY) {
        brm_rec_say(text, "not tried");
    } else {
        brm_node decider = brm_rec_decider(view, child);
        if (decider == child && rec_is_in_run(view, rec_past(view, child)->decline, child)) {
            brm_rec_say(text, "declined to start");
        } else {
            brm_rec_say_cause(text, view, decider);
        }
    }
}

static void report_branch(listing *list, brm_node child, brm_node chosen)
{
    const rec_view *view = list->view;
    const rec_entry *guard = rec_past(view, child)->guard;
    brm_reason row = {BRM_REASON_BRANCH, child, .text = list->line};
    if (brm_rec_still_bears(view, child, chosen)) {
        row.status = rec_is_running(view, child) ? BRM_RUNNING : rec_result(view, child);
    }
    rec_text text = begin_line(list);
    say_fate(&text, view, child, row.status);
    if ((rec_role_of(view, child) == REC_SCORE || rec_role_of(view, child) == REC_BEST) &&
        guard != NULL && guard->type == BRM_FLOAT) {
        row.has_score = true;
        row.score = guard->as_float;
        brm_rec_say(&text, "; scored %v", rec_value(guard));
        brm_rec_say_reads(&text, view, child);
    }
    list->report(list->context, &row);
}

static void report_chooser(listing *list, brm_node node)
{
    rec_text text = begin_line(list);
    brm_rec_say_title(&text, list->view, node);
    list->report(list->context, &(brm_reason){BRM_REASON_CHOICE, node, .text = list->line});
}

// Each row is of the node's child.
static bool report_items(listing *list, brm_node node)
{
    const rec_view *view = list->view;
    rec_candidates all = brm_rec_candidates(view, node);
    const rec_entry *item = brm_rec_item(view, node);
    if (all.end == NULL || rec_is_leaf(view, node)) {
        return false;
    }
    report_chooser(list, node);
    for (ptrdiff_t i = 0; i < all.end - all.first; i++) {
        const rec_entry *each = all.first + (all.scored - all.first + i) % (all.end - all.first);
        brm_reason row = {BRM_REASON_BRANCH,
                          node + 1,
                          each->detail == BRM_FAILURE ? BRM_FAILURE : BRM_READY,
                          each->detail != BRM_READY,
                          each->score,
                          list->line};
        if (item != NULL && rec_is_same_value(each, item)) {
            row.status = rec_is_running(view, node + 1) ? BRM_RUNNING : rec_result(view, node + 1);
        }
        rec_text text = begin_line(list);
        brm_rec_say_item(&text, view, each);
        brm_rec_say(&text, " ");
        brm_rec_say_standing(&text, each);
        list->report(list->context, &row);
    }
    return true;
}

// Returns whether the node has any candidate.
static bool report_choice(listing *list, brm_node node)
{
    const rec_view *view = list->view;
    brm_node chosen = brm_rec_chosen_child(view, node);
    bool has_any = rec_role_of(view, node) == REC_BEST && report_items(list, node);
    REC_EACH_CHILD (view, child, node) {
        if (!is_chooser(view, node) || !is_candidate(view, child)) {
            continue;
        }
        if (!has_any) {
            report_chooser(list, node);
        }
        has_any = true;
        report_branch(list, child, chosen);
    }
    return has_any;
}

// Every choice on the way to what the agent is doing, or last did.
static void report_choices_within(listing *list, brm_node node)
{
    const rec_view *view = list->view;
    brm_node chosen = brm_rec_chosen_child(view, node);
    report_choice(list, node);
    REC_EACH_CHILD (view, child, node) {
        if (child == chosen || (rec_was_tried(view, child) && rec_is_running(view, child))) {
            report_choices_within(list, child);
        }
    }
}

static void report_nearest_choice(listing *list, brm_node node)
{
    brm_node untried = brm_rec_untried_branch(list->view, node);
    node = untried != BRM_NO_NODE ? rec_parent(list->view, untried) : node;
    while (node != BRM_NO_NODE && !report_choice(list, node)) {
        node = rec_parent(list->view, node);
    }
}

brm_result brm_report_reasons(const brm_track *track, brm_time at, brm_node node,
                              void (*report)(void *context, const brm_reason *reason),
                              void *context)
{
    rec_view view;
    brm_result result = brm_rec_view_open(&view, report != NULL ? track : NULL);
    if (result == BRM_OK) {
        result = !brm_rec_view_seek(&view, at) ? BRM_ERROR_TIME
                 : node >= view.node_count     ? BRM_ERROR_NOT_FOUND
                                               : BRM_OK;
    }
    if (result == BRM_OK && report != NULL) {
        listing list = {.view = &view, .report = report, .context = context};
        report_answer(&list, node);
        if (view.history.halt == NULL && view.history.removal == NULL) {
            (node == 0 ? report_choices_within : report_nearest_choice)(&list, node);
        }
    }
    brm_rec_view_close(&view);
    return result;
}
