/// Carries a session's packets over UDP, to those alone who hold its join code. They are encrypted
/// and authenticated by DTLS 1.2. Link bramble::net_enet, which needs ENet and OpenSSL.
#ifndef BRAMBLE_NET_ENET_H
#define BRAMBLE_NET_ENET_H

#include "net.h"

/// Holds a join code, such as "7K3QM-X9D2A-RT5WB-0HC8N", and its NUL.
#define BRM_JOIN_CODE_SIZE 24

typedef struct brm_enet brm_enet;

typedef struct brm_enet_def {
    size_t size;
    /// "HOST:PORT", where HOST is an IPv4 address or a name. A host listens there, on a free port
    /// if PORT is 0; any other machine connects to it.
    const char *address;
    bool is_host;
    /// As a player typed it: case, spaces and dashes do not count. A host that is given none makes
    /// one, and one that joins must have it, unless the address is on loopback.
    const char *code;
} brm_enet_def;

/// BRM_ERROR_ARGUMENT for a bad address or code, BRM_ERROR_IO if the socket cannot be had. On
/// failure `*enet` is NULL, and `cause`, which may be NULL, says why.
BRM_API brm_result brm_enet_create(const brm_enet_def *def, brm_enet **enet, char *cause,
                                   size_t cause_size);

/// Destroy the session first, so that its goodbye is sent. NULL is fine.
BRM_API void brm_enet_destroy(brm_enet *enet);

/// The def's address in numbers, with the port that was picked.
BRM_API const char *brm_enet_address(const brm_enet *enet);

/// Set `size` first.
typedef struct brm_enet_info {
    size_t size;
    /// For the host to show to its friends; empty if there is none. It lasts as long as `enet`.
    const char *code;
    uint16_t port;       ///< This machine's. Newcomers join there once it is the host.
    uint32_t handshakes; ///< Under way with machines that have yet to show that they hold the code.
    /// Refused: handshakes with another code; packets that were altered or forged; packets that had
    /// come already; and any others from a machine that has made no handshake.
    uint64_t wrong_codes, altered, replayed, strangers;
} brm_enet_info;
BRM_API brm_result brm_describe_enet(const brm_enet *enet, brm_enet_info *info);

/// Makes a new code of 100 random bits, for a host that needs it before it listens or on loopback.
/// BRM_ERROR_IO if the system has no randomness to give.
BRM_API brm_result brm_enet_make_code(char code[BRM_JOIN_CODE_SIZE]);

/// Fits brm_net_def.send, with the transport as its `send_context`.
BRM_API void brm_enet_send(void *enet, uint64_t address, const void *bytes, size_t length);

/// Gives the session what has come, calls brm_net_update(), and sends. It never waits.
BRM_API brm_result brm_enet_update(brm_enet *enet, brm_net *session, brm_time now);

#endif
