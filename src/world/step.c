// A step, and how much of the crowd it reaches.
#include "tick/claim.h"
#include "world/clock.h"
#include "world/collect.h"
#include "world/report.h"
#include "world/schedule.h"
#include "world/thrash.h"
#include "world/variables.h"
#include "world/workers.h"

#define EVERY_INDEX UINT32_MAX
#define BATCH_AGENTS 64 // for each question to `keep_going`

// A step adds at most two ranges, since what it reaches wraps round at most once.
static bool make_room_for_backlog(brm_core *core)
{
    brm_backlog *backlog = &core->backlog;
    size_t count = backlog->end - backlog->first;
    if (backlog->first > count) {
        memcpy(backlog->ranges, backlog->ranges + backlog->first, count * sizeof(brm_index_range));
        backlog->first = 0;
        backlog->end = count;
    }
    return brm_reserve(&core->allocator, &backlog->ranges, &backlog->capacity, backlog->end + 3,
                       sizeof(brm_index_range));
}

// Notes that this step has reached a range. Those from `own` on are its earlier notes.
static void add_reached(brm_core *core, size_t own, brm_index_range range)
{
    brm_backlog *backlog = &core->backlog;
    if (backlog->end > own && backlog->ranges[backlog->end - 1].to == range.from) {
        backlog->ranges[backlog->end - 1].to = range.to;
    } else if (range.from < range.to) {
        backlog->ranges[backlog->end++] = (brm_index_range){range.from, range.to, core->now};
    }
}

// How many more agents may act. Threads need a batch each, so they ask ahead.
static uint32_t ask_for_more(const brm_core *core, const brm_budget_def *budget, bool *is_last)
{
    uint32_t batches = core->worker_count > 0 ? core->worker_count : 1;
    uint32_t granted = 0;
    while (!*is_last && granted < batches) {
        *is_last = !budget->keep_going(budget->context);
        granted += !*is_last;
    }
    return granted * BATCH_AGENTS;
}

// It ends just past the last agent that may act, wherever the idle ones lie.
static void sweep_within(brm_world *world, const brm_budget_def *budget)
{
    brm_core *core = world->core;
    brm_backlog *backlog = &core->backlog;
    if (backlog->first == backlog->end) {
        backlog->ranges[backlog->end++] = (brm_index_range){0, EVERY_INDEX, core->previous};
    }
    size_t own = backlog->end;
    uint32_t most = budget->max_agents > 0 ? budget->max_agents : UINT32_MAX;
    bool is_last = budget->keep_going == NULL;
    uint32_t allowed = is_last ? UINT32_MAX : BATCH_AGENTS;
    while (backlog->first < own && core->acted < most && !world->is_starved) {
        allowed += core->acted == allowed ? ask_for_more(core, budget, &is_last) : 0;
        if (core->acted == allowed) {
            break;
        }
        brm_index_range *next = &backlog->ranges[backlog->first];
        brm_index_range slice = *next;
        brm_count_due(core, *next, (most < allowed ? most : allowed) - core->acted, &slice.to);
        brm_sweep_range(world, slice, true);
        add_reached(core, own, slice);
        next->from = slice.to;
        backlog->first += next->from == next->to;
    }
    backlog->unreached = own - backlog->first;
    if (backlog->unreached == 0) {
        backlog->first = 0;
        backlog->end = 0;
    }
}

static brm_result report_errors(brm_world *world, brm_result result)
{
    brm_core *core = world->core;
    if (core->worker_count > 0 && atomic_exchange(&core->was_misused, 0) != 0) {
        brm_report_error(world, (brm_agent){0, 0}, (brm_position){"", 0, 0},
                         "a leaf called the world through the game's own pointer, and was refused; "
                         "with threads, use call->world");
    }
    if (result != BRM_OK || *core->error.text == '\0') {
        return result;
    }
    world->fault = core->error;
    *core->error.text = '\0';
    return BRM_ERROR_STEP;
}

static brm_result step(brm_world *world, brm_time now, const brm_budget_def *budget)
{
    brm_core *core = world->core;
    brm_time latest = core->awaits_clock ? brm_moment_of_saving(core, now) : core->now;
    if (now < latest || now > BRM_TIME_MAX) {
        return brm_fail(
            &world->fault, BRM_ERROR_TIME,
            "cannot step to %lld: time runs from the latest step, %lld, to BRM_TIME_MAX",
            (long long)now, (long long)core->now);
    }
    bool is_whole = budget->max_agents == 0 && budget->keep_going == NULL &&
                    core->backlog.first == core->backlog.end;
    if (!is_whole && !make_room_for_backlog(core)) {
        return brm_out_of_memory(&world->fault);
    }
    if (core->awaits_clock) {
        brm_move_clock(core, latest);
    }
    if (core->thrash.is_on) {
        brm_prepare_thrash(core);
    }
    brm_collect_strings(core);
    brm_spread_changes(world);
    brm_advance_clock(core, now);
    core->has_stepped = true;
    core->generation_before_step = core->generation;
    core->visited = core->acted = 0;
    core->phase = BRM_STEPPING;
    if (!is_whole) {
        sweep_within(world, budget);
    } else if (brm_bitset_next(&core->active_pages, 0) != BRM_NO_BIT) {
        brm_sweep_range(world, (brm_index_range){0, EVERY_INDEX, core->previous}, false);
    }
    if (world->suspended_reserve > 0 || core->has_uncollected) {
        brm_grant_claims(world);
    }
    bool was_starved = world->is_starved;
    brm_result result = brm_flush_commands(world, BRM_OK);
    if (result == BRM_OK && was_starved) {
        result = brm_fail(&world->fault, BRM_ERROR_MEMORY,
                          "out of memory: the step ended early, and the agents that are left go on "
                          "in the next");
    }
    return report_errors(world, result);
}

brm_result brm_step(brm_world *world, brm_time now)
{
    static const brm_budget_def unlimited;
    brm_result result = brm_check_idle(world);
    return result == BRM_OK ? step(world, now, &unlimited) : result;
}

brm_result brm_step_within(brm_world *world, brm_time now, const brm_budget_def *budget)
{
    brm_budget_def def;
    brm_result result = brm_check_idle(world);
    if (result == BRM_OK) {
        result = brm_take_def(world, &def, sizeof def, budget);
    }
    return result == BRM_OK ? step(world, now, &def) : result;
}

brm_time brm_now(const brm_world *world)
{
    return world != NULL ? world->core->now : 0;
}
