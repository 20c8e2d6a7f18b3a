// Adds one saved agent to a world.
#include "snapshot/saved_posts.h"
#include "tick/claim.h"
#include "tick/running.h"
#include "world/agents.h"
#include "world/groups.h"
#include "world/pages.h"

// Its place was in another counter, or another world.
static void forget_place(void *context, brm_node id, brm_node child)
{
    (void)child;
    brm_thread *thread = context;
    if (brm_is_claim_node(&thread->plan->nodes[id])) {
        brm_store_u8(thread->vm.record, thread->plan->nodes[id].state, false);
    }
}

static void claim_again(brm_thread *thread)
{
    brm_each_running(thread->plan, thread->vm.record, 0, forget_place, thread);
    brm_take_places_again(thread);
}

static brm_result slot(brm_loader *loader, const brm_saved_tree *tree, const brm_record *read)
{
    brm_world *world = loader->world;
    brm_core *core = world->core;
    uint32_t index;
    brm_result result = brm_take_index(core, tree->id, &index);
    if (result != BRM_OK) {
        return brm_refuse_slot(world, result);
    }
    brm_record *record = memcpy(brm_record_at(core, index), read, tree->migration.plan->size);
    if (!brm_set_clock(core, index, tree->image) || !brm_place_posts(loader, core, index) ||
        !brm_move_to_group(core, index, loader->def.group.index)) {
        brm_free_index(core, index);
        return brm_out_of_memory(&world->fault);
    }
    record->generation = brm_next_generation(core);
    loader->arrivals[0].agent = (brm_agent){index, record->generation};
    // The present stands for the step before the save, so the next must count the beats since.
    core->step_count += core->step_count == 0;
    return BRM_OK;
}

brm_result brm_restore_agent(brm_world *world, const brm_restore_def *def, brm_agent *agent)
{
    brm_agent unwanted;
    agent = agent != NULL ? agent : &unwanted;
    *agent = (brm_agent){0, 0};
    brm_loader loader;
    brm_result result = brm_open_loader(&loader, world, def, BRM_SNAPSHOT_AGENT);
    if (result != BRM_OK) {
        return result;
    }
    brm_record *record =
        (brm_record *)world->spare_records; // idle between steps, and fits any tree
    brm_time saved_at =
        loader.reader.format > 1 ? (brm_time)brm_get_number(&loader.reader, BRM_TIME_MAX) : -1;
    brm_saved_tree *tree = brm_get_tree(&loader);
    bool is_read = tree != NULL && brm_get_agent(&loader, tree, 0, record) != NULL;
    result = brm_finish_reading(&loader);
    result = result == BRM_OK ? brm_check_group(world, loader.def.group) : result;
    if (is_read && result == BRM_OK && (result = slot(&loader, tree, record)) == BRM_OK) {
        *agent = loader.arrivals[0].agent;
        if (!world->core->has_stepped) {
            world->core->awaits_clock = true;
            world->core->saved_at = saved_at >= 0 ? saved_at : tree->image->clock;
        }
        world->vm.call.is_new_agent = true;
        brm_welcome(&loader, claim_again);
        world->vm.call.is_new_agent = false;
    }
    brm_close_loader(&loader);
    return result;
}
