// The creature behaviours, with the paths as their body.
#include "town.h"

// Two rooms, with a doorway at the far end of the wall between them; and a sealed closet.
static const char house[] = "################\n"
                            "#......#.......#\n"
                            "#......#.......#\n"
                            "#......#.......#\n"
                            "#......#....####\n"
                            "#......#....#..#\n"
                            "#...........#..#\n"
                            "################\n";
enum {
    DOOR_X = 7,
    DOOR_Z = 6
};

static town *open_house(const char *brain)
{
    plan map = plan_of(house);
    town *self = town_open(def_of(&map), brain, (brm_jobs){0});
    self->home = middle_of(1, 1);
    self->work = middle_of(13, 1);
    return self;
}

TEST(move_to_goes_round_a_wall_and_ends_on_its_point)
{
    town *self = open_house("once tree main { move_to(vec3(8.5, 0, 1.5)) }");
    town_add(self, "main", middle_of(6, 1));
    assert_int_equal(town_finish(self, 0, 10), BRM_SUCCESS);
    assert_true(flat_distance(town_position(self, 0), middle_of(8, 1)) < 1e-4F);
    // Down the wall, through the doorway and up again, at 2 a second.
    assert_in_range(brm_now(self->world), 5600 * BRM_MILLISECOND, 5900 * BRM_MILLISECOND);
}

TEST(an_agent_sleeps_while_its_walker_is_on_the_way)
{
    town *self = open_house("once tree main { move_to(vec3(8.5, 0, 1.5)) }");
    town_add(self, "main", middle_of(6, 1));
    town_step(self, FRAME);
    for (int frame = 0; frame < 150; frame++) {
        brm_world_info info = {.size = sizeof info};
        town_step(self, FRAME);
        assert_ok(brm_describe_world(self->world, &info));
        assert_int_equal(info.visited, 0);
    }
}

TEST(reach_is_not_measured_through_a_wall)
{
    town *self = open_house("once tree main { move_to(vec3(8.5, 0, 1.5), distance: 3) }");
    town_add(self, "main", middle_of(6, 1));
    assert_int_equal(town_finish(self, 0, 10), BRM_SUCCESS);
    brm_vec3 end = town_position(self, 0);
    assert_true(end.x > 8);
    assert_float_equal(flat_distance(end, middle_of(8, 1)), 2.95, 0.05);
}

TEST(a_goal_with_no_way_to_it_fails_with_its_cause)
{
    town *self = open_house("once tree main { move_to(vec3(13.5, 0, 5.5), distance: 3) }");
    town_add(self, "main", middle_of(11, 5));
    assert_int_equal(town_finish(self, 0, 0.05F), BRM_FAILURE);
    assert_contains(town_why(self, "move_to"), "failed (no way leads to vec3(13.5, 0, 5.5))");
}

TEST(a_goal_off_the_mesh_fails_with_its_cause)
{
    town *self = open_house("once tree main { move_to(vec3(40, 0, 2)) }");
    town_add(self, "main", middle_of(1, 1));
    assert_int_equal(town_finish(self, 0, 0.05F), BRM_FAILURE);
    assert_contains(town_why(self, NULL),
                    "move_to failed (the goal at vec3(40, 0, 2) is off the mesh)");
}

TEST(a_door_that_shuts_on_the_only_way_fails_the_task)
{
    town *self = open_house("once tree main { do_action(\"work\") }");
    town_add(self, "main", middle_of(1, 1));
    assert_int_equal(town_finish(self, 0, 1), BRM_RUNNING);
    assert_ok(brm_paths_set_cells(self->paths, DOOR_X, DOOR_Z, 1, 1, true));
    assert_int_equal(town_finish(self, 0, 0.1F), BRM_FAILURE);
    assert_contains(town_why(self, "do_action"), "no way leads to vec3(13.5, 0, 1.5)");
    assert_int_equal(self->deeds[0], 0);
}

TEST(a_walker_takes_another_way_when_a_door_shuts)
{
    town *self = open_house("once tree main { do_action(\"work\") }");
    town_add(self, "main", middle_of(1, 6));
    assert_int_equal(town_finish(self, 0, 1), BRM_RUNNING);
    assert_ok(brm_paths_set_cells(self->paths, DOOR_X, 1, 1, 1, false));
    assert_ok(brm_paths_block(
        self->paths, 1, (brm_box){.center = middle_of(DOOR_X, DOOR_Z), .size = {0.1F, 2, 1}}));
    while (town_position(self, 0).x < DOOR_X + 0.5F) {
        assert_int_equal(town_finish(self, 0, 0.05F), BRM_RUNNING);
    }
    assert_true(town_position(self, 0).z < 2);
    assert_int_equal(town_finish(self, 0, 10), BRM_SUCCESS);
    assert_int_equal(self->deeds[0], 1);
    assert_true(flat_distance(town_position(self, 0), self->work) <= 1);
}

TEST(a_deed_at_a_wall_is_done_from_the_near_side)
{
    for (int x = 2; x <= 11; x += 9) {
        town *self = open_house("once tree main { do_action(\"build\") }");
        self->work = middle_of(DOOR_X, 2);
        town_add(self, "main", middle_of(x, 2));
        assert_int_equal(town_finish(self, 0, 3), BRM_SUCCESS);
        assert_true(flat_distance(town_position(self, 0), self->work) <= 1);
        assert_int_equal(town_position(self, 0).x < DOOR_X, x < DOOR_X);
    }
}

TEST(a_walker_that_is_walled_in_is_put_beside_the_wall)
{
    town *self = open_house("tree main { idle }");
    town_add(self, "main", (brm_vec3){3.3F, 0, 3.5F});
    assert_ok(brm_paths_set_cells(self->paths, 3, 3, 1, 1, true));
    assert_float_equal(town_position(self, 0).x, 3 - 1.0 / 3, 0.01);
    assert_float_equal(town_position(self, 0).z, 3.5, 0.01);
}

TEST(a_chase_catches_a_quarry_that_is_only_a_little_slower)
{
    town *self = open_house("once tree hunter { chase_and_attack(quarry, attacks: 2, reach: 1) }\n"
                            "var quarry: entity\n"
                            "tree prey { patrol(\"round\") }");
    town_add(self, "hunter", middle_of(6, 1));
    town_add(self, "prey", middle_of(1, 1));
    town_set(self, 0, "quarry", brm_entity_value(2));
    assert_ok(brm_paths_set_speeds(self->paths, self->folk[0], 2.6F, 2.6F));
    while (self->deeds[0] == 0) {
        assert_true(brm_now(self->world) < 9 * BRM_SECOND);
        town_step(self, FRAME);
    }
    assert_true(flat_distance(town_position(self, 0), town_position(self, 1)) < 1.1F);
    assert_int_equal(town_finish(self, 0, 20), BRM_SUCCESS);
}

TEST(run_away_leaves_by_the_door)
{
    town *self = open_house("tree wolf { idle }\n"
                            "once tree deer { run_away(\"wolf\", see: 6, safe: 10) }");
    town_add(self, "wolf", middle_of(1, 2));
    town_add(self, "deer", middle_of(5, 2));
    assert_int_equal(town_finish(self, 1, 6), BRM_SUCCESS);
    assert_true(flat_distance(town_position(self, 0), town_position(self, 1)) >= 10);
}

TEST(run_away_fails_in_the_far_corner_of_a_shut_room)
{
    town *self = open_house("tree wolf { idle }\n"
                            "once tree deer { run_away(\"wolf\", see: 6, safe: 10) }");
    assert_ok(brm_paths_set_cells(self->paths, DOOR_X, DOOR_Z, 1, 1, true));
    town_add(self, "wolf", middle_of(1, 1));
    town_add(self, "deer", middle_of(3, 3));
    assert_int_equal(town_finish(self, 1, 6), BRM_FAILURE);
    assert_true(flat_distance(town_position(self, 1), middle_of(6, 6)) < 0.5F);
}

TEST(follow_backs_off_and_closes_up)
{
    town *self = open_house("tree still { idle }\n"
                            "var leader: entity\n"
                            "once tree dog { follow(leader, min: 2, distance: 3, max: 4) }");
    town_add(self, "still", middle_of(2, 2));
    town_add(self, "dog", middle_of(1, 2));
    town_add(self, "dog", middle_of(13, 1));
    for (uint32_t dog = 1; dog <= 2; dog++) {
        town_set(self, dog, "leader", brm_entity_value(1));
    }
    for (uint32_t dog = 1; dog <= 2; dog++) { // the first is done long before the second
        assert_int_equal(town_finish(self, dog, 10), BRM_SUCCESS);
        assert_float_equal(flat_distance(town_position(self, 0), town_position(self, dog)), 3, 1);
    }
}

TEST(wander_comes_back_through_the_door_and_then_moves_about)
{
    town *self = open_house("tree main { wander(radius: 5, pause: 200ms) }");
    town_add(self, "main", middle_of(9, 1));
    town_finish(self, 0, 10);
    float walked = 0;
    for (int frame = 0; frame < 600; frame++) {
        brm_vec3 before = town_position(self, 0);
        town_step(self, FRAME);
        walked += flat_distance(before, town_position(self, 0));
        assert_true(flat_distance(town_position(self, 0), self->home) <= 5);
    }
    assert_true(walked > 10);
}

// The share of its walks that are shorter than a unit, over ten minutes.
static float share_of_hops(const char *level, brm_vec3 home)
{
    plan map = plan_of(level);
    town *self = town_open(def_of(&map), "tree main { wander }", (brm_jobs){0});
    self->home = home;
    town_add(self, "main", home);
    int walks = 0;
    int hops = 0;
    float walked = 0;
    for (int frame = 0; frame < 6000; frame++) {
        brm_vec3 before = town_position(self, 0);
        town_step(self, BRM_SECOND / 10);
        float moved = flat_distance(before, town_position(self, 0));
        if (moved < 1e-4F && walked > 0) {
            walks++;
            hops += walked < 1;
        }
        walked = moved < 1e-4F ? 0 : walked + moved;
    }

    assert_true(walks > 50);
    return (float)hops / (float)walks;
}

TEST(wander_does_not_dither_against_walls)
{
    assert_true(share_of_hops(house, middle_of(3, 3)) < 0.05F);
    assert_true(share_of_hops("....\n....\n....\n", middle_of(1, 1)) < 0.05F);
    // A corridor that leaves the walker a third of a unit from side to side.
    assert_true(share_of_hops("................\n", middle_of(8, 0)) < 0.3F);
}

TEST(go_home_arrives_at_any_length_of_frame)
{
    static const brm_time frames[] = {BRM_MILLISECOND, FRAME, BRM_SECOND, 30 * BRM_SECOND};
    for (size_t i = 0; i < COUNT(frames); i++) {
        town *self = open_house("once tree main { go_home }");
        town_add(self, "main", middle_of(14, 1));
        for (brm_time left = 9 * BRM_SECOND + 2 * frames[i]; left > 0; left -= frames[i]) {
            town_step(self, frames[i]);
        }
        assert_int_equal(self->deeds[0], 1);
        assert_true(flat_distance(town_position(self, 0), self->home) <= 0.5F);
    }
}

TEST(a_pause_holds_the_walker_and_a_teleport_does_not_lose_it)
{
    town *self = open_house("once tree main { move_to(vec3(13.5, 0, 1.5)) }");
    brm_agent agent = town_add(self, "main", middle_of(1, 1));
    town_finish(self, 0, 1);
    assert_ok(brm_pause(self->world, agent));
    brm_vec3 held = town_position(self, 0);
    town_finish(self, 0, 1);
    assert_true(flat_distance(held, town_position(self, 0)) == 0);
    assert_ok(brm_resume(self->world, agent));
    town_finish(self, 0, 1);
    assert_ok(brm_paths_place(self->paths, agent, middle_of(10, 1)));
    assert_int_equal(town_finish(self, 0, 1.7F), BRM_SUCCESS);
}

TEST(move_to_follows_a_changed_argument_at_once)
{
    town *self =
        open_house("var goal = vec3(6.5, 0, 1.5)\nonce tree main { move_to(follow(goal)) }");
    town_add(self, "main", middle_of(3, 1));
    town_finish(self, 0, 0.5F);
    town_set(self, 0, "goal", brm_vector(middle_of(1, 1)));
    assert_int_equal(town_finish(self, 0, 1.7F), BRM_SUCCESS);
    assert_true(flat_distance(town_position(self, 0), middle_of(1, 1)) < 1e-4F);
}

TEST(best_picks_by_the_length_of_the_walk)
{
    town *self =
        open_house("var others: list<entity, 4>\nvar chosen: entity\ntree still { idle }\n"
                   "once tree main {\n"
                   "  best(it in others, score: -path_length(it), where: can_reach(it)) {\n"
                   "    set chosen = it\n"
                   "  }\n"
                   "}");
    town_add(self, "main", middle_of(6, 1));
    town_add(self, "still", middle_of(8, 1));
    town_add(self, "still", middle_of(1, 6));
    town_add(self, "still", middle_of(13, 5));
    town_set(self, 0, "others", brm_list_of(BRM_ENTITY, (brm_entity[]){2, 3, 4, 77}, 4));
    assert_int_equal(town_finish(self, 0, 0.05F), BRM_SUCCESS);
    assert_int_equal(town_get(self, 0, "chosen").as_entity, 3);
}

TEST(a_condition_gives_its_cause)
{
    town *self = open_house("tree main { priority {\n"
                            "  while(can_reach_point(vec3(13.5, 0, 5.5))) \"Rob\" { idle }\n"
                            "  idle\n"
                            "} }");
    town_add(self, "main", middle_of(1, 1));
    town_finish(self, 0, 20);
    assert_contains(town_why(self, "Rob"), "was false (no way leads to vec3(13.5, 0, 5.5))");
}

TEST(random_spots_keep_to_their_room_and_radius)
{
    town *self = open_house("var it: vec3\ntree main { random_spot(vec3(6.5, 0, 1.5), 3, it) }");
    town_add(self, "main", middle_of(13, 1));
    float furthest = 0;
    for (int i = 0; i < 200; i++) {
        town_step(self, FRAME);
        brm_vec3 spot = town_get(self, 0, "it").as_vec3;
        furthest = fmaxf(furthest, flat_distance(spot, middle_of(6, 1)));
        assert_true(spot.x > 1.3F && spot.x < 6.7F && spot.z > 1.3F);
    }
    assert_float_equal(furthest, 2.9, 0.1);
}

TEST(an_agent_with_no_walker_is_told_so)
{
    town *self = open_house("once tree main { move_to(vec3(13.5, 0, 1.5)) }");
    brm_agent agent = town_add(self, "main", middle_of(1, 1));
    town_finish(self, 0, 1);
    assert_ok(brm_paths_remove(self->paths, agent));
    assert_int_equal(town_finish(self, 0, 0.05F), BRM_FAILURE);
    assert_contains(town_why(self, "move_to"), "it has no walker");
}
