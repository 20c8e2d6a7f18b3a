// The creatures that are in a zone.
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

static resident *add_resident(brm_fleet *fleet, fleet_zone *area, brm_entity creature)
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
    handover_depart(&fleet->handover, leaving.key.id, leaving.agent);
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

void brm_zone_admit(brm_fleet *fleet, fleet_zone *area, brm_entity creature, byte_reader packed)
{
    // It may have come round from a zone that this worker has lost without yet noticing.
    if (map_get(&fleet->homes, creature) != NULL) {
        brm_lease_enforce(fleet);
    }
    if (!area->is_held || map_get(&fleet->homes, creature) != NULL) {
        fleet->info.duplicates += area->is_held;
        return;
    }
    resident *added = add_resident(fleet, area, creature);
    if (added == NULL) {
        // The checkpoint has the creature; one made without it would lose it.
        brm_fleet_check_memory(fleet, false);
        brm_zone_drop(fleet, area);
        return;
    }
    added->agent = handover_unpack(&fleet->handover, creature, packed);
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
    resident *added = add_resident(fleet, &fleet->zones[zone], creature);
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
