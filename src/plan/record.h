// An agent's memory: a brm_record, its program's variables and events (layout.h), the state of its
// tree's running nodes, and last what its cooldowns, holds and stopwatches remember (plan.h).
#ifndef BRM_PLAN_RECORD_H
#define BRM_PLAN_RECORD_H

#include "bramble/internal/vm.h"
#include "program/aggregate.h"

// A brm_pc is a strand's place in its tree. It rests at a node that is running, or before one that
// it will enter on its next step; an edit may also leave it after one, as if that had just ended.
// Everything above that node is running, so nothing else is stored.
#define BRM_PCS_PER_NODE 4

static inline brm_pc brm_at(brm_node node)
{
    return node * BRM_PCS_PER_NODE;
}

static inline brm_pc brm_before(brm_node node)
{
    return brm_at(node) + 1;
}

// `result` is BRM_SUCCESS or BRM_FAILURE.
static inline brm_pc brm_after(brm_node node, brm_status result)
{
    return brm_at(node) + (brm_pc)result;
}

static inline brm_node brm_pc_node(brm_pc pc)
{
    return pc / BRM_PCS_PER_NODE;
}

// Whether it is before or after its node, which is then not running.
static inline bool brm_pc_is_outside(brm_pc pc)
{
    return pc % BRM_PCS_PER_NODE != 0;
}

// With what its node has ended, if it is after that; else BRM_READY.
static inline brm_status brm_pc_result(brm_pc pc)
{
    return pc % BRM_PCS_PER_NODE >= BRM_SUCCESS ? (brm_status)(pc % BRM_PCS_PER_NODE) : BRM_READY;
}

enum {
    BRM_AGENT_STATUS = 3,          // the root's brm_status
    BRM_AGENT_GATED = 1 << 2,      // the root ended as it was entered, and waits for a beat
    BRM_AGENT_JUST_ENDED = 1 << 3, // it did so off the beat, in the latest step
    BRM_AGENT_HAS_POSTS = 1 << 4,
    BRM_AGENT_RETHINK = 1 << 5,
    BRM_AGENT_PAUSED = 1 << 6,
    BRM_AGENT_STOPPED = 1 << 7,
    BRM_AGENT_WATCHED = 1 << 8,
    BRM_AGENT_SLOWED = 1 << 9,   // it has an interval
    BRM_AGENT_DELAYED = 1 << 10, // spawned with a `first_step` before a load's clock was placed
};

#define BRM_TICKET_COUNTER ((uint32_t)sizeof(brm_record)) // a uint32_t
#define BRM_RECORD_VARIABLES (BRM_TICKET_COUNTER + 4)

// Past the header nothing is aligned, bar the leaves' own blocks.
static inline void *brm_field(const brm_record *record, uint32_t offset)
{
    return (char *)record + offset;
}

#define BRM_DEFINE_ACCESS(name, c_type)                                                      \
    static inline c_type brm_load_##name(const brm_record *record, uint32_t offset)          \
    {                                                                                        \
        return brm_##name##_at(brm_field(record, offset));                                   \
    }                                                                                        \
    static inline void brm_store_##name(brm_record *record, uint32_t offset, c_type content) \
    {                                                                                        \
        brm_put_##name##_at(brm_field(record, offset), content);                             \
    }
BRM_DEFINE_ACCESS(u8, uint8_t)
BRM_DEFINE_ACCESS(u16, uint16_t)
BRM_DEFINE_ACCESS(u32, uint32_t)
BRM_DEFINE_ACCESS(int, int32_t)
BRM_DEFINE_ACCESS(float, float)
BRM_DEFINE_ACCESS(time, brm_time)
#undef BRM_DEFINE_ACCESS

#endif
