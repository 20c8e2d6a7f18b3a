// Forcing a node's result.
#include "bramble/snapshot.h"
#include "scene.h"

static brm_agent spawn_watched(const char *name)
{
    brm_agent agent = spawn(name);
    brm_observer observer;
    OK(brm_observer_add(world, NULL, NULL, &observer));
    OK(brm_watch(world, observer, agent, true));
    return agent;
}

static brm_result force(brm_agent agent, const char *name, brm_status result)
{
    return brm_force(world, agent, brm_find_node(world, load(NULL), name), result);
}

TEST(a_forced_node_ends_as_it_is_entered_for_that_agent_alone)
{
    given("tree main { sequence { near; walk; rest } }");
    brm_agent ann = spawn_watched("ann");
    spawn_watched("bob");
    OK(force(ann, "near", BRM_SUCCESS));
    OK(force(ann, "walk", BRM_SUCCESS));
    STEP("ann.+rest ann.rest:R");
    assert_int_equal(questions, 1);
}

TEST(a_running_node_is_stopped_and_runs_again_once_it_is_freed)
{
    given("tree main { priority { sequence \"Trip\" { act; walk }; rest } }");
    brm_agent agent = spawn_watched(NULL);
    step();
    OK(force(agent, "Trip", BRM_FAILURE));
    assert_string_equal(words(), "-walk:halted");
    STEP("+rest rest:R");
    STEP("rest:R");
    OK(force(agent, "Trip", BRM_READY));
    CONTAINS(step(), "-rest:preempted +walk");
}

TEST(a_node_is_forced_in_a_parallel_a_state_and_a_handler)
{
    given("graph main { state s { on(hit) { near; act }; on_success -> t\n"
          "run { parallel { walk; flee } } }; state t { run { rest } } }");
    brm_agent agent = spawn_watched(NULL);
    step();
    OK(force(agent, "near", BRM_SUCCESS));
    OK(force(agent, "walk", BRM_SUCCESS));
    post(agent, "hit");
    CONTAINS(step(), "act");
    OK(force(agent, "flee", BRM_SUCCESS));
    CONTAINS(step(), "+rest");
}

TEST(a_reload_frees_forced_nodes)
{
    given("tree main { selector { walk; rest } }");
    brm_agent agent = spawn_watched(NULL);
    OK(force(agent, "walk", BRM_FAILURE));
    OK(brm_reload(world, program, compile("tree main { selector { flee; rest } }"), NULL, NULL));
    STEP("+flee flee:R");
}

TEST(what_cannot_be_forced_is_refused)
{
    given("graph main { state s { run { walk } } }");
    brm_agent agent = spawn_watched(NULL);
    FAILS(force(agent, "s", BRM_SUCCESS), BRM_ERROR_ARGUMENT);
    FAILS(force(agent, "walk", BRM_RUNNING), BRM_ERROR_ARGUMENT);
    FAILS(brm_force(world, agent, 0, BRM_SUCCESS), BRM_ERROR_ARGUMENT);
    FAILS(brm_force(world, agent, 99, BRM_SUCCESS), BRM_ERROR_ARGUMENT);
    FAILS(force(spawn(NULL), "walk", BRM_SUCCESS), BRM_ERROR_ARGUMENT);
    CONTAINS(brm_last_error(world), "brm_watch");
}
