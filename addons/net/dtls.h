// Many DTLS connections on one socket. Either end may begin one, and does so when it first sends.
// Nothing but a finished handshake replaces one, so a stranger cannot break it.
#ifndef NET_DTLS_H
#define NET_DTLS_H

#include "../support/roster.h"
#include "dtls_context.h"

// An address is an IPv4 address, then a port in the low bits.
enum {
    PORT_BITS = 16
};

// It must not move.
typedef struct dtls {
    dtls_context context;
    roster contacts;
    SSL *listener; // answers strangers, and keeps nothing of them
    BIO_ADDR *unused_address;
    uint32_t handshakes;                   // that others began
    uint32_t hellos_left, handshakes_left; // in this update
    uint64_t altered, replayed, strangers;
    uint64_t refused_by; // the latest address to say that our code is wrong
} dtls;

// Close it whatever the result.
bool brm_dtls_open(dtls *self, const char *code, datagram_fn send, void *send_context);
void brm_dtls_close(dtls *self);

// Begins an update: resends or gives up handshakes, and renews what strangers may cost.
void brm_dtls_tick(dtls *self, brm_time now);

void brm_dtls_send(dtls *self, uint64_t address, const void *bytes, size_t length);

// Gives `receive` each packet in the datagram. False if it is a stranger's, and not DTLS at all.
bool brm_dtls_take(dtls *self, uint64_t address, byte_reader datagram, datagram_fn receive,
                   void *context);

#endif
