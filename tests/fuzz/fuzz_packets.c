// Feeds packets to a host and a peer in mid-session. The input is a series of packets, each a byte
// that says who gets it and how it is wrapped, a byte of length, and the rest. Wrapping puts on the
// header that the receiver expects, which random bytes would hardly ever match.
#include "../../addons/support/bytes.h"
#include "net/network.h"

enum {
    TO_PEER = 1,
    WRAPPING = 6,
    AS_IT_IS = 0,
    AS_PACKET = 2,  // with the link's header, and its first byte as the kind
    AS_SEGMENT = 4, // the next of the stream
    AS_MESSAGE = 6, // the same, in a frame and with its length first
    THEN_WAIT = 8,
    THEN_CRASH = 0xf0, // with all of these bits, the host goes, and the peer takes over
    PACKET_STREAM = 3,
};

static uint64_t nonce, link, expected[2];

static void tap(network *net, const flight *packet)
{
    byte_reader in = {packet->bytes, packet->length, false};
    (void)net;
    if (take_fixed(&in, 1) == PACKET_STREAM && packet->from + packet->to == 1) {
        nonce = take_fixed(&in, 4);
        link = take_u32(&in);
        take_u32(&in);
        expected[packet->from] = take_u32(&in);
    }
}

static void feed(network *net, uint64_t way, byte_reader data)
{
    static const brm_allocator standard;
    brm_buffer packet = {.allocator = &standard};
    int to = (int)(way & TO_PEER);
    uint64_t wrapping = way & WRAPPING;
    if (wrapping != AS_IT_IS) {
        put_fixed(&packet, wrapping == AS_PACKET ? take_fixed(&data, 1) : PACKET_STREAM, 1);
        put_fixed(&packet, nonce, 4);
        put_number(&packet, link);
    }
    if (wrapping >= AS_SEGMENT) {
        put_fixed(&packet, 0, 3);
        put_number(&packet, expected[to]++);
    }
    if (wrapping == AS_MESSAGE) {
        // A batch's number must rise. As an entry's term, it is as good as any.
        uint64_t number = 1000 + expected[to];
        put_number(&packet, data.left + 3 + (data.left > 127));
        put_number(&packet, number);
        put_number(&packet, data.left);
    }
    brm_buffer_add(&packet, data.next, data.left);
    network_inject(net, 1 - to, to, packet.bytes, packet.length);
    brm_buffer_free(&packet);
    if ((way & THEN_CRASH) == THEN_CRASH) {
        machine_close(&net->endpoints[0].game);
    }
    if (way & THEN_WAIT) {
        network_run(net, net->frame);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    network *net = network_open(1);
    machine *host = network_add(net, 0, NULL);
    network_add(net, 1, NULL);
    net->tap = tap;
    network_run(net, 4 * net->frame);
    spawn_pig(host, 1, 0);
    spawn_player(host, 1, 0);
    spawn_pig(host, 2, 0);
    network_run(net, 3 * net->frame);
    byte_reader in = {data, size, false};
    for (int count = 0; count < 64 && in.left >= 2; count++) {
        uint64_t way = take_fixed(&in, 1);
        size_t length = (size_t)take_fixed(&in, 1);
        length = length < in.left ? length : in.left;
        feed(net, way, (byte_reader){take_bytes(&in, length), length, false});
    }
    brm_net_hand_over(host->session, 2, 0);
    network_run(net, 4 * net->frame);
    network_close(net);
    return 0;
}
