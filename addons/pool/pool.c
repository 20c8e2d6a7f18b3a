// Shares each batch of jobs among the threads.
#include "bramble/pool.h"

#include "../../src/util/allocator.h"
#include "../../src/util/sized_struct.h"
#include "system.h"

#include <string.h>

enum {
    MAX_THREADS = 256,
    // About as long as it takes to wake a sleeping thread, past which spinning saves nothing.
    SPINS_BEFORE_SLEEP = 2000,
};

// A monitor that costs nothing to wake while no one sleeps in it.
typedef struct gate {
    brm_monitor monitor;
    brm_atomic sleepers;
} gate;

struct brm_pool {
    // The batch under way. A worker reads these only while it holds an unfinished job, so a late
    // one can never mix two batches, and the caller need not wait for workers that took none.
    void (*job)(void *data, uint32_t index);
    void *data;
    uint32_t count;
    brm_atomic unclaimed;
    brm_atomic unfinished;

    brm_atomic is_busy;
    brm_atomic is_closing;
    gate work_came;
    gate batch_ended;

    brm_allocator allocator;
    size_t bytes;
    uint32_t worker_count;
    brm_thread workers[];
};

static void wait_at(gate *at, bool (*is_ready)(void *context), brm_pool *pool)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (is_ready(pool)) {
            return;
        }
        brm_spin();
    }
    brm_atomic_add(&at->sleepers, 1);
    brm_monitor_wait(&at->monitor, is_ready, pool);
    brm_atomic_subtract(&at->sleepers, 1);
}

static void wake_at(gate *at)
{
    if (brm_atomic_load(&at->sleepers) != 0) {
        brm_monitor_wake_all(&at->monitor);
    }
}

static bool worker_is_needed(void *context)
{
    brm_pool *pool = context;
    return brm_atomic_load(&pool->unclaimed) != 0 || brm_atomic_load(&pool->is_closing) != 0;
}

static bool batch_has_ended(void *context)
{
    brm_pool *pool = context;
    return brm_atomic_load(&pool->unfinished) == 0;
}

static void do_unclaimed_jobs(brm_pool *pool)
{
    uint32_t done = 0;
    for (uint32_t left; (left = brm_atomic_load(&pool->unclaimed)) != 0;) {
        if (brm_atomic_replace(&pool->unclaimed, left, left - 1)) {
            pool->job(pool->data, pool->count - left);
            done++;
        }
    }
    if (done != 0 && brm_atomic_subtract(&pool->unfinished, done) == 0) {
        wake_at(&pool->batch_ended);
    }
}

static void work_until_closed(void *argument)
{
    brm_pool *pool = argument;
    while (brm_atomic_load(&pool->is_closing) == 0) {
        do_unclaimed_jobs(pool);
        wait_at(&pool->work_came, worker_is_needed, pool);
    }
}

static void run_batch(void *context, void (*job)(void *data, uint32_t index), void *data,
                      uint32_t count)
{
    brm_pool *pool = context;
    if (count < 2 || pool->worker_count == 0 || !brm_atomic_replace(&pool->is_busy, 0, 1)) {
        for (uint32_t index = 0; index < count; index++) {
            job(data, index);
        }
        return;
    }
    pool->job = job;
    pool->data = data;
    pool->count = count;
    brm_atomic_store(&pool->unfinished, count);
    brm_atomic_store(&pool->unclaimed, count);
    wake_at(&pool->work_came);
    do_unclaimed_jobs(pool);
    wait_at(&pool->batch_ended, batch_has_ended, pool);
    brm_atomic_store(&pool->is_busy, 0);
}

static brm_pool *allocate_pool(const brm_allocator *allocator, uint32_t worker_count)
{
    size_t bytes = sizeof(brm_pool) + worker_count * sizeof(brm_thread);
    brm_pool *pool = brm_allocate_block(allocator, bytes);
    if (pool != NULL) {
        memset(pool, 0, bytes);
        pool->allocator = *allocator;
        pool->bytes = bytes;
    }
    return pool;
}

static void release_pool(brm_pool *pool)
{
    brm_allocator allocator = pool->allocator;
    brm_release_block(&allocator, pool, pool->bytes);
}

static bool open_gates(brm_pool *pool)
{
    if (!brm_monitor_open(&pool->work_came.monitor)) {
        return false;
    }
    if (!brm_monitor_open(&pool->batch_ended.monitor)) {
        brm_monitor_close(&pool->work_came.monitor);
        return false;
    }
    return true;
}

static bool start_workers(brm_pool *pool, uint32_t count)
{
    for (; pool->worker_count < count; pool->worker_count++) {
        brm_thread *worker = &pool->workers[pool->worker_count];
        worker->run = work_until_closed;
        worker->argument = pool;
        if (!brm_thread_start(worker)) {
            return false;
        }
    }
    return true;
}

static bool read_def(const brm_pool_def *given, brm_pool_def *def)
{
    *def = (brm_pool_def){0};
    if (given != NULL && !brm_read_def(def, sizeof *def, given)) {
        return false;
    }
    if (def->thread_count == 0) {
        uint32_t processors = brm_processor_count();
        def->thread_count = processors < MAX_THREADS ? processors : MAX_THREADS;
    }
    return def->thread_count <= MAX_THREADS && brm_allocator_is_whole(&def->allocator);
}

brm_result brm_pool_create(const brm_pool_def *def, brm_pool **pool)
{
    if (pool == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    *pool = NULL;
    brm_pool_def settings;
    if (!read_def(def, &settings)) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_pool *made = allocate_pool(&settings.allocator, settings.thread_count - 1);
    if (made == NULL) {
        return BRM_ERROR_MEMORY;
    }
    if (!open_gates(made)) {
        release_pool(made);
        return BRM_ERROR_MEMORY;
    }
    if (!start_workers(made, settings.thread_count - 1)) {
        brm_pool_destroy(made);
        return BRM_ERROR_MEMORY;
    }
    *pool = made;
    return BRM_OK;
}

void brm_pool_destroy(brm_pool *pool)
{
    if (pool == NULL) {
        return;
    }
    brm_atomic_store(&pool->is_closing, 1);
    wake_at(&pool->work_came);
    for (uint32_t index = 0; index < pool->worker_count; index++) {
        brm_thread_join(&pool->workers[index]);
    }
    brm_monitor_close(&pool->work_came.monitor);
    brm_monitor_close(&pool->batch_ended.monitor);
    release_pool(pool);
}

brm_jobs brm_pool_jobs(brm_pool *pool)
{
    if (pool == NULL) {
        return (brm_jobs){0};
    }
    return (brm_jobs){.run = run_batch, .context = pool, .thread_count = pool->worker_count + 1};
}
