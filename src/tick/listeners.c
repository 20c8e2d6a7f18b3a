#include "tick/listeners.h"

#include "world/inbox.h"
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
        memcpy(brm_field(thread->vm.record, event->fields), brm_post_data(offer->post),
               event->fields_size);
        brm_note_write(thread, event->field_bits);
    }
    offer->is_taken = true;
    offer->takers.latest = taker;
    offer->takers.outer =
        encloses(thread, offer->takers.outer, taker) ? offer->takers.outer : taker;
    thread->vm.effects++;
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_value(thread, BRM_NOTICE_TAKE, listener, event->symbol->decl.name,
                         brm_zero(BRM_NONE));
    }
}

static bool take_if(brm_thread *thread, const brm_op *op, const brm_offer *offer, bool is_there)
{
    if (is_there) {
        memcpy(brm_operand_at(thread, op, 0), &offer->takers, sizeof offer->takers);
        take(thread, op->node, op->node);
    }
    return is_there;
}

bool brm_takes_on_entry(brm_thread *thread, const brm_op *op)
{
    const brm_offer *offer = offer_for(thread, op->node);
    return take_if(thread, op, offer, is_there_for(thread, offer, op->node));
}

bool brm_takes_while_running(brm_thread *thread, const brm_op *op)
{
    const brm_offer *offer = offer_for(thread, op->node);
    return take_if(thread, op, offer, offer->is_present);
}

// If the post is present, the `on` has taken it in this pass: on entry, or as a guard.
void brm_give_post_back(brm_thread *thread, const brm_op *op)
{
    memcpy(&offer_for(thread, op->node)->takers, brm_operand_at(thread, op, 0), sizeof(brm_takers));
}

void brm_note_takers(brm_thread *thread, const brm_op *op)
{
    memcpy(brm_operand_at(thread, op, 0), &offer_for(thread, op->node)->takers, sizeof(brm_takers));
}

// What a child took in an earlier run of the parallel is not there for any child in this one.
void brm_note_parallel_entered(brm_thread *thread, const brm_op *op)
{
    for (uint32_t i = 0; i < thread->offer_count; i++) {
        brm_node *taker = &thread->offers[thread->offered[i]].takers.latest;
        *taker = brm_lies_within(thread->plan, *taker, op->node) ? op->node : *taker;
    }
}

void brm_offer_posts_to_graph(brm_thread *thread, brm_node graph, brm_turn_cause cause)
{
    for (uint32_t i = 0; i < thread->offer_count; i++) {
        brm_offer *offer = &thread->offers[thread->offered[i]];
        offer->is_handled = cause == BRM_NO_POSTS_OWED ||
                            (cause == BRM_GRAPH_ENTERED && !is_there_for(thread, offer, graph));
    }
}

static void swap_if_hidden(brm_thread *thread, const brm_plan_node *handler, const brm_offer *offer)
{
    if (handler->value != NULL && handler->event->symbol->keep > 0 && !offer->is_taken) {
        brm_swap_post_data(thread->vm.record, handler->event, offer->post);
    }
}

bool brm_shows_post(brm_thread *thread, const brm_op *op)
{
    const brm_offer *offer = offer_for(thread, op->node);
    if (!offer->is_present || offer->is_handled) {
        return false;
    }
    swap_if_hidden(thread, brm_node_of(thread, op->node), offer);
    return true;
}

bool brm_handles_post(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *handler = brm_node_of(thread, op->node);
    brm_offer *offer = offer_for(thread, op->node);
    bool admits = *brm_operand_at(thread, op, 0) != 0;
    swap_if_hidden(thread, handler, offer);
    offer->is_turned_down |= !admits;
    offer->is_handled = admits;
    if (admits) {
        take(thread, op->node, handler->graph);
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

bool brm_holds_on(brm_thread *thread, const brm_op *op)
{
    return holds(thread, op->node, true);
}

bool brm_holds_no_listener(const brm_thread *thread, brm_pc pc, brm_node above)
{
    const brm_plan_node *nodes = thread->plan->nodes;
    brm_node next = brm_pc_node(pc);
    for (brm_node id = nodes[next].parent; next != above && id != above; id = nodes[id].parent) {
        next = brm_is_guard(&nodes[id]) ? id : next;
    }
    return !holds(thread, next, false);
}

bool brm_is_passed_by(brm_thread *thread, const brm_op *op)
{
    brm_pc pc = brm_u32_at(brm_operand_at(thread, op, 0));
    return pc < BRM_PC_DONE && brm_holds_no_listener(thread, pc, op->node);
}
