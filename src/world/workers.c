#include "world/workers.h"

#include "world/agents.h"
#include "world/commands.h"
#include "world/schedule.h"
#include "world/sweep.h"

#define MAX_SPINS (UINT64_C(1) << 33) // some seconds

static void count_visits(brm_core *core, brm_thread *thread)
{
    core->visited += thread->visited;
    core->acted += thread->visited - thread->idle;
    core->woken_by[BRM_WOKEN_BY_TIMER] += thread->woken;
    thread->visited = thread->woken = thread->idle = 0;
}

// Shares are begun in order, whichever job comes first, so that one can wait for those before it.
static void sweep_job(void *data, uint32_t job)
{
    (void)job;
    brm_core *core = data;
    brm_thread *worker = core->workers[atomic_fetch_add(&core->next_worker, 1)];
    brm_sweep(worker);
    atomic_store_explicit(&worker->is_done, 1, memory_order_release);
}

bool brm_await_earlier_workers(const brm_thread *worker)
{
    uint64_t spins = 0;
    for (uint32_t i = 0; i < worker->number; i++) {
        while (atomic_load_explicit(&worker->core->workers[i]->is_done, memory_order_acquire) ==
               0) {
            if (++spins == MAX_SPINS) {
                return false;
            }
        }
    }
    return true;
}

// Gives each worker a run of active pages, in order. Returns how many have work.
static uint32_t share_out(brm_core *core, brm_index_range range)
{
    uint32_t first = brm_next_active(core, range, range.from / BRM_PAGE_AGENTS);
    uint32_t page_count = 0;
    for (uint32_t at = first; at != BRM_NO_BIT; at = brm_next_active(core, range, at + 1)) {
        page_count++;
    }
    uint32_t job_count = page_count < core->worker_count ? page_count : core->worker_count;
    for (uint32_t job = 0, at = first; job < job_count; job++) {
        brm_index_range *share = &core->workers[job]->range;
        *share = range;
        share->from = job > 0 ? at * BRM_PAGE_AGENTS : range.from;
        for (uint32_t left = (page_count + job) / job_count; left > 0; left--) {
            at = brm_next_active(core, range, at + 1);
        }
        share->to = at != BRM_NO_BIT ? at * BRM_PAGE_AGENTS : range.to;
    }
    return job_count;
}

static void sweep_on_workers(brm_world *world, brm_index_range range, bool counts_actors)
{
    brm_core *core = world->core;
    uint32_t job_count = share_out(core, range);
    for (uint32_t job = 0; job < job_count; job++) {
        core->workers[job]->counts_actors = counts_actors;
        atomic_store(&core->workers[job]->is_done, 0);
    }
    atomic_store(&core->next_worker, 0);
    core->is_parallel = true;
    brm_share_strings(&core->registry.strings, true);
    if (job_count > 1) {
        core->def.jobs.run(core->def.jobs.context, sweep_job, core, job_count);
    } else if (job_count == 1) {
        sweep_job(core, 0);
    }
    brm_share_strings(&core->registry.strings, false);
    core->is_parallel = false;
    for (uint32_t at = brm_next_active(core, range, range.from / BRM_PAGE_AGENTS); at != BRM_NO_BIT;
         at = brm_next_active(core, range, at + 1)) {
        brm_reschedule_page(core, at);
    }
    brm_keep_promises(world);
    for (uint32_t job = 0; job < job_count; job++) {
        count_visits(core, core->workers[job]);
        brm_collect_queue(world, core->workers[job]);
    }
}

void brm_sweep_range(brm_world *world, brm_index_range range, bool counts_actors)
{
    if (world->core->worker_count > 0) {
        sweep_on_workers(world, range, counts_actors);
        return;
    }
    world->range = range;
    world->counts_actors = counts_actors;
    brm_sweep(world);
    count_visits(world->core, world);
}
