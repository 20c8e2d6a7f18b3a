// Saving a zone to the store, and loading it from there.
#include <stdio.h>

#include "fleet.h"

// Most of a snapshot describes its tree, so only what differs from the creature before is written.
// Leaves `packed` in `previous`.
static void put_creature(brm_buffer *out, brm_buffer *packed, brm_buffer *previous)
{
    size_t shared = 0;
    while (shared < packed->length && shared < previous->length &&
           packed->bytes[shared] == previous->bytes[shared]) {
        shared++;
    }
    put_number(out, shared);
    put_blob(out, packed->bytes + shared, packed->length - shared);
    brm_buffer spare = *previous;
    *previous = *packed;
    *packed = spare;
}

static bool take_creature(byte_reader *in, brm_buffer *previous)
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
        brm_result result = handover_pack(&fleet->handover, creature->key.id, creature->agent);
        if (result != BRM_OK) {
            snprintf(fleet->nats.error, sizeof fleet->nats.error, "cannot save zone %u: %s",
                     area->number, brm_result_name(result));
            brm_fleet_check_memory(fleet, result != BRM_ERROR_MEMORY);
            return false;
        }
        put_number(out, creature->key.id);
        put_creature(out, &fleet->handover.packed, &fleet->previous);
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
static void trim_streams(brm_fleet *fleet, fleet_zone *area)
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
    trim_streams(fleet, area);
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
                           brm_fleet_check_memory(fleet, take_creature(&in, &fleet->previous)))) {
            brm_zone_admit(fleet, area, creature, buffer_reader(&fleet->previous));
        }
    }
    return !in.failed;
}

void brm_zone_take(brm_fleet *fleet, fleet_zone *area)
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
        area->retry_at = brm_fleet_clock() + 2 * fleet->def.lease;
    }
    if (area->is_held && is_new && fleet->def.populate != NULL) {
        fleet->def.populate(fleet->def.context, fleet, area->number);
    }
    area->checkpointed_at = is_new ? 0 : brm_fleet_clock();
    if (area->is_held && fleet->def.holding != NULL) {
        fleet->def.holding(fleet->def.context, area->number, area->epoch, true);
    }
}
