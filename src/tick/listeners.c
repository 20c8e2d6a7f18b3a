#include "tick/listeners.h"

#include "tick/delivery.h"
#include "tick/expr.h"
#include "world/variables.h"

static brm_offer *offer_for(const brm_thread *thread, brm_node listener)
{
    return &thread->offers[brm_node_of(thread, listener)->event->index];
}

static bool encloses(const brm_thread *thread, brm_node outer, brm_node id)
{
    return outer != BRM_NO_NODE && outer != id && brm_lies_within(thread->plan, id, outer);
}

// Whether a post is there for a node that is being entered. Of those that have taken it, the latest
// is enough to tell: it found the post there itself.
static bool is_there_for(const brm_thread *thread, const brm_offer *offer, brm_node id)
{
    brm_node taker = offer->takers.latest;
    if (!offer->is_present || taker == BRM_NO_NODE) {
        return offer->is_present;
    }
    if (encloses(thread, offer->takers.outer, id) &&
        brm_node_of(thread, id)->kind != BRM_CLAUSE_ON) {
        return false;
    }
    brm_node common = id;
    while (!brm_lies_within(thread->plan, taker, common)) {
        common = brm_node_of(thread, common)->parent;
    }
    bool is_parallel = brm_has_strands(brm_node_of(thread, common));
    return common != id && (common == taker ? !is_parallel : is_parallel);
}

// `taker` is the listener or, for a handler, its graph.
BRM_INLINE void take(brm_thread *thread, brm_node listener, brm_node taker)
{
    const brm_event_slot *event = brm_node_of(thread, listener)->event;
    brm_offer *offer = &thread->offers[event->index];
    if (!offer->is_taken && event->symbol->keep > 0) {
        memcpy(brm_field(thread->record, event->fields), brm_post_data(offer->post),
               event->fields_size);
        brm_note_write(thread, event->field_bits);
    }
    offer->is_taken = true;
    offer->takers.latest = taker;
    offer->takers.outer =
        encloses(thread, offer->takers.outer, taker) ? offer->takers.outer : taker;
    thread->effects++;
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_value(thread, BRM_NOTICE_TAKE, listener, event->symbol->decl.name,
                         brm_zero(BRM_NONE));
    }
}

BRM_INLINE void take_for_on(brm_thread *thread, const brm_op *op)
{
    thread->levels[op->level].takers = offer_for(thread, op->node)->takers;
    take(thread, op->node, op->node);
}

const brm_op *brm_enter_on(brm_thread *thread, const brm_op *op)
{
    if (!is_there_for(thread, offer_for(thread, op->node), op->node)) {
        return op->no;
    }
    take_for_on(thread, op);
    return op->yes;
}

const brm_op *brm_guard_on(brm_thread *thread, const brm_op *op)
{
    if (offer_for(thread, op->node)->is_present) {
        take_for_on(thread, op);
        if (!brm_node_of(thread, op->node)->clause->ignores_again) {
            return brm_interrupt(thread, op, BRM_STOP_EVENT, op->yes);
        }
    }
    return thread->levels[op->level].inner;
}

// If the post is present, the `on` has taken it in this pass: on entry, or as a guard.
void brm_fail_on(brm_thread *thread, const brm_op *op)
{
    offer_for(thread, op->node)->takers = thread->levels[op->level].takers;
}

const brm_op *brm_enter_wait_for(brm_thread *thread, const brm_op *op)
{
    if (!is_there_for(thread, offer_for(thread, op->node), op->node)) {
        return brm_rest(thread, op->no);
    }
    take(thread, op->node, op->node);
    return op->yes;
}

const brm_op *brm_resume_wait_for(brm_thread *thread, const brm_op *op)
{
    if (!offer_for(thread, op->node)->is_present) {
        return brm_rest(thread, op);
    }
    take(thread, op->node, op->node);
    return op->yes;
}

// What a child took in an earlier run of the parallel is not there for any child in this one.
void brm_note_parallel_entered(brm_thread *thread, brm_node id)
{
    for (uint32_t i = 0; i < thread->offer_count; i++) {
        brm_node *taker = &thread->offers[thread->offered[i]].takers.latest;
        *taker = brm_lies_within(thread->plan, *taker, id) ? id : *taker;
    }
}

void brm_offer_posts_to_graph(brm_thread *thread, brm_node graph, bool is_entering)
{
    for (uint32_t i = 0; i < thread->offer_count; i++) {
        brm_offer *offer = &thread->offers[thread->offered[i]];
        offer->is_handled = is_entering && !is_there_for(thread, offer, graph);
    }
}

bool brm_handles_post(brm_thread *thread, brm_node handler)
{
    const brm_plan_node *node = brm_node_of(thread, handler);
    brm_offer *offer = offer_for(thread, handler);
    if (!offer->is_present || offer->is_handled) {
        return false;
    }
    bool is_hidden = node->value != NULL && node->event->symbol->keep > 0 && !offer->is_taken;
    if (is_hidden) {
        brm_swap_post_data(thread, node->event, offer->post);
    }
    bool admits = brm_admits(thread, handler);
    if (is_hidden) {
        brm_swap_post_data(thread, node->event, offer->post);
    }
    offer->is_turned_down |= !admits;
    offer->is_handled = admits;
    if (admits) {
        take(thread, handler, node->graph);
    }
    return admits;
}

static bool holds(const brm_thread *thread, brm_node id, bool only_on)
{
    const brm_plan *plan = thread->plan;
    uint32_t end = thread->offer_count > 0 ? plan->nodes[plan->nodes[id].end].listeners_before : 0;
    for (uint32_t i = plan->nodes[id].listeners_before; i < end; i++) {
        brm_node listener = plan->listeners[i];
        if (offer_for(thread, listener)->is_present &&
            (!only_on || plan->nodes[listener].kind == BRM_CLAUSE_ON)) {
            return true;
        }
    }
    return false;
}

bool brm_holds_listener(const brm_thread *thread, brm_node id)
{
    return holds(thread, id, false);
}

bool brm_holds_on(const brm_thread *thread, brm_node id)
{
    return holds(thread, id, true);
}

// The node whose work a guard does.
static brm_node owner_of(const brm_thread *thread, const brm_op *guard)
{
    const brm_plan_node *node = brm_node_of(thread, guard->node);
    if (guard->code == BRM_GUARD_BRANCH || guard->code == BRM_GUARD_UTILITY) {
        return node->parent;
    }
    return guard->code == BRM_GUARD_STATE ? node->graph : guard->node;
}

const brm_op *brm_reopen_strand(brm_thread *thread, brm_pc pc)
{
    const brm_op *place = thread->code->resumes[pc];
    const brm_op *op = brm_holds_listener(thread, place->node) ? place : place->yield;
    for (const brm_op *guard = place->outer; guard != NULL; guard = guard->outer) {
        if (op != place->yield || brm_holds_listener(thread, owner_of(thread, guard))) {
            thread->levels[guard->level].inner = op;
            op = guard;
        }
    }
    return op;
}
