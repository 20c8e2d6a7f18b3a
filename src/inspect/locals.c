// The locals and parameters that an agent keeps for each call of a tree.
#include "bramble/inspect.h"
#include "tick/running.h"
#include "util/sized_struct.h"
#include "world/commands.h"
#include "world/schedule.h"
#include "world/variables.h"

typedef struct local {
    brm_record *record;
    const brm_place *place;
    bool is_live;
} local;

static brm_result find_local(brm_world *world, brm_agent agent, brm_node id, uint32_t index,
                             local *found)
{
    brm_result result = brm_check_idle(world);
    result = result == BRM_OK ? brm_check_agent(world, agent, &found->record) : result;
    if (found->record == NULL) {
        return result;
    }
    const brm_plan *plan = brm_plan_of(world->core, found->record);
    const brm_plan_node *node = id < plan->node_count ? &plan->nodes[id] : NULL;
    if (node == NULL || (node->kind != BRM_CLAUSE_CALL && node->kind != BRM_CLAUSE_ROOT) ||
        index >= node->arg_count) {
        return brm_fail(&world->fault, BRM_ERROR_NOT_FOUND, "that node has no such local");
    }
    found->place = &node->places[index];
    found->is_live = brm_is_running(plan, found->record, id + 1);
    return BRM_OK;
}

brm_result brm_describe_local(brm_world *world, brm_agent agent, brm_node node, uint32_t index,
                              brm_local_info *info)
{
    local found = {0};
    brm_result result = find_local(world, agent, node, index, &found);
    if (found.place == NULL) {
        return result;
    }
    const brm_param_info *about = &found.place->variable->info;
    brm_local_info ours = {
        .name = about->name, .type = about->type, .enumeration = about->enumeration};
    if (found.is_live) {
        ours.value = brm_load_value(found.record, found.place->offset, about->type);
    }
    return brm_write_info(info, &ours, sizeof ours) ? BRM_OK : brm_refuse_null(world, "info");
}

brm_result brm_set_local(brm_world *world, brm_agent agent, brm_node node, uint32_t index,
                         brm_value value)
{
    local found = {0};
    brm_result result = find_local(world, agent, node, index, &found);
    if (found.place == NULL) {
        return result;
    }
    const brm_param_info *about = &found.place->variable->info;
    if (!found.is_live) {
        return brm_fail(&world->fault, BRM_ERROR_STALE,
                        "`%s` has a value only while its tree is running", about->name);
    }
    brm_cell cell;
    result = brm_admit(world, &value, about->type, brm_member_count(about->enumeration),
                       about->name, &cell);
    if (result != BRM_OK) {
        return result;
    }
    brm_store_cell(brm_field(found.record, found.place->offset), about->type, cell);
    brm_mark_dirty(world->core, agent.index, BRM_WOKEN_BY_WRITE);
    if ((found.record->flags & BRM_AGENT_WATCHED) != 0) {
        brm_notify_write(world, agent.index, BRM_NO_NODE, found.place, cell);
    }
    return brm_flush_if_idle(world);
}
