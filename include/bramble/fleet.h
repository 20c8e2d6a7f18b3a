/// Server processes, called workers, that share one large world through NATS JetStream. The world
/// is divided into zones, and one worker at a time holds each zone. If that worker dies, another
/// continues from the zone's last save, which is called a checkpoint. Link bramble::fleet.
///
/// Use a fleet from the thread that calls brm_step() on its world, and only between ticks.
/// Callbacks may call brm_fleet_add(), brm_fleet_post() and the functions that take a const fleet.
#ifndef BRAMBLE_FLEET_H
#define BRAMBLE_FLEET_H

#include "base.h"
#include "handover.h"

#define BRM_FLEET_MAX_ZONES 1024
#define BRM_NO_ZONE UINT32_MAX

/// One worker's connection to a fleet.
typedef struct brm_fleet brm_fleet;

typedef struct brm_fleet_def {
    size_t size;
    brm_world *world;
    /// Required. The NATS server, such as "nats://127.0.0.1:4222". With "tls://", a server that has
    /// no TLS is refused.
    const char *url;
    /// Separates the fleets that share a server. Up to 32 letters, digits, `_` and `-`. Default
    /// "bramble".
    const char *name;
    uint32_t zone_count; ///< From 1 to BRM_FLEET_MAX_ZONES, and the same for every worker.
    /// How your game saves and loads a creature that moves between workers. Copied.
    const brm_handover_def *handover;

    /// Called when this worker takes a zone that has never had a checkpoint. Fill the zone with
    /// brm_fleet_add().
    void (*populate)(void *context, brm_fleet *fleet, uint32_t zone);
    /// Called after this worker has taken a zone and its creatures have arrived, with `is_held`
    /// true. Called with false after it has lost the zone and they have departed. `epoch` rises
    /// each time a worker takes the zone.
    void (*holding)(void *context, uint32_t zone, uint64_t epoch, bool is_held);
    void *context; ///< Passed to `populate` and `holding`.

    /// How long a silent worker keeps its zones. It must be the same for every worker, and at least
    /// 300 ms. Default 3 s.
    brm_time lease;
    brm_time checkpoint_interval; ///< The time between a zone's checkpoints. Default 1 s.
    uint32_t replicas;            ///< How many copies a NATS cluster keeps. Default 1.
    brm_allocator allocator;      ///< The NATS client ignores this, and uses malloc.

    /// Optional. The path of a NATS `.creds` file. It is read again for each connection.
    const char *credentials_file;
    /// Optional paths of PEM files. `ca_file` holds authorities to trust as well as the system's.
    /// The other two hold this worker's own certificate and key. Setting any of them requires TLS.
    const char *ca_file, *certificate_file, *key_file;
} brm_fleet_def;

/// Connects to the server, and creates the fleet's storage if this is the first worker. Free the
/// fleet with brm_fleet_destroy().
///
/// Returns BRM_ERROR_IO if the server cannot be used. On failure `*fleet` is NULL, and the reason
/// is written to `cause`, unless that is NULL.
BRM_API brm_result brm_fleet_create(const brm_fleet_def *def, brm_fleet **fleet, char *cause,
                                    size_t cause_size);

/// Saves and releases each zone, so that other workers can take it at once, and then frees the
/// fleet. Call it before you destroy the world. Does nothing for NULL.
BRM_API void brm_fleet_destroy(brm_fleet *fleet);

/// Renews leases, takes and releases zones, makes checkpoints, and delivers creatures and events.
/// Call it before each tick. That stops a worker that was frozen from running zones that it has
/// lost.
///
/// It blocks while it waits for the server: about 20 ms in all, if the server answers. An outage is
/// not an error. The worker drops its zones as their leases end, and takes them again afterwards.
///
/// Returns BRM_ERROR_IO if the server refused a write, as it does when it is full. `last_error` in
/// brm_fleet_info says why. Keep updating: the fleet recovers when there is room.
BRM_API brm_result brm_fleet_update(brm_fleet *fleet);

/// Puts a creature in a zone. `creature` must not be 0, and must be unique in the fleet. `agent`
/// may be all zero, for a creature with no brain. Returns BRM_ERROR_STALE if this worker does not
/// hold the zone.
BRM_API brm_result brm_fleet_add(brm_fleet *fleet, uint32_t zone, brm_entity creature,
                                 brm_agent agent);

/// Removes a creature from the fleet for good, and calls `depart` for it. Returns BRM_ERROR_STALE
/// if it is not on this worker.
BRM_API brm_result brm_fleet_remove(brm_fleet *fleet, brm_entity creature);

/// Sends one of this worker's creatures to another zone. It departs now, and arrives exactly once,
/// after its old zone's next checkpoint. Returns BRM_ERROR_LIMIT if it is too large for one NATS
/// message.
BRM_API brm_result brm_fleet_move(brm_fleet *fleet, brm_entity creature, uint32_t zone);

/// Posts an event, as brm_post() does, to a creature in any zone. If `creature` is 0, it goes to
/// every creature in the zone. The event follows a creature that left the zone in the last 30 s,
/// and waits for one that this worker has just sent there. Once an update has sent it, it is
/// delivered exactly once.
BRM_API brm_result brm_fleet_post(brm_fleet *fleet, uint32_t zone, brm_entity creature,
                                  const char *event, const brm_value *data, uint32_t count);

/// Returns a creature's zone, or BRM_NO_ZONE if it is not on this worker. Its agent is stored in
/// `*agent`, unless `agent` is NULL.
BRM_API uint32_t brm_fleet_find(const brm_fleet *fleet, brm_entity creature, brm_agent *agent);

/// The state of a worker. Set `size` to its `sizeof` before you call brm_describe_fleet().
typedef struct brm_fleet_info {
    size_t size;
    uint32_t workers;   ///< Workers heard from recently, including this one.
    uint32_t zones;     ///< Zones that this worker holds.
    uint32_t creatures; ///< Creatures in those zones.
    bool is_sending;    ///< A creature or an event has not yet reached the server.
    uint64_t checkpoints, moved_in, moved_out;
    uint64_t leases_lost;
    /// `undelivered` counts the events that were dropped because the creature or event was unknown
    /// or there was no room. `minds_lost` counts the brains that could not be restored.
    /// `duplicates` counts the arriving creatures whose id was already on this worker.
    uint64_t undelivered, minds_lost, duplicates;
    const char *last_error; ///< Empty if there was none. Valid until the next update.
} brm_fleet_info;
BRM_API brm_result brm_describe_fleet(const brm_fleet *fleet, brm_fleet_info *info);

#endif
