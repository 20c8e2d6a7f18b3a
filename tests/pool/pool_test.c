#define _POSIX_C_SOURCE 200809L
#include "bramble/pool.h"

#include <pthread.h>
#include <time.h>

#include "support/tally.h"
#include "support/test.h"

enum {
    MOST_JOBS = 64
};

static brm_pool *pool_of(uint32_t thread_count)
{
    brm_pool_def def = {.size = sizeof def, .thread_count = thread_count};
    brm_pool *pool;
    assert_int_equal(brm_pool_create(&def, &pool), BRM_OK);
    return pool;
}

static void run(brm_pool *pool, void (*job)(void *, uint32_t), void *data, uint32_t count)
{
    brm_jobs jobs = brm_pool_jobs(pool);
    jobs.run(jobs.context, job, data, count);
}

// Long enough for a spinning thread to give up and sleep. No result depends on it.
static void linger(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

// Plain memory, so that ThreadSanitizer checks the order that the pool promises.
static void count_call(void *data, uint32_t index)
{
    uint32_t *calls = data;
    calls[index]++;
}

static bool runs_each_job_once(brm_pool *pool, uint32_t count)
{
    uint32_t calls[MOST_JOBS + 1] = {0};
    run(pool, count_call, calls, count);
    for (uint32_t index = 0; index <= MOST_JOBS; index++) {
        if (calls[index] != (index < count)) {
            return false;
        }
    }
    return true;
}

// Returns the pool, or NULL if a batch went wrong.
static void *run_many_batches(void *pool)
{
    for (uint32_t batch = 0; batch < 5000; batch++) {
        if (!runs_each_job_once(pool, batch * 7 % (MOST_JOBS + 1))) {
            return NULL;
        }
    }
    return pool;
}

TEST(each_job_runs_once_on_any_thread_count)
{
    const uint32_t thread_counts[] = {1, 2, 3, 8};
    for (size_t at = 0; at < COUNT(thread_counts); at++) {
        brm_pool *pool = pool_of(thread_counts[at]);
        assert_int_equal(brm_pool_jobs(pool).thread_count, thread_counts[at]);
        assert_non_null(run_many_batches(pool));
        brm_pool_destroy(pool);
    }
}

enum {
    MEETING_SIZE = 4
};

typedef struct meeting {
    pthread_barrier_t barrier;
    pthread_t caller;
    bool workers_linger;
    uint32_t on_caller[MEETING_SIZE];
    uint32_t ended[MEETING_SIZE];
} meeting;

// No job ends until all have begun, so each needs a thread of its own.
static void meet(void *data, uint32_t index)
{
    meeting *all = data;
    pthread_barrier_wait(&all->barrier);
    all->on_caller[index] = pthread_equal(pthread_self(), all->caller) != 0;
    if (all->workers_linger && !all->on_caller[index]) {
        linger();
    }
    all->ended[index] = 1;
}

static void hold_meeting(brm_pool *pool, bool workers_linger)
{
    meeting all = {.caller = pthread_self(), .workers_linger = workers_linger};
    assert_int_equal(pthread_barrier_init(&all.barrier, NULL, MEETING_SIZE), 0);
    run(pool, meet, &all, MEETING_SIZE);
    uint32_t on_caller = 0;
    for (int index = 0; index < MEETING_SIZE; index++) {
        assert_true(all.ended[index]);
        on_caller += all.on_caller[index];
    }
    assert_int_equal(on_caller, 1);
    pthread_barrier_destroy(&all.barrier);
}

TEST(every_thread_works_the_caller_too)
{
    brm_pool *pool = pool_of(MEETING_SIZE);
    for (int round = 0; round < 50; round++) {
        hold_meeting(pool, false);
    }
    brm_pool_destroy(pool);
}

TEST(sleeping_workers_and_a_sleeping_caller_are_woken)
{
    brm_pool *pool = pool_of(MEETING_SIZE);
    for (int round = 0; round < 10; round++) {
        hold_meeting(pool, true);
        linger();
    }
    brm_pool_destroy(pool);
}

typedef struct nest {
    brm_pool *pool;
    bool went_well[MOST_JOBS];
} nest;

static void run_inner_batch(void *data, uint32_t index)
{
    nest *outer = data;
    outer->went_well[index] = runs_each_job_once(outer->pool, index);
}

TEST(a_job_may_run_jobs)
{
    nest outer = {.pool = pool_of(3)};
    run(outer.pool, run_inner_batch, &outer, MOST_JOBS);
    for (int index = 0; index < MOST_JOBS; index++) {
        assert_true(outer.went_well[index]);
    }
    brm_pool_destroy(outer.pool);
}

TEST(two_threads_may_share_a_pool)
{
    brm_pool *pool = pool_of(3);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, run_many_batches, pool), 0);
    void *ours = run_many_batches(pool);
    void *theirs;
    pthread_join(other, &theirs);
    assert_non_null(ours);
    assert_non_null(theirs);
    brm_pool_destroy(pool);
}

TEST(the_default_pool_works)
{
    brm_pool *pool;
    assert_int_equal(brm_pool_create(NULL, &pool), BRM_OK);
    assert_in_range(brm_pool_jobs(pool).thread_count, 1, 256);
    assert_true(runs_each_job_once(pool, MOST_JOBS));
    brm_pool_destroy(pool);
}

TEST(bad_settings_are_refused)
{
    brm_pool *good = pool_of(1);
    const brm_pool_def bad[] = {{.thread_count = 2},
                                {.size = sizeof *bad, .thread_count = 257},
                                {.size = sizeof *bad, .allocator.release = tally_release}};
    for (size_t at = 0; at < COUNT(bad); at++) {
        brm_pool *pool = good;
        assert_int_equal(brm_pool_create(&bad[at], &pool), BRM_ERROR_ARGUMENT);
        assert_null(pool);
    }
    assert_int_equal(brm_pool_create(NULL, NULL), BRM_ERROR_ARGUMENT);
    brm_pool_destroy(good);
}

TEST(no_pool_means_no_threads)
{
    assert_true(brm_pool_jobs(NULL).run == NULL);
    assert_int_equal(brm_pool_jobs(NULL).thread_count, 0);
    brm_pool_destroy(NULL);
}

TEST(memory_comes_from_the_allocator_once)
{
    tally memory = {.failing_call = 2};
    brm_pool_def def = {
        .size = sizeof def, .thread_count = 3, .allocator = tally_allocator(&memory)};
    brm_pool *pool;
    assert_int_equal(brm_pool_create(&def, &pool), BRM_OK);
    assert_true(runs_each_job_once(pool, MOST_JOBS));
    assert_int_equal(memory.calls, 1);
    brm_pool_destroy(pool);
    assert_int_equal(memory.live_bytes, 0);

    assert_int_equal(brm_pool_create(&def, &pool), BRM_ERROR_MEMORY);
    assert_null(pool);
}
