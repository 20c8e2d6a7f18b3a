// `try` and `finally`, and how what interrupts a slow exit waits for it.
#include <string.h>

#include "mind.h"

enum {
    IN_FIRST_BLOCK,
    IN_FINALLY,
};

static bool can_last(const mind *self, const copy *at)
{
    const node *shape = at->node;
    bool lasts = false;
    switch (shape->kind) {
    case NODE_LEAF:
        return leaf_shapes[shape->subject].kind == BRM_DECL_TASK;
    case NODE_CALL:
        lasts = self->crowd->brain->routines[shape->subject].takes_tree;
        break;
    case NODE_SEQUENCE:
    case NODE_SELECTOR:
    case NODE_BEST:
        lasts = shape->option || shape->resumes;
        break;
    case NODE_SLOT:
    case NODE_POST:
    case NODE_CHECK:
    case NODE_SUCCESS:
    case NODE_FAILURE:
    case NODE_SET:
    case NODE_LOG:
    case NODE_IF:
    case NODE_INVERT:
    case NODE_FORCE_SUCCESS:
    case NODE_FORCE_FAILURE:
    case NODE_FOR_EACH:
    case NODE_FINALLY:
    case NODE_ALWAYS:
    case NODE_EVERY:
        break;
    default:
        return true;
    }
    for (int i = 0; i < at->child_count && !lasts; i++) {
        lasts = can_last(self, at->children[i]);
    }
    return lasts;
}

brm_status visit_try(mind *self, copy *at)
{
    if (!at->is_running) {
        at->at = IN_FIRST_BLOCK;
        at->is_slow = can_last(self, at->children[1]);
    }
    if (at->at == IN_FIRST_BLOCK) {
        at->result = visit(self, at->children[0]);
        if (at->result == BRM_RUNNING) {
            return BRM_RUNNING;
        }
        at->at = IN_FINALLY;
    }
    return visit(self, at->children[1]) == BRM_RUNNING ? BRM_RUNNING : at->result;
}

bool holds_exclusive_action(const copy *at)
{
    bool found = at->node->kind == NODE_LEAF && at->node->subject == LEAF_AIM;
    for (int i = 0; i < at->child_count && !found; i++) {
        found = holds_exclusive_action(at->children[i]);
    }
    return found;
}

static void preempt_before(mind *self, copy *step)
{
    self->innermost = step;
    step->parent->at--; // a rival that withdraws here has this step still to run
    preempt(self);
    step->parent->at++;
    self->innermost = step->parent;
}

brm_status visit_finally(mind *self, copy *at)
{
    if (!at->is_running) {
        bool has_limit = at->node->exprs[0] && at->parent->is_slow;
        at->until = self->now + (has_limit ? duration_of(self, at, 0) : 10 * BRM_SECOND);
        at->at = 0;
    } else if (self->now >= at->until && !self->is_further) {
        count_case(self, CASE_LIMIT_PASSED, true);
        stop(self, at, BRM_STOP_TIMEOUT);
        return BRM_SUCCESS;
    }
    for (; at->at < at->child_count; at->at++) {
        copy *step = at->children[at->at];
        if (!can_last(self, step) && holds_exclusive_action(step)) {
            preempt_before(self, step);
        }
        if (visit(self, step) == BRM_RUNNING) {
            return BRM_RUNNING;
        }
    }
    return BRM_SUCCESS;
}

void run_steps_left(mind *self, copy *finally, int first)
{
    for (int i = first; i < finally->child_count; i++) {
        if (!can_last(self, finally->children[i])) {
            count_case(self, CASE_STEP_RUN_BY_STOP, true);
            visit(self, finally->children[i]);
        }
    }
}

static bool is_slow_try(const copy *at)
{
    return at->node->kind == NODE_TRY && at->is_running && at->is_slow;
}

static bool has_slow_child(const copy *at)
{
    bool found = false;
    for (int i = 0; i < at->child_count && !found; i++) {
        found = has_slow_exit(at->children[i]);
    }
    return found;
}

bool has_slow_exit(const copy *at)
{
    return is_slow_try(at) || has_slow_child(at);
}

static void stop_children(mind *self, copy *at, brm_stop_reason reason)
{
    for (int i = 0; i < at->child_count; i++) {
        stop(self, at->children[i], reason);
    }
}

static void begin_exit(mind *self, copy *at, brm_stop_reason reason)
{
    if (!has_slow_exit(at)) {
        stop(self, at, reason);
    } else if (is_slow_try(at) && (at->at == IN_FINALLY || !has_slow_exit(at->children[0]))) {
        stop(self, at->children[0], reason);
        at->at = IN_FINALLY;
    } else {
        count_case(self, CASE_EXIT_TAKEN_OVER, at->awaited);
        at->awaited = BRM_READY;
        for (int i = 0; i < at->child_count; i++) {
            begin_exit(self, at->children[i], reason);
        }
    }
}

static brm_status wind_down_children(mind *self, copy *at);

// Visits only the `finally` blocks at or beneath the node. Succeeds when they have all finished.
static brm_status wind_down(mind *self, copy *at)
{
    at->reason = at->parent->reason;
    if (is_passed_over(self, at)) {
        return BRM_RUNNING;
    }
    count_case(self, CASE_EXIT_THROUGH_GRAPH, at->node->kind == NODE_GRAPH);
    if (!is_slow_try(at)) {
        return wind_down_children(self, at);
    }
    if (at->at == IN_FIRST_BLOCK) {
        if (wind_down(self, at->children[0]) == BRM_RUNNING) {
            return BRM_RUNNING;
        }
        count_case(self, CASE_NESTED_EXIT, true);
        stop(self, at->children[0], at->reason);
        at->at = IN_FINALLY;
    } else if (is_passed_over(self, at->children[1])) {
        return BRM_RUNNING;
    }
    if (visit(self, at->children[1]) == BRM_RUNNING) {
        return BRM_RUNNING;
    }
    at->is_running = false;
    forget_cooldowns(at);
    return BRM_SUCCESS;
}

static brm_status wind_down_children(mind *self, copy *at)
{
    bool is_parallel = at->node->kind >= NODE_PARALLEL && at->node->kind <= NODE_RACE;
    signal at_first[EVENT_COUNT];
    memcpy(at_first, self->events, sizeof at_first);
    count_case(self, CASE_EXIT_THROUGH_PARALLEL, is_parallel && !at->awaited);
    for (int i = 0; i < at->child_count; i++) {
        copy *child = at->children[i];
        if (has_slow_exit(child) && go_beside(self, child, at_first, wind_down) != BRM_RUNNING &&
            is_parallel) {
            stop(self, child, at->reason);
        }
    }
    return has_slow_child(at) ? BRM_RUNNING : BRM_SUCCESS;
}

bool begin_interruption(mind *self, copy *at, brm_stop_reason reason, brm_status then)
{
    if (!has_slow_child(at)) {
        stop_children(self, at, reason);
        return false;
    }
    count_case(self, CASE_EXIT_FOR_RIVAL + reason - BRM_STOP_PREEMPTED, true);
    for (int i = 0; i < at->child_count; i++) {
        begin_exit(self, at->children[i], reason);
    }
    at->awaited = then;
    at->reason = reason;
    return true;
}

brm_status await_exit(mind *self, copy *at)
{
    if (wind_down_children(self, at) == BRM_RUNNING) {
        return BRM_RUNNING;
    }
    brm_status then = at->awaited;
    at->awaited = BRM_READY;
    stop_children(self, at, at->reason);
    return then == BRM_RUNNING ? BRM_READY : then;
}

brm_status interrupt(mind *self, copy *at, brm_stop_reason reason, brm_status then)
{
    return begin_interruption(self, at, reason, then) ? await_exit(self, at)
           : then == BRM_RUNNING                      ? BRM_READY
                                                      : then;
}

void preempt(mind *self)
{
    copy *incumbent = self->incumbent;
    self->incumbent = NULL;
    if (incumbent && has_slow_exit(incumbent)) {
        longjmp(*self->retreat, 1);
    }
    if (incumbent) {
        keep_open(self, incumbent);
        stop(self, incumbent, BRM_STOP_PREEMPTED);
    }
}

static bool lies_within(const copy *inner, const copy *outer)
{
    while (inner && inner != outer) {
        inner = inner->parent;
    }
    return inner;
}

// The rival is part way through its entry, down to the mind's innermost node.
static void withdraw(mind *self, copy *rival, const signal before[EVENT_COUNT])
{
    copy *innermost = self->innermost;
    copy *chooser = self->innermost = rival->parent;
    count_case(self, CASE_RIVAL_WITHDREW, true);
    for (copy *open = innermost->parent; open != chooser; open = open->parent) {
        open->is_running = true;
    }
    stop(self, rival, BRM_STOP_PREEMPTED);
    for (copy *open = innermost->parent; open != chooser; open = open->parent) {
        open->is_cooling = false;
    }
    for (int event = 0; event < EVENT_COUNT; event++) {
        signal *present = &self->events[event];
        if (lies_within(present->taker_beside, rival) && !lies_within(present->taker, rival)) {
            present->taker = present->taker_beside; // the retreat has cut its parallel short
        }
        present->taker_beside = before[event].taker_beside;
        if (!lies_within(self->events[event].taker, rival)) {
            continue;
        }
        if (event_shapes[event].keep && !before[event].taker) {
            self->events[event] = before[event];
            self->events[event].is_taken = false;
        } else {
            chooser->owed |= 1U << event;
        }
    }
}

brm_status challenge(mind *self, copy *incumbent, copy *rival)
{
    jmp_buf retreat;
    signal before[EVENT_COUNT];
    memcpy(before, self->events, sizeof before);
    self->incumbent = incumbent;
    self->retreat = &retreat;
    brm_status status;
    if (setjmp(retreat) == 0) {
        status = visit(self, rival);
    } else {
        withdraw(self, rival, before);
        status = BRM_READY;
    }
    self->incumbent = NULL;
    self->retreat = NULL;
    return status;
}
