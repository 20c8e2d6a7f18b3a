#include "world/schedule.h"

#include "tick/beat.h"

static int32_t earlier(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t shifted(int32_t timer, brm_time units)
{
    return timer == BRM_NO_TIMER ? timer : (int32_t)(timer > units ? timer - units : 0);
}

// Timers count from an origin that moves every twelve days, so that they fit 32 bits.
static void move_origin(brm_core *core, brm_time units)
{
    core->timer_origin += units << BRM_TIMER_SHIFT;
    core->earliest = shifted(core->earliest, units);
    for (uint32_t number = 0; number < core->page_count; number++) {
        brm_page_entry *entry = &core->pages[number];
        for (uint32_t i = 0; i < BRM_PAGE_AGENTS; i++) {
            entry->page->timers[i] = shifted(entry->page->timers[i], units);
        }
        entry->earliest = shifted(entry->earliest, units);
        if (number % BRM_REGION_PAGES == 0) {
            int32_t *region = &core->region_earliest[number / BRM_REGION_PAGES];
            *region = shifted(*region, units);
        }
    }
}

// Returns the earliest timer of the pages that are not due.
static int32_t activate_region(brm_core *core, uint32_t region)
{
    uint32_t first = region * BRM_REGION_PAGES;
    int32_t earliest = BRM_NO_TIMER;
    for (uint32_t at = first; at < first + BRM_REGION_PAGES && at < core->page_count; at++) {
        if (core->pages[at].earliest <= core->timer_now) {
            brm_bitset_add(&core->active_pages, at);
        } else {
            earliest = earlier(earliest, core->pages[at].earliest);
        }
    }
    return earliest;
}

void brm_advance_clock(brm_core *core, brm_time now)
{
    // The first step has the beat at 0 on the agents' clock.
    core->previous = core->step_count++ > 0 ? core->now : core->epoch - 1;
    core->now = now;
    brm_time units = (now - core->timer_origin) >> BRM_TIMER_SHIFT;
    if (units >= INT32_C(1) << 30) {
        move_origin(core, units);
        units = 0;
    }
    core->timer_now = (int32_t)units;
    if (core->earliest > core->timer_now) {
        return;
    }
    int32_t earliest = BRM_NO_TIMER;
    for (uint32_t region = 0; region * BRM_REGION_PAGES < core->page_count; region++) {
        if (core->region_earliest[region] <= core->timer_now) {
            core->region_earliest[region] = activate_region(core, region);
        }
        earliest = earlier(earliest, core->region_earliest[region]);
    }
    core->earliest = earliest;
}

// Which of 32 timers are due. Written with a table, compilers vectorise it.
static uint32_t due_among(const int32_t *timers, int32_t now)
{
#define FOUR_BITS(at) 1U << (at), 2U << (at), 4U << (at), 8U << (at)
    static const uint32_t bits[32] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                      FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
#undef FOUR_BITS
    uint32_t later = 0;
    for (uint32_t i = 0; i < 32; i++) {
        later |= bits[i] & (0U - (timers[i] > now));
    }
    return ~later;
}

static int32_t earliest_after(const brm_page *page, int32_t now)
{
    int32_t earliest = BRM_NO_TIMER;
    for (uint32_t i = 0; i < BRM_PAGE_AGENTS; i++) {
        earliest = earlier(earliest, page->timers[i] > now ? page->timers[i] : BRM_NO_TIMER);
    }
    return earliest;
}

// A timer that has fired stays as it is until the visit that sets the next.
uint64_t brm_fire_timers(brm_page_entry *entry, int32_t now)
{
    brm_page *page = entry->page;
    uint64_t due = due_among(page->timers, now) | (uint64_t)due_among(page->timers + 32, now) << 32;
    uint64_t woken = due & ~page->awake;
    for (uint64_t rest = page->watches != NULL ? woken : 0; rest != 0; rest &= rest - 1) {
        uint8_t *cause = &page->watches[brm_lowest_bit(rest)].woken_by;
        *cause = *cause != BRM_WOKEN_NOT ? *cause : BRM_WOKEN_BY_TIMER;
    }
    page->awake |= due;
    page->quick &= ~due;
    // A page with several due will most likely have more next time, so a look costs less than a
    // search.
    bool is_busy = (due & (due - 1)) != 0;
    entry->earliest = is_busy ? now + 1 : earliest_after(page, now);
    return woken;
}

void brm_wake_after(brm_core *core, uint32_t index, brm_time delay)
{
    brm_page_entry *entry = &core->pages[index / BRM_PAGE_AGENTS];
    int32_t *timer = &entry->page->timers[index % BRM_PAGE_AGENTS];
    int32_t *region = &core->region_earliest[index / BRM_PAGE_AGENTS / BRM_REGION_PAGES];
    *timer = earlier(*timer, brm_timer_after(core, delay));
    entry->earliest = earlier(entry->earliest, *timer);
    *region = earlier(*region, *timer);
    core->earliest = earlier(core->earliest, *timer);
}

void brm_rouse(brm_core *core, uint32_t index, brm_wake_cause cause)
{
    brm_page *page = brm_page_of(core, index);
    const brm_record *record = brm_record_in(page, index);
    if ((page->awake & brm_bit(index)) == 0) {
        if ((record->flags & (BRM_AGENT_PAUSED | BRM_AGENT_STOPPED)) != 0) {
            return;
        }
        if ((record->flags & BRM_AGENT_WATCHED) != 0) {
            page->watches[index % BRM_PAGE_AGENTS].woken_by = (uint8_t)cause;
        }
        // A beat that is not in the future may be owed on the first step, or to one left over.
        if ((record->flags & (BRM_AGENT_SLOWED | BRM_AGENT_RETHINK)) == BRM_AGENT_SLOWED &&
            core->step_count > 0 && core->backlog.first == core->backlog.end) {
            brm_time now = brm_clock_of(core, index);
            brm_time beat = brm_next_beat(now, brm_extra_at(core, index)->interval, record->phase);
            brm_wake_after(core, index, beat - now);
            return;
        }
    }
    brm_wake_in_page(core, index / BRM_PAGE_AGENTS, brm_bit(index), cause);
}

void brm_unschedule(brm_core *core, uint32_t index)
{
    brm_page *page = brm_page_of(core, index);
    page->awake &= ~brm_bit(index);
    page->quick &= ~brm_bit(index);
    page->timers[index % BRM_PAGE_AGENTS] = BRM_NO_TIMER;
}

uint32_t brm_count_due(brm_core *core, brm_index_range range, uint32_t limit, uint32_t *end)
{
    uint32_t count = 0;
    for (uint32_t number = brm_next_active(core, range, range.from / BRM_PAGE_AGENTS);
         number != BRM_NO_BIT; number = brm_next_active(core, range, number + 1)) {
        brm_page_entry *entry = &core->pages[number];
        if (entry->earliest <= core->timer_now) {
            core->woken_by[BRM_WOKEN_BY_TIMER] +=
                brm_count_bits(brm_fire_timers(entry, core->timer_now));
        }
        uint64_t due = entry->page->awake & brm_range_mask(range, number);
        if (brm_count_bits(due) >= limit - count) {
            for (; count + 1 < limit; count++) {
                due &= due - 1;
            }
            *end = number * BRM_PAGE_AGENTS + brm_lowest_bit(due) + 1;
            return limit;
        }
        count += brm_count_bits(due);
    }
    *end = range.to;
    return count;
}
