// Tells a machine of protocol version 1 that the versions differ.
#include "version_check.h"

#include "bramble/net.h"
#include "packet.h"

enum {
    MAX_DATAGRAMS = 64,
    LARGEST_DATAGRAM = 1400,
};

void brm_version_check_open(ENetHost *socket)
{
    socket->checksum = enet_crc32;
    socket->maximumPacketSize = BRM_NET_MAX_PACKET;
    socket->maximumWaitingData = 4 * (size_t)BRM_NET_MAX_PACKET;
}

void brm_version_check_ask(version_check *check, ENetHost *socket, const ENetAddress *address)
{
    if (!check->has_asked) {
        check->has_asked = true;
        check->asked = enet_host_connect(socket, address, 1, 0);
    }
}

bool brm_version_check_allow(version_check *check, size_t length)
{
    return length <= LARGEST_DATAGRAM && check->datagrams < MAX_DATAGRAMS && ++check->datagrams > 0;
}

void brm_version_check_tick(version_check *check, ENetHost *socket)
{
    if (check->datagrams == MAX_DATAGRAMS) {
        for (size_t i = 0; i < socket->peerCount; i++) {
            enet_peer_reset(&socket->peers[i]);
        }
        check->datagrams = 0;
        check->asked = NULL;
    }
}

static void send_and_free(ENetPeer *peer, brm_buffer *bytes)
{
    ENetPacket *packet =
        bytes->failed ? NULL
                      : enet_packet_create(bytes->bytes, bytes->length, ENET_PACKET_FLAG_RELIABLE);
    if (packet != NULL && enet_peer_send(peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
    }
    brm_buffer_free(bytes);
}

static void take_packet(version_check *check, ENetPeer *peer, byte_reader in)
{
    packet_header header = take_packet_header(&in);
    if (peer == check->asked) {
        check->is_other |=
            header.kind == PACKET_GOODBYE && take_number(&in, UINT8_MAX) == BRM_NET_OTHER_PROTOCOL;
    } else if (header.kind == PACKET_HELLO && take_version(&in) != NET_PROTOCOL && !in.failed) {
        brm_buffer goodbye = {0};
        header.kind = PACKET_GOODBYE;
        put_packet_header(&goodbye, header);
        put_number(&goodbye, BRM_NET_OTHER_PROTOCOL);
        send_and_free(peer, &goodbye);
    }
    enet_peer_disconnect_later(peer, 0);
}

void brm_version_check_take(version_check *check, const ENetEvent *event)
{
    if (event->type == ENET_EVENT_TYPE_CONNECT && event->peer == check->asked) {
        brm_buffer hello = {0};
        put_packet_header(&hello, (packet_header){.kind = PACKET_HELLO});
        put_version(&hello);
        send_and_free(event->peer, &hello);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        take_packet(check, event->peer,
                    (byte_reader){event->packet->data, event->packet->dataLength, false});
        enet_packet_destroy(event->packet);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT && event->peer == check->asked) {
        check->asked = NULL;
    }
}
