#include "tick/running.h"

void brm_each_running(const brm_plan *plan, const brm_record *record, brm_node top,
                      brm_running_fn *each, void *context)
{
    brm_pc pc = brm_load_u32(record, plan->nodes[top].strand);
    if (!brm_rests_within(plan, pc, top)) {
        return;
    }
    brm_node child = brm_pc_node(pc);
    if (!brm_pc_is_outside(pc)) {
        const brm_plan_node *node = &plan->nodes[child];
        for (uint32_t i = 0; brm_has_strands(node) && i < node->child_count; i++) {
            brm_each_running(plan, record, node->children[i], each, context);
        }
        each(context, child, BRM_NO_NODE);
    }
    for (; child != top; child = plan->nodes[child].parent) {
        each(context, plan->nodes[child].parent, child);
    }
}

bool brm_is_running(const brm_plan *plan, const brm_record *record, brm_node node)
{
    brm_node parallel = plan->nodes[node].parent;
    while (parallel != BRM_NO_NODE && !brm_has_strands(&plan->nodes[parallel])) {
        parallel = plan->nodes[parallel].parent;
    }
    return (parallel == BRM_NO_NODE || brm_is_running(plan, record, parallel)) &&
           brm_rests_within(plan, brm_load_u32(record, plan->nodes[node].strand), node);
}
