// What a leaf is told is the same with workers as without, in whatever order their jobs are run.
#include <stdio.h>

#include "scene.h"

static brm_tree child_trees[2];

static brm_value make_up_name(const brm_call *call)
{
    static char name[32];
    snprintf(name, sizeof name, "name %u", call->agent.index % 7);
    return brm_string(name);
}

static void breed(const brm_call *call)
{
    brm_world *own = call->world;
    brm_agent child;
    brm_agent_def def = {sizeof def, child_trees[call->agent.index % 2], .user = "pup"};
    OK(brm_spawn(own, &def, NULL));
    OK(brm_spawn(own, &def, &child));
    OK(brm_set(own, child, brm_find_var(own, "x"), brm_int((int32_t)call->agent.index)));
    OK(brm_post(own, child, brm_find_event(own, "hit"), NULL, 0));
    int walked = 0;
    for (brm_agent each = {0}; (each = brm_next_agent(own, each)).generation != 0;) {
        walked++;
    }
    note(call, "%u.%u %d %s %d %s", child.index, child.generation, brm_is_alive(own, child),
         (const char *)brm_get_user(own, child), walked, brm_intern(own, "made in a step"));
    if (call->agent.index % 3 == 0) {
        OK(brm_remove(own, call->agent));
    }
}

static void play(brm_jobs jobs, text *story)
{
    given_world(
        (brm_world_def){.jobs = jobs},
        "query name: string; world var n: int\n"
        "once tree pup { wait_for(hit); log(x) }; once tree cub { wait_for(hit); log(-x) }\n"
        "tree main { log(name); selector { claim(n, max: 20) { hook }; hook }; wait(100ms..300ms) "
        "}");
    OK(brm_bind_query(world, "name", make_up_name, NULL));
    child_trees[0] = load("pup");
    child_trees[1] = load("cub");
    hook = breed;
    for (int i = 0; i < 200; i++) {
        spawn(NULL);
    }
    for (int i = 0; i < 6; i++) {
        text_add(story, "%s\n", i % 2 ? step() : step_within((brm_budget_def){.max_agents = 150}));
    }
}

TEST(strings_and_new_handles_do_not_depend_on_the_threads)
{
    text alone = {0};
    text shared = {0};
    play((brm_jobs){0}, &alone);
    play(jobs_in_reverse(3), &shared);
    CONTAINS(text_of(&alone), "log:name 6");
    CONTAINS(text_of(&alone), "log:-199");
    assert_string_equal(text_of(&alone), text_of(&shared));
    text_free(&alone);
    text_free(&shared);
}
