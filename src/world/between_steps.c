// What an add-on that works between steps needs to know of them.
#include "world/world.h"

brm_step_span brm_latest_step(const brm_world *world)
{
    if (world == NULL) {
        return (brm_step_span){0, 0};
    }
    const brm_core *core = world->core;
    // Before the first step `previous` lies below 0, so that a beat at 0 falls in that step.
    brm_time from = core->previous - core->epoch;
    return (brm_step_span){from > 0 ? from : 0, core->now - core->epoch};
}

bool brm_is_stepping(const brm_world *world)
{
    return world != NULL && world->core->phase != BRM_IDLE;
}

brm_result brm_glance(brm_world *world, brm_var var, const brm_agent *agents, uint32_t count,
                      brm_glimpse *glimpses)
{
    brm_result result = brm_check_idle(world);
    if (result != BRM_OK || count == 0) {
        return result;
    }
    if (agents == NULL || glimpses == NULL) {
        return brm_refuse_null(world, agents == NULL ? "agents" : "glimpses");
    }
    const brm_core *core = world->core;
    // Asking for them all first lets their waits for memory overlap.
    for (uint32_t i = 0; i < count; i++) {
        brm_prefetch_agent(core, agents[i]);
    }
    const brm_place *place = NULL;
    for (uint32_t i = 0, tree = 0; i < count; i++) {
        const brm_record *record = brm_record_for(core, agents[i]);
        if (record != NULL && record->tree != tree) {
            tree = record->tree;
            place = brm_place_in(core, record, var.id);
            place = place != NULL && !place->is_shared && place->type == BRM_FLOAT ? place : NULL;
        }
        glimpses[i] = record == NULL || place == NULL
                          ? (brm_glimpse){0}
                          : (brm_glimpse){true, (record->flags & BRM_AGENT_PAUSED) != 0,
                                          (record->flags & BRM_AGENT_WATCHED) != 0,
                                          brm_load_float(record, place->offset)};
    }
    return BRM_OK;
}
