// The order of a composite's children. Entry 0 is how many children it has tried, and their
// ordinals follow, in the order of trying.
#ifndef BRM_TICK_ORDER_H
#define BRM_TICK_ORDER_H

#include "plan/plan.h"

static inline uint32_t brm_load_order(const brm_record *record, const brm_plan_node *node,
                                      uint32_t entry)
{
    return brm_order_width(node) == 1 ? brm_load_u8(record, node->order + entry)
                                      : brm_load_u32(record, node->order + entry * 4);
}

static inline void brm_store_order(brm_record *record, const brm_plan_node *node, uint32_t entry,
                                   uint32_t number)
{
    if (brm_order_width(node) == 1) {
        brm_store_u8(record, node->order + entry, (uint8_t)number);
    } else {
        brm_store_u32(record, node->order + entry * 4, number);
    }
}

#endif
