// Decorators and composites that the game supplies.
#include "scene.h"

static void note_stop(const brm_call *call, brm_stop_reason reason)
{
    note(call, "end:%s", reason_name(reason));
}

static brm_status open_door(const brm_call *call)
{
    note(call, "before");
    return call->args[0].as_bool ? BRM_RUNNING : BRM_FAILURE;
}

static brm_status run_twice_then_invert(const brm_call *call, brm_status child_result)
{
    int *passes = call->state;
    note(call, "after");
    return ++*passes < 2 ? BRM_RUNNING : child_result == BRM_SUCCESS ? BRM_FAILURE : BRM_SUCCESS;
}

static void bind_door(void)
{
    const brm_decorator_def door = {.size = sizeof door,
                                    .before = open_door,
                                    .after = run_twice_then_invert,
                                    .stop = note_stop,
                                    .state.size = sizeof(int)};
    OK(brm_bind_decorator(world, "door", &door));
}

TEST(a_decorator_acts_before_and_after_its_child)
{
    given("decorator door(opens: bool); tree main { door(true) { act } }");
    bind_door();
    brm_agent agent = spawn(NULL);
    STEP("before act:S after");
    STEP("act:S after end:failed");
    assert_int_equal(status_of(agent, NULL), BRM_FAILURE);
    STEP("before act:S after");
}

TEST(a_decorator_that_ends_on_entry_skips_its_child)
{
    given("decorator door(opens: bool); tree main { door(false) { walk } }");
    bind_door();
    spawn(NULL);
    STEP("before end:failed");
}

TEST(an_interrupted_decorator_stops_after_its_child)
{
    given("decorator door(opens: bool); tree main { timeout(200ms) { door(true) { walk } } }");
    bind_door();
    sleeps("walk", SECOND);
    spawn(NULL);
    STEP("before +walk walk:R");
    STEP("");
    assert_int_equal(census().visited, 0);
    STEP("-walk:timeout end:timeout");
}

static brm_status lose_patience(const brm_call *call)
{
    note(call, "look");
    return call->now >= 300 * MS ? BRM_SUCCESS : brm_sleep(call, 200 * MS);
}

TEST(a_decorators_update_may_sleep_and_may_end_it)
{
    given("decorator patient; tree main { patient { walk } }");
    const brm_decorator_def patient = {sizeof patient, .update = lose_patience, .stop = note_stop};
    OK(brm_bind_decorator(world, "patient", &patient));
    spawn(NULL);
    STEP("+walk walk:R");
    STEP("look walk:R");
    STEP("walk:R");
    STEP("look -walk:guard end:succeeded");
}

static brm_status choose_backwards(const brm_call *call, brm_choice *choice)
{
    (void)call;
    if (choice->result != BRM_READY && choice->child == 0) {
        return choice->result;
    }
    choice->child = (choice->result == BRM_READY ? choice->child_count : choice->child) - 1;
    return BRM_RUNNING;
}

static brm_status choose_by_argument(const brm_call *call, brm_choice *choice)
{
    choice->child = (uint32_t)call->args[0].as_int;
    return BRM_RUNNING;
}

static void bind_composite(const char *name, brm_status (*choose)(const brm_call *, brm_choice *))
{
    const brm_composite_def def = {sizeof def, choose, .stop = note_stop};
    OK(brm_bind_composite(world, name, &def));
}

TEST(a_composite_picks_its_own_order)
{
    given("composite backwards; tree main { backwards { rest; walk; act } }");
    bind_composite("backwards", choose_backwards);
    script("walk", "RF");
    script("rest", "S");
    spawn(NULL);
    STEP("act:S +walk walk:R");
    STEP("walk:F +rest rest:S end:succeeded");
}

TEST(a_composite_cannot_spin)
{
    given("composite always(child: int); tree main { always(1) { walk; act } }");
    bind_composite("always", choose_by_argument);
    spawn(NULL);
    STEP("act:S");
    STEP("act:S");
}

TEST(a_child_that_is_not_there_is_a_logged_error)
{
    given("composite always(child: int); tree main { always(2) { walk; act } }");
    bind_composite("always", choose_by_argument);
    brm_agent agent = spawn(NULL);
    CONTAINS(step(), "end:failed error:");
    assert_int_equal(status_of(agent, NULL), BRM_FAILURE);
}

static bool is_unlocked(const brm_call *call)
{
    return call->args[0].as_bool;
}

TEST(a_decorator_that_holds_something_is_entered_after_its_rival_is_stopped)
{
    static const struct {
        bool has_stop, is_passive;
        const char *takeover;
    } cases[] = {
        {true, false, "-walk:preempted before +flee flee:R"},
        {true, true, "before -walk:preempted +flee flee:R"},
        {false, false, "before -walk:preempted +flee flee:R"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        given("decorator door(opens: bool); tree main { priority { door(a) { flee }; walk } }");
        const brm_decorator_def door = {.size = sizeof door,
                                        .can_start = is_unlocked,
                                        .before = open_door,
                                        .stop = cases[i].has_stop ? note_stop : NULL,
                                        .is_passive = cases[i].is_passive};
        OK(brm_bind_decorator(world, "door", &door));
        brm_agent agent = spawn(NULL);
        step();
        STEP("walk:R");
        set(agent, "a", brm_bool(true));
        STEP(cases[i].takeover);
    }
}
