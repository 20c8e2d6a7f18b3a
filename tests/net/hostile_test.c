// Packets that a session must drop, built by hand from docs/internals/multiplayer-protocol.md.
#include <string.h>

#include "../../addons/support/bytes.h"
#include "party.h"

enum {
    HELLO = 1,
    GOODBYE,
    STREAM,
    MOVES,
    REPORT,
    BATCH, // no kind of packet: a stream packet that holds one frame
    DEED = 5,
    SPAWN = 14,
    DISBAND = 17,
    GRANT = 22,
};

// What the tap has learnt of machine 2, which owns no pig.
static uint64_t nonce, link, next_segment;
static uint64_t batch = 1000; // later than any that it has sent
static uint8_t answer[BRM_NET_MAX_PACKET];

static void tap(network *net, const flight *packet)
{
    (void)net;
    byte_reader in = {packet->bytes, packet->length, false};
    if (packet->to == 5) {
        memcpy(answer, packet->bytes, packet->length);
    } else if (packet->to == 2 && take_fixed(&in, 1) == STREAM) {
        nonce = take_fixed(&in, 4);
        link = take_u32(&in);
        take_u32(&in);
        next_segment = take_u32(&in);
    }
}

static network *open_tapped_party(void)
{
    network *net = open_party();
    net->tap = tap;
    settle(net);
    return net;
}

static void send_as_machine_2(network *net, int kind, const uint8_t *data, size_t length)
{
    brm_buffer packet = {.allocator = &(brm_allocator){0}};
    put_fixed(&packet, (uint64_t)(kind == BATCH ? STREAM : kind), 1);
    put_fixed(&packet, nonce, 4);
    put_number(&packet, link);
    if (kind == STREAM || kind == BATCH) {
        put_fixed(&packet, 0, 3);
        put_number(&packet, next_segment++);
    }
    if (kind == BATCH) {
        put_number(&packet, length + 2);
        put_number(&packet, ++batch);
    }
    brm_buffer_add(&packet, data, length);
    network_inject(net, 2, 0, packet.bytes, packet.length);
    brm_buffer_free(&packet);
    network_run(net, net->frame);
}

#define SEND(net, kind, ...) \
    send_as_machine_2(net, kind, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

static int deeds;

static void count_deeds(machine *self, const brm_effect *effect)
{
    (void)self;
    deeds += effect->kind == BRM_EFFECT_DEED;
}

TEST(only_the_owner_in_its_own_epoch_is_believed)
{
    network *net = open_tapped_party();
    machine *host = MACHINE(net, 0);
    uint8_t pigs_epoch = (uint8_t)brm_net_find(host->session, 1)->epoch;
    uint8_t own_epoch = (uint8_t)brm_net_find(host->session, FIRST_PLAYER + 2)->epoch;
    host->on_effect = count_deeds;
    deeds = 0;
    SEND(net, BATCH, 4, DEED, 1, pigs_epoch, 0);
    SEND(net, BATCH, 4, DEED, FIRST_PLAYER + 2, own_epoch - 1, 0);
    SEND(net, BATCH, 4, GRANT, FIRST_PLAYER + 2, own_epoch, 2);
    SEND(net, BATCH, 10, SPAWN, 9, 0, 0, 0, 0, 0, 0, 0, 0);
    SEND(net, BATCH, 1, DISBAND);
    SEND(net, MOVES, 2, 127, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0);
    SEND(net, MOVES, 1, 127, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0);
    assert_int_equal(machine_info(host).unauthorised, 7);
    assert_int_equal(deeds, 0);
    assert_true(brm_net_find(host->session, 1)->latest.position.x == 120);
    SEND(net, BATCH, 4, DEED, FIRST_PLAYER + 2, own_epoch, 0);
    assert_int_equal(deeds, 1);
    assert_int_equal(machine_info(host).malformed, 0);
}

TEST(what_is_malformed_or_oversized_is_counted_and_harms_no_one)
{
    static const uint8_t large[BRM_NET_MAX_PACKET + 1];
    network *net = open_tapped_party();
    network_inject(net, 2, 0, large, sizeof large);
    network_inject(net, 2, 0, large, 0);
    network_inject(net, 2, 0, large, 20);
    SEND(net, MOVES, 2, 127, 2, 0);
    SEND(net, BATCH, 1, 99);
    SEND(net, BATCH, 6, 0, FIRST_PLAYER + 2, 3, 't', '\n', 0);
    SEND(net, REPORT, 1, 2, 3);
    brm_net_info info = machine_info(MACHINE(net, 0));
    assert_int_equal(info.oversized, 1);
    assert_int_equal(info.malformed, 6);
    assert_int_equal(info.peers, 3);
}

TEST(a_frame_past_the_limit_drops_its_sender)
{
    network *net = open_tapped_party();
    SEND(net, STREAM, 0xff, 0xff, 0xff, 0xff, 0x7f);
    network_run(net, 200 * BRM_MILLISECOND);
    assert_int_equal(machine_info(MACHINE(net, 2)).state, BRM_NET_DROPPED);
    assert_int_equal(machine_info(MACHINE(net, 1)).peers, 2);
}

TEST(an_earlier_or_later_protocol_is_told_so)
{
    static const uint8_t versions[] = {1, 2, 4};
    network *net = open_tapped_party();
    for (size_t i = 0; i < COUNT(versions); i++) {
        uint8_t nonce = (uint8_t)(7 + i);
        const uint8_t hello[] = {HELLO, nonce, 0, 0, 0, 0, 'B', 'R', 'M', 'N', versions[i]};
        const uint8_t goodbye[] = {GOODBYE, nonce, 0, 0, 0, 0, BRM_NET_OTHER_PROTOCOL};
        network_inject(net, 5, 0, hello, sizeof hello);
        assert_memory_equal(answer, goodbye, sizeof goodbye);
    }
}

TEST(a_full_session_says_so)
{
    network *net = open_network();
    network_add(net, 0, NULL);
    machine *first = network_add(net, 1, NULL);
    for (int i = 1; i < BRM_NET_MAX_PEERS; i++) {
        network_run(net, 5 * net->frame);
        assert_int_equal(machine_info(first).self, i);
        network_crash(net, 1);
        network_add(net, 1, NULL);
    }
    network_run(net, 5 * net->frame);
    assert_int_equal(machine_info(first).state, BRM_NET_FULL);
}
