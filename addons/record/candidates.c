#include "candidates.h"

enum {
    CANDIDATES_SHOWN = 3 // of those that were scored, and of those that were left out
};

// An empty list makes no entry, but is read like any other.
rec_candidates brm_rec_candidates(const rec_view *view, brm_node node)
{
    const rec_node_past *past = rec_past(view, node);
    if (past->candidate == NULL ||
        (past->read != NULL && past->read->time > past->candidate->time)) {
        return (rec_candidates){NULL, NULL, NULL};
    }
    rec_candidates all = {brm_rec_first_candidate(past->candidate + 1, node), NULL,
                          past->candidate + 1};
    for (all.scored = all.first; all.scored < all.end && all.scored->detail == BRM_READY;) {
        all.scored++;
    }
    return all;
}

const rec_entry *brm_rec_item(const rec_view *view, brm_node node)
{
    const rec_entry *write = rec_past(view, node)->write;
    return rec_is_in_run(view, write, node) ? write : NULL;
}

void brm_rec_say_item(rec_text *text, const rec_view *view, const rec_entry *item)
{
    brm_rec_say(text, "%s = ", view->strings[item->name]);
    brm_rec_say_value(text, view, item);
}

void brm_rec_say_standing(rec_text *text, const rec_entry *candidate)
{
    static const char *const remarks[] = {
        [BRM_RUNNING] = ", below `min`", [BRM_SUCCESS] = "", [BRM_FAILURE] = ", but had failed"};
    if (candidate->detail == BRM_READY) {
        brm_rec_say(text, "was left out by `where`");
    } else {
        brm_rec_say(text, "scored %v%s", brm_float(candidate->score), remarks[candidate->detail]);
    }
}

// "entity 1 and entity 2 were left out by `where`"
static void say_left_out(rec_text *text, const rec_view *view, rec_candidates all)
{
    uint32_t count = (uint32_t)(all.scored - all.first);
    if (count > CANDIDATES_SHOWN) {
        brm_rec_say(text, count < REC_MAX_CANDIDATES ? "%u items" : "at least %u items", count);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            brm_rec_say(text, "%s", brm_rec_separator(i, count));
            brm_rec_say_value(text, view, &all.first[i]);
        }
    }
    brm_rec_say(text, count == 1 ? " was left out by `where`" : " were left out by `where`");
}

// " (entity 1 scored 0.1; ...)" for all but `chosen`, which may be NULL.
static void say_others(rec_text *text, const rec_view *view, rec_candidates all,
                       const rec_entry *chosen)
{
    if (text->is_brief || all.end == NULL) {
        return;
    }
    uint32_t count = 0;
    bool is_new = chosen != NULL && !rec_is_leaf(view, chosen->node) &&
                  rec_follows(rec_past(view, chosen->node + 1)->run.enter, chosen);
    for (const rec_entry *each = all.scored; each < all.end; each++) {
        if (each != chosen && count++ < CANDIDATES_SHOWN) {
            brm_rec_say(text, count > 1 ? "; " : " (");
            brm_rec_say_value(text, view, each);
            brm_rec_say(text, " ");
            brm_rec_say_standing(text, each);
            brm_rec_say(
                text, each->detail == BRM_SUCCESS && is_new && each < chosen ? ", but failed" : "");
        }
    }
    if (count > CANDIDATES_SHOWN) {
        brm_rec_say(text,
                    all.end - all.scored < REC_MAX_CANDIDATES ? "; and %u more"
                                                              : "; and at least %u more",
                    count - CANDIDATES_SHOWN);
    }
    if (all.scored > all.first) {
        brm_rec_say(text, count++ > 0 ? "; " : " (");
        say_left_out(text, view, all);
    }
    brm_rec_say(text, count > 0 ? ")" : "");
}

void brm_rec_say_choice(rec_text *text, const rec_view *view, brm_node node)
{
    rec_candidates all = brm_rec_candidates(view, node);
    const rec_entry *item = brm_rec_item(view, node);
    const rec_entry *chosen = all.scored;
    while (chosen != all.end && !rec_is_same_value(chosen, item)) {
        chosen++;
    }
    chosen = chosen != all.end ? chosen : NULL;
    brm_rec_say_item(text, view, item);
    brm_rec_say(text, chosen == NULL || chosen == all.scored ? " was the best candidate"
                                                             : " was the candidate in use");
    if (chosen != NULL) {
        brm_rec_say(text, ", with a score of %v", brm_float(chosen->score));
    }
    say_others(text, view, all, chosen);
}

void brm_rec_say_no_candidate(rec_text *text, const rec_view *view, brm_node node)
{
    rec_candidates all = brm_rec_candidates(view, node);
    brm_rec_say(text,
                all.end != NULL ? " had no candidate" : " had no candidate, as its list was empty");
    say_others(text, view, all, NULL);
}
