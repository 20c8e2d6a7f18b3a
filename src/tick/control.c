#include "tick/control.h"

#include "tick/expr.h"
#include "tick/leaves.h"
#include "tick/stop.h"
#include "tick/visit.h"
#include "world/log.h"

// Whether a composite's child has had a turn in this step.
static uint32_t *turn_of(brm_thread *thread, const brm_plan_node *node, uint32_t child)
{
    return &thread->ranks[node->scratch + child].tie;
}

void brm_clear_turns(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    for (uint32_t i = 0; node->kind == BRM_CLAUSE_COMPOSITE && i < node->child_count; i++) {
        *turn_of(thread, node, i) = false;
    }
}

// Has a composite, already aimed at, pick a child. Returns its status.
static brm_status choose(brm_thread *thread, brm_node id, uint32_t *child, brm_status result)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_choice choice = {node->child_count, *child, result};
    brm_status status = node->binding->choose(&thread->call, &choice);
    if (status == BRM_RUNNING && choice.child >= node->child_count) {
        brm_log_error(thread, id, "`%s` chose child %u, but has %u, counted from 0",
                      node->clause->name, choice.child, node->child_count);
        return BRM_FAILURE;
    }
    *child = choice.child;
    return status;
}

static const brm_op *go_to_child(brm_thread *thread, brm_node child, bool had_turn)
{
    if (thread->is_halted) {
        return brm_abandon(thread, brm_before(child));
    }
    return had_turn ? brm_pause_at(thread, thread->code->resumes[brm_before(child)])
                    : thread->code->entries[child];
}

const brm_op *brm_enter_control(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    uint32_t value_count = thread->value_count;
    uint32_t child = 0;
    brm_status status = BRM_RUNNING;
    const brm_value *args = brm_push_args(thread, op->node);
    bool can_start = brm_can_start(thread, op->node, args);
    if (can_start && node->binding->stops_rivals) {
        brm_commit(thread);
    }
    if (!can_start || thread->is_halted) {
        thread->value_count = value_count;
        return brm_unless_halted(thread, brm_before(op->node), op->no);
    }
    brm_shelve(thread);
    brm_begin_run(thread, op->node, args);
    if (node->binding->update == NULL) {
        brm_store_time(thread->record, node->state + BRM_LEAF_WAKE, BRM_NEVER);
    }
    if (node->kind == BRM_CLAUSE_COMPOSITE) {
        brm_clear_turns(thread, op->node);
        status = choose(thread, op->node, &child, BRM_READY);
    } else if (node->binding->before != NULL) {
        status = node->binding->before(&thread->call);
    }
    thread->value_count = value_count;
    return status == BRM_RUNNING ? go_to_child(thread, node->children[child], false)
                                 : brm_end_run(thread, op->node, op, status);
}

// The child of a node that its strand rests at or beneath.
static brm_node resting_child(const brm_thread *thread, brm_node id)
{
    brm_node child = brm_pc_node(brm_load_u32(thread->record, brm_node_of(thread, id)->strand));
    while (brm_node_of(thread, child)->parent != id) {
        child = brm_node_of(thread, child)->parent;
    }
    return child;
}

const brm_op *brm_guard_control(brm_thread *thread, const brm_op *op)
{
    const brm_binding *binding = brm_node_of(thread, op->node)->binding;
    const brm_op *inner = thread->levels[op->level].inner;
    brm_clear_turns(thread, op->node);
    if (binding->update == NULL || thread->is_further_pass ||
        brm_load_time(thread->record, op->state + BRM_LEAF_WAKE) > thread->call.now) {
        return inner;
    }
    uint32_t value_count = thread->value_count;
    brm_aim_call(thread, op->node);
    thread->asleep_until = 0;
    brm_status status = binding->update(&thread->call);
    thread->value_count = value_count;
    if (status == BRM_RUNNING) {
        brm_store_time(thread->record, op->state + BRM_LEAF_WAKE, thread->asleep_until);
        return brm_unless_halted(thread, brm_load_u32(thread->record, op->strand), inner);
    }
    brm_stop_nodes(thread, resting_child(thread, op->node), BRM_STOP_GUARD, op->node);
    return brm_end_run(thread, op->node, op, status);
}

const brm_op *brm_control_child_ended(brm_thread *thread, const brm_op *op)
{
    brm_node id = brm_node_of(thread, op->node)->parent;
    const brm_plan_node *node = brm_node_of(thread, id);
    uint32_t value_count = thread->value_count;
    uint32_t child = brm_node_of(thread, op->node)->ordinal;
    brm_status status = (brm_status)op->status;
    bool had_turn = true;
    brm_aim_call(thread, id);
    if (node->kind == BRM_CLAUSE_COMPOSITE) {
        *turn_of(thread, node, child) = true;
        status = choose(thread, id, &child, status);
        had_turn = status == BRM_RUNNING && *turn_of(thread, node, child);
    } else if (node->binding->after != NULL) {
        status = node->binding->after(&thread->call, status);
    }
    thread->value_count = value_count;
    return status == BRM_RUNNING ? go_to_child(thread, node->children[child], had_turn)
                                 : brm_end_run(thread, id, op, status);
}
