#include "world/sweep.h"

#include "tick/always.h"
#include "tick/delivery.h"
#include "tick/interpret.h"
#include "tick/listeners.h"
#include "world/schedule.h"
#include "world/thrash.h"

#define CACHE_LINE 64
#define LARGE_CROWD 65536
#define UNUSUAL_FLAGS \
    (BRM_AGENT_HAS_POSTS | BRM_AGENT_RETHINK | BRM_AGENT_WATCHED | BRM_AGENT_SLOWED)

BRM_INLINE void meet(brm_thread *thread, brm_record *record, uint32_t index)
{
    uint64_t handle = brm_u64_at(&(brm_agent){index, record->generation}); // one store, not two
    brm_put_u64_at(&thread->vm.call.agent, handle);
    thread->vm.call.user = record->user;
    thread->vm.record = record;
}

BRM_INLINE void adopt_code(brm_thread *thread, const brm_code *code)
{
    thread->vm.code = code;
    thread->vm.constants = code->constants;
}

BRM_INLINE void adopt_plan(brm_thread *thread, const brm_record *record)
{
    thread->plan = brm_plan_of(thread->core, record);
    adopt_code(thread, &thread->plan->code);
}

static void begin_watching(brm_thread *thread)
{
    if ((thread->vm.record->flags & BRM_AGENT_WATCHED) != 0) {
        thread->is_watched = true;
        adopt_code(thread, &thread->plan->watched_code);
    }
}

void brm_begin_agent(brm_thread *thread, uint32_t index)
{
    meet(thread, brm_record_at(thread->core, index), index);
    adopt_plan(thread, thread->vm.record);
    thread->vm.call.now = brm_clock_of(thread->core, index);
    thread->overlay_stamp++;
    brm_open_visit(thread);
    thread->is_watched = false;
    begin_watching(thread);
}

void brm_end_agent(brm_thread *thread)
{
    thread->vm.record = NULL;
    thread->vm.is_open = false;
    thread->is_watched = false;
}

BRM_INLINE brm_time with_alarm(const brm_thread *thread, brm_time wake)
{
    brm_time alarm =
        thread->plan->memory != 0 ? brm_load_time(thread->vm.record, thread->plan->memory) : 0;
    return alarm != 0 && alarm < wake ? alarm : wake;
}

BRM_INLINE void ring_alarm(brm_thread *thread)
{
    if (with_alarm(thread, BRM_NEVER) <= thread->vm.call.now) {
        brm_store_time(thread->vm.record, thread->plan->memory, 0);
        thread->vm.record->clean = 0;
    }
}

// A slowed agent lives on the beats of its interval, and a period's beat falls on the next of them.
// Returns whether this step has one.
static bool keep_slow_time(brm_thread *thread, brm_time interval)
{
    uint16_t phase = thread->vm.record->phase;
    brm_time previous = thread->vm.call.now - thread->vm.beat_gap;
    thread->vm.beat_now -= brm_since_beat(thread->vm.call.now, interval, phase);
    thread->vm.beat_gap =
        thread->vm.beat_now - (previous - brm_since_beat(previous, interval, phase));
    return thread->vm.beat_gap > 0;
}

static void announce_visit(brm_thread *thread)
{
    uint32_t index = thread->vm.call.agent.index;
    brm_watching *watching = &brm_page_of(thread->core, index)->watches[index % BRM_PAGE_AGENTS];
    brm_notice *notice = brm_notify(thread, index, BRM_NOTICE_VISIT, BRM_NO_NODE);
    if (notice != NULL) {
        notice->woken_by = (brm_wake_cause)watching->woken_by;
    }
    watching->woken_by = BRM_WOKEN_NOT;
}

BRM_INLINE void make_pass(brm_thread *thread)
{
    brm_run(&thread->vm, thread->vm.code->visits[thread->vm.record->pc]);
}

BRM_INLINE void close_visit(brm_thread *thread)
{
    // Whatever it has just written, the guards that it came to rest beneath have not seen.
    if (BRM_RARELY(thread->vm.written != 0) &&
        (thread->vm.written & thread->plan->wake_sets[thread->vm.record->pc]) != 0) {
        thread->vm.record->clean = 0;
        brm_stay_awake(thread);
    }
    thread->vm.is_open = false;
}

// From the end of the ordinary pass, if there was one.
BRM_INLINE void finish_unusual(brm_thread *thread)
{
    brm_record *record = thread->vm.record;
    while (thread->is_delivering && brm_next_pass(thread)) {
        if (!brm_holds_no_listener(thread, record->pc, BRM_NO_NODE)) {
            make_pass(thread);
        }
    }
    if (thread->vm.is_quick && (record->flags & UNUSUAL_FLAGS) != 0) {
        thread->vm.is_quick = false;
        brm_stay_awake(thread);
    }
    close_visit(thread);
    thread->vm.wake = with_alarm(thread, thread->vm.wake);
    if ((record->flags & (BRM_AGENT_SLOWED | BRM_AGENT_RETHINK)) == BRM_AGENT_SLOWED) {
        brm_time interval = brm_extra_at(thread->core, thread->vm.call.agent.index)->interval;
        brm_time beat = brm_next_beat(thread->vm.call.now, interval, record->phase);
        thread->vm.wake = thread->vm.wake > beat ? thread->vm.wake : beat;
    }
    thread->is_watched = thread->is_rethinking = false;
    adopt_code(thread, &thread->plan->code);
}

BRM_INLINE void make_passes(brm_thread *thread)
{
    brm_record *record = thread->vm.record;
    brm_time gap = thread->vm.beat_gap;
    bool is_due =
        (record->flags & BRM_AGENT_SLOWED) == 0 ||
        keep_slow_time(thread, brm_extra_at(thread->core, thread->vm.call.agent.index)->interval);
    if ((record->flags & BRM_AGENT_RETHINK) != 0) {
        brm_set_flags(record, BRM_AGENT_RETHINK, 0);
        thread->vm.beat_gap = BRM_NEVER;
        thread->is_rethinking = true;
        is_due = true;
    }
    if (record->pc == brm_before(0) && thread->vm.call.now < brm_first_step(thread)) {
        brm_wake_by(&thread->vm, brm_first_step(thread)); // its posts wait with it
    } else if (is_due) {
        begin_watching(thread);
        if (thread->is_watched) {
            announce_visit(thread);
        }
        if (BRM_RARELY(thread->plan->first_every != 0)) {
            brm_run_every(thread);
        }
        if ((record->flags & BRM_AGENT_HAS_POSTS) != 0 && !thread->vm.is_halted) {
            brm_begin_delivery(thread);
        }
        if (BRM_RARELY(thread->plan->has_background_work) && !thread->vm.is_halted) {
            brm_run_stopwatches(thread);
        }
        if (!thread->vm.is_halted) {
            make_pass(thread);
        }
    } else {
        brm_stay_awake(thread);
    }
    finish_unusual(thread);
    thread->vm.beat_gap = gap;
}

// Where a sweep has got to. Below, a *plain* page has one tree, one clock and no alarms.
typedef struct cursor {
    brm_page *page;
    uint32_t first; // its first index
    int32_t earliest;
} cursor;

// Records what a visit decided.
BRM_INLINE void schedule(const brm_thread *thread, cursor *at, uint32_t slot, brm_time wake,
                         bool is_quick)
{
    brm_page *page = at->page;
    if (wake <= thread->vm.call.now) {
        page->timers[slot] = BRM_NO_TIMER;
        return;
    }
    if (is_quick) {
        page->quick |= brm_bit(slot);
    } else {
        page->awake &= ~brm_bit(slot);
    }
    int32_t timer = brm_timer_after(thread->core, wake - thread->vm.call.now);
    page->timers[slot] = timer;
    at->earliest = timer < at->earliest ? timer : at->earliest;
}

BRM_INLINE void conclude(brm_thread *thread, cursor *at, uint32_t slot, bool is_plain)
{
    close_visit(thread);
    schedule(thread, at, slot, is_plain ? thread->vm.wake : with_alarm(thread, thread->vm.wake),
             thread->vm.is_quick);
}

BRM_NO_INLINE static void visit_unusual(brm_thread *thread, cursor *at)
{
    brm_open_visit(thread);
    make_passes(thread);
    schedule(thread, at, thread->vm.call.agent.index - at->first, thread->vm.wake,
             thread->vm.is_quick);
}

// For an agent on a page that is not plain.
BRM_INLINE void adopt_agent(brm_thread *thread, const cursor *at, uint32_t slot)
{
    const brm_extra *extras = at->page->extras;
    adopt_plan(thread, thread->vm.record);
    thread->vm.call.now =
        thread->core->now - thread->core->epoch - (extras != NULL ? extras[slot].lag : 0);
}

// The timer that it has is its guards'.
static void fall_asleep(const brm_thread *thread, cursor *at, const brm_op *update)
{
    uint32_t slot = thread->vm.call.agent.index - at->first;
    int32_t *timer = &at->page->timers[slot];
    int32_t own = brm_timer_after(thread->core, thread->vm.asleep_until - thread->vm.call.now);
    brm_put_time_at(brm_operand_at(thread, update, 0), thread->vm.asleep_until);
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

// Goes on from a quick update that has ended its task, or done what the guards might mind.
BRM_NO_INLINE static void finish_update(brm_thread *thread, cursor *at, const brm_op *update,
                                        brm_status status)
{
    brm_vm *vm = &thread->vm;
    uint32_t slot = vm->call.agent.index - at->first;
    brm_engage(thread);
    vm->skipped_guards = true;
    vm->status = status;
    if (status == BRM_RUNNING) {
        brm_schedule_update(vm, brm_operand_at(thread, update, 0), true);
    }
    brm_run(vm, status == BRM_RUNNING ? update + 1 : brm_jump(update));
    at->page->quick &= ~brm_bit(slot);
    conclude(thread, at, slot, false);
}

// Does just the UPDATE at which the agent rests, and looks at no guard. False if it went on from
// there.
BRM_INLINE bool update_quickly(brm_thread *thread, cursor *at, brm_record *record,
                               const brm_op *update)
{
    brm_vm *vm = &thread->vm;
    const brm_call_site *site = update->site;
    brm_aim_at_task(vm, record, site);
    brm_status status = site->update(&vm->call);
    if (BRM_RARELY(status != BRM_RUNNING || vm->is_open)) {
        finish_update(thread, at, update, status);
        return false;
    }
    if (BRM_USUALLY(vm->asleep_until == 0)) {
        return true;
    }
    if (vm->asleep_until > vm->call.now) {
        fall_asleep(thread, at, update);
    }
    return false;
}

BRM_INLINE void visit_in_full(brm_thread *thread, cursor *at, brm_record *record, uint32_t slot,
                              bool is_plain)
{
    if (!is_plain) {
        ring_alarm(thread);
    }
    if (BRM_RARELY((record->flags & UNUSUAL_FLAGS) != 0 ||
                   (!is_plain && thread->plan->has_background_work))) {
        visit_unusual(thread, at);
    } else {
        brm_open_visit(thread);
        brm_run(&thread->vm, thread->vm.code->visits[record->pc]);
        conclude(thread, at, slot, is_plain);
    }
}

BRM_INLINE void visit_each(brm_thread *thread, cursor *at, uint64_t agents, bool is_plain)
{
    char *records = (char *)brm_record_in(at->page, 0);
    size_t stride = at->page->stride;
    uint64_t quick = at->page->quick;
    uint32_t first = at->first;
    const brm_op **places = thread->vm.code->places;
    thread->vm.asleep_until = 0;
    for (; agents != 0; agents &= agents - 1) {
        uint32_t slot = brm_lowest_bit(agents);
        brm_record *record = (brm_record *)(records + slot * stride);
        meet(thread, record, first + slot);
        if (!is_plain) {
            adopt_agent(thread, at, slot);
            places = thread->vm.code->places;
        }
        if ((quick >> slot & 1) == 0) {
            visit_in_full(thread, at, record, slot, is_plain);
        } else if (update_quickly(thread, at, record, places[record->pc])) {
            continue;
        }
        thread->vm.asleep_until = 0;
        if (BRM_RARELY(thread->is_starved)) {
            postpone(at, agents & (agents - 1));
            return;
        }
    }
}

// Each loop has a function to itself, so that it has the registers to itself.
BRM_NO_INLINE static void visit_plain(brm_thread *thread, cursor *at, uint64_t agents)
{
    visit_each(thread, at, agents, true);
}

BRM_NO_INLINE static void visit_any(brm_thread *thread, cursor *at, uint64_t agents)
{
    visit_each(thread, at, agents, false);
}

// Whether an agent is asleep is not part of its state, so a budget must count only what it does.
static void visit_counting(brm_thread *thread, cursor *at, uint64_t agents)
{
    for (; agents != 0 && !thread->is_starved; agents &= agents - 1) {
        uint64_t agent = agents & (0 - agents);
        const brm_record *record = brm_record_in(at->page, brm_lowest_bit(agent));
        bool is_quick = (at->page->quick & agent) != 0;
        uint32_t effects = thread->vm.effects;
        brm_pc pc = record->pc;
        visit_any(thread, at, agent);
        thread->idle += !is_quick && thread->vm.effects == effects && record->pc == pc;
    }
    postpone(at, agents);
}

// Returns the earliest of the timers that it set.
static int32_t sweep_agents(brm_thread *thread, brm_page *page, uint32_t first, uint64_t due)
{
    // The game's own data for a large crowd is not in the cache, and may be in any order.
    for (uint64_t rest = thread->core->agent_count > LARGE_CROWD ? due : 0; rest != 0;
         rest &= rest - 1) {
        BRM_PREFETCH(brm_record_in(page, brm_lowest_bit(rest))->user);
    }
    if (thread->core->thrash.is_on) {
        brm_prefetch_thrash(thread->core, first, due);
    }
    thread->vm.call.now = thread->core->now - thread->core->epoch;
    adopt_plan(thread, brm_record_in(page, brm_lowest_bit(due)));
    cursor at = {page, first, BRM_NO_TIMER};
    if (thread->is_starved) {
        postpone(&at, due);
    } else if (thread->counts_actors) {
        visit_counting(thread, &at, due);
    } else if (!page->is_mixed && page->extras == NULL && thread->plan->memory == 0) {
        visit_plain(thread, &at, due);
    } else {
        visit_any(thread, &at, due);
    }
    return at.earliest;
}

// Finds the agents of a page that are due, and sends for the records of those that were asleep.
static void prepare_page(brm_thread *thread, uint32_t number)
{
    const brm_core *core = thread->core;
    brm_page_entry *entry = &core->pages[number];
    if (entry->earliest > core->timer_now) {
        return;
    }
    const char *following = (const char *)entry[number + 1 < core->page_count].page;
    for (size_t at = 0; at < sizeof(brm_page); at += CACHE_LINE) {
        BRM_PREFETCH(following + at);
    }
    const char *records = (const char *)brm_record_in(entry->page, 0);
    size_t stride = entry->page->stride;
    uint32_t count = 0;
    for (uint64_t woken = brm_fire_timers(entry, core->timer_now); woken != 0; woken &= woken - 1) {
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
    uint32_t number = thread->vm.call.agent.index / BRM_PAGE_AGENTS;
    cursor at = {thread->core->pages[number].page, number * BRM_PAGE_AGENTS, BRM_NO_TIMER};
    brm_run(&thread->vm, op);
    finish_unusual(thread);
    // A slowed agent was put to sleep until its beat, and may now be owed one sooner.
    if (BRM_RARELY((thread->vm.record->flags & BRM_AGENT_RETHINK) != 0)) {
        at.page->awake |= brm_bit(thread->vm.call.agent.index);
        brm_bitset_add(&thread->core->active_pages, number);
    }
    schedule(thread, &at, thread->vm.call.agent.index - at.first, thread->vm.wake,
             thread->vm.is_quick);
    file_timers(thread, number, at.earliest);
}

static void sweep_page(brm_thread *thread, uint32_t number)
{
    brm_core *core = thread->core;
    brm_page *page = core->pages[number].page;
    uint64_t due = page->awake & brm_range_mask(thread->range, number);
    int32_t earliest = BRM_NO_TIMER;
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
    thread->vm.beat_gap = core->now - thread->range.previous;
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
    thread->vm.record = NULL;
}
