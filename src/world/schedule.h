// Which agents a step must visit. An agent is awake, or has one timer, or both. A visit that was
// not needed changes nothing, so timers are coarse and may be early, and none is ever searched for
// in order to cancel it.
#ifndef BRM_WORLD_SCHEDULE_H
#define BRM_WORLD_SCHEDULE_H

#include "world/world.h"

#define BRM_REGION_PAGES 64
#define BRM_TIMER_SHIFT 10 // a timer counts units of about a millisecond
#define BRM_NO_TIMER INT32_MAX

// An agent with one of these needs brm_rouse(), where brm_wake_in_page() does for others.
#define BRM_NEEDS_ROUSING \
    (BRM_AGENT_PAUSED | BRM_AGENT_STOPPED | BRM_AGENT_WATCHED | BRM_AGENT_SLOWED)

// The timer for a time that is `delay` after the latest step, which may be BRM_NEVER.
static inline int32_t brm_timer_after(const brm_core *core, brm_time delay)
{
    if (delay >= (brm_time)1 << (29 + BRM_TIMER_SHIFT)) {
        return delay >= BRM_TIME_MAX ? BRM_NO_TIMER : core->timer_now + (INT32_C(1) << 29);
    }
    return (int32_t)((core->now - core->timer_origin + delay) >> BRM_TIMER_SHIFT);
}

// Moves the clock on, and makes active each page that has a timer due.
void brm_advance_clock(brm_core *core, brm_time now);

// Wakes the page's agents whose timers are due. Returns those that were asleep.
uint64_t brm_fire_timers(brm_page_entry *entry, int32_t now);

// Brings the schedule up to date with what a sweep left in a page's entry.
static inline void brm_reschedule_page(brm_core *core, uint32_t number)
{
    const brm_page_entry *entry = &core->pages[number];
    int32_t *region = &core->region_earliest[number / BRM_REGION_PAGES];
    if (!entry->has_awake) {
        brm_bitset_remove(&core->active_pages, number);
    }
    if (entry->earliest < *region) {
        *region = entry->earliest;
        core->earliest = entry->earliest < core->earliest ? entry->earliest : core->earliest;
    }
}

// Brings its timer forward to that long after the latest step. Not during one.
void brm_wake_after(brm_core *core, uint32_t index, brm_time delay);

// Has the agent visited in full on its next step, unless it is paused or stopped. Not during one.
void brm_rouse(brm_core *core, uint32_t index, brm_wake_cause cause);

// The same, when what its guards read has changed.
static inline void brm_mark_dirty(brm_core *core, uint32_t index, brm_wake_cause cause)
{
    brm_record_at(core, index)->clean = 0;
    brm_rouse(core, index, cause);
}

static inline void brm_wake_in_page(brm_core *core, uint32_t number, uint64_t agents,
                                    brm_wake_cause cause)
{
    brm_page *page = core->pages[number].page;
    page->quick &= ~agents;
    if ((agents & ~page->awake) != 0) {
        core->woken_by[cause] += brm_count_bits(agents & ~page->awake);
        page->awake |= agents;
        brm_bitset_add(&core->active_pages, number);
    }
}

// brm_mark_dirty(), if `is_due`. For most agents it has no branch on that or on whether they sleep,
// so the game's next call need not wait for this one's loads.
BRM_INLINE void brm_mark_dirty_if(brm_core *core, uint32_t index, brm_record *record, bool is_due,
                                  brm_wake_cause cause)
{
    if (BRM_RARELY((record->flags & BRM_NEEDS_ROUSING) != 0)) {
        if (is_due) {
            brm_mark_dirty(core, index, cause);
        }
        return;
    }
    brm_page *page = brm_page_of(core, index);
    uint64_t agent = (uint64_t)is_due << index % BRM_PAGE_AGENTS;
    record->clean &= (uint16_t)(is_due - 1);
    core->woken_by[cause] += (agent & ~page->awake) != 0;
    page->quick &= ~agent;
    page->awake |= agent;
    brm_bitset_add_if(&core->active_pages, index / BRM_PAGE_AGENTS, is_due);
}

// brm_mark_dirty() for one of many in a page. Returns its bit if that is left to
// brm_wake_in_page().
static inline uint64_t brm_mark_dirty_in_bulk(brm_core *core, uint32_t index, brm_record *record,
                                              brm_wake_cause cause)
{
    record->clean = 0;
    if ((record->flags & BRM_NEEDS_ROUSING) == 0) {
        return brm_bit(index);
    }
    brm_rouse(core, index, cause);
    return 0;
}

void brm_unschedule(brm_core *core, uint32_t index);

// Those agents of a page that lie within a range.
static inline uint64_t brm_range_mask(brm_index_range range, uint32_t number)
{
    uint32_t first = number * BRM_PAGE_AGENTS;
    uint64_t mask = range.from > first ? ~(brm_bit(range.from) - 1) : ~UINT64_C(0);
    return range.to - first < BRM_PAGE_AGENTS ? mask & (brm_bit(range.to) - 1) : mask;
}

// The first active page from `number` on that the range reaches into, or BRM_NO_BIT.
static inline uint32_t brm_next_active(const brm_core *core, brm_index_range range, uint32_t number)
{
    number = brm_bitset_next(&core->active_pages, number);
    return number != BRM_NO_BIT && number * BRM_PAGE_AGENTS < range.to ? number : BRM_NO_BIT;
}

// Counts the agents that are due in a range, up to `limit`, which is above 0. `*end` gets the
// index after the one that reaches the limit, or else the range's end.
uint32_t brm_count_due(brm_core *core, brm_index_range range, uint32_t limit, uint32_t *end);

#endif
