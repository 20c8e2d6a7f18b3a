// A twin's world, and what its game does between steps.
#include "game.h"

#include "clerk.h"
#include "support/test.h"

void must_be_ok(const brm_world *world, brm_result result, const char *call)
{
    if (result != BRM_OK) {
        fail_msg("%s gave %s: %s", call, brm_result_name(result), brm_last_error(world));
    }
}

static void mix_log(void *context, const brm_log_entry *entry)
{
    game *self = context;
    mix(&self->progress.digest, entry->agent.index);
    mix_text(&self->progress.digest, entry->is_error ? "error" : entry->text);
}

// For a change of tree. Loads and reloads must lose nothing.
static void mix_reset(void *context, const brm_reset *reset)
{
    game *self = context;
    mix(&self->progress.digest, reset->agent.index);
    mix_text(&self->progress.digest, reset->what);
}

void open_world(game *self, const brm_program *program, brm_jobs jobs)
{
    const brm_world_def def = {.size = sizeof def,
                               .seed = self->seed,
                               .log = mix_log,
                               .context = self,
                               .jobs = jobs,
                               .reset = mix_reset,
                               .max_posts = self->max_posts};
    MUST(self, brm_world_create(&def, &self->world));
    bind_leaves(self);
    bind_clerk(self);
    MUST(self, brm_load(self->world, program, "main", &self->trees[0]));
    MUST(self, brm_load(self->world, program, "drone", &self->trees[1]));
    MUST(self, brm_load(self->world, program, "clerk", &self->clerk_tree));
}

void populate(game *self)
{
    dice luck = {self->seed};
    hire_clerk(self);
    for (int i = 1; i < GROUPS; i++) {
        MUST(self, brm_group_create(self->world, &self->progress.groups[i]));
    }
    for (uint32_t i = 0; i < self->crowd; i++) {
        MUST(self, spawn_creature(self, self->world, &luck, NULL));
    }
}

static brm_result give_input(game *self, dice *luck)
{
    brm_world *world = self->world;
    brm_agent agent = pick_agent(self, luck);
    int choice = roll(luck, 8);
    if (choice < 2) {
        const var_shape *var = &var_shapes[roll(luck, one_in(luck, 2) ? VAR_GROUP_SLOT : VAR_F)];
        return brm_set(world, agent, brm_find_var(world, var->name),
                       random_value(luck, var->initial.type));
    }
    if (choice < 4) {
        brm_result result = BRM_OK;
        for (int count = 1 + roll(luck, 6); count > 0; count--) {
            int event = (int)random_event(luck, self->seed);
            int32_t n = roll(luck, 1000);
            const brm_value data = brm_int(n);
            result = brm_post(world, agent, brm_find_event(world, event_shapes[event].name), &data,
                              event_shapes[event].field != 0);
            if (self->ledger) {
                ledger_enter_post(self->ledger, (deed){DEED_POST, agent, .event = event, .n = n},
                                  result);
            }
        }
        return result;
    }
    if (choice == 4) {
        return brm_finish(world, self->progress.creatures[agent.index].ticket,
                          one_in(luck, 3) ? BRM_FAILURE : BRM_SUCCESS);
    }
    if (choice == 5 && self->progress.population < self->crowd) {
        return spawn_creature(self, world, luck, NULL);
    }
    return meddle(self, world, luck, agent);
}

void give_inputs(game *self, dice *luck)
{
    for (int count = roll(luck, 6 + (int)self->crowd / 3); count > 0; count--) {
        brm_result result = give_input(self, luck);
        if (result != BRM_ERROR_STALE && result != BRM_ERROR_LIMIT) {
            MUST(self, result);
        }
        mix(&self->progress.digest, result);
    }
}

void rouse_all(game *self)
{
    brm_world *world = self->world;
    for (brm_agent agent = {0}; (agent = brm_next_agent(world, agent)).generation != 0;) {
        brm_agent_info info = {.size = sizeof info};
        MUST(self, brm_describe_agent(world, agent, &info));
        MUST(self, brm_resume(world, agent));
        MUST(self, brm_set_interval(world, agent, 0));
        MUST(self, info.is_stopped ? brm_restart(world, agent) : BRM_OK);
    }
}

brm_time pick_frame(const game *self, dice *luck)
{
    static const brm_time frames[] = {0, 1, 16667, 50000, 100000, 100000, 100000, 250000, 4200000};
    return self->is_regular ? 100 * BRM_MILLISECOND : PICK(luck, frames);
}

void take_step(game *self, brm_time frame, const brm_budget_def *budget)
{
    progress *now = &self->progress;
    now->now += frame;
    MUST(self, budget ? brm_step_within(self->world, self->epoch + now->now, budget)
                      : brm_step(self->world, self->epoch + now->now));
    brm_world_info info = {.size = sizeof info};
    MUST(self, brm_describe_world(self->world, &info));
    now->population = info.agents;
    now->step++;
}
