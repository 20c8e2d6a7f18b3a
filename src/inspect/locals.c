// The locals and parameters that an agent keeps for its running nodes.
#include "bramble/inspect.h"
#include "tick/running.h"
#include "util/sized_struct.h"
#include "world/admit.h"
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
    if (node == NULL || index >= node->local_count) {
        return brm_fail(&world->fault, BRM_ERROR_NOT_FOUND, "that node has no such local");
    }
    found->place = &node->locals[index].place;
    found->is_live =
        brm_is_running(plan, found->record, node->kind == BRM_CLAUSE_ROOT ? id + 1 : id);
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
    brm_local_info ours = {.name = about->name,
                           .type = about->type,
                           .enumeration = about->enumeration,
                           .aggregate = about->aggregate};
    if (found.is_live) {
        ours.value = brm_value_at(brm_field(found.record, found.place->offset), about);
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
    if (brm_is_own_local(about->name)) {
        return brm_fail(&world->fault, BRM_ERROR_ARGUMENT,
                        "`%s` is its node's own, and cannot be written", about->name);
    }
    brm_cell cell;
    result = brm_admit(world, &value, about, &cell);
    if (result != BRM_OK) {
        return result;
    }
    void *content = brm_field(found.record, found.place->offset);
    value = brm_value_of(about->type, cell);
    brm_store_at(content, &value);
    brm_mark_dirty(world->core, agent.index, BRM_WOKEN_BY_WRITE);
    if ((found.record->flags & BRM_AGENT_WATCHED) != 0) {
        brm_notify_write(world, agent.index, BRM_NO_NODE, found.place, content);
    }
    return brm_flush_if_idle(world);
}
