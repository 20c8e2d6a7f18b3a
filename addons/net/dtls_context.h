// OpenSSL, set up for DTLS with a shared key over datagrams that we carry.
#ifndef NET_DTLS_CONTEXT_H
#define NET_DTLS_CONTEXT_H

#include <openssl/ssl.h>

#include "../support/bytes.h"
#include "join_code.h"

typedef void (*datagram_fn)(void *context, uint64_t address, const void *bytes, size_t length);

// It must not move.
typedef struct dtls_context {
    SSL_CTX *settings;
    BIO_METHOD *method;
    shared_key key;
    unsigned char cookie_secret[32];
    datagram_fn send;
    void *send_context;
    // Set these before each call of OpenSSL: who it is talking to, and what it is to read.
    uint64_t address;
    byte_reader datagram;
    brm_time now;
    uint64_t wrong_codes;
} dtls_context;

// Fill in `send` first, and close it whatever the result.
bool brm_dtls_context_open(dtls_context *context, const char *code);
void brm_dtls_context_close(dtls_context *context);

// NULL if memory ran out.
SSL *brm_dtls_context_make(dtls_context *context);

#endif
