// Shares the zones among the workers. A wrong count of workers only makes the shares uneven for a
// while, because the leases still keep each zone with one worker.
#include "fleet.h"

enum {
    HEARTBEATS_PER_LEASE = 8
};

void brm_balance_exchange_heartbeats(brm_fleet *fleet)
{
    brm_time now = brm_fleet_clock();
    uint64_t worker;
    bool is_staying;
    if (now - fleet->heartbeat_at >= fleet->def.lease / HEARTBEATS_PER_LEASE) {
        brm_store_send_heartbeat(&fleet->nats, fleet->self, true);
        fleet->heartbeat_at = now;
    }
    while (brm_store_next_heartbeat(&fleet->nats, &worker, &is_staying)) {
        other_worker *other = roster_find(&fleet->other_workers, worker);
        if (other == NULL && worker != fleet->self && worker != 0) {
            other = roster_add(&fleet->other_workers, worker);
        }
        if (other != NULL) {
            other->heard_at = is_staying ? now : now - fleet->def.lease;
        }
    }
    for (size_t i = fleet->other_workers.count; i-- > 0;) {
        other_worker *other = fleet->other_workers.items[i];
        if (now - other->heard_at >= fleet->def.lease) {
            roster_remove(&fleet->other_workers, other);
        }
    }
    // After joining, or an outage, it listens before it decides that it is alone.
    if (fleet->nats.is_silent || fleet->settled_at == 0) {
        fleet->settled_at = now + 3 * fleet->def.lease / HEARTBEATS_PER_LEASE;
    }
}

// The zones that do not divide evenly go to the workers with the lowest numbers.
static size_t share_of(const brm_fleet *fleet)
{
    size_t workers = fleet->other_workers.count + 1;
    size_t rank = 0;
    for (size_t i = 0; i < fleet->other_workers.count; i++) {
        rank += ((const other_worker *)fleet->other_workers.items[i])->key.id < fleet->self;
    }
    return fleet->def.zone_count / workers + (rank < fleet->def.zone_count % workers);
}

void brm_balance_zone(brm_fleet *fleet, fleet_zone *area)
{
    brm_time now = brm_fleet_clock();
    brm_time lease = fleet->def.lease;
    bool is_short = fleet->info.zones < share_of(fleet);
    if (area->is_held) {
        if (fleet->info.zones > share_of(fleet) && now >= area->kept_until &&
            !brm_zone_checkpoint(fleet, area, true)) {
            area->kept_until = now + fleet->def.checkpoint_interval;
        }
        return;
    }
    if (now - area->looked_at < lease / (is_short ? 16 : 4) || now < area->retry_at) {
        return;
    }
    area->looked_at = now;
    brm_lease_observe(fleet, area);
    // A worker that sends heartbeats but takes nothing must not leave its share idle.
    if (now >= fleet->settled_at && brm_lease_vacancy(fleet, area) >= (is_short ? 0 : 2 * lease)) {
        brm_zone_take(fleet, area);
        area->kept_until = is_short ? 0 : now + 10 * lease;
    }
}
