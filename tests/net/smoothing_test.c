#include <math.h>

#include "party.h"

#define SPEED 5.0F

typedef struct watcher {
    network *net;
    float largest_jump, largest_error;
} watcher;

static brm_vec3 seen_by_third(network *net)
{
    return brm_net_find(MACHINE(net, 2)->session, FIRST_PLAYER + 1)->placement.position;
}

// The second machine's player walks east at `speed`, and the third watches it through the host.
static watcher walk(network *net, float speed, brm_time duration)
{
    watcher eye = {net};
    brm_vec3 *truth = &MACHINE(net, 1)->pigs[FIRST_PLAYER + 1].position;
    for (brm_time time = 0; time < duration; time += net->frame) {
        float before = seen_by_third(net).x;
        truth->x += speed * (float)net->frame / (float)BRM_SECOND;
        network_run(net, net->frame);
        eye.largest_jump = fmaxf(eye.largest_jump, fabsf(seen_by_third(net).x - before));
        eye.largest_error = fmaxf(eye.largest_error, fabsf(seen_by_third(net).x - truth->x));
    }
    return eye;
}

static network *open_lossy_party(void)
{
    network *net = open_party();
    brm_net_remove(MACHINE(net, 0)->session, 1);
    net->frame = BRM_SECOND / 60;
    net->delay = 50 * BRM_MILLISECOND;
    net->jitter = 20 * BRM_MILLISECOND;
    net->loss = 5;
    return net;
}

TEST(a_replica_starts_turns_and_stops_without_a_jump)
{
    network *net = open_lossy_party();
    for (int i = 0; i < 30; i++) {
        watcher eye = walk(net, (float)(i % 3 - 1) * SPEED, 2 * BRM_SECOND);
        assert_true(eye.largest_jump <= 2 * SPEED / 60);
        assert_true(eye.largest_error <= SPEED * 0.7F);
    }
    walk(net, 0, 3 * BRM_SECOND);
    assert_true(fabsf(seen_by_third(net).x - MACHINE(net, 1)->pigs[FIRST_PLAYER + 1].position.x) <=
                1.0F / 128);
}

TEST(a_replica_guesses_ahead_only_briefly)
{
    network *net = open_lossy_party();
    walk(net, SPEED, 2 * BRM_SECOND);
    net->endpoints[1].is_cut_off = true;
    walk(net, SPEED, 900 * BRM_MILLISECOND);
    float last = brm_net_find(MACHINE(net, 2)->session, FIRST_PLAYER + 1)->latest.position.x;
    assert_true(fabsf(seen_by_third(net).x - last - SPEED * 0.25F) < 0.1F);
}

TEST(a_teleport_snaps_whether_it_is_marked_or_far)
{
    for (int is_marked = 0; is_marked < 2; is_marked++) {
        network *net = open_lossy_party();
        float distance = is_marked ? 3 : 50;
        brm_vec3 *truth = &MACHINE(net, 1)->pigs[FIRST_PLAYER + 1].position;
        walk(net, SPEED, BRM_SECOND);
        walk(net, 0, BRM_SECOND);
        truth->x += distance;
        brm_net_place(MACHINE(net, 1)->session, FIRST_PLAYER + 1, (brm_placement){*truth, 0},
                      is_marked);
        assert_true(walk(net, 0, BRM_SECOND).largest_jump > distance - 0.1F);
    }
}

TEST(a_still_creature_costs_nothing)
{
    uint64_t costs[2];
    for (int has_crowd = 0; has_crowd < 2; has_crowd++) {
        network *net = open_party();
        for (brm_entity id = 2; has_crowd && id < 50; id++) {
            spawn_pig(MACHINE(net, 0), id, 100);
        }
        settle(net);
        uint64_t before = machine_info(MACHINE(net, 2)).bytes_received;
        network_run(net, 10 * BRM_SECOND);
        costs[has_crowd] = machine_info(MACHINE(net, 2)).bytes_received - before;
    }
    assert_int_equal(costs[0], costs[1]);
}

static uint64_t bytes_to_machine_2;

// With the headers of IPv4, UDP and DTLS.
static void count_bytes(network *net, const flight *packet)
{
    (void)net;
    bytes_to_machine_2 += packet->to == 2 ? packet->length + 20 + 8 + 13 + 16 : 0;
}

// Each is on a long walk against the clock, so no two of its checkpoints are alike.
TEST(a_moving_creature_in_a_crowd_costs_under_100_bytes_a_second)
{
    const brm_entity crowd = FIRST_PLAYER - 1;
    brm_program *program =
        compile_brain("var chops: int; task walk; tree pig { timeout(1000s) { walk } }");
    after_test(destroy_program, program);
    network *net = open_network();
    net->program = program;
    net->delay = 100 * BRM_MILLISECOND;
    net->loss = 5;
    net->tap = count_bytes;
    gather(net);
    for (brm_entity id = 2; id <= crowd; id++) {
        spawn_pig(MACHINE(net, 0), id, 100);
    }
    settle(net);
    bytes_to_machine_2 = 0;
    network_run(net, 10 * BRM_SECOND);
    uint64_t idle = bytes_to_machine_2;
    MACHINE(net, 1)->is_frozen = false;
    MACHINE(net, 1)->is_idle = true;
    for (int frame = 0; frame < 200; frame++) {
        for (brm_entity id = 1; id <= crowd; id++) {
            MACHINE(net, 1)->pigs[id].position.z += (float)id / 100;
        }
        network_run(net, net->frame);
    }
    assert_in_range((bytes_to_machine_2 - 2 * idle) / crowd / 10, 50, 100);
}
