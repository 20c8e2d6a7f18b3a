// Failures in a step are seen, and the world survives them.
#include <stdlib.h>

#include "scene.h"

static brm_value answer_wrongly(const brm_call *call)
{
    (void)call;
    return brm_duration(1);
}

TEST(with_no_log_the_step_returns_its_first_error)
{
    given_unlogged(
        (brm_world_def){0},
        "query far: float\n"
        "graph loop_graph { state one { enter { goto two } }; state two { enter { goto one } } }\n"
        "tree main { check(far < 1); idle }");
    OK(brm_bind_query(world, "far", answer_wrongly, NULL));
    spawn_with((brm_agent_def){.tree = load("loop_graph")});
    brm_agent asker = spawn(NULL);
    FAILS(brm_step(world, 0), BRM_ERROR_STEP);
    CONTAINS(brm_last_error(world), "test.brain:3:20: more than 64 transitions");
    assert_int_equal(status_of(asker, "idle"), BRM_RUNNING);
    OK(brm_step(world, 1));
    spawn(NULL);
    FAILS(brm_step(world, 2), BRM_ERROR_STEP);
    CONTAINS(brm_last_error(world), "`far` is of type float");
}

// Allocations fail from the one with that number, while `is_scarce`.
static bool is_scarce;
static int allocations, first_to_fail;

static void *allocate(void *context, size_t size)
{
    (void)context;
    return is_scarce && allocations++ >= first_to_fail ? NULL : malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

static brm_tree child_tree;
static int refused;

static bool breed(const brm_call *call)
{
    refused +=
        brm_spawn(call->world, &(brm_agent_def){sizeof(brm_agent_def), child_tree}, NULL) != BRM_OK;
    return true;
}

#define CROWD 300

static const char busy_crowd[] =
    "world var places: int; world var done: int; world var heard: int; world var born: int\n"
    "action breed; event note(n: int) keep 1s; once tree child { set born += 1 }\n"
    "once tree main { always on(note) { set heard += note.n }\n"
    "  claim(places, max: 1000) { wait(100ms) }\n"
    "  post note(1); post note(2); set done += 1; breed; wait(1h) }";

// Returns whether an allocation failed.
static bool survives_a_scarce_step(int scarce_step, uint32_t threads)
{
    given_unlogged(
        (brm_world_def){.allocator = {allocate, release}, .jobs = jobs_in_reverse(threads)},
        busy_crowd);
    OK(brm_bind_action(world, "breed", breed, NULL));
    child_tree = load("child");
    for (int i = 0; i < CROWD; i++) {
        spawn(NULL);
    }
    refused = allocations = 0;
    for (int i = 0; i < 8; i++) {
        is_scarce = i == scarce_step;
        brm_result result = brm_step(world, i * (100 * MS));
        is_scarce = false;
        assert_true(result == BRM_OK || (i == scarce_step && result == BRM_ERROR_MEMORY));
    }
    brm_agent nobody = {0};
    assert_int_equal(refused, 0);
    assert_int_equal(get(nobody, "places").as_int, 0);
    assert_int_equal(get(nobody, "done").as_int, CROWD);
    assert_int_equal(get(nobody, "heard").as_int, 3 * CROWD);
    assert_int_equal(get(nobody, "born").as_int, CROWD);
    return allocations > first_to_fail;
}

TEST(a_step_that_runs_out_of_memory_at_any_point_loses_nothing)
{
    int failures = 0;
    for (uint32_t threads = 0; threads <= 2; threads += 2) {
        for (int scarce_step = 0; scarce_step < 3; scarce_step++) {
            for (first_to_fail = 0; survives_a_scarce_step(scarce_step, threads); first_to_fail++) {
                failures++;
            }
        }
    }
    assert_true(failures > 20);
}

static void post_through_the_games_pointer(const brm_call *call)
{
    brm_post(world, call->agent, brm_find_event(world, "hit"), NULL, 0);
}

TEST(with_threads_a_call_through_the_games_own_pointer_is_an_error)
{
    given_world((brm_world_def){.jobs = jobs_in_reverse(2)}, "once tree main { hook }");
    hook = post_through_the_games_pointer;
    spawn(NULL);
    CONTAINS(step(), "use call->world");
}
