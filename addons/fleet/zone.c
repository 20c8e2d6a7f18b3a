// A zone's creatures, and its checkpoints.
#include <stdio.h>

#include "fleet.h"

void brm_zone_init(brm_fleet *fleet, fleet_zone *area, uint32_t number)
{
    const brm_allocator *allocator = &fleet->def.allocator;
    *area = (fleet_zone){.number = number,
                         .checkpoint.allocator = allocator,
                         .residents = {.allocator = allocator, .item_size = sizeof(resident)},
                         .forwardings = {.allocator = allocator, .item_size = sizeof(forwarding)},
                         .out = {.items.allocator = allocator, .letters.allocator = allocator}};
}

static resident *enrol(brm_fleet *fleet, fleet_zone *area, brm_entity creature)
{
    resident *added = roster_add(&area->residents, creature);
    if (added != NULL && !map_put(&fleet->homes, &fleet->def.allocator, creature, area)) {
        roster_remove(&area->residents, added);
        return NULL;
    }
    return added;
}

void brm_zone_evict(brm_fleet *fleet, fleet_zone *area, resident *creature)
{
    resident leaving = *creature;
    map_remove(&fleet->homes, leaving.key.id);
    roster_remove(&area->residents, creature);
    courier_dismiss(&fleet->carrier, leaving.key.id, leaving.agent);
}

void brm_zone_drop(brm_fleet *fleet, fleet_zone *area)
{
    bool was_held = area->is_held;
    uint64_t epoch = area->epoch;
    area->is_held = false;
    while (area->residents.count > 0) {
        brm_zone_evict(fleet, area, area->residents.items[area->residents.count - 1]);
    }
    roster_free(&area->residents);
    roster_free(&area->forwardings);
    brm_outbox_free(&area->out);
    brm_buffer_free(&area->checkpoint);
    brm_release_array(&fleet->def.allocator, area->delivered, fleet->def.zone_count,
                      sizeof(uint64_t));
    uint64_t format = area->format;
    brm_zone_init(fleet, area, area->number);
    area->format = format;
    fleet->info.zones -= was_held;
    if (was_held && fleet->def.holding != NULL) {
        fleet->def.holding(fleet->def.context, area->number, epoch, false);
    }
}

void brm_zone_admit(brm_fleet *fleet, fleet_zone *area, brm_entity creature, byte_reader parcel)
{
    // It may have come round from a zone that this worker has lost without yet noticing.
    if (map_get(&fleet->homes, creature) != NULL) {
        brm_lease_enforce(fleet);
    }
    if (!area->is_held || map_get(&fleet->homes, creature) != NULL) {
        fleet->info.duplicates += area->is_held;
        return;
    }
    resident *added = enrol(fleet, area, creature);
    if (added == NULL) {
        // The checkpoint has the creature; one made without it would lose it.
        brm_fleet_check_memory(fleet, false);
        brm_zone_drop(fleet, area);
        return;
    }
    added->agent = courier_unpack(&fleet->carrier, creature, parcel);
}

// Most of a snapshot describes its tree, so only what differs from the parcel before is written.
// Leaves the parcel in `previous`.
static void put_parcel(brm_buffer *out, brm_buffer *parcel, brm_buffer *previous)
{
    size_t shared = 0;
    while (shared < parcel->length && shared < previous->length &&
           parcel->bytes[shared] == previous->bytes[shared]) {
        shared++;
    }
    put_number(out, shared);
    put_blob(out, parcel->bytes + shared, parcel->length - shared);
    brm_buffer spare = *previous;
    *previous = *parcel;
    *parcel = spare;
}

static bool take_parcel(byte_reader *in, brm_buffer *previous)
{
    previous->length = (size_t)take_number(in, previous->length);
    byte_reader rest = take_blob(in);
    return brm_buffer_add(previous, rest.next, rest.left);
}

static bool write_zone(brm_fleet *fleet, const fleet_zone *area, brm_buffer *out)
{
    brm_buffer_clear(&fleet->previous);
    brm_buffer_clear(out);
    put_number(out, area->mail_read);
    put_number(out, area->out.serial);
    put_blob(out, area->out.letters.bytes, area->out.letters.length);
    for (uint32_t i = 0; i < fleet->def.zone_count; i++) {
        put_number(out, area->delivered[i]);
    }
    for (size_t i = 0; i < area->residents.count; i++) {
        const resident *creature = area->residents.items[i];
        brm_result result = courier_pack(&fleet->carrier, creature->key.id, creature->agent);
        if (result != BRM_OK) {
            snprintf(fleet->nats.error, sizeof fleet->nats.error, "cannot save zone %u: %s",
                     area->number, brm_result_name(result));
            brm_fleet_check_memory(fleet, result != BRM_ERROR_MEMORY);
            return false;
        }
        put_number(out, creature->key.id);
        put_parcel(out, &fleet->carrier.parcel, &fleet->previous);
    }
    return brm_fleet_check_memory(fleet, !out->failed);
}

// What the head says of a checkpoint is its hash, then the sequence number of each part.
static bool store_parts(brm_fleet *fleet, const fleet_zone *area, byte_reader bytes,
                        brm_buffer *pointer)
{
    put_fixed(pointer, brm_hash_bytes(BRM_HASH_START, bytes.next, bytes.left), 8);
    while (bytes.left > 0) {
        uint64_t sequence;
        size_t size = bytes.left < fleet->nats.max_payload ? bytes.left : fleet->nats.max_payload;
        byte_reader part = {take_bytes(&bytes, size), size, false};
        if (brm_store_append(&fleet->nats, LOG_PARTS, area->number, part, NULL, &sequence) !=
            STORE_DONE) {
            return false;
        }
        put_number(pointer, sequence);
    }
    return brm_fleet_check_memory(fleet, !pointer->failed);
}

// No head names them, or ever will. In a full store they would take the room that leases need.
static void discard_parts(brm_fleet *fleet, byte_reader pointer)
{
    take_fixed(&pointer, 8);
    while (pointer.left > 0) {
        brm_store_delete_part(&fleet->nats, take_number(&pointer, UINT64_MAX));
    }
}

// Only what is older than a committed checkpoint is deleted, so even a replaced worker does no
// harm.
static void tidy(brm_fleet *fleet, fleet_zone *area)
{
    byte_reader pointer = buffer_reader(&area->checkpoint);
    take_fixed(&pointer, 8);
    brm_store_trim(&fleet->nats, LOG_PARTS, area->number, take_number(&pointer, UINT64_MAX));
    if (area->mail_cut < area->mail_read) {
        brm_store_trim(&fleet->nats, LOG_MAIL, area->number, area->mail_read + 1);
        area->mail_cut = area->mail_read;
    }
}

bool brm_zone_checkpoint(brm_fleet *fleet, fleet_zone *area, bool gives_up)
{
    brm_buffer pointer = {.allocator = &fleet->def.allocator};
    if (fleet->nats.is_silent) {
        return false;
    }
    area->checkpointed_at = brm_fleet_clock();
    store_outcome outcome = STORE_NOTHING;
    if (brm_outbox_seal(fleet, &area->out, area) && write_zone(fleet, area, &fleet->bytes) &&
        store_parts(fleet, area, buffer_reader(&fleet->bytes), &pointer)) {
        outcome = brm_lease_write(fleet, area, gives_up ? 0 : fleet->self, buffer_reader(&pointer));
    }
    if (outcome == STORE_NOTHING && !pointer.failed) {
        discard_parts(fleet, buffer_reader(&pointer));
    }
    if (outcome != STORE_DONE) {
        brm_buffer_free(&pointer);
        return false;
    }
    brm_buffer_free(&area->checkpoint);
    area->checkpoint = pointer;
    area->out.sendable = area->out.letters.length;
    fleet->info.checkpoints++;
    brm_outbox_send(fleet, &area->out, area);
    tidy(fleet, area);
    brm_mail_expire_forwardings(area);
    if (gives_up) {
        brm_zone_drop(fleet, area);
    }
    return true;
}

static store_outcome fetch_parts(brm_fleet *fleet, const fleet_zone *area, brm_buffer *out)
{
    byte_reader pointer = buffer_reader(&area->checkpoint);
    uint64_t hash = take_fixed(&pointer, 8);
    store_outcome outcome = STORE_DONE;
    while (outcome == STORE_DONE && pointer.left > 0) {
        outcome = brm_store_read_part(&fleet->nats, take_number(&pointer, UINT64_MAX), out);
    }
    bool is_whole =
        !pointer.failed && hash == brm_hash_bytes(BRM_HASH_START, out->bytes, out->length);
    return outcome == STORE_DONE && !is_whole ? STORE_NOTHING : outcome;
}

static bool read_zone(brm_fleet *fleet, fleet_zone *area, byte_reader in)
{
    area->mail_read = take_number(&in, UINT64_MAX - 1);
    area->out.serial = take_number(&in, UINT64_MAX);
    if (!brm_fleet_check_memory(fleet, buffer_assign(&area->out.letters, take_blob(&in)))) {
        return false;
    }
    area->out.sendable = area->out.letters.length;
    for (uint32_t i = 0; i < fleet->def.zone_count; i++) {
        area->delivered[i] = take_number(&in, UINT64_MAX);
    }
    brm_buffer_clear(&fleet->previous);
    while (in.left > 0 && area->is_held) {
        brm_entity creature = take_number(&in, UINT64_MAX);
        if (reader_require(&in,
                           brm_fleet_check_memory(fleet, take_parcel(&in, &fleet->previous)))) {
            brm_zone_admit(fleet, area, creature, buffer_reader(&fleet->previous));
        }
    }
    return !in.failed;
}

void brm_zone_occupy(brm_fleet *fleet, fleet_zone *area)
{
    if (!brm_lease_take(fleet, area)) {
        return;
    }
    brm_buffer saved = {.allocator = &fleet->def.allocator};
    bool is_new = area->checkpoint.length == 0;
    store_outcome outcome = is_new ? STORE_DONE : fetch_parts(fleet, area, &saved);
    area->delivered =
        brm_allocate_array(&fleet->def.allocator, fleet->def.zone_count, sizeof(uint64_t));
    area->is_held = brm_fleet_check_memory(fleet, area->delivered != NULL) && outcome == STORE_DONE;
    fleet->info.zones += area->is_held;
    bool is_sound = area->is_held && (is_new || read_zone(fleet, area, buffer_reader(&saved)));
    brm_buffer_free(&saved);
    if (!is_sound) {
        brm_zone_drop(fleet, area);
    }
    if (outcome == STORE_NOTHING) {
        // It is left as it is: an empty zone in its place would destroy what might be recovered.
        snprintf(fleet->nats.error, sizeof fleet->nats.error,
                 "the checkpoint of zone %u is missing or corrupt", area->number);
        area->shunned_until = brm_fleet_clock() + 2 * fleet->def.lease;
    }
    if (area->is_held && is_new && fleet->def.populate != NULL) {
        fleet->def.populate(fleet->def.context, fleet, area->number);
    }
    area->checkpointed_at = is_new ? 0 : brm_fleet_clock();
    if (area->is_held && fleet->def.holding != NULL) {
        fleet->def.holding(fleet->def.context, area->number, area->epoch, true);
    }
}

brm_result brm_fleet_add(brm_fleet *fleet, uint32_t zone, brm_entity creature, brm_agent agent)
{
    if (fleet == NULL || zone >= fleet->def.zone_count || creature == 0 ||
        map_get(&fleet->homes, creature) != NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    if (!fleet->zones[zone].is_held ||
        (agent.generation != 0 && !brm_is_alive(fleet->def.world, agent))) {
        return BRM_ERROR_STALE;
    }
    resident *added = enrol(fleet, &fleet->zones[zone], creature);
    if (added == NULL) {
        return BRM_ERROR_MEMORY;
    }
    added->agent = agent;
    return BRM_OK;
}

brm_result brm_fleet_remove(brm_fleet *fleet, brm_entity creature)
{
    if (fleet == NULL || fleet->is_busy) {
        return fleet == NULL ? BRM_ERROR_ARGUMENT : BRM_ERROR_BUSY;
    }
    fleet_zone *area = map_get(&fleet->homes, creature);
    if (area == NULL) {
        return BRM_ERROR_STALE;
    }
    brm_zone_evict(fleet, area, roster_find(&area->residents, creature));
    return BRM_OK;
}

uint32_t brm_fleet_find(const brm_fleet *fleet, brm_entity creature, brm_agent *agent)
{
    const fleet_zone *area = fleet != NULL ? map_get(&fleet->homes, creature) : NULL;
    const resident *found = area != NULL ? roster_find(&area->residents, creature) : NULL;
    if (agent != NULL) {
        *agent = found != NULL ? found->agent : (brm_agent){0};
    }
    return area != NULL ? area->number : BRM_NO_ZONE;
}
