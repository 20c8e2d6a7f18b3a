#include "causes.h"

#include "candidates.h"

enum {
    LOSERS_SHOWN = 8
};

static bool tries_alternatives(rec_role role)
{
    return role == REC_SELECTOR || role == REC_RANKED || role == REC_PRIORITY ||
           role == REC_UTILITY;
}

static bool decided_alone(const rec_view *view, brm_node node, brm_node child)
{
    brm_status result = rec_result(view, node);
    rec_role role = rec_role_of(view, node);
    if (result == BRM_READY || rec_result(view, child) == BRM_READY) {
        return true;
    }
    if (role == REC_WHILE) {
        return brm_rec_test_failed(view, node);
    }
    if (role == REC_FORCE || role == REC_CUSTOM) {
        return result != rec_result(view, child);
    }
    bool has_several = view->nodes[node + 1].info.end < view->nodes[node].info.end;
    return tries_alternatives(role) && result == BRM_FAILURE && has_several;
}

brm_node brm_rec_decider(const rec_view *view, brm_node node)
{
    for (;;) {
        brm_node child = brm_rec_chosen_child(view, node);
        if (child != BRM_NO_NODE && rec_role_of(view, node) == REC_TRY &&
            rec_was_tried(view, node + 1)) {
            child = node + 1; // its `finally` has no say
        }
        if (child == BRM_NO_NODE || decided_alone(view, node, child)) {
            return node;
        }
        node = child;
    }
}

brm_node brm_rec_focus(const rec_view *view, brm_node node)
{
    for (brm_node child; (child = brm_rec_chosen_child(view, node)) != BRM_NO_NODE;) {
        node = child;
    }
    return node;
}

bool brm_rec_refused(const rec_view *view, brm_node decider)
{
    if (rec_result(view, decider) != BRM_FAILURE) {
        return false;
    }
    return rec_is_in_run(view, rec_past(view, decider)->decline, decider) ||
           (!rec_is_leaf(view, decider) && brm_rec_chosen_child(view, decider) == BRM_NO_NODE);
}

bool brm_rec_adds_to_result(const rec_view *view, brm_node node, brm_node decider)
{
    rec_role role = rec_role_of(view, node);
    if (role == REC_ALWAYS) {
        return false;
    }
    return decider != node || role == REC_TEST || rec_was_forced(view, node) ||
           (!rec_is_leaf(view, node) && role != REC_CUSTOM && role != REC_HANDLER);
}

static void say_absence(rec_text *text, const rec_view *view, brm_node listener)
{
    const rec_node *node = &view->nodes[listener];
    const rec_entry *event = view->history.names[node->name].event;
    const rec_entry *entry = rec_past(view, listener)->take; // a request makes no EVENT
    event = rec_follows(entry, event) ? entry : event;
    if (event != NULL) {
        brm_rec_say(text, "%s had not come since %t", node->info.name, event->time);
    } else {
        brm_rec_say(text, "%s had not come", node->info.name);
    }
}

static void say_cooldown(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_entry *left = rec_past(view, node)->guard;
    brm_rec_say_title(text, view, node);
    if (rec_is_in_run(view, left, node) && left->type == BRM_DURATION) {
        brm_rec_say(text, " was cooling down until %t", left->time + rec_value(left).as_duration);
    } else {
        brm_rec_say(text, " was cooling down");
    }
}

static void say_plain_ending(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_node_past *past = rec_past(view, node);
    brm_rec_say_exact_title(text, view, node);
    if (past->run.end == NULL) {
        brm_rec_say(text, " was running");
    } else if (past->run.end->kind == BRM_NOTICE_STOP) {
        brm_rec_say(text, " was interrupted");
        brm_rec_say_interruption(text, view, past->run.end);
    } else if (rec_is_in_run(view, past->decline, node)) {
        brm_rec_say(text, " declined to start");
        brm_rec_say_given_cause(text, view, past->run.end);
    } else {
        brm_rec_say(text, past->run.end->detail == BRM_SUCCESS ? " succeeded" : " failed");
        brm_rec_say_given_cause(text, view, past->run.end);
    }
}

static bool has_failed_child(const rec_view *view, brm_node node)
{
    REC_EACH_CHILD (view, child, node) {
        if (rec_was_tried(view, child) && rec_result(view, child) == BRM_FAILURE) {
            return true;
        }
    }
    return false;
}

// Says nothing of what lies beneath, so that a list of these stays one level deep.
static void say_own_cause(rec_text *text, const rec_view *view, brm_node node)
{
    rec_role role = rec_role_of(view, node);
    bool has_failed = rec_result(view, node) == BRM_FAILURE;
    bool is_test =
        role == REC_TEST || role == REC_WHILE || role == REC_IF || role == REC_WAIT_UNTIL;
    if (rec_was_forced(view, node)) {
        brm_rec_say_exact_title(text, view, node);
        brm_rec_say_forcing(text, rec_past(view, node)->force);
    } else if (is_test && rec_result(view, node) != BRM_READY) {
        brm_rec_say_test(text, view, node);
    } else if (role == REC_ON && has_failed) {
        say_absence(text, view, node);
    } else if (role == REC_COOLDOWN && has_failed) {
        say_cooldown(text, view, node);
    } else if ((role == REC_CLAIM || role == REC_TIMEOUT) && has_failed) {
        brm_rec_say_title(text, view, node);
        brm_rec_say(text, role == REC_CLAIM ? " had no place free" : " ran out");
    } else if (role == REC_BEST && has_failed) {
        brm_rec_say_title(text, view, node);
        brm_rec_say_no_candidate(text, view, node);
    } else if (role == REC_SLOT && has_failed && rec_past(view, node)->guard != NULL) {
        brm_rec_say(text, "the slot %s had no tree for ", view->nodes[node].info.name);
        brm_rec_say_value(text, view, rec_past(view, node)->guard);
    } else if (role == REC_UTILITY && has_failed && !has_failed_child(view, node)) {
        brm_rec_say(text, "every branch of ");
        brm_rec_say_title(text, view, node);
        brm_rec_say(text, " scored too little, or had no candidate");
    } else if (role == REC_CLAIM && rec_is_running(view, node)) {
        brm_rec_say_title(text, view, node);
        brm_rec_say(text, " was waiting for its place");
    } else if (role == REC_FORCE && rec_result(view, node) != BRM_READY &&
               !rec_is_leaf(view, node)) {
        brm_rec_say(text, "%s overruled the %s of ", view->nodes[node].info.kind,
                    has_failed ? "success" : "failure");
        brm_rec_say_title(text, view, node + 1);
    } else if (tries_alternatives(role) && has_failed) {
        brm_rec_say(text, "every branch of ");
        brm_rec_say_title(text, view, node);
        brm_rec_say(text, " failed");
    } else {
        say_plain_ending(text, view, node);
    }
}

uint32_t brm_rec_say_losers(rec_text *text, const rec_view *view, brm_node parent, brm_node chosen)
{
    brm_node shown[LOSERS_SHOWN];
    uint32_t count = 0;
    REC_EACH_CHILD (view, child, parent) {
        if (tries_alternatives(rec_role_of(view, parent)) && child != chosen &&
            rec_result(view, child) == BRM_FAILURE && brm_rec_still_bears(view, child, chosen)) {
            shown[count < LOSERS_SHOWN ? count : LOSERS_SHOWN - 1] = child;
            count++;
        }
    }
    uint32_t items = count < LOSERS_SHOWN ? count : LOSERS_SHOWN;
    for (uint32_t i = 0; text != NULL && i < items; i++) {
        brm_rec_say(text, i > 0 ? "; " : "");
        if (i + 1 == items && count > items) {
            brm_rec_say(text, "%u more failed", count - i);
        } else {
            say_own_cause(text, view, brm_rec_decider(view, shown[i]));
        }
    }
    return count;
}

void brm_rec_say_cause(rec_text *text, const rec_view *view, brm_node decider)
{
    say_own_cause(text, view, decider);
    if (!text->is_brief && rec_result(view, decider) == BRM_FAILURE &&
        brm_rec_say_losers(NULL, view, decider, BRM_NO_NODE) > 0) {
        brm_rec_say(text, " (");
        brm_rec_say_losers(text, view, decider, BRM_NO_NODE);
        brm_rec_say(text, ")");
    }
}

brm_node brm_rec_handler_of(const rec_view *view, brm_node left, const rec_entry *transition)
{
    // Handlers that apply in the state that was left are children of it, or of what is around it.
    brm_node handler = BRM_NO_NODE;
    const rec_entry *latest = NULL;
    for (brm_node state = left; state != BRM_NO_NODE && (rec_role_of(view, state) == REC_STATE ||
                                                         rec_role_of(view, state) == REC_GRAPH);
         state = rec_parent(view, state)) {
        REC_EACH_CHILD (view, child, state) {
            const rec_entry *enter = rec_past(view, child)->run.enter;
            if (rec_role_of(view, child) == REC_HANDLER && rec_follows(enter, latest) &&
                enter < transition && enter->time == transition->time) {
                handler = child;
                latest = enter;
            }
        }
    }
    return handler;
}

bool brm_rec_say_arrival(rec_text *text, const rec_view *view, brm_node state)
{
    const rec_entry *arrival = NULL;
    brm_node graph = state;
    for (; graph != 0 && rec_role_of(view, graph) == REC_STATE; graph = rec_parent(view, graph)) {
        const rec_entry *own = rec_past(view, graph)->arrival;
        arrival = rec_follows(own, arrival) ? own : arrival;
    }
    if (arrival == NULL || arrival->other == BRM_NO_NODE || !rec_is_in_run(view, arrival, graph)) {
        return false;
    }
    brm_node handler =
        text != NULL ? brm_rec_handler_of(view, arrival->other, arrival) : BRM_NO_NODE;
    if (handler != BRM_NO_NODE) {
        const rec_entry *guard = rec_past(view, handler)->guard;
        brm_rec_say_title(text, view, handler);
        brm_rec_say(text, " fired in %s", view->nodes[arrival->other].info.name);
        if (guard != NULL && guard->time == arrival->time && guard->type == BRM_BOOL) {
            brm_rec_say_reads(text, view, handler);
        }
    } else if (text != NULL) {
        brm_rec_say(text, "the graph went there from %s", view->nodes[arrival->other].info.name);
    }
    return true;
}

// Why a handler of a live state has not fired.
static void say_why_not_fired(rec_text *text, const rec_view *view, brm_node handler)
{
    const brm_node_info *info = &view->nodes[handler].info;
    const rec_entry *guard = rec_past(view, handler)->guard;
    bool is_fresh = rec_is_in_run(view, guard, info->parent);
    if (is_fresh && brm_rec_test_failed(view, handler)) {
        brm_rec_say_test(text, view, handler);
    } else if (strcmp(info->kind, "on") == 0) {
        say_absence(text, view, handler);
    } else if (is_fresh && guard->type == BRM_DURATION &&
               brm_rec_argument(view, handler, "while").length == 0) {
        brm_rec_say(text, "it was not due until %t", guard->time + rec_value(guard).as_duration);
    } else {
        bool is_timer = strcmp(info->kind, "after") == 0 || strcmp(info->kind, "at") == 0;
        brm_rec_say(text, is_timer ? "its time had not run out" : "nothing had triggered it");
    }
}

// Entering a state enters those around it, and the first of those within it.
static bool enters(const rec_view *view, brm_node target, brm_node state)
{
    if (rec_is_within(view, target, state)) {
        return true;
    }
    for (; state != target && rec_is_within(view, state, target); state = rec_parent(view, state)) {
        REC_EACH_CHILD (view, sibling, rec_parent(view, state)) {
            if (sibling < state && rec_role_of(view, sibling) == REC_STATE) {
                return false;
            }
        }
    }
    return state == target;
}

static bool leads_to(const rec_view *view, brm_node handler, brm_node state)
{
    for (brm_node node = handler; node < view->nodes[handler].info.end; node++) {
        brm_node target = view->nodes[node].info.target;
        if (target != BRM_NO_NODE && rec_role_of(view, target) == REC_STATE &&
            enters(view, target, state)) {
            return true;
        }
    }
    return false;
}

// The innermost state around `node` that is `outer`, or one of its nested states.
static brm_node state_around(const rec_view *view, brm_node node, brm_node outer)
{
    brm_node state = node;
    for (; node != outer; node = rec_parent(view, node)) {
        state = rec_role_of(view, node) == REC_STATE ? state : rec_parent(view, node);
    }
    return state;
}

// The live state, and the first way out of it to `wanted`.
static void say_other_state(rec_text *text, const rec_view *view, brm_node live, brm_node wanted)
{
    brm_node inner;
    while ((inner = brm_rec_chosen_child(view, live)) != BRM_NO_NODE &&
           rec_role_of(view, inner) == REC_STATE) {
        live = inner;
    }
    brm_rec_say(text,
                rec_is_running(view, live) ? "the graph was in %s" : "the graph had ended in %s",
                view->nodes[live].info.name);
    for (brm_node state = live; state != 0 && rec_is_running(view, live);
         state = rec_parent(view, state)) {
        REC_EACH_CHILD (view, child, state) {
            if (rec_role_of(view, child) == REC_HANDLER && leads_to(view, child, wanted)) {
                brm_rec_say(text, ", and ");
                brm_rec_say_title(text, view, child);
                brm_rec_say(text, " had not fired, because ");
                say_why_not_fired(text, view, child);
                return;
            }
        }
        if (rec_role_of(view, state) != REC_STATE) {
            brm_rec_say(text, ", from which no handler leads to %s", view->nodes[wanted].info.name);
            return;
        }
    }
}

static void say_subject(rec_text *text, const rec_view *view, brm_node branch, brm_node subject)
{
    if (branch == subject) {
        brm_rec_say(text, "it");
    } else {
        brm_rec_say_title(text, view, branch);
    }
}

// " was running panic", " failed".
static void say_state_of(rec_text *text, const rec_view *view, brm_node sibling)
{
    brm_status result = rec_result(view, sibling);
    if (rec_is_running(view, sibling)) {
        brm_node focus = brm_rec_focus(view, sibling);
        brm_rec_say(text, " was running");
        if (focus != sibling && rec_is_running(view, focus)) {
            brm_rec_say(text, " ");
            brm_rec_say_title(text, view, focus);
        }
    } else if (result == BRM_READY) {
        brm_rec_say(text, " was interrupted");
        brm_rec_say_interruption(text, view, rec_past(view, sibling)->run.end);
    } else {
        brm_node decider = brm_rec_decider(view, sibling);
        bool has_declined = decider == sibling && rec_role_of(view, sibling) == REC_TASK &&
                            brm_rec_refused(view, sibling);
        brm_rec_say(text, has_declined ? " declined to start"
                                       : (result == BRM_SUCCESS ? " succeeded" : " failed"));
        brm_rec_say_given_cause(text, view, rec_past(view, sibling)->run.end);
        if (brm_rec_adds_to_result(view, sibling, decider)) {
            brm_rec_say(text, ", as ");
            brm_rec_say_cause(text, view, decider);
        }
    }
}

static void say_sibling(rec_text *text, const rec_view *view, brm_node chosen, brm_node branch,
                        brm_node subject)
{
    rec_role role = rec_role_of(view, rec_parent(view, branch));
    const char *place = role == REC_PRIORITY || role == REC_REACTIVE || role == REC_SELECTOR
                            ? (chosen < branch ? "above" : "below")
                            : (role == REC_RANDOM ? "picked before" : "before");
    if (view->nodes[chosen].name == view->nodes[subject].name) {
        brm_rec_say_exact_title(text, view, chosen);
    } else {
        brm_rec_say_title(text, view, chosen);
    }
    brm_rec_say(text, ", %s ", role == REC_CUSTOM ? "chosen over" : place);
    say_subject(text, view, branch, subject);
    brm_rec_say(text, ",");
    say_state_of(text, view, chosen);
}

static void say_scores(rec_text *text, const rec_view *view, brm_node chosen, brm_node branch,
                       brm_node subject)
{
    const rec_entry *own = rec_past(view, branch)->guard;
    const rec_entry *winning = rec_past(view, chosen)->guard;
    say_subject(text, view, branch, subject);
    if (own->type == BRM_BOOL) {
        brm_rec_say_no_candidate(text, view, branch);
        return;
    }
    brm_rec_say(text, " scored ");
    brm_rec_say_value(text, view, own);
    brm_rec_say_reads(text, view, branch);
    brm_rec_say(text, ", and ");
    brm_rec_say_title(text, view,
                      *view->nodes[chosen].info.label ? chosen : brm_rec_focus(view, chosen));
    brm_rec_say(text, " won with ");
    brm_rec_say_value(text, view, winning);
    brm_rec_say_reads(text, view, chosen);
    if (own->type == BRM_FLOAT && winning->type == BRM_FLOAT &&
        own->as_float >= winning->as_float) {
        rec_span margin = brm_rec_argument(view, rec_parent(view, branch), "margin");
        brm_rec_say(
            text, own->as_float > winning->as_float ? ", helped by the margin of %S" : " on a tie",
            margin);
    }
}

void brm_rec_say_obstacle(rec_text *text, const rec_view *view, brm_node branch, brm_node subject)
{
    if (branch == 0) {
        brm_rec_say(text, "the agent had not yet had a tick in this tree");
        return;
    }
    brm_node parent = rec_parent(view, branch);
    brm_node chosen = brm_rec_chosen_child(view, parent);
    rec_role role = rec_role_of(view, parent);
    const rec_entry *enter = rec_past(view, parent)->run.enter;
    bool is_scored = chosen != BRM_NO_NODE && (role == REC_UTILITY || role == REC_RANKED);
    if (rec_role_of(view, branch) == REC_HANDLER && rec_is_running(view, parent)) {
        say_why_not_fired(text, view, branch);
    } else if (chosen == BRM_NO_NODE) {
        brm_rec_say_cause(text, view, parent);
    } else if (brm_rec_awaited(view, parent) != BRM_NO_NODE && (is_scored || chosen > branch)) {
        brm_rec_say_title(text, view, parent);
        brm_rec_say_wait(text, view, brm_rec_awaited(view, parent));
    } else if (role == REC_SLOT && rec_past(view, parent)->guard != NULL) {
        brm_rec_say(text, "the slot was given ");
        brm_rec_say_value(text, view, rec_past(view, parent)->guard);
    } else if (role == REC_GRAPH || role == REC_STATE) {
        say_other_state(text, view, chosen, state_around(view, subject, branch));
    } else if (role == REC_IF) {
        brm_rec_say_test(text, view, parent);
    } else if (is_scored && rec_past(view, branch)->guard && rec_past(view, chosen)->guard) {
        say_scores(text, view, chosen, branch, subject);
    } else if (enter->detail == REC_FOUND && (is_scored || chosen > branch)) {
        brm_rec_say_title(text, view, parent);
        brm_rec_say(text, " had gone on to ");
        brm_rec_say_title(text, view, chosen);
        brm_rec_say(text, " before %t, and what came earlier is not in the recording", enter->time);
    } else {
        say_sibling(text, view, chosen, branch, subject);
    }
}
