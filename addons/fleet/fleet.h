// A worker's state.
//
// A zone's *head* holds its holder, its epoch and where its checkpoint is. Taking a zone, renewing
// its lease and committing a checkpoint are each one compare-and-set of the head, so a worker that
// has been replaced can commit nothing. Clocks decide only when that is tried.
#ifndef FLEET_FLEET_H
#define FLEET_FLEET_H

#include "../support/handover.h"
#include "../support/roster.h"
#include "../support/value_wire.h"
#include "bramble/fleet.h"
#include "store.h"

enum {
    FLEET_FORMAT = 2, // rises with the snapshots' format
    LETTER_OVERHEAD = 64,
};

typedef struct resident {
    roster_key key;
    brm_agent agent;
} resident;

// Where a creature went.
typedef struct forwarding {
    roster_key key;
    uint32_t zone;
    brm_time until;
} forwarding;

// What is waiting to be sent. An *item* is a creature or an event, and a *letter* is one NATS
// message that holds items for one zone. Each is written as its zone and a blob.
typedef struct outbox {
    brm_buffer items; // not yet in a letter; laid out alike
    brm_buffer letters;
    size_t sendable; // bytes of `letters`
    uint64_t serial; // of the latest letter
} outbox;

static inline bool outbox_is_empty(const outbox *out)
{
    return out->items.length == 0 && out->letters.length == 0;
}

typedef struct fleet_zone {
    uint32_t number;
    // The head as last read or written, and when that revision was first seen or sent.
    uint64_t revision, holder, epoch;
    brm_buffer checkpoint;
    brm_time seen_at;
    bool is_known, is_held;
    uint64_t format; // of its head; 0 if it has none

    roster residents, forwardings;
    outbox out;
    uint64_t *delivered;          // by zone: the serial of its latest letter that was taken
    uint64_t mail_read, mail_cut; // sequence numbers
    brm_time checkpointed_at, looked_at;
    brm_time retry_at;   // its checkpoint could not be read
    brm_time kept_until; // though it is beyond this worker's share
} fleet_zone;

typedef struct other_worker {
    roster_key key;
    brm_time heard_at;
} other_worker;

struct brm_fleet {
    brm_fleet_def def;
    brm_fleet_info info;
    store nats;
    handover_state handover;
    uint64_t self;
    fleet_zone *zones;
    id_map homes; // from a creature to its zone
    roster other_workers;
    outbox events;
    brm_buffer head, bytes, item, previous; // scratch
    brm_buffer *sorting;                    // by zone; clear between uses
    value_room room;                        // for the fields of an event
    brm_time settled_at, heartbeat_at;
    uint32_t turn;
    bool is_busy, is_out_of_memory;
};

// fleet.c

bool brm_fleet_check_memory(brm_fleet *fleet, bool succeeded);

// lease.c

// Reads the head of a zone that is not held.
void brm_lease_observe(brm_fleet *fleet, fleet_zone *area);
// How long the zone has been free for the taking; negative if it is not.
brm_time brm_lease_vacancy(const brm_fleet *fleet, const fleet_zone *area);
bool brm_lease_take(brm_fleet *fleet, fleet_zone *area);
// Writes the head of a held zone, with `holder` and that checkpoint. If it finds that another
// worker has the zone, it drops it.
store_outcome brm_lease_write(brm_fleet *fleet, fleet_zone *area, uint64_t holder,
                              byte_reader checkpoint);
// Drops each zone whose lease has run out.
void brm_lease_enforce(brm_fleet *fleet);
void brm_lease_renew_all(brm_fleet *fleet);

// zone.c

void brm_zone_init(brm_fleet *fleet, fleet_zone *area, uint32_t number);
void brm_zone_drop(brm_fleet *fleet, fleet_zone *area);
void brm_zone_admit(brm_fleet *fleet, fleet_zone *area, brm_entity creature, byte_reader packed);
void brm_zone_evict(brm_fleet *fleet, fleet_zone *area, resident *creature);

// checkpoint.c
// Takes the zone and brings its creatures in.
void brm_zone_take(brm_fleet *fleet, fleet_zone *area);
// With `gives_up`, the same write frees the zone, and it is dropped.
bool brm_zone_checkpoint(brm_fleet *fleet, fleet_zone *area, bool gives_up);

// mail.c

void brm_outbox_free(outbox *out);
// Makes letters of the items. `source` is NULL for the worker's own events.
bool brm_outbox_seal(brm_fleet *fleet, outbox *out, const fleet_zone *source);
void brm_outbox_send(brm_fleet *fleet, outbox *out, const fleet_zone *source);
// False if there was none.
bool brm_mail_read_letter(brm_fleet *fleet, fleet_zone *area);
void brm_mail_expire_forwardings(fleet_zone *area);

// balance.c

void brm_balance_exchange_heartbeats(brm_fleet *fleet);
// Takes or gives up the zone if this worker has other than its share.
void brm_balance_zone(brm_fleet *fleet, fleet_zone *area);

#endif
