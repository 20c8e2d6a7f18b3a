// Resends segments until they are acknowledged, and puts those that arrive in order.
#include "channel.h"

#define FIRST_ROUND_TRIP (150 * BRM_MILLISECOND)
#define LEAST_SLACK (40 * BRM_MILLISECOND) // the other end acknowledges only once a frame
#define LONGEST_WAIT BRM_SECOND

void brm_channel_open(channel *stream, const brm_allocator *allocator)
{
    *stream = (channel){
        .out.allocator = allocator, .in.allocator = allocator, .round_trip = FIRST_ROUND_TRIP};
    for (size_t i = 0; i < CHANNEL_WINDOW; i++) {
        stream->early[i].allocator = allocator;
    }
}

void brm_channel_close(channel *stream)
{
    brm_buffer_free(&stream->out);
    brm_buffer_free(&stream->in);
    for (size_t i = 0; i < CHANNEL_WINDOW; i++) {
        brm_buffer_free(&stream->early[i]);
    }
}

size_t brm_channel_backlog(const channel *stream)
{
    return stream->out.length - stream->out_start;
}

static bool is_overdue(const channel *stream, const sent_segment *segment, brm_time now)
{
    brm_time wait = (stream->round_trip + 2 * stream->round_trip_spread + LEAST_SLACK);
    wait += wait * (segment->tries - 1 + stream->backoff) / 4;
    return !segment->is_acked &&
           now - segment->sent_at >= (wait < LONGEST_WAIT ? wait : LONGEST_WAIT);
}

static void write_acks(channel *stream, brm_buffer *packet)
{
    uint64_t early = 0;
    for (unsigned i = 1; i < CHANNEL_WINDOW; i++) {
        bool has_come = stream->early[(stream->next_expected + i) % CHANNEL_WINDOW].length > 0;
        early |= (uint64_t)has_come << (i - 1);
    }
    put_number(packet, stream->next_expected);
    put_number(packet, early);
}

bool brm_channel_write(channel *stream, brm_time now, brm_buffer *packet)
{
    write_acks(stream, packet);
    size_t start = stream->out_start;
    uint64_t number = stream->first_unacked;
    while (number < stream->next_to_send &&
           !is_overdue(stream, &stream->sent[number % CHANNEL_WINDOW], now)) {
        start += stream->sent[number++ % CHANNEL_WINDOW].length;
    }
    sent_segment *segment = &stream->sent[number % CHANNEL_WINDOW];
    if (number == stream->next_to_send) {
        size_t left = stream->out.length - start;
        if (left == 0 || number - stream->first_unacked == CHANNEL_WINDOW) {
            return false;
        }
        *segment =
            (sent_segment){.length = (uint16_t)(left < CHANNEL_SEGMENT ? left : CHANNEL_SEGMENT),
                           .backoff = stream->backoff};
        stream->next_to_send++;
    }
    segment->sent_at = now;
    segment->tries = (uint8_t)(segment->tries + (segment->tries < UINT8_MAX));
    put_number(packet, number);
    brm_buffer_add(packet, stream->out.bytes + start, segment->length);
    return true;
}

static void take_acks(channel *stream, brm_time now, uint64_t expected, uint64_t early)
{
    for (uint64_t number = stream->first_unacked; number < stream->next_to_send; number++) {
        sent_segment *segment = &stream->sent[number % CHANNEL_WINDOW];
        uint64_t bit = number - expected - 1;
        bool has_come = number < expected || (bit < CHANNEL_WINDOW && (early >> bit & 1));
        // The acknowledgement of a segment that was sent twice could answer either.
        if (has_come && !segment->is_acked && segment->tries == 1) {
            brm_time error = now - segment->sent_at - stream->round_trip;
            error = error < LONGEST_WAIT ? error : LONGEST_WAIT;
            stream->round_trip += error / 8;
            stream->round_trip_spread += (llabs(error) - stream->round_trip_spread) / 4;
            stream->backoff = 0;
        } else if (has_come && !segment->is_acked && segment->backoff == stream->backoff) {
            stream->backoff = (uint8_t)(stream->backoff + (stream->backoff < UINT8_MAX));
        }
        segment->is_acked |= has_come;
    }
    while (stream->first_unacked < expected) {
        stream->out_start += stream->sent[stream->first_unacked++ % CHANNEL_WINDOW].length;
    }
    if (stream->out_start > stream->out.length / 2) {
        brm_buffer_cut(&stream->out, 0, stream->out_start);
        stream->out_start = 0;
    }
}

static void take_segment(channel *stream, uint64_t number, byte_reader bytes)
{
    stream->owes_ack = true;
    if (number < stream->next_expected) {
        return;
    }
    if (number > stream->next_expected) {
        stream->failed |= !buffer_assign(&stream->early[number % CHANNEL_WINDOW], bytes);
        return;
    }
    while (bytes.left > 0) {
        stream->failed |= !brm_buffer_add(&stream->in, bytes.next, bytes.left);
        brm_buffer_clear(&stream->early[stream->next_expected++ % CHANNEL_WINDOW]);
        bytes = buffer_reader(&stream->early[stream->next_expected % CHANNEL_WINDOW]);
    }
}

bool brm_channel_read(channel *stream, brm_time now, byte_reader packet)
{
    uint64_t expected = take_number(&packet, stream->next_to_send);
    uint64_t early = take_number(&packet, UINT64_MAX);
    bool has_segment = packet.left > 0;
    uint64_t number =
        has_segment ? take_number(&packet, stream->next_expected + CHANNEL_WINDOW - 1) : 0;
    if (!reader_require(&packet, !has_segment || packet.left > 0)) {
        return false;
    }
    take_acks(stream, now, expected, early);
    if (has_segment) {
        take_segment(stream, number, packet);
    }
    return true;
}
