#include "tick/exits.h"

#include "tick/notices.h"
#include "tick/routines.h"
#include "tick/stop.h"

static void put_pc(brm_thread *thread, brm_node id, brm_pc pc)
{
    brm_store_u32(thread->vm.record, brm_node_of(thread, id)->strand, pc);
}

typedef struct finding {
    const brm_thread *thread;
    brm_node found; // or 0
} finding;

static void find_commit(void *context, brm_node id, brm_node child)
{
    finding *f = context;
    bool holds = brm_node_of(f->thread, id)->kind == BRM_CLAUSE_COMMIT &&
                 brm_strand_pc(f->thread, id) != brm_before(child);
    f->found = holds ? id : f->found;
}

static void find_slow_exit(void *context, brm_node id, brm_node child)
{
    (void)child;
    finding *f = context;
    f->found = brm_has_slow_exit(brm_node_of(f->thread, id)) ? id : f->found;
}

static brm_node find(const brm_thread *thread, brm_node top, brm_running_fn *look)
{
    finding f = {thread, 0};
    brm_each_running(thread->plan, thread->vm.record, top, look, &f);
    return f.found;
}

bool brm_is_held_off(brm_thread *thread, const brm_op *op)
{
    brm_node commit = find(thread, op->node, find_commit);
    if (commit != 0) {
        brm_notify_pair(thread, BRM_NOTICE_WAIT, op->node, commit);
    }
    return commit != 0;
}

bool brm_defers_commit(brm_thread *thread, const brm_op *op)
{
    (void)op;
    return (thread->vm.record->flags & BRM_AGENT_RETHINK) != 0 && thread->vm.challenge == NULL;
}

void brm_stop_commit(brm_thread *thread, const brm_op *op)
{
    (void)op;
    uint32_t reason = thread->stopping.reason;
    if (reason == BRM_STOP_GUARD || reason == BRM_STOP_TIMEOUT || reason == BRM_STOP_EVENT ||
        reason == BRM_STOP_PARALLEL || reason == BRM_STOP_TRANSITION) {
        brm_set_flags(thread->vm.record, 0, BRM_AGENT_RETHINK);
        brm_stay_awake(thread);
    }
}

static brm_stop_reason reason_of(const brm_plan_node *interrupter)
{
    return brm_has_rivals(interrupter)               ? BRM_STOP_PREEMPTED
           : brm_has_strands(interrupter)            ? BRM_STOP_PARALLEL
           : interrupter->kind == BRM_CLAUSE_ON      ? BRM_STOP_EVENT
           : interrupter->kind == BRM_CLAUSE_TIMEOUT ? BRM_STOP_TIMEOUT
                                                     : BRM_STOP_GUARD;
}

static void stop(brm_thread *thread, brm_pc pc, brm_node keep, brm_node by)
{
    brm_stop_strand(thread, (brm_stopping){.pc = pc, keep, reason_of(brm_node_of(thread, by)), by});
}

static bool is_waiting(const brm_thread *thread, const brm_plan_node *node)
{
    return brm_may_await_exit(node) && brm_load_u32(thread->vm.record, node->exit) != 0;
}

static bool begin_in_strands(brm_thread *thread, brm_node parallel, brm_node by);

// Of the strand that runs the children of `top`, of which `child` is one.
static bool begin_in_strand(brm_thread *thread, brm_node top, brm_node child, brm_node by)
{
    const brm_plan_node *nodes = thread->plan->nodes;
    brm_pc pc = brm_strand_pc(thread, child);
    brm_node place = brm_pc_node(pc);
    brm_node innermost = 0; // of the tries whose first blocks are running
    brm_node exiting = 0;   // the outermost whose `finally` is
    for (brm_node id = place; pc < BRM_PC_DONE && nodes[id].parent != top; id = nodes[id].parent) {
        brm_node above = nodes[id].parent;
        if (brm_has_slow_exit(&nodes[above]) && nodes[id].ordinal == 0) {
            innermost = innermost != 0 ? innermost : above;
        } else if (brm_has_slow_exit(&nodes[above]) &&
                   (id != place || brm_pc_result(pc) == BRM_READY)) {
            exiting = above;
        }
    }
    if (exiting == 0 && pc < BRM_PC_DONE && pc == brm_at(place) && brm_has_strands(&nodes[place]) &&
        begin_in_strands(thread, place, by)) {
        exiting = place;
    } else if (exiting == 0 && innermost != 0) {
        stop(thread, pc, innermost, by);
        put_pc(thread, child, brm_before(nodes[innermost].children[1]));
        exiting = innermost;
    }
    for (brm_node id = exiting; exiting != 0 && id != top; id = nodes[id].parent) {
        if (brm_may_await_exit(&nodes[id])) { // `by` takes its place
            brm_store_u32(thread->vm.record, nodes[id].exit, 0);
        }
    }
    return exiting != 0;
}

static bool begin_in_strands(brm_thread *thread, brm_node parallel, brm_node by)
{
    const brm_plan_node *node = brm_node_of(thread, parallel);
    bool has_any = false;
    bool has_begun = false;
    for (uint32_t i = 0; !has_any && i < node->child_count; i++) {
        has_any = find(thread, node->children[i], find_slow_exit) != 0;
    }
    for (uint32_t i = 0; has_any && i < node->child_count; i++) {
        brm_node child = node->children[i];
        if (begin_in_strand(thread, parallel, child, by)) {
            has_begun = true;
        } else {
            stop(thread, brm_strand_pc(thread, child), parallel, by);
            put_pc(thread, child, BRM_PC_DONE);
        }
    }
    return has_begun;
}

bool brm_awaits_exit(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    bool has_strands = brm_has_strands(node);
    brm_stopping as_asked = thread->stopping;
    bool waits = has_strands ? begin_in_strands(thread, op->node, op->node)
                             : begin_in_strand(thread, op->node, op->node + 1, op->node);
    thread->stopping = as_asked;
    if (waits && op->operands[0] != 0) {
        brm_store_u32(thread->vm.record, node->exit, op->operands[0]);
        thread->vm.effects++;
    }
    for (uint32_t i = 0; waits && thread->is_watched && i < node->child_count; i++) {
        brm_node exiting = find(thread, node->children[i], find_slow_exit);
        if (exiting != 0) {
            brm_notify_pair(thread, BRM_NOTICE_WAIT, op->node,
                            brm_node_of(thread, exiting)->children[1]);
        }
    }
    return waits;
}

// What runs within a `finally` goes on as if nothing were waiting.
static bool find_waiting(brm_thread *thread, brm_node id)
{
    for (; id != BRM_NO_NODE && brm_node_of(thread, id)->kind != BRM_CLAUSE_FINALLY;
         id = brm_node_of(thread, id)->parent) {
        if (is_waiting(thread, brm_node_of(thread, id))) {
            thread->stopping.reason = reason_of(brm_node_of(thread, id));
            thread->stopping.by = id;
            return true;
        }
    }
    return false;
}

bool brm_is_beneath_exit(brm_thread *thread, const brm_op *op)
{
    return find_waiting(thread, brm_node_of(thread, op->node)->parent);
}

bool brm_has_exited(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    bool have_done = true;
    for (uint32_t i = 0; have_done && i < node->child_count; i++) {
        have_done = brm_strand_pc(thread, node->children[i]) == BRM_PC_DONE;
    }
    return have_done && find_waiting(thread, op->node);
}

bool brm_must_withdraw(brm_thread *thread, const brm_op *op)
{
    finding f = {thread, 0};
    if (thread->vm.challenge != NULL && !thread->vm.is_halted) {
        brm_each_challenged(thread, find_slow_exit, &f);
    }
    thread->stopping.pc = op->operands[0];
    thread->stopping.by = op->node;
    return f.found != 0;
}

// A kept post is there again. Returns the event of any other that was taken beneath the node, or
// "".
static const char *give_posts_back(brm_thread *thread, brm_node id)
{
    const char *owed = "";
    for (uint32_t i = 0; i < thread->offer_count; i++) {
        const brm_symbol *event = thread->plan->layout->events[thread->offered[i]].symbol;
        brm_offer *offer = &thread->offers[thread->offered[i]];
        if (!brm_lies_within(thread->plan, offer->takers.latest, id)) {
            continue;
        }
        if (event->keep > 0 && brm_lies_within(thread->plan, offer->takers.outer, id)) {
            offer->is_taken = false;
            offer->takers = (brm_takers){BRM_NO_NODE, BRM_NO_NODE};
        } else {
            owed = event->decl.name;
        }
    }
    return owed;
}

void brm_withdraw(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *nodes = thread->plan->nodes;
    brm_pc pc = thread->stopping.pc;
    if (thread->is_watched && pc == brm_before(thread->stopping.by)) { // it has been announced
        thread->stopping = (brm_stopping){.reason = BRM_STOP_PREEMPTED, .by = op->node};
        brm_tell_stop(thread, &(brm_op){.node = brm_pc_node(pc)});
    }
    stop(thread, pc, op->node, op->node);
    for (brm_node id = nodes[brm_pc_node(pc)].parent; id != op->node; id = nodes[id].parent) {
        if (nodes[id].kind == BRM_CLAUSE_COOLDOWN) {
            brm_store_time(thread->vm.record, thread->plan->memory + nodes[id].memory, 0);
        }
    }
    if (thread->vm.is_branch_saved) {
        brm_restore_branch(thread, op);
    }
    thread->vm.challenge = NULL;
    const brm_local *owed = brm_owed_post_of(&nodes[op->node]);
    if (owed != NULL) { // every such name has been interned
        brm_value event = brm_string(brm_pool_string(
            &thread->core->registry.strings,
            give_posts_back(thread, brm_child_toward(thread->plan, op->node, brm_pc_node(pc))),
            false));
        brm_store_at(brm_field(thread->vm.record, owed->place.offset), &event);
    }
}

bool brm_takes_owed_post(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *nodes = thread->plan->nodes;
    const brm_event_slot *event = nodes[op->node].event;
    brm_value name = brm_string(event->symbol->decl.name);
    for (brm_node id = nodes[op->node].parent; id != BRM_NO_NODE; id = nodes[id].parent) {
        const brm_local *owed = brm_owed_post_of(&nodes[id]);
        char *content = owed != NULL ? brm_field(thread->vm.record, owed->place.offset) : NULL;
        if (owed != NULL && !is_waiting(thread, &nodes[id]) &&
            brm_equal_values(&name,
                             (brm_value[]){brm_value_at(content, &owed->place.variable->info)})) {
            brm_store_at(content, &owed->value.constant);
            memcpy(brm_operand_at(thread, op, 0), &thread->offers[event->index].takers,
                   sizeof(brm_takers));
            if (nodes[op->node].kind == BRM_CLAUSE_ON) {
                brm_put_u32_at(brm_operand_at(thread, op, 1), id);
            }
            thread->vm.effects++;
            brm_notify_value(thread, BRM_NOTICE_TAKE, op->node, event->symbol->decl.name,
                             brm_zero(BRM_NONE));
            return true;
        }
    }
    return false;
}

void brm_owe_post_again(brm_thread *thread, const brm_op *op)
{
    brm_node debtor = brm_u32_at(brm_operand_at(thread, op, 0));
    if (debtor != BRM_NO_NODE) {
        const char *name = brm_node_of(thread, op->node)->event->symbol->decl.name;
        brm_value event = brm_string(brm_pool_string(&thread->core->registry.strings, name, false));
        const brm_local *owed = brm_owed_post_of(brm_node_of(thread, debtor));
        brm_store_at(brm_field(thread->vm.record, owed->place.offset), &event);
    }
}
