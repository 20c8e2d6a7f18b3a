#include "run/sweep.h"

#include "run/delivery.h"
#include "run/listeners.h"
#include "run/schedule.h"
#include "run/shortcut.h"

#define CACHE_LINE 64
#define LARGE_CROWD 65536
#define UNUSUAL_FLAGS \
    (BRM_AGENT_HAS_POSTS | BRM_AGENT_RETHINK | BRM_AGENT_WATCHED | BRM_AGENT_SLOWED)

BRM_INLINE void meet(brm_lane *lane, brm_record *record, uint32_t index)
{
    lane->call.agent.index = index;
    lane->call.user = record->user;
    lane->call.agent.generation = record->generation;
    lane->record = record;
}

BRM_INLINE void adopt_plan(brm_lane *lane, const brm_record *record)
{
    lane->plan = brm_plan_of(lane->core, record);
    lane->code = &lane->plan->code;
}

static void begin_watching(brm_lane *lane)
{
    lane->is_watched = (lane->record->flags & BRM_AGENT_WATCHED) != 0;
    lane->code = lane->is_watched ? &lane->plan->watched_code : &lane->plan->code;
}

void brm_attend(brm_lane *lane, uint32_t index)
{
    meet(lane, brm_record_at(lane->core, index), index);
    adopt_plan(lane, lane->record);
    lane->call.now = brm_clock_of(lane->core, index);
    lane->session++;
    brm_open_visit(lane);
    begin_watching(lane);
}

void brm_dismiss(brm_lane *lane)
{
    lane->record = NULL;
    lane->is_open = false;
    lane->is_watched = false;
}

BRM_INLINE brm_time with_alarm(const brm_lane *lane, brm_time wake)
{
    brm_time alarm = lane->plan->memory != 0 ? brm_load_time(lane->record, lane->plan->memory) : 0;
    return alarm != 0 && alarm < wake ? alarm : wake;
}

BRM_INLINE bool rings_alarm(brm_lane *lane)
{
    bool rings = with_alarm(lane, BRM_NEVER) <= lane->call.now;
    if (rings) {
        brm_store_time(lane->record, lane->plan->memory, 0);
        lane->record->settled = 0;
    }
    return rings;
}

// A slowed agent lives on the beats of its interval, and a period's beat falls on the next of them.
// Returns whether this step has one.
static bool keep_slow_time(brm_lane *lane, brm_time interval)
{
    uint16_t phase = lane->record->phase;
    brm_time previous = lane->call.now - lane->beat_gap;
    lane->beat_now -= brm_since_beat(lane->call.now, interval, phase);
    lane->beat_gap = lane->beat_now - (previous - brm_since_beat(previous, interval, phase));
    return lane->beat_gap > 0;
}

static void announce_visit(brm_lane *lane)
{
    uint32_t index = lane->call.agent.index;
    brm_watching *watching = &brm_page_of(lane->core, index)->watches[index % BRM_PAGE_AGENTS];
    brm_notice *notice = brm_notify(lane, index, BRM_NOTICE_VISIT, BRM_NO_NODE);
    if (notice != NULL) {
        notice->woken_by = (brm_wake_cause)watching->woken_by;
    }
    watching->woken_by = BRM_WOKEN_NOT;
}

BRM_INLINE void visit(brm_lane *lane)
{
    brm_run(lane, brm_open_strand(lane, lane->record->pc));
    lane->record->settled |= BRM_PLAIN_SETTLED;
}

BRM_INLINE void close_visit(brm_lane *lane)
{
    // Whatever it has just written, the guards that it came to rest beneath have not seen.
    if (BRM_RARELY(lane->written != 0) &&
        (lane->written & lane->plan->wake_sets[lane->record->pc]) != 0) {
        lane->record->settled = 0;
        brm_stay_awake(lane);
    }
    lane->is_open = false;
}

// From the end of the ordinary pass, if there was one.
BRM_INLINE void finish_unusual(brm_lane *lane)
{
    brm_record *record = lane->record;
    while (lane->is_delivering && brm_next_pass(lane)) {
        brm_run(lane, brm_reopen_strand(lane, record->pc));
    }
    if (lane->is_quick && (record->flags & UNUSUAL_FLAGS) != 0) {
        lane->is_quick = false;
        brm_stay_awake(lane);
    }
    close_visit(lane);
    lane->wake = with_alarm(lane, lane->wake);
    if ((record->flags & BRM_AGENT_SLOWED) != 0) {
        brm_time interval = brm_extra_at(lane->core, lane->call.agent.index)->interval;
        brm_time beat = brm_next_beat(lane->call.now, interval, record->phase);
        lane->wake = lane->wake > beat ? lane->wake : beat;
    }
    lane->is_watched = false;
    lane->code = &lane->plan->code;
}

BRM_INLINE void make_passes(brm_lane *lane)
{
    brm_record *record = lane->record;
    brm_time gap = lane->beat_gap;
    bool is_due = (record->flags & BRM_AGENT_SLOWED) == 0 ||
                  keep_slow_time(lane, brm_extra_at(lane->core, lane->call.agent.index)->interval);
    if ((record->flags & BRM_AGENT_RETHINK) != 0) {
        brm_set_flags(record, BRM_AGENT_RETHINK, 0);
        lane->beat_gap = BRM_NEVER;
        is_due = true;
    }
    if (record->pc == brm_before(0) && lane->call.now < brm_first_step(lane)) {
        brm_wake_by(lane, brm_first_step(lane)); // its posts wait with it
    } else if (is_due) {
        begin_watching(lane);
        if (lane->is_watched) {
            announce_visit(lane);
        }
        if ((record->flags & BRM_AGENT_HAS_POSTS) != 0) {
            brm_begin_delivery(lane);
        }
        if (!lane->is_halted) {
            visit(lane);
        }
    } else {
        brm_stay_awake(lane);
    }
    finish_unusual(lane);
    lane->beat_gap = gap;
}

// Where a sweep has got to. A *plain* page has one tree and one clock, and no alarms or budget.
typedef struct cursor {
    brm_page *page;
    uint32_t first; // its first index
    int32_t earliest;
    bool is_plain;
} cursor;

// Records what a visit decided.
BRM_INLINE void schedule(const brm_lane *lane, cursor *at, uint32_t seat, brm_time wake,
                         bool is_quick)
{
    brm_page *page = at->page;
    if (wake <= lane->call.now) {
        page->timers[seat] = BRM_NO_TICK;
        return;
    }
    if (is_quick) {
        page->quick |= brm_bit(seat);
    } else {
        page->awake &= ~brm_bit(seat);
    }
    int32_t timer = brm_tick_after(lane->core, wake - lane->call.now);
    page->timers[seat] = timer;
    at->earliest = timer < at->earliest ? timer : at->earliest;
}

BRM_NO_INLINE static void conclude(brm_lane *lane, cursor *at)
{
    close_visit(lane);
    schedule(lane, at, lane->call.agent.index - at->first, with_alarm(lane, lane->wake),
             lane->is_quick);
}

BRM_NO_INLINE static void visit_usual(brm_lane *lane, cursor *at)
{
    brm_open_visit(lane);
    visit(lane);
    conclude(lane, at);
}

BRM_NO_INLINE static void visit_unusual(brm_lane *lane, cursor *at)
{
    brm_open_visit(lane);
    make_passes(lane);
    schedule(lane, at, lane->call.agent.index - at->first, lane->wake, lane->is_quick);
}

BRM_INLINE void visit_in_full(brm_lane *lane, cursor *at)
{
    ((lane->record->flags & UNUSUAL_FLAGS) == 0 ? visit_usual : visit_unusual)(lane, at);
}

// For an agent on a page that is not plain. Returns its places to rest.
BRM_INLINE const brm_op **adopt_agent(brm_lane *lane, const cursor *at, uint32_t seat)
{
    const brm_extra *extras = at->page->extras;
    adopt_plan(lane, lane->record);
    lane->call.now =
        lane->core->now - lane->core->epoch - (extras != NULL ? extras[seat].epoch : 0);
    return lane->code->resumes;
}

// The timer that it has is its guards'.
static void fall_asleep(const brm_lane *lane, cursor *at, const brm_op *place)
{
    uint32_t seat = lane->call.agent.index - at->first;
    int32_t *timer = &at->page->timers[seat];
    int32_t own = brm_tick_after(lane->core, lane->asleep_until - lane->call.now);
    brm_store_time(lane->record, place->wake, lane->asleep_until);
    *timer = own < *timer ? own : *timer;
    at->earliest = *timer < at->earliest ? *timer : at->earliest;
    at->page->quick &= ~brm_bit(seat);
    at->page->awake &= ~brm_bit(seat);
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
BRM_INLINE void update_each(brm_lane *lane, cursor *at, uint64_t agents, bool is_plain)
{
    char *records = (char *)brm_record_in(at->page, 0);
    size_t stride = at->page->stride;
    const brm_op **places = lane->code->resumes;
    for (; agents != 0; agents &= agents - 1) {
        uint32_t seat = brm_lowest_bit(agents);
        brm_record *record = (brm_record *)(records + seat * stride);
        meet(lane, record, at->first + seat);
        const brm_op *place = (is_plain ? places : adopt_agent(lane, at, seat))[record->pc];
        if (!brm_update_in_shortcut(lane, record, place)) {
            at->page->quick &= ~brm_bit(seat);
            conclude(lane, at);
            if (BRM_RARELY(lane->is_starved)) {
                postpone(at, agents & (agents - 1));
                return;
            }
        } else if (BRM_RARELY(lane->asleep_until != 0) && lane->asleep_until > lane->call.now) {
            fall_asleep(lane, at, place);
        }
    }
}

// An agent that is about to be visited. `route` is NULL if the visit must be a full one.
typedef struct arrival {
    brm_record *record;
    const brm_op *place;
    const brm_leg *route;
    uint32_t seat;
} arrival;

// The agents' places are looked up first, all at once: that is a chain of loads, which would else
// start only after each mispredicted branch of the agent before.
BRM_INLINE void visit_each(brm_lane *lane, cursor *at, uint64_t agents, bool is_plain)
{
    arrival arrivals[BRM_PAGE_AGENTS];
    arrival *end = arrivals;
    const brm_op **places = lane->code->resumes;
    for (; agents != 0; agents &= agents - 1, end++) {
        uint32_t seat = brm_lowest_bit(agents);
        brm_record *record = brm_record_in(at->page, seat);
        const brm_op *place =
            (is_plain ? places : brm_plan_of(lane->core, record)->code.resumes)[record->pc];
        bool is_usual =
            (record->flags & UNUSUAL_FLAGS) == 0 && (record->settled & BRM_PLAIN_SETTLED) != 0;
        *end = (arrival){record, place, is_usual ? place->route : NULL, seat};
        BRM_PREFETCH(record->user);
    }
    for (const arrival *next = arrivals; next != end; next++) {
        brm_time wake;
        bool is_quick;
        meet(lane, next->record, at->first + next->seat);
        if (!is_plain) {
            adopt_agent(lane, at, next->seat);
        }
        if ((!is_plain && rings_alarm(lane)) || BRM_RARELY(next->route == NULL)) {
            visit_in_full(lane, at);
        } else if (brm_follow_route(lane, next->route, !is_plain, &wake) &&
                   brm_follow_place(lane, next->record, next->place, !is_plain, &wake, &is_quick)) {
            schedule(lane, at, next->seat, is_plain ? wake : with_alarm(lane, wake), is_quick);
            continue;
        } else {
            conclude(lane, at);
        }
        if (BRM_RARELY(lane->is_starved)) {
            while (++next != end) {
                postpone(at, brm_bit(next->seat));
            }
            return;
        }
    }
}

// Each loop has a function to itself, so that it has the registers to itself.
BRM_NO_INLINE static void update_run(brm_lane *lane, cursor *at, uint64_t agents)
{
    if (at->is_plain) {
        update_each(lane, at, agents, true);
    } else {
        update_each(lane, at, agents, false);
    }
}

BRM_NO_INLINE static void visit_run(brm_lane *lane, cursor *at, uint64_t agents)
{
    if (at->is_plain) {
        visit_each(lane, at, agents, true);
    } else {
        visit_each(lane, at, agents, false);
    }
}

// Whether an agent is asleep is not part of its state, so a budget must count only what it does.
static void visit_counting(brm_lane *lane, cursor *at, uint64_t agents)
{
    for (; agents != 0 && !lane->is_starved; agents &= agents - 1) {
        const brm_record *record = brm_record_in(at->page, brm_lowest_bit(agents));
        uint32_t effects = lane->effects;
        brm_pc pc = record->pc;
        visit_run(lane, at, agents & (0 - agents));
        lane->idle += lane->effects == effects && record->pc == pc;
    }
    postpone(at, agents);
}

// The members of a set that come before every one of its rival.
static uint64_t leading_run(uint64_t set, uint64_t rival_set)
{
    return set & (rival_set - 1) & ~rival_set;
}

// Returns the earliest of the timers that it set.
static int32_t sweep_agents(brm_lane *lane, brm_page *page, uint32_t first, uint64_t due)
{
    uint64_t quick = due & page->quick;
    uint64_t others = due & ~quick;
    // The game's own data for a large crowd is not in the cache, and may be in any order.
    for (uint64_t rest = lane->core->agent_count > LARGE_CROWD ? quick : 0; rest != 0;
         rest &= rest - 1) {
        BRM_PREFETCH(brm_record_in(page, brm_lowest_bit(rest))->user);
    }
    lane->call.now = lane->core->now - lane->core->epoch;
    adopt_plan(lane, brm_record_in(page, brm_lowest_bit(due)));
    cursor at = {page, first, BRM_NO_TICK,
                 !page->is_mixed && page->extras == NULL && lane->plan->memory == 0 &&
                     !lane->counts_actors};
    while ((quick | others) != 0 && !lane->is_starved) {
        uint64_t run = leading_run(quick, others);
        if (run != 0) {
            update_run(lane, &at, run);
            quick &= ~run;
        }
        run = leading_run(others, quick);
        if (run != 0 && !lane->is_starved) {
            (lane->counts_actors ? visit_counting : visit_run)(lane, &at, run);
            others &= ~run;
        }
    }
    postpone(&at, quick | others);
    return at.earliest;
}

// Finds the agents of a page that are due, and sends for the records of those that were asleep.
static void prepare_page(brm_lane *lane, uint32_t number)
{
    const brm_core *core = lane->core;
    brm_page_slot *slot = &core->pages[number];
    if (slot->earliest > core->tick) {
        return;
    }
    const char *following = (const char *)slot[number + 1 < core->page_count].page;
    for (size_t at = 0; at < sizeof(brm_page); at += CACHE_LINE) {
        BRM_PREFETCH(following + at);
    }
    const char *records = (const char *)brm_record_in(slot->page, 0);
    size_t stride = slot->page->stride;
    uint32_t count = 0;
    for (uint64_t woken = brm_fire_timers(slot, core->tick); woken != 0; woken &= woken - 1) {
        const char *record = records + brm_lowest_bit(woken) * stride;
        BRM_PREFETCH(record);
        BRM_PREFETCH(record + stride - 1);
        count++;
    }
    lane->woken += count;
}

static void file_timers(brm_lane *lane, uint32_t number, int32_t earliest)
{
    brm_core *core = lane->core;
    brm_page_slot *slot = &core->pages[number];
    slot->earliest = earliest < slot->earliest ? earliest : slot->earliest;
    slot->has_awake = slot->page->awake != 0;
    if (!core->is_parallel) {
        brm_reschedule_page(core, number);
    }
}

void brm_continue_visit(brm_lane *lane, const brm_op *op)
{
    uint32_t number = lane->call.agent.index / BRM_PAGE_AGENTS;
    cursor at = {lane->core->pages[number].page, number * BRM_PAGE_AGENTS, BRM_NO_TICK, false};
    brm_run(lane, op);
    lane->record->settled |= BRM_PLAIN_SETTLED;
    finish_unusual(lane);
    schedule(lane, &at, lane->call.agent.index - at.first, lane->wake, lane->is_quick);
    file_timers(lane, number, at.earliest);
}

static void sweep_page(brm_lane *lane, uint32_t number)
{
    brm_core *core = lane->core;
    brm_page *page = core->pages[number].page;
    uint64_t due = page->awake & brm_stretch_mask(lane->stretch, number);
    int32_t earliest = BRM_NO_TICK;
    if (due != 0) {
        lane->visited += brm_count_bits(due);
        earliest = sweep_agents(lane, page, number * BRM_PAGE_AGENTS, due);
    }
    file_timers(lane, number, earliest);
}

// Each page is prepared a turn ahead, while its records come from memory.
void brm_sweep(brm_lane *lane)
{
    brm_core *core = lane->core;
    uint32_t number = BRM_NO_BIT;
    lane->beat_gap = core->now - lane->stretch.previous;
    lane->session++;
    do {
        uint32_t from = number != BRM_NO_BIT ? number + 1 : lane->stretch.from / BRM_PAGE_AGENTS;
        uint32_t next = brm_next_active(core, lane->stretch, from);
        if (next != BRM_NO_BIT) {
            prepare_page(lane, next);
        }
        if (number != BRM_NO_BIT) {
            sweep_page(lane, number);
        }
        number = next;
    } while (number != BRM_NO_BIT);
    lane->record = NULL;
}
