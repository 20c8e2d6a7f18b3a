// Saves of worlds and of agents: what comes back, and the game's part in it.
#include <string.h>

#include "patching.h"

static brm_entity add_thousand(void *context, brm_entity saved_id)
{
    (void)context;
    assert_true(saved_id != 0);
    return saved_id + 1000;
}

static bool give(const brm_call *call)
{
    note(call, "give(%d)", (int)call->args[0].as_entity);
    return true;
}

TEST(a_save_goes_on_under_another_clock_with_entities_remapped)
{
    const char *brain = "action pay; action give(to: entity); var target: entity\n"
                        "tree main { pay; wait(5s); give(target) }";
    given(brain);
    brm_agent agent = spawn(NULL);
    set(agent, "target", brm_entity_value(7));
    STEP("pay:S");
    step_at(2 * SECOND);
    brm_restore_def def = restoring(save_world());
    def.remap = add_thousand;

    given_later(brain, 100 * SECOND);
    OK(brm_bind_action(world, "give", give, NULL));
    load(NULL);
    OK(brm_restore_world(world, &def));
    assert_true(brm_is_alive(world, agent));
    assert_string_equal(step_at(103 * SECOND - 1), "");
    assert_string_equal(step_at(103 * SECOND), "give(1007)");
}

TEST(entities_are_remapped_wherever_they_are_kept)
{
    const char *brain =
        "action give(to: entity); task hold_on(to: entity); var own: entity\n"
        "world var w: entity; group var g: entity; event seen(who: entity) keep 9s\n"
        "tree part(arg: entity) { var local = own; set own = none; wait(1s)\n"
        "give(arg); give(local); give(w); give(g); give(seen.who); give(own) }\n"
        "tree main { part(own) }";
    given(brain);
    brm_agent agent = spawn(NULL);
    set(agent, "own", brm_entity_value(1));
    set(agent, "w", brm_entity_value(2));
    set(agent, "g", brm_entity_value(3));
    OK(brm_post(world, agent, brm_find_event(world, "seen"), (brm_value[]){brm_entity_value(4)},
                1));
    step();
    brm_restore_def def = restoring(save_world());
    def.remap = add_thousand;
    given_later(brain, 0);
    OK(brm_bind_action(world, "give", give, NULL));
    load(NULL);
    OK(brm_restore_world(world, &def));
    assert_string_equal(step_at(SECOND),
                        "give(1001) give(1001) give(1002) give(1003) give(1004) give(0)");
}

typedef struct errand {
    brm_entity goal;
    const char *mood;
    int32_t steps; // since version 2
} errand;

static uint32_t errand_version;

static bool transfer_errand(void *context, void *state, brm_archive *archive, uint32_t version)
{
    (void)context;
    errand *self = state;
    brm_value goal = brm_entity_value(self->goal);
    brm_value mood = brm_string(self->mood);
    brm_value steps = brm_int(self->steps);
    bool is_whole = version <= errand_version && brm_transfer(archive, &goal) &&
                    brm_transfer(archive, &mood) && (version < 2 || brm_transfer(archive, &steps));
    *self = (errand){goal.as_entity, mood.as_string, steps.as_int};
    return is_whole;
}

static void start_errand(const brm_call *call)
{
    note(call, "+errand");
    *(errand *)call->state = (errand){5, "keen", 3};
}

static void resume_errand(const brm_call *call)
{
    const errand *self = call->state;
    assert_ptr_equal(self->mood, brm_intern(call->world, "keen"));
    note(call, "resume(%d,%d,%d)", (int)self->goal, self->steps, call->args[0].as_int);
    OK(brm_finish(call->world, brm_get_ticket(call), BRM_SUCCESS));
}

static void given_errand(uint32_t version)
{
    given("task errand(n: int)\ntree main { set x = 4; errand(x); act }");
    errand_version = version;
    brm_task_def def = {.size = sizeof def,
                        .start = start_errand,
                        .state = {sizeof(errand), version, transfer_errand, resume_errand}};
    OK(brm_bind_task(world, "errand", &def));
    load(NULL);
}

static uint64_t identify(void *context, brm_agent agent, void *user)
{
    (void)context;
    FAILS(brm_remove(world, agent), BRM_ERROR_BUSY);
    return strlen(user);
}

static void *attach(void *context, brm_agent agent, uint64_t id)
{
    (void)context;
    OK(brm_set(world, agent, brm_find_var(world, "y"), brm_int((int32_t)id)));
    return "ann";
}

static const char *hand_over_errand(uint32_t saved_version, uint32_t version)
{
    given_errand(saved_version);
    brm_agent agent = spawn("three");
    step();
    brm_restore_def def = restoring(save_with((brm_save_def){.identify = identify}, &agent));
    def.attach = attach;
    def.remap = add_thousand;
    def.reset = note_reset;
    given_errand(version);
    OK(brm_restore_agent(world, &def, &agent));
    assert_int_equal(get(agent, "y").as_int, 5);
    return words();
}

TEST(a_task_is_resumed_through_its_hooks_and_not_started_again)
{
    assert_string_equal(hand_over_errand(2, 2), "ann.resume(1005,3,4)");
    STEP("ann.act:S");
}

TEST(a_hook_may_accept_an_older_version_and_refuse_a_newer)
{
    assert_string_equal(hand_over_errand(1, 2), "ann.resume(1005,0,4)");
    assert_string_equal(hand_over_errand(2, 1), "reset:errand");
    CONTAINS(last_why, "transfer");
    STEP("ann.+errand");
}

TEST(plain_state_of_another_version_or_size_is_entered_afresh)
{
    static const struct {
        brm_state_block state;
        const char *on_load, *next_step;
    } cases[] = {
        {{.size = 8, .version = 1}, "", "walk:R"},
        {{.size = 8, .version = 2}, "reset:walk", "+walk walk:R"},
        {{.size = 4, .version = 1}, "reset:walk", "+walk walk:R"},
    };
    given("tree main { act; walk }");
    bind_quiet("walk", cases[0].state);
    spawn(NULL);
    step();
    saved snapshot = save_world();
    for (size_t i = 0; i < COUNT(cases); i++) {
        given("tree main { act; walk }");
        bind_quiet("walk", cases[i].state);
        assert_string_equal(restore_world(snapshot), cases[i].on_load);
        STEP(cases[i].next_step);
    }
}

TEST(loading_over_a_crowd_stops_it_and_brings_back_handles_groups_and_the_next_spawn)
{
    given("group var g: int\ntree main { if(a) { walk } else { idle } }");
    brm_group gone, pack;
    OK(brm_group_create(world, &gone));
    OK(brm_group_create(world, &pack));
    OK(brm_group_destroy(world, gone));
    brm_agent agents[200];
    for (size_t i = 0; i < COUNT(agents); i++) {
        agents[i] = spawn_with((brm_agent_def){.group = i % 2 ? pack : (brm_group){0}});
    }
    for (size_t i = 0; i < 130; i++) {
        OK(brm_remove(world, agents[i]));
    }
    set(agents[199], "g", brm_int(6));
    saved snapshot = save_world();
    brm_agent next = spawn("next");
    uint64_t with_next = world_hash();
    set(next, "a", brm_bool(true));
    OK(brm_group_destroy(world, pack));
    step();

    assert_string_equal(restore_world(snapshot), "next.-walk:removed");
    assert_false(brm_is_alive(world, next) || brm_is_alive(world, agents[0]));
    assert_int_equal(census().agents, 70);
    assert_int_equal(get(agents[131], "g").as_int, 6);
    assert_int_equal(get(agents[130], "g").as_int, 0);
    FAILS(brm_join(world, agents[130], gone), BRM_ERROR_STALE);
    assert_int_equal(spawn(NULL).index, next.index);
    assert_false(brm_is_alive(world, next));
    assert_int_equal(world_hash(), with_next);
}

TEST(an_old_save_loads_into_a_patched_game_and_reports_what_it_lost)
{
    given("enum mood { calm, angry }\nworld var w: mood = angry; world var dropped = 1\n"
          "var m: mood = angry\ntree main { act; parallel { walk; flee } }");
    brm_agent agent = spawn(NULL);
    step();
    saved snapshot = save_world();
    given_later(
        "enum mood { angry, calm }\nworld var w: mood = calm; world var added = 2\n"
        "var m: mood = calm\ntree main { hook; act; timeout(1s) { parallel { rest; walk } } }",
        5 * SECOND);
    assert_string_equal(restore_world(snapshot), "reset:dropped reset:flee");
    assert_int_equal(get(agent, "m").as_int + get(agent, "w").as_int, 0);
    assert_int_equal(get(agent, "added").as_int, 2);
    assert_string_equal(step_at(6 * SECOND - 1), "+rest rest:R walk:R");
    assert_string_equal(step_at(6 * SECOND), "");
}

TEST(an_agent_that_is_handed_over_claims_its_place_again)
{
    const char *brain =
        "group var slots: int\ntree main { selector { claim(slots, max: 1) { walk }; rest } }";
    given(brain);
    brm_agent agent = spawn(NULL);
    skip_steps(2);
    brm_restore_def def = restoring(save_agent(agent));
    given_later(brain, 0);
    load(NULL);
    OK(brm_group_create(world, &def.group));
    OK(brm_restore_agent(world, &def, &agent));
    OK(brm_restore_agent(world, &def, NULL));
    assert_int_equal(get(agent, "slots").as_int, 1);
    STEP("walk:R +rest rest:R");
    OK(brm_group_destroy(world, def.group));
    FAILS(brm_restore_agent(world, &def, &agent), BRM_ERROR_STALE);
}

TEST(agents_left_over_by_a_budget_still_go_first)
{
    given_later("tree main { walk }", 0);
    brm_agent agents[] = {spawn(NULL), spawn(NULL), spawn(NULL)};
    step_within((brm_budget_def){.max_agents = 2});
    saved snapshot = save_world();
    given_later("tree main { walk }", SECOND);
    restore_world(snapshot);
    assert_string_equal(step_within((brm_budget_def){.max_agents = 1}), "+walk walk:R");
    assert_int_equal(status_of(agents[2], "walk"), BRM_RUNNING);
}

TEST(trees_of_one_name_are_told_apart_whatever_their_order)
{
    given("tree main { walk }");
    brm_tree other;
    OK(brm_load(world, compile("tree main { rest }"), NULL, &other));
    spawn(NULL);
    spawn_with((brm_agent_def){.tree = other});
    step();
    saved snapshot = save_world();
    given_later("tree main { walk }", 0);
    OK(brm_load(world, compile("tree main { rest }"), NULL, &other));
    brm_restore_def def = restoring(snapshot);
    FAILS(brm_restore_world(world, &def), BRM_ERROR_NOT_FOUND);
    assert_string_equal(restore_world(snapshot), "");
    STEP("walk:R rest:R");
}

TEST(a_large_world_is_written_piece_by_piece)
{
    given("var name = \"someone\"\ntree main { wait(1s..9s) }");
    for (int i = 0; i < 3000; i++) {
        spawn(NULL);
    }
    step();
    uint64_t before = world_hash();
    saved snapshot = save_world();
    assert_in_range(snapshot.length, 40000, 3000 * 32);
    step();
    restore_world(snapshot);
    assert_int_equal(world_hash(), before);
}

TEST(the_hash_follows_state_and_nothing_else)
{
    given(
        "world var w: int\ntree main { priority(period: 1s) { while(near) { flee }; wait(1h) } }");
    brm_agent agent = spawn(NULL);
    step();
    uint64_t hash = world_hash();
    brm_observer observer;
    OK(brm_observer_add(world, NULL, NULL, &observer));
    OK(brm_watch(world, observer, agent, true));
    brm_intern(world, "unused");
    assert_int_equal(world_hash(), hash);
    set(agent, "w", brm_int(1));
    assert_true(world_hash() != hash);
    set(agent, "w", brm_int(0));
    set(agent, "x", brm_int(1));
    assert_true(world_hash() != hash);
    set(agent, "x", brm_int(0));
    assert_int_equal(world_hash(), hash);
    post(agent, "hit");
    assert_true(world_hash() != hash);
}

// Every compiler and platform that runs the tests must agree on this number.
TEST(the_hash_of_a_random_run_is_the_same_everywhere)
{
    given_world((brm_world_def){.seed = 42},
                "var f = 0.1\ntree main { wait(1s..3s); random_selector {\n"
                "set f = f * 1.1 + 0.3; set x += 1; set y += 1 } }");
    spawn(NULL);
    uint64_t hashes = 0;
    for (int i = 0; i < 10000; i++) {
        step();
        hashes = hashes * 31 + world_hash();
    }
    assert_int_equal(hashes, 0xac612714654b870e);
}
