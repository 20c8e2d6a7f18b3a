// A load changes nothing, or says what it lost.
#include "patching.h"

static const char long_wait[] = "once tree main { wait(1min); act }";

static saved saved_at(brm_time now)
{
    given(long_wait);
    spawn(NULL);
    step_at(now - 20 * MS);
    step_at(now);
    return save_world();
}

// The wait has 20 ms less than a minute to go at the moment of saving.
static void expect_moment_of_saving(brm_time first_step, brm_time moment)
{
    brm_time due = moment + 60 * SECOND - 20 * MS;
    assert_string_equal(step_at(first_step), "");
    assert_string_equal(step_at(due - 1), "");
    assert_string_equal(step_at(due), "act:S");
}

TEST(a_world_that_was_never_stepped_takes_the_clock_that_it_is_then_given)
{
    static const struct {
        brm_time saved, first_step, moment;
    } cases[] = {
        {3600 * SECOND, 3600 * SECOND + 20 * MS, 3600 * SECOND}, // the game's clock was saved too
        {3600 * SECOND, 20 * MS, 0},                             // it starts again
        {3600 * SECOND, 100 * SECOND, 100 * SECOND},             // it is the time since launch
        {2 * SECOND, 1000 * SECOND, 1000 * SECOND},
        {2 * SECOND, 2 * SECOND + 20 * MS, 2 * SECOND},
    };
    for (size_t i = 0; i < COUNT(cases) * 2; i++) {
        saved snapshot = saved_at(cases[i / 2].saved);
        snapshot = i % 2 ? save_agent(brm_next_agent(world, (brm_agent){0})) : snapshot;
        given(long_wait);
        load(NULL);
        brm_restore_def def = restoring(snapshot);
        OK(i % 2 ? brm_restore_agent(world, &def, NULL) : brm_restore_world(world, &def));
        expect_moment_of_saving(cases[i / 2].first_step, cases[i / 2].moment);
    }
}

TEST(a_quick_load_may_put_the_games_clock_back_or_forward_to_the_save)
{
    static const brm_time latest_steps[] = {5 * SECOND, 7200 * SECOND};
    for (size_t i = 0; i < COUNT(latest_steps); i++) {
        saved snapshot = saved_at(3600 * SECOND);
        given_later(long_wait, latest_steps[i]);
        restore_world(snapshot);
        expect_moment_of_saving(3600 * SECOND + 20 * MS, 3600 * SECOND);
    }
}

TEST(an_agent_spawned_after_a_load_begins_when_it_was_told_to)
{
    saved snapshot = saved_at(3600 * SECOND);
    given("once tree late { act }; once tree main { wait(1min); act }");
    restore_world(snapshot);
    spawn_with((brm_agent_def){.tree = load("late"), .first_step = 3601 * SECOND});
    assert_string_equal(step_at(3600 * SECOND + 20 * MS), "");
    assert_string_equal(step_at(3601 * SECOND), "act:S");
}

static brm_ticket ticket;

static void take_ticket(const brm_call *call)
{
    ticket = brm_get_ticket(call);
}

static void note_stop(const brm_call *call, brm_stop_reason reason)
{
    note(call, "-%s%s", reason_name(reason), call->is_discarded ? ":discarded" : "");
}

static void bind_deed(void)
{
    OK(brm_bind_task(
        world, "walk",
        &(brm_task_def){sizeof(brm_task_def), .start = take_ticket, .stop = note_stop}));
}

TEST(a_quick_load_runs_no_exit_block_and_tells_tasks_to_leave_the_game_alone)
{
    given("graph main { state up { exit { act }; run { walk } } }");
    bind_deed();
    brm_agent agent = spawn(NULL);
    step();
    assert_string_equal(restore_world(save_world()), "-removed:discarded");
    OK(brm_remove(world, agent));
    assert_string_equal(words(), "-removed act:S");
}

TEST(what_an_abandoned_play_gave_out_stays_stale_and_what_was_saved_does_not)
{
    for (int is_removed = 0; is_removed <= 1; is_removed++) {
        given("tree main { loop { walk } }");
        bind_deed();
        brm_agent agent = spawn(NULL);
        step();
        brm_ticket saved_ticket = ticket;
        saved snapshot = save_world();
        OK(brm_finish(world, ticket, BRM_SUCCESS));
        skip_steps(2);
        brm_ticket later_ticket = ticket;
        brm_agent later_agent = spawn(NULL);
        brm_group later_group = make_group();
        if (is_removed) {
            OK(brm_remove(world, agent));
        }
        restore_world(snapshot);

        OK(brm_finish(world, saved_ticket, BRM_SUCCESS));
        skip_steps(2);
        spawn(NULL);
        make_group();
        FAILS(brm_finish(world, later_ticket, BRM_SUCCESS), BRM_ERROR_STALE);
        assert_false(brm_is_alive(world, later_agent));
        FAILS(brm_join(world, agent, later_group), BRM_ERROR_STALE);
    }
}

typedef struct hunt {
    float patience;
    brm_entity prey;
    const char *name;
} hunt;

static void choose_prey(const brm_call *call)
{
    *(hunt *)call->state = (hunt){
        1, 7, get(call->agent, "name").as_string[0] ? get(call->agent, "name").as_string : NULL};
}

static brm_status show_prey(const brm_call *call)
{
    note(call, "prey:%d", (int)((const hunt *)call->state)->prey);
    return BRM_RUNNING;
}

static brm_entity add_1000(void *context, brm_entity entity)
{
    (void)context;
    return entity + 1000;
}

TEST(a_block_is_remapped_as_declared_or_else_entered_afresh)
{
    static const struct {
        brm_state_block state;
        const char *name, *on_load, *next_step;
    } cases[] = {
        {{sizeof(hunt), .entities = BRM_ENTITY_AT(hunt, prey)}, "", "", "prey:1007"},
        {{sizeof(hunt), .has_no_entities = true}, "", "", "prey:7"},
        {{sizeof(hunt)}, "", "reset:walk", "prey:7"},
        {{sizeof(hunt), .entities = BRM_ENTITY_AT(hunt, prey)}, "hare", "reset:walk", "prey:7"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        given("var name: string; tree main { walk }");
        brm_task_def task = {sizeof task, .start = choose_prey, .update = show_prey,
                             .state = cases[i].state};
        OK(brm_bind_task(world, "walk", &task));
        set(spawn(NULL), "name", brm_string(cases[i].name));
        step();
        brm_restore_def def = restoring(save_world());
        def.remap = add_1000;
        def.reset = note_reset;
        OK(brm_restore_world(world, &def));
        assert_string_equal(words(), cases[i].on_load);
        assert_string_equal(step(), cases[i].next_step);
    }
    brm_task_def outside = {sizeof outside, .state = {8, .entities = BRM_ENTITY_AT(hunt, prey)}};
    FAILS(brm_bind_task(world, "flee", &outside), BRM_ERROR_ARGUMENT);
}

TEST(waiting_posts_come_through_a_load_a_reload_and_a_rollback)
{
    static const char brain[] =
        "event bite(n: int, by: entity) keep 1s; event heal(n: int)\n"
        "tree main { always on(heal) { log(heal.n) }\n"
        "  priority { while(a) { idle }; on(bite) { log(bite.n, bite.by) }; idle } }";
    static const char edited[] =
        "event heal(extra: int = 1, n: float); event bite(by: entity, n: int) keep 1s\n"
        "tree main { always on(heal) { log(heal.n) }\n"
        "  priority { while(a) { idle }; on(bite) { log(bite.n, bite.by) }; idle } }";
    for (int way = 0; way < 3; way++) {
        given(brain);
        brm_agent agent = spawn(NULL);
        set(agent, "a", brm_bool(true));
        OK(brm_post(world, agent, brm_find_event(world, "bite"),
                    (brm_value[]){brm_int(1), brm_entity_value(5)}, 2));
        step();
        post_int(agent, "bite", 2);
        post_int(agent, "heal", 3);
        set(agent, "a", brm_bool(false));
        if (way == 0) {
            brm_restore_def def = restoring(save_world());
            def.remap = add_1000;
            given_later(edited, 0);
            load(NULL);
            OK(brm_restore_world(world, &def));
        } else if (way == 1) {
            EDIT(edited, "");
        } else {
            brm_checkpoint *checkpoint = NULL;
            OK(brm_checkpoint_take(world, &checkpoint));
            step();
            post_int(agent, "heal", 8);
            post_int(agent, "heal", 9);
            OK(brm_checkpoint_restore(world, checkpoint));
            brm_checkpoint_destroy(checkpoint);
        }
        STEP(way == 0 ? "log:1 1005 log:2 none log:3" : "log:1 5 log:2 none log:3");
    }
}

TEST(with_no_reset_of_its_own_a_load_tells_the_log)
{
    given("var gone = 4; tree main { idle }");
    spawn(NULL);
    brm_restore_def def = restoring(save_world());
    given("tree main { idle }");
    load(NULL);
    OK(brm_restore_world(world, &def));
    CONTAINS(words(), "log:`gone` was not kept");
}

TEST(a_save_straight_after_a_quick_load_has_the_time_of_the_one_that_was_loaded)
{
    saved snapshot = saved_at(3600 * SECOND);
    given_later(long_wait, 7200 * SECOND);
    restore_world(snapshot);
    restore_world(save_world());
    expect_moment_of_saving(3600 * SECOND + 20 * MS, 3600 * SECOND);
}
