// A reliable, ordered stream of bytes each way, over packets that are neither.
#ifndef NET_CHANNEL_H
#define NET_CHANNEL_H

#include "../support/bytes.h"

enum {
    CHANNEL_WINDOW = 64, // segments under way
    CHANNEL_SEGMENT = 1140,
};

typedef struct sent_segment {
    brm_time sent_at;
    uint16_t length;
    uint8_t tries;
    uint8_t backoff; // the channel's, when it was first sent
    bool is_acked;
} sent_segment;

typedef struct channel {
    // `out` holds, from `out_start`, the segments under way and then what is not yet sent.
    brm_buffer out;
    size_t out_start;
    uint64_t first_unacked, next_to_send;
    sent_segment sent[CHANNEL_WINDOW];
    brm_time round_trip, round_trip_spread;
    // Lengthens the wait while every acknowledgement is of a segment that was resent. Else a link
    // that is slower than the estimate would never be measured.
    uint8_t backoff;

    brm_buffer in; // in order; the reader cuts what it has used
    uint64_t next_expected;
    brm_buffer early[CHANNEL_WINDOW];
    bool owes_ack, failed;
} channel;

void brm_channel_open(channel *stream, const brm_allocator *allocator);
void brm_channel_close(channel *stream);

// Bytes written to `out` that the other end has not acknowledged.
size_t brm_channel_backlog(const channel *stream);

// Adds to `packet` the acknowledgements, and a segment if one is due. Returns whether one was.
bool brm_channel_write(channel *stream, brm_time now, brm_buffer *packet);

// Takes what brm_channel_write() wrote. False, with nothing changed, if it is malformed.
bool brm_channel_read(channel *stream, brm_time now, byte_reader packet);

#endif
