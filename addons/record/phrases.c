#include "phrases.h"

enum {
    READS_SHOWN = 8
};

static bool is_named_by_brain(const rec_node *node)
{
    return node->role == REC_ROOT || node->role == REC_TASK || node->role == REC_ACTION ||
           node->role == REC_STATE || node->role == REC_GRAPH || node->role == REC_CUSTOM ||
           strcmp(node->info.kind, "tree") == 0 || strcmp(node->info.kind, "condition") == 0 ||
           strcmp(node->info.kind, "parameter") == 0;
}

void brm_rec_say_title(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_node *named = &view->nodes[node];
    const brm_node_info *info = &named->info;
    bool is_chooser = named->role >= REC_SEQUENCE && named->role <= REC_UTILITY;
    if (*info->label != '\0') {
        brm_rec_say(text, "%s", info->label);
    } else if (is_named_by_brain(named)) {
        brm_rec_say(text, "%s", info->name);
    } else if (is_chooser || (!rec_is_leaf(view, node) && strcmp(info->text, info->kind) == 0)) {
        brm_rec_say(text, "the %s at line %u", info->kind, info->position.line);
    } else {
        brm_rec_say(text, "`%s`", info->text);
    }
}

void brm_rec_say_exact_title(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_node *named = &view->nodes[node];
    if (named->has_namesake && *named->info.label == '\0' && is_named_by_brain(named) &&
        named->role != REC_STATE) {
        brm_rec_say(text, "%s", named->info.text);
    } else {
        brm_rec_say_title(text, view, node);
    }
}

void brm_rec_say_full_title(rec_text *text, const rec_view *view, brm_node node)
{
    brm_rec_say_exact_title(text, view, node);
    if (*view->nodes[node].info.label != '\0') {
        return;
    }
    while ((node = rec_parent(view, node)) != BRM_NO_NODE) {
        const brm_node_info *info = &view->nodes[node].info;
        if (*info->label != '\0' || strcmp(info->kind, "tree") == 0) {
            brm_rec_say(text, " in ");
            brm_rec_say_title(text, view, node);
            return;
        }
    }
}

void brm_rec_say_value(rec_text *text, const rec_view *view, const rec_entry *entry)
{
    if (rec_is_text(entry->type)) {
        brm_rec_say(text, entry->type == BRM_STRING ? "\"%s\"" : "%s",
                    view->strings[entry->as_text]);
    } else {
        brm_rec_say(text, "%v", rec_value(entry));
    }
}

const char *brm_rec_separator(uint32_t index, uint32_t count)
{
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

// The comma or parenthesis that ends the argument at `next`, or the end of the text.
static const char *end_of_argument(const char *next)
{
    size_t depth = 0;
    for (bool is_quoted = false; *next != '\0'; next++) {
        if (is_quoted) {
            is_quoted = *next != '"';
            next += *next == '\\' && next[1] != '\0';
        } else if (depth == 0 && (*next == ',' || *next == ')')) {
            break;
        } else {
            is_quoted = *next == '"';
            depth = depth + (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
        }
    }
    return next;
}

rec_span brm_rec_argument(const rec_view *view, brm_node node, const char *name)
{
    const char *next = strchr(view->nodes[node].info.text, '(');
    size_t length = name != NULL ? strlen(name) : 0;
    while (next != NULL && (*next == '(' || *next == ',')) {
        const char *start = next + 1 + strspn(next + 1, " ");
        next = end_of_argument(start);
        if (name == NULL || (strncmp(start, name, length) == 0 && start[length] == ':')) {
            start += name != NULL ? length + 1 + strspn(start + length + 1, " ") : 0;
            return (rec_span){start, (size_t)(next - start)};
        }
    }
    return (rec_span){"", 0};
}

// A further pass may ask again at the time of entry, but only once the child has been entered.
static bool was_asked_on_entry(const rec_view *view, brm_node node)
{
    const rec_node_past *past = rec_past(view, node);
    const rec_entry *child = rec_is_leaf(view, node) ? NULL : rec_past(view, node + 1)->run.enter;
    return past->guard != NULL && past->run.enter != NULL && past->run.enter->detail == 0 &&
           past->guard->time == past->run.enter->time &&
           !(rec_is_in_run(view, child, node) && child < past->guard);
}

static rec_span expression_of(const rec_view *view, brm_node node)
{
    const brm_node_info *info = &view->nodes[node].info;
    rec_span special = {"", 0};
    if (strcmp(info->kind, "condition") == 0) {
        return (rec_span){info->text, strlen(info->text)};
    }
    if (rec_role_of(view, node) == REC_HANDLER) {
        special = brm_rec_argument(view, node, strcmp(info->kind, "on") == 0 ? "if" : "while");
    } else if (rec_role_of(view, node) == REC_ALWAYS) {
        special = brm_rec_argument(view, node, "if");
    } else if (was_asked_on_entry(view, node)) {
        special = brm_rec_argument(view, node, "start");
    }
    return special.length > 0 ? special : brm_rec_argument(view, node, NULL);
}

// What the game gave as the cause of what was read; else empty.
static const char *cause_of_read(const rec_view *view, const rec_entry *read)
{
    if (rec_is_read_with_cause(read)) {
        return view->strings[read->cause];
    }
    const rec_name_past *past = &view->history.names[read->name];
    bool has_changed = rec_follows(past->write, read) && !rec_is_same_value(past->write, read);
    return rec_follows(past->cause, past->write) && !has_changed
               ? view->strings[past->cause->as_text]
               : view->strings[0];
}

static void say_aside(rec_text *text, const char *cause)
{
    if (*cause != '\0') {
        brm_rec_say(text, " (%s)", cause);
    }
}

void brm_rec_say_given_cause(rec_text *text, const rec_view *view, const rec_entry *end)
{
    say_aside(text, end->kind == BRM_NOTICE_RESULT ? view->strings[end->name] : "");
}

void brm_rec_say_reads(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_entry *guard = rec_past(view, node)->guard;
    const rec_entry *first = guard != NULL ? brm_rec_first_read(guard, node) : NULL;
    if (first == guard) {
        return;
    }
    if (first + 1 == guard && guard->type == BRM_FLOAT && rec_is_same_value(first, guard)) {
        brm_rec_say(text, " (%s)", view->strings[first->name]);
        return;
    }
    bool is_cut = guard - first > READS_SHOWN;
    first = is_cut ? guard - READS_SHOWN : first;
    brm_rec_say(text, is_cut ? " (..., " : " (");
    for (const rec_entry *read = first; read < guard; read++) {
        const rec_entry *twin = first;
        while (twin->name != read->name || !rec_is_same_value(twin, read) ||
               cause_of_read(view, twin) != cause_of_read(view, read)) {
            twin++;
        }
        if (twin == read) {
            brm_rec_say(text, "%s%s = ", read > first ? ", " : "", view->strings[read->name]);
            brm_rec_say_value(text, view, read);
            say_aside(text, cause_of_read(view, read));
        }
    }
    brm_rec_say(text, ")");
}

// Whether the expression is just `name`, or one call of it.
static bool is_only(rec_span expression, const char *name)
{
    size_t length = strlen(name);
    if (expression.length < length || memcmp(expression.start, name, length) != 0) {
        return false;
    }
    const char *next = expression.start + length;
    if (expression.length == length || *next != '(') {
        return expression.length == length;
    }
    do {
        next = end_of_argument(next + 1);
    } while (*next == ',');
    return next + 1 == expression.start + expression.length;
}

void brm_rec_say_test(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_entry *guard = rec_past(view, node)->guard;
    rec_span expression = expression_of(view, node);
    if (guard == NULL) {
        brm_rec_say(text, "`%S` was not checked while recording", expression);
        return;
    }
    const rec_entry *first = brm_rec_first_read(guard, node);
    rec_span subject = expression;
    if (subject.length > 4 && strncmp(subject.start, "not ", 4) == 0) {
        subject = (rec_span){subject.start + 4, subject.length - 4};
    }
    if (first + 1 == guard && is_only(subject, view->strings[first->name])) {
        brm_rec_say(text, "%S was ", subject);
        brm_rec_say_value(text, view, first);
        say_aside(text, cause_of_read(view, first));
    } else {
        brm_rec_say(text, "`%S` was ", expression);
        brm_rec_say_value(text, view, guard);
        brm_rec_say_reads(text, view, node);
    }
}

bool brm_rec_test_failed(const rec_view *view, brm_node node)
{
    const rec_entry *guard = rec_past(view, node)->guard;
    return guard != NULL && guard->type == BRM_BOOL && !guard->as_bool;
}

brm_node brm_rec_rival(const rec_view *view, const rec_entry *stop)
{
    brm_node rival = stop->other;
    if (rival == BRM_NO_NODE || stop->node == BRM_NO_NODE ||
        rec_is_within(view, stop->node, rival)) {
        return BRM_NO_NODE;
    }
    while (!rec_is_within(view, stop->node, rec_parent(view, rival))) {
        rival = rec_parent(view, rival);
    }
    return rival;
}

// A guard's values are told only while they are still those that caused the stop.
static bool say_guard_of(rec_text *text, const rec_view *view, const rec_entry *stop)
{
    const rec_entry *guard = rec_past(view, stop->other)->guard;
    if (rec_role_of(view, stop->other) != REC_WHILE || guard == NULL || guard->time != stop->time ||
        !brm_rec_test_failed(view, stop->other)) {
        return false;
    }
    brm_rec_say(text, " because ");
    brm_rec_say_test(text, view, stop->other);
    return true;
}

brm_node brm_rec_awaited(const rec_view *view, brm_node node)
{
    const rec_entry *wait = rec_past(view, node)->wait;
    bool is_current = rec_is_in_run(view, wait, node) && rec_is_running(view, wait->other);
    return is_current ? wait->other : BRM_NO_NODE;
}

void brm_rec_say_wait(rec_text *text, const rec_view *view, brm_node awaited)
{
    brm_rec_say(text, " was waiting for ");
    brm_rec_say_title(text, view, awaited);
}

// A node that chooses has stopped something beneath it, with no rival to show for it.
static bool say_chooser_of(rec_text *text, const rec_view *view, const rec_entry *stop)
{
    brm_node chooser = stop->other;
    if (stop->detail != BRM_STOP_PREEMPTED || chooser == BRM_NO_NODE || stop->node <= chooser ||
        !rec_is_within(view, stop->node, chooser)) {
        return false;
    }
    const rec_entry *wait = rec_past(view, chooser)->wait;
    if (rec_role_of(view, chooser) == REC_BEST) {
        brm_rec_say(text, " because its item was no longer the best candidate");
    } else if (rec_follows(wait, stop) &&
               !rec_is_within(view, wait->other, brm_rec_branch(view, chooser, stop->node))) {
        brm_rec_say(text, " before it began, to wait for ");
        brm_rec_say_title(text, view, wait->other);
    } else {
        return false;
    }
    return true;
}

void brm_rec_say_forcing(rec_text *text, const rec_entry *force)
{
    brm_rec_say(text, " was forced to %s", force->detail == BRM_SUCCESS ? "succeed" : "fail");
}

// The node whose forcing caused a stop, or BRM_NO_NODE.
static brm_node forced_around(const rec_view *view, const rec_entry *stop)
{
    brm_node node = stop->detail == BRM_STOP_HALTED ? stop->node : BRM_NO_NODE;
    for (; node != BRM_NO_NODE; node = rec_parent(view, node)) {
        const rec_entry *force = rec_past(view, node)->force;
        if (force != NULL && force->time >= stop->time) {
            break;
        }
    }
    return node;
}

void brm_rec_say_interruption(rec_text *text, const rec_view *view, const rec_entry *stop)
{
    static const char *const reasons[] = {
        [BRM_STOP_SUCCEEDED] = "",
        [BRM_STOP_FAILED] = "",
        [BRM_STOP_PREEMPTED] = " by a rival",
        [BRM_STOP_GUARD] = " by a guard",
        [BRM_STOP_TIMEOUT] = " by a timeout",
        [BRM_STOP_EVENT] = " because its event came again",
        [BRM_STOP_PARALLEL] = " because a parallel ended",
        [BRM_STOP_TRANSITION] = " by a change of state",
        [BRM_STOP_HALTED] = " because the game stopped or restarted the agent",
        [BRM_STOP_REMOVED] = " because the agent was removed",
        [BRM_STOP_RELOADED] = " by a reload",
    };
    brm_node other = stop->detail == BRM_STOP_PREEMPTED ? brm_rec_rival(view, stop) : stop->other;
    brm_node forced = forced_around(view, stop);
    if (say_chooser_of(text, view, stop)) {
        return;
    }
    if (forced != BRM_NO_NODE) {
        brm_rec_say(text, " because ");
        brm_rec_say_title(text, view, forced);
        brm_rec_say_forcing(text, rec_past(view, forced)->force);
    } else if (other == BRM_NO_NODE || stop->detail < BRM_STOP_PREEMPTED ||
               stop->detail >= BRM_STOP_TRANSITION) {
        brm_rec_say(text, "%s", reasons[stop->detail]);
    } else if (stop->detail == BRM_STOP_EVENT) {
        brm_rec_say(text, " because %s came again", view->nodes[other].info.name);
    } else if (stop->detail != BRM_STOP_GUARD || !say_guard_of(text, view, stop)) {
        bool is_decided = stop->detail == BRM_STOP_PARALLEL;
        brm_rec_say(text, is_decided ? " because " : " by ");
        brm_rec_say_title(text, view, other);
        brm_rec_say(text, is_decided ? " ended" : "");
    }
}

void brm_rec_say_since(rec_text *text, const rec_view *view, brm_node node)
{
    const rec_entry *enter = rec_past(view, node)->run.enter;
    brm_rec_say(text, enter->detail == REC_FOUND ? " since %t or before" : " since %t",
                enter->time);
}
