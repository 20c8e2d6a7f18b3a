// Claims on entities. The world's table says who held each when the step began.
#ifndef BRM_TICK_RESERVE_H
#define BRM_TICK_RESERVE_H

#include "tick/visit.h"

brm_helper brm_do_claimed; // the register, which has the entity

// For brm_ask_claim().
uint32_t brm_decide_reservation(brm_thread *thread, const brm_op *op);

// Takes the claim's place, with 1, or frees it with -1.
void brm_queue_reservation(brm_thread *thread, brm_node claim, int change);

// Between steps: gives an agent's claim a place, unless `max` others have. False if it has none.
bool brm_reserve_now(brm_core *core, uint32_t index, brm_entity entity, int32_t max);

static inline brm_entity brm_entity_of_claim(const brm_record *record, const brm_plan_node *claim)
{
    return brm_u64_at(brm_field(record, claim->locals[BRM_CLAIM_ENTITY].place.offset));
}

#endif
