// `commit`, and the beat that it owes the rivals that it has held off.
#include "mind.h"

static bool has_rivals(const copy *at)
{
    node_kind kind = at->node->kind;
    return (kind >= NODE_PRIORITY && kind <= NODE_REACTIVE_SEQUENCE) ||
           (kind == NODE_BEST && at->node->option);
}

static bool yields_to_rivals(const copy *at)
{
    const copy *above = at->parent;
    while (above && !has_rivals(above) && above->node->kind != NODE_COMMIT) {
        above = above->parent;
    }
    return above && has_rivals(above);
}

static bool find_commit(const copy *at, bool must_hold)
{
    bool found = at->node->kind == NODE_COMMIT && (!must_hold || (at->is_running && !at->is_new));
    for (int i = 0; i < at->child_count && !found; i++) {
        found = find_commit(at->children[i], must_hold);
    }
    return found;
}

bool holds_commit(const copy *at)
{
    return find_commit(at, false);
}

bool is_held_off(const mind *self, const copy *at)
{
    bool is_held = find_commit(at, true);
    count_case(self, CASE_COMMIT_HELD_OFF, is_held);
    return is_held;
}

// It is new while it waits to enter its child.
brm_status visit_commit(mind *self, copy *at)
{
    at->is_new = !at->is_running && self->owes_beat && !self->incumbent && yields_to_rivals(at);
    if (at->is_new) {
        count_case(self, CASE_COMMIT_DEFERRED, true);
        return BRM_RUNNING;
    }
    brm_status status = visit(self, at->children[0]);
    self->owes_beat |= at->is_running && status != BRM_RUNNING && yields_to_rivals(at);
    return status;
}

void stop_commit(mind *self, const copy *at, brm_stop_reason reason)
{
    bool is_by_guard = reason != BRM_STOP_PREEMPTED && reason != BRM_STOP_HALTED;
    count_case(self, CASE_COMMIT_STOPPED, is_by_guard);
    self->owes_beat |= is_by_guard && yields_to_rivals(at);
}
