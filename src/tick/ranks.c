#include "tick/ranks.h"

#include "tick/order.h"

#define FEW_RANKS 32
#define WIDEST_DIGIT 11 // bits

static void sort_few(brm_rank *ranks, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        brm_rank rank = ranks[i];
        uint32_t at = i;
        for (; at > 0 && ranks[at - 1].key > rank.key; at--) {
            ranks[at] = ranks[at - 1];
        }
        ranks[at] = rank;
    }
}

static void sort_by_digit(brm_rank *ranks, uint32_t count, uint32_t shift, uint32_t mask)
{
    brm_rank *sorted = ranks + count;
    uint32_t starts[(1 << WIDEST_DIGIT) + 1];
    memset(starts, 0, (mask + 2) * sizeof *starts);
    for (uint32_t i = 0; i < count; i++) {
        starts[(ranks[i].key >> shift & mask) + 1]++;
    }
    for (uint32_t digit = 1; digit <= mask; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[starts[ranks[i].key >> shift & mask]++] = ranks[i];
    }
    memcpy(ranks, sorted, count * sizeof *ranks);
}

// A radix sort. More keys tend to differ in more bits, so they are given wider digits.
void brm_sort_ranks(brm_rank *ranks, uint32_t count)
{
    if (count <= FEW_RANKS) {
        sort_few(ranks, count);
        return;
    }
    uint64_t varied = 0;
    for (uint32_t i = 1; i < count; i++) {
        varied |= ranks[i].key ^ ranks[0].key;
    }
    uint32_t mask = (1 << WIDEST_DIGIT) - 1;
    while (mask > count) {
        mask /= 2;
    }
    while (varied != 0) {
        uint32_t shift = brm_lowest_bit(varied);
        sort_by_digit(ranks, count, shift, mask);
        varied &= ~((uint64_t)mask << shift);
    }
}

// The first of a node's ranks is their heading.
static brm_rank *ranks_of(const brm_thread *thread, const brm_op *op)
{
    return &thread->ranks[op->operands[1]];
}

void brm_rule_out(brm_thread *thread, const brm_op *op)
{
    brm_value *scores = brm_register_at(thread, op, 0);
    float least = brm_float_at(brm_operand_at(thread, op, 1));
    for (uint32_t i = 0; i < brm_node_of(thread, op->node)->child_count; i++) {
        if ((uint32_t)scores[i].as_int != BRM_TRIED && scores[i].as_float < least) {
            BRM_SET_INT(&scores[i], BRM_TRIED);
        }
    }
}

void brm_sort_scores(brm_thread *thread, const brm_op *op)
{
    const brm_value *scores = brm_register_at(thread, op, 0);
    uint32_t child_count = brm_node_of(thread, op->node)->child_count;
    brm_rank *ranks = ranks_of(thread, op);
    uint32_t count = 0;
    for (uint32_t i = 0; i < child_count; i++) {
        uint64_t from_top = (uint64_t)((int64_t)INT32_MAX - brm_rank_of(scores[i].as_int));
        if ((uint32_t)scores[i].as_int != BRM_TRIED) {
            ranks[++count] = (brm_rank){{from_top << 1 | (i != (uint32_t)scores[-1].as_int), i}};
        }
    }
    ranks[0] = (brm_rank){.heading = {count, 0}};
    brm_sort_ranks(ranks + 1, count);
}

bool brm_picks_sorted(brm_thread *thread, const brm_op *op)
{
    brm_rank *ranks = ranks_of(thread, op);
    if (ranks->heading.taken == ranks->heading.count) {
        return false;
    }
    thread->vm.choice = ranks[++ranks->heading.taken].number;
    BRM_SET_INT(&brm_register_at(thread, op, 0)[thread->vm.choice], BRM_TRIED);
    return true;
}

void brm_keep_order(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    const brm_rank *ranks = ranks_of(thread, op);
    brm_sort_scores(thread, op);
    uint32_t tried = node->child_count - ranks->heading.count;
    brm_store_order(thread->vm.record, node, 0, tried);
    for (uint32_t i = 0, entry = 0; entry < tried; i++) {
        if ((uint32_t)brm_register_at(thread, op, 0)[i].as_int == BRM_TRIED) {
            brm_store_order(thread->vm.record, node, ++entry, i);
        }
    }
    for (uint32_t i = 1; i <= ranks->heading.count; i++) {
        brm_store_order(thread->vm.record, node, tried + i, ranks[i].number);
    }
}

void brm_recall_order(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    const brm_record *record = thread->vm.record;
    brm_value *scores = brm_register_at(thread, op, 0);
    for (uint32_t i = 0; i < node->child_count; i++) {
        BRM_SET_INT(&scores[i], BRM_TRIED);
    }
    for (uint32_t i = brm_load_order(record, node, 0) + 1; i <= node->child_count; i++) {
        scores[brm_load_order(record, node, i)].as_float = -(float)i;
    }
}
