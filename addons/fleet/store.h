// All that a fleet asks of NATS: a head for each zone that changes by compare-and-set, two logs,
// and a heartbeat that workers broadcast.
#ifndef FLEET_STORE_H
#define FLEET_STORE_H

#include "../support/bytes.h"
#include "clock.h"
#include "connection.h"
#include "nats_guard.h"

typedef enum store_log {
    LOG_PARTS, // of checkpoints
    LOG_MAIL,
    LOG_COUNT,
} store_log;

typedef enum store_outcome {
    STORE_DONE,
    STORE_NOTHING, // there was nothing to read; or the write was certainly not made
    STORE_FAILED,  // a write may or may not have been made
} store_outcome;

typedef struct store {
    connection server;
    pipe_guard guard; // of the request that is under way
    natsSubscription *heartbeats;
    jsCtx *streams;
    kvStore *heads;
    char name[40];
    char bucket[48]; // as a stream
    char logs[LOG_COUNT][48];
    size_t max_payload;
    bool is_silent;    // the server failed to answer; nothing more is asked until this is cleared
    uint64_t refusals; // of writes, by a server that is full or otherwise unwilling
    char error[256];
} store;

// Close it whatever the result.
brm_result brm_store_open(store *nats, const brm_fleet_def *def);
void brm_store_close(store *nats);

store_outcome brm_store_read_head(store *nats, uint32_t zone, brm_buffer *head, uint64_t *revision);

// Succeeds only if the head is still at `*revision`, which is 0 for none, and then advances that.
store_outcome brm_store_swap_head(store *nats, uint32_t zone, byte_reader head, uint64_t *revision);

// Two appends with one `token`, within two minutes, are stored once. It may be NULL.
store_outcome brm_store_append(store *nats, store_log log, uint32_t zone, byte_reader bytes,
                               const char *token, uint64_t *sequence);

// Appends the part with that sequence number to `out`.
store_outcome brm_store_read_part(store *nats, uint64_t sequence, brm_buffer *out);

// Reads the zone's first letter after `*sequence`, and advances that.
store_outcome brm_store_read_mail(store *nats, uint32_t zone, uint64_t *sequence,
                                  brm_buffer *letter);

// Deletes a zone's entries before `sequence`.
void brm_store_trim(store *nats, store_log log, uint32_t zone, uint64_t sequence);

void brm_store_delete_part(store *nats, uint64_t sequence);

void brm_store_send_heartbeat(store *nats, uint64_t worker, bool is_staying);
// False if no heartbeat is waiting.
bool brm_store_next_heartbeat(store *nats, uint64_t *worker, bool *is_staying);

// Differs for each call, in any process.
uint64_t brm_store_unique_number(void);

#endif
