#include <string.h>

#include "party.h"
#include "support/tally.h"

TEST(only_the_nearest_player_thinks_and_all_see_it)
{
    network *net = open_party();
    run_until_blow(net, 0, 3);
    network_run(net, 100 * BRM_MILLISECOND);
    settle(net);
    for (int i = 0; i < 3; i++) {
        const pig *seen = &MACHINE(net, i)->pigs[1];
        assert_int_equal(owner_on(net, i, 1), 1);
        assert_int_equal(seen->walks_started, i == 1 ? 4 : 0);
        assert_int_equal(seen->chops, 3);
        assert_int_equal(seen->acts, 3);
        assert_int_equal(seen->walking, 1);
        assert_int_equal(seen->calm + seen->cross, 1);
        assert_true(brm_net_find(MACHINE(net, i)->session, 1)->placement.position.z ==
                    MACHINE(net, 1)->pigs[1].position.z);
    }
}

TEST(a_pig_three_chops_in_goes_on_with_the_fourth)
{
    network *net = open_party();
    run_until_blow(net, 0, 3);
    assert_int_equal(brm_net_hand_over(MACHINE(net, 0)->session, 1, 2), BRM_OK);
    run_until_blow(net, 0, 4);
    assert_int_equal(owner_on(net, 0, 1), 2);
    assert_int_equal(MACHINE(net, 0)->pigs[1].blows, 4);
    assert_int_equal(MACHINE(net, 2)->pigs[1].walks_resumed, 1);
    run_until_blow(net, 0, 6);
    const pig *before = &MACHINE(net, 1)->pigs[1];
    const pig *after = &MACHINE(net, 2)->pigs[1];
    settle(net);
    assert_int_equal(before->walks_started + after->walks_started, 6 + after->walking);
    assert_true(after->position.z >= 6 * STEPS_PER_WALK * 0.125F);
    assert_int_equal(machine_info(MACHINE(net, 1)).owned, 1);
}

TEST(a_death_and_a_leaving_each_hand_over_to_the_nearest)
{
    network *net = open_party();
    run_until_blow(net, 0, 2);
    brm_net_set_living(MACHINE(net, 1)->session, false);
    run_until_blow(net, 0, 4);
    assert_int_equal(owner_on(net, 1, 1), 2);
    assert_int_equal(owner_on(net, 0, FIRST_PLAYER + 1), 1);
    brm_net_leave(MACHINE(net, 2)->session);
    run_until_blow(net, 0, 8);
    assert_int_equal(owner_on(net, 1, 1), 0);
    assert_int_equal(MACHINE(net, 0)->pigs[1].blows, 8);
    assert_int_equal(machine_info(MACHINE(net, 2)).state, BRM_NET_LEFT);
    assert_false(MACHINE(net, 1)->pigs[FIRST_PLAYER + 2].exists);
}

TEST(after_a_crash_the_brain_resumes_from_its_checkpoint)
{
    network *net = open_party();
    run_until_blow(net, 0, 3);
    network_crash(net, 1);
    network_run(net, 1200 * BRM_MILLISECOND);
    assert_int_equal(owner_on(net, 2, 1), 2);
    run_until_blow(net, 0, 5);
    assert_int_equal(MACHINE(net, 0)->pigs[1].blows, 5);
    assert_int_equal(machine_info(MACHINE(net, 2)).minds_lost, 0);
}

TEST(with_no_candidate_a_creature_is_destroyed_everywhere)
{
    network *net = open_party();
    for (int i = 0; i < 3; i++) {
        brm_net_set_living(MACHINE(net, i)->session, false);
    }
    network_run(net, BRM_SECOND);
    for (int i = 0; i < 3; i++) {
        const pig *seen = &MACHINE(net, i)->pigs[1];
        assert_int_equal(seen->exists + seen->walking + seen->calm + seen->cross, 0);
        assert_int_equal(brm_next_agent(MACHINE(net, i)->world, (brm_agent){0}).generation, 0);
    }
    assert_int_equal(spawn_pig(MACHINE(net, 0), 2, 0), BRM_ERROR_NOT_FOUND);
}

static brm_peer choose_last(void *context, brm_entity creature, const brm_candidate *candidates,
                            uint32_t count)
{
    (void)context;
    (void)creature;
    return candidates[count - 1].peer;
}

TEST(the_game_can_choose_the_owner)
{
    network *net = open_network();
    network_add(net, 0, &(brm_net_def){.choose = choose_last});
    gather(net);
    assert_int_equal(owner_on(net, 1, 1), 2);
}

TEST(a_late_joiner_gets_the_present_state)
{
    network *net = open_party();
    run_until_blow(net, 0, 3);
    assert_int_equal(brm_net_show(MACHINE(net, 1)->session, 1, "muddy", 6), BRM_OK);
    network_run(net, 100 * BRM_MILLISECOND);
    settle(net);
    machine *late = network_add(net, 3, NULL);
    network_run(net, BRM_SECOND);
    const brm_replica *known = brm_net_find(late->session, 1);
    assert_non_null(known);
    assert_int_equal(machine_info(late).peers, 4);
    assert_int_equal(late->pigs[1].chops, 3);
    assert_int_equal(late->pigs[1].walking, 1);
    assert_int_equal(late->pigs[1].cross, MACHINE(net, 0)->pigs[1].cross);
    assert_int_equal(late->pigs[1].blows, 0);
    assert_string_equal(known->look, "muddy");
    assert_true(known->placement.position.z == MACHINE(net, 1)->pigs[1].position.z);
}

TEST(a_running_agent_can_be_spawned)
{
    network *net = open_party();
    machine *host = MACHINE(net, 0);
    brm_creature_def def = {.size = sizeof def, .creature = 2, .placement = {{200, 0, 0}, 0}};
    brm_agent_def agent = {.size = sizeof agent, .tree = host->tree, .user = &host->pigs[2]};
    assert_int_equal(brm_spawn(host->world, &agent, &def.agent), BRM_OK);
    brm_set(host->world, def.agent, brm_find_var(host->world, "chops"), brm_int(40));
    assert_int_equal(brm_net_spawn(host->session, &def), BRM_OK);
    assert_false(brm_is_alive(host->world, def.agent));
    network_run(net, 250 * BRM_MILLISECOND);
    assert_int_equal(MACHINE(net, 1)->pigs[2].chops, 40);
}

TEST(the_host_or_the_owner_can_remove_a_creature)
{
    network *net = open_party();
    assert_int_equal(brm_net_remove(MACHINE(net, 2)->session, 1), BRM_ERROR_STALE);
    assert_int_equal(brm_net_tell(MACHINE(net, 2)->session, 1, "", 1), BRM_ERROR_STALE);
    assert_int_equal(brm_net_remove(MACHINE(net, 1)->session, 1), BRM_OK);
    assert_int_equal(brm_net_remove(MACHINE(net, 0)->session, FIRST_PLAYER + 2), BRM_OK);
    network_run(net, BRM_SECOND);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(machine_info(MACHINE(net, i)).creatures, 2);
    }
}

TEST(another_constant_or_other_settings_are_named)
{
    network *net = open_network();
    char edited[1024];
    memcpy(edited, pig_brain, strlen(pig_brain) + 1);
    *strstr(edited, "1; var wounds") = '2';
    brm_program *other = compile_brain(edited);
    brm_net_def map = {.settings = "map 1", .settings_length = 6};
    network_add(net, 0, &map);
    machine *stranger = network_add_with(net, 1, other, map);
    machine *lost = network_add(net, 2, NULL);
    network_run(net, BRM_SECOND);
    assert_string_equal(machine_info(stranger).summary, "the host runs another brain");
    assert_int_equal(machine_info(lost).state, BRM_NET_OTHER_SETTINGS);
    assert_string_equal(machine_info(lost).settings, "map 1");
    assert_int_equal(machine_info(MACHINE(net, 0)).peers, 1);
    machine_close(stranger);
    brm_program_destroy(other);
}

static void send_nothing(void *context, uint64_t address, const void *bytes, size_t length)
{
    (void)address, (void)bytes, (void)length;
    ++*(int *)context;
}

TEST(a_transport_must_be_vouched_for)
{
    network *net = open_network();
    int sends = 0;
    for (int is_host = 0; is_host < 2; is_host++) {
        machine *game = MACHINE(net, is_host);
        brm_net_def def = {.is_host = is_host, .send = send_nothing, .send_context = &sends};
        assert_int_equal(machine_open(game, net->program, def), BRM_OK);
        brm_net_receive(game->session, 0, 1, "\1\0\0\0\0\0BRMN\1", 11);
        assert_int_equal(brm_net_update(game->session, 0), BRM_ERROR_ARGUMENT);
        assert_int_equal(machine_info(game).state, BRM_NET_INSECURE);
        assert_non_null(strstr(machine_info(game).summary, "brm_net_trust_transport"));
    }
    assert_int_equal(sends, 0);
}

TEST(any_allocation_may_fail)
{
    for (int number = 0; number < 2; number++) {
        for (size_t failing = 1;; failing++) {
            tally memory = {.failing_call = failing};
            network *net = network_open(1);
            for (int i = 0; i < 2; i++) {
                brm_net_def def = {.allocator = tally_allocator(&memory)};
                network_add(net, i, i == number ? &def : NULL);
            }
            network_run(net, 300 * BRM_MILLISECOND);
            spawn_player(MACHINE(net, 0), 1, 0);
            spawn_pig(MACHINE(net, 0), 1, 0);
            network_run(net, 600 * BRM_MILLISECOND);
            brm_net_hand_over(MACHINE(net, 0)->session, 1, 0);
            network_run(net, 600 * BRM_MILLISECOND);
            wound(MACHINE(net, 1), 0, 1, 1);
            brm_net_set_prop(MACHINE(net, 1)->session, 0, &(brm_prop){1, "trap", 5});
            brm_net_leave(MACHINE(net, 0)->session);
            network_run(net, BRM_SECOND);
            brm_peer owner = owner_on(net, 1, 1);
            bool has_failed = memory.calls >= failing;
            network_close(net);
            assert_int_equal(memory.live_bytes, 0);
            if (!has_failed) {
                assert_int_equal(owner, 1);
                break;
            }
        }
    }
}
