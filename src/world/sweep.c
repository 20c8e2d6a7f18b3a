#include "world/sweep.h"

#include "tick/delivery.h"
#include "tick/listeners.h"
#include "tick/shortcut.h"
#include "world/schedule.h"

#define CACHE_LINE 64
#define LARGE_CROWD 65536
#define UNUSUAL_FLAGS \
    (BRM_AGENT_HAS_POSTS | BRM_AGENT_RETHINK | BRM_AGENT_WATCHED | BRM_AGENT_SLOWED)

BRM_INLINE void meet(brm_thread *thread, brm_record *record, uint32_t index)
{
    thread->call.agent.index = index;
    thread->call.user = record->user;
    thread->call.agent.generation = record->generation;
    thread->record = record;
}

BRM_INLINE void adopt_plan(brm_thread *thread, const brm_record *record)
{
    thread->plan = brm_plan_of(thread->core, record);
    thread->code = &thread->plan->code;
}

static void begin_watching(brm_thread *thread)
{
    thread->is_watched = (thread->record->flags & BRM_AGENT_WATCHED) != 0;
    thread->code = thread->is_watched ? &thread->plan->watched_code : &thread->plan->code;
}

void brm_begin_agent(brm_thread *thread, uint32_t index)
{
    meet(thread, brm_record_at(thread->core, index), index);
    adopt_plan(thread, thread->record);
    thread->call.now = brm_clock_of(thread->core, index);
    thread->overlay_stamp++;
    brm_open_visit(thread);
    begin_watching(thread);
}

void brm_end_agent(brm_thread *thread)
{
    thread->record = NULL;
    thread->is_open = false;
    thread->is_watched = false;
}

BRM_INLINE brm_time with_alarm(const brm_thread *thread, brm_time wake)
{
    brm_time alarm =
        thread->plan->memory != 0 ? brm_load_time(thread->record, thread->plan->memory) : 0;
    return alarm != 0 && alarm < wake ? alarm : wake;
}

BRM_INLINE bool rings_alarm(brm_thread *thread)
{
    bool rings = with_alarm(thread, BRM_NEVER) <= thread->call.now;
    if (rings) {
        brm_store_time(thread->record, thread->plan->memory, 0);
        thread->record->clean = 0;
    }
    return rings;
}

// A slowed agent lives on the beats of its interval, and a period's beat falls on the next of them.
// Returns whether this step has one.
static bool keep_slow_time(brm_thread *thread, brm_time interval)
{
    uint16_t phase = thread->record->phase;
    brm_time previous = thread->call.now - thread->beat_gap;
    thread->beat_now -= brm_since_beat(thread->call.now, interval, phase);
    thread->beat_gap = thread->beat_now - (previous - brm_since_beat(previous, interval, phase));
    return thread->beat_gap > 0;
}

static void announce_visit(brm_thread *thread)
{
    uint32_t index = thread->call.agent.index;
    brm_watching *watching = &brm_page_of(thread->core, index)->watches[index % BRM_PAGE_AGENTS];
    brm_notice *notice = brm_notify(thread, index, BRM_NOTICE_VISIT, BRM_NO_NODE);
    if (notice != NULL) {
        notice->woken_by = (brm_wake_cause)watching->woken_by;
    }
    watching->woken_by = BRM_WOKEN_NOT;
}

BRM_INLINE void visit(brm_thread *thread)
{
    brm_run(thread, brm_open_strand(thread, thread->record->pc));
    thread->record->clean |= BRM_PLAIN_CLEAN;
}

BRM_INLINE void close_visit(brm_thread *thread)
{
    // Whatever it has just written, the guards that it came to rest beneath have not seen.
    if (BRM_RARELY(thread->written != 0) &&
        (thread->written & thread->plan->wake_sets[thread->record->pc]) != 0) {
        thread->record->clean = 0;
        brm_stay_awake(thread);
    }
    thread->is_open = false;
}

// From the end of the ordinary pass, if there was one.
BRM_INLINE void finish_unusual(brm_thread *thread)
{
    brm_record *record = thread->record;
    while (thread->is_delivering && brm_next_pass(thread)) {
        brm_run(thread, brm_reopen_strand(thread, record->pc));
    }
    if (thread->is_quick && (record->flags & UNUSUAL_FLAGS) != 0) {
        thread->is_quick = false;
        brm_stay_awake(thread);
    }
    close_visit(thread);
    thread->wake = with_alarm(thread, thread->wake);
    if ((record->flags & BRM_AGENT_SLOWED) != 0) {
        brm_time interval = brm_extra_at(thread->core, thread->call.agent.index)->interval;
        brm_time beat = brm_next_beat(thread->call.now, interval, record->phase);
        thread->wake = thread->wake > beat ? thread->wake : beat;
    }
    thread->is_watched = false;
    thread->code = &thread->plan->code;
}

BRM_INLINE void make_passes(brm_thread *thread)
{
    brm_record *record = thread->record;
    brm_time gap = thread->beat_gap;
    bool is_due =
        (record->flags & BRM_AGENT_SLOWED) == 0 ||
        keep_slow_time(thread, brm_extra_at(thread->core, thread->call.agent.index)->interval);
    if ((record->flags & BRM_AGENT_RETHINK) != 0) {
        brm_set_flags(record, BRM_AGENT_RETHINK, 0);
        thread->beat_gap = BRM_NEVER;
        is_due = true;
    }
    if (record->pc == brm_before(0) && thread->call.now < brm_first_step(thread)) {
        brm_wake_by(thread, brm_first_step(thread)); // its posts wait with it
    } else if (is_due) {
        begin_watching(thread);
        if (thread->is_watched) {
            announce_visit(thread);
        }
        if ((record->flags & BRM_AGENT_HAS_POSTS) != 0) {
            brm_begin_delivery(thread);
        }
        if (!thread->is_halted) {
            visit(thread);
        }
    } else {
        brm_stay_awake(thread);
    }
    finish_unusual(thread);
    thread->beat_gap = gap;
}

// Where a sweep has got to. A *plain* page has one tree and one clock, and no alarms or budget.
typedef struct cursor {
    brm_page *page;
    uint32_t first; // its first index
    int32_t earliest;
    bool is_plain;
} cursor;

// Records what a visit decided.
BRM_INLINE void schedule(const brm_thread *thread, cursor *at, uint32_t slot, brm_time wake,
                         bool is_quick)
{
    brm_page *page = at->page;
    if (wake <= thread->call.now) {
        page->timers[slot] = BRM_NO_TICK;
        return;
    }
    if (is_quick) {
        page->quick |= brm_bit(slot);
    } else {
        page->awake &= ~brm_bit(slot);
    }
    int32_t timer = brm_tick_after(thread->core, wake - thread->call.now);
    page->timers[slot] = timer;
    at->earliest = timer < at->earliest ? timer : at->earliest;
}

BRM_NO_INLINE static void conclude(brm_thread *thread, cursor *at)
{
    close_visit(thread);
    schedule(thread, at, thread->call.agent.index - at->first, with_alarm(thread, thread->wake),
             thread->is_quick);
}

BRM_NO_INLINE static void visit_usual(brm_thread *thread, cursor *at)
{
    brm_open_visit(thread);
    visit(thread);
    conclude(thread, at);
}

BRM_NO_INLINE static void visit_unusual(brm_thread *thread, cursor *at)
{
    brm_open_visit(thread);
    make_passes(thread);
    schedule(thread, at, thread->call.agent.index - at->first, thread->wake, thread->is_quick);
}

BRM_INLINE void visit_in_full(brm_thread *thread, cursor *at)
{
    ((thread->record->flags & UNUSUAL_FLAGS) == 0 ? visit_usual : visit_unusual)(thread, at);
}

// For an agent on a page that is not plain. Returns its places to rest.
BRM_INLINE const brm_op **adopt_agent(brm_thread *thread, const cursor *at, uint32_t slot)
{
    const brm_extra *extras = at->page->extras;
    adopt_plan(thread, thread->record);
    thread->call.now =
        thread->core->now - thread->core->epoch - (extras != NULL ? extras[slot].epoch : 0);
    return thread->code->resumes;
}

// The timer that it has is its guards'.
static void fall_asleep(const brm_thread *thread, cursor *at, const brm_op *place)
{
    uint32_t slot = thread->call.agent.index - at->first;
    int32_t *timer = &at->page->timers[slot];
    int32_t own = brm_tick_after(thread->core, thread->asleep_until - thread->call.now);
    brm_store_time(thread->record, place->wake, thread->asleep_until);
    *timer = own < *timer ? own : *timer;
    at->earliest = *timer < at->earliest ? *timer : at->earliest;
    at->page->quick &= ~brm_bit(slot);
    at->page->awake &= ~brm_bit(slot);
}

// Leaves agents for the next step, on which they think again so that they lose no beat.
static void postpone(const cursor *at, uint64_t agents)
{
    at->page->quick &= ~agents;
    for (; agents != 0; agents &= agents - 1) {
        brm_set_flags(brm_record_in(at->page, brm_lowest_bit(agents)), 0, BRM_AGENT_RETHINK);
    }
}

// Updates the task of each agent, and looks at no guard.
BRM_INLINE void update_each(brm_thread *thread, cursor *at, uint64_t agents, bool is_plain)
{
    char *records = (char *)brm_record_in(at->page, 0);
    size_t stride = at->page->stride;
    const brm_op **places = thread->code->resumes;
    for (; agents != 0; agents &= agents - 1) {
        uint32_t slot = brm_lowest_bit(agents);
        brm_record *record = (brm_record *)(records + slot * stride);
        meet(thread, record, at->first + slot);
        const brm_op *place = (is_plain ? places : adopt_agent(thread, at, slot))[record->pc];
        if (!brm_update_in_shortcut(thread, record, place)) {
            at->page->quick &= ~brm_bit(slot);
            conclude(thread, at);
            if (BRM_RARELY(thread->is_starved)) {
                postpone(at, agents & (agents - 1));
                return;
            }
        } else if (BRM_RARELY(thread->asleep_until != 0) &&
                   thread->asleep_until > thread->call.now) {
            fall_asleep(thread, at, place);
        }
    }
}

// An agent that is about to be visited. `route` is NULL if the visit must be a full one.
typedef struct arrival {
    brm_record *record;
    const brm_op *place;
    const brm_leg *route;
    uint32_t slot;
} arrival;

// The agents' places are looked up first, all at once: that is a chain of loads, which would else
// start only after each mispredicted branch of the agent before.
BRM_INLINE void visit_each(brm_thread *thread, cursor *at, uint64_t agents, bool is_plain)
{
    arrival arrivals[BRM_PAGE_AGENTS];
    arrival *end = arrivals;
    const brm_op **places = thread->code->resumes;
    for (; agents != 0; agents &= agents - 1, end++) {
        uint32_t slot = brm_lowest_bit(agents);
        brm_record *record = brm_record_in(at->page, slot);
        const brm_op *place =
            (is_plain ? places : brm_plan_of(thread->core, record)->code.resumes)[record->pc];
        bool is_usual =
            (record->flags & UNUSUAL_FLAGS) == 0 && (record->clean & BRM_PLAIN_CLEAN) != 0;
        *end = (arrival){record, place, is_usual ? place->route : NULL, slot};
        BRM_PREFETCH(record->user);
    }
    for (const arrival *next = arrivals; next != end; next++) {
        brm_time wake;
        bool is_quick;
        meet(thread, next->record, at->first + next->slot);
        if (!is_plain) {
            adopt_agent(thread, at, next->slot);
        }
        if ((!is_plain && rings_alarm(thread)) || BRM_RARELY(next->route == NULL)) {
            visit_in_full(thread, at);
        } else if (brm_follow_route(thread, next->route, !is_plain, &wake) &&
                   brm_follow_place(thread, next->record, next->place, !is_plain, &wake,
                                    &is_quick)) {
            schedule(thread, at, next->slot, is_plain ? wake : with_alarm(thread, wake), is_quick);
            continue;
        } else {
            conclude(thread, at);
        }
        if (BRM_RARELY(thread->is_starved)) {
            while (++next != end) {
                postpone(at, brm_bit(next->slot));
            }
            return;
        }
    }
}

// Each loop has a function to itself, so that it has the registers to itself.
BRM_NO_INLINE static void update_run(brm_thread *thread, cursor *at, uint64_t agents)
{
    if (at->is_plain) {
        update_each(thread, at, agents, true);
    } else {
        update_each(thread, at, agents, false);
    }
}

BRM_NO_INLINE static void visit_run(brm_thread *thread, cursor *at, uint64_t agents)
{
    if (at->is_plain) {
        visit_each(thread, at, agents, true);
    } else {
        visit_each(thread, at, agents, false);
    }
}

// Whether an agent is asleep is not part of its state, so a budget must count only what it does.
static void visit_counting(brm_thread *thread, cursor *at, uint64_t agents)
{
    for (; agents != 0 && !thread->is_starved; agents &= agents - 1) {
        const brm_record *record = brm_record_in(at->page, brm_lowest_bit(agents));
        uint32_t effects = thread->effects;
        brm_pc pc = record->pc;
        visit_run(thread, at, agents & (0 - agents));
        thread->idle += thread->effects == effects && record->pc == pc;
    }
    postpone(at, agents);
}

// The members of a set that come before every one of its rival.
static uint64_t leading_run(uint64_t set, uint64_t rival_set)
{
    return set & (rival_set - 1) & ~rival_set;
}

// Returns the earliest of the timers that it set.
static int32_t sweep_agents(brm_thread *thread, brm_page *page, uint32_t first, uint64_t due)
{
    uint64_t quick = due & page->quick;
    uint64_t others = due & ~quick;
    // The game's own data for a large crowd is not in the cache, and may be in any order.
    for (uint64_t rest = thread->core->agent_count > LARGE_CROWD ? quick : 0; rest != 0;
         rest &= rest - 1) {
        BRM_PREFETCH(brm_record_in(page, brm_lowest_bit(rest))->user);
    }
    thread->call.now = thread->core->now - thread->core->epoch;
    adopt_plan(thread, brm_record_in(page, brm_lowest_bit(due)));
    cursor at = {page, first, BRM_NO_TICK,
                 !page->is_mixed && page->extras == NULL && thread->plan->memory == 0 &&
                     !thread->counts_actors};
    while ((quick | others) != 0 && !thread->is_starved) {
        uint64_t run = leading_run(quick, others);
        if (run != 0) {
            update_run(thread, &at, run);
            quick &= ~run;
        }
        run = leading_run(others, quick);
        if (run != 0 && !thread->is_starved) {
            (thread->counts_actors ? visit_counting : visit_run)(thread, &at, run);
            others &= ~run;
        }
    }
    postpone(&at, quick | others);
    return at.earliest;
}

// Finds the agents of a page that are due, and sends for the records of those that were asleep.
static void prepare_page(brm_thread *thread, uint32_t number)
{
    const brm_core *core = thread->core;
    brm_page_entry *entry = &core->pages[number];
    if (entry->earliest > core->tick) {
        return;
    }
    const char *following = (const char *)entry[number + 1 < core->page_count].page;
    for (size_t at = 0; at < sizeof(brm_page); at += CACHE_LINE) {
        BRM_PREFETCH(following + at);
    }
    const char *records = (const char *)brm_record_in(entry->page, 0);
    size_t stride = entry->page->stride;
    uint32_t count = 0;
    for (uint64_t woken = brm_fire_timers(entry, core->tick); woken != 0; woken &= woken - 1) {
        const char *record = records + brm_lowest_bit(woken) * stride;
        BRM_PREFETCH(record);
        BRM_PREFETCH(record + stride - 1);
        count++;
    }
    thread->woken += count;
}

static void file_timers(brm_thread *thread, uint32_t number, int32_t earliest)
{
    brm_core *core = thread->core;
    brm_page_entry *entry = &core->pages[number];
    entry->earliest = earliest < entry->earliest ? earliest : entry->earliest;
    entry->has_awake = entry->page->awake != 0;
    if (!core->is_parallel) {
        brm_reschedule_page(core, number);
    }
}

void brm_continue_visit(brm_thread *thread, const brm_op *op)
{
    uint32_t number = thread->call.agent.index / BRM_PAGE_AGENTS;
    cursor at = {thread->core->pages[number].page, number * BRM_PAGE_AGENTS, BRM_NO_TICK, false};
    brm_run(thread, op);
    thread->record->clean |= BRM_PLAIN_CLEAN;
    finish_unusual(thread);
    schedule(thread, &at, thread->call.agent.index - at.first, thread->wake, thread->is_quick);
    file_timers(thread, number, at.earliest);
}

static void sweep_page(brm_thread *thread, uint32_t number)
{
    brm_core *core = thread->core;
    brm_page *page = core->pages[number].page;
    uint64_t due = page->awake & brm_range_mask(thread->range, number);
    int32_t earliest = BRM_NO_TICK;
    if (due != 0) {
        thread->visited += brm_count_bits(due);
        earliest = sweep_agents(thread, page, number * BRM_PAGE_AGENTS, due);
    }
    file_timers(thread, number, earliest);
}

// Each page is prepared a turn ahead, while its records come from memory.
void brm_sweep(brm_thread *thread)
{
    brm_core *core = thread->core;
    uint32_t number = BRM_NO_BIT;
    thread->beat_gap = core->now - thread->range.previous;
    thread->overlay_stamp++;
    do {
        uint32_t from = number != BRM_NO_BIT ? number + 1 : thread->range.from / BRM_PAGE_AGENTS;
        uint32_t next = brm_next_active(core, thread->range, from);
        if (next != BRM_NO_BIT) {
            prepare_page(thread, next);
        }
        if (number != BRM_NO_BIT) {
            sweep_page(thread, number);
        }
        number = next;
    } while (number != BRM_NO_BIT);
    thread->record = NULL;
}
