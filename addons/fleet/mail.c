// Creatures and events on their way to a zone.
//
// A zone's letters are part of its checkpoint, and are sent only once that is committed. Whoever
// holds the zone next sends them again, so each bears a serial, and the receiver skips repeats.
#include <inttypes.h>
#include <stdio.h>

#include "fleet.h"

#define FORWARDING_TIME (30 * BRM_SECOND)

enum {
    ITEM_CREATURE,
    ITEM_EVENT,
    MAX_FIELDS = 64,
    MAX_WAITING_EVENTS = 64 << 20, // bytes
};

void brm_outbox_free(outbox *out)
{
    brm_buffer_free(&out->items);
    brm_buffer_free(&out->letters);
}

// Leaves the buffer as it was if memory runs out.
static bool put_addressed(brm_buffer *out, uint32_t destination, byte_reader bytes)
{
    size_t length = out->length;
    put_number(out, destination);
    put_blob(out, bytes.next, bytes.left);
    bool is_written = !out->failed;
    out->length = is_written ? out->length : length;
    out->failed = false;
    return is_written;
}

static bool close_letter(outbox *out, uint32_t destination, brm_buffer *letter)
{
    bool is_closed =
        letter->length == 0 ||
        (!letter->failed && put_addressed(&out->letters, destination, buffer_reader(letter)));
    brm_buffer_clear(letter);
    return is_closed;
}

bool brm_outbox_seal(brm_fleet *fleet, outbox *out, const fleet_zone *source)
{
    size_t length = out->letters.length;
    bool is_sealed = true;
    for (byte_reader items = buffer_reader(&out->items); items.left > 0;) {
        uint32_t destination = take_u32(&items);
        byte_reader item = take_blob(&items);
        brm_buffer *letter = &fleet->sorting[destination];
        if (letter->length + item.left + LETTER_OVERHEAD > fleet->nats.max_payload) {
            is_sealed &= close_letter(out, destination, letter);
        }
        if (letter->length == 0) {
            put_number(letter, source != NULL ? source->number + 1 : 0);
            put_number(letter, ++out->serial);
        }
        put_blob(letter, item.next, item.left);
        is_sealed &= !letter->failed;
    }
    for (uint32_t i = 0; out->items.length > 0 && i < fleet->def.zone_count; i++) {
        is_sealed &= close_letter(out, i, &fleet->sorting[i]);
    }
    if (is_sealed) {
        brm_buffer_clear(&out->items);
    } else {
        out->letters.length = length;
    }
    return brm_fleet_check_memory(fleet, is_sealed);
}

// A worker of an earlier release cannot read the creatures in a zone's letters. It also cannot take
// a zone whose head is in today's format, so from then on the zone is safe to write to.
static bool can_read_creatures(brm_fleet *fleet, const fleet_zone *area)
{
    if (area->format != 0 && area->format < FLEET_FORMAT && area->holder != 0) {
        snprintf(fleet->nats.error, sizeof fleet->nats.error,
                 "zone %u is held by a worker of an earlier release, so its mail waits",
                 area->number);
    }
    return area->format == FLEET_FORMAT;
}

void brm_outbox_send(brm_fleet *fleet, outbox *out, const fleet_zone *source)
{
    byte_reader unsent = {(const uint8_t *)out->letters.bytes, out->sendable, false};
    for (byte_reader in = unsent; in.left > 0; unsent = in) {
        char token[48];
        uint64_t sequence;
        uint32_t destination = take_u32(&in);
        byte_reader letter = take_blob(&in);
        if (source != NULL && destination < fleet->def.zone_count &&
            !can_read_creatures(fleet, &fleet->zones[destination])) {
            break;
        }
        byte_reader start = letter;
        take_u32(&start);
        snprintf(token, sizeof token, "%" PRIx64 "-%" PRIu64, fleet->self,
                 take_number(&start, UINT64_MAX));
        if (brm_store_append(&fleet->nats, LOG_MAIL, destination, letter,
                             source == NULL ? token : NULL, &sequence) != STORE_DONE) {
            break;
        }
    }
    brm_buffer_cut(&out->letters, 0, out->sendable - unsent.left);
    out->sendable = unsent.left;
}

static void post_to(brm_fleet *fleet, const resident *creature, brm_event event,
                    const brm_value *data, uint32_t count)
{
    if (event.id == 0 || creature == NULL ||
        brm_post(fleet->def.world, creature->agent, event, data, count) != BRM_OK) {
        fleet->info.undelivered++;
    }
}

static void take_event(brm_fleet *fleet, fleet_zone *area, brm_entity creature, byte_reader in,
                       byte_reader whole)
{
    brm_value data[MAX_FIELDS];
    brm_event event = brm_find_event(fleet->def.world, take_text(&in));
    uint32_t count = (uint32_t)take_number(&in, MAX_FIELDS);
    // The zone's next holder reads the letter again.
    if (!reserve_value_room(&fleet->room, &fleet->def.allocator, in)) {
        brm_fleet_check_memory(fleet, false);
        brm_zone_drop(fleet, area);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        data[i] = take_value(&in, &fleet->room);
    }
    event.id = reader_is_done(&in) ? event.id : 0;
    const resident *here = roster_find(&area->residents, creature);
    const forwarding *moved = roster_find(&area->forwardings, creature);
    if (creature == 0) {
        for (size_t i = 0; i < area->residents.count; i++) {
            post_to(fleet, area->residents.items[i], event, data, count);
        }
    } else if (here != NULL || moved == NULL) {
        post_to(fleet, here, event, data, count);
    } else if (!brm_fleet_check_memory(fleet,
                                       put_addressed(&area->out.items, moved->zone, whole))) {
        brm_zone_drop(fleet, area);
    }
}

bool brm_mail_read_letter(brm_fleet *fleet, fleet_zone *area)
{
    if (brm_store_read_mail(&fleet->nats, area->number, &area->mail_read, &fleet->bytes) !=
        STORE_DONE) {
        return false;
    }
    byte_reader letter = buffer_reader(&fleet->bytes);
    uint64_t source = take_number(&letter, fleet->def.zone_count);
    uint64_t serial = take_number(&letter, UINT64_MAX);
    if (source != 0) {
        reader_require(&letter, serial > area->delivered[source - 1]);
        area->delivered[source - 1] = letter.failed ? area->delivered[source - 1] : serial;
    }
    while (letter.left > 0 && area->is_held) {
        byte_reader whole = take_blob(&letter);
        byte_reader item = whole;
        uint64_t kind = take_number(&item, ITEM_EVENT);
        brm_entity creature = take_number(&item, UINT64_MAX);
        if (kind == ITEM_CREATURE && creature != 0) {
            brm_zone_admit(fleet, area, creature, item);
            fleet->info.moved_in++;
        } else if (!item.failed) {
            take_event(fleet, area, creature, item, whole);
        }
    }
    return true;
}

void brm_mail_expire_forwardings(fleet_zone *area)
{
    brm_time now = brm_fleet_clock();
    for (size_t i = area->forwardings.count; i-- > 0;) {
        forwarding *moved = area->forwardings.items[i];
        if (moved->until <= now) {
            roster_remove(&area->forwardings, moved);
        }
    }
}

static brm_buffer *begin_item(brm_fleet *fleet, uint64_t kind, brm_entity creature)
{
    brm_buffer_clear(&fleet->item);
    put_number(&fleet->item, kind);
    put_number(&fleet->item, creature);
    return &fleet->item;
}

static brm_result end_item(brm_fleet *fleet, outbox *out, uint32_t destination)
{
    if (fleet->item.length + LETTER_OVERHEAD > fleet->nats.max_payload) {
        return BRM_ERROR_LIMIT;
    }
    return !fleet->item.failed &&
                   put_addressed(&out->items, destination, buffer_reader(&fleet->item))
               ? BRM_OK
               : BRM_ERROR_MEMORY;
}

brm_result brm_fleet_move(brm_fleet *fleet, brm_entity creature, uint32_t zone)
{
    if (fleet == NULL || zone >= fleet->def.zone_count) {
        return BRM_ERROR_ARGUMENT;
    }
    fleet_zone *area = map_get(&fleet->homes, creature);
    if (fleet->is_busy || area == NULL || area->number == zone) {
        return fleet->is_busy ? BRM_ERROR_BUSY : area == NULL ? BRM_ERROR_STALE : BRM_OK;
    }
    resident *leaving = roster_find(&area->residents, creature);
    forwarding *moved = roster_find(&area->forwardings, creature);
    moved = moved != NULL ? moved : roster_add(&area->forwardings, creature);
    brm_result result = moved != NULL ? handover_pack(&fleet->handover, creature, leaving->agent)
                                      : BRM_ERROR_MEMORY;
    if (result == BRM_OK) {
        const brm_buffer *packed = &fleet->handover.packed;
        brm_buffer_add(begin_item(fleet, ITEM_CREATURE, creature), packed->bytes, packed->length);
        result = end_item(fleet, &area->out, zone);
    }
    if (result == BRM_OK) {
        moved->zone = zone;
        moved->until = brm_fleet_clock() + FORWARDING_TIME;
        fleet->info.moved_out++;
        brm_zone_evict(fleet, area, leaving);
    } else if (moved != NULL) {
        roster_remove(&area->forwardings, moved);
    }
    return result;
}

// An event for a creature that may still be in a zone's outbox goes behind it. Sent directly, it
// would arrive first and find no one.
static outbox *outbox_for_event(brm_fleet *fleet, uint32_t zone, brm_entity creature)
{
    bool is_away = creature != 0 && map_get(&fleet->homes, creature) == NULL;
    for (uint32_t i = 0; is_away && i < fleet->def.zone_count; i++) {
        fleet_zone *area = &fleet->zones[i];
        const forwarding *moved = area->is_held && !outbox_is_empty(&area->out)
                                      ? roster_find(&area->forwardings, creature)
                                      : NULL;
        if (moved != NULL && moved->zone == zone) {
            return &area->out;
        }
    }
    return &fleet->events;
}

brm_result brm_fleet_post(brm_fleet *fleet, uint32_t zone, brm_entity creature, const char *event,
                          const brm_value *data, uint32_t count)
{
    if (fleet == NULL || zone >= fleet->def.zone_count || event == NULL || count > MAX_FIELDS ||
        (data == NULL && count > 0)) {
        return BRM_ERROR_ARGUMENT;
    }
    outbox *out = outbox_for_event(fleet, zone, creature);
    if (out->items.length + out->letters.length > MAX_WAITING_EVENTS) {
        return BRM_ERROR_LIMIT;
    }
    brm_buffer *item = begin_item(fleet, ITEM_EVENT, creature);
    put_text(item, event);
    put_number(item, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!put_value(item, data[i])) {
            return BRM_ERROR_TYPE;
        }
    }
    return end_item(fleet, out, zone);
}
