// Each sense, and memory.
#include "yard.h"

static const brm_vec3 origin = {0, 0, 0};

static yard *open_with(brm_perceiver_def def)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    yard_add(self, origin, def);
    return self;
}

static bool sees(yard *self, brm_entity entity)
{
    return yard_contact(self, 0, entity, IS_SEEN).as_bool;
}

TEST(sight_has_a_range_a_cone_and_a_line)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .fov = 90, .near_range = 1});
    self->wall_x = 9;
    yard_target(self, 5, 4.9F);
    yard_target(self, 5, 5.1F);
    yard_target(self, 8, 6.1F);
    yard_target(self, 9.5F, 0);
    yard_target(self, -0.9F, 0);
    yard_target(self, -1.1F, 0);
    yard_target(self, 3, 0)->position.y = 3.1F;
    yard_look(self, 1);
    for (brm_entity entity = 1; entity <= self->target_count; entity++) {
        assert_int_equal(sees(self, entity), entity == 1 || entity == 5);
    }
    assert_int_equal(self->sight_tests, 3);
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 5);
    assert_int_equal(yard_times(self, 0, "noticed"), 2);
}

TEST(a_perceiver_senses_only_its_interests_and_never_itself)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .interests = 6});
    yard_target(self, 1, 0)->kinds = 1;
    yard_target(self, 1, 0)->kinds = 5;
    yard_target(self, 1, 0)->entity = FIRST_PERCEIVER;
    brm_noise noises[] = {{7, origin, 5, .kinds = 1}, {FIRST_PERCEIVER, origin, 5}};
    yard_look(self, 1);
    assert_ok(brm_senses_hear(self->senses, noises, 2));
    assert_int_equal(brm_count_items(yard_get(self, 0, "contacts")), 1);
    assert_true(sees(self, 2));
    assert_int_equal(yard_times(self, 0, "heard"), 0);
}

TEST(concealment_shortens_the_range)
{
    yard *self = open_with((brm_perceiver_def){.range = 10});
    yard_target(self, 4.9F, 0)->concealment = 0.5F;
    yard_target(self, 5.1F, 0)->concealment = 0.5F;
    yard_target(self, 0, 0)->concealment = 1;
    yard_look(self, 1);
    assert_true(sees(self, 1) && !sees(self, 2) && !sees(self, 3));
}

TEST(awareness_rises_faster_for_what_is_near)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .notice_time = 3100 * BRM_MILLISECOND});
    yard_target(self, 10, 0);
    yard_target(self, 0, 0);
    int noticed_at[2] = {0};
    for (int look = 1; look <= 20; look++) {
        yard_look(self, 1);
        for (int i = 0; i < 2; i++) {
            bool is_noticed = yard_contact(self, 0, (brm_entity)i + 1, IS_NOTICED).as_bool;
            noticed_at[i] = noticed_at[i] == 0 && is_noticed ? look : noticed_at[i];
        }
        assert_int_equal(yard_get(self, 0, "sees_focus").as_bool, look >= 4);
    }
    assert_int_equal(noticed_at[0], 16);
    assert_int_equal(noticed_at[1], 4);
    assert_int_equal(yard_times(self, 0, "noticed"), 2);
}

TEST(what_is_lost_is_remembered_where_it_was_and_then_forgotten)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .memory = 2 * BRM_SECOND});
    brm_target *player = yard_target(self, 6, 2);
    yard_look(self, 1);
    player->position.x = 50;
    yard_look(self, 5);
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 1);
    assert_false(yard_get(self, 0, "sees_focus").as_bool);
    assert_float_equal(yard_get(self, 0, "awareness").as_float, 0.5, 1e-5);
    assert_int_equal(yard_contact(self, 0, 1, AGE).as_duration, BRM_SECOND);
    assert_int_equal(yard_times(self, 0, "lost"), 1);
    yard_look(self, 4);
    assert_int_equal(yard_times(self, 0, "forgot"), 0);
    yard_look(self, 1);
    assert_int_equal(yard_times(self, 0, "forgot"), 1);
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 0);
    assert_true(yard_get(self, 0, "last_known").as_vec3.x == 6);
}

TEST(a_noticed_target_is_tracked_until_sight_of_it_is_lost)
{
    yard *self = open_with(
        (brm_perceiver_def){.range = 5, .fov = 60, .tracking_range = 9, .tracking_fov = 360});
    brm_target *player = yard_target(self, 4, 0);
    static const struct {
        float x;
        bool is_seen;
    } moves[] = {{4, true}, {-8, true}, {-10, false}, {-8, false}, {8, false}, {4, true}};
    for (size_t i = 0; i < COUNT(moves); i++) {
        player->position.x = moves[i].x;
        yard_look(self, 1);
        assert_int_equal(sees(self, 1), moves[i].is_seen);
    }
}

TEST(the_focus_stays_on_a_target_that_is_still_in_view)
{
    yard *self = open_with((brm_perceiver_def){.range = 10});
    brm_target *first = yard_target(self, 8, 0);
    yard_look(self, 1);
    yard_target(self, 1, 0);
    yard_look(self, 3);
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 1);
    first->position.x = 11;
    yard_look(self, 1);
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 2);
}

TEST(in_a_crowd_the_nearest_are_seen_with_few_tests)
{
    yard *self = open_with((brm_perceiver_def){.range = 200});
    for (int i = 100; i > 0; i--) {
        yard_target(self, (float)i, 0);
    }
    yard_look(self, 1);
    assert_int_equal(self->sight_tests, BRM_MAX_SEEN);
    assert_true(sees(self, 100) && sees(self, 93) && !sees(self, 92));
}

TEST(a_full_memory_still_takes_in_what_is_new)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .notice_time = 10 * BRM_SECOND});
    for (brm_entity who = 50; who < 50 + 2 * BRM_MAX_CONTACTS; who++) {
        assert_ok(brm_senses_touch(self->senses, self->agents[0], who, origin));
        assert_int_equal(yard_get(self, 0, "focus").as_entity, who);
    }
    yard_target(self, 9, 0);
    yard_look(self, 1);
    assert_true(sees(self, 1));
    assert_int_equal(brm_count_items(yard_get(self, 0, "contacts")), BRM_MAX_CONTACTS);
    assert_int_equal(yard_times(self, 0, "forgot"), BRM_MAX_CONTACTS + 1);
}

TEST(a_noise_is_heard_within_its_range_and_less_far_through_a_wall)
{
    yard *self = open_with((brm_perceiver_def){0});
    yard_add(self, (brm_vec3){-7, 0, 0}, (brm_perceiver_def){0});
    yard_add(self, (brm_vec3){-7, 0, 0}, (brm_perceiver_def){.hearing = 2});
    yard_add(self, origin, (brm_perceiver_def){.is_deaf = true});
    yard_add(self, (brm_vec3){7, 0, 0}, (brm_perceiver_def){0});
    self->wall_x = 5;
    brm_noise step = {.source = 1, .position = {2, 0, 0}, .range = 8, .what = "footstep"};
    assert_ok(brm_senses_hear(self->senses, &step, 1));
    for (uint32_t who = 0; who < self->perceiver_count; who++) {
        assert_int_equal(yard_times(self, who, "heard"), who == 0 || who == 2);
        assert_int_equal(yard_get(self, who, "focus").as_entity, who == 0 || who == 2);
    }
    assert_float_equal(yard_get(self, 0, "loudness").as_float, 0.75, 1e-6);
    assert_string_equal(yard_get(self, 0, "what").as_string, "footstep");
    assert_true(yard_get(self, 0, "last_known").as_vec3.x == 2);
}

TEST(faint_noises_add_up_and_a_stone_gives_nobody_away)
{
    yard *self = open_with((brm_perceiver_def){0});
    brm_noise noises[] = {{0, origin, 5}, {1, origin, 5, .strength = 0.5F}};
    assert_ok(brm_senses_hear(self->senses, noises, 2));
    assert_int_equal(brm_count_items(yard_get(self, 0, "contacts")), 1);
    assert_int_equal(yard_times(self, 0, "noticed"), 0);
    assert_ok(brm_senses_hear(self->senses, noises, 2));
    assert_int_equal(yard_times(self, 0, "noticed"), 1);
    assert_int_equal(yard_times(self, 0, "heard"), 4);
}

TEST(a_blow_from_behind_is_noticed_at_once)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .notice_time = 9 * BRM_SECOND});
    assert_ok(brm_senses_hurt(self->senses, self->agents[0], 4, (brm_vec3){-3, 0, 0}, 2.5F));
    assert_ok(brm_senses_hurt(self->senses, self->agents[0], 0, origin, 1));
    assert_int_equal(yard_get(self, 0, "focus").as_entity, 4);
    assert_int_equal(yard_contact(self, 0, 4, BY).as_int, 3);
    assert_int_equal(yard_times(self, 0, "hurt"), 2);
    assert_true(yard_get(self, 0, "wounds").as_float == 3.5F);
}

TEST(a_sighting_is_shared_within_the_group_and_does_not_echo)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    brm_perceiver_def sharer = {.range = 5, .memory = BRM_SECOND, .shares = true};
    yard_add(self, (brm_vec3){-40, 0, 0}, sharer);
    yard_add(self, origin, sharer);
    yard_add(self, (brm_vec3){40, 0, 0}, sharer);
    yard_add(self, (brm_vec3){40, 0, 0}, (brm_perceiver_def){.shares = true, .report_range = 30});
    yard_add(self, (brm_vec3){40, 0, 0}, (brm_perceiver_def){0});
    brm_group strangers;
    assert_ok(brm_group_create(self->world, &strangers));
    assert_ok(brm_join(self->world, yard_add(self, (brm_vec3){40, 0, 0}, sharer), strangers));
    brm_target *player = yard_target(self, 3, 0);
    yard_look(self, 2);
    for (uint32_t who = 0; who < self->perceiver_count; who++) {
        assert_int_equal(yard_get(self, who, "focus").as_entity, who < 3);
        assert_int_equal(yard_get(self, who, "sees_focus").as_bool, who == 1);
    }
    assert_int_equal(yard_contact(self, 0, 1, BY).as_int, 4);
    assert_true(yard_get(self, 2, "last_known").as_vec3.x == 3);
    player->position.z = 100;
    yard_look(self, 6);
    for (uint32_t who = 0; who < 3; who++) {
        assert_int_equal(yard_times(self, who, "noticed"), 1);
        assert_int_equal(yard_times(self, who, "forgot"), 1);
    }
}

TEST(what_the_game_has_all_forget_does_not_come_back_by_report)
{
    yard *self = open_with((brm_perceiver_def){.shares = true});
    yard_add(self, origin, (brm_perceiver_def){.shares = true});
    assert_ok(brm_senses_touch(self->senses, self->agents[0], 1, origin));
    assert_ok(brm_senses_forget(self->senses, 1));
    yard_look(self, 2);
    assert_int_equal(yard_times(self, 0, "forgot"), 1);
    assert_int_equal(yard_times(self, 1, "noticed"), 0);
}

TEST(a_brain_can_forget)
{
    yard *self = open_with((brm_perceiver_def){0});
    for (brm_entity who = 1; who <= 3; who++) {
        assert_ok(brm_senses_touch(self->senses, self->agents[0], who, origin));
    }
    static const brm_entity focus_after[][2] = {{3, 2}, {0, 0}};
    for (size_t i = 0; i < COUNT(focus_after); i++) {
        brm_value who = brm_entity_value(focus_after[i][0]);
        assert_ok(brm_post(self->world, self->agents[0], brm_find_event(self->world, "amnesia"),
                           &who, 1));
        assert_int_equal(yard_times(self, 0, "forgot"), 0);
        assert_int_equal(yard_get(self, 0, "focus").as_entity, focus_after[i][1]);
    }
}

TEST(a_perceiver_that_notices_nothing_sleeps)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .fov = 90, .shares = true});
    yard_target(self, -3, 0);
    yard_look(self, 1);
    for (int frame = 0; frame < 100; frame++) {
        brm_world_info info = {.size = sizeof info};
        yard_step(self, LOOK / 6);
        assert_ok(brm_describe_world(self->world, &info));
        assert_int_equal(info.visited, 0);
    }
}

TEST(looks_are_spread_over_the_frames_of_a_period)
{
    yard *self = yard_open(counting_brain, NULL, (brm_jobs){0});
    while (self->perceiver_count < 128) {
        yard_add(self, origin, (brm_perceiver_def){.range = 10});
    }
    yard_target(self, 1, 0);
    for (uint32_t frame = 1; frame <= 16; frame++) {
        yard_step(self, LOOK / 8);
        assert_int_equal(self->sight_tests, 16 * frame);
    }
}

TEST(a_paused_perceiver_neither_sees_nor_forgets)
{
    yard *self = open_with((brm_perceiver_def){.range = 10, .memory = BRM_SECOND});
    assert_ok(brm_senses_touch(self->senses, self->agents[0], 7, origin));
    assert_ok(brm_pause(self->world, self->agents[0]));
    yard_target(self, 1, 0);
    yard_look(self, 10);
    assert_int_equal(brm_count_items(yard_get(self, 0, "contacts")), 1);
    assert_true(yard_get(self, 0, "awareness").as_float == 1);
}

TEST(why_says_what_kept_a_target_from_being_seen)
{
    yard *self =
        open_with((brm_perceiver_def){.range = 10, .fov = 90, .notice_time = 9 * BRM_SECOND});
    yard_record(self);
    yard_look(self, 1);
    assert_contains(yard_why(self, "Fight"), "sees_focus was false (there was nothing to see)");
    brm_target *player = yard_target(self, -3, 0);
    yard_target(self, 40, 0);
    self->wall_x = 8;
    static const struct {
        float x, concealment;
        const char *cause;
    } cases[] = {
        {-3, 0, "(did not see the player: outside the cone)"},
        {11, 0, "(did not see the player: out of range)"},
        {9, 0, "(did not see the player: no line of sight)"},
        {50, 0, "(did not see entity 2: out of range)"},
        {5, 0.9F, "(did not see the player: concealed)"},
        {5, 0, "(had not seen the player for long enough)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        player->position.x = cases[i].x;
        player->concealment = cases[i].concealment;
        yard_look(self, 25);
        assert_contains(yard_why(self, "Fight"), cases[i].cause);
    }
    yard_look(self, 25);
    assert_contains(yard_why(self, NULL), "because sees_focus was true.");
}

static brm_pose count_look(void *looks, brm_entity perceiver)
{
    ((uint8_t *)looks)[perceiver - 1]++;
    return (brm_pose){origin, {1, 0, 0}};
}

TEST(in_a_large_crowd_each_looks_once_a_period_and_the_frames_are_nearly_even)
{
    enum {
        CROWD = 9000
    };
    static uint8_t looks[CROWD];
    brm_program *program = yard_compile("tree main { idle }");
    brm_world *world;
    brm_senses *senses;
    brm_senses_def def = {.size = sizeof def, .context = looks, .pose = count_look};
    brm_agent_def guard = {.size = sizeof guard};
    assert_ok(brm_world_create(NULL, &world));
    assert_ok(brm_senses_create(world, &def, &senses));
    assert_ok(brm_load(world, program, NULL, &guard.tree));
    for (brm_entity entity = 1; entity <= CROWD; entity++) {
        brm_perceiver_def eyes = {.size = sizeof eyes, .entity = entity, .range = 1};
        brm_agent agent;
        assert_ok(brm_spawn(world, &guard, &agent));
        assert_ok(brm_senses_add(senses, agent, &eyes));
    }
    for (int frame = 1, before = 0; frame <= 8; frame++) {
        assert_ok(brm_step(world, frame * LOOK / 8));
        assert_ok(brm_senses_look(senses, NULL, 0));
        int sum = 0;
        for (int i = 0; i < CROWD; i++) {
            assert_true(looks[i] == 1 || (looks[i] == 0 && frame < 8));
            sum += looks[i];
        }
        assert_in_range(sum - before, CROWD / 8 * 7 / 8, CROWD / 8 * 9 / 8);
        before = sum;
    }
    brm_world_destroy(world);
    brm_senses_destroy(senses);
    brm_program_destroy(program);
}
