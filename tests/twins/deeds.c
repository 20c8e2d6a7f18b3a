// What the game and its leaves do to agents. Leaves may be on any thread, so nothing here asserts.
#include <stdlib.h>

#include "clerk.h"

brm_agent pick_agent(const game *self, dice *luck)
{
    return self->progress.creatures[roll(luck, (int)self->progress.index_count)].handle;
}

static void welcome(brm_world *world, brm_agent agent, void *user)
{
    game *self = user;
    progress *now = &self->progress;
    if (agent.index >= MAX_INDEX) {
        abort();
    }
    now->creatures[agent.index] = (creature){.handle = agent, .spawned_in = now->step + 1};
    now->index_count = agent.index < now->index_count ? now->index_count : agent.index + 1;
    now->population++;
    mix(&now->digest, agent.index);
    mix(&now->digest,
        brm_set(world, agent, brm_find_var(world, "x"), brm_int((int32_t)agent.index % 5)));
    brm_agent_info info = {.size = sizeof info};
    if (self->ledger && !self->ledger->accounts[agent.index].handle.generation) {
        MUST(self, brm_describe_agent(world, agent, &info));
        ledger_enter(self->ledger, (deed){DEED_SPAWN, agent, info.group});
    }
}

brm_result spawn_creature(game *self, brm_world *world, dice *luck, brm_agent *handle)
{
    brm_agent_def def = {.size = sizeof def, .user = self, .spawned = welcome};
    def.tree = self->trees[one_in(luck, 5)];
    def.group = PICK(luck, self->progress.groups);
    brm_result result = brm_spawn(world, &def, handle);
    // With a handle it exists at once, and so gets the posts to many that are already queued.
    if (self->ledger && handle) {
        ledger_enter(self->ledger, (deed){DEED_SPAWN, *handle, def.group});
    }
    return result;
}

static brm_result send(game *self, brm_world *world, deed post)
{
    const event_shape *shape = &event_shapes[post.event];
    const brm_value data = brm_int(post.n);
    brm_event event = brm_find_event(world, shape->name);
    uint32_t count = shape->field != 0;
    tell_clerk(self, world, post);
    return post.kind == DEED_POST         ? brm_post(world, post.agent, event, &data, count)
           : post.kind == DEED_POST_GROUP ? brm_post_group(world, post.group, event, &data, count)
                                          : brm_post_all(world, event, &data, count);
}

brm_result post_to(game *self, brm_world *world, brm_agent agent, int event, int32_t n)
{
    return send(self, world, (deed){DEED_POST, agent, .event = event, .n = n});
}

// An agent that halts or removes itself goes no further in its step.
static void note_halt(game *self, brm_agent target)
{
    if (self->ledger) {
        self->ledger->accounts[target.index].is_due = false;
    }
}

static brm_result control(game *self, brm_world *world, dice *luck, brm_agent target)
{
    static brm_result (*const gentle[])(brm_world *, brm_agent) = {
        brm_pause, brm_resume, brm_resume, brm_resume, brm_wake, brm_rethink};
    int choice = roll(luck, 16);
    if (choice < 9) {
        return PICK(luck, gentle)(world, target);
    }
    if (choice < 12) {
        return brm_set_interval(world, target, one_in(luck, 2) ? 0 : random_span(luck));
    }
    note_halt(self, target);
    if (choice == 12) {
        return brm_set_tree(world, target, self->trees[one_in(luck, 4)]);
    }
    return choice == 13 ? brm_stop(world, target) : brm_restart(world, target);
}

brm_result meddle(game *self, brm_world *world, dice *luck, brm_agent target)
{
    deed done = {DEED_POST, target};
    done.group = PICK(luck, self->progress.groups);
    done.event = event_for_anyone((int)random_event(luck, self->seed));
    done.n = roll(luck, 1000);
    int choice = roll(luck, 16);
    if (choice == 0) {
        note_halt(self, target);
        tell_clerk(self, world, (deed){DEED_REMOVE, target});
        return brm_remove(world, target);
    }
    if (choice < 4) {
        done.kind = DEED_JOIN;
        tell_clerk(self, world, done);
        return brm_join(world, target, done.group);
    }
    if (choice < 9) {
        return control(self, world, luck, target);
    }
    if (one_in(luck, 2 + (int)self->crowd / 8)) {
        done.kind = one_in(luck, 3) ? DEED_POST_ALL : DEED_POST_GROUP;
    }
    return send(self, world, done);
}
