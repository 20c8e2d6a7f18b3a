// Whole answers: what an agent was doing, and what became of a node.
#include "explain.h"

#include "../../src/util/sized_struct.h"
#include "posts.h"
#include "reasons.h"

enum {
    DOINGS_SHOWN = 4
};

// " ran from 1s to 2s, and succeeded"
static void say_run(rec_text *text, const rec_view *view, rec_run run)
{
    if (run.enter->detail == REC_FOUND) {
        brm_rec_say(text, " ran until %t", run.end->time);
    } else if (run.enter->time == run.end->time) {
        brm_rec_say(text, " ran at %t", run.end->time);
    } else {
        brm_rec_say(text, " ran from %t to %t", run.enter->time, run.end->time);
    }
    if (run.end->kind == BRM_NOTICE_STOP) {
        brm_rec_say(text, ", and was interrupted");
        brm_rec_say_interruption(text, view, run.end);
    } else {
        brm_rec_say(text, run.end->detail == BRM_SUCCESS ? ", and succeeded" : ", and failed");
        brm_rec_say_given_cause(text, view, run.end);
    }
}

static void say_earlier_run(rec_text *text, const rec_view *view, brm_node node)
{
    rec_run run = rec_past(view, node)->lasted;
    if (run.end != NULL && rec_role_of(view, node) == REC_STATE) {
        brm_rec_say(text, " It was last left at %t.", run.end->time);
    } else if (run.end != NULL && rec_role_of(view, node) == REC_HANDLER) {
        brm_rec_say(text, " It last fired at %t.", run.end->time);
    } else if (run.end != NULL) {
        brm_rec_say(text, " It last");
        say_run(text, view, run);
        brm_rec_say(text, ".");
    }
}

// An event that a listener at or above `node` missed since it last took one.
static bool say_missed_event(rec_text *text, const rec_view *view, brm_node node)
{
    for (; node != BRM_NO_NODE; node = rec_parent(view, node)) {
        rec_role role = rec_role_of(view, node);
        if ((role == REC_ON || role == REC_WAIT_FOR || role == REC_HANDLER) &&
            brm_rec_say_missed_post(text, view, node)) {
            return true;
        }
    }
    return false;
}

// Whether a refusal still holds as it stands: the engine skips a test whose variables are
// unchanged.
static bool is_still_so(const rec_view *view, brm_node decider)
{
    rec_role role = rec_role_of(view, decider);
    if (role == REC_ON || role == REC_COOLDOWN) {
        return true;
    }
    bool is_test = role == REC_WHILE || role == REC_IF || role == REC_TEST;
    return is_test && !view->nodes[decider].info.polls &&
           !brm_rec_say_unseen_write(NULL, view, decider);
}

static void say_refusal(rec_text *text, const rec_view *view, brm_node node, brm_node decider)
{
    brm_time tried = rec_past(view, decider)->run.enter->time;
    if (tried != view->at && !is_still_so(view, decider)) {
        brm_rec_say(text, " when last tried, at %t", tried);
    }
    brm_rec_say(text, ".");
    if (!brm_rec_say_unseen_write(text, view, decider) && !say_missed_event(text, view, node)) {
        say_earlier_run(text, view, node);
    }
}

static void say_untried(rec_text *text, const rec_view *view, brm_node node, brm_node branch)
{
    brm_node parent = rec_parent(view, branch);
    rec_role role = rec_role_of(view, node);
    brm_rec_say(text, role == REC_HANDLER ? " did not fire: "
                      : role == REC_STATE ? " was not entered: "
                                          : " was not tried: ");
    brm_rec_say_obstacle(text, view, branch, node);
    if (parent != BRM_NO_NODE && brm_rec_refused(view, parent)) {
        say_refusal(text, view, node, parent);
        return;
    }
    brm_rec_say(text, ".");
    if (!say_missed_event(text, view, node)) {
        say_earlier_run(text, view, node);
    }
}

static void say_ended(rec_text *text, const rec_view *view, brm_node node)
{
    rec_run run = rec_past(view, node)->run;
    brm_node decider = brm_rec_decider(view, node);
    bool is_at_once = run.enter->time == run.end->time && run.enter->detail != REC_FOUND;
    bool is_test = rec_role_of(view, decider) == REC_TEST;
    if (is_at_once && rec_result(view, node) == BRM_FAILURE &&
        (is_test || brm_rec_refused(view, decider))) {
        brm_rec_say(text, is_test && decider == node ? " failed: " : " did not run: ");
        if (decider == node && rec_role_of(view, node) == REC_TASK) {
            brm_rec_say(text, "it declined to start");
            brm_rec_say_given_cause(text, view, run.end);
        } else {
            brm_rec_say_cause(text, view, decider);
        }
        say_refusal(text, view, node, decider);
        return;
    }
    say_run(text, view, run);
    if (run.end->kind == BRM_NOTICE_RESULT && brm_rec_adds_to_result(view, node, decider)) {
        brm_rec_say(text, ": ");
        brm_rec_say_cause(text, view, decider);
    }
    brm_rec_say(text, ".");
}

// " It was waiting for ...", for a running node that is not at work.
static void say_waiting(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_entry *guard = rec_past(view, node)->guard;
    rec_role role = rec_role_of(view, node);
    if (!rec_is_in_run(view, guard, node)) {
        return;
    }
    if (role == REC_WAIT_UNTIL) {
        brm_rec_say(text, " It was waiting because ");
        brm_rec_say_test(text, view, node);
        brm_rec_say(text, ".");
    } else if (role == REC_WAIT && guard->type == BRM_DURATION) {
        brm_rec_say(text, " The wait was to last %v.", rec_value(guard));
    }
}

static void say_running(rec_text *text, const rec_view *view, brm_node top, brm_node node)
{
    brm_rec_say_since(text, view, node);
    brm_rec_say_reasons(text, view, top, node);
    brm_rec_say(text, ".");
    brm_rec_say_interrupted(text, view, node);
    say_waiting(text, view, node);
}

// " at 3s"
static void say_halt_time(rec_text *text, const rec_entry *halt)
{
    brm_rec_say(text, halt->detail == REC_FOUND ? " at %t or before" : " at %t", halt->time);
}

static void explain_node(rec_text *text, const rec_view *view, brm_node node, bool needs_line)
{
    brm_node branch = brm_rec_untried_branch(view, node);
    brm_rec_say_title(text, view, node);
    if (needs_line) {
        brm_rec_say(text, " (line %u)", view->nodes[node].info.position.line);
    }
    if (view->history.halt != NULL && view->history.removal == NULL) {
        brm_rec_say(text, " was not running: the game had stopped the agent");
        say_halt_time(text, view->history.halt);
        brm_rec_say(text, ".");
        say_earlier_run(text, view, node);
    } else if (branch == BRM_NO_NODE && rec_was_forced(view, node)) {
        brm_rec_say_forcing(text, rec_past(view, node)->force);
        brm_rec_say(text, " at %t.", rec_past(view, node)->force->time);
    } else if (brm_rec_say_idle_always(text, view, node)) {
        say_earlier_run(text, view, node);
    } else if (branch != BRM_NO_NODE) {
        say_untried(text, view, node, branch);
    } else if (rec_is_running(view, node)) {
        brm_rec_say(text, rec_role_of(view, node) == REC_STATE ? " had been active"
                                                               : " had been running");
        say_running(text, view, 0, node);
    } else {
        say_ended(text, view, node);
    }
}

// Whether a running node has none running beneath it.
static bool is_frontmost(const rec_view *view, brm_node node)
{
    if (!rec_is_running(view, node) || rec_role_of(view, node) == REC_HANDLER) {
        // A tree that has ended, beside its body.
        return node == 1 && rec_role_of(view, node) == REC_ROOT && rec_is_running(view, 0) &&
               rec_was_tried(view, node);
    }
    brm_node child = brm_rec_chosen_child(view, node);
    return child == BRM_NO_NODE || !rec_is_running(view, child);
}

// For a root that has ended, or a repeater between passes.
static void say_outcome(rec_text *text, const rec_view *view, brm_node top, brm_node node)
{
    brm_node decider = brm_rec_decider(view, node);
    const rec_entry *end = rec_past(view, decider)->run.end;
    rec_role role = rec_role_of(view, decider);
    if (end->kind == BRM_NOTICE_STOP) {
        brm_rec_say(text, " was doing nothing: at %t its tree was interrupted", end->time);
        brm_rec_say_interruption(text, view, end);
    } else if (end->detail == BRM_SUCCESS && rec_is_leaf(view, decider) && role != REC_TEST &&
               !rec_was_forced(view, decider)) {
        brm_rec_say(text, role == REC_ACTION ? " did " : " ran ");
        brm_rec_say_full_title(text, view, decider);
        brm_rec_say(text, role == REC_ACTION ? " at %t" : " to success at %t", end->time);
        brm_rec_say_reasons(text, view, top, decider);
        if (view->at - end->time >= BRM_SECOND) {
            brm_rec_say(text, ".");
            brm_rec_say(text, " It had done nothing since");
        }
    } else {
        brm_rec_say(text, " was doing nothing: at %t ", end->time);
        brm_rec_say_cause(text, view, decider);
    }
    brm_rec_say(text, ".");
}

static void say_doing(rec_text *text, const rec_view *view, brm_node top, brm_node node)
{
    brm_node child = brm_rec_chosen_child(view, node);
    if (!rec_is_running(view, node) ||
        (rec_role_of(view, node) != REC_STATE && child != BRM_NO_NODE)) {
        say_outcome(text, view, top, rec_is_running(view, node) ? child : node);
        return;
    }
    brm_rec_say(text, rec_role_of(view, node) == REC_STATE ? " had been in state "
                                                           : " had been running ");
    brm_rec_say_full_title(text, view, node);
    say_running(text, view, top, node);
}

static void explain_agent(rec_text *text, const rec_view *view)
{
    const char *name = view->track->public.name;
    brm_rec_say(text, name[strspn(name, "0123456789")] == '\0' ? "Agent %s" : "%s", name);
    if (view->history.removal != NULL) {
        brm_rec_say(text, " was removed at %t.", view->history.removal->time);
        return;
    }
    if (view->history.halt != NULL) {
        brm_rec_say(text, " was stopped by the game");
        say_halt_time(text, view->history.halt);
        brm_rec_say(text, ", and had done nothing since.");
        return;
    }
    if (view->history.pause != NULL) {
        brm_rec_say(text, " was paused at %t. Until then it", view->history.pause->time);
    }
    uint32_t count = 0;
    brm_node previous = 0;
    for (brm_node node = 0; node < view->node_count; node++) {
        if (is_frontmost(view, node) && count++ < DOINGS_SHOWN) {
            // Reasons that it shares with the one before have been given.
            brm_node top = node;
            while (top != 0 &&
                   (count == 1 || !rec_is_within(view, previous, rec_parent(view, top)))) {
                top = rec_parent(view, top);
            }
            brm_rec_say(text, count > 1 ? " Meanwhile it" : "");
            say_doing(text, view, top, node);
            previous = node;
        }
    }
    if (count > DOINGS_SHOWN) {
        brm_rec_say(text, " %u more were running.", count - DOINGS_SHOWN);
    } else if (count == 0 && rec_past(view, 0)->run.end != NULL) {
        say_outcome(text, view, 0, 0);
    } else if (count == 0) {
        brm_rec_say(text, " was doing nothing: it had had no tick since %t.",
                    view->history.tree->time);
    }
}

void brm_rec_explain(rec_text *text, const rec_view *view, brm_node node, bool needs_line)
{
    if (node == 0) {
        explain_agent(text, view);
        return;
    }
    explain_node(text, view, node, needs_line);
    if (view->history.pause != NULL && view->history.removal == NULL) {
        brm_rec_say(text, " The agent had been paused since %t.", view->history.pause->time);
    }
}

typedef enum naming {
    BY_LABEL,
    BY_NAME,
    BY_TEXT,
    NAMING_COUNT,
} naming;

static bool goes_by(const rec_view *view, brm_node node, naming way, const char *name)
{
    const brm_node_info *info = &view->nodes[node].info;
    const char *names[NAMING_COUNT] = {info->label, info->name, info->text};
    // A graph's call and its body have one name, as have the roots of a tree with a body.
    rec_role role = rec_role_of(view, node);
    bool is_echo = node > 0 && (role == REC_GRAPH || role == REC_ROOT) &&
                   view->nodes[info->parent].name == view->nodes[node].name;
    return !is_echo && *name != '\0' && strcmp(names[way], name) == 0;
}

static bool is_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_ ");
        b += strspn(b, "_ ");
        if (*a == '\0' || *b == '\0' || (*a | 0x20) != (*b | 0x20)) {
            return *a == *b;
        }
    }
}

static void say_unknown(rec_text *text, const rec_view *view, const char *name)
{
    char shown[256];
    size_t length = strlen(name);
    brm_rec_escape(shown, (const uint8_t *)name,
                   length < sizeof shown / 4 ? length : sizeof shown / 4 - 1);
    brm_rec_say(text, "%s has no node called `%s`", view->nodes[0].info.name, shown);
    for (brm_node node = 0; node < view->node_count && *name != '\0'; node++) {
        const brm_node_info *info = &view->nodes[node].info;
        if (is_alike(info->label, name) || is_alike(info->name, name)) {
            brm_rec_say(text, "; did you mean `%s`?",
                        is_alike(info->label, name) ? info->label : info->name);
            return;
        }
    }
}

static brm_result explain_named(rec_text *text, const rec_view *view, const char *name)
{
    for (naming way = BY_LABEL; way < NAMING_COUNT; way++) {
        uint32_t count = 0;
        for (brm_node node = 0; node < view->node_count; node++) {
            count += goes_by(view, node, way, name);
        }
        for (brm_node node = 0; count > 0 && node < view->node_count && !text->is_full; node++) {
            if (goes_by(view, node, way, name)) {
                brm_rec_say(text, text->length > 0 ? "\n" : "");
                brm_rec_explain(text, view, node, count > 1);
            }
        }
        if (count > 0) {
            return BRM_OK;
        }
    }
    say_unknown(text, view, name);
    return BRM_ERROR_NOT_FOUND;
}

static brm_result answer(rec_text *text, rec_view *view, const brm_question_def *question)
{
    const brm_track *track = &view->track->public;
    if (!brm_rec_view_seek(view, question->at)) {
        brm_rec_say(text, "%t is outside the recording of %s, which runs from %t to %t",
                    question->at, track->name, track->from, track->to);
        brm_rec_say(text, track->is_partial && question->at < track->from
                              ? "; what came earlier was overwritten"
                              : "");
        return BRM_ERROR_TIME;
    }
    if (question->name != NULL) {
        return explain_named(text, view, question->name);
    }
    if (question->node >= view->node_count) {
        brm_rec_say(text, "%s has no node %u", view->nodes[0].info.name, question->node);
        return BRM_ERROR_NOT_FOUND;
    }
    brm_rec_explain(text, view, question->node, false);
    return BRM_OK;
}

brm_result brm_explain(const brm_track *track, const brm_question_def *question, char *text,
                       size_t text_size)
{
    rec_text out = brm_rec_text_on(text, text_size);
    brm_question_def asked;
    if (out.is_full || !brm_read_def(&asked, sizeof asked, question)) {
        return BRM_ERROR_ARGUMENT;
    }
    rec_view view;
    brm_result result = brm_rec_view_open(&view, track);
    if (result == BRM_OK) {
        result = answer(&out, &view, &asked);
    }
    brm_rec_view_close(&view);
    return result;
}

static void report_subtree(const rec_view *view, brm_node node, bool bears,
                           void (*report)(void *, brm_node, const brm_node_info *, brm_status),
                           void *context)
{
    brm_status status = rec_is_running(view, node) ? BRM_RUNNING : rec_result(view, node);
    report(context, node, &view->nodes[node].info, bears ? status : BRM_READY);
    brm_node chosen = brm_rec_chosen_child(view, node);
    REC_EACH_CHILD (view, child, node) {
        report_subtree(view, child, bears && brm_rec_still_bears(view, child, chosen), report,
                       context);
    }
}

brm_result brm_report_nodes(const brm_track *track, brm_time at,
                            void (*report)(void *context, brm_node node, const brm_node_info *info,
                                           brm_status status),
                            void *context)
{
    rec_view view;
    brm_result result = brm_rec_view_open(&view, report != NULL ? track : NULL);
    if (result == BRM_OK && !brm_rec_view_seek(&view, at)) {
        result = BRM_ERROR_TIME;
    }
    if (result == BRM_OK && report != NULL) {
        report_subtree(&view, 0, true, report, context);
    }
    brm_rec_view_close(&view);
    return result;
}
