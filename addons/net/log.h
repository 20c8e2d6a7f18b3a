// The latest entries of a session's log, kept so that a new host can bring the others up to date.
#ifndef NET_LOG_H
#define NET_LOG_H

#include "../support/bytes.h"

// A term is one machine's time as host: a round that rises, then a tag for that machine, so that
// two halves of a session do not share one. An epoch is a term, then a count.
enum {
    TERM_TAG_BITS = 24,
    EPOCH_COUNT_BITS = 22,
};
#define MAX_TERM (UINT64_MAX >> EPOCH_COUNT_BITS)

// Two logs that agree on an entry's term agree on all up to it.
typedef struct log_position {
    uint64_t term, index;
} log_position;

// Zero it, and set the allocator.
typedef struct net_log {
    brm_buffer frames;       // each is an entry: its term, then its messages
    log_position start, end; // of the entry before the first that is kept, and of the last
} net_log;

void brm_log_restart(net_log *log, log_position position);

// Returns the new frame, which lasts until the log next changes. It is empty if memory ran out.
byte_reader brm_log_append(net_log *log, uint64_t term, byte_reader entry);

// The frames after `position`. False if the log has no such entry.
bool brm_log_after(const net_log *log, log_position position, byte_reader *frames);

// Keeps a few megabytes, and all after `stable_index`.
void brm_log_trim(net_log *log, uint64_t stable_index);

void brm_log_put_position(brm_buffer *out, log_position position);
log_position brm_log_take_position(byte_reader *in);

#endif
