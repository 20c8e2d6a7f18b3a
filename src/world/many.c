// One call for many agents, for a game in a language from which each call into C is costly.
#include "world/admit.h"
#include "world/commands.h"
#include "world/schedule.h"

#define LOOK_AHEAD 8

BRM_INLINE brm_value value_at(brm_type type, const void *values, uint32_t index)
{
    if (type == BRM_NONE) {
        return ((const brm_value *)values)[index];
    }
    size_t stride = type == BRM_STRING ? sizeof(char *) : brm_type_size(type);
    return brm_value_of(type, brm_load_cell((const char *)values + index * stride, type));
}

// Gives the refusal that brm_set() would.
static brm_result check_write(brm_world *world, brm_agent agent, brm_var var,
                              const brm_value *value)
{
    const brm_core *core = world->core;
    const brm_record *record = brm_record_for(core, agent);
    const brm_place *place = record != NULL ? brm_place_in(core, record, var.id) : NULL;
    if (BRM_RARELY(place == NULL)) {
        // It is shared and of another program, or else reading it is refused too.
        brm_value unused;
        brm_result result = brm_get(world, agent, var, &unused);
        if (result != BRM_OK) {
            return result;
        }
        place = core->registry.names[var.id]->place;
    }
    brm_cell cell;
    return brm_admit(world, value, &place->variable->info, &cell);
}

// The usual case: living agents that no one watches, and a variable of their own that takes the
// values as they are. False, with nothing written, for any other.
BRM_INLINE bool set_plainly(brm_core *core, const brm_agent *agents, uint32_t count, brm_var var,
                            brm_type type, const void *values)
{
    brm_cell cell;
    for (uint32_t i = 0; i < count; i++) {
        brm_prefetch_agent(core, agents[count - i > LOOK_AHEAD ? i + LOOK_AHEAD : i]);
        const brm_record *record = brm_record_for(core, agents[i]);
        const brm_place *place = record != NULL ? brm_place_in(core, record, var.id) : NULL;
        brm_value value = value_at(type, values, i);
        if (place == NULL || place->is_shared || place->type != type ||
            (record->flags & BRM_AGENT_WATCHED) != 0 || !brm_fits_as_it_is(&value, type, &cell)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        brm_record *record = brm_record_at(core, agents[i].index);
        const brm_place *place = brm_place_in(core, record, var.id);
        brm_value value = value_at(type, values, i);
        bool has_changed =
            brm_replace_cell(brm_field(record, place->offset), type, brm_cell_of(&value));
        bool is_read = brm_is_read_now(core, record, place);
        brm_mark_dirty_if(core, agents[i].index, record, has_changed & is_read, BRM_WOKEN_BY_WRITE);
    }
    return true;
}

// Each type gets its own copy of the loops.
static bool try_plainly(brm_core *core, const brm_agent *agents, uint32_t count, brm_var var,
                        brm_type type, const void *values)
{
    switch (type) {
    case BRM_BOOL:
        return set_plainly(core, agents, count, var, BRM_BOOL, values);
    case BRM_INT:
        return set_plainly(core, agents, count, var, BRM_INT, values);
    case BRM_FLOAT:
        return set_plainly(core, agents, count, var, BRM_FLOAT, values);
    case BRM_ENTITY:
        return set_plainly(core, agents, count, var, BRM_ENTITY, values);
    default:
        return false;
    }
}

brm_result brm_set_many(brm_world *world, const brm_agent *agents, uint32_t count, brm_var var,
                        brm_type type, const void *values)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || count == 0) {
        return result;
    }
    if (agents == NULL || values == NULL) {
        return brm_refuse_null(world, agents == NULL ? "agents" : "values");
    }
    if ((uint32_t)type > BRM_ENUM) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                        "give lists and structs as an array of brm_value, with BRM_NONE");
    }
    if (try_plainly(world->core, agents, count, var, type, values)) {
        return BRM_OK;
    }
    for (uint32_t i = 0; i < count && result == BRM_OK; i++) {
        brm_value value = value_at(type, values, i);
        result = check_write(world, agents[i], var, &value);
    }
    // From here only an observer can get in the way, by removing an agent when it hears of a write.
    for (uint32_t i = 0; i < count && result == BRM_OK; i++) {
        result = brm_set(world, agents[i], var, value_at(type, values, i));
        result = result == BRM_ERROR_STALE ? BRM_OK : result;
    }
    return result;
}

brm_result brm_finish_many(brm_world *world, const brm_ticket *tickets, uint32_t count,
                           brm_status result)
{
    brm_result outcome = brm_check_caller(world);
    if (outcome == BRM_OK && tickets == NULL && count > 0) {
        return brm_refuse_null(world, "tickets");
    }
    for (uint32_t i = 0; i < count && outcome == BRM_OK; i++) {
        brm_prefetch_agent(world->core, tickets[count - i > LOOK_AHEAD ? i + LOOK_AHEAD : i].agent);
        outcome = brm_finish(world, tickets[i], result);
        outcome = outcome == BRM_ERROR_STALE ? BRM_OK : outcome;
    }
    return outcome;
}
