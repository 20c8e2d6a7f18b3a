// Strings are freed once nothing holds them, and not before.
#include <stdio.h>

#include "bramble/snapshot.h"
#include "scene.h"

static brm_value numbered(int number)
{
    static char name[32];
    snprintf(name, sizeof name, "string number %d", number);
    return brm_string(name);
}

static void churn(brm_agent agent, int count)
{
    static int number = 1000;
    for (int i = 0; i < count; i++) {
        set(agent, "junk", numbered(number++));
        if (i % 100 == 0) {
            step();
        }
    }
}

TEST(memory_stays_flat_while_a_game_makes_up_strings)
{
    given("var junk: string; tree main { idle }");
    brm_agent agent = spawn(NULL);
    churn(agent, 10000);
    size_t early = census().peak_bytes;
    churn(agent, 100000);
    assert_true(census().peak_bytes < early + early / 2);
}

static void keep_name(const brm_call *call)
{
    *(const char **)call->state = get(call->agent, "own").as_string;
}

static void say_names(const brm_call *call, brm_stop_reason reason)
{
    (void)reason;
    note(call, "%s, %s", *(const char **)call->state, call->args[0].as_string);
}

TEST(whatever_holds_a_string_keeps_it)
{
    given("var junk: string; var own: string; var arg: string; group var ours: string; world var "
          "all: string\n"
          "event say(what: string); task hold_name(name: string)\n"
          "tree main { always on(say) { log(say.what) }; hold_name(arg) }");
    brm_task_def task = {sizeof task, .start = keep_name, .stop = say_names,
                         .state.size = sizeof(char *)};
    OK(brm_bind_task(world, "hold_name", &task));
    brm_agent agent = spawn_with((brm_agent_def){.group = make_group()});
    brm_agent busy = spawn(NULL);
    const char *interned = brm_intern(world, numbered(0).as_string);
    static const char *const variables[] = {"own", "arg", "ours", "all"};
    for (int i = 0; i < 4; i++) {
        set(agent, variables[i], numbered(i + 1));
    }
    step();
    set(agent, "own", numbered(5));
    set(agent, "arg", numbered(6));
    OK(brm_pause(world, agent));
    for (int i = 7; i <= 8; i++) {
        OK(brm_post(world, agent, brm_find_event(world, "say"), (brm_value[]){numbered(i)}, 1));
    }
    set(agent, "junk", numbered(9));
    brm_checkpoint *checkpoint = NULL;
    OK(brm_checkpoint_take(world, &checkpoint));
    set(agent, "junk", brm_string(""));
    for (int round = 0; round < 2; round++) {
        churn(busy, 20000);
        if (round == 0) {
            OK(brm_checkpoint_restore(world, checkpoint));
            brm_checkpoint_destroy(checkpoint);
        }
    }
    assert_string_equal(interned, "string number 0");
    assert_string_equal(get(agent, "ours").as_string, "string number 3");
    assert_string_equal(get(agent, "all").as_string, "string number 4");
    assert_string_equal(get(agent, "own").as_string, "string number 5");
    assert_string_equal(get(agent, "junk").as_string, "string number 9");
    OK(brm_resume(world, agent));
    STEP("log:string number 7 log:string number 8");
    OK(brm_stop(world, agent));
    assert_string_equal(words(), "string number 1, string number 2");
}
