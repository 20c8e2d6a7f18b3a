// What a leaf can ask of its own call.
#include "base/hash.h"
#include "tick/visit.h"
#include "world/admit.h"
#include "world/variables.h"

// NULL if the call has returned.
static brm_thread *thread_of(const brm_call *call)
{
    return call != NULL && call->world->vm.record != NULL ? call->world : NULL;
}

brm_status brm_sleep(const brm_call *call, brm_time duration)
{
    brm_thread *thread = thread_of(call);
    if (thread != NULL) {
        thread->vm.asleep_until = brm_deadline(&thread->vm, duration);
    }
    return BRM_RUNNING;
}

brm_result brm_output(const brm_call *call, uint32_t param, brm_value value)
{
    brm_thread *thread = thread_of(call);
    if (thread == NULL) {
        return BRM_ERROR_ARGUMENT;
    }
    const brm_plan_node *node = brm_node_of(thread, call->node);
    const brm_symbol *leaf = node->clause->symbol;
    if (leaf == NULL || leaf->decl.kind < BRM_DECL_ACTION || param >= leaf->decl.param_count ||
        !leaf->params[param]->info.is_out) {
        return brm_fail(&thread->fault, BRM_ERROR_ARGUMENT,
                        "parameter %u of `%s`, counting from 0, is not an `out` parameter", param,
                        node->clause->name);
    }
    const brm_param_info *info = &leaf->params[param]->info;
    brm_cell cell;
    brm_result result = brm_admit(thread, &value, info, &cell);
    if (result == BRM_OK && node->args[param].kind == BRM_TERM_VARIABLE) {
        brm_write(thread, &node->args[param].place, cell, false);
    }
    return result;
}

// SplitMix64.
uint32_t brm_random(const brm_call *call)
{
    brm_thread *thread = thread_of(call);
    return thread != NULL ? (uint32_t)(brm_mix(thread->vm.record->random += BRM_GOLDEN_GAMMA) >> 32)
                          : 0;
}

float brm_random_between(const brm_call *call, float low, float high)
{
    float share = (float)(brm_random(call) >> 8) / 16777216.0F;
    return low + (high - low) * share;
}

brm_ticket brm_get_ticket(const brm_call *call)
{
    brm_thread *thread = thread_of(call);
    const brm_plan_node *node = thread != NULL ? brm_node_of(thread, call->node) : NULL;
    if (node == NULL || node->kind != BRM_CLAUSE_TASK || thread->is_stopping ||
        call->state != brm_field(thread->vm.record, node->block)) {
        return (brm_ticket){{0, 0}, 0};
    }
    uint32_t serial = brm_load_u32(thread->vm.record, node->state + BRM_LEAF_TICKET);
    if (serial == 0) {
        serial = brm_load_u32(thread->vm.record, BRM_TICKET_COUNTER) % UINT32_MAX + 1;
        brm_store_u32(thread->vm.record, BRM_TICKET_COUNTER, serial);
        brm_store_u32(thread->vm.record, node->state + BRM_LEAF_TICKET, serial);
    }
    return (brm_ticket){call->agent, serial};
}
