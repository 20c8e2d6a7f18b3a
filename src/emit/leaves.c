// The nodes that the game has written, and requests.
#include "emit/emit.h"

#include "tick/aggregates.h"
#include "tick/control.h"
#include "tick/expr.h"
#include "tick/leaves.h"
#include "tick/notices.h"
#include "tick/request.h"
#include "tick/stop.h"

// A list or struct is copied if stopping an incumbent could change it first.
static brm_operand emit_own_args(brm_emitter *e, const brm_plan_node *node, brm_context at)
{
    brm_operand args =
        brm_emit_args(e, node->args, node->arg_count, node->constants != NULL, at.registers);
    bool may_preempt =
        at.may_challenge && (node->kind != BRM_CLAUSE_ACTION || node->clause->symbol->is_exclusive);
    for (uint32_t i = 0; may_preempt && i < node->arg_count; i++) {
        if (node->args[i].aggregate != NULL && node->args[i].kind != BRM_TERM_CONSTANT) {
            EMIT(e, HELPER, brm_in_register(at.registers + i),
                 brm_number(brm_take_scratch(e, node->args[i].aggregate)),
                 .helper = brm_do_set_aside);
        }
    }
    return args;
}

// From the registers to its state.
static void emit_keep_args(brm_emitter *e, const brm_plan_node *node, brm_context at)
{
    uint32_t offset = brm_args_offset(node);
    for (uint32_t i = 0; i < node->arg_count; i++) {
        if (node->args[i].kind != BRM_TERM_CONSTANT) {
            brm_emit_store(e, offset, brm_in_register(at.registers + i), &node->args[i]);
            offset += brm_size_of_expr(&node->args[i]);
        }
    }
}

static const brm_call_site *site_of_run(brm_emitter *e, const brm_plan_node *node)
{
    brm_call_site *site = brm_new_site(e, node->binding, node->constants);
    site->block = node->block;
    site->block_size = node->binding->state.size;
    site->update = node->binding->update;
    site->start = node->binding->start;
    site->kept_args = brm_kept_args;
    return site;
}

// Goes on if it can, with its arguments in the registers.
static void emit_can_start(brm_emitter *e, const brm_call_site *site, brm_label failed,
                           brm_context at)
{
    brm_operand args = emit_own_args(e, brm_node_at(e, e->as.node), at);
    brm_label can = brm_new_label(e);
    JUMP_IF(e, can, CAN_START, args, .site = site);
    if (e->is_watched) {
        EMIT(e, HELPER, brm_number(BRM_NOTICE_DECLINE), .helper = brm_tell_plainly);
    }
    brm_goto(e, failed);
    brm_here(e, can);
}

// Returns whether it follows any argument. If so, the task's place is here.
static bool emit_following(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_label updates = 0;
    brm_label restarts = 0;
    for (uint32_t i = 0, offset = brm_args_offset(node); i < node->arg_count; i++) {
        const brm_expr *arg = &node->args[i];
        if (arg->kind == BRM_TERM_FOLLOW && updates == 0) {
            brm_goto(e, updates = brm_new_label(e));
            brm_here(e, restarts = brm_new_label(e));
            brm_emit_stop(e, brm_strand(e), node->parent, BRM_STOP_GUARD, id);
            brm_emit_halt_check(e, brm_before(id), at);
            brm_goto(e, brm_label_of(e, id, BRM_ENTRY));
            brm_begin_place(e, at);
        }
        if (arg->kind == BRM_TERM_FOLLOW) {
            brm_operand value = brm_emit_operand(e, arg->operands, at.registers);
            JUMP_UNLESS(e, restarts, HELPER_AGREES, brm_in_record(offset), value,
                        brm_pointer_operand(&e->as, arg), .test = brm_follows);
        }
        offset += arg->kind != BRM_TERM_CONSTANT ? brm_size_of_expr(arg) : 0;
    }
    if (updates != 0) {
        brm_here(e, updates);
    }
    return updates != 0;
}

void brm_emit_task(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    const brm_call_site *site = site_of_run(e, node);
    brm_operand state = brm_in_record(node->state);
    brm_label ended = brm_new_label(e);
    brm_label failed = brm_new_label(e);
    brm_label afresh = brm_emit_reopening(e, at);
    if (afresh != 0) {
        brm_emit_halt_check(e, brm_at(id), at);
        brm_goto(e, brm_label_of(e, id, BRM_PLACE));
        brm_here(e, afresh);
    }
    emit_can_start(e, site, failed, at);
    brm_emit_way_for_task(e, at);
    at.may_overlap &= !node->clause->symbol->is_exclusive;
    at.may_challenge &= at.may_overlap;
    emit_keep_args(e, node, at);
    JUMP_UNLESS(e, e->abandon, START, state, brm_number(brm_at(id)), .site = site);

    bool follows = emit_following(e, id, at);
    if (!follows) {
        brm_begin_place(e, at);
    }
    at.stays_awake |= brm_follows_game(node);
    bool may_be_quick =
        node->strand == offsetof(brm_record, pc) && !at.stays_awake && !follows && !at.may_overlap;
    JUMP_IF(e, ended, UPDATE, state, brm_number(may_be_quick), .site = site);
    brm_emit_rest(e, brm_at(id), at);

    brm_here(e, ended);
    JUMP_IF(e, at.yes, HELPER_AGREES, .test = brm_ends_well);
    brm_here(e, failed);
    brm_emit_halt_check(e, brm_before(id), at);
    brm_goto(e, at.no);
}

void brm_emit_action(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    const brm_call_site *site = brm_new_site(e, node->binding, node->constants);
    brm_operand args = emit_own_args(e, node, at);
    if (node->clause->symbol->is_exclusive) {
        brm_emit_preemption(e, brm_before(id), at);
        brm_emit_halt_check(e, brm_before(id), at);
    }
    if (at.is_in_block) {
        JUMP_IF(e, at.yes, ASK, args, .site = site);
    } else {
        JUMP_IF(e, at.yes, ACT, args, .site = site);
    }
    brm_emit_halt_check(e, brm_before(id), at);
    brm_goto(e, at.no);
}

// Goes the way that a helper of control.h has chosen.
static void emit_control_switch(brm_emitter *e, const brm_plan_node *node, brm_context at,
                                brm_context inner)
{
    brm_label ways = brm_new_labels(&e->as, BRM_CONTROL_CHILDREN + 2 * (size_t)node->child_count);
    brm_emit_switch(e, ways, BRM_CONTROL_CHILDREN + 2 * node->child_count);
    brm_here(e, ways + BRM_CONTROL_FAILED);
    brm_goto(e, at.no);
    brm_here(e, ways + BRM_CONTROL_SUCCEEDED);
    brm_goto(e, at.yes);
    brm_here(e, ways + BRM_CONTROL_HALTED);
    brm_goto(e, e->abandon);
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_here(e, ways + BRM_CONTROL_CHILDREN + 2 * i);
        brm_goto(e, brm_label_of(e, node->children[i], BRM_ENTRY));
        brm_here(e, ways + BRM_CONTROL_CHILDREN + 2 * i + 1);
        brm_emit_pause(e, brm_before(node->children[i]), inner);
    }
}

static void emit_child_ended(brm_emitter *e, brm_operand turns, uint32_t ordinal, brm_status result)
{
    if (brm_node_at(e, e->as.node)->kind == BRM_CLAUSE_COMPOSITE) {
        brm_label known = brm_new_label(e);
        brm_emit_is_beneath(e, known, false); // else this is the first child to end in this pass
        brm_emit_leave(e, e->as.node);
        EMIT(e, HELPER, turns, .helper = brm_clear_turns);
        brm_here(e, known);
    }
    EMIT(e, HELPER, turns, brm_number(ordinal), brm_number(result), .helper = brm_end_child);
}

void brm_emit_control(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    const brm_call_site *site = site_of_run(e, node);
    brm_context inner = brm_guarded(e, at);
    brm_operand turns = brm_number(brm_take_ranks(e, &inner, node->child_count));
    brm_label failed = brm_new_label(e);
    brm_label enters = brm_new_label(e);
    brm_label chosen = brm_new_label(e);
    brm_label ended = brm_new_label(e);
    brm_add_timer_wake(e, &inner, node->state + BRM_LEAF_WAKE);

    emit_can_start(e, site, failed, at);
    JUMP_UNLESS(e, enters, HELPER_AGREES, .test = brm_stops_rivals);
    brm_emit_preemption(e, brm_before(id), at);
    brm_here(e, enters);
    brm_emit_halt_check(e, brm_before(id), at);
    brm_emit_save_branch(e, at);
    emit_keep_args(e, node, at);
    EMIT(e, HELPER, turns, brm_pointer_operand(&e->as, site), .helper = brm_enter_control);
    brm_here(e, chosen);
    emit_control_switch(e, node, at, inner);
    brm_here(e, failed);
    brm_emit_halt_check(e, brm_before(id), at);
    brm_goto(e, at.no);

    brm_here(e, brm_label_of(e, id, BRM_GUARD));
    brm_label inward = brm_new_label(e);
    brm_emit_pass_through(e, inward, at);
    JUMP_IF(e, ended, HELPER_AGREES, .test = brm_update_ends_control);
    brm_emit_halt_check(e, brm_at(id) | BRM_IN_PLACE, at);
    brm_here(e, inward);
    brm_emit_inward(e, id + 1, node->end, at);
    brm_here(e, ended);
    brm_emit_stop(e, brm_strand(e), id, BRM_STOP_GUARD, id);
    EMIT(e, HELPER, turns, .helper = brm_end_control);
    brm_goto(e, chosen);

    for (uint32_t i = 0; i < node->child_count; i++) {
        inner = brm_leading(inner, brm_new_label(e), brm_new_label(e));
        brm_emit_node(e, node->children[i], inner);
        for (brm_status result = BRM_SUCCESS; result <= BRM_FAILURE; result++) {
            brm_here(e, result == BRM_SUCCESS ? inner.yes : inner.no);
            emit_child_ended(e, turns, i, result);
            brm_goto(e, chosen);
        }
    }
}

void brm_emit_request(brm_emitter *e, brm_node id, brm_context at)
{
    const brm_plan_node *node = brm_node_at(e, id);
    brm_label ended = brm_new_label(e);
    if (!e->plan->is_handled[node->clause->symbol->index]) {
        brm_goto(e, at.no);
    }
    emit_own_args(e, node, at);
    brm_emit_preemption(e, brm_before(id), at);
    EMIT(e, SET_BYTE, brm_in_record(node->state + BRM_REQUEST_SENT), brm_number(false));
    emit_keep_args(e, node, at);
    EMIT(e, COUNT_EFFECT);
    brm_emit_halt_check(e, brm_before(id), at);

    brm_begin_place(e, at);
    JUMP_IF(e, ended, HELPER_AGREES, .test = brm_request_has_ended);
    brm_emit_rest(e, brm_at(id), at);
    brm_here(e, ended);
    brm_goto_if_equal(e, at.yes, BRM_THREAD_FIELD(vm.status), BRM_SUCCESS);
    brm_goto(e, at.no);
}
