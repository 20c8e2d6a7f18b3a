// Instructions call their helpers through pointers, in generated C too. Counting is switched on by
// putting the helpers of this file in place of three of those.
#include "world/thrash.h"

#include "base/compiler.h"
#include "bramble/inspect.h"
#include "tick/graph.h"
#include "tick/leaves.h"

#define STREAKS 3
#define MOST_COUNTED 0xfff

// Interruptions of one task, each soon after the last.
typedef struct streak {
    unsigned node : 20;
    unsigned count : 12; // 0 while it is free
    uint32_t last;       // in milliseconds, wrapping round
} streak;

typedef struct brm_interruptions {
    uint32_t generation;
    uint16_t tree;
    uint16_t when_step; // the latest in which a `when` asked for a transition, plus 1
    streak streaks[STREAKS];
} brm_interruptions;

static uint32_t milliseconds(brm_time time)
{
    return (uint32_t)(time / BRM_MILLISECOND);
}

static bool is_open(uint32_t now, const streak *own)
{
    return own->count > 0 && now - own->last <= milliseconds(BRM_THRASH_GAP);
}

static bool are_of(const brm_interruptions *own, const brm_record *record)
{
    return own->generation == record->generation && own->tree == record->tree;
}

// NULL for an agent that there was no room for.
static inline brm_interruptions *interruptions_of(const brm_thread *thread)
{
    const brm_thrash_count *thrash = &thread->core->thrash;
    const brm_record *record = thread->vm.record;
    uint32_t index = thread->vm.call.agent.index;
    brm_interruptions *own = index < thrash->capacity ? &thrash->agents[index] : NULL;
    if (own != NULL && !are_of(own, record)) {
        *own = (brm_interruptions){.generation = record->generation, .tree = record->tree};
    }
    return own;
}

// Of the streaks that are alike the last makes way, so the others last in a cycle of any length.
static void begin_streak(uint32_t now, brm_interruptions *own, brm_node node)
{
    streak *chosen = own->streaks;
    for (streak *each = own->streaks; each < own->streaks + STREAKS; each++) {
        if (!is_open(now, each)) {
            each->count = 0;
        }
        chosen = each->count <= chosen->count ? each : chosen;
    }
    *chosen = (streak){node & 0xfffff, 1, now};
}

static void count_interruption(uint32_t now, brm_interruptions *own, brm_node node)
{
    // Without a branch, since which one it is cannot be foreseen.
    streak *same = own->streaks + (own->streaks[2].node == node ? 2 : own->streaks[1].node == node);
    if (same->node == node) {
        uint32_t count = is_open(now, same) ? same->count : 0;
        *same = (streak){node & 0xfffff, (count + (count < MOST_COUNTED)) & MOST_COUNTED, now};
    } else {
        begin_streak(now, own, node);
    }
}

static void stop_leaf(brm_thread *thread, const brm_op *op)
{
    const brm_core *core = thread->core;
    uint32_t reason = thread->stopping.reason;
    bool may_count = reason == BRM_STOP_PREEMPTED || reason == BRM_STOP_GUARD ||
                     reason == BRM_STOP_EVENT || reason == BRM_STOP_TRANSITION;
    brm_interruptions *own = may_count ? interruptions_of(thread) : NULL;
    if (own != NULL &&
        (reason != BRM_STOP_TRANSITION || own->when_step == (uint16_t)(core->step_count + 1))) {
        count_interruption(milliseconds(core->now), own, op->node);
    }
    brm_do_stop_leaf(thread, op);
}

static bool ends_well(brm_thread *thread, const brm_op *op)
{
    brm_interruptions *own = thread->vm.status == BRM_SUCCESS ? interruptions_of(thread) : NULL;
    for (int i = 0; own != NULL && i < STREAKS; i++) {
        if (own->streaks[i].node == op->node) {
            own->streaks[i].count = 0;
        }
    }
    return brm_ends_well(thread, op);
}

static void ask_transition(brm_thread *thread, const brm_op *op)
{
    brm_interruptions *own = interruptions_of(thread);
    if (own != NULL) {
        own->when_step = (uint16_t)(thread->core->step_count + 1);
    }
    brm_ask_transition(thread, op);
}

static bool is_in_when(const brm_plan *plan, brm_node id)
{
    while (id != BRM_NO_NODE && !brm_is_handler(&plan->nodes[id])) {
        id = plan->nodes[id].parent;
    }
    return id != BRM_NO_NODE && plan->nodes[id].kind == BRM_CLAUSE_HANDLE_WHEN;
}

static void switch_helper(const brm_plan *plan, brm_code *code, brm_op *op, bool counts)
{
    const brm_plan_node *node = &plan->nodes[op->node];
    if ((op->helper == brm_do_stop_leaf || op->helper == stop_leaf) &&
        node->kind == BRM_CLAUSE_TASK) {
        op->helper = counts ? stop_leaf : brm_do_stop_leaf;
        // Plain code passes over the link of a task that has no `stop`, for the next one out.
        if (code == &plan->code && node->binding->stop == NULL) {
            code->stops[brm_at(op->node)] =
                counts ? op - 1 : code->stops[brm_after(op->node, BRM_SUCCESS)];
        }
    } else if ((op->helper == brm_ask_transition || op->helper == ask_transition) &&
               is_in_when(plan, op->node)) {
        op->helper = counts ? ask_transition : brm_ask_transition;
    }
}

static void switch_code(const brm_plan *plan, brm_code *code, bool counts)
{
    for (brm_op *op = (brm_op *)code->ops; op < code->ops + code->op_count; op++) {
        if (op->code / 2 == BRM_VM_HELPER) {
            switch_helper(plan, code, op, counts);
        } else if (op->code / 2 == BRM_VM_HELPER_AGREES &&
                   (op->test == brm_ends_well || op->test == ends_well)) {
            op->test = counts ? ends_well : brm_ends_well;
        }
    }
}

static void switch_plans(brm_core *core)
{
    for (uint32_t id = 1; id <= core->tree_count; id++) {
        brm_plan *plan = core->trees[id].plan;
        if (plan == NULL) {
            continue;
        }
        brm_code *codes[] = {&plan->code, &plan->watched_code};
        for (int i = 0; i < 2; i++) {
            if (codes[i]->ops != NULL && plan->counts_thrash[i] != core->thrash.is_on) {
                plan->counts_thrash[i] = core->thrash.is_on;
                switch_code(plan, codes[i], core->thrash.is_on);
            }
        }
    }
}

void brm_prefetch_thrash(const brm_core *core, size_t first, uint64_t agents)
{
    for (; agents != 0 && first + BRM_PAGE_AGENTS <= core->thrash.capacity; agents &= agents - 1) {
        const brm_interruptions *own = &core->thrash.agents[first + brm_lowest_bit(agents)];
        BRM_PREFETCH(own);
        BRM_PREFETCH(&own->streaks[STREAKS - 1]);
    }
}

void brm_free_thrash(brm_core *core)
{
    brm_thrash_count *thrash = &core->thrash;
    brm_release(&core->allocator, thrash->agents, thrash->capacity * sizeof *thrash->agents);
    *thrash = (brm_thrash_count){.is_on = thrash->is_on, .reload_count = core->reload_count};
}

void brm_prepare_thrash(brm_core *core)
{
    brm_thrash_count *thrash = &core->thrash;
    if (thrash->reload_count != core->reload_count) { // nodes have new numbers
        brm_free_thrash(core);
    }
    brm_reserve(&core->allocator, &thrash->agents, &thrash->capacity,
                (size_t)core->page_count * BRM_PAGE_AGENTS, sizeof *thrash->agents);
    switch_plans(core);
}

brm_result brm_count_thrash(brm_world *world, bool counts)
{
    brm_result result = brm_check_idle(world);
    if (result == BRM_OK && world->core->thrash.is_on != counts) {
        world->core->thrash.is_on = counts;
        brm_free_thrash(world->core);
        switch_plans(world->core);
    }
    return result;
}

brm_result brm_report_thrashers(brm_world *world,
                                void (*report)(void *context, const brm_thrasher *thrasher),
                                void *context)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || report == NULL) {
        return result != BRM_OK ? result : brm_refuse_null(world, "report");
    }
    const brm_core *core = world->core;
    const brm_thrash_count *thrash = &core->thrash;
    for (uint32_t index = 0; thrash->reload_count == core->reload_count && index < thrash->capacity;
         index++) {
        const brm_interruptions *own = &thrash->agents[index];
        const streak *worst = NULL;
        for (const streak *each = own->streaks; each < own->streaks + STREAKS; each++) {
            if (each->count >= (worst ? worst->count + 1 : BRM_THRASH_COUNT) &&
                is_open(milliseconds(core->now), each)) {
                worst = each;
            }
        }
        brm_agent agent = {index, own->generation};
        const brm_record *record = worst != NULL ? brm_record_for(core, agent) : NULL;
        if (record != NULL && are_of(own, record)) {
            report(context, &(brm_thrasher){agent, {own->tree}, worst->node, worst->count});
        }
    }
    return BRM_OK;
}
