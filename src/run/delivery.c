#include "run/delivery.h"

#include "run/always.h"
#include "run/variables.h"
#include "run/visit.h"

static brm_page *page_of(const brm_lane *lane)
{
    return brm_page_of(lane->core, lane->call.agent.index);
}

static brm_waiting_post *post_after(const brm_lane *lane, const brm_waiting_post *post)
{
    return brm_post_at(page_of(lane)->inbox, post->next);
}

static const brm_event_slot *event_of(const brm_lane *lane, const brm_waiting_post *post)
{
    return &lane->plan->layout->events[post->event];
}

static void notify(brm_lane *lane, brm_notice_kind kind, const brm_event_slot *event)
{
    if (BRM_RARELY(lane->is_watched)) {
        brm_notify_value(lane, kind, BRM_NO_NODE, event->symbol->decl.name, brm_zero(BRM_NONE));
    }
}

// `post` is NULL for a lone one, here and below.
BRM_INLINE void finish(brm_lane *lane, const brm_event_slot *event, brm_waiting_post *post,
                       bool is_taken)
{
    if (post != NULL) {
        post->is_gone = true;
    }
    brm_count_post(lane->record, event, -1);
    if (!is_taken && lane->plan->hearings[event->index].first_always == 0) {
        notify(lane, BRM_NOTICE_DROP, event);
    }
}

// Makes the post present, unless an older one of its event is.
static void offer(brm_lane *lane, uint32_t event, brm_waiting_post *post)
{
    if (!lane->offers[event].is_present) {
        lane->offers[event] = (brm_offer){post, {BRM_NO_NODE, BRM_NO_NODE}, .is_present = true};
        lane->offered[lane->offer_count++] = event;
    }
}

void brm_swap_post_data(brm_lane *lane, const brm_event_slot *event, brm_waiting_post *post)
{
    brm_exchange_bytes(brm_field(lane->record, event->fields), brm_post_data(post),
                       event->fields_size);
}

// Returns whether it has a listener.
BRM_INLINE bool arrive(brm_lane *lane, const brm_event_slot *event, brm_waiting_post *post)
{
    const brm_hearing *hearing = &lane->plan->hearings[event->index];
    bool is_hidden = post != NULL && brm_shows_when_taken(lane, event);
    lane->effects++;
    lane->record->settled = 0;
    notify(lane, BRM_NOTICE_EVENT, event);
    if (post != NULL) {
        post->has_arrived = true;
        if (event->symbol->keep > 0) {
            brm_set_post_deadline(post, event, brm_deadline(lane, event->symbol->keep));
        }
        if (!is_hidden) {
            memcpy(brm_field(lane->record, event->fields), brm_post_data(post), event->fields_size);
        }
    }
    if (hearing->first_always != 0) {
        if (is_hidden) {
            brm_swap_post_data(lane, event, post);
        }
        brm_run_always(lane, hearing->first_always);
        if (is_hidden) {
            brm_swap_post_data(lane, event, post);
        }
    }
    if (hearing->has_listener) {
        offer(lane, event->index, post);
    } else if (event->symbol->keep == 0) {
        finish(lane, event, post, false);
    }
    return hearing->has_listener;
}

// Lets posts arrive up to the first that has a listener. Returns whether there was one.
static bool arrive_until_listener(brm_lane *lane)
{
    while (lane->next_post != 0 && !lane->is_halted && !lane->is_starved) {
        brm_waiting_post *post = brm_post_at(page_of(lane)->inbox, lane->next_post);
        lane->next_post = post->next;
        if (arrive(lane, event_of(lane, post), post)) {
            return true;
        }
        brm_stay_awake(lane); // if the last pass is over, its guards have not seen this one
    }
    return false;
}

BRM_NO_INLINE static void begin_from_inbox(brm_lane *lane, const brm_inbox *inbox)
{
    lane->next_post = inbox->first[lane->call.agent.index % BRM_PAGE_AGENTS];
    for (brm_waiting_post *post;
         (post = brm_post_at(inbox, lane->next_post)) != NULL && post->has_arrived;
         lane->next_post = post->next) {
        if (lane->call.now >= brm_post_deadline(post, event_of(lane, post))) {
            finish(lane, event_of(lane, post), post, false);
        } else if (lane->plan->hearings[post->event].has_listener) {
            offer(lane, post->event, post);
        }
    }
    arrive_until_listener(lane);
}

void brm_begin_delivery(brm_lane *lane)
{
    const brm_page *page = page_of(lane);
    lane->is_delivering = true;
    if (brm_first_post(page, lane->call.agent.index) != NULL) {
        begin_from_inbox(lane, page->inbox);
    } else {
        arrive(lane, brm_counted_event(lane->record, lane->plan->layout), NULL);
    }
    lane->written = 0; // the pass to come sees it all
    lane->wake = BRM_NEVER;
}

// The next kept post of the same event that has arrived, or NULL.
static brm_waiting_post *successor(const brm_lane *lane, const brm_waiting_post *post)
{
    brm_waiting_post *next = post_after(lane, post);
    while (next != NULL && next->has_arrived && (next->event != post->event || next->is_gone)) {
        next = post_after(lane, next);
    }
    return next != NULL && next->has_arrived ? next : NULL;
}

// Returns whether a post is present that was not.
static bool renew_offers(brm_lane *lane)
{
    bool has_new = false;
    uint32_t count = lane->offer_count;
    lane->offer_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const brm_event_slot *event = &lane->plan->layout->events[lane->offered[i]];
        brm_offer was = lane->offers[event->index];
        bool is_kept = was.post != NULL && event->symbol->keep > 0;
        lane->offers[event->index].is_present = false;
        if (was.is_taken || !is_kept) {
            finish(lane, event, was.post, was.is_taken);
        }
        brm_waiting_post *next = !is_kept                             ? NULL
                                 : was.is_taken || was.is_turned_down ? successor(lane, was.post)
                                                                      : was.post;
        if (next != NULL) {
            has_new |= next != was.post;
            offer(lane, event->index, next);
        }
    }
    return has_new;
}

static void end_delivery(brm_lane *lane)
{
    brm_page *page = page_of(lane);
    uint32_t index = lane->call.agent.index;
    for (uint32_t i = 0; i < lane->offer_count; i++) { // left by a visit that was cut short
        brm_offer *left = &lane->offers[lane->offered[i]];
        const brm_event_slot *event = &lane->plan->layout->events[lane->offered[i]];
        left->is_present = false;
        if (event->symbol->keep == 0) {
            finish(lane, event, left->post, false);
        }
    }
    bool has_posts = brm_unlink_gone_posts(page, index);
    brm_set_has_posts(page, index, lane->record, has_posts);
    for (const brm_waiting_post *post = has_posts ? brm_first_post(page, index) : NULL;
         post != NULL; post = post_after(lane, post)) {
        // A post that is present brings an evaluation forward to every step.
        brm_wake_by(lane, post->has_arrived && !lane->awaits_beat
                              ? brm_post_deadline(post, event_of(lane, post))
                              : 0);
    }
    if (lane->is_further_pass) { // it skipped nodes, whose guards have not seen what it did
        lane->record->settled = 0;
        brm_stay_awake(lane);
    }
    lane->offer_count = 0;
    lane->is_delivering = lane->is_further_pass = false;
}

BRM_NO_INLINE static bool next_pass_from_inbox(brm_lane *lane)
{
    if (!(renew_offers(lane) || arrive_until_listener(lane)) || lane->is_halted) {
        end_delivery(lane);
        return false;
    }
    lane->is_further_pass = true;
    lane->beat_gap = 0;
    lane->transitions = 0;
    lane->pass = NULL;
    lane->record->settled = 0;
    return true;
}

bool brm_next_pass(brm_lane *lane)
{
    brm_page *page = page_of(lane);
    if (brm_first_post(page, lane->call.agent.index) != NULL) {
        return next_pass_from_inbox(lane);
    }
    if (lane->offer_count > 0) {
        brm_offer *lone = &lane->offers[lane->offered[0]];
        lone->is_present = false;
        lane->offer_count = 0;
        finish(lane, &lane->plan->layout->events[lane->offered[0]], NULL, lone->is_taken);
    }
    brm_set_has_posts(page, lane->call.agent.index, lane->record, false);
    lane->is_delivering = false;
    return false;
}
