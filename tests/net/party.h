// The start of most tests: three machines whose players stand at x = 0, 100 and 200, and pig 1
// beside the second.
#ifndef TESTS_NET_PARTY_H
#define TESTS_NET_PARTY_H

#include "network.h"
#include "support/test.h"

#define MACHINE(net, number) (&(net)->endpoints[number].game)

static inline void destroy_program(void *program)
{
    brm_program_destroy(program);
}

static inline network *open_network(void)
{
    network *net = network_open(1);
    after_test(network_close, net);
    return net;
}

static inline void gather(network *net)
{
    for (int i = 0; i < 3; i++) {
        if (MACHINE(net, i)->session == NULL) {
            network_add(net, i, NULL);
        }
        network_run(net, BRM_SECOND);
        assert_int_equal(machine_info(MACHINE(net, i)).self, i);
        assert_int_equal(spawn_player(MACHINE(net, 0), (brm_peer)i, 100.0F * (float)i), BRM_OK);
    }
    assert_int_equal(spawn_pig(MACHINE(net, 0), 1, 120), BRM_OK);
    network_run(net, 200 * BRM_MILLISECOND);
}

static inline network *open_party(void)
{
    network *net = open_network();
    gather(net);
    return net;
}

// BRM_NO_PEER if that machine does not know the creature.
static inline brm_peer owner_on(network *net, int number, brm_entity creature)
{
    const brm_replica *known = brm_net_find(MACHINE(net, number)->session, creature);
    return known != NULL ? known->owner : BRM_NO_PEER;
}

static inline void run_until_blow(network *net, int number, int chops)
{
    for (int i = 0; i < 400 && MACHINE(net, number)->pigs[1].last_blow < chops; i++) {
        network_run(net, net->frame);
    }
    assert_int_equal(MACHINE(net, number)->pigs[1].last_blow, chops);
}

// Stops every brain, and lets what was sent arrive.
static inline void settle(network *net)
{
    for (int i = 0; i < MACHINES; i++) {
        MACHINE(net, i)->is_frozen = true;
    }
    network_run(net, 3 * BRM_SECOND);
}

#endif
