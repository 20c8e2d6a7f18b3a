#include "tick/draw.h"

#include "tick/order.h"

#include <float.h>

// Sum 1 is the total, and sums 2n and 2n + 1 make up sum n. The last half are the weights, by place
// in the order. Each sum depends on nothing but those, so a draw is the same however the tree came
// to be. In place of sum 0 is a heading: the size of that half, and how far it is filled.
typedef struct weights {
    brm_rank *sums;
    uint32_t half;
} weights;

uint32_t brm_ranks_for_weights(uint32_t child_count)
{
    uint32_t count = 2;
    while (count < 2 * child_count) {
        count *= 2;
    }
    return count;
}

static weights weights_of(const brm_thread *thread, const brm_op *op)
{
    brm_rank *sums = &thread->ranks[op->operands[0]];
    return (weights){sums, sums->heading.count};
}

static void add_up(brm_rank *sums, size_t at)
{
    sums[at].weight = sums[2 * at].weight + sums[2 * at + 1].weight;
}

static void set_weight(weights tree, uint32_t place, double weight)
{
    tree.sums[tree.half + place].weight = weight;
    for (uint32_t at = (tree.half + place) / 2; at > 0; at /= 2) {
        add_up(tree.sums, at);
    }
}

void brm_reset_order(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    brm_store_order(thread->vm.record, node, 0, 0);
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_store_order(thread->vm.record, node, i + 1, i);
    }
}

bool brm_begins_weighing(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    brm_rank *sums = &thread->ranks[op->operands[0]];
    uint32_t count = brm_ranks_for_weights(node->child_count);
    memset(sums + count / 2, 0, count / 2 * sizeof *sums);
    *sums = (brm_rank){.heading = {count / 2, brm_load_order(thread->vm.record, node, 0)}};
    return sums->heading.taken + 1 < node->child_count;
}

bool brm_chooses_next_to_weigh(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    weights tree = weights_of(thread, op);
    if (tree.sums->heading.taken < node->child_count) {
        thread->vm.choice = brm_load_order(thread->vm.record, node, tree.sums->heading.taken + 1);
        return true;
    }
    for (uint32_t at = tree.half; --at > 0;) {
        add_up(tree.sums, at);
    }
    return false;
}

void brm_put_weight(brm_thread *thread, const brm_op *op)
{
    weights tree = weights_of(thread, op);
    float weight = brm_float_at(brm_operand_at(thread, op, 1));
    tree.sums[tree.half + tree.sums->heading.taken++].weight = weight < 0         ? 0
                                                               : weight < FLT_MAX ? weight
                                                                                  : FLT_MAX;
}

static uint32_t find_place(weights tree, double point)
{
    double reach = 0;
    size_t at = 1;
    while (at < tree.half) {
        at *= 2;
        if (reach + tree.sums[at].weight <= point && tree.sums[at + 1].weight > 0) {
            reach += tree.sums[at++].weight;
        }
    }
    return (uint32_t)at - tree.half;
}

// The place of the child that comes next, which changes places with the first that has not been
// tried. Those of no weight go last.
static uint32_t draw(brm_thread *thread, const brm_op *op, uint32_t tried)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    uint64_t bits = brm_random(&thread->vm.call);
    thread->vm.effects++;
    if (!node->has_weights || weights_of(thread, op).sums[1].weight == 0) {
        return tried + (uint32_t)((bits * (node->child_count - tried)) >> 32);
    }
    weights tree = weights_of(thread, op);
    uint32_t place = find_place(tree, tree.sums[1].weight * ((double)bits / 4294967296.0));
    set_weight(tree, place, tree.sums[tree.half + tried].weight);
    set_weight(tree, tried, 0);
    return place;
}

bool brm_takes_next_child(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    brm_record *record = thread->vm.record;
    uint32_t tried = brm_load_order(record, node, 0);
    if (tried == node->child_count) {
        return false;
    }
    bool is_drawn = node->kind != BRM_CLAUSE_RANKED_SELECTOR && tried + 1 < node->child_count;
    uint32_t picked = 1 + (is_drawn ? draw(thread, op, tried) : tried);
    thread->vm.choice = brm_load_order(record, node, picked);
    brm_store_order(record, node, picked, brm_load_order(record, node, tried + 1));
    brm_store_order(record, node, tried + 1, thread->vm.choice);
    brm_store_order(record, node, 0, tried + 1);
    return true;
}

bool brm_has_written(brm_thread *thread, const brm_op *op)
{
    return (thread->vm.written & brm_u64_at(brm_operand_at(thread, op, 0))) != 0;
}
