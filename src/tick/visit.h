// One agent's turn in a step, as the helpers of its instructions see it.
#ifndef BRM_TICK_VISIT_H
#define BRM_TICK_VISIT_H

#include "bramble/internal/instructions.h"
#include "tick/beat.h"
#include "world/commands.h"

// What HELPER and HELPER_AGREES call. Each helper's comment gives its operands. Only those of
// exits.h run code.
typedef void brm_helper(brm_thread *thread, const brm_op *op);
typedef bool brm_helper_test(brm_thread *thread, const brm_op *op);

static inline const brm_plan_node *brm_node_of(const brm_thread *thread, brm_node id)
{
    return &thread->plan->nodes[id];
}

// Where the strand that runs the node rests.
static inline brm_pc brm_strand_pc(const brm_thread *thread, brm_node id)
{
    return brm_load_u32(thread->vm.record, brm_node_of(thread, id)->strand);
}

static inline char *brm_operand_at(const brm_thread *thread, const brm_op *op, uint32_t number)
{
    return thread->vm.bases[op->bases[number]] + op->operands[number];
}

static inline brm_value *brm_register_at(const brm_thread *thread, const brm_op *op,
                                         uint32_t number)
{
    return (brm_value *)(brm_operand_at(thread, op, number) - offsetof(brm_value, as_vec3));
}

static inline brm_value brm_value_in(const brm_thread *thread, const brm_op *op, uint32_t number,
                                     uint32_t type)
{
    return brm_value_of((brm_type)type,
                        brm_load_cell(brm_operand_at(thread, op, number), (brm_type)type));
}

// Of an operand made by brm_pointer_operand().
static inline const void *brm_pointer_at(const brm_thread *thread, const brm_op *op,
                                         uint32_t number)
{
    const void *pointer;
    memcpy(&pointer, brm_operand_at(thread, op, number), sizeof pointer);
    return pointer;
}

// The arguments of the instruction's node, which its first operand finds as an ASK's does.
static inline const brm_value *brm_args_of(const brm_thread *thread, const brm_op *op)
{
    return op->operands[0] != 0 ? &thread->vm.registers[op->operands[0] - 1]
                                : brm_node_of(thread, op->node)->constants;
}

static inline void brm_stay_awake(brm_thread *thread)
{
    thread->vm.wake = 0;
}

static inline bool brm_is_dirty(const brm_record *record, uint16_t clean_bit)
{
    return (clean_bit & ~record->clean) != 0;
}

BRM_INLINE void brm_open_visit(brm_thread *thread)
{
    brm_vm *vm = &thread->vm;
    vm->is_open = true;
    vm->is_quick = false;
    vm->is_halted = false;
    vm->awaits_beat = false;
    vm->entered_root = false;
    vm->skipped_guards = false;
    vm->transitions = 0;
    vm->is_branch_saved = false;
    vm->written = 0;
    vm->known_period = 0;
    vm->pass = 0;
    vm->wake = BRM_NEVER;
    vm->beat_now = vm->call.now;
    thread->last_overlay = 0;
}

// Turns a quick update into a full visit, before a leaf does what its guards might mind.
static inline void brm_engage(brm_thread *thread)
{
    if (!thread->vm.is_open) {
        brm_open_visit(thread);
    }
}

static inline brm_time brm_first_step(const brm_thread *thread)
{
    return brm_load_time(thread->vm.record, thread->plan->layout->size);
}

// Has the thread begin no other visit in this step, for want of memory.
static inline void brm_starve(brm_thread *thread)
{
    thread->is_starved = true;
    if (thread->vm.record != NULL) {
        brm_engage(thread); // only a full visit looks
    }
}

#endif
