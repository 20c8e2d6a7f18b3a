// A session over UDP. ENet gives the socket on each platform, and DTLS runs straight on that: a
// connection of ENet's beneath it could be ended by a stranger, and has a timeout of its own.
#include "bramble/net_enet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../src/util/sized_struct.h"
#include "dtls.h"
#include "version_check.h"

#define VERSION_CHECK_DELAY BRM_SECOND

enum {
    MAX_DATAGRAMS_PER_UPDATE = 16384,
    MAX_ROUNDS_PER_UPDATE = 1024,
    SOCKET_BUFFER = 4 << 20,
    LOOPBACK = 0x7f000001,
};

struct brm_enet {
    ENetHost *socket;
    dtls links;
    version_check versions;
    uint64_t join_address; // the machine that this one joins; 0 on the one that begins the session
    brm_time began_at;     // negative before the first update
    bool has_answer;
    char address[32];
    char code[BRM_JOIN_CODE_SIZE];
};

// ENet hands its `intercept` nothing of ours but the event.
typedef struct intake {
    ENetEvent event;
    brm_enet *enet;
    brm_net *session;
    brm_time now;
    uint32_t datagrams;
} intake;

static uint64_t pack_address(const ENetAddress *address)
{
    return (uint64_t)ENET_NET_TO_HOST_32(address->host) << PORT_BITS | address->port;
}

static ENetAddress unpack_address(uint64_t address)
{
    return (ENetAddress){ENET_HOST_TO_NET_32((uint32_t)(address >> PORT_BITS)), (uint16_t)address};
}

static bool is_loopback(const ENetAddress *address)
{
    return ENET_NET_TO_HOST_32(address->host) >> 24 == LOOPBACK >> 24;
}

static void send_datagram(void *context, uint64_t address, const void *bytes, size_t length)
{
    const brm_enet *enet = context;
    ENetAddress to = unpack_address(address);
    ENetBuffer buffer = {.data = (void *)bytes, .dataLength = length};
    enet_socket_send(enet->socket->socket, &to, &buffer, 1);
}

static void receive_packet(void *context, uint64_t address, const void *bytes, size_t length)
{
    const intake *in = context;
    brm_net_receive(in->session, in->now, address, bytes, length);
}

static int ENET_CALLBACK intercept(ENetHost *socket, ENetEvent *event)
{
    intake *in = (intake *)event;
    brm_enet *enet = in->enet;
    uint64_t address = pack_address(&socket->receivedAddress);
    byte_reader datagram = {socket->receivedData, socket->receivedDataLength, false};
    in->datagrams++;
    if (brm_dtls_take(&enet->links, address, datagram, receive_packet, in)) {
        enet->has_answer |= address == enet->join_address;
        return 1;
    }
    return !brm_version_check_allow(&enet->versions, datagram.left);
}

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

static const char *read_code(brm_enet *enet, const brm_enet_def *def, const ENetAddress *address)
{
    if (!brm_join_code_read(def->code, enet->code)) {
        return "a join code is 20 letters and digits, such as 7K3QM-X9D2A-RT5WB-0HC8N";
    }
    return *enet->code == '\0' && !def->is_host && !is_loopback(address)
               ? "a host on another machine needs its join code; ask the host for it"
               : NULL;
}

static const char *start(brm_enet *enet, const ENetAddress *address, bool is_host)
{
    if ((*enet->code == '\0' && !is_loopback(address) &&
         brm_enet_make_code(enet->code) != BRM_OK) ||
        !brm_dtls_open(&enet->links, enet->code, send_datagram, enet)) {
        return "OpenSSL cannot set up DTLS with ECDHE-PSK-CHACHA20-POLY1305";
    }
    // Any machine may become the host, and a session on loopback must stay there.
    ENetAddress own = unpack_address(is_loopback(address) ? (uint64_t)LOOPBACK << PORT_BITS : 0);
    enet->socket = enet_host_create(is_host ? address : &own, VERSION_CHECK_SLOTS, 1, 0, 0);
    if (enet->socket == NULL) {
        return is_host ? "the port is taken, or the address is not this machine's"
                       : "a socket cannot be opened";
    }
    enet->socket->intercept = intercept;
    brm_version_check_open(enet->socket);
    enet_socket_set_option(enet->socket->socket, ENET_SOCKOPT_BROADCAST, 0);
    enet_socket_set_option(enet->socket->socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER);
    enet->join_address = is_host ? 0 : pack_address(address);
    enet->began_at = -1;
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
        fault = fault != NULL ? fault : read_code(*enet, &asked, &place);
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
    brm_dtls_close(&enet->links);
    enet_host_destroy(enet->socket);
    enet_deinitialize();
    free(enet);
}

const char *brm_enet_address(const brm_enet *enet)
{
    return enet != NULL ? enet->address : "";
}

brm_result brm_describe_enet(const brm_enet *enet, brm_enet_info *info)
{
    if (enet == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    const dtls *links = &enet->links;
    brm_enet_info filled = {.code = enet->code,
                            .port = enet->socket->address.port,
                            .handshakes = links->handshakes,
                            .wrong_codes = links->context.wrong_codes,
                            .altered = links->altered,
                            .replayed = links->replayed,
                            .strangers = links->strangers};
    return brm_write_info(info, &filled, sizeof filled) ? BRM_OK : BRM_ERROR_ARGUMENT;
}

void brm_enet_send(void *enet, uint64_t address, const void *bytes, size_t length)
{
    brm_enet *self = enet;
    address = address != 0 || self == NULL ? address : self->join_address;
    if (self != NULL && address != 0 && address >> (32 + PORT_BITS) == 0) {
        brm_dtls_send(&self->links, address, bytes, length);
    }
}

// One call of ENet's reads up to 256 datagrams, and stops at one that is too large.
static void read_socket(brm_enet *enet, brm_net *session, brm_time now)
{
    intake in = {.enet = enet, .session = session, .now = now};
    for (int round = 0; round < MAX_ROUNDS_PER_UPDATE && in.datagrams < MAX_DATAGRAMS_PER_UPDATE;
         round++) {
        uint32_t before = in.datagrams;
        int result = enet_host_service(enet->socket, &in.event, 0);
        if (result > 0) {
            brm_version_check_take(&enet->versions, &in.event);
        } else if (result == 0 && in.datagrams == before) {
            break;
        }
    }
}

static void check_join(brm_enet *enet, brm_net *session, brm_time now)
{
    enet->began_at = enet->began_at < 0 ? now : enet->began_at;
    if (enet->links.refused_by == enet->join_address) {
        brm_net_refuse(session, BRM_NET_WRONG_CODE);
        enet->links.refused_by = 0;
    }
    if (!enet->has_answer && enet->versions.is_other) {
        brm_net_refuse(session, BRM_NET_OTHER_PROTOCOL);
    } else if (!enet->has_answer && now - enet->began_at > VERSION_CHECK_DELAY) {
        ENetAddress join_address = unpack_address(enet->join_address);
        brm_version_check_ask(&enet->versions, enet->socket, &join_address);
    }
}

brm_result brm_enet_update(brm_enet *enet, brm_net *session, brm_time now)
{
    if (enet == NULL || session == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (now < enet->links.context.now || now > BRM_TIME_MAX) {
        return BRM_ERROR_TIME;
    }
    brm_net_trust_transport(session);
    brm_dtls_tick(&enet->links, now);
    brm_version_check_tick(&enet->versions, enet->socket);
    read_socket(enet, session, now);
    if (enet->join_address != 0) {
        check_join(enet, session, now);
    }
    return brm_net_update(session, now);
}
