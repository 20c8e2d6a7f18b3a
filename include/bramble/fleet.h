/// Worker processes that share the zones of one large world, through NATS JetStream. Each zone has
/// one holder at a time; when it dies, another goes on from the zone's last checkpoint. Link
/// bramble::fleet.
///
/// Use a fleet from the thread that steps its world, outside brm_step(). Callbacks may call
/// brm_fleet_add(), brm_fleet_post() and the functions that take a const fleet.
#ifndef BRAMBLE_FLEET_H
#define BRAMBLE_FLEET_H

#include "base.h"
#include "handover.h"

#define BRM_FLEET_MAX_ZONES 1024
#define BRM_NO_ZONE UINT32_MAX

/// One worker's part in a fleet.
typedef struct brm_fleet brm_fleet;

typedef struct brm_fleet_def {
    size_t size;
    brm_world *world;
    /// Required, such as "nats://127.0.0.1:4222". With "tls://", a server that has no TLS is
    /// refused.
    const char *url;
    /// Tells fleets on one server apart: up to 32 letters, digits, `_` and `-`. Default "bramble".
    const char *name;
    uint32_t zone_count; ///< From 1 to BRM_FLEET_MAX_ZONES, and the same for every worker.
    const brm_handover_def *handover;

    /// This worker holds a zone that has never had a checkpoint: fill it with brm_fleet_add().
    void (*populate)(void *context, brm_fleet *fleet, uint32_t zone);
    /// This worker took a zone, and its creatures have arrived; or lost it, and they have departed.
    void (*holding)(void *context, uint32_t zone, uint64_t epoch, bool is_held);
    void *context;

    /// How long a silent worker keeps its zones; the same for every worker. From 300 ms; default 3
    /// s.
    brm_time lease;
    brm_time checkpoint_interval; ///< Default 1 s.
    uint32_t replicas;            ///< Copies that a NATS cluster keeps. Default 1.
    brm_allocator allocator;      ///< The NATS client uses malloc whatever this says.

    /// Optional: a NATS `.creds` file. It is read again at each connection.
    const char *credentials_file;
    /// Optional PEM files, any of which requires TLS: authorities to trust besides the system's,
    /// and this worker's own certificate and key.
    const char *ca_file, *certificate_file, *key_file;
} brm_fleet_def;

/// Connects, and makes the fleet's storage if it is the first. BRM_ERROR_IO if the server
/// cannot be used. On failure `*fleet` is NULL, and `cause`, which may be NULL, says why.
BRM_API brm_result brm_fleet_create(const brm_fleet_def *def, brm_fleet **fleet, char *cause,
                                    size_t cause_size);

/// Checkpoints each zone and frees it for others at once, then frees the fleet. Call it before
/// destroying the world. NULL is fine.
BRM_API void brm_fleet_destroy(brm_fleet *fleet);

/// Renews leases, takes and gives up zones, checkpoints, and delivers mail. Call it before each
/// step: it is what stops a worker that was frozen from stepping zones that are no longer its own.
/// It waits for the server, for about 20 ms in all while that answers. An outage is no error: zones
/// are given up as their leases end, and taken again afterwards.
/// BRM_ERROR_IO if the server refused a write, as a full one does; `last_error` says why. Go on
/// updating: the fleet recovers when there is room.
BRM_API brm_result brm_fleet_update(brm_fleet *fleet);

/// Puts a creature in a zone that this worker holds, or else gives BRM_ERROR_STALE. `creature` is
/// not 0, and is unique in the fleet. `agent` may be all zero.
BRM_API brm_result brm_fleet_add(brm_fleet *fleet, uint32_t zone, brm_entity creature,
                                 brm_agent agent);

/// The creature departs for good.
BRM_API brm_result brm_fleet_remove(brm_fleet *fleet, brm_entity creature);

/// Sends one of this worker's creatures to another zone, exactly once. It departs now, and arrives
/// after its old zone's next checkpoint. BRM_ERROR_LIMIT if it is too large for one NATS message.
BRM_API brm_result brm_fleet_move(brm_fleet *fleet, brm_entity creature, uint32_t zone);

/// Posts an event, as brm_post() does, to a creature of any zone or, if `creature` is 0, to all in
/// the zone. It follows a creature that left the zone in the last 30 s. From the moment when an
/// update has sent it, it is delivered exactly once.
BRM_API brm_result brm_fleet_post(brm_fleet *fleet, uint32_t zone, brm_entity creature,
                                  const char *event, const brm_value *data, uint32_t count);

/// The zone of a creature that is on this worker, or BRM_NO_ZONE. `agent` may be NULL.
BRM_API uint32_t brm_fleet_find(const brm_fleet *fleet, brm_entity creature, brm_agent *agent);

/// Set `size` first.
typedef struct brm_fleet_info {
    size_t size;
    uint32_t workers;   ///< Heard from lately, with this one.
    uint32_t zones;     ///< Held here.
    uint32_t creatures; ///< In those zones.
    bool is_sending;    ///< A creature or an event has yet to reach the server.
    uint64_t checkpoints, moved_in, moved_out;
    uint64_t leases_lost;
    /// Events that found no such creature or name, or no room; brains that could not be restored;
    /// creatures whose id was already here.
    uint64_t undelivered, minds_lost, duplicates;
    const char *last_error; ///< Empty if there was none. It lasts until the next update.
} brm_fleet_info;
BRM_API brm_result brm_describe_fleet(const brm_fleet *fleet, brm_fleet_info *info);

#endif
