// Version 1 of the protocol runs over ENet's own connections, in the clear. So that a machine of
// either version is told of the other, those are still made, and carry a hello and a goodbye alone.
// Nothing that comes this way reaches a session.
#ifndef NET_VERSION_CHECK_H
#define NET_VERSION_CHECK_H

#include <enet/enet.h>
#include <stdbool.h>

enum {
    VERSION_CHECK_SLOTS = 4
};

// Zero it to begin.
typedef struct version_check {
    ENetPeer *asked;
    unsigned datagrams; // since the connections were last ended
    bool has_asked, is_other;
} version_check;

void brm_version_check_open(ENetHost *socket);

// Asks a host that does not answer DTLS, once. `is_other` may be set later.
void brm_version_check_ask(version_check *check, ENetHost *socket, const ENetAddress *address);

// Whether ENet may see one more datagram. It is given few, so that it holds little for strangers.
bool brm_version_check_allow(version_check *check, size_t length);
// Call it at the start of each update.
void brm_version_check_tick(version_check *check, ENetHost *socket);

void brm_version_check_take(version_check *check, const ENetEvent *event);

#endif
