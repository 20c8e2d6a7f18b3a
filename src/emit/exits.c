// What cannot be interrupted at once, and how the nodes above it wait.
#include "tick/exits.h"
#include "emit/emit.h"
#include "tick/stop.h"

bool brm_yields_to_rivals(const brm_emitter *e, brm_node commit)
{
    brm_node id = brm_node_at(e, commit)->parent;
    while (id != BRM_NO_NODE && !brm_has_rivals(brm_node_at(e, id)) &&
           brm_node_at(e, id)->kind != BRM_CLAUSE_COMMIT) {
        id = brm_node_at(e, id)->parent;
    }
    return id != BRM_NO_NODE && brm_has_rivals(brm_node_at(e, id));
}

void brm_emit_is_held_off(brm_emitter *e, brm_label target)
{
    if ((brm_node_at(e, e->as.node)->holds & BRM_HOLDS_COMMIT) != 0) {
        JUMP_IF(e, target, HELPER_AGREES, .test = brm_is_held_off);
    }
}

void brm_emit_commit(brm_emitter *e, brm_node id, brm_context at)
{
    if (!brm_yields_to_rivals(e, id)) {
        brm_emit_node(e, id + 1, at);
        return;
    }
    brm_context inner = brm_leading(at, brm_new_label(e), brm_new_label(e));
    JUMP_UNLESS(e, brm_label_of(e, id + 1, BRM_ENTRY), HELPER_AGREES, .test = brm_defers_commit);
    brm_emit_pause(e, brm_before(id + 1), at);
    brm_emit_node(e, id + 1, inner);
    for (uint32_t succeeded = 0; succeeded <= 1; succeeded++) {
        brm_here(e, succeeded ? inner.yes : inner.no);
        brm_emit_is_beneath(e, succeeded ? at.yes : at.no, false);
        EMIT(e, SET_FLAGS, brm_number(0), brm_number(BRM_AGENT_RETHINK));
        EMIT(e, STAY_AWAKE);
        EMIT(e, COUNT_EFFECT);
        brm_goto(e, succeeded ? at.yes : at.no);
    }
}

void brm_emit_try(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_node last = node->children[1];
    brm_operand succeeded = brm_in_record(node->locals[BRM_TRY_SUCCEEDED].place.offset);
    bool may_be_awaited = brm_has_slow_exit(node) && at.exited != 0;
    brm_context first = brm_leading(at, brm_new_label(e), brm_label_of(e, last, BRM_ENTRY));
    brm_label done = brm_new_label(e);
    brm_label ends = brm_new_label(e);
    first.exited = may_be_awaited ? brm_new_label(e) : at.exited;
    brm_emit_node(e, id + 1, first);
    if (may_be_awaited) {
        brm_here(e, first.exited);
        brm_emit_stop_beneath(e, brm_strand(e), id);
        brm_emit_halt_check(e, brm_before(last), at);
        brm_goto(e, first.no);
    }
    brm_here(e, first.yes);
    EMIT(e, SET_BYTE, succeeded, brm_number(true));
    brm_emit_node(e, last, brm_leading(at, done, done));

    brm_here(e, done);
    if (may_be_awaited) {
        JUMP_UNLESS(e, ends, HELPER_AGREES, .test = brm_is_beneath_exit);
        EMIT(e, SET_WORD, brm_strand(e), brm_number(brm_after(last, BRM_SUCCESS)));
        brm_goto(e, at.exited);
    }
    brm_here(e, ends);
    JUMP_IF(e, at.yes, IS_TRUE, succeeded);
    brm_goto(e, at.no);
}

// A step that ends at once is a routine, which a stop can call too. So it cannot stop an incumbent
// itself.
static void emit_step(brm_emitter *e, brm_node step, brm_context at)
{
    brm_label next = brm_new_label(e);
    if (brm_node_at(e, step)->is_in_step) {
        brm_label before = brm_new_label(e);
        if (at.may_challenge && brm_holds_exclusive_action(e->plan, step)) {
            EMIT(e, COUNT_EFFECT); // so that it is tried again, even if the action is not reached
            brm_emit_preemption(e, brm_before(step), at);
            brm_emit_halt_check(e, brm_before(step), at);
        }
        brm_here(e, before);
        brm_add_place(e, brm_before(step), before, at);
        brm_add_place(e, brm_after(step, BRM_SUCCESS), next, at);
        brm_add_place(e, brm_after(step, BRM_FAILURE), next, at);
        EMIT_TO(e, brm_label_of(e, step, BRM_ENTRY), CALL);
        brm_emit_halt_check(e, brm_after(step, BRM_SUCCESS), at);
    } else {
        brm_emit_node(e, step, brm_leading(at, next, next));
    }
    brm_here(e, next);
}

void brm_emit_finally(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_operand deadline = brm_in_record(node->state);
    brm_context inner = node->clause->lasts ? brm_guarded(e, at) : at;
    brm_label due = brm_new_label(e);
    inner.exited = 0;
    if (node->clause->lasts) {
        brm_operand time = brm_emit_duration(e, at.registers);
        EMIT(e, SET_DEADLINE, deadline, time);
        brm_add_timer_wake(e, &inner, node->state);
    }
    for (uint32_t i = 0; i < node->child_count; i++) {
        emit_step(e, node->children[i], inner);
    }
    brm_goto(e, at.yes);
    if (!node->clause->lasts) {
        return;
    }
    brm_label inward = brm_new_label(e);
    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    JUMP_IF(e, due, IS_DUE, deadline);
    brm_here(e, inward);
    brm_emit_inward(e, id + 1, node->end, at);
    brm_here(e, due);
    JUMP_IF(e, inward, IS_TRUE, BRM_THREAD_FIELD(is_further_pass));
    brm_emit_stop(e, brm_strand(e), node->parent, BRM_STOP_TIMEOUT, id);
    brm_emit_forget(e, id, node->end);
    brm_emit_halt_check(e, brm_after(id, BRM_SUCCESS), at);
    brm_goto(e, at.no);
}

brm_exit brm_begin_exit(brm_emitter *e, brm_context *inner)
{
    if (!brm_may_await_exit(brm_node_at(e, e->as.node))) {
        return (brm_exit){0};
    }
    brm_label first = brm_new_labels(&e->as, 4);
    inner->exited = first + 3;
    return (brm_exit){first, first + 1, first + 2, first + 3};
}

static brm_operand exit_of(const brm_emitter *e)
{
    return brm_in_record(brm_node_at(e, e->as.node)->exit);
}

void brm_emit_pass_through(brm_emitter *e, brm_label inward, brm_context at)
{
    if (at.exited != 0 && (brm_node_at(e, e->as.node)->holds & BRM_HOLDS_SLOW_EXIT) != 0) {
        JUMP_IF(e, inward, HELPER_AGREES, .test = brm_is_beneath_exit);
    }
}

void brm_emit_exit_guard(brm_emitter *e, brm_exit exit, brm_context at)
{
    const brm_local *owed = brm_owed_post_of(brm_node_at(e, e->as.node));
    if (exit.waits != 0) {
        brm_emit_pass_through(e, exit.inward, at);
        brm_goto_unless_equal(e, exit.goes_on, exit_of(e), 0);
    }
    if (owed != NULL) {
        brm_emit_store(e, owed->place.offset, brm_constant(&e->as, owed->value.constant),
                       &owed->value);
    }
}

void brm_emit_await_exit(brm_emitter *e, brm_exit exit, brm_status then)
{
    if (exit.waits != 0) {
        JUMP_IF(e, exit.waits, HELPER_AGREES, brm_number(then), .test = brm_awaits_exit);
    }
}

// An edit may have changed what runs beneath the node, so each visit looks again.
void brm_emit_exit_end(brm_emitter *e, brm_exit exit, brm_stop_reason reason, brm_label afresh,
                       brm_context at)
{
    brm_node id = e->as.node;
    if (exit.waits == 0) {
        return;
    }
    brm_label done = brm_new_label(e);
    brm_here(e, exit.goes_on);
    JUMP_UNLESS(e, done, HELPER_AGREES, .test = brm_awaits_exit);
    brm_here(e, exit.waits);
    brm_emit_halt_check(e, brm_at(id) | BRM_IN_PLACE, at);
    brm_here(e, exit.inward);
    brm_emit_inward(e, id + 1, brm_node_at(e, id)->end, at);

    brm_here(e, exit.exited);
    if (at.exited != 0) {
        brm_goto_if_equal(e, at.exited, exit_of(e), 0);
    }
    brm_here(e, done);
    brm_emit_stop(e, brm_strand(e), id, reason, id);
    brm_emit_halt_check(e, brm_before(id + 1), at);
    brm_emit_leave(e, id);
    brm_goto_if_equal(e, at.yes, exit_of(e), BRM_SUCCESS);
    brm_goto_if_equal(e, at.no, exit_of(e), BRM_FAILURE);
    EMIT(e, SET_WORD, exit_of(e), brm_number(0));
    EMIT(e, STAY_AWAKE); // its guard has a kept post to see, or an owed one to forget
    brm_goto(e, afresh);
}
