// What the game can do to a living agent. Each order takes effect at once, or when the step ends.
#include "world/agents.h"

#include "tick/kept_open.h"
#include "tick/leaves.h"
#include "tick/routines.h"
#include "tick/running.h"
#include "tick/visit.h"
#include "world/carry.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/sweep.h"

#define PASS_FLAGS (BRM_AGENT_STATUS | BRM_AGENT_GATED | BRM_AGENT_JUST_ENDED)

void brm_halt(brm_world *world, uint32_t index, brm_stop_reason reason)
{
    brm_begin_agent(world, index);
    brm_stop_nodes(world, 0, reason);
    if (world->plan->openable != NULL) {
        brm_close_all_open(world, reason);
    }
    world->vm.record->pc = brm_before(0);
    brm_set_flags(world->vm.record, PASS_FLAGS, BRM_READY);
    brm_store_time(world->vm.record, world->plan->layout->size, 0);
    brm_end_agent(world);
}

void brm_rewind(const brm_plan *plan, brm_record *record)
{
    memset(brm_field(record, plan->layout->size), 0, plan->size - plan->layout->size);
    record->pc = brm_before(0);
    record->clean = 0;
    brm_set_flags(record, PASS_FLAGS | BRM_AGENT_STOPPED, BRM_READY);
}

// A root that waits for its beats sleeps through those on which it would only end again.
brm_status brm_root_status(const brm_core *core, uint32_t index)
{
    const brm_record *record = brm_record_at(core, index);
    const brm_plan *plan = brm_plan_of(core, record);
    if ((record->flags & (BRM_AGENT_GATED | BRM_AGENT_JUST_ENDED)) == BRM_AGENT_GATED) {
        brm_time period = plan->nodes[plan->root + 1].clause->period;
        if ((record->flags & (BRM_AGENT_PAUSED | BRM_AGENT_SLOWED)) != 0 ||
            brm_since_beat(brm_clock_of(core, index), period, record->phase) >=
                core->now - core->previous) {
            return BRM_READY;
        }
    }
    return (brm_status)(record->flags & BRM_AGENT_STATUS);
}

// Keeps that status until the agent's next step, across a change to how its beats are reckoned.
static void pin_root_status(const brm_core *core, uint32_t index, brm_record *record)
{
    if ((record->flags & BRM_AGENT_GATED) == 0) {
        return;
    }
    if (brm_root_status(core, index) != BRM_READY) {
        brm_set_flags(record, 0, BRM_AGENT_JUST_ENDED);
    } else {
        brm_set_flags(record, BRM_AGENT_STATUS, BRM_READY);
        record->clean = 0; // so that its next beat sets the status again
    }
}

typedef brm_result order_fn(brm_world *world, uint32_t index, brm_record *record, int64_t number);

typedef struct order {
    order_fn *carry_out;
    int64_t number;
} order;

static brm_result obey(brm_world *world, const brm_command *command, const void *payload)
{
    const order *given = payload;
    brm_record *record = brm_record_for(world->core, command->agent);
    return record != NULL ? given->carry_out(world, command->agent.index, record, given->number)
                          : BRM_OK;
}

static brm_result give(brm_world *world, brm_agent agent, order_fn *carry_out, int64_t number)
{
    brm_record *record;
    brm_result result = brm_check_agent(world, agent, &record);
    order given = {carry_out, number};
    return result == BRM_OK
               ? brm_submit(world, &(brm_command){obey, {agent}, 0, sizeof given}, &given)
               : result;
}

static brm_result remove_now(brm_world *world, uint32_t index, brm_record *record, int64_t unused)
{
    (void)record, (void)unused;
    brm_remove_agent(world, index);
    return BRM_OK;
}

// For an order that stops the agent: given by its own leaf, it ends the visit.
static brm_result give_halting(brm_world *world, brm_agent agent, order_fn *carry_out,
                               int64_t number)
{
    brm_result result = give(world, agent, carry_out, number);
    if (result == BRM_OK && world->vm.record != NULL && world->vm.call.agent.index == agent.index) {
        brm_engage(world);
        if (!world->vm.is_halted) {
            world->halt_reason = carry_out == remove_now ? BRM_STOP_REMOVED : BRM_STOP_HALTED;
        }
        world->vm.is_halted = true;
    }
    return result;
}

brm_result brm_remove(brm_world *world, brm_agent agent)
{
    return give_halting(world, agent, remove_now, 0);
}

static void tell_observers(brm_world *world, uint32_t index, brm_notice_kind kind)
{
    if ((brm_record_at(world->core, index)->flags & BRM_AGENT_WATCHED) != 0) {
        brm_notify(world, index, kind, BRM_NO_NODE);
    }
}

static brm_result stop_now(brm_world *world, uint32_t index, brm_record *record, int64_t unused)
{
    (void)unused;
    brm_halt(world, index, BRM_STOP_HALTED);
    brm_set_flags(record, 0, BRM_AGENT_STOPPED);
    brm_unschedule(world->core, index);
    tell_observers(world, index, BRM_NOTICE_HALT);
    return BRM_OK;
}

brm_result brm_stop(brm_world *world, brm_agent agent)
{
    return give_halting(world, agent, stop_now, 0);
}

static brm_result restart_now(brm_world *world, uint32_t index, brm_record *record, int64_t unused)
{
    (void)unused;
    brm_halt(world, index, BRM_STOP_HALTED);
    brm_rewind(brm_plan_of(world->core, record), record);
    brm_rouse(world->core, index, BRM_WOKEN_BY_GAME);
    tell_observers(world, index, BRM_NOTICE_RESTART);
    return BRM_OK;
}

brm_result brm_restart(brm_world *world, brm_agent agent)
{
    return give_halting(world, agent, restart_now, 0);
}

static void report_cooldowns(brm_world *world, brm_agent agent, const brm_plan *plan)
{
    const brm_record *record = brm_record_at(world->core, agent.index);
    for (brm_node id = 0; plan->memory != 0 && id < plan->node_count; id++) {
        const brm_plan_node *node = &plan->nodes[id];
        if (node->kind == BRM_CLAUSE_COOLDOWN &&
            brm_load_time(record, plan->memory + node->memory) >
                brm_clock_of(world->core, agent.index)) {
            brm_report_loss(world, NULL, NULL, agent,
                            (brm_loss){"cooldown", node->clause->label,
                                       "it was running when the agent was given another tree"});
        }
    }
}

static brm_result set_tree_now(brm_world *world, uint32_t index, brm_record *record, int64_t tree)
{
    brm_core *core = world->core;
    brm_plan *plan = core->trees[tree].plan;
    const brm_plan *old = brm_plan_of(core, record);
    brm_move move = {world,
                     {index, record->generation},
                     old->layout,
                     plan->layout,
                     .old = (const brm_record *)world->spare_records};
    size_t room = move.to != move.from ? brm_room_to_carry_posts(record, move.from, move.to) : 0;
    bool is_watched = (record->flags & BRM_AGENT_WATCHED) != 0;
    if ((is_watched && !brm_ready_for_watching(plan)) ||
        (room > 0 && !brm_reserve_inbox(core, brm_page_of(core, index), room)) ||
        (plan->size > brm_page_of(core, index)->stride &&
         !brm_restride(core, index / BRM_PAGE_AGENTS, plan->size))) {
        return brm_out_of_memory(&world->fault);
    }
    brm_halt(world, index, BRM_STOP_HALTED);
    report_cooldowns(world, move.agent, old);
    record = brm_record_at(core, index);
    if (move.to != move.from) {
        memcpy(world->spare_records, record, move.from->size);
        brm_carry_variables(&move);
        brm_carry_posts(&move);
    }
    record->tree = (uint16_t)tree;
    core->audience_changes++;
    brm_page_of(core, index)->is_mixed |= tree != brm_page_of(core, index)->kind;
    brm_rewind(plan, record);
    brm_rouse(core, index, BRM_WOKEN_BY_GAME);
    tell_observers(world, index, BRM_NOTICE_TREE);
    return BRM_OK;
}

brm_result brm_set_tree(brm_world *world, brm_agent agent, brm_tree tree)
{
    brm_result result = brm_check_caller(world);
    result = result == BRM_OK ? brm_check_tree(world, tree) : result;
    return result == BRM_OK ? give_halting(world, agent, set_tree_now, tree.id) : result;
}

static void tell_of_pause(void *context, brm_node id, brm_node child)
{
    (void)child;
    brm_thread *thread = context;
    const brm_plan_node *node = brm_node_of(thread, id);
    if (node->kind == BRM_CLAUSE_TASK && node->binding->pause != NULL) {
        brm_aim_call(thread, id);
        node->binding->pause(&thread->vm.call, (thread->vm.record->flags & BRM_AGENT_PAUSED) != 0);
    }
}

static brm_result set_paused(brm_world *world, uint32_t index, brm_record *record, int64_t paused)
{
    brm_core *core = world->core;
    if (((record->flags & BRM_AGENT_PAUSED) != 0) == (paused != 0)) {
        return BRM_OK;
    }
    brm_extra *extra = brm_need_extra(core, index);
    if (extra == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    pin_root_status(core, index, record);
    brm_put_clock(core, extra, brm_clock_of(core, index), paused != 0);
    brm_set_flags(record, BRM_AGENT_PAUSED, paused ? BRM_AGENT_PAUSED : 0);
    brm_unschedule(core, index);
    brm_rouse(core, index, BRM_WOKEN_BY_GAME);
    tell_observers(world, index, paused ? BRM_NOTICE_PAUSE : BRM_NOTICE_RESUME);
    brm_begin_agent(world, index);
    brm_each_running(world->plan, record, 0, tell_of_pause, world);
    if (world->vm.written != 0) {
        brm_mark_dirty(core, index, BRM_WOKEN_BY_WRITE);
    }
    brm_end_agent(world);
    return BRM_OK;
}

brm_result brm_pause(brm_world *world, brm_agent agent)
{
    return give(world, agent, set_paused, true);
}

brm_result brm_resume(brm_world *world, brm_agent agent)
{
    return give(world, agent, set_paused, false);
}

typedef struct sleeper_search {
    const brm_plan *plan;
    brm_record *record;
    uint32_t ticket; // 0 to wake every sleeper
    brm_time wake;
    bool found;
} sleeper_search;

static void wake_node(void *context, brm_node id, brm_node child)
{
    (void)child;
    sleeper_search *search = context;
    const brm_plan_node *node = &search->plan->nodes[id];
    bool has_updates =
        node->kind == BRM_CLAUSE_TASK ||
        ((node->kind == BRM_CLAUSE_DECORATOR || node->kind == BRM_CLAUSE_COMPOSITE) &&
         node->binding->update != NULL);
    if (has_updates && brm_load_time(search->record, node->state + BRM_LEAF_WAKE) >= 0 &&
        (search->ticket == 0 ||
         search->ticket == brm_load_u32(search->record, node->state + BRM_LEAF_TICKET))) {
        brm_store_time(search->record, node->state + BRM_LEAF_WAKE, search->wake);
        search->found = true;
    }
}

static bool wake_sleepers(brm_core *core, uint32_t index, uint32_t ticket, brm_time wake)
{
    brm_record *record = brm_record_at(core, index);
    sleeper_search search = {brm_plan_of(core, record), record, ticket, wake, false};
    brm_each_running(search.plan, record, 0, wake_node, &search);
    if (search.found) {
        brm_rouse(core, index, BRM_WOKEN_BY_GAME);
    }
    for (const brm_node *id = search.plan->openable; id != NULL && *id != 0; id++) {
        if (ticket != 0 && brm_is_kept_open(search.plan, record, *id)) {
            search.record = brm_open_view(search.plan, record, *id);
            wake_node(&search, *id, BRM_NO_NODE);
        }
    }
    return search.found;
}

static brm_result wake_now(brm_world *world, uint32_t index, brm_record *record, int64_t unused)
{
    (void)record, (void)unused;
    wake_sleepers(world->core, index, 0, 0);
    return BRM_OK;
}

brm_result brm_wake(brm_world *world, brm_agent agent)
{
    return give(world, agent, wake_now, 0);
}

// `outcome` is the ticket's serial, negated for a failure.
static brm_result finish_now(brm_world *world, uint32_t index, brm_record *record, int64_t outcome)
{
    (void)record;
    bool found = outcome != 0 &&
                 wake_sleepers(world->core, index, (uint32_t)(outcome > 0 ? outcome : -outcome),
                               outcome > 0 ? BRM_FINISHED_SUCCESS : BRM_FINISHED_FAILURE);
    return found ? BRM_OK
                 : brm_fail(&world->fault, BRM_ERROR_STALE, "that run of the task is over");
}

brm_result brm_finish(brm_world *world, brm_ticket ticket, brm_status result)
{
    if (result != BRM_SUCCESS && result != BRM_FAILURE && brm_check_caller(world) == BRM_OK) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                        "a task finishes with BRM_SUCCESS or BRM_FAILURE");
    }
    int64_t serial = ticket.serial;
    return give(world, ticket.agent, finish_now, result == BRM_SUCCESS ? serial : -serial);
}

static brm_result rethink_now(brm_world *world, uint32_t index, brm_record *record, int64_t unused)
{
    (void)unused;
    brm_set_flags(record, 0, BRM_AGENT_RETHINK);
    brm_rouse(world->core, index, BRM_WOKEN_BY_GAME);
    return BRM_OK;
}

brm_result brm_rethink(brm_world *world, brm_agent agent)
{
    return give(world, agent, rethink_now, 0);
}

static brm_result set_phase_now(brm_world *world, uint32_t index, brm_record *record, int64_t phase)
{
    pin_root_status(world->core, index, record);
    record->phase = (uint16_t)phase;
    if (record->pc != brm_before(0) || (record->flags & BRM_AGENT_SLOWED) != 0) {
        brm_rouse(world->core, index, BRM_WOKEN_BY_GAME); // its timer may be for an old beat
    }
    return BRM_OK;
}

brm_result brm_set_phase(brm_world *world, brm_agent agent, float share)
{
    if (share >= 0 && share < 1) {
        return give(world, agent, set_phase_now, (int64_t)(share * 65536));
    }
    brm_result result = brm_check_caller(world);
    return result != BRM_OK ? result
                            : brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                                       "a phase is at least 0 and less than 1, not %g", share);
}

static brm_result set_interval_now(brm_world *world, uint32_t index, brm_record *record,
                                   int64_t interval)
{
    brm_core *core = world->core;
    brm_time old = brm_extra_at(core, index)->interval;
    if (interval == old) {
        return BRM_OK;
    }
    brm_extra *extra = brm_need_extra(core, index);
    if (extra == NULL) {
        return brm_out_of_memory(&world->fault);
    }
    pin_root_status(core, index, record);
    extra->interval = interval;
    // Beats that fell since it was last stepped are not lost.
    unsigned catches_up = old != 0 ? BRM_AGENT_RETHINK : 0;
    brm_set_flags(record, BRM_AGENT_SLOWED, catches_up | (interval != 0 ? BRM_AGENT_SLOWED : 0));
    brm_rouse(core, index, BRM_WOKEN_BY_GAME);
    return BRM_OK;
}

brm_result brm_set_interval(brm_world *world, brm_agent agent, brm_time interval)
{
    if ((interval < 0 || interval > BRM_TIME_MAX) && brm_check_caller(world) == BRM_OK) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT, "an interval is from 0 to BRM_TIME_MAX");
    }
    return give(world, agent, set_interval_now, interval);
}
