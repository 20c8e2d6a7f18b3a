#include "tick/delivery.h"

#include "tick/always.h"
#include "tick/stopwatch.h"
#include "world/variables.h"

static brm_page *page_of(const brm_thread *thread)
{
    return brm_page_of(thread->core, thread->vm.call.agent.index);
}

static brm_waiting_post *post_after(const brm_thread *thread, const brm_waiting_post *post)
{
    return brm_post_at(page_of(thread)->inbox, post->next);
}

static const brm_event_slot *event_of(const brm_thread *thread, const brm_waiting_post *post)
{
    return &thread->plan->layout->events[post->event];
}

static void notify(brm_thread *thread, brm_notice_kind kind, const brm_event_slot *event)
{
    if (BRM_RARELY(thread->is_watched)) {
        brm_notify_value(thread, kind, BRM_NO_NODE, event->symbol->decl.name, brm_zero(BRM_NONE));
    }
}

// `post` is NULL for a lone one, here and below.
BRM_INLINE void finish(brm_thread *thread, const brm_event_slot *event, brm_waiting_post *post,
                       bool is_taken)
{
    if (post != NULL) {
        post->is_gone = true;
    }
    brm_count_post(thread->vm.record, event, -1);
    const brm_event_use *use = &thread->plan->event_uses[event->index];
    if (!is_taken && use->first_always == 0 && use->stopwatches == NULL) {
        notify(thread, BRM_NOTICE_DROP, event);
    }
}

// Makes the post present, unless an older one of its event is.
static void offer(brm_thread *thread, uint32_t event, brm_waiting_post *post)
{
    if (!thread->offers[event].is_present) {
        thread->offers[event] = (brm_offer){post, {BRM_NO_NODE, BRM_NO_NODE}, .is_present = true};
        thread->offered[thread->offer_count++] = event;
    }
}

// Returns whether it has a listener.
BRM_INLINE bool arrive(brm_thread *thread, const brm_event_slot *event, brm_waiting_post *post)
{
    const brm_event_use *use = &thread->plan->event_uses[event->index];
    bool is_hidden = post != NULL && brm_shows_when_taken(thread, event);
    thread->vm.effects++;
    thread->vm.record->clean = 0;
    notify(thread, BRM_NOTICE_EVENT, event);
    if (post != NULL) {
        post->has_arrived = true;
        if (event->symbol->keep > 0) {
            brm_set_post_deadline(post, event, brm_deadline(&thread->vm, event->symbol->keep));
        }
        if (!is_hidden) {
            memcpy(brm_field(thread->vm.record, event->fields), brm_post_data(post),
                   event->fields_size);
        }
    }
    if (BRM_RARELY(use->stopwatches != NULL)) {
        brm_restart_stopwatches(thread, use->stopwatches);
    }
    if (use->first_always != 0) {
        if (is_hidden) {
            brm_swap_post_data(thread->vm.record, event, post);
        }
        brm_run_always(thread, use->first_always);
        if (is_hidden) {
            brm_swap_post_data(thread->vm.record, event, post);
        }
    }
    if (use->has_listener) {
        offer(thread, event->index, post);
    } else if (event->symbol->keep == 0) {
        finish(thread, event, post, false);
    }
    return use->has_listener;
}

// Lets posts arrive up to the first that has a listener. Returns whether there was one.
static bool arrive_until_listener(brm_thread *thread)
{
    while (thread->next_post != 0 && !thread->vm.is_halted && !thread->is_starved) {
        brm_waiting_post *post = brm_post_at(page_of(thread)->inbox, thread->next_post);
        thread->next_post = post->next;
        if (arrive(thread, event_of(thread, post), post)) {
            return true;
        }
        brm_stay_awake(thread); // if the last pass is over, its guards have not seen this one
    }
    return false;
}

BRM_NO_INLINE static void begin_from_inbox(brm_thread *thread, const brm_inbox *inbox)
{
    thread->next_post = inbox->first[thread->vm.call.agent.index % BRM_PAGE_AGENTS];
    for (brm_waiting_post *post;
         (post = brm_post_at(inbox, thread->next_post)) != NULL && post->has_arrived;
         thread->next_post = post->next) {
        if (thread->vm.call.now >= brm_post_deadline(post, event_of(thread, post))) {
            finish(thread, event_of(thread, post), post, false);
        } else if (thread->plan->event_uses[post->event].has_listener) {
            offer(thread, post->event, post);
        }
    }
    arrive_until_listener(thread);
}

void brm_begin_delivery(brm_thread *thread)
{
    const brm_page *page = page_of(thread);
    thread->is_delivering = true;
    if (brm_first_post(page, thread->vm.call.agent.index) != NULL) {
        begin_from_inbox(thread, page->inbox);
    } else {
        arrive(thread, brm_counted_event(thread->vm.record, thread->plan->layout), NULL);
    }
    thread->vm.written = 0; // the pass to come sees it all
    thread->vm.wake = BRM_NEVER;
}

// The next kept post of the same event that has arrived, or NULL.
static brm_waiting_post *successor(const brm_thread *thread, const brm_waiting_post *post)
{
    brm_waiting_post *next = post_after(thread, post);
    while (next != NULL && next->has_arrived && (next->event != post->event || next->is_gone)) {
        next = post_after(thread, next);
    }
    return next != NULL && next->has_arrived ? next : NULL;
}

// Returns whether a post is present that was not.
static bool renew_offers(brm_thread *thread)
{
    bool has_new = false;
    uint32_t count = thread->offer_count;
    thread->offer_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brm_event_slot *event = &thread->plan->layout->events[thread->offered[i]];
        brm_offer was = thread->offers[event->index];
        bool is_kept = was.post != NULL && event->symbol->keep > 0;
        thread->offers[event->index].is_present = false;
        if (was.is_taken || !is_kept) {
            finish(thread, event, was.post, was.is_taken);
        }
        brm_waiting_post *next = !is_kept                             ? NULL
                                 : was.is_taken || was.is_turned_down ? successor(thread, was.post)
                                                                      : was.post;
        if (next != NULL) {
            has_new |= next != was.post;
            offer(thread, event->index, next);
        }
    }
    return has_new;
}

static void end_delivery(brm_thread *thread)
{
    brm_page *page = page_of(thread);
    uint32_t index = thread->vm.call.agent.index;
    for (uint32_t i = 0; i < thread->offer_count; i++) { // left by a visit that was cut short
        brm_offer *left = &thread->offers[thread->offered[i]];
        const brm_event_slot *event = &thread->plan->layout->events[thread->offered[i]];
        left->is_present = false;
        if (event->symbol->keep == 0) {
            finish(thread, event, left->post, false);
        }
    }
    bool has_posts = brm_unlink_gone_posts(page, index);
    brm_set_has_posts(page, index, thread->vm.record, has_posts);
    for (const brm_waiting_post *post = has_posts ? brm_first_post(page, index) : NULL;
         post != NULL; post = post_after(thread, post)) {
        // A post that is present brings an evaluation forward to every step.
        brm_wake_by(&thread->vm, post->has_arrived && !thread->vm.awaits_beat
                                     ? brm_post_deadline(post, event_of(thread, post))
                                     : 0);
    }
    if (thread->is_further_pass) { // it skipped nodes, whose guards have not seen what it did
        thread->vm.record->clean = 0;
        brm_stay_awake(thread);
    }
    thread->offer_count = 0;
    thread->is_delivering = thread->is_further_pass = false;
}

BRM_NO_INLINE static bool next_pass_from_inbox(brm_thread *thread)
{
    if (!(renew_offers(thread) || arrive_until_listener(thread)) || thread->vm.is_halted) {
        end_delivery(thread);
        return false;
    }
    thread->is_further_pass = true;
    thread->vm.beat_gap = 0;
    thread->vm.transitions = 0;
    thread->vm.pass = 0;
    thread->vm.record->clean = 0;
    return true;
}

bool brm_next_pass(brm_thread *thread)
{
    brm_page *page = page_of(thread);
    if (brm_first_post(page, thread->vm.call.agent.index) != NULL) {
        return next_pass_from_inbox(thread);
    }
    if (thread->offer_count > 0) {
        brm_offer *lone = &thread->offers[thread->offered[0]];
        lone->is_present = false;
        thread->offer_count = 0;
        finish(thread, &thread->plan->layout->events[thread->offered[0]], NULL, lone->is_taken);
    }
    brm_set_has_posts(page, thread->vm.call.agent.index, thread->vm.record, false);
    thread->is_delivering = false;
    return false;
}
