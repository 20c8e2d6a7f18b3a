#include "tick/claim.h"

#include "tick/reserve.h"
#include "tick/routines.h"
#include "tick/stop.h"
#include "tick/suspend.h"
#include "world/sweep.h"
#include "world/variables.h"

static brm_name *slot_of(const brm_thread *thread, brm_node claim)
{
    return thread->core->registry.names[brm_node_of(thread, claim)->places->name_id];
}

static uint32_t group_of(const brm_thread *thread, const brm_name *slot)
{
    return slot->scope == BRM_SCOPE_GROUP
               ? brm_extra_at(thread->core, thread->vm.call.agent.index)->group
               : 0;
}

static bool has_place(const brm_thread *thread, brm_node id)
{
    const brm_plan_node *node = brm_node_of(thread, id);
    return brm_is_claim_node(node) && brm_load_u8(thread->vm.record, node->state) != 0;
}

// How many places earlier agents have gained in this step. NULL when out of memory.
static uint32_t *gains_of(brm_thread *thread, const brm_name *slot)
{
    brm_core *core = thread->core;
    return brm_tally_at(&core->tally, &core->allocator,
                        (uint64_t)group_of(thread, slot) << 32 | slot->id);
}

// `change` is 1 or -1.
static void change_places(brm_thread *thread, brm_node id, int32_t change)
{
    const brm_plan_node *claim = brm_node_of(thread, id);
    brm_store_u8(thread->vm.record, claim->state, change > 0);
    if (claim->kind == BRM_CLAUSE_CLAIM_ENTITY) {
        brm_queue_reservation(thread, id, change);
        return;
    }
    thread->vm.call.node = id;
    brm_write(thread, claim->places, brm_whole_cell((uint32_t)change), true);
    brm_overlay *overlay = brm_overlay_of(thread, claim->places->name_id);
    if (overlay != NULL) {
        overlay->places += change;
    }
}

typedef struct own_places {
    const brm_thread *thread;
    const brm_name *slot;
    int64_t change;
} own_places;

static void count_as_free(void *context, brm_node id, brm_node child)
{
    (void)child;
    own_places *own = context;
    own->change -= brm_node_of(own->thread, id)->kind == BRM_CLAUSE_CLAIM &&
                   has_place(own->thread, id) && slot_of(own->thread, id) == own->slot;
}

// How the agent's own share of the slot has changed in this step, once its incumbent is stopped.
static int64_t own_change(brm_thread *thread, const brm_name *slot)
{
    const brm_overlay *overlay = brm_overlay_of(thread, slot->id);
    own_places own = {thread, slot, overlay != NULL ? overlay->places : 0};
    if (thread->vm.challenge != NULL) {
        brm_each_challenged(thread, count_as_free, &own);
    }
    return own.change;
}

static uint32_t decide(brm_thread *thread, const brm_op *op)
{
    int32_t max = brm_int_at(brm_operand_at(thread, op, 0));
    brm_name *slot = slot_of(thread, op->node);
    int64_t change = own_change(thread, slot);
    int64_t taken = brm_shared_value(thread->core, group_of(thread, slot), slot)->as_int + change;
    if (taken < max && change >= 0) { // else it is full, or the agent is taking back its own place
        thread->vm.effects++;
        if (!thread->core->is_granting) {
            return brm_suspend(thread, op) ? BRM_CLAIM_SUSPENDED : BRM_CLAIM_STARVED;
        }
        const uint32_t *gains = gains_of(thread, slot);
        if (gains == NULL) {
            return BRM_CLAIM_STARVED;
        }
        taken += *gains;
    }
    brm_notify_value(thread, BRM_NOTICE_READ, op->node, slot->text, brm_int((int32_t)taken));
    brm_notify_value(thread, BRM_NOTICE_GUARD, op->node, NULL, brm_bool(taken < max));
    return taken < max ? BRM_CLAIM_GRANTED : BRM_CLAIM_REFUSED;
}

void brm_ask_claim(brm_thread *thread, const brm_op *op)
{
    brm_vm *vm = &thread->vm;
    vm->choice = (brm_node_of(thread, op->node)->kind == BRM_CLAUSE_CLAIM
                      ? decide
                      : brm_decide_reservation)(thread, op);
    if (vm->choice == BRM_CLAIM_STARVED) {
        brm_starve(thread);
    } else if (vm->choice == BRM_CLAIM_GRANTED) {
        if (vm->challenge != NULL && !vm->is_branch_saved) {
            brm_save_branch(thread, op);
        }
        change_places(thread, op->node, 1);
    }
}

void brm_release_claim(brm_thread *thread, brm_node id)
{
    if (has_place(thread, id)) {
        change_places(thread, id, -1);
    }
}

void brm_do_release(brm_thread *thread, const brm_op *op)
{
    brm_release_claim(thread, op->node);
}

static void grant(brm_thread *thread, const brm_op *op)
{
    brm_continue_visit(thread, op);
    for (uint32_t id = thread->last_overlay; id != 0; id = thread->overlays[id].next) {
        int32_t places = thread->overlays[id].places;
        uint32_t *gains = places > 0 ? gains_of(thread, thread->core->registry.names[id]) : NULL;
        if (gains != NULL) {
            *gains += (uint32_t)places;
        }
    }
}

void brm_grant_claims(brm_world *world)
{
    brm_core *core = world->core;
    core->is_granting = true;
    brm_tally_clear(&core->tally);
    brm_tally_clear(&core->entity_gains);
    brm_resume_suspended(world, grant);
    for (uint32_t i = 0; core->has_uncollected && i < core->worker_count; i++) {
        brm_resume_suspended(core->workers[i], grant);
        brm_collect_queue(world, core->workers[i]);
    }
    core->is_granting = false;
}

typedef struct leaving {
    brm_thread *thread;
    bool has_claims;
} leaving;

static void leave_place(void *context, brm_node id, brm_node child)
{
    (void)child;
    leaving *agent = context;
    if (brm_node_of(agent->thread, id)->kind == BRM_CLAUSE_CLAIM &&
        slot_of(agent->thread, id)->scope == BRM_SCOPE_GROUP) {
        agent->has_claims = true;
        brm_release_claim(agent->thread, id);
    }
}

bool brm_leave_places(brm_thread *thread)
{
    leaving agent = {thread, false};
    brm_each_running(thread->plan, thread->vm.record, 0, leave_place, &agent);
    return agent.has_claims;
}

static void take_place_again(brm_thread *thread, brm_node id)
{
    const brm_plan_node *claim = brm_node_of(thread, id);
    int32_t max = brm_cell_int(brm_evaluate(thread, claim->value));
    if (claim->kind == BRM_CLAUSE_CLAIM_ENTITY) {
        brm_entity entity = brm_entity_of_claim(thread->vm.record, claim);
        brm_store_u8(thread->vm.record, claim->state,
                     brm_reserve_now(thread->core, thread->vm.call.agent.index, entity, max));
        return;
    }
    brm_name *slot = slot_of(thread, id);
    uint32_t group = group_of(thread, slot);
    if (brm_shared_value(thread->core, group, slot)->as_int < max) {
        brm_change one_more = brm_whole_change(brm_int(1), true);
        brm_store_u8(thread->vm.record, claim->state, true);
        brm_change_shared(thread->core, group, slot, &one_more);
    }
}

// In written order, as on entry: an inner claim must not take the place that its outer one needs.
void brm_take_places_again(brm_thread *thread)
{
    for (brm_node id = 0; id < thread->plan->node_count;) {
        const brm_plan_node *node = brm_node_of(thread, id);
        bool is_running = brm_is_running(thread->plan, thread->vm.record, id);
        if (is_running && brm_is_claim_node(node) && !has_place(thread, id)) {
            take_place_again(thread, id);
        }
        id = is_running ? id + 1 : node->end;
    }
}
