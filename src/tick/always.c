#include "tick/always.h"

#include "tick/interpret.h"
#include "tick/routines.h"
#include "tick/running.h"

// Whether the node is not running, and is the first thing that its strand's next pass enters.
static bool is_next(const brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    if (node->parent == BRM_NO_NODE && brm_strand_pc(thread, id) == brm_before(id)) {
        return true;
    }
    if (node->parent == BRM_NO_NODE ||
        brm_is_running(thread->plan, thread->vm.record, node->parent)) {
        brm_pc pc = brm_strand_pc(thread, id);
        bool is_root = node->kind == BRM_CLAUSE_ROOT;
        bool is_body = node->parent != BRM_NO_NODE &&
                       brm_node_of(thread, node->parent)->kind == BRM_CLAUSE_ROOT;
        if (is_root && pc == brm_before(id + 1)) {
            return id != thread->plan->root || !thread->plan->symbol->is_once;
        }
        return is_body ? pc == brm_before(id) && is_next(thread, node->parent)
                       : pc == brm_before(id) || (is_root && pc == BRM_PC_FRESH);
    }
    uint8_t above = brm_node_of(thread, node->parent)->kind;
    bool is_entered_with_parent =
        above == BRM_CLAUSE_PAIR ||
        ((above == BRM_CLAUSE_CALL || above == BRM_CLAUSE_ROOT || above == BRM_CLAUSE_ARGUMENT) &&
         node->ordinal == 0);
    return is_entered_with_parent && is_next(thread, node->parent);
}

// A tree that is yet to be entered has no parameters or locals, so its block is given fresh ones.
static void bind_from_above(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    if (node->kind != BRM_CLAUSE_ROOT && is_next(thread, node->parent)) {
        bind_from_above(thread, node->parent);
    }
    brm_bind_locals(thread, id);
}

static bool is_running(const brm_thread *thread, brm_node call)
{
    bool has_ended = brm_node_of(thread, call)->kind == BRM_CLAUSE_ROOT &&
                     brm_strand_pc(thread, call) == brm_before(call + 1);
    return brm_is_running(thread->plan, thread->vm.record, call) && !has_ended;
}

static bool can_hear(brm_thread *thread, brm_node call)
{
    if (is_next(thread, call)) {
        bind_from_above(thread, call);
        return true;
    }
    return is_running(thread, call);
}

static bool is_due(brm_thread *thread, const brm_plan_node *always)
{
    brm_vm *vm = &thread->vm;
    brm_time period = always->clause->period;
    return period == 0 || vm->record->pc == brm_before(0) ||
           brm_time_since_beat(vm, period) < vm->beat_gap;
}

void brm_run_always(brm_thread *thread, brm_node first)
{
    brm_node call = BRM_NO_NODE;
    bool hears = false;
    for (brm_node id = first; id != 0 && !thread->vm.is_halted;
         id = brm_node_of(thread, id)->next_always) {
        const brm_plan_node *always = brm_node_of(thread, id);
        if (!is_due(thread, always)) {
            continue;
        }
        hears = always->parent == call ? hears : can_hear(thread, always->parent);
        call = always->parent;
        if (hears) {
            brm_run(&thread->vm, thread->vm.code->places[brm_at(id)]);
        }
    }
    if (thread->vm.record->pc ==
        brm_before(0)) { // locals lie where the time of the first step does
        brm_store_time(thread->vm.record, thread->plan->layout->size, 0);
    }
}

void brm_run_every(brm_thread *thread)
{
    brm_run_always(thread, thread->plan->first_every);
    thread->vm.written = 0; // the pass to come sees it all
}

static void await_beat(brm_thread *thread, brm_time period)
{
    brm_vm *vm = &thread->vm;
    if (period == 0) {
        brm_stay_awake(thread);
    } else {
        brm_set_alarm(brm_field(vm->record, thread->plan->memory),
                      vm->beat_now - brm_time_since_beat(vm, period) + period);
    }
}

void brm_await_beat(brm_thread *thread, const brm_op *op)
{
    await_beat(thread, brm_time_at(brm_operand_at(thread, op, 0)));
}

void brm_run_stopwatches(brm_thread *thread)
{
    for (brm_node id = thread->plan->first_every; id != 0;
         id = brm_node_of(thread, id)->next_always) {
        const brm_plan_node *always = brm_node_of(thread, id);
        if (is_running(thread, always->parent) || is_next(thread, always->parent)) {
            await_beat(thread, always->clause->period);
        }
    }
    if (thread->vm.code->stopwatches != NULL) {
        brm_run(&thread->vm, thread->vm.code->stopwatches);
    }
}
