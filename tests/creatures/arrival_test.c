// Getting there, however fast the creature and however seldom it thinks.
#include <math.h>

#include "mock_body.h"

static const pace even_paces[] = {
    {1.5F, 6, .frame = 1.0 / 60},       {6, 6, .frame = 0.1},
    {20, 20, .frame = 1.0 / 30},        {3, 8, .frame = 0.5},
    {100, 100, .frame = 0.05},          {1.5F, 6, 1.0 / 60, .interval = 1},
    {6, 6, 1.0 / 60, .interval = 0.25}, {6, 12, 0.05, .interval = 2},
    {6, 6, 1.0 / 30, .crowd = 9},
};

static const pace uneven_paces[] = {
    {6, 6, 0.1, .jitter = 0.9},    {20, 20, 0.05, .jitter = 0.5},
    {3, 8, 0.5, .jitter = 0.9},    {6, 6, 0.05, 0.9, .interval = 1},
    {6, 6, 0.1, .interval = 0.25}, {6, 6, 1.0 / 30, 0.9, .crowd = 9},
};

// Each has its goal at `prop_1`, which is also home.
static const struct journey {
    const char *task;
    float reach;
} journeys[] = {
    {"move_to(vec3(0, 0, 0))", 0.25F},
    {"move_to(vec3(0, 0, 0), distance: 2, run: true)", 2},
    {"go_home", 0.5F},
    {"run_away(\"lever\", see: 50, safe: 60, home: true)", 0.5F},
    {"do_action(\"lever\")", 1},
    {"approach(prop_1)", 1},
    {"leash(radius: 0.6, back_to: 0.5)", 0.5F},
    {"chase_and_attack(prop_1, attacks: 1)", 1.5F},
    {"follow(prop_1, min: 0, distance: 0.5, max: 0.6)", 0.5F},
};

enum {
    STARTS = 12
};

static float stride_of(pace how)
{
    double frames = how.frame * (1 + how.jitter) * (how.crowd + 1);
    return how.run_speed * (float)fmax(frames, how.interval + (how.jitter > 0 ? frames : 0));
}

static void set_out(pace how, bool can_halt, int start)
{
    set_up();
    if (can_halt) {
        add_move_until();
    }
    game.pace = how;
    game.luck.state = (uint64_t)start;
    float distance = 0.7F + (float)start * 1.37F;
    game.position = at(distance * cosf((float)start), distance * sinf((float)start));
    put(1, "lever", at(0, 0));
    set_home(HOME, at(0, 0));
}

// It may end `slack` strides out of reach, and take `extra` strides more than the straight way.
static void assert_arrivals(pace how, bool can_halt, float slack, float extra)
{
    for (size_t i = 0; i < COUNT(journeys); i++) {
        for (int start = 0; start < STARTS; start++) {
            set_out(how, can_halt, start);
            float stride = stride_of(how);
            double time = distance_from(at(0, 0)) / how.walk_speed + extra * stride / how.run_speed;
            think(journeys[i].task);
            // A chase ends a second after its blow.
            brm_status status = finish_within(time + 1);
            float distance = distance_from(at(0, 0));
            if (status != BRM_SUCCESS || distance > journeys[i].reach + slack * stride + 1e-4F) {
                fail_msg("%s from start %d, in strides of %g, is %g away with status %d",
                         journeys[i].task, start, stride, distance, status);
            }
            assert_true(game.speed == 0);
        }
    }
}

TEST(at_an_even_pace_every_task_ends_within_reach)
{
    for (size_t i = 0; i < COUNT(even_paces); i++) {
        assert_arrivals(even_paces[i], false, 0, 6);
    }
}

TEST(at_an_uneven_pace_every_task_ends_within_half_a_stride)
{
    for (size_t i = 0; i < COUNT(uneven_paces); i++) {
        assert_arrivals(uneven_paces[i], false, 0.5F, 24);
    }
}

TEST(a_body_that_halts_by_itself_ends_within_reach_at_any_pace)
{
    for (size_t i = 0; i < COUNT(even_paces); i++) {
        assert_arrivals(even_paces[i], true, 0, 3);
    }
    for (size_t i = 0; i < COUNT(uneven_paces); i++) {
        assert_arrivals(uneven_paces[i], true, 0, 3);
    }
}

static void at_each_even_pace(void (*check)(void))
{
    for (size_t i = 0; i < COUNT(even_paces); i++) {
        for (int start = 0; start < STARTS; start++) {
            set_out(even_paces[i], start % 3 == 0, start);
            check();
        }
    }
}

static void check_patrol(void)
{
    static const brm_vec3 route[] = {{0, 0, 0}, {7.3F, 0, 1}, {5, 0, 4.4F}};
    game.route = route;
    game.route_length = COUNT(route);
    think("patrol(\"beat\", pause: 1s)");
    size_t last = COUNT(route);
    for (int arrivals = 0; arrivals < 7;) {
        int stops = game.stops;
        step();
        assert_true(game.now < 90);
        for (size_t i = 0; game.stops > stops && i < COUNT(route); i++) {
            if (i != last && distance_from(route[i]) <= 0.5F) {
                assert_true(arrivals++ == 0 || i == (last + 1) % COUNT(route));
                last = i;
            }
        }
    }
}

TEST(a_patrol_stops_at_each_point_in_turn)
{
    at_each_even_pace(check_patrol);
}

static void check_follower(void)
{
    think("loop { force_success { follow(prop_1, min: 2, distance: 2.5, max: 3) } }");
    run_for(20);
    int moves = game.moves;
    run_for(5);
    assert_int_equal(game.moves, moves);
    assert_near(distance_from(at(0, 0)), 2.5, 0.5);
}

TEST(a_follower_comes_to_rest_between_min_and_max)
{
    at_each_even_pace(check_follower);
}

static void check_hunter(void)
{
    game.props[1].velocity = at(0.3F * game.pace.run_speed, 0.4F * game.pace.run_speed);
    think("chase_and_attack(prop_1, attacks: 3)");
    assert_int_equal(finish_within(60), BRM_SUCCESS);
    assert_near(game.deed.reach, 1.5, 0);
}

TEST(a_chase_catches_a_slower_quarry)
{
    at_each_even_pace(check_hunter);
}

static void check_wanderer(void)
{
    game.position.x += 20;
    think("wander(radius: 15)");
    while (distance_from(at(0, 0)) > 11.25F) {
        step();
        assert_true(game.now < 30);
    }
    run_for(10);
    int walking = 0;
    for (double end = game.now + 60; game.now < end;) {
        step();
        walking += game.speed > 0;
        assert_true(distance_from(at(0, 0)) <= 15);
    }
    assert_true(walking > 0);
}

TEST(a_slowed_wanderer_comes_back_and_keeps_within_its_radius)
{
    for (int start = 0; start < STARTS; start++) {
        set_out((pace){6, 6, 0.02, .interval = 1}, start % 2, start);
        check_wanderer();
    }
}

static void check_way_round(void)
{
    game.position.x -= 25;
    game.wall_x = -4;
    game.wall_reach = 5;
    think("go_home");
    assert_int_equal(finish_within(90), BRM_SUCCESS);
    assert_true(distance_from(at(0, 0)) <= 0.5F);
}

TEST(long_strides_go_round_a_wall_and_not_through_it)
{
    for (int start = 0; start < 2 * STARTS; start++) {
        set_out((pace){start < STARTS ? 1.5F : 6, 6, 0.02, .interval = 1}, start % 2,
                start % STARTS);
        check_way_round();
    }
}

TEST(a_body_with_momentum_does_not_circle_its_goal)
{
    for (int start = 0; start < STARTS; start++) {
        set_out((pace){20, 20, 1.0 / 60, .interval = 0.1}, false, start);
        game.lag = 0.92F;
        think("move_to(vec3(0, 0, 0))");
        assert_int_equal(finish_within(10), BRM_SUCCESS);
        assert_true(distance_from(at(0, 0)) <= 1.25F);
    }
}

TEST(a_creature_that_is_held_short_of_its_goal_does_not_arrive)
{
    set_out((pace){6, 6, 0.1, .interval = 1}, false, 5);
    think("move_to(vec3(0, 0, 0))");
    while (game.now < 100) {
        step();
        game.position.x = fmaxf(game.position.x, 0.5F);
    }
    assert_true(game.status == BRM_RUNNING);
}

TEST(being_thrown_over_the_goal_is_not_arriving)
{
    set_up();
    think("move_to(vec3(10, 0, 0))");
    run_for(1);
    game.position = at(20, 0);
    assert_int_equal(finish_within(10), BRM_SUCCESS);
    assert_true(distance_from(at(10, 0)) <= 0.25F);
}
