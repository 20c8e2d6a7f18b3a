// ENet carries each packet once, in no order: the session does its own resending.
#include "bramble/net_enet.h"

#include <enet/enet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/sized_struct.h"

enum {
    // More than a session holds, so that one too many can be told that it is full.
    MAX_CONNECTIONS = 2 * BRM_NET_MAX_PEERS,
    MAX_EVENTS_PER_UPDATE = 65536,
    SOCKET_BUFFER = 4 << 20,
};

struct brm_enet {
    ENetHost *socket;
    ENetPeer *host; // NULL on the host itself
    char address[32];
};

static const char *parse_address(const char *text, bool is_host, ENetAddress *address)
{
    char name[256];
    const char *colon = text != NULL ? strrchr(text, ':') : NULL;
    size_t length = colon != NULL ? (size_t)(colon - text) : 0;
    if (length == 0 || length >= sizeof name || colon[1] == '\0' ||
        colon[1 + strspn(colon + 1, "0123456789")] != '\0') {
        return "an address is written HOST:PORT, such as 127.0.0.1:7000";
    }
    unsigned long port = strtoul(colon + 1, NULL, 10);
    if (port > UINT16_MAX || (port == 0 && !is_host)) {
        return is_host ? "a port is from 0 to 65535" : "a port is from 1 to 65535";
    }
    memcpy(name, text, length);
    name[length] = '\0';
    address->port = (enet_uint16)port;
    return enet_address_set_host(address, name) == 0 ? NULL : "no IPv4 host has that name";
}

static const char *start(brm_enet *enet, ENetAddress *address, bool is_host)
{
    enet->socket =
        enet_host_create(is_host ? address : NULL, is_host ? MAX_CONNECTIONS : 1, 1, 0, 0);
    if (enet->socket == NULL) {
        return is_host ? "the port is taken, or the address is not this machine's"
                       : "a socket cannot be opened";
    }
    enet->socket->checksum = enet_crc32;
    // Larger than a session takes, so that it sees and counts what is oversized.
    enet->socket->maximumPacketSize = (size_t)64 << 10;
    enet->socket->maximumWaitingData = SOCKET_BUFFER;
    enet_socket_set_option(enet->socket->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER);
    if (!is_host && (enet->host = enet_host_connect(enet->socket, address, 1, 0)) == NULL) {
        return "memory ran out";
    }
    char numbers[16] = "";
    address = is_host ? &enet->socket->address : address;
    enet_address_get_host_ip(address, numbers, sizeof numbers);
    snprintf(enet->address, sizeof enet->address, "%s:%u", numbers, (unsigned)address->port);
    return NULL;
}

brm_result brm_enet_create(const brm_enet_def *def, brm_enet **enet, char *cause, size_t cause_size)
{
    brm_enet_def asked;
    // A missing def has no address, and is refused for that.
    brm_read_def(&asked, sizeof asked, def);
    if (enet == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    ENetAddress place;
    brm_result result = BRM_ERROR_MEMORY;
    const char *fault = "the network cannot be started";
    *enet = calloc(1, sizeof **enet);
    if (*enet != NULL && enet_initialize() == 0) {
        fault = parse_address(asked.address, asked.is_host, &place);
        result = fault != NULL ? BRM_ERROR_ARGUMENT : BRM_ERROR_IO;
        fault = fault != NULL ? fault : start(*enet, &place, asked.is_host);
        if (fault == NULL) {
            return BRM_OK;
        }
        brm_enet_destroy(*enet);
    } else {
        free(*enet);
    }
    *enet = NULL;
    if (cause != NULL) {
        snprintf(cause, cause_size, "%s", fault);
    }
    return result;
}

void brm_enet_destroy(brm_enet *enet)
{
    if (enet == NULL) {
        return;
    }
    if (enet->socket != NULL) {
        enet_host_flush(enet->socket);
        for (size_t i = 0; i < enet->socket->peerCount; i++) {
            enet_peer_disconnect_now(&enet->socket->peers[i], 0);
        }
        enet_host_destroy(enet->socket);
    }
    enet_deinitialize();
    free(enet);
}

const char *brm_enet_address(const brm_enet *enet)
{
    return enet != NULL ? enet->address : "";
}

// ENet reuses a slot, so an address also names the connection that is in it.
static uint64_t address_of(const ENetPeer *peer)
{
    return (uint64_t)peer->connectID << 32 | peer->incomingPeerID;
}

static ENetPeer *peer_at(const brm_enet *enet, uint64_t address)
{
    size_t slot = (uint32_t)address;
    if (enet->host != NULL || slot >= enet->socket->peerCount) {
        return enet->host;
    }
    return address_of(&enet->socket->peers[slot]) == address ? &enet->socket->peers[slot] : NULL;
}

void brm_enet_send(void *enet, uint64_t address, const void *bytes, size_t length)
{
    ENetPeer *peer = peer_at(enet, address);
    if (peer == NULL || peer->state != ENET_PEER_STATE_CONNECTED) {
        return;
    }
    ENetPacket *packet = enet_packet_create(bytes, length, ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != NULL && enet_peer_send(peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

brm_result brm_enet_update(brm_enet *enet, brm_net *session, brm_time now)
{
    if (enet == NULL || session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    ENetEvent event;
    for (int i = 0; i < MAX_EVENTS_PER_UPDATE && enet_host_service(enet->socket, &event, 0) > 0;
         i++) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            // ENet would drop unreliable packets when the round trip varies, heartbeats too.
            enet_peer_throttle_configure(event.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            brm_net_receive(session, now, address_of(event.peer), event.packet->data,
                            event.packet->dataLength);
            enet_packet_destroy(event.packet);
        }
    }
    brm_result result = brm_net_update(session, now);
    enet_host_flush(enet->socket);
    return result;
}
