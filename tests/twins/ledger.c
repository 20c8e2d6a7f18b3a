#include "ledger.h"

#include <string.h>

#include "support/test.h"

// NULL for a stale handle.
static account *find(ledger *self, brm_agent agent)
{
    account *found = &self->accounts[agent.index];
    return agent.generation && found->handle.generation == agent.generation ? found : NULL;
}

static void strike_out(account *owner, int place)
{
    owner->waiting_count--;
    memmove(&owner->waiting[place], &owner->waiting[place + 1],
            (size_t)(owner->waiting_count - place) * sizeof *owner->waiting);
}

void ledger_hear(ledger *self, brm_agent agent, int event, int32_t n)
{
    account *owner = find(self, agent);
    assert_non_null(owner);
    if (owner->waiting_count == 0) {
        fail_msg("agent %u heard %s(%d) with none waiting", agent.index, event_shapes[event].name,
                 n);
    }
    if (owner->waiting[0].event != event || owner->waiting[0].n != n) {
        fail_msg("agent %u heard %s(%d) in place of %s(%d)", agent.index, event_shapes[event].name,
                 n, event_shapes[owner->waiting[0].event].name, owner->waiting[0].n);
    }
    strike_out(owner, 0);
    owner->owed--;
    self->totals.heard++;
}

static void deliver(ledger *self, account *owner, const deed *post)
{
    const event_shape *shape = &event_shapes[post->event];
    uint32_t alike = 0;
    self->totals.sent++;
    for (int i = owner->waiting_count - 1; i >= 0; i--) {
        if (owner->waiting[i].event == post->event && shape->merges) {
            strike_out(owner, i);
            self->totals.merged++;
        } else {
            alike += owner->waiting[i].event == post->event;
        }
    }
    if (alike == self->max_posts) {
        self->totals.lost++;
        return;
    }
    owner->waiting[owner->waiting_count].event = post->event;
    owner->waiting[owner->waiting_count++].n = shape->field ? post->n : 0;
}

static bool same_group(brm_group a, brm_group b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

void ledger_enter(ledger *self, deed done)
{
    account *target = find(self, done.agent);
    if (done.kind == DEED_SPAWN) {
        assert_int_equal(self->accounts[done.agent.index].handle.generation, 0);
        self->accounts[done.agent.index] = (account){done.agent, done.group};
    } else if (done.kind == DEED_POST_GROUP || done.kind == DEED_POST_ALL) {
        for (account *each = self->accounts; each < self->accounts + MAX_INDEX; each++) {
            if (each->handle.generation &&
                (done.kind == DEED_POST_ALL || same_group(each->group, done.group))) {
                deliver(self, each, &done);
            }
        }
    } else if (target && done.kind == DEED_POST) {
        deliver(self, target, &done);
    } else if (target && done.kind == DEED_REMOVE) {
        self->totals.abandoned += (uint64_t)target->waiting_count;
        *target = (account){0};
    } else if (target && !same_group(target->group, done.group)) {
        target->has_moved = target->was_moved_in_step = true;
        target->group = done.group;
    }
}

void ledger_enter_post(ledger *self, deed post, brm_result result)
{
    uint64_t lost_before = self->totals.lost;
    const event_shape *shape = &event_shapes[post.event];
    // Kept posts that have been heard may still fill the room.
    if (result == BRM_ERROR_LIMIT && shape->keep && !shape->merges) {
        self->totals.sent++;
        self->totals.lost++;
    } else {
        ledger_enter(self, post);
    }
    assert_int_equal(result == BRM_ERROR_LIMIT, self->totals.lost > lost_before);
}

void ledger_begin_step(ledger *self, brm_world *world, bool has_budget)
{
    for (account *each = self->accounts; each < self->accounts + MAX_INDEX; each++) {
        brm_agent_info info = {.size = sizeof info};
        if (each->handle.generation) {
            assert_int_equal(brm_describe_agent(world, each->handle, &info), BRM_OK);
            each->is_due = !has_budget && !info.is_paused && !info.is_stopped && !info.interval;
            each->owed = each->waiting_count;
            each->was_moved_in_step = false;
        }
    }
}

void ledger_end_step(ledger *self, brm_world *world)
{
    self->deed_count = 0;
    uint32_t alive = 0;
    for (account *each = self->accounts; each < self->accounts + MAX_INDEX; each++) {
        if (each->is_due && each->owed) {
            fail_msg("agent %u has left %d posts unheard", each->handle.index, each->owed);
        }
        each->has_moved = each->is_due ? each->was_moved_in_step : each->has_moved;
        brm_agent_info info = {.size = sizeof info};
        if (each->handle.generation) {
            assert_int_equal(brm_describe_agent(world, each->handle, &info), BRM_OK);
            assert_true(same_group(info.group, each->group));
            alive++;
        }
    }
    brm_world_info info = {.size = sizeof info};
    assert_int_equal(brm_describe_world(world, &info), BRM_OK);
    assert_int_equal(info.agents, alive + 1); // with the clerk
    assert_int_equal(info.posts_lost, self->totals.lost);
}
