// `for_each` and `best`.
#include <math.h>

#include "mind.h"

brm_status visit_for_each(mind *self, copy *at)
{
    if (!at->is_running) {
        at->items = evaluate(self, at, at->node->exprs[0]);
        at->at = 0;
    }
    count_case(self, CASE_FOR_EACH_RESUMED, at->is_running && at->at > 0);
    for (; (uint32_t)at->at < brm_count_items(at->items); at->at++) {
        at->local = brm_get_item(at->items, (uint32_t)at->at);
        brm_status status = visit(self, at->children[0]);
        if (status != BRM_SUCCESS) {
            return status;
        }
    }
    return BRM_SUCCESS;
}

// The items that pass `where`, from the best down.
typedef struct ranking {
    brm_value items[MANY_CAPACITY];
    float scores[MANY_CAPACITY];
    int count;
    float least;
} ranking;

static ranking rank(mind *self, copy *at)
{
    const int *exprs = at->node->exprs;
    brm_value list = evaluate(self, at, exprs[BEST_LIST]);
    ranking made = {.count = 0};
    for (uint32_t i = 0; i < brm_count_items(list); i++) {
        brm_value item = brm_get_item(list, i);
        at->judged = &item;
        if (!exprs[BEST_WHERE] || holds_true(self, at, BEST_WHERE)) {
            float score = as_number(evaluate(self, at, exprs[BEST_SCORE]));
            int place = made.count++;
            for (; place > 0 && made.scores[place - 1] < score; place--) {
                made.items[place] = made.items[place - 1];
                made.scores[place] = made.scores[place - 1];
            }
            made.items[place] = item;
            made.scores[place] = score;
        }
        at->judged = NULL;
    }
    made.least = exprs[BEST_MIN] ? (float)int_or(self, at, BEST_MIN, 0) : -INFINITY;
    count_case(self, CASE_BEST_BELOW_MIN, made.count && made.scores[made.count - 1] < made.least);
    return made;
}

bool score_best(mind *self, copy *at, float *score)
{
    ranking found = rank(self, at);
    count_case(self, CASE_BEST_RANKED, found.count > 0);
    *score = found.scores[0];
    return found.count > 0 && *score >= found.least;
}

static bool is_same_candidate(brm_value a, brm_value b)
{
    brm_entity who = a.type == BRM_STRUCT ? brm_get_item(a, GOAL_WHO).as_entity : 0;
    return who ? who == brm_get_item(b, GOAL_WHO).as_entity : same_value(a, b);
}

static bool has_failed(const copy *at, brm_value item)
{
    bool found = false;
    for (uint32_t i = 0; i < brm_count_items(at->items); i++) {
        found = found || is_same_candidate(brm_get_item(at->items, i), item);
    }
    return found;
}

// Returns false if it has no room to remember the candidate.
static bool rule_out(mind *self, copy *at)
{
    const expr *list = &self->crowd->brain->exprs[at->node->exprs[BEST_LIST]];
    int var = list->op == OP_VAR && list->subject == VAR_MANY ? VAR_MANY : VAR_NUMS;
    return brm_count_items(at->items) < (var == VAR_MANY ? MANY_CAPACITY : LIST_CAPACITY) &&
           apply_change(self, &at->items, var, &(change){CHANGE_ADD, at->local});
}

static bool is_still_best(mind *self, copy *at, const ranking *found)
{
    float margin = (float)int_or(self, at, BEST_MARGIN, 0);
    int own = 0;
    while (own < found->count && !is_same_candidate(found->items[own], at->local)) {
        own++;
    }
    if (own == found->count || found->scores[own] + margin < found->least) {
        return false;
    }
    for (int i = 0; i < found->count; i++) {
        if (i != own && found->scores[i] > found->scores[own] + margin &&
            !has_failed(at, found->items[i])) {
            return false;
        }
    }
    count_case(self, CASE_BEST_KEPT_BY_MARGIN, margin > 0 && found->scores[0] > found->scores[own]);
    count_case(self, CASE_BEST_ITEM_MOVED, !same_value(at->local, found->items[own]));
    at->local = found->items[own];
    return true;
}

static brm_status try_candidates(mind *self, copy *at, ranking found)
{
    for (int i = 0; i < found.count && found.scores[i] >= found.least; i++) {
        if (has_failed(at, found.items[i])) {
            continue;
        }
        at->local = found.items[i];
        brm_status status = visit(self, at->children[0]);
        if (status != BRM_FAILURE) {
            count_case(self, CASE_BEST_FELL_BACK, i > 0);
            return status;
        }
        rule_out(self, at);
    }
    return BRM_FAILURE;
}

brm_status visit_best(mind *self, copy *at)
{
    if (!at->is_running) {
        at->items = brm_list(&at->local, 0);
        return try_candidates(self, at, rank(self, at));
    }
    if (!at->awaited && at->node->option && is_on_beat(self, at->node->period) &&
        !is_held_off(self, at)) {
        ranking found = rank(self, at);
        if (!is_still_best(self, at, &found)) {
            count_case(self, CASE_BEST_SWITCHED, true);
            if (!begin_interruption(self, at, BRM_STOP_PREEMPTED, BRM_RUNNING)) {
                return try_candidates(self, at, found);
            }
        }
    }
    if (at->awaited) {
        return await_exit(self, at) == BRM_RUNNING ? BRM_RUNNING
                                                   : try_candidates(self, at, rank(self, at));
    }
    brm_status status = visit(self, at->children[0]);
    if (status != BRM_FAILURE) {
        return status;
    }
    bool has_room = rule_out(self, at);
    count_case(self, has_room ? CASE_BEST_LOST_RUNNING : CASE_BEST_GAVE_UP, true);
    return has_room ? try_candidates(self, at, rank(self, at)) : BRM_FAILURE;
}
