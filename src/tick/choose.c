#include "tick/choose.h"

#include "tick/expr.h"
#include "tick/listeners.h"
#include "tick/order.h"
#include "tick/stop.h"
#include "tick/visit.h"

#include <float.h>

#define FEW_RANKS 8
#define INCUMBENT_TIE 0 // any other child's is its ordinal plus 1

static bool goes_before(brm_rank a, brm_rank b)
{
    return a.score > b.score || (a.score == b.score && a.tie < b.tie);
}

// An evaluation seldom needs more than the first rank. So a few are searched, and more are a heap.
static void sink(brm_rank *ranks, uint32_t count, uint32_t at)
{
    brm_rank rank = ranks[at];
    for (uint32_t child = at * 2 + 1; child < count; child = at * 2 + 1) {
        child += child + 1 < count && goes_before(ranks[child + 1], ranks[child]);
        if (!goes_before(ranks[child], rank)) {
            break;
        }
        ranks[at] = ranks[child];
        at = child;
    }
    ranks[at] = rank;
}

static uint32_t pop_best(brm_rank *ranks, uint32_t *count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; *count <= FEW_RANKS && i < *count; i++) {
        best = goes_before(ranks[i], ranks[best]) ? i : best;
    }
    uint32_t tie = ranks[best].tie;
    ranks[best] = ranks[--*count];
    if (*count > FEW_RANKS) {
        sink(ranks, *count, 0);
    }
    return tie;
}

// Scores every child but `left_out`, and returns how many. Either node may be BRM_NO_NODE.
static uint32_t rank_children(brm_thread *thread, brm_node id, brm_node incumbent,
                              brm_node left_out)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    brm_rank *ranks = thread->ranks + node->scratch;
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        brm_node child = node->children[i];
        if (child == left_out) {
            continue;
        }
        float score = brm_cell_float(brm_judge(thread, child, brm_node_of(thread, child)->value));
        if (child == incumbent && node->value != NULL) {
            float margin = brm_cell_float(brm_evaluate_for(thread, id, node->value));
            score = brm_float_arithmetic(BRM_OP_ADD, score, margin);
        }
        ranks[count++] = (brm_rank){score, child == incumbent ? INCUMBENT_TIE : i + 1};
    }
    for (uint32_t at = count > FEW_RANKS ? count / 2 : 0; at-- > 0;) {
        sink(ranks, count, at);
    }
    return count;
}

static bool evaluation_is_due(brm_thread *thread, brm_node priority)
{
    return brm_on_beat(thread, brm_node_of(thread, priority)->clause->period) ||
           brm_holds_on(thread, priority);
}

const brm_op *brm_enter_utility(brm_thread *thread, const brm_op *op)
{
    brm_level *level = &thread->levels[op->level];
    level->evaluation = BRM_EVALUATED;
    level->rank_count = rank_children(thread, op->node, BRM_NO_NODE, BRM_NO_NODE);
    return op->yes;
}

// It evaluates even when it is settled: should the incumbent fail, the order will be needed.
const brm_op *brm_guard_utility(brm_thread *thread, const brm_op *op)
{
    brm_node id = brm_node_of(thread, op->node)->parent;
    brm_level *level = &thread->levels[op->level];
    level->branch = op;
    if (!evaluation_is_due(thread, id)) {
        level->evaluation = BRM_RESUMED;
        return level->inner;
    }
    brm_notify_pair(thread, BRM_NOTICE_EVALUATE, id, op->node);
    level->evaluation = BRM_SEEKING;
    level->effects = thread->effects;
    level->rank_count = rank_children(thread, id, op->node, BRM_NO_NODE);
    thread->pending = op;
    return op->no;
}

// A shortcut skipped this evaluation, having proved that it would reach the incumbent.
void brm_catch_up_utility(brm_thread *thread, const brm_op *guard)
{
    if (brm_is_dirty(thread->record, guard->clean_bit) || !brm_on_beat(thread, guard->period)) {
        return;
    }
    brm_node id = brm_node_of(thread, guard->node)->parent;
    brm_rank *ranks = thread->ranks + brm_node_of(thread, id)->scratch;
    brm_level *level = &thread->levels[guard->level];
    brm_call call = thread->call;
    level->evaluation = BRM_EVALUATED;
    level->rank_count = rank_children(thread, id, guard->node, BRM_NO_NODE);
    while (pop_best(ranks, &level->rank_count) != INCUMBENT_TIE) {
    }
    thread->call = call;
}

const brm_op *brm_next_in_utility(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    brm_level *level = &thread->levels[op->level];
    if (level->evaluation == BRM_RESUMED) {
        level->evaluation = BRM_EVALUATED;
        level->rank_count = rank_children(thread, op->node, BRM_NO_NODE, level->branch->node);
    }
    brm_clear_clean(thread, op->clean_bit);
    if (level->rank_count == 0) {
        return op->no;
    }
    uint32_t tie = pop_best(thread->ranks + node->scratch, &level->rank_count);
    if (tie == INCUMBENT_TIE && level->evaluation == BRM_SEEKING) {
        level->evaluation = BRM_EVALUATED;
        return brm_resume_incumbent(thread, level);
    }
    return thread->code
        ->entries[tie == INCUMBENT_TIE ? level->branch->node : node->children[tie - 1]];
}

void brm_enter_ordered(brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    bool is_ranked = node->kind == BRM_CLAUSE_RANKED_SELECTOR;
    uint32_t left = is_ranked ? rank_children(thread, id, BRM_NO_NODE, BRM_NO_NODE) : 0;
    brm_shelve(thread);
    brm_store_order(thread->record, node, 0, 0);
    for (uint32_t i = 0; i < node->child_count; i++) {
        uint32_t ordinal = is_ranked ? pop_best(thread->ranks + node->scratch, &left) - 1 : i;
        brm_store_order(thread->record, node, i + 1, ordinal);
    }
}

// Which of the children that have not been tried comes next. Those of no weight go last.
static uint32_t draw(brm_thread *thread, const brm_plan_node *node, uint32_t tried)
{
    brm_rank *weights = thread->ranks + node->scratch;
    uint32_t left = node->child_count - tried;
    double total = 0;
    for (uint32_t i = 0; node->has_weights && i < left; i++) {
        brm_node id = node->children[brm_load_order(thread->record, node, tried + i + 1)];
        const brm_plan_node *child = brm_node_of(thread, id);
        float weight = child->kind == BRM_CLAUSE_WEIGHT
                           ? brm_cell_float(brm_judge(thread, id, child->value))
                           : 1;
        weights[i].score = weight < 0 ? 0 : weight < FLT_MAX ? weight : FLT_MAX;
        total += weights[i].score;
    }
    thread->effects++;
    uint64_t bits = brm_random(&thread->call);
    if (total == 0) {
        return (uint32_t)((bits * left) >> 32);
    }
    double point = total * ((double)bits / 4294967296.0);
    double reach = weights[0].score;
    uint32_t pick = 0;
    while (reach <= point && pick + 1 < left) {
        reach += weights[++pick].score;
    }
    return pick;
}

const brm_op *brm_next_in_order(brm_thread *thread, const brm_op *op)
{
    const brm_plan_node *node = brm_node_of(thread, op->node);
    uint32_t tried = brm_load_order(thread->record, node, 0);
    if (tried == node->child_count) {
        return op->no;
    }
    bool is_drawn = node->kind != BRM_CLAUSE_RANKED_SELECTOR && tried + 1 < node->child_count;
    uint32_t picked = tried + 1 + (is_drawn ? draw(thread, node, tried) : 0);
    uint32_t ordinal = brm_load_order(thread->record, node, picked);
    brm_store_order(thread->record, node, picked, brm_load_order(thread->record, node, tried + 1));
    brm_store_order(thread->record, node, tried + 1, ordinal);
    brm_store_order(thread->record, node, 0, tried + 1);
    brm_node child = node->children[ordinal];
    return node->clause->paced && tried > 0
               ? brm_pause_at(thread, thread->code->resumes[brm_before(child)])
               : thread->code->entries[child];
}
