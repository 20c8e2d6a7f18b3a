// An agent's waiting posts, their arrival, and which nodes they are there for.
#include <string.h>

#include "mind.h"

#define NO_EVENT (-1) // for the blocks of `always every`
#define KIND(kind) ((uint64_t)1 << (kind))
#define LISTENERS (KIND(NODE_ON) | KIND(NODE_WAIT_FOR) | KIND(NODE_HANDLE))
#define HEARERS (LISTENERS | KIND(NODE_ALWAYS))

static void drop(mind *self, post *gone)
{
    self->post_count--;
    memmove(gone, gone + 1, (size_t)(self->posts + self->post_count - gone) * sizeof *gone);
}

static bool names(const copy *at, uint64_t kinds, int event)
{
    bool found = at && kinds & KIND(at->node->kind) && at->node->subject == event;
    for (int i = 0; at && i < at->child_count && !found; i++) {
        found = names(at->children[i], kinds, event);
    }
    return found;
}

static bool names_one_present(const mind *self, const copy *at, uint64_t kinds)
{
    for (int event = 0; event < EVENT_COUNT; event++) {
        if (self->events[event].post && names(at, kinds, event)) {
            return true;
        }
    }
    return false;
}

bool hears_event(const mind *self, const copy *at)
{
    return names_one_present(self, at, KIND(NODE_ON));
}

bool is_passed_over(const mind *self, const copy *at)
{
    return self->is_further && !names_one_present(self, at, LISTENERS);
}

static bool has_listener(const mind *self, int event)
{
    return names(self->tree, LISTENERS, event) || names(self->body, LISTENERS, event);
}

static post *oldest_waiting(mind *self, int event, int *count)
{
    post *oldest = NULL;
    *count = 0;
    for (int i = self->post_count - 1; i >= 0; i--) {
        if (self->posts[i].event == event) {
            oldest = &self->posts[i];
            ++*count;
        }
    }
    return oldest;
}

// Where nothing hears the event, only its latest data can matter, so the oldest post makes way.
bool receive_post(mind *self, int event, post_data data)
{
    int max_posts = self->crowd->game->script->max_posts;
    bool merges = event_shapes[event].merges;
    int count;
    post *oldest = oldest_waiting(self, event, &count);
    if (oldest && count == (merges ? 1 : max_posts ? max_posts : DEFAULT_MAX_POSTS)) {
        if (!merges && (names(self->tree, HEARERS, event) || names(self->body, HEARERS, event))) {
            return false;
        }
        // Until the next arrives, its fields may show the post that made way, or the one before.
        var_id field = event_shapes[event].field;
        self->is_unsure[field] |= field && !(event_shapes[event].keep && oldest->has_arrived);
        drop(self, oldest);
    }
    self->posts[self->post_count++] = (post){event, data};
    return true;
}

// Returns what the fields held.
static post_data show(mind *self, int event, post_data data)
{
    const event_shape *shape = &event_shapes[event];
    post_data shown = {self->vars[shape->field].as_int, self->vars[shape->goal]};
    if (shape->field) {
        self->vars[shape->field] = brm_int(data.n);
    }
    if (shape->goal) {
        self->vars[shape->goal] = data.goal;
    }
    return shown;
}

static void take(mind *self, copy *taker, int event)
{
    signal *present = &self->events[event];
    present->is_taken = true;
    present->taker = taker;
    show(self, event, present->post->data);
}

static bool take_if_owed(mind *self, copy *at)
{
    unsigned bit = 1U << at->node->subject;
    for (copy *above = at->parent; above; above = above->parent) {
        if (above->owed & bit && !above->awaited) {
            count_case(self, CASE_POST_OWED, true);
            above->owed &= ~bit;
            self->debtor = above;
            return true;
        }
    }
    return false;
}

bool take_if_there(mind *self, copy *at)
{
    // A `wait_for` takes the older post, and leaves one that is present to others.
    if (at->node->kind == NODE_WAIT_FOR && !at->is_running && take_if_owed(self, at)) {
        return true;
    }
    int event = at->node->subject;
    const copy *taker = self->events[event].taker;
    bool is_there = at->is_running || !taker;
    for (const copy *above = at->parent; above && at->node->kind == NODE_ON;
         above = above->parent) {
        is_there = is_there || above == taker;
    }
    is_there = is_there && self->events[event].post;
    if (is_there) {
        take(self, at, event);
    }
    return is_there || (!at->is_running && take_if_owed(self, at));
}

bool take_if_wanted(mind *self, copy *graph, copy *handler)
{
    int event = handler->node->subject;
    post_data shown = show(self, event, self->events[event].post->data);
    if (handler->node->exprs[0] && !holds_true(self, handler, 0)) {
        show(self, event, shown);
        self->events[event].is_turned_down = true;
        return false;
    }
    take(self, graph, event);
    return true;
}

// The child that a running node has got to, if it is of a kind that may wait to enter it; else -1.
static int next_to_enter(const copy *at)
{
    node_kind kind = at->node->kind;
    if (!at->is_running) {
        return -1;
    }
    if (kind >= NODE_SEQUENCE && kind <= NODE_RANKED_SELECTOR) {
        return at->order[at->at];
    }
    if (kind == NODE_COMPOSITE) {
        return at->at;
    }
    return kind == NODE_DECORATOR || kind == NODE_COMMIT ||
                   (kind >= NODE_LOOP && kind <= NODE_UNTIL_FAILURE)
               ? 0
               : -1;
}

// A tree that is yet to be entered has no parameters or locals, so its blocks get fresh ones.
static void fill_frames(mind *self, copy *call)
{
    if (!call || call->is_running) {
        return;
    }
    if (call->node->kind == NODE_CALL || call->node->kind == NODE_ARGUMENT) {
        fill_frames(self, call->parent);
    }
    if (call->node->kind == NODE_CALL) {
        fill_frame(self, call);
    }
}

static bool is_due(const mind *self, const node *block, int event)
{
    if (block->kind == NODE_ALWAYS) {
        return block->subject == event;
    }
    bool runs = event == NO_EVENT && (!self->has_stepped || is_on_beat(self, block->period));
    count_case(self, CASE_EVERY_RAN, runs);
    return runs;
}

static void run_always(mind *self, copy *at, int event, bool is_next)
{
    bool hears = at->node->kind == NODE_CALL && (at->is_running || is_next);
    for (int i = 1, heard = 0; hears && i < at->child_count; i++) {
        copy *block = at->children[i];
        if (!is_due(self, block->node, event)) {
            continue;
        }
        if (heard++ == 0) {
            fill_frames(self, at);
        }
        if (!block->node->exprs[0] || holds_true(self, block, 0)) {
            visit(self, block->children[0]);
        }
    }
    for (int i = 0; i < at->child_count; i++) {
        run_always(self, at->children[i], event,
                   hears || i == next_to_enter(at) || (is_next && at->node->kind == NODE_ARGUMENT));
    }
}

static void run_all_always(mind *self, int event)
{
    if (!self->has_ended) {
        run_always(self, self->tree, event, true);
    }
    if (self->body) {
        run_always(self, self->body, event, true);
    }
}

static void arrive(mind *self, post *next)
{
    brm_time keep = event_shapes[next->event].keep;
    next->has_arrived = true;
    self->is_unsure[event_shapes[next->event].field] = false;
    next->until = self->now + keep;
    post_data shown = show(self, next->event, next->data);
    notice_post(self, next->event);
    run_all_always(self, next->event);
    if (keep && has_listener(self, next->event)) {
        show(self, next->event, shown);
    }
}

// Returns whether one came that has a listener.
static bool let_posts_arrive(mind *self)
{
    for (post *next = self->posts; next < self->posts + self->post_count;) {
        if (next->has_arrived) {
            next++;
            continue;
        }
        arrive(self, next);
        if (has_listener(self, next->event)) {
            return true;
        }
        if (!event_shapes[next->event].keep) {
            drop(self, next);
        }
    }
    return false;
}

static post *oldest_present(mind *self, int event)
{
    for (post *at = self->posts; at < self->posts + self->post_count; at++) {
        if (at->event == event && at->has_arrived && !at->is_turned_down) {
            return at;
        }
    }
    return NULL;
}

// Returns whether a kept post has made way for the next of its event.
static bool pass_and_clear_up(mind *self)
{
    for (int event = 0; event < EVENT_COUNT; event++) {
        self->events[event] = (signal){oldest_present(self, event)};
    }
    make_pass(self);
    bool has_next = false;
    for (int event = 0; event < EVENT_COUNT; event++) {
        signal present = self->events[event];
        post *oldest = oldest_present(self, event);
        if (oldest && (present.is_taken || !event_shapes[event].keep)) {
            drop(self, oldest);
        } else if (oldest && present.is_turned_down) {
            oldest->is_turned_down = true;
        } else {
            continue;
        }
        has_next = has_next || oldest_present(self, event);
    }
    return has_next;
}

void make_passes(mind *self)
{
    for (int i = self->post_count - 1; i >= 0; i--) {
        self->posts[i].is_turned_down = false;
        if (self->posts[i].has_arrived && self->now >= self->posts[i].until) {
            drop(self, &self->posts[i]);
        }
    }
    run_all_always(self, NO_EVENT);
    let_posts_arrive(self);
    keep_watch(self);
    while (pass_and_clear_up(self) || let_posts_arrive(self)) {
        self->is_further = true;
    }
    self->is_further = false;
}
