// How every packet begins: its kind in one byte, a nonce in four, and a link's number. A hello up
// to its version, and a goodbye up to its reason, are the same in every version.
#ifndef NET_PACKET_H
#define NET_PACKET_H

#include "../support/bytes.h"

#define NET_MAGIC "BRMN"

enum {
    NET_PROTOCOL = 3,
    NET_LARGEST_HEADER = 1 + 4 + 5,
};

typedef enum packet_kind {
    PACKET_HELLO = 1,
    PACKET_GOODBYE,
    PACKET_STREAM,
    PACKET_MOVES,
    PACKET_REPORT,
} packet_kind;

typedef struct packet_header {
    packet_kind kind;
    uint32_t nonce, link;
} packet_header;

static inline void put_packet_header(brm_buffer *out, packet_header header)
{
    put_fixed(out, header.kind, 1);
    put_fixed(out, header.nonce, 4);
    put_number(out, header.link);
}

static inline packet_header take_packet_header(byte_reader *in)
{
    uint64_t kind = take_fixed(in, 1);
    uint32_t nonce = (uint32_t)take_fixed(in, 4);
    uint32_t link = take_u32(in);
    bool is_sound = reader_require(in, kind >= PACKET_HELLO && kind <= PACKET_REPORT);
    return (packet_header){is_sound ? (packet_kind)kind : PACKET_HELLO, nonce, link};
}

// What follows a hello's header.
static inline void put_version(brm_buffer *out)
{
    brm_buffer_add(out, NET_MAGIC, 4);
    put_number(out, NET_PROTOCOL);
}

static inline uint64_t take_version(byte_reader *in)
{
    const uint8_t *magic = take_bytes(in, 4);
    reader_require(in, magic != NULL && memcmp(magic, NET_MAGIC, 4) == 0);
    return take_number(in, UINT64_MAX);
}

#endif
