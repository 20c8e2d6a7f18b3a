#include "run/stop.h"

#include "run/claim.h"
#include "run/expr.h"
#include "run/graph.h"
#include "run/leaves.h"
#include "run/request.h"
#include "run/running.h"
#include "run/visit.h"

void brm_begin_cooldown(brm_lane *lane, brm_node id)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    brm_time opens = brm_deadline(lane, brm_cell_time(brm_evaluate_for(lane, id, node->value)));
    brm_store_time(lane->record, lane->plan->memory + node->memory, opens);
    lane->effects++;
}

void brm_forget_cooldowns(brm_lane *lane, uint32_t first, uint32_t end)
{
    const brm_plan *plan = lane->plan;
    for (uint32_t i = first; i < end; i++) {
        uint32_t memory = plan->memory + plan->nodes[plan->forgetful[i]].memory;
        lane->effects += brm_load_time(lane->record, memory) != 0;
        brm_store_time(lane->record, memory, 0);
    }
}

void brm_stop_node(brm_lane *lane, brm_node id, brm_stop_reason reason, brm_node by)
{
    const brm_plan_node *node = brm_node_of(lane, id);
    if (BRM_RARELY(lane->is_watched)) {
        brm_notice *notice = brm_notify(lane, lane->call.agent.index, BRM_NOTICE_STOP, id);
        if (notice != NULL) {
            notice->reason = reason;
            notice->other = by;
        }
    }
    switch (node->kind) {
    case BRM_CLAUSE_TASK:
    case BRM_CLAUSE_DECORATOR:
    case BRM_CLAUSE_COMPOSITE:
        brm_call_stop(lane, id, reason);
        break;
    case BRM_CLAUSE_COOLDOWN:
        if (node->clause->counts_from == BRM_FROM_END) {
            brm_begin_cooldown(lane, id);
        }
        break;
    case BRM_CLAUSE_CLAIM:
        brm_release_claim(lane, id);
        break;
    case BRM_CLAUSE_REQUEST:
        brm_withdraw_request(lane, id);
        break;
    case BRM_CLAUSE_GRAPH:
    case BRM_CLAUSE_STATE:
        brm_leave_state(lane, id);
        break;
    default:
        break;
    }
}

typedef struct stopping {
    brm_lane *lane;
    brm_stop_reason reason;
    brm_node by;
} stopping;

static void stop_watched(void *context, brm_node node, brm_node child)
{
    stopping *stop = context;
    const brm_plan_node *stopped = brm_node_of(stop->lane, node);
    bool is_between_passes = stopped->kind == BRM_CLAUSE_ROOT &&
                             brm_load_u32(stop->lane->record, stopped->strand) == brm_before(child);
    if (!is_between_passes) {
        brm_stop_node(stop->lane, node, stop->reason, stop->by);
    }
}

// Of the running nodes from `id` up to `top`, stops those that would notice.
static void stop_stoppers(stopping stop, brm_node id, brm_node top)
{
    const brm_plan_node *nodes = stop.lane->plan->nodes;
    for (; id != BRM_NO_NODE && id >= top;
         id = id > 0 ? nodes[nodes[id].parent].stopper : BRM_NO_NODE) {
        for (uint32_t i = 0; brm_has_strands(&nodes[id]) && i < nodes[id].child_count; i++) {
            brm_stop_nodes(stop.lane, nodes[id].children[i], stop.reason, stop.by);
        }
        brm_stop_node(stop.lane, id, stop.reason, stop.by);
    }
}

void brm_stop_nodes(brm_lane *lane, brm_node top, brm_stop_reason reason, brm_node by)
{
    const brm_plan_node *nodes = lane->plan->nodes;
    brm_pc pc = brm_load_u32(lane->record, nodes[top].strand);
    if (!brm_rests_within(lane->plan, pc, top)) {
        return;
    }
    lane->effects++; // to come to rest, even for a moment, would stop an incumbent
    brm_node stopper =
        nodes[brm_pc_is_outside(pc) ? nodes[brm_pc_node(pc)].parent : brm_pc_node(pc)].stopper;
    if (BRM_RARELY(lane->is_watched)) {
        brm_each_running(lane->plan, lane->record, top, stop_watched,
                         &(stopping){lane, reason, by});
    } else if (stopper != BRM_NO_NODE && stopper >= top) {
        stop_stoppers((stopping){lane, reason, by}, stopper, top);
    }
    if (BRM_RARELY(lane->plan->memory != 0)) {
        brm_forget_cooldowns(lane, nodes[top].forgetful_before,
                             nodes[nodes[top].end].forgetful_before);
    }
}

// Copies the part of the record that holds the pending incumbent's state to or from a shelf.
static void shift(brm_lane *lane, brm_node incumbent, size_t shelf, bool to_shelf)
{
    const brm_plan_node *node = brm_node_of(lane, incumbent);
    size_t size = node->state_end - node->state;
    char *kept = lane->shelf + shelf * size;
    char *live = brm_field(lane->record, node->state);
    memcpy(to_shelf ? kept : live, to_shelf ? live : kept, size);
}

void brm_shelve_pending(brm_lane *lane)
{
    shift(lane, lane->pending->node, 0, true);
    lane->is_shelved = true;
}

void brm_unshelve(brm_lane *lane)
{
    shift(lane, lane->pending->node, 0, false);
    lane->is_shelved = false;
}

void brm_each_pending(brm_lane *lane, brm_running_fn *each, void *context)
{
    const brm_plan_node *node = brm_node_of(lane, lane->pending->node);
    size_t size = lane->is_shelved ? node->state_end - node->state : 0;
    brm_exchange_bytes(brm_field(lane->record, node->state), lane->shelf, size);
    brm_each_running(lane->plan, lane->record, lane->pending->node, each, context);
    brm_exchange_bytes(brm_field(lane->record, node->state), lane->shelf, size);
}

void brm_stop_pending(brm_lane *lane)
{
    const brm_op *branch = lane->pending;
    brm_level *level = &lane->levels[branch->level];
    bool was_shelved = lane->is_shelved;
    if (was_shelved) {
        shift(lane, branch->node, 1, true);
        brm_unshelve(lane);
    }
    lane->pending = NULL;
    lane->effects++;
    level->mark = NULL;
    level->evaluation = BRM_EVALUATED;
    brm_stop_nodes(lane, branch->node,
                   lane->is_halted ? (brm_stop_reason)lane->halt_reason : BRM_STOP_PREEMPTED,
                   lane->is_halted ? BRM_NO_NODE : lane->rival);
    if (was_shelved) {
        shift(lane, branch->node, 1, false);
    }
}

const brm_op *brm_abandon(brm_lane *lane, brm_pc pc)
{
    brm_commit(lane);
    brm_node id = brm_pc_node(pc);
    brm_store_u32(lane->record, brm_node_of(lane, id)->strand, pc);
    while ((id = brm_node_of(lane, id)->parent) != BRM_NO_NODE) {
        if (brm_has_strands(brm_node_of(lane, id))) {
            brm_store_u32(lane->record, brm_node_of(lane, id)->strand, brm_at(id));
        }
    }
    return brm_end_of_visit();
}
