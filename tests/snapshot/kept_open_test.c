// A task that `keep_open` has displaced, through tickets, saves, reloads and its agent's end.
#include "patching.h"

#define BRAIN "tree main { priority(keep_open: true) { while(a) { flee }; walk } }"

static brm_ticket ticket;

static void take_ticket(const brm_call *call)
{
    ticket = brm_get_ticket(call);
}

static brm_status count_updates(const brm_call *call)
{
    note(call, "update:%d", (int)++*(int32_t *)call->state);
    return brm_sleep(call, 60 * SECOND);
}

static void note_resume(const brm_call *call)
{
    note(call, "resume:%d", (int)*(int32_t *)call->state);
}

static void note_stop(const brm_call *call, brm_stop_reason reason)
{
    note(call, "stop:%d:%s", (int)*(int32_t *)call->state, reason_name(reason));
}

// Leaves `walk` open after one update, with `flee` running.
static brm_agent displace_walk(void)
{
    given(BRAIN);
    brm_task_def walk = {.size = sizeof walk,
                         .start = take_ticket,
                         .update = count_updates,
                         .stop = note_stop,
                         .state = {.size = sizeof(int32_t), .resume = note_resume}};
    OK(brm_bind_task(world, "walk", &walk));
    bind_quiet("flee", (brm_state_block){.size = 16});
    brm_agent agent = spawn(NULL);
    STEP("update:1");
    set(agent, "a", brm_bool(true));
    STEP("+flee flee:R");
    return agent;
}

TEST(an_open_task_goes_on_where_it_was_after_a_load)
{
    brm_agent agent = displace_walk();
    assert_string_equal(restore_world(save_world()), "stop:1:removed resume:1");
    set(agent, "a", brm_bool(false));
    STEP("update:2");
}

TEST(an_open_task_can_be_finished_by_its_ticket)
{
    brm_agent agent = displace_walk();
    OK(brm_finish(world, ticket, BRM_SUCCESS));
    STEP("flee:R");
    set(agent, "a", brm_bool(false));
    STEP("stop:1:succeeded");
}

TEST(an_open_task_is_stopped_once_with_its_agent)
{
    brm_agent agent = displace_walk();
    OK(brm_stop(world, agent));
    OK(brm_remove(world, agent));
    assert_string_equal(words(), "stop:1:halted");
}

TEST(a_reload_keeps_an_open_task_or_stops_it)
{
    brm_agent agent = displace_walk();
    EDIT("tree main { priority(keep_open: true) { while(b) { rest }; while(a) { flee }; walk } }",
         "");
    set(agent, "a", brm_bool(false));
    STEP("update:2");
    set(agent, "a", brm_bool(true));
    STEP("+flee flee:R");
    EDIT("tree main { priority { while(a) { flee }; walk } }", "reset:walk stop:2:reloaded");
    set(agent, "a", brm_bool(false));
    STEP("update:1");
}

TEST(the_hash_does_not_depend_on_an_open_tasks_ticket)
{
    uint64_t hashes[2];
    for (int restarts = 0; restarts < 2; restarts++) {
        given(BRAIN);
        brm_task_def walk = {.size = sizeof walk, .start = take_ticket};
        OK(brm_bind_task(world, "walk", &walk));
        bind_quiet("flee", (brm_state_block){.size = 16});
        brm_agent agent = spawn(NULL);
        OK(brm_step(world, 0));
        if (restarts > 0) {
            OK(brm_restart(world, agent));
        }
        OK(brm_step(world, 0));
        assert_int_equal(ticket.serial, restarts + 1);
        set(agent, "a", brm_bool(true));
        OK(brm_step(world, 0));
        hashes[restarts] = world_hash();
    }
    assert_int_equal(hashes[0], hashes[1]);
}
