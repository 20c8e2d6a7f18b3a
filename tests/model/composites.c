#include <string.h>

#include "mind.h"

static brm_status opposite(brm_status status)
{
    return status == BRM_SUCCESS ? BRM_FAILURE : BRM_SUCCESS;
}

static copy *running_child(const copy *at)
{
    for (int i = 0; i < at->child_count; i++) {
        if (at->children[i]->is_running) {
            return at->children[i];
        }
    }
    return NULL;
}

// Written order, unless the children have scores. That of `left_out` is not asked.
static void order_children(mind *self, copy *at, const copy *left_out)
{
    bool has_scores = at->children[0]->node->kind == NODE_SCORE;
    float scores[MAX_CHILDREN] = {0};
    for (int i = 0; i < at->child_count; i++) {
        copy *child = at->children[i];
        bool wins_ties = has_scores && child->is_running;
        if (has_scores && child != left_out) {
            scores[i] = as_number(evaluate(self, child, child->node->exprs[0]));
            scores[i] += child->is_running ? (float)int_or(self, at, 0, 0) : 0;
        }
        int place = i;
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
    if (!at->is_running) {
        order_children(self, at, NULL);
        at->at = 0;
    } else if (is_passed_over(self, at->children[at->order[at->at]])) {
        return BRM_RUNNING;
    }
    for (;;) {
        brm_status status = visit(self, at->children[at->order[at->at]]);
        if (status == BRM_FAILURE && carry_on == BRM_SUCCESS) {
            shut_out_after(at, at->at);
        }
        if (status != carry_on || ++at->at == at->child_count) {
            return status;
        }
        if (at->node->option) {
            return BRM_RUNNING;
        }
    }
}

// What the other children have taken in this pass is there for this one.
static brm_status visit_beside(mind *self, copy *child, const signal at_first[EVENT_COUNT])
{
    const copy *takers[EVENT_COUNT];
    for (int event = 0; event < EVENT_COUNT; event++) {
        takers[event] = self->events[event].taker;
        self->events[event].taker = at_first[event].taker;
    }
    brm_status status = visit(self, child);
    for (int event = 0; event < EVENT_COUNT; event++) {
        if (self->events[event].taker == at_first[event].taker) {
            self->events[event].taker = takers[event];
        }
    }
    return status;
}

static brm_status visit_parallel(mind *self, copy *at, int need)
{
    if (!at->is_running) {
        memset(at->results, 0, sizeof at->results);
    }
    signal at_first[EVENT_COUNT];
    memcpy(at_first, self->events, sizeof at_first);
    for (int i = 0; i < at->child_count; i++) {
        if (at->results[i] == BRM_SUCCESS || at->results[i] == BRM_FAILURE) {
            continue;
        }
        brm_status status = at->results[i] = visit_beside(self, at->children[i], at_first);
        int successes = 0;
        int failures = 0;
        for (int j = 0; j < at->child_count; j++) {
            successes += at->results[j] == BRM_SUCCESS;
            failures += at->results[j] == BRM_FAILURE;
        }
        if (at->node->kind == NODE_RACE ? status != BRM_RUNNING
                                        : successes >= need || at->child_count - failures < need) {
            for (int j = 0; j < at->child_count; j++) {
                stop(self, at->children[j], BRM_STOP_PARALLEL);
            }
            return status;
        }
    }
    return BRM_RUNNING;
}

static brm_status try_child(mind *self, copy *at, copy *child, brm_status carry_on)
{
    copy *incumbent = running_child(at);
    if (!incumbent || incumbent == child) {
        return visit(self, child);
    }
    self->incumbent = incumbent;
    brm_status status = visit(self, child);
    if (status == opposite(carry_on)) {
        commit(self);
    }
    self->incumbent = NULL;
    return status;
}

static brm_status visit_priority(mind *self, copy *at, brm_status carry_on)
{
    copy *tried = NULL;
    if (at->is_running && !is_on_beat(self, at->node->period) && !hears_event(self, at)) {
        tried = running_child(at);
        brm_status status = visit(self, tried);
        if (status != carry_on) {
            return status;
        }
    }
    order_children(self, at, tried);
    for (int i = 0; i < at->child_count; i++) {
        copy *child = at->children[at->order[i]];
        brm_status status = child == tried ? carry_on : try_child(self, at, child, carry_on);
        if (status == BRM_FAILURE && carry_on == BRM_SUCCESS) {
            shut_out_after(at, i);
        }
        if (status != carry_on) {
            return status;
        }
    }
    return carry_on;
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
