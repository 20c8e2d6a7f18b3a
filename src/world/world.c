// Making and freeing a world, and the checks that its functions share.
#include "util/allocator.h"
#include "world/agents.h"
#include "world/collect.h"
#include "world/commands.h"
#include "world/groups.h"
#include "world/pages.h"
#include "world/schedule.h"
#include "world/thrash.h"

#define MAX_THREADS 256
#define DEFAULT_MAX_POSTS 256
#define SPARE_FRAMES 8    // calls nest twice for each node, and a few times within a stop
#define JOBS_PER_THREAD 8 // so that one slow share holds the step up less

static void *allocate_counted(void *context, size_t size)
{
    brm_core *core = context;
    void *block = brm_allocate_uncleared(&core->def.allocator, size);
    brm_acquire(&core->bytes_lock);
    core->bytes += block != NULL ? size : 0;
    core->peak_bytes = core->bytes > core->peak_bytes ? core->bytes : core->peak_bytes;
    brm_unlock(&core->bytes_lock);
    return block;
}

static void release_counted(void *context, void *block, size_t size)
{
    brm_core *core = context;
    brm_acquire(&core->bytes_lock);
    core->bytes -= size;
    brm_unlock(&core->bytes_lock);
    brm_release(&core->def.allocator, block, size);
}

static brm_thread *make_thread(brm_core *core, bool is_worker, size_t queue_reserve)
{
    brm_thread *thread = brm_allocate(&core->allocator, sizeof *thread);
    if (thread == NULL) {
        return NULL;
    }
    thread->vm.call.world = thread->vm.thread = thread;
    thread->core = core;
    thread->is_worker = is_worker;
    thread->overlay_stamp = 1;
    if (!brm_reserve(&core->allocator, &thread->queue.bytes, &thread->queue.capacity, queue_reserve,
                     1)) {
        brm_release(&core->allocator, thread, sizeof *thread);
        return NULL;
    }
    thread->number = core->worker_count;
    return thread;
}

static void free_thread(brm_thread *thread)
{
    const brm_allocator *allocator = &thread->core->allocator;
    brm_release(allocator, thread->frames, thread->frame_capacity * sizeof *thread->frames);
    brm_release(allocator, thread->ranks, thread->rank_capacity * sizeof *thread->ranks);
    brm_release(allocator, thread->vm.registers,
                thread->register_capacity * sizeof *thread->vm.registers);
    brm_release(allocator, thread->args, thread->arg_capacity * sizeof *thread->args);
    brm_release(allocator, thread->spare_records, thread->spare_capacity);
    brm_release(allocator, thread->vm.block, thread->block_capacity);
    brm_release(allocator, thread->scratch, thread->scratch_capacity);
    brm_release(allocator, thread->admitted, thread->admitted_capacity);
    brm_release(allocator, thread->rooms, thread->room_capacity);
    brm_release(allocator, thread->overlays, thread->overlay_capacity * sizeof *thread->overlays);
    brm_release(allocator, thread->offers, thread->offer_capacity * sizeof *thread->offers);
    brm_release(allocator, thread->offered, thread->offered_capacity * sizeof *thread->offered);
    brm_release(allocator, thread->queue.bytes, thread->queue.capacity);
    brm_release(allocator, thread, sizeof *thread);
}

static bool fit_thread(brm_thread *thread, const brm_plan *plan)
{
    const brm_allocator *allocator = &thread->core->allocator;
    // Threads would slow each other down by writing to one cache line, so each array ends in spare.
    size_t spare = thread->is_worker ? 16 : 1;
    bool fits =
        brm_reserve(allocator, &thread->args, &thread->arg_capacity, plan->max_args + spare,
                    sizeof *thread->args) &&
        brm_reserve(allocator, &thread->frames, &thread->frame_capacity,
                    2 * (size_t)plan->max_depth + SPARE_FRAMES + spare, sizeof *thread->frames) &&
        brm_reserve(allocator, &thread->ranks, &thread->rank_capacity, plan->max_ranks + spare,
                    sizeof *thread->ranks) &&
        brm_reserve(allocator, &thread->vm.registers, &thread->register_capacity,
                    plan->max_registers + spare, sizeof *thread->vm.registers) &&
        brm_reserve(allocator, &thread->spare_records, &thread->spare_capacity,
                    2 * (size_t)plan->size, 1) &&
        brm_reserve(allocator, &thread->vm.block, &thread->block_capacity,
                    plan->max_block + 8 * spare, 1) &&
        brm_reserve(allocator, &thread->scratch, &thread->scratch_capacity, plan->max_scratch, 1) &&
        brm_reserve(allocator, &thread->admitted, &thread->admitted_capacity,
                    plan->layout->program->largest_aggregate, 1) &&
        brm_reserve(allocator, &thread->rooms, &thread->room_capacity,
                    thread->core->registry.rooms_end.own, 1) &&
        brm_reserve(allocator, &thread->overlays, &thread->overlay_capacity,
                    thread->core->registry.name_count + spare, sizeof *thread->overlays) &&
        brm_reserve(allocator, &thread->offers, &thread->offer_capacity,
                    plan->layout->event_count + spare, sizeof *thread->offers) &&
        brm_reserve(allocator, &thread->offered, &thread->offered_capacity,
                    plan->layout->event_count + spare, sizeof *thread->offered);
    thread->vm.top = thread->frames;
    return fits;
}

bool brm_fit_threads(brm_world *world, const brm_plan *plan)
{
    for (uint32_t i = 0; i < plan->layout->event_count; i++) {
        world->core->reads_posts_between_steps |=
            (plan->layout->events[i].field_bits & plan->reads_between_steps) != 0;
    }
    bool fits = fit_thread(world, plan);
    for (uint32_t i = 0; fits && i < world->core->worker_count; i++) {
        fits = fit_thread(world->core->workers[i], plan);
    }
    return fits && brm_fit_queues(world, plan);
}

static uint32_t workers_wanted(const brm_core *core)
{
    const brm_jobs *jobs = &core->def.jobs;
    return jobs->run != NULL && jobs->thread_count > 1 ? jobs->thread_count * JOBS_PER_THREAD : 0;
}

static bool make_workers(brm_core *core)
{
    uint32_t count = workers_wanted(core);
    core->workers = count > 0 ? brm_allocate(&core->allocator, count * sizeof(brm_thread *)) : NULL;
    for (; core->workers != NULL && core->worker_count < count; core->worker_count++) {
        core->workers[core->worker_count] =
            make_thread(core, true, core->def.queue_reserve / count);
        if (core->workers[core->worker_count] == NULL) {
            break;
        }
    }
    return core->worker_count == count;
}

brm_result brm_world_create(const brm_world_def *given, brm_world **world)
{
    brm_world_def def = {0};
    if (world == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *world = NULL;
    if ((given != NULL && !brm_read_def(&def, sizeof def, given)) ||
        def.jobs.thread_count > MAX_THREADS || def.max_posts > UINT16_MAX ||
        !brm_allocator_is_whole(&def.allocator)) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_core *core = brm_allocate(&def.allocator, sizeof *core);
    if (core == NULL) {
        return BRM_ERROR_MEMORY;
    }
    core->def = def;
    core->def.max_posts = def.max_posts > 0 ? def.max_posts : DEFAULT_MAX_POSTS;
    core->bytes = sizeof *core;
    core->allocator = (brm_allocator){allocate_counted, release_counted, core};
    core->registry.arena.allocator = core->allocator;
    core->registry.strings.allocator = core->allocator;
    core->promises.round = 1;
    core->earliest = BRM_NO_TIMER;
    brm_world *made = make_thread(core, false, def.queue_reserve);
    if (made == NULL) {
        brm_release(&def.allocator, core, sizeof *core);
        return BRM_ERROR_MEMORY;
    }
    if (!make_workers(core)) {
        brm_world_destroy(made);
        return BRM_ERROR_MEMORY;
    }
    *world = made;
    return BRM_OK;
}

static void free_agents(brm_world *world)
{
    brm_core *core = world->core;
    core->is_closing = true;
    brm_flush_commands(world, BRM_OK);
    brm_discard_commands(world);
    for (uint32_t index = 0; (index = brm_next_live(core, index)) != BRM_NO_BIT;) {
        core->phase = BRM_FLUSHING;
        brm_remove_agent(world, index);
        brm_flush_commands(world, BRM_OK);
    }
    brm_free_pages(core);
}

void brm_world_destroy(brm_world *world)
{
    if (world == NULL || brm_check_between_steps(world) != BRM_OK) {
        return;
    }
    brm_core *core = world->core;
    brm_allocator allocator = core->def.allocator;
    free_agents(world);
    brm_part_from_kept_bytes(core);
    brm_free_trees(core);
    brm_tally_free(&core->tally, &allocator);
    brm_tally_free(&core->entity_gains, &allocator);
    brm_free_reservations(&core->reservations, &allocator);
    brm_release(&allocator, core->promises.items, core->promises.capacity * sizeof(brm_promise));
    brm_free_groups(core);
    brm_free_thrash(core);
    brm_release(&allocator, core->forced, core->forced_capacity * sizeof *core->forced);
    for (uint32_t i = 0; i < core->worker_count; i++) {
        free_thread(core->workers[i]);
    }
    brm_release(&allocator, core->workers, workers_wanted(core) * sizeof(brm_thread *));
    brm_release(&allocator, core->draining.bytes, core->draining.capacity);
    free_thread(world);
    brm_release(&allocator, core, sizeof *core);
}

// Workers may be making the same mistake at once, so this one is not written down.
static bool is_misused_by_workers(const brm_world *world)
{
    return world->core->phase == BRM_STEPPING && world->vm.record == NULL;
}

const char *brm_last_error(const brm_world *world)
{
    if (world == NULL) {
        return "the world is NULL";
    }
    return is_misused_by_workers(world) ? "during a step, only a leaf may call, through call->world"
                                        : world->fault.text;
}

brm_result brm_refuse_caller(brm_world *world)
{
    if (world != NULL && world->core->is_parallel) {
        atomic_store_explicit(&world->core->was_misused, 1, memory_order_relaxed);
    }
    return world == NULL ? BRM_ERROR_ARGUMENT : BRM_ERROR_BUSY;
}

brm_result brm_refuse_agent(brm_world *world, brm_agent agent)
{
    brm_result result = brm_check_caller(world);
    return result != BRM_OK ? result
                            : brm_fail(&world->fault, BRM_ERROR_STALE,
                                       "agent %u is gone, or never was", agent.index);
}

brm_result brm_refuse_null(brm_world *world, const char *name)
{
    return brm_fail(&world->fault, BRM_ERROR_ARGUMENT, "`%s` is NULL", name);
}

brm_result brm_check_between_steps(brm_world *world)
{
    brm_result result = brm_check_caller(world);
    if (result == BRM_OK && (world->core->phase != BRM_IDLE || world->is_worker)) {
        return brm_fail(&world->fault, BRM_ERROR_BUSY,
                        "that cannot be done from inside a callback; do it between steps");
    }
    return result;
}

brm_result brm_check_idle(brm_world *world)
{
    brm_result result = brm_check_between_steps(world);
    return result == BRM_OK ? brm_catch_up(world) : result;
}

brm_result brm_check_tree(brm_world *world, brm_tree tree)
{
    return brm_has_tree(world->core, tree.id)
               ? BRM_OK
               : brm_fail(&world->fault, BRM_ERROR_NOT_FOUND,
                          "this world has no tree %u; see brm_load()", tree.id);
}

brm_result brm_take_def(brm_world *world, void *ours, size_t our_size, const void *theirs)
{
    return brm_read_def(ours, our_size, theirs)
               ? BRM_OK
               : brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                          "a def is NULL, or its `size` is not set to its sizeof");
}
