// Reading and writing a zone's head, to take and renew its lease.
#include <stdio.h>

#include "fleet.h"

typedef struct head {
    uint64_t revision, holder, epoch;
    byte_reader checkpoint;
    uint64_t format;
} head;

static bool read_head(brm_fleet *fleet, const fleet_zone *area, head *found)
{
    *found = (head){0};
    store_outcome outcome =
        brm_store_read_head(&fleet->nats, area->number, &fleet->head, &found->revision);
    if (outcome != STORE_DONE) {
        return outcome == STORE_NOTHING;
    }
    byte_reader in = buffer_reader(&fleet->head);
    found->format = take_number(&in, FLEET_FORMAT);
    reader_require(&in, found->format > 0);
    found->holder = take_fixed(&in, 8);
    found->epoch = take_number(&in, UINT64_MAX - 1);
    found->checkpoint = in;
    if (in.failed) {
        snprintf(fleet->nats.error, sizeof fleet->nats.error,
                 "the lease of zone %u is corrupt, or from a newer release", area->number);
    }
    return !in.failed;
}

static store_outcome swap_head(brm_fleet *fleet, fleet_zone *area, head next)
{
    // The lease runs from before the write, and others count from after it.
    brm_time sent_at = brm_fleet_clock();
    brm_buffer_clear(&fleet->head);
    put_number(&fleet->head, next.format);
    put_fixed(&fleet->head, next.holder, 8);
    put_number(&fleet->head, next.epoch);
    brm_buffer_add(&fleet->head, next.checkpoint.next, next.checkpoint.left);
    if (!brm_fleet_check_memory(fleet, !fleet->head.failed)) {
        return STORE_NOTHING;
    }
    store_outcome outcome = brm_store_swap_head(&fleet->nats, area->number,
                                                buffer_reader(&fleet->head), &area->revision);
    if (outcome != STORE_DONE) {
        return outcome;
    }
    area->holder = next.holder;
    area->epoch = next.epoch;
    area->format = next.format;
    area->seen_at = sent_at;
    return STORE_DONE;
}

void brm_lease_observe(brm_fleet *fleet, fleet_zone *area)
{
    head found;
    if (!read_head(fleet, area, &found)) {
        // Its holder may be cut off too, and gets a whole lease to come back in.
        area->is_known = false;
        return;
    }
    if (!area->is_known || found.revision != area->revision) {
        area->seen_at = brm_fleet_clock();
    }
    area->is_known =
        brm_fleet_check_memory(fleet, buffer_assign(&area->checkpoint, found.checkpoint));
    area->revision = found.revision;
    area->holder = found.holder;
    area->epoch = found.epoch;
    area->format = found.format;
}

brm_time brm_lease_vacancy(const brm_fleet *fleet, const fleet_zone *area)
{
    bool is_free = area->holder == 0 || area->holder == fleet->self;
    return area->is_known ? brm_fleet_clock() - area->seen_at - (is_free ? 0 : fleet->def.lease)
                          : -1;
}

bool brm_lease_take(brm_fleet *fleet, fleet_zone *area)
{
    head next = {0, fleet->self, area->epoch + 1, buffer_reader(&area->checkpoint), FLEET_FORMAT};
    area->is_known = swap_head(fleet, area, next) == STORE_DONE;
    return area->is_known;
}

static void lose(brm_fleet *fleet, fleet_zone *area)
{
    fleet->info.leases_lost++;
    brm_zone_drop(fleet, area);
}

store_outcome brm_lease_write(brm_fleet *fleet, fleet_zone *area, uint64_t holder,
                              byte_reader checkpoint)
{
    head found;
    store_outcome outcome =
        swap_head(fleet, area, (head){0, holder, area->epoch, checkpoint, FLEET_FORMAT});
    if (outcome == STORE_DONE || !read_head(fleet, area, &found)) {
        return outcome;
    }
    // A write whose answer was lost may have been made. No one else has acted on it, or the epoch
    // would have risen, so it is safe to write over.
    if (found.holder == fleet->self && found.epoch == area->epoch) {
        area->revision = found.revision;
    } else {
        lose(fleet, area);
    }
    return outcome;
}

void brm_lease_enforce(brm_fleet *fleet)
{
    // A little early, since the step that follows takes time too.
    brm_time limit = fleet->def.lease - fleet->def.lease / 10;
    brm_time now = brm_fleet_clock();
    for (fleet_zone *area = fleet->zones; area < fleet->zones + fleet->def.zone_count; area++) {
        if (area->is_held && now - area->seen_at >= limit) {
            lose(fleet, area);
        }
    }
}

void brm_lease_renew_all(brm_fleet *fleet)
{
    for (fleet_zone *area = fleet->zones; area < fleet->zones + fleet->def.zone_count; area++) {
        if (area->is_held && brm_fleet_clock() - area->seen_at >= fleet->def.lease / 4) {
            brm_lease_write(fleet, area, fleet->self, buffer_reader(&area->checkpoint));
        }
    }
}
