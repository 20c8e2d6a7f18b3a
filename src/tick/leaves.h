// Calls the game's actions and tasks.
#ifndef BRM_TICK_LEAVES_H
#define BRM_TICK_LEAVES_H

#include "tick/expr.h"

const brm_op *brm_start_task(brm_thread *thread, const brm_op *op);
// Asks a task's or custom node's can_start, if it has one.
bool brm_can_start(brm_thread *thread, brm_node id, const brm_value *args);
// Sets up the state of a custom node that can start, and aims at it.
void brm_begin_run(brm_thread *thread, brm_node id, const brm_value *args);
// Ends such a node with its own result, and goes to that exit of `op`.
const brm_op *brm_end_run(brm_thread *thread, brm_node node, const brm_op *op, brm_status status);
const brm_op *brm_do_action(brm_thread *thread, const brm_op *op);
void brm_capture_args(brm_thread *thread, brm_node id, uint32_t offset, const brm_value *args);
const brm_value *brm_push_captured(brm_thread *thread, brm_node id, uint32_t offset);
// Points the thread's call at a running task or custom node; its arguments last as
// brm_push_args()'s.
void brm_aim_call(brm_thread *thread, brm_node id);
void brm_call_stop(brm_thread *thread, brm_node id, brm_stop_reason reason);
// What a callback returned; BRM_FAILURE, with an error logged, if that is no result.
brm_status brm_checked_status(brm_thread *thread, brm_node node, brm_status status);

// The same as brm_aim_call(), from a task's RESUME.
BRM_INLINE void brm_aim_at_task(brm_thread *thread, brm_record *record, const brm_op *op)
{
    thread->call.state = brm_field(record, op->state);
    brm_aim_op(thread, op);
    if (BRM_RARELY(op->args == NULL)) {
        thread->call.args = brm_push_captured(thread, op->node, op->wake + BRM_LEAF_ARGS);
        thread->value_count = 0; // nothing else is pushed until the update returns
    }
}

#endif
