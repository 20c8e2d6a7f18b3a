// A track as lines of text.
#include "candidates.h"
#include "causes.h"
#include "posts.h"

static bool is_work(const rec_view *view, brm_node node)
{
    rec_role role = rec_role_of(view, node);
    return role == REC_TASK || role == REC_WAIT || role == REC_WAIT_UNTIL || role == REC_WAIT_FOR ||
           strcmp(view->nodes[node].info.kind, "idle") == 0;
}

// What follows an ENTER and the reading of its arguments; the ENTER itself if nothing does.
static const rec_entry *sequel_of(const rec_view *view, const rec_entry *enter)
{
    const rec_entry *end = view->track->entries + view->track->count;
    const rec_entry *next = enter + 1;
    while (next < end && (next->kind == BRM_NOTICE_READ || next->kind == BRM_NOTICE_GUARD)) {
        next++;
    }
    return next < end ? next : enter;
}

static bool is_preemption(const rec_entry *entry)
{
    return entry->kind == BRM_NOTICE_STOP && entry->detail == BRM_STOP_PREEMPTED;
}

// Whether a rival gives way to a slow exit, and so never starts.
static bool withdraws(const rec_view *view, const rec_entry *enter)
{
    const rec_entry *sequel = sequel_of(view, enter);
    return is_preemption(sequel) && sequel->node == enter->node && sequel->time == enter->time &&
           sequel->other < enter->node && rec_is_within(view, enter->node, sequel->other) &&
           enter->detail != REC_FOUND;
}

// Each of these returns whether the entry is notable.

static bool say_entering(rec_text *text, const rec_view *view, const rec_entry *entry)
{
    uint8_t sequel = sequel_of(view, entry)->kind;
    bool starts = is_work(view, entry->node) && !withdraws(view, entry) &&
                  sequel != BRM_NOTICE_DECLINE &&
                  (sequel != BRM_NOTICE_FORCE || entry->detail == REC_FOUND);
    if (entry->detail == REC_FOUND || entry->time < view->track->public.from) {
        brm_rec_say(text, " was already running");
        return starts || rec_role_of(view, entry->node) == REC_STATE;
    }
    brm_rec_say(text, starts ? " started" : " was entered");
    return starts;
}

static bool say_node_entry(rec_text *text, const rec_view *view, const rec_entry *entry)
{
    brm_node node = entry->node;
    rec_role role = rec_role_of(view, node);
    brm_rec_say_exact_title(text, view, node);
    switch (entry->kind) {
    case BRM_NOTICE_ENTER:
        return say_entering(text, view, entry);
    case BRM_NOTICE_RESULT:
        if (role == REC_ALWAYS) {
            brm_rec_say(text, " ran");
            return true;
        }
        brm_rec_say(text, entry->detail == BRM_SUCCESS ? " succeeded" : " failed");
        brm_rec_say_given_cause(text, view, entry);
        return !rec_was_forced(view, node) &&
               (role == REC_ACTION || (is_work(view, node) && !brm_rec_refused(view, node)));
    case BRM_NOTICE_FORCE:
        brm_rec_say_forcing(text, entry);
        return false;
    case BRM_NOTICE_STOP:
        brm_rec_say(text, " was interrupted");
        brm_rec_say_interruption(text, view, entry);
        return is_work(view, node) && (rec_past(view, node)->run.enter == NULL ||
                                       !withdraws(view, rec_past(view, node)->run.enter));
    case BRM_NOTICE_DECLINE:
        brm_rec_say(text, " declined to start");
        return false;
    case BRM_NOTICE_EVALUATE:
        brm_rec_say(text, " tried its branches again");
        return false;
    case BRM_NOTICE_CANDIDATE:
        brm_rec_say(text, ": ");
        brm_rec_say_item(text, view, entry);
        brm_rec_say(text, " ");
        brm_rec_say_standing(text, entry);
        return false;
    case BRM_NOTICE_WAIT:
        brm_rec_say_wait(text, view, entry->other);
        return false;
    case BRM_NOTICE_READ:
        brm_rec_say(text, " read %s = ", view->strings[entry->name]);
        brm_rec_say_value(text, view, entry);
        return false;
    case BRM_NOTICE_GUARD:
        brm_rec_say(text, entry->type == BRM_FLOAT ? " scored " : " evaluated to ");
        brm_rec_say_value(text, view, entry);
        return false;
    default:
        brm_rec_say(text, " consumed %s", view->strings[entry->name]);
        return false;
    }
}

static bool say_transition(rec_text *text, const rec_view *view, const rec_entry *entry)
{
    const char *target =
        entry->node != BRM_NO_NODE ? view->nodes[entry->node].info.name : "its end";
    if (entry->other == BRM_NO_NODE) {
        brm_rec_say(text, "the graph began in %s", target);
        return true;
    }
    brm_rec_say(text, "the graph went from %s to %s", view->nodes[entry->other].info.name, target);
    brm_node handler = brm_rec_handler_of(view, entry->other, entry);
    if (handler != BRM_NO_NODE) {
        brm_rec_say(text, ", by ");
        brm_rec_say_title(text, view, handler);
    }
    return true;
}

static bool is_change(const rec_view *view, const rec_entry *entry)
{
    return entry->detail != REC_FOUND && entry >= view->track->entries + view->track->summary_count;
}

static bool say_entry(rec_text *text, const rec_view *view, const rec_entry *entry)
{
    static const char *const wakers[] = {"nothing", "a timer", "an event", "a write", "the game"};
    switch (entry->kind) {
    case BRM_NOTICE_VISIT:
        brm_rec_say(text, "woken by %s", wakers[entry->detail]);
        return false;
    case BRM_NOTICE_WRITE:
        brm_rec_say(text, is_change(view, entry) ? "%s became " : "%s was ",
                    view->strings[entry->name]);
        brm_rec_say_value(text, view, entry);
        return is_change(view, entry);
    case BRM_NOTICE_CAUSE:
        brm_rec_say(text, "%s: %s", view->strings[entry->name],
                    entry->as_text != 0 ? view->strings[entry->as_text] : "no cause is given");
        return false;
    case BRM_NOTICE_EVENT:
        brm_rec_say(text, "%s came", view->strings[entry->name]);
        return true;
    case BRM_NOTICE_DROP:
        brm_rec_say(text,
                    rec_was_refused(entry) ? "%s was refused: too many were waiting"
                                           : "%s was dropped: nothing consumed it",
                    view->strings[entry->name]);
        return true;
    case BRM_NOTICE_TRANSITION:
        return say_transition(text, view, entry);
    case BRM_NOTICE_PAUSE:
        brm_rec_say(text, "paused");
        return true;
    case BRM_NOTICE_RESUME:
        brm_rec_say(text, "resumed");
        return true;
    case BRM_NOTICE_HALT:
        brm_rec_say(text,
                    is_change(view, entry) ? "stopped by the game" : "already stopped by the game");
        return true;
    case BRM_NOTICE_RESTART:
        brm_rec_say(text, "restarted by the game");
        return true;
    case BRM_NOTICE_TREE:
        brm_rec_say(text, "runs %s, of %s", view->nodes[0].info.name,
                    view->nodes[0].info.position.file);
        return true;
    case BRM_NOTICE_REMOVE:
        brm_rec_say(text, "removed");
        return true;
    default:
        return entry->node != BRM_NO_NODE && say_node_entry(text, view, entry);
    }
}

typedef void (*moment_fn)(void *context, const brm_moment *moment);

static void report_entry(const rec_view *view, const rec_entry *entry, moment_fn report,
                         void *context)
{
    char line[BRM_ANSWER_SIZE];
    rec_text text = brm_rec_text_on(line, sizeof line);
    text.is_exact = true;
    brm_time from = view->track->public.from;
    bool has_name = entry->kind != BRM_NOTICE_TREE && entry->kind != BRM_NOTICE_RESULT;
    brm_moment moment = {.kind = (brm_notice_kind)entry->kind,
                         .time = entry->time > from ? entry->time : from,
                         .node = entry->node,
                         .is_notable = say_entry(&text, view, entry),
                         .text = line,
                         .name = has_name ? view->strings[entry->name] : "",
                         .value = rec_is_text(entry->type)
                                      ? brm_string(view->strings[entry->as_text])
                                      : rec_value(entry)};
    const rec_run *run = entry->node != BRM_NO_NODE ? &rec_past(view, entry->node)->run : NULL;
    moment.since = run != NULL && run->end == entry ? run->enter->time : moment.time;
    moment.status = entry->kind == BRM_NOTICE_RESULT ? (brm_status)entry->detail : BRM_READY;
    report(context, &moment);
}

// Of what was overwritten, only the state that it left is shown.
static void report_summary(rec_view *view, moment_fn report, void *context)
{
    const rec_track *track = view->track;
    for (uint32_t i = 0; i < track->summary_count; i++) {
        brm_rec_view_add(view, &track->entries[i]);
    }
    report_entry(view, view->history.tree, report, context);
    for (brm_node node = 0; node < view->node_count; node++) {
        if (rec_is_running(view, node)) {
            report_entry(view, rec_past(view, node)->run.enter, report, context);
        }
    }
    if (view->history.pause != NULL) {
        report_entry(view, view->history.pause, report, context);
    }
    if (view->history.halt != NULL) {
        report_entry(view, view->history.halt, report, context);
    }
    for (uint32_t name = 0; name < track->recording->string_count; name++) {
        if (view->history.names[name].write != NULL) {
            report_entry(view, view->history.names[name].write, report, context);
        }
    }
}

// A task is entered before its rival is stopped but starts after, and is told in that order.
static void report_entries(rec_view *view, moment_fn report, void *context)
{
    const rec_entry *end = view->track->entries + view->track->count;
    const rec_entry *waiting = NULL;
    for (const rec_entry *entry = view->track->entries + view->track->summary_count; entry < end;
         entry++) {
        brm_rec_view_add(view, entry);
        if (entry->kind == BRM_NOTICE_ENTER && entry->node != BRM_NO_NODE &&
            is_work(view, entry->node) && is_preemption(sequel_of(view, entry)) &&
            !withdraws(view, entry)) {
            waiting = entry;
            continue;
        }
        report_entry(view, entry, report, context);
        if (waiting != NULL && is_preemption(entry) &&
            (entry + 1 == end || !is_preemption(entry + 1))) {
            report_entry(view, waiting, report, context);
            waiting = NULL;
        }
    }
}

brm_result brm_report_timeline(const brm_track *track, moment_fn report, void *context)
{
    rec_view view;
    brm_result result = brm_rec_view_open(&view, report != NULL ? track : NULL);
    if (result == BRM_OK && report != NULL) {
        const rec_track *own = view.track;
        if (own->summary_count > 0) {
            report_summary(&view, report, context);
        }
        report_entries(&view, report, context);
    }
    brm_rec_view_close(&view);
    return result;
}
