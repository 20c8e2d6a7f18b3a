#include <string.h>

#include "mind.h"

static copy *running_child(const copy *at)
{
    for (int i = 0; i < at->child_count; i++) {
        if (at->children[i]->is_running) {
            return at->children[i];
        }
    }
    return NULL;
}

// Returns false if the child is left out.
static bool score_child(mind *self, copy *at, copy *child, float *score)
{
    bool has_score = true;
    if (child->node->kind == NODE_BEST) {
        has_score = score_best(self, child, score);
    } else {
        *score = as_number(evaluate(self, child, child->node->exprs[0]));
    }
    *score += child->is_running ? (float)int_or(self, at, 0, 0) : 0;
    bool is_low = has_score && at->node->exprs[1] && *score < (float)int_or(self, at, 1, 0);
    count_case(self, CASE_UTILITY_BELOW_MIN, is_low && child->is_running);
    return has_score && !is_low;
}

// Written order, unless the children have scores. That of `left_out` is not asked.
static void order_children(mind *self, copy *at, const copy *left_out)
{
    bool has_scores = at->node->kind == NODE_UTILITY || at->node->kind == NODE_RANKED_SELECTOR;
    float scores[MAX_CHILDREN] = {0};
    at->count = 0;
    for (int i = 0; i < at->child_count; i++) {
        copy *child = at->children[i];
        bool wins_ties = has_scores && child->is_running;
        if (has_scores && (child == left_out || !score_child(self, at, child, &scores[i]))) {
            continue;
        }
        int place = at->count++;
        for (; place > 0; place--) {
            float ahead = scores[at->order[place - 1]];
            if (scores[i] < ahead || (scores[i] == ahead && !wins_ties)) {
                break;
            }
            at->order[place] = at->order[place - 1];
        }
        at->order[place] = i;
    }
}

static void shut_out_after(copy *at, int child)
{
    for (int i = child + 1; i < at->child_count; i++) {
        forget_cooldowns(at->children[i]);
    }
}

// `carry_on` is the result after which the next child follows.
static brm_status visit_in_turn(mind *self, copy *at, brm_status carry_on)
{
    if (!at->is_running && !reopen(self, at)) {
        order_children(self, at, NULL);
        at->at = at->resume_at;
        count_case(self, CASE_SEQUENCE_RESUMED, at->resume_at > 0);
        if (at->count == 0) {
            return carry_on;
        }
    } else if (at->is_running && is_passed_over(self, at->children[at->order[at->at]])) {
        return BRM_RUNNING;
    }
    for (;;) {
        brm_status status = visit(self, at->children[at->order[at->at]]);
        if (status == BRM_FAILURE && carry_on == BRM_SUCCESS) {
            shut_out_after(at, at->at);
        }
        if (status != carry_on || ++at->at == at->count) {
            at->resume_at = status == BRM_RUNNING ? at->resume_at : 0;
            return status;
        }
        at->resume_at = at->node->resumes ? at->at : 0;
        if (at->node->option) {
            return BRM_RUNNING;
        }
    }
}

brm_status go_beside(mind *self, copy *child, const signal at_first[EVENT_COUNT],
                     brm_status (*go)(mind *self, copy *at))
{
    signal before[EVENT_COUNT];
    memcpy(before, self->events, sizeof before);
    for (int event = 0; event < EVENT_COUNT; event++) {
        if (before[event].taker != at_first[event].taker) {
            self->events[event].taker_beside = before[event].taker;
        }
        self->events[event].taker = at_first[event].taker;
    }
    brm_status status = go(self, child);
    for (int event = 0; event < EVENT_COUNT; event++) {
        self->events[event].taker_beside = before[event].taker_beside;
        if (self->events[event].taker == at_first[event].taker) {
            self->events[event].taker = before[event].taker;
        }
    }
    return status;
}

static brm_status visit_parallel(mind *self, copy *at, int need)
{
    if (at->awaited) {
        return await_exit(self, at);
    }
    if (!at->is_running) {
        memset(at->results, 0, sizeof at->results);
    }
    signal at_first[EVENT_COUNT];
    memcpy(at_first, self->events, sizeof at_first);
    for (int i = 0; i < at->child_count; i++) {
        if (at->results[i] == BRM_SUCCESS || at->results[i] == BRM_FAILURE) {
            continue;
        }
        brm_status status = at->results[i] = go_beside(self, at->children[i], at_first, visit);
        int successes = 0;
        int failures = 0;
        for (int j = 0; j < at->child_count; j++) {
            successes += at->results[j] == BRM_SUCCESS;
            failures += at->results[j] == BRM_FAILURE;
        }
        if (at->node->kind == NODE_RACE ? status != BRM_RUNNING
                                        : successes >= need || at->child_count - failures < need) {
            return begin_interruption(self, at, BRM_STOP_PARALLEL, status) ? BRM_RUNNING : status;
        }
    }
    return BRM_RUNNING;
}

// Returns BRM_READY if it must choose afresh, after a slow exit.
static brm_status evaluate_children(mind *self, copy *at, brm_status carry_on, const copy *tried)
{
    order_children(self, at, tried);
    for (int i = 0; i < at->count; i++) {
        copy *child = at->children[at->order[i]];
        copy *incumbent = running_child(at);
        brm_status status = child == tried                    ? carry_on
                            : incumbent && incumbent != child ? challenge(self, incumbent, child)
                                                              : visit(self, child);
        if (status == BRM_FAILURE && carry_on == BRM_SUCCESS) {
            shut_out_after(at, i);
        }
        if (status == BRM_RUNNING) {
            return status;
        }
        if (status != carry_on) {
            return interrupt(self, at, BRM_STOP_PREEMPTED,
                             status == BRM_READY ? BRM_RUNNING : status);
        }
        if (child == incumbent && self->owes_beat && holds_commit(at)) {
            return evaluate_children(self, at, carry_on, child);
        }
    }
    return interrupt(self, at, BRM_STOP_PREEMPTED, carry_on);
}

static brm_status visit_priority(mind *self, copy *at, brm_status carry_on)
{
    brm_status status;
    if (at->awaited) {
        status = await_exit(self, at);
    } else if (at->is_running && ((!is_on_beat(self, at->node->period) && !hears_event(self, at)) ||
                                  is_held_off(self, at))) {
        copy *incumbent = running_child(at);
        status = visit(self, incumbent);
        status = status == carry_on ? evaluate_children(self, at, carry_on, incumbent) : status;
    } else {
        status = evaluate_children(self, at, carry_on, NULL);
    }
    if (status == BRM_READY) {
        status = evaluate_children(self, at, carry_on, NULL);
    }
    at->owed = at->awaited ? at->owed : 0;
    return status;
}

static brm_status visit_custom(mind *self, copy *at)
{
    bool had_turn[MAX_CHILDREN] = {false};
    brm_choice choice = {(uint32_t)at->child_count, 0, BRM_READY};
    if (!at->is_running && !enter_custom(self, at)) {
        return BRM_FAILURE;
    }
    if (at->is_running && is_passed_over(self, at->children[at->at])) {
        return BRM_RUNNING;
    }
    leaf_call call = call_of(self, at);
    for (bool has_chosen = at->is_running;; has_chosen = true) {
        if (has_chosen) {
            had_turn[at->at] = true;
            choice.child = (uint32_t)at->at;
            choice.result = visit(self, at->children[at->at]);
            if (choice.result == BRM_RUNNING) {
                return BRM_RUNNING;
            }
        }
        brm_status status = leaf_choose(&call, &choice);
        at->at = (int)choice.child;
        if (status != BRM_RUNNING || had_turn[at->at]) {
            return close_run(self, at, status);
        }
    }
}

brm_status visit_composite(mind *self, copy *at)
{
    switch (at->node->kind) {
    case NODE_SEQUENCE:
        return visit_in_turn(self, at, BRM_SUCCESS);
    case NODE_SELECTOR:
    case NODE_RANKED_SELECTOR:
        return visit_in_turn(self, at, BRM_FAILURE);
    case NODE_PARALLEL:
        return visit_parallel(self, at, at->node->option ? at->node->option : at->child_count);
    case NODE_PARALLEL_SELECTOR:
    case NODE_RACE:
        return visit_parallel(self, at, 1);
    case NODE_PRIORITY:
    case NODE_UTILITY:
        return visit_priority(self, at, BRM_FAILURE);
    case NODE_REACTIVE_SEQUENCE:
        return visit_priority(self, at, BRM_SUCCESS);
    default:
        return visit_custom(self, at);
    }
}
