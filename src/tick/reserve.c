#include "tick/reserve.h"

#include "tick/claim.h"
#include "tick/suspend.h"

// What the core's `entity_gains` keep for one entity while claims are decided.
enum {
    NEW_HOLDERS,
    LATEST_HOLDER, // its index, plus 1
    LATEST_CLAIMS, // how many that one has
};

static bool held_before(const brm_thread *thread, brm_entity entity)
{
    return brm_count_reservations(&thread->core->reservations, entity,
                                  thread->vm.call.agent.index) > 0;
}

static uint32_t count_holders(const brm_core *core, brm_entity entity)
{
    return brm_count_reservations(&core->reservations, entity, BRM_ANY_HOLDER);
}

void brm_do_claimed(brm_thread *thread, const brm_op *op)
{
    brm_value *value = brm_register_at(thread, op, 0);
    uint32_t holders = count_holders(thread->core, value->as_entity);
    value->as_bool = holders > 1 || (holders == 1 && !held_before(thread, value->as_entity));
}

// NULL when out of memory.
static uint32_t *gains_of(const brm_thread *thread, brm_entity entity)
{
    uint32_t *gains = brm_tally_at(&thread->core->entity_gains, &thread->core->allocator, entity);
    if (gains != NULL && gains[LATEST_HOLDER] != thread->vm.call.agent.index + 1) {
        gains[LATEST_HOLDER] = thread->vm.call.agent.index + 1;
        gains[LATEST_CLAIMS] = 0;
    }
    return gains;
}

uint32_t brm_decide_reservation(brm_thread *thread, const brm_op *op)
{
    int32_t max = brm_int_at(brm_operand_at(thread, op, 0));
    brm_entity entity = brm_entity_of_claim(thread->vm.record, brm_node_of(thread, op->node));
    int64_t holders = count_holders(thread->core, entity);
    bool holds = entity != 0 && held_before(thread, entity);
    if (entity != 0 && !holds && (holders < max || thread->core->is_granting)) {
        thread->vm.effects += holders < max;
        if (!thread->core->is_granting) {
            return brm_suspend(thread, op) ? BRM_CLAIM_SUSPENDED : BRM_CLAIM_STARVED;
        }
        const uint32_t *gains = gains_of(thread, entity);
        if (gains == NULL) {
            return BRM_CLAIM_STARVED;
        }
        holds = gains[LATEST_CLAIMS] > 0;
        holders += gains[NEW_HOLDERS];
    }
    bool is_granted = holds || (entity != 0 && holders < max);
    brm_notify_value(thread, BRM_NOTICE_READ, op->node, "entity", brm_entity_value(entity));
    brm_notify_value(thread, BRM_NOTICE_READ, op->node, "holders", brm_int((int32_t)holders));
    brm_notify_value(thread, BRM_NOTICE_GUARD, op->node, NULL, brm_bool(is_granted));
    return is_granted ? BRM_CLAIM_GRANTED : BRM_CLAIM_REFUSED;
}

// False when out of memory.
static bool change_now(brm_core *core, uint32_t index, brm_entity entity, int change)
{
    brm_reservations *table = &core->reservations;
    if (change > 0 && !brm_fit_reservations(table, &core->allocator, table->count + 2)) {
        return false;
    }
    core->world_changed |=
        brm_change_reservation(table, entity, index, change) ? BRM_RESERVATIONS_BIT : 0;
    return true;
}

// The command's `id` says whether it adds. Its agent may be gone.
static brm_result apply(brm_world *world, const brm_command *command, const void *entity)
{
    return change_now(world->core, command->agent.index, brm_u64_at(entity),
                      command->id != 0 ? 1 : -1)
               ? BRM_OK
               : BRM_ERROR_MEMORY;
}

void brm_queue_reservation(brm_thread *thread, brm_node claim, int change)
{
    brm_entity entity = brm_entity_of_claim(thread->vm.record, brm_node_of(thread, claim));
    void *payload = brm_enqueue_effect(
        thread, (brm_command){apply, {thread->vm.call.agent}, change > 0, sizeof entity});
    uint32_t *gains =
        thread->core->is_granting && !held_before(thread, entity) ? gains_of(thread, entity) : NULL;
    thread->vm.effects++;
    if (payload != NULL) {
        brm_put_u64_at(payload, entity);
    }
    if (gains != NULL) {
        gains[LATEST_CLAIMS] += (uint32_t)change;
        gains[NEW_HOLDERS] += gains[LATEST_CLAIMS] == (change > 0) ? (uint32_t)change : 0;
    }
}

bool brm_reserve_now(brm_core *core, uint32_t index, brm_entity entity, int32_t max)
{
    bool has_room = (int64_t)count_holders(core, entity) < max ||
                    brm_count_reservations(&core->reservations, entity, index) > 0;
    return entity != 0 && has_room && change_now(core, index, entity, 1);
}
