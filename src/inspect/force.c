// Results that a tool imposes on the nodes of watched agents.
#include "tick/notices.h"
#include "tick/routines.h"
#include "tick/running.h"
#include "world/schedule.h"
#include "world/sweep.h"

static bool has_lapsed(const brm_core *core, const brm_forced *forced)
{
    const brm_record *record = brm_record_for(core, forced->agent);
    return record == NULL || record->tree != forced->tree ||
           forced->reload_count != core->reload_count;
}

static void drop_lapsed_and(brm_core *core, brm_agent agent, brm_node node)
{
    size_t kept = 0;
    for (size_t i = 0; i < core->forced_count; i++) {
        const brm_forced *old = &core->forced[i];
        if (!has_lapsed(core, old) && (old->agent.index != agent.index || old->node != node)) {
            core->forced[kept++] = *old;
        }
    }
    core->forced_count = kept;
}

// The next step enters it again, which gives the result.
static void stop_running(brm_world *world, uint32_t index, brm_node node, brm_status result)
{
    world->core->phase = BRM_FLUSHING;
    brm_begin_agent(world, index);
    brm_tell_forced(world, node, result);
    brm_stop_nodes(world, node, BRM_STOP_HALTED);
    brm_store_u32(world->vm.record, brm_node_of(world, node)->strand, brm_before(node));
    brm_end_agent(world);
}

brm_result brm_force(brm_world *world, brm_agent agent, brm_node node, brm_status result)
{
    brm_record *record = NULL;
    brm_result checked = brm_check_idle(world);
    checked = checked == BRM_OK ? brm_check_agent(world, agent, &record) : checked;
    if (record == NULL) {
        return checked;
    }
    brm_core *core = world->core;
    const brm_plan *plan = brm_plan_of(core, record);
    const char *problem =
        result != BRM_READY && result != BRM_SUCCESS && result != BRM_FAILURE
            ? "a node is forced to BRM_SUCCESS or BRM_FAILURE, and freed with BRM_READY"
        : node >= plan->node_count || !brm_can_be_forced(&plan->nodes[node])
            ? "only a node of a tree or block can be forced: not a root, graph, state or handler"
        : result != BRM_READY && (record->flags & BRM_AGENT_WATCHED) == 0
            ? "only a watched agent's nodes can be forced; call brm_watch() first"
            : NULL;
    if (problem != NULL) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT, "%s", problem);
    }
    if (!brm_reserve(&core->allocator, &core->forced, &core->forced_capacity,
                     core->forced_count + 1, sizeof *core->forced)) {
        return brm_out_of_memory(&world->fault);
    }
    drop_lapsed_and(core, agent, node);
    if (result != BRM_READY) {
        core->forced[core->forced_count++] =
            (brm_forced){agent, record->tree, node, result, core->reload_count};
    }
    brm_mark_dirty(core, agent.index, BRM_WOKEN_BY_GAME);
    if (result != BRM_READY && brm_is_running(plan, record, node)) {
        stop_running(world, agent.index, node, result);
        return brm_flush_commands(world, BRM_OK);
    }
    return BRM_OK;
}
