#include "../../src/util/allocator.h"
#include "recording.h"
#include "text.h"

static const struct {
    const char *kind;
    rec_role role;
} roles[] = {
    {"root", REC_ROOT},
    {"task", REC_TASK},
    {"request", REC_TASK},
    {"action", REC_ACTION},
    {"exclusive action", REC_ACTION},
    {"check", REC_TEST},
    {"condition", REC_TEST},
    {"wait", REC_WAIT},
    {"wait_until", REC_WAIT_UNTIL},
    {"wait_for", REC_WAIT_FOR},
    {"sequence", REC_SEQUENCE},
    {"selector", REC_SELECTOR},
    {"random_sequence", REC_RANDOM},
    {"random_selector", REC_RANDOM},
    {"ranked_selector", REC_RANKED},
    {"parallel", REC_PARALLEL},
    {"parallel_selector", REC_PARALLEL},
    {"race", REC_PARALLEL},
    {"priority", REC_PRIORITY},
    {"reactive_sequence", REC_REACTIVE},
    {"utility", REC_UTILITY},
    {"if", REC_IF},
    {"while", REC_WHILE},
    {"on", REC_ON},
    {"score", REC_SCORE},
    {"invert", REC_INVERT},
    {"force_success", REC_FORCE},
    {"force_failure", REC_FORCE},
    {"loop", REC_REPEATER},
    {"repeat", REC_REPEATER},
    {"until_success", REC_REPEATER},
    {"until_failure", REC_REPEATER},
    {"timeout", REC_TIMEOUT},
    {"cooldown", REC_COOLDOWN},
    {"claim", REC_CLAIM},
    {"best", REC_BEST},
    {"for_each", REC_EACH},
    {"try", REC_TRY},
    {"slot", REC_SLOT},
    {"decorator", REC_CUSTOM},
    {"composite", REC_CUSTOM},
    {"graph", REC_GRAPH},
    {"state", REC_STATE},
    {"always", REC_ALWAYS},
};

void brm_rec_classify(rec_tree *tree, brm_node id)
{
    rec_node *node = &tree->nodes[id];
    for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
        if (strcmp(node->info.kind, roles[i].kind) == 0) {
            node->role = roles[i].role;
        }
    }
    rec_role above = id > 0 ? tree->nodes[node->info.parent].role : REC_PLAIN;
    if ((above == REC_GRAPH || above == REC_STATE) && node->role != REC_STATE &&
        node->role != REC_GRAPH && node->role != REC_ALWAYS &&
        strcmp(node->info.kind, "run") != 0) {
        node->role = REC_HANDLER;
    }
}

brm_result brm_rec_view_open(rec_view *view, const brm_track *track)
{
    *view = (rec_view){.track = (const rec_track *)track};
    if (track == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    const brm_recording *recording = view->track->recording;
    rec_history *history = &view->history;
    view->strings = recording->strings;
    history->nodes =
        brm_allocate_array(&recording->allocator, view->track->most_nodes, sizeof *history->nodes);
    history->names =
        brm_allocate_array(&recording->allocator, recording->string_count, sizeof *history->names);
    return history->nodes != NULL && history->names != NULL ? BRM_OK : BRM_ERROR_MEMORY;
}

void brm_rec_view_close(rec_view *view)
{
    if (view->track == NULL) {
        return;
    }
    const brm_recording *recording = view->track->recording;
    rec_history *history = &view->history;
    brm_release_array(&recording->allocator, history->nodes, view->track->most_nodes,
                      sizeof *history->nodes);
    brm_release_array(&recording->allocator, history->names, recording->string_count,
                      sizeof *history->names);
}

void brm_rec_view_add(rec_view *view, const rec_entry *entry)
{
    brm_rec_history_add(&view->history, entry);
    view->at = entry->time;
    if (entry->kind == BRM_NOTICE_TREE) {
        const rec_tree *tree = &view->track->recording->trees[entry->name];
        view->nodes = tree->nodes;
        view->node_count = tree->node_count;
    }
}

bool brm_rec_view_seek(rec_view *view, brm_time at)
{
    const rec_track *track = view->track;
    at = at == BRM_TIME_MAX ? track->public.to : at;
    if (at < track->public.from || at > rec_round_up(track->public.to)) {
        return false;
    }
    brm_rec_view_add(view, track->entries);
    for (uint32_t i = 1; i < track->count && track->entries[i].time <= at; i++) {
        brm_rec_view_add(view, &track->entries[i]);
    }
    view->at = at;
    return true;
}

brm_node brm_rec_branch(const rec_view *view, brm_node outer, brm_node node)
{
    while (rec_parent(view, node) != outer) {
        node = rec_parent(view, node);
    }
    return node;
}

brm_node brm_rec_chosen_child(const rec_view *view, brm_node node)
{
    brm_node chosen = BRM_NO_NODE;
    const rec_entry *latest = NULL;
    REC_EACH_CHILD (view, child, node) {
        rec_role role = rec_role_of(view, child);
        if (role == REC_HANDLER || role == REC_ALWAYS || !rec_was_tried(view, child)) {
            continue;
        }
        const rec_entry *end = rec_past(view, child)->run.end;
        if (end == NULL) {
            return child;
        }
        // A rival that was stopped ends after the child that decided the matter.
        bool is_bystander = end->kind == BRM_NOTICE_STOP &&
                            (end->detail == BRM_STOP_PARALLEL || end->detail == BRM_STOP_PREEMPTED);
        bool is_own_doing = end->other != BRM_NO_NODE && rec_is_within(view, end->other, node);
        if (rec_follows(end, latest) && !(is_bystander && is_own_doing)) {
            chosen = child;
            latest = end;
        }
    }
    return chosen;
}

bool brm_rec_still_bears(const rec_view *view, brm_node node, brm_node chosen)
{
    if (rec_role_of(view, node) == REC_ALWAYS) {
        const rec_entry *enter = rec_past(view, node)->run.enter;
        return enter != NULL && enter->time == view->at;
    }
    if (node == 0 || !rec_was_tried(view, node) || chosen == BRM_NO_NODE || chosen == node) {
        return rec_was_tried(view, node);
    }
    const rec_entry *end = rec_past(view, node)->run.end;
    switch (rec_role_of(view, rec_parent(view, node))) {
    case REC_PRIORITY:
    case REC_REACTIVE:
        return node < chosen;
    case REC_UTILITY:
        // Scoring begins each evaluation.
        return rec_follows(end, rec_past(view, node)->guard) && end->kind != BRM_NOTICE_STOP;
    case REC_GRAPH:
    case REC_STATE:
        return end == NULL || (rec_role_of(view, node) == REC_HANDLER && end->time == view->at);
    default:
        return true;
    }
}

brm_node brm_rec_untried_branch(const rec_view *view, brm_node node)
{
    brm_node branch = BRM_NO_NODE;
    for (; node != BRM_NO_NODE && rec_role_of(view, node) != REC_ALWAYS;
         node = rec_parent(view, node)) {
        brm_node chosen =
            node > 0 ? brm_rec_chosen_child(view, rec_parent(view, node)) : BRM_NO_NODE;
        branch = brm_rec_still_bears(view, node, chosen) ? branch : node;
    }
    return branch;
}
