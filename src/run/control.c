#include "run/control.h"

#include "run/expr.h"
#include "run/leaves.h"
#include "run/log.h"
#include "run/stop.h"
#include "run/visit.h"

// Whether a composite's child has had a turn in this step.
static uint32_t *turn_of(brm_lane *lane, const brm_plan_node *node, uint32_t child)
{
    return &lane->ranks[node->scratch + child].tie;
}

void brm_clear_turns(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    for (uint32_t i = 0; node->kind == BRM_CLAUSE_COMPOSITE && i < node->child_count; i++) {
        *turn_of(lane, node, i) = false;
    }
}

// Has a composite, already aimed at, pick a child. Returns its status.
static brm_status choose(brm_lane *lane, brm_node id, uint32_t *child, brm_status result)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    brm_choice choice = {node->child_count, *child, result};
    brm_status status = node->binding->choose(&lane->call, &choice);
    if (status == BRM_RUNNING && choice.child >= node->child_count) {
        brm_log_error(lane, id, "`%s` chose child %u, but has %u, counted from 0",
                      node->clause->name, choice.child, node->child_count);
        return BRM_FAILURE;
    }
    *child = choice.child;
    return status;
}

static const brm_op *go_to_child(brm_lane *lane, brm_node child, bool had_turn)
{
    if (lane->is_halted) {
        return brm_abandon(lane, brm_before(child));
    }
    return had_turn ? brm_pause_at(lane, lane->code->resumes[brm_before(child)])
                    : lane->code->entries[child];
}

const brm_op *brm_enter_control(brm_lane *lane, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(lane, op->node);
    uint32_t value_count = lane->value_count;
    uint32_t child = 0;
    brm_status status = BRM_RUNNING;
    const brm_value *args = brm_push_args(lane, op->node);
    bool can_start = brm_can_start(lane, op->node, args);
    if (can_start && node->binding->stops_rivals) {
        brm_commit(lane);
    }
    if (!can_start || lane->is_halted) {
        lane->value_count = value_count;
        return brm_unless_halted(lane, brm_before(op->node), op->no);
    }
    brm_shelve(lane);
    brm_begin_run(lane, op->node, args);
    if (node->binding->update == NULL) {
        brm_store_time(lane->record, node->state + BRM_LEAF_WAKE, BRM_NEVER);
    }
    if (node->kind == BRM_CLAUSE_COMPOSITE) {
        brm_clear_turns(lane, op->node);
        status = choose(lane, op->node, &child, BRM_READY);
    } else if (node->binding->before != NULL) {
        status = node->binding->before(&lane->call);
    }
    lane->value_count = value_count;
    return status == BRM_RUNNING ? go_to_child(lane, node->children[child], false)
                                 : brm_end_run(lane, op->node, op, status);
}

// The child of a node that its strand rests at or beneath.
static brm_node resting_child(const brm_lane *lane, brm_node id)
{
    brm_node child = brm_pc_node(brm_load_u32(lane->record, brm_node_of(lane, id)->strand));
    while (brm_node_of(lane, child)->parent != id) {
        child = brm_node_of(lane, child)->parent;
    }
    return child;
}

const brm_op *brm_guard_control(brm_lane *lane, const brm_op *op)
{
    const brm_binding *binding = brm_node_of(lane, op->node)->binding;
    const brm_op *inner = lane->levels[op->level].inner;
    brm_clear_turns(lane, op->node);
    if (binding->update == NULL || lane->is_further_pass ||
        brm_load_time(lane->record, op->state + BRM_LEAF_WAKE) > lane->call.now) {
        return inner;
    }
    uint32_t value_count = lane->value_count;
    brm_aim_call(lane, op->node);
    lane->asleep_until = 0;
    brm_status status = binding->update(&lane->call);
    lane->value_count = value_count;
    if (status == BRM_RUNNING) {
        brm_store_time(lane->record, op->state + BRM_LEAF_WAKE, lane->asleep_until);
        return brm_unless_halted(lane, brm_load_u32(lane->record, op->strand), inner);
    }
    brm_stop_nodes(lane, resting_child(lane, op->node), BRM_STOP_GUARD, op->node);
    return brm_end_run(lane, op->node, op, status);
}

const brm_op *brm_control_child_ended(brm_lane *lane, const brm_op *op)
{
    brm_node id = brm_node_of(lane, op->node)->parent;
    const brm_plan_node *node = brm_node_of(lane, id);
    uint32_t value_count = lane->value_count;
    uint32_t child = brm_node_of(lane, op->node)->ordinal;
    brm_status status = (brm_status)op->status;
    bool had_turn = true;
    brm_aim_call(lane, id);
    if (node->kind == BRM_CLAUSE_COMPOSITE) {
        *turn_of(lane, node, child) = true;
        status = choose(lane, id, &child, status);
        had_turn = status == BRM_RUNNING && *turn_of(lane, node, child);
    } else if (node->binding->after != NULL) {
        status = node->binding->after(&lane->call, status);
    }
    lane->value_count = value_count;
    return status == BRM_RUNNING ? go_to_child(lane, node->children[child], had_turn)
                                 : brm_end_run(lane, id, op, status);
}
