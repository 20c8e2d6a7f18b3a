// Creating and destroying a worker, and the order of an update.
#include "fleet.h"

#include <stdio.h>

#include "../../src/util/sized_struct.h"

#define BUDGET (20 * BRM_MILLISECOND)
#define MAIL_INTERVAL (50 * BRM_MILLISECOND)
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

bool brm_fleet_check_memory(brm_fleet *fleet, bool succeeded)
{
    fleet->is_out_of_memory |= !succeeded;
    return succeeded;
}

// NULL, or what is wrong.
static const char *read_settings(brm_fleet_def *def, const brm_fleet_def *given)
{
    if (!brm_read_def(def, sizeof *def, given) || def->world == NULL || def->url == NULL ||
        *def->url == '\0' || !brm_allocator_is_whole(&def->allocator)) {
        return "the def needs a size, a world and a URL";
    }
    def->name = def->name != NULL ? def->name : "bramble";
    def->lease = def->lease != 0 ? def->lease : 3 * BRM_SECOND;
    def->checkpoint_interval =
        def->checkpoint_interval != 0 ? def->checkpoint_interval : BRM_SECOND;
    def->replicas += def->replicas == 0;
    size_t length = strspn(def->name, NAME_LETTERS);
    if (length == 0 || length > 32 || def->name[length] != '\0') {
        return "a fleet's name is 1 to 32 letters, digits, `_` and `-`";
    }
    if ((def->certificate_file == NULL) != (def->key_file == NULL)) {
        return "a certificate_file and its key_file are given together";
    }
    if (def->zone_count == 0 || def->zone_count > BRM_FLEET_MAX_ZONES) {
        return "a fleet has 1 to 1024 zones";
    }
    if (def->lease < 300 * BRM_MILLISECOND || def->lease > 3600 * BRM_SECOND ||
        def->checkpoint_interval < 0) {
        return "a lease is from 300 ms to an hour, and an interval is not negative";
    }
    return NULL;
}

static brm_result set_up(brm_fleet *fleet)
{
    const brm_fleet_def *def = &fleet->def;
    const brm_allocator *allocator = &def->allocator;
    fleet->head = fleet->bytes = fleet->item = fleet->previous = fleet->events.items =
        fleet->events.letters = (brm_buffer){.allocator = allocator};
    fleet->other_workers = (roster){.allocator = allocator, .item_size = sizeof(other_worker)};
    if (!handover_open(&fleet->handover, def->world, def->handover, allocator)) {
        return BRM_ERROR_ARGUMENT;
    }
    fleet->zones = brm_allocate_array(allocator, def->zone_count, sizeof *fleet->zones);
    fleet->sorting = brm_allocate_array(allocator, def->zone_count, sizeof *fleet->sorting);
    if (fleet->zones == NULL || fleet->sorting == NULL) {
        return BRM_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < def->zone_count; i++) {
        brm_zone_init(fleet, &fleet->zones[i], i);
        fleet->sorting[i].allocator = allocator;
    }
    brm_result result = brm_store_open(&fleet->nats, def);
    fleet->self = brm_store_unique_number();
    // Workers that start together begin at different zones, and so seldom race.
    fleet->turn = (uint32_t)(fleet->self % def->zone_count);
    return result == BRM_OK && fleet->self == 0 ? BRM_ERROR_MEMORY : result;
}

static void free_fleet(brm_fleet *fleet)
{
    brm_allocator allocator = fleet->def.allocator;
    uint32_t count = fleet->def.zone_count;
    for (uint32_t i = 0; fleet->zones != NULL && fleet->sorting != NULL && i < count; i++) {
        brm_zone_drop(fleet, &fleet->zones[i]);
        brm_buffer_free(&fleet->sorting[i]);
    }
    brm_store_close(&fleet->nats);
    handover_close(&fleet->handover);
    brm_outbox_free(&fleet->events);
    brm_buffer_free(&fleet->head);
    brm_buffer_free(&fleet->bytes);
    brm_buffer_free(&fleet->item);
    brm_buffer_free(&fleet->previous);
    roster_free(&fleet->other_workers);
    map_free(&fleet->homes, &allocator);
    free_value_room(&fleet->room, &allocator);
    brm_release_array(&allocator, fleet->zones, count, sizeof *fleet->zones);
    brm_release_array(&allocator, fleet->sorting, count, sizeof *fleet->sorting);
    brm_release_array(&allocator, fleet, 1, sizeof *fleet);
}

brm_result brm_fleet_create(const brm_fleet_def *def, brm_fleet **fleet, char *cause,
                            size_t cause_size)
{
    brm_fleet_def settings;
    const char *fault = fleet != NULL ? read_settings(&settings, def) : "`fleet` is NULL";
    brm_result result = fault != NULL ? BRM_ERROR_ARGUMENT : BRM_ERROR_MEMORY;
    brm_fleet *made =
        fault == NULL ? brm_allocate_array(&settings.allocator, 1, sizeof *made) : NULL;
    if (made != NULL) {
        made->def = settings;
        result = set_up(made);
        fault = *made->nats.error != '\0' ? made->nats.error : NULL;
    }
    if (cause != NULL) {
        snprintf(cause, cause_size, "%s",
                 result == BRM_OK ? ""
                 : fault != NULL  ? fault
                                  : brm_result_name(result));
    }
    if (result != BRM_OK && made != NULL) {
        free_fleet(made);
    }
    if (fleet != NULL) {
        *fleet = result == BRM_OK ? made : NULL;
    }
    return result;
}

static void send_events(brm_fleet *fleet)
{
    brm_outbox_seal(fleet, &fleet->events, NULL);
    fleet->events.sendable = fleet->events.letters.length;
    brm_outbox_send(fleet, &fleet->events, NULL);
}

void brm_fleet_destroy(brm_fleet *fleet)
{
    if (fleet == NULL) {
        return;
    }
    fleet->is_busy = true;
    fleet->nats.is_silent = false;
    brm_store_send_heartbeat(&fleet->nats, fleet->self, false);
    send_events(fleet);
    for (uint32_t i = 0; i < fleet->def.zone_count; i++) {
        if (fleet->zones[i].is_held) {
            brm_zone_checkpoint(fleet, &fleet->zones[i], true);
        }
    }
    free_fleet(fleet);
}

static void update_zone(brm_fleet *fleet, fleet_zone *area, brm_time deadline)
{
    brm_time now = brm_fleet_clock();
    if (now - area->looked_at >= MAIL_INTERVAL) {
        area->looked_at = now;
        while (area->is_held && brm_mail_read_letter(fleet, area) && brm_fleet_clock() < deadline) {
        }
    }
    // A creature that is on its way out stands still until the next checkpoint.
    brm_time wait = fleet->def.checkpoint_interval / (area->out.items.length > 0 ? 4 : 1);
    if (area->is_held && now - area->checkpointed_at >= wait) {
        brm_zone_checkpoint(fleet, area, false);
    } else if (area->is_held) {
        brm_outbox_send(fleet, &area->out, area);
    }
}

brm_result brm_fleet_update(brm_fleet *fleet)
{
    if (fleet == NULL || fleet->is_busy) {
        return fleet == NULL ? BRM_ERROR_ARGUMENT : BRM_ERROR_BUSY;
    }
    fleet->is_busy = true;
    fleet->is_out_of_memory = fleet->nats.is_silent = false;
    uint64_t refusals = fleet->nats.refusals;
    brm_lease_enforce(fleet);
    brm_balance_exchange_heartbeats(fleet);
    brm_lease_renew_all(fleet);
    send_events(fleet);
    brm_time deadline = brm_fleet_clock() + BUDGET;
    for (uint32_t i = 0; i < fleet->def.zone_count && brm_fleet_clock() < deadline; i++) {
        fleet_zone *area = &fleet->zones[fleet->turn];
        fleet->turn = (fleet->turn + 1) % fleet->def.zone_count;
        brm_balance_zone(fleet, area);
        if (area->is_held) {
            update_zone(fleet, area, deadline);
        }
    }
    brm_lease_enforce(fleet);
    fleet->is_busy = false;
    return fleet->is_out_of_memory            ? BRM_ERROR_MEMORY
           : fleet->nats.refusals != refusals ? BRM_ERROR_IO
                                              : BRM_OK;
}

brm_result brm_describe_fleet(const brm_fleet *fleet, brm_fleet_info *info)
{
    if (fleet == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    brm_fleet_info filled = fleet->info;
    filled.workers = (uint32_t)fleet->other_workers.count + 1;
    filled.creatures = (uint32_t)fleet->homes.count;
    filled.minds_lost = fleet->handover.brains_lost;
    filled.last_error = fleet->nats.error;
    for (uint32_t i = 0; i <= fleet->def.zone_count; i++) {
        const outbox *out = i < fleet->def.zone_count ? &fleet->zones[i].out : &fleet->events;
        filled.is_sending |= !outbox_is_empty(out);
    }
    return brm_write_info(info, &filled, sizeof filled) ? BRM_OK : BRM_ERROR_ARGUMENT;
}
