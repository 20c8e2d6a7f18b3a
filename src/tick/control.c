#include "tick/control.h"

#include "tick/leaves.h"
#include "world/report.h"

static bool *turn_of(brm_thread *thread, const brm_op *op, uint32_t child)
{
    return &thread->ranks[op->operands[0] + child].had_turn;
}

void brm_clear_turns(brm_thread *thread, const brm_op *op)
{
    for (uint32_t i = 0; i < brm_node_of(thread, op->node)->child_count; i++) {
        *turn_of(thread, op, i) = false;
    }
}

// Has a composite, already aimed at, pick a child. Returns its status.
static brm_status choose(brm_thread *thread, brm_node id, uint32_t *child, brm_status result)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_choice choice = {node->child_count, *child, result};
    brm_status status = node->binding->choose(&thread->vm.call, &choice);
    if (status == BRM_RUNNING && choice.child >= node->child_count) {
        brm_log_error(thread, id, "`%s` chose child %u, but has %u, counted from 0",
                      node->clause->name, choice.child, node->child_count);
        return BRM_FAILURE;
    }
    *child = choice.child;
    return status;
}

static void go_on(brm_thread *thread, brm_node id, brm_status status, uint32_t child, bool had_turn)
{
    brm_vm *vm = &thread->vm;
    if (status == BRM_RUNNING) {
        vm->choice = BRM_CONTROL_CHILDREN + 2 * child + had_turn;
        vm->halt_pc = brm_before(brm_node_of(thread, id)->children[child]);
    } else {
        vm->choice = brm_end_run(thread, id, status) ? BRM_CONTROL_SUCCEEDED : BRM_CONTROL_FAILED;
        vm->halt_pc = brm_before(id);
    }
    vm->choice = vm->is_halted ? BRM_CONTROL_HALTED : vm->choice;
}

void brm_enter_control(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    char *state = brm_field(thread->vm.record, node->state);
    uint32_t child = 0;
    brm_status status = BRM_RUNNING;
    brm_begin_run(&thread->vm, brm_pointer_at(thread, op, 1), state);
    brm_aim_call(thread, op->node);
    if (node->binding->update == NULL) {
        brm_put_time_at(state + BRM_LEAF_WAKE, BRM_NEVER);
    }
    if (node->kind == BRM_CLAUSE_COMPOSITE) {
        brm_clear_turns(thread, op);
        status = choose(thread, op->node, &child, BRM_READY);
    } else if (node->binding->before != NULL) {
        status = node->binding->before(&thread->vm.call);
    }
    go_on(thread, op->node, status, child, false);
}

void brm_end_child(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    uint32_t child = op->operands[1];
    brm_status status = (brm_status)op->operands[2];
    bool had_turn = true;
    brm_aim_call(thread, op->node);
    if (node->kind == BRM_CLAUSE_COMPOSITE) {
        *turn_of(thread, op, child) = true;
        status = choose(thread, op->node, &child, status);
        had_turn = status == BRM_RUNNING && *turn_of(thread, op, child);
    } else if (node->binding->after != NULL) {
        status = node->binding->after(&thread->vm.call, status);
    }
    go_on(thread, op->node, status, child, had_turn);
}

void brm_end_control(brm_thread *thread, const brm_op *op)
{
    go_on(thread, op->node, thread->vm.status, 0, false);
}

bool brm_stops_rivals(brm_thread *thread, const brm_op *op)
{
    return brm_node_of(thread, op->node)->binding->stops_rivals;
}

bool brm_update_ends_control(brm_thread *thread, const brm_op *op)
{
    brm_vm *vm = &thread->vm;
    const brm_plan_node *node = brm_node_of(thread, op->node);
    if (node->binding->update == NULL || thread->is_further_pass ||
        brm_load_time(vm->record, node->state + BRM_LEAF_WAKE) > vm->call.now) {
        return false;
    }
    brm_aim_call(thread, op->node);
    vm->asleep_until = 0;
    vm->status = node->binding->update(&vm->call);
    brm_store_time(vm->record, node->state + BRM_LEAF_WAKE, vm->asleep_until);
    return vm->status != BRM_RUNNING;
}
