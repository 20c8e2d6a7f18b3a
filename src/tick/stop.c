#include "tick/stop.h"

#include "tick/claim.h"
#include "tick/expr.h"
#include "tick/graph.h"
#include "tick/leaves.h"
#include "tick/request.h"
#include "tick/running.h"
#include "tick/visit.h"

void brm_begin_cooldown(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_time opens = brm_deadline(thread, brm_cell_time(brm_evaluate_for(thread, id, node->value)));
    brm_store_time(thread->record, thread->plan->memory + node->memory, opens);
    thread->effects++;
}

void brm_forget_cooldowns(brm_thread *thread, uint32_t first, uint32_t end)
{
    const brm_plan *plan = thread->plan;
    for (uint32_t i = first; i < end; i++) {
        uint32_t memory = plan->memory + plan->nodes[plan->forgetful[i]].memory;
        thread->effects += brm_load_time(thread->record, memory) != 0;
        brm_store_time(thread->record, memory, 0);
    }
}

void brm_stop_node(brm_thread *thread, brm_node id, brm_stop_reason reason, brm_node by)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    if (BRM_RARELY(thread->is_watched)) {
        brm_notice *notice = brm_notify(thread, thread->call.agent.index, BRM_NOTICE_STOP, id);
        if (notice != NULL) {
            notice->reason = reason;
            notice->other = by;
        }
    }
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_DECORATOR:
    case BRM_CLAUSE_COMPOSITE:
        brm_call_stop(thread, id, reason);
        break;
    case BRM_CLAUSE_COOLDOWN:
        if (node->clause->counts_from == BRM_FROM_END) {
            brm_begin_cooldown(thread, id);
        }
        break;
    case BRM_CLAUSE_CLAIM:
        brm_release_claim(thread, id);
        break;
    case BRM_CLAUSE_REQUEST:
        brm_withdraw_request(thread, id);
        break;
    case BRM_CLAUSE_GRAPH:
    case BRM_CLAUSE_STATE:
        brm_leave_state(thread, id);
        break;
    default:
        break;
    }
}

typedef struct stopping {
    brm_thread *thread;
    brm_stop_reason reason;
    brm_node by;
} stopping;

static void stop_watched(void *context, brm_node node, brm_node child)
{
    stopping *stop = context;
    const brm_plan_node *stopped = brm_node_of(stop->thread, node);
    bool is_between_passes =
        stopped->kind == BRM_CLAUSE_ROOT &&
        brm_load_u32(stop->thread->record, stopped->strand) == brm_before(child);
    if (!is_between_passes) {
        brm_stop_node(stop->thread, node, stop->reason, stop->by);
    }
}

// Of the running nodes from `id` up to `top`, stops those that would notice.
static void stop_stoppers(stopping stop, brm_node id, brm_node top)
{
    const brm_plan_node *nodes = stop.thread->plan->nodes;
    for (; id != BRM_NO_NODE && id >= top;
         id = id > 0 ? nodes[nodes[id].parent].stopper : BRM_NO_NODE) {
        for (uint32_t i = 0; brm_has_strands(&nodes[id]) && i < nodes[id].child_count; i++) {
            brm_stop_nodes(stop.thread, nodes[id].children[i], stop.reason, stop.by);
        }
        brm_stop_node(stop.thread, id, stop.reason, stop.by);
    }
}

void brm_stop_nodes(brm_thread *thread, brm_node top, brm_stop_reason reason, brm_node by)
{
    const brm_plan_node *nodes = thread->plan->nodes;
    brm_pc pc = brm_load_u32(thread->record, nodes[top].strand);
    if (!brm_rests_within(thread->plan, pc, top)) {
        return;
    }
    thread->effects++; // to come to rest, even for a moment, would stop an incumbent
    brm_node stopper =
        nodes[brm_pc_is_outside(pc) ? nodes[brm_pc_node(pc)].parent : brm_pc_node(pc)].stopper;
    if (BRM_RARELY(thread->is_watched)) {
        brm_each_running(thread->plan, thread->record, top, stop_watched,
                         &(stopping){thread, reason, by});
    } else if (stopper != BRM_NO_NODE && stopper >= top) {
        stop_stoppers((stopping){thread, reason, by}, stopper, top);
    }
    if (BRM_RARELY(thread->plan->memory != 0)) {
        brm_forget_cooldowns(thread, nodes[top].forgetful_before,
                             nodes[nodes[top].end].forgetful_before);
    }
}

// Copies the part of the record that holds the pending incumbent's state to or from a shelf.
static void shift(brm_thread *thread, brm_node incumbent, size_t shelf, bool to_shelf)
{
    const brm_plan_node *node = brm_node_of(thread, incumbent);
    size_t size = node->state_end - node->state;
    char *kept = thread->shelf + shelf * size;
    char *live = brm_field(thread->record, node->state);
    memcpy(to_shelf ? kept : live, to_shelf ? live : kept, size);
}

void brm_shelve_pending(brm_thread *thread)
{
    shift(thread, thread->pending->node, 0, true);
    thread->is_shelved = true;
}

void brm_unshelve(brm_thread *thread)
{
    shift(thread, thread->pending->node, 0, false);
    thread->is_shelved = false;
}

void brm_each_pending(brm_thread *thread, brm_running_fn *each, void *context)
{
    const brm_plan_node *node = brm_node_of(thread, thread->pending->node);
    size_t size = thread->is_shelved ? node->state_end - node->state : 0;
    brm_exchange_bytes(brm_field(thread->record, node->state), thread->shelf, size);
    brm_each_running(thread->plan, thread->record, thread->pending->node, each, context);
    brm_exchange_bytes(brm_field(thread->record, node->state), thread->shelf, size);
}

void brm_stop_pending(brm_thread *thread)
{
    const brm_op *branch = thread->pending;
    brm_level *level = &thread->levels[branch->level];
    bool was_shelved = thread->is_shelved;
    if (was_shelved) {
        shift(thread, branch->node, 1, true);
        brm_unshelve(thread);
    }
    thread->pending = NULL;
    thread->effects++;
    level->mark = NULL;
    level->evaluation = BRM_EVALUATED;
    brm_stop_nodes(thread, branch->node,
                   thread->is_halted ? (brm_stop_reason)thread->halt_reason : BRM_STOP_PREEMPTED,
                   thread->is_halted ? BRM_NO_NODE : thread->rival);
    if (was_shelved) {
        shift(thread, branch->node, 1, false);
    }
}

const brm_op *brm_abandon(brm_thread *thread, brm_pc pc)
{
    brm_commit(thread);
    brm_node id = brm_pc_node(pc);
    brm_store_u32(thread->record, brm_node_of(thread, id)->strand, pc);
    while ((id = brm_node_of(thread, id)->parent) != BRM_NO_NODE) {
        if (brm_has_strands(brm_node_of(thread, id))) {
            brm_store_u32(thread->record, brm_node_of(thread, id)->strand, brm_at(id));
        }
    }
    return brm_end_of_visit();
}
