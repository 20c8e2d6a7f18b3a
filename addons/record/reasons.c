#include "reasons.h"

#include "candidates.h"

enum {
    REASONS_SHOWN = 6
};

typedef struct reason {
    brm_node node, child; // `node` gave way to `child`, which may be BRM_NO_NODE
    bool is_by_default;   // the other children failed
} reason;

// The test that opens a sequence is a guard in all but name.
static brm_node opening_test(const rec_view *view, brm_node sequence, brm_node child)
{
    brm_node first = sequence + 1;
    if (child == BRM_NO_NODE || child == first || rec_result(view, first) != BRM_SUCCESS ||
        !rec_was_tried(view, first)) {
        return BRM_NO_NODE;
    }
    brm_node decider = brm_rec_decider(view, first);
    return rec_role_of(view, decider) == REC_TEST || rec_was_forced(view, decider) ? decider
                                                                                   : BRM_NO_NODE;
}

static bool has_own_reason(const rec_view *view, brm_node node, brm_node child)
{
    const rec_node_past *past = rec_past(view, node);
    switch (rec_role_of(view, node)) {
    case REC_WHILE:
    case REC_IF:
        return rec_is_in_run(view, past->guard, node);
    case REC_ON:
        return rec_is_in_run(view, past->take, node);
    case REC_SCORE:
        return past->guard != NULL;
    case REC_BEST:
    case REC_EACH:
        return brm_rec_item(view, node) != NULL;
    case REC_SLOT:
        return rec_is_in_run(view, past->guard, node);
    case REC_TRY:
        return child != BRM_NO_NODE && child != node + 1 && rec_was_tried(view, node + 1) &&
               !rec_is_running(view, node + 1);
    case REC_SEQUENCE:
    case REC_REACTIVE:
        return opening_test(view, node, child) != BRM_NO_NODE;
    case REC_RANDOM:
        return child != BRM_NO_NODE;
    case REC_STATE:
        return (child == BRM_NO_NODE || rec_role_of(view, child) != REC_STATE) &&
               brm_rec_say_arrival(NULL, view, node);
    default:
        return false;
    }
}

static void say_reason(rec_text *text, const rec_view *view, reason why)
{
    const rec_node_past *past = rec_past(view, why.node);
    rec_role role = rec_role_of(view, why.node);
    if (why.is_by_default) {
        brm_rec_say_losers(text, view, why.node, why.child);
    } else if (role == REC_ON) {
        // With `again: ignore`, the latest to come is not the one that started it.
        const rec_entry *start =
            rec_is_leaf(view, why.node) ? NULL : rec_past(view, why.node + 1)->run.enter;
        brm_rec_say(text, "%s came at %t", view->nodes[why.node].info.name,
                    rec_is_in_run(view, start, why.node) ? start->time : past->take->time);
    } else if (role == REC_SCORE) {
        brm_rec_say(text, "its score of ");
        brm_rec_say_value(text, view, past->guard);
        brm_rec_say_reads(text, view, why.node);
        brm_rec_say(text, " won");
    } else if (role == REC_BEST) {
        brm_rec_say_choice(text, view, why.node);
    } else if (role == REC_EACH) {
        brm_rec_say(text, "it had reached ");
        brm_rec_say_item(text, view, brm_rec_item(view, why.node));
    } else if (role == REC_SLOT) {
        brm_rec_say(text, "the slot %s was given ", view->nodes[why.node].info.name);
        brm_rec_say_value(text, view, past->guard);
    } else if (role == REC_TRY) {
        brm_rec_say(text, "it was cleaning up after ");
        brm_rec_say_cause(text, view, brm_rec_focus(view, why.node + 1));
    } else if (role == REC_RANDOM) {
        brm_rec_say_title(text, view, why.node);
        brm_rec_say(text, " picked it at random");
    } else if (role == REC_STATE) {
        brm_rec_say_arrival(text, view, why.node);
    } else {
        bool is_guard = role == REC_WHILE || role == REC_IF;
        brm_node test = is_guard ? why.node : opening_test(view, why.node, why.child);
        const rec_entry *guard = rec_past(view, test)->guard;
        if (rec_was_forced(view, test)) {
            brm_rec_say_cause(text, view, test);
            return;
        }
        brm_rec_say_test(text, view, test);
        if (role != REC_WHILE && role != REC_REACTIVE && guard != NULL && guard->time != view->at) {
            brm_rec_say(text, " at %t", guard->time);
        }
    }
}

void brm_rec_say_reasons(rec_text *text, const rec_view *view, brm_node top, brm_node node)
{
    // Innermost first. Above a guard or an event, what failed is no longer the point.
    reason reasons[REASONS_SHOWN];
    uint32_t count = 0;
    uint32_t guards = 0;
    for (brm_node child = BRM_NO_NODE; node != rec_parent(view, top) && count < REASONS_SHOWN;
         child = node, node = rec_parent(view, node)) {
        if (has_own_reason(view, node, child)) {
            reasons[count++] = (reason){node, child, false};
            guards++;
        } else if (guards == 0 && child != BRM_NO_NODE &&
                   brm_rec_say_losers(NULL, view, node, child) > 0) {
            reasons[count++] = (reason){node, child, true};
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *before = i > guards ? "; " : brm_rec_separator(i, guards + (count > guards));
        brm_rec_say(text, "%s", i == 0 ? ", because " : before);
        brm_rec_say(text, i == guards ? "nothing ahead of it could run" : "");
        if (i == guards && text->is_brief) {
            return;
        }
        brm_rec_say(text, i == guards ? ": " : "");
        say_reason(text, view, reasons[count - 1 - i]);
    }
}

void brm_rec_say_interrupted(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_entry *latest = NULL;
    for (brm_node leaf = 0; leaf < view->node_count && !text->is_full; leaf++) {
        const rec_entry *end = rec_past(view, leaf)->lasted.end;
        if (!rec_is_leaf(view, leaf) || !rec_follows(end, latest) || end->kind != BRM_NOTICE_STOP ||
            end->detail != BRM_STOP_PREEMPTED) {
            continue;
        }
        brm_node rival = brm_rec_rival(view, end);
        if (rival != BRM_NO_NODE && rec_is_within(view, node, rival) &&
            rec_is_in_run(view, end, rival)) {
            latest = end;
        }
    }
    if (latest != NULL) {
        brm_rec_say(text, " It took over from ");
        brm_rec_say_title(text, view, latest->node);
        brm_rec_say(text, ".");
    }
}

// The nearest node at or above a decider that says when it is asked again.
static brm_node periodic_above(const rec_view *view, brm_node node)
{
    while (node != BRM_NO_NODE && brm_rec_argument(view, node, "period").length == 0 &&
           (brm_rec_argument(view, node, "every").length == 0 || !rec_is_running(view, node))) {
        node = rec_parent(view, node);
    }
    return node;
}

// The nearest node at or above a decider that a `commit` or a `finally` holds up.
static brm_node waiter_above(const rec_view *view, brm_node node)
{
    while (node != BRM_NO_NODE && brm_rec_awaited(view, node) == BRM_NO_NODE) {
        node = rec_parent(view, node);
    }
    return node;
}

bool brm_rec_say_unseen_write(rec_text *text, const rec_view *view, brm_node decider)
{
    const rec_entry *guard = rec_past(view, decider)->guard;
    if (!rec_is_in_run(view, guard, decider)) {
        return false;
    }
    for (const rec_entry *read = brm_rec_first_read(guard, decider); read < guard; read++) {
        const rec_entry *write = view->history.names[read->name].write;
        // The game's write bears the time of the step before it.
        bool is_later = write != NULL && write->node == BRM_NO_NODE && write->time == view->at;
        if (!rec_follows(write, guard) || is_later || rec_is_same_value(write, read)) {
            continue;
        }
        if (text != NULL) {
            brm_rec_say(text, " %s became ", view->strings[write->name]);
            brm_rec_say_value(text, view, write);
            brm_rec_say(text, " %s %t, but had not been checked again",
                        write->node == BRM_NO_NODE ? "after" : "at", write->time);
            brm_node periodic = periodic_above(view, decider);
            brm_node waiter = waiter_above(view, decider);
            if (waiter != BRM_NO_NODE) {
                brm_rec_say(text, ": ");
                brm_rec_say_title(text, view, waiter);
                brm_rec_say_wait(text, view, brm_rec_awaited(view, waiter));
            } else if (periodic != BRM_NO_NODE) {
                rec_span period = brm_rec_argument(view, periodic, "period");
                brm_rec_say(text, ": ");
                brm_rec_say_title(text, view, periodic);
                brm_rec_say(text, " checks every %S",
                            period.length > 0 ? period : brm_rec_argument(view, periodic, "every"));
            }
            brm_rec_say(text, ".");
        }
        return true;
    }
    return false;
}
