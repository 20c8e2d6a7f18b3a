#include "network.h"

#include <stdlib.h>
#include <string.h>

static void *must(void *block)
{
    if (block == NULL) {
        abort();
    }
    return block;
}

network *network_open(uint64_t seed)
{
    network *net = must(calloc(1, sizeof *net));
    static brm_program *program; // kept, as compiling would be most of a short run
    program = program != NULL ? program : compile_brain(pig_brain);
    net->program = program;
    net->frame = 50 * BRM_MILLISECOND;
    net->luck.state = seed;
    return net;
}

void network_close(void *closing)
{
    network *net = closing;
    for (int i = 0; i < MACHINES; i++) {
        machine_close(&net->endpoints[i].game);
    }
    while (net->flight_count > 0) {
        free(net->flights[--net->flight_count].bytes);
    }
    free(net->flights);

    free(net);
}

static void send_packet(void *context, uint64_t address, const void *bytes, size_t length)
{
    endpoint *sender = context;
    network *net = sender->net;
    // A fuzzed host may name any address.
    int to = address == 0 ? sender->joins : (int)((address - 1) % MACHINES);
    flight packet = {0, (int)(sender - net->endpoints), to, length, (uint8_t *)bytes};
    if (length > BRM_NET_MAX_PACKET) {
        abort();
    }
    if (net->tap != NULL) {
        net->tap(net, &packet);
    }
    for (int copies = 1 + (roll(&net->luck, 100) < net->duplication); copies > 0; copies--) {
        if (sender->is_cut_off || sender->side != net->endpoints[to].side ||
            roll(&net->luck, 100) < net->loss) {
            continue;
        }
        if (net->flight_count == net->flight_capacity) {
            net->flight_capacity = 2 * net->flight_capacity + 64;
            net->flights = must(realloc(net->flights, net->flight_capacity * sizeof packet));
        }
        packet.due = net->now + net->delay + roll(&net->luck, (int)net->jitter);
        packet.bytes = memcpy(must(malloc(length)), bytes, length);
        net->flights[net->flight_count++] = packet;
    }
}

machine *network_add_with(network *net, int number, const brm_program *program, brm_net_def def)
{
    endpoint *place = &net->endpoints[number];
    def.is_host = number == 0 && !net->has_begun;
    net->has_begun |= def.is_host;
    def.nonce = (uint32_t)roll(&net->luck, INT32_MAX);
    def.send = send_packet;
    def.send_context = place;
    place->net = net;
    place->is_cut_off = place->is_stalled = false;
    place->joins = net->joins;
    // No two machines share a clock.
    place->clock_offset = roll(&net->luck, 1000) * BRM_SECOND;
    machine_open(&place->game, program, def);
    brm_net_trust_transport(place->game.session);
    place->game.game_time = roll(&net->luck, 1000) * BRM_SECOND;
    return &place->game;
}

machine *network_add(network *net, int number, const brm_net_def *def)
{
    return network_add_with(net, number, net->program, def != NULL ? *def : (brm_net_def){0});
}

void network_crash(network *net, int number)
{
    net->endpoints[number].is_cut_off = true;
    machine_close(&net->endpoints[number].game);
}

void network_inject(network *net, int from, int to, const void *bytes, size_t length)
{
    const endpoint *place = &net->endpoints[to];
    if (!place->is_cut_off) {
        brm_net_receive(place->game.session, net->now + place->clock_offset, (uint64_t)from + 1,
                        bytes, length);
    }
}

static void deliver(network *net)
{
    // Receiving can send, and so move the array.
    size_t count = net->flight_count;
    size_t kept = 0;
    for (size_t i = 0; i < net->flight_count; i++) {
        flight packet = net->flights[i];
        if (i < count && packet.due <= net->now && !net->endpoints[packet.to].is_stalled) {
            network_inject(net, packet.from, packet.to, packet.bytes, packet.length);
            free(packet.bytes);
        } else {
            net->flights[kept++] = packet;
        }
    }
    net->flight_count = kept;
}

void network_run(network *net, brm_time duration)
{
    for (brm_time end = net->now + duration; net->now < end;) {
        net->now += net->frame;
        deliver(net);
        for (endpoint *place = net->endpoints; place < net->endpoints + MACHINES; place++) {
            if (place->game.session != NULL && !place->is_stalled) {
                machine_think(&place->game, net->frame);
                brm_net_update(place->game.session, net->now + place->clock_offset);
            }
        }
    }
}
