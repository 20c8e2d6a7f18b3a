// Hosts that go, stall and are cut off, and machines that come back.
#include <string.h>

#include "party.h"

static brm_peer host_on(network *net, int number)
{
    return machine_info(MACHINE(net, number)).host;
}

static void set_prop(network *net, int number, uint64_t id, const char *text)
{
    brm_prop prop = {id, text, strlen(text) + 1};
    assert_int_equal(brm_net_set_prop(MACHINE(net, number)->session, 0, &prop), BRM_OK);
}

static const char *prop_on(network *net, int number, uint64_t id)
{
    const brm_prop *prop = brm_net_find_prop(MACHINE(net, number)->session, id);
    return prop != NULL ? prop->bytes : "none";
}

// Pig 1 is the host's.
static network *open_hosts_party(void)
{
    network *net = open_party();
    assert_int_equal(brm_net_hand_over(MACHINE(net, 0)->session, 1, 0), BRM_OK);
    run_until_blow(net, 2, 3);
    assert_int_equal(owner_on(net, 2, 1), 0);
    return net;
}

static void assert_all_together(network *net, brm_peer host)
{
    for (int i = 0; i < 3; i++) {
        brm_net_info info = machine_info(MACHINE(net, i));
        assert_string_equal(info.summary, "in the session");
        assert_int_equal(info.self, i);
        assert_int_equal(info.host, host);
        assert_int_equal(info.peers, 3);
    }
}

typedef enum parting {
    LEAVES,
    SAYS_GOODBYE,
    CRASHES,
} parting;

TEST(the_session_outlives_its_host_however_it_goes)
{
    static const brm_time limits[] = {BRM_SECOND, BRM_SECOND, 2 * BRM_SECOND};
    for (parting way = LEAVES; way <= CRASHES; way++) {
        network *net = open_hosts_party();
        uint64_t epoch = brm_net_find(MACHINE(net, 2)->session, 1)->epoch;
        net->endpoints[0].is_cut_off = way == CRASHES;
        if (way == LEAVES) {
            brm_net_leave(MACHINE(net, 0)->session);
        } else {
            machine_close(MACHINE(net, 0));
        }
        network_run(net, limits[way]);
        assert_int_equal(host_on(net, 2), 1);
        assert_int_equal(owner_on(net, 2, 1), 1);
        assert_true(brm_net_find(MACHINE(net, 2)->session, 1)->epoch > epoch);
        assert_true(way != LEAVES || machine_info(MACHINE(net, 0)).state == BRM_NET_LEFT);
        run_until_blow(net, 2, 9);
        assert_int_equal(MACHINE(net, 2)->pigs[1].blows, 9);
        // One that crashed may only be loading a level, so its player waits.
        assert_int_equal(MACHINE(net, 2)->pigs[FIRST_PLAYER].exists, way == CRASHES);
        network_run(net, 30 * BRM_SECOND);
        assert_false(MACHINE(net, 2)->pigs[FIRST_PLAYER].exists);
        assert_int_equal(machine_info(MACHINE(net, 1)).minds_lost, 0);
        assert_int_equal(machine_info(MACHINE(net, 2)).resets, 0);
    }
}

TEST(the_last_machine_goes_on_alone_and_takes_newcomers)
{
    network *net = open_hosts_party();
    set_prop(net, 1, 7, "trap");
    network_run(net, 200 * BRM_MILLISECOND);
    network_crash(net, 0);
    network_crash(net, 1);
    network_run(net, 3 * BRM_SECOND);
    assert_string_equal(machine_info(MACHINE(net, 2)).summary, "looking for the host");
    network_run(net, 3 * BRM_SECOND);
    assert_int_equal(owner_on(net, 2, 1), 2);
    assert_int_equal(spawn_pig(MACHINE(net, 2), 2, 0), BRM_OK);
    net->joins = 2;
    machine *late = network_add(net, 3, NULL);
    network_run(net, BRM_SECOND);
    assert_int_equal(machine_info(late).self, 3);
    assert_int_equal(owner_on(net, 3, 2), 2);
    assert_string_equal(prop_on(net, 3, 7), "trap");
}

TEST(a_newcomer_that_asks_a_guest_is_sent_on_to_the_host)
{
    network *net = open_party();
    net->joins = 2;
    machine *late = network_add(net, 3, NULL);
    network_run(net, BRM_SECOND);
    assert_int_equal(machine_info(late).peers, 4);
    assert_int_equal(host_on(net, 3), 0);
    network_crash(net, 0);
    network_run(net, 3 * BRM_SECOND);
    assert_int_equal(host_on(net, 3), 1);
}

TEST(what_one_survivor_saw_they_all_see)
{
    for (int behind = 1; behind <= 2; behind++) {
        network *net = open_hosts_party();
        net->endpoints[behind].is_cut_off = true;
        run_until_blow(net, 3 - behind, 5);
        network_crash(net, 0);
        net->endpoints[behind].is_cut_off = false;
        run_until_blow(net, behind, 8);
        assert_int_equal(host_on(net, behind), 3 - behind);
        assert_int_equal(MACHINE(net, behind)->pigs[1].blows, 8);
    }
}

TEST(the_host_can_end_the_session_for_all)
{
    network *net = open_party();
    net->loss = 30;
    assert_int_equal(brm_net_disband(MACHINE(net, 1)->session), BRM_ERROR_ARGUMENT);
    assert_int_equal(brm_net_disband(MACHINE(net, 0)->session), BRM_OK);
    network_run(net, 2 * BRM_SECOND);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(machine_info(MACHINE(net, i)).state,
                         i == 0 ? BRM_NET_LEFT : BRM_NET_HOST_GONE);
        assert_false(MACHINE(net, i)->pigs[1].exists);
    }
}

static int partings;

static void count_partings(machine *self, brm_peer peer, bool is_present)
{
    (void)self, (void)peer;
    partings += !is_present;
}

TEST(any_machines_may_stall_for_twenty_seconds)
{
    for (unsigned stalled = 1; stalled < 8; stalled++) {
        network *net = open_hosts_party();
        partings = 0;
        for (int i = 0; i < 3; i++) {
            net->endpoints[i].is_stalled = stalled >> i & 1;
            MACHINE(net, i)->on_presence = count_partings;
        }
        network_run(net, 20 * BRM_SECOND);
        // The level is loaded, and the game fills it before its next update.
        assert_int_equal(spawn_pig(MACHINE(net, 0), 2, 0), BRM_OK);
        for (int i = 0; i < 3; i++) {
            net->endpoints[i].is_stalled = false;
        }
        network_run(net, 5 * BRM_SECOND);
        settle(net);
        assert_all_together(net, 0);
        assert_int_equal(partings, 0);
        for (int i = 0; i < 3; i++) {
            const pig *seen = &MACHINE(net, i)->pigs[1];
            assert_true(MACHINE(net, i)->pigs[2].exists && seen->blows > 10);
            assert_int_equal(seen->blows, seen->last_blow);
            assert_int_equal(seen->blows, MACHINE(net, 0)->pigs[1].blows);
            assert_int_equal(machine_info(MACHINE(net, i)).creatures, 5);
        }
    }
}

// Reading what came in the stall takes time, and its answers go out before its next update.
TEST(a_host_that_wakes_does_not_unseat_the_one_that_replaced_it)
{
    network *net = open_hosts_party();
    net->endpoints[0].is_stalled = true;
    network_run(net, 8 * BRM_SECOND);
    for (size_t i = 0, count = net->flight_count; i < count; i++) {
        flight packet = net->flights[i];
        if (packet.to == 0) {
            network_inject(net, packet.from, 0, packet.bytes, packet.length);
        }
    }
    for (int frame = 0; frame < 10; frame++) {
        network_run(net, net->frame);
        assert_int_equal(host_on(net, 1), 1);
        assert_int_equal(host_on(net, 2), 1);
    }
}

TEST(commands_that_a_stalling_host_never_sent_are_carried_out)
{
    network *net = open_party();
    assert_int_equal(spawn_pig(MACHINE(net, 0), 2, 0), BRM_OK);
    net->endpoints[0].is_cut_off = true;
    network_run(net, net->frame);
    net->endpoints[0].is_cut_off = false;
    net->endpoints[0].is_stalled = true;
    network_run(net, 8 * BRM_SECOND);
    assert_false(MACHINE(net, 1)->pigs[2].exists);
    net->endpoints[0].is_stalled = false;
    network_run(net, 5 * BRM_SECOND);
    assert_all_together(net, 0);
    assert_true(MACHINE(net, 0)->pigs[2].exists && MACHINE(net, 1)->pigs[2].exists);
}

TEST(a_creature_waits_for_its_only_candidate)
{
    network *net = open_party();
    brm_net_set_living(MACHINE(net, 0)->session, false);
    brm_net_set_living(MACHINE(net, 2)->session, false);
    run_until_blow(net, 0, 2);
    net->endpoints[1].is_stalled = true;
    network_run(net, 20 * BRM_SECOND);
    net->endpoints[1].is_stalled = false;
    run_until_blow(net, 0, 6);
    assert_int_equal(MACHINE(net, 0)->pigs[1].blows, 6);
}

TEST(a_join_outlasts_a_level_load_but_not_the_timeout)
{
    network *net = open_network();
    network_add(net, 0, NULL);
    net->endpoints[0].is_stalled = true;
    machine *patient = network_add(net, 1, NULL);
    machine *hasty = network_add(net, 2, &(brm_net_def){.timeout = 5 * BRM_SECOND});
    network_run(net, 20 * BRM_SECOND);
    net->endpoints[0].is_stalled = false;
    network_run(net, BRM_SECOND);
    assert_int_equal(machine_info(hasty).state, BRM_NET_HOST_GONE);
    assert_int_equal(machine_info(patient).peers, 2);
}

TEST(a_dropped_machine_comes_back_as_itself_and_its_own_half_is_undone)
{
    network *net = open_party();
    run_until_blow(net, 0, 2);
    net->endpoints[1].is_cut_off = true;
    network_run(net, 10 * BRM_SECOND);
    set_prop(net, 1, 7, "lost");
    network_run(net, 30 * BRM_SECOND);
    assert_int_equal(host_on(net, 1), 1);
    assert_int_equal(machine_info(MACHINE(net, 0)).peers, 2);
    net->endpoints[1].is_cut_off = false;
    network_run(net, 2 * BRM_SECOND);
    settle(net);
    assert_all_together(net, 0);
    assert_int_equal(machine_info(MACHINE(net, 1)).resets, 1);
    assert_int_equal(MACHINE(net, 0)->pigs[1].blows, MACHINE(net, 0)->pigs[1].last_blow);
    assert_int_equal(MACHINE(net, 1)->pigs[1].chops, MACHINE(net, 0)->pigs[1].last_blow);
    assert_string_equal(prop_on(net, 0, 7), "none");
    assert_string_equal(prop_on(net, 1, 7), "none");
}

TEST(the_larger_half_stands_though_the_other_has_the_first_host)
{
    network *net = open_hosts_party();
    net->endpoints[0].side = 1;
    network_run(net, 3 * BRM_SECOND);
    set_prop(net, 0, 7, "few");
    set_prop(net, 0, 8, "few");
    set_prop(net, 2, 7, "many");
    assert_int_equal(spawn_pig(MACHINE(net, 0), 2, 0), BRM_OK);
    assert_int_equal(wound(MACHINE(net, 0), 0, 1, 100), BRM_OK);
    assert_int_equal(wound(MACHINE(net, 2), 0, 1, 1), BRM_OK);
    network_run(net, 3 * BRM_SECOND);
    assert_int_equal(machine_read(MACHINE(net, 0), 1, "depths"), 100);
    net->endpoints[0].side = 0;
    network_run(net, 5 * BRM_SECOND);
    assert_all_together(net, 0);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(prop_on(net, i, 7), "many");
        assert_string_equal(prop_on(net, i, 8), "none");
        assert_false(MACHINE(net, i)->pigs[2].exists);
        assert_int_equal(machine_info(MACHINE(net, i)).resets, i == 0);
    }
    assert_int_equal(machine_read(MACHINE(net, (int)owner_on(net, 0, 1)), 1, "depths"), 1);
}

TEST(of_equal_halves_the_first_hosts_stands)
{
    network *net = open_party();
    brm_net_leave(MACHINE(net, 2)->session);
    network_run(net, BRM_SECOND);
    net->endpoints[1].side = 1;
    network_run(net, 3 * BRM_SECOND);
    set_prop(net, 0, 7, "first");
    set_prop(net, 1, 7, "second");
    network_run(net, BRM_SECOND);
    assert_string_equal(prop_on(net, 1, 7), "second");
    net->endpoints[1].side = 0;
    network_run(net, BRM_SECOND);
    assert_string_equal(prop_on(net, 0, 7), "first");
    assert_string_equal(prop_on(net, 1, 7), "first");
}

TEST(a_game_that_is_started_again_gets_its_number_back)
{
    network *net = open_network();
    brm_net_def account = {.identity = 42};
    network_add(net, 1, &account);
    gather(net);
    network_crash(net, 1);
    machine *again = network_add(net, 5, &account);
    network_run(net, BRM_SECOND);
    assert_int_equal(machine_info(again).self, 1);
    assert_int_equal(machine_info(again).peers, 3);

    // The later of two that are running at once stays.
    machine *twin = network_add(net, 6, &account);
    network_run(net, 2 * BRM_SECOND);
    assert_int_equal(machine_info(again).state, BRM_NET_DROPPED);
    assert_int_equal(machine_info(twin).self, 1);
}

TEST(a_new_session_at_the_old_address_is_not_mistaken_for_the_old)
{
    network *net = open_party();
    network_crash(net, 0);
    net->has_begun = false;
    machine *stranger = network_add(net, 0, NULL);
    network_run(net, 8 * BRM_SECOND);
    assert_int_equal(machine_info(stranger).peers, 1);
    assert_int_equal(host_on(net, 2), 1);
    assert_true(MACHINE(net, 2)->pigs[1].exists);
}

TEST(hundreds_may_come_and_go)
{
    network *net = open_party();
    for (brm_peer peer = 3; peer < 300; peer++) {
        machine *visitor = network_add(net, 3, NULL);
        network_run(net, 5 * net->frame);
        assert_int_equal(machine_info(visitor).self, peer);
        assert_int_equal(machine_info(visitor).malformed, 0);
        machine_close(visitor);
    }
    network_run(net, BRM_SECOND);
    assert_all_together(net, 0);
}
