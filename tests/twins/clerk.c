#include "clerk.h"

#include <stdlib.h>

static void enter_deed(const brm_call *call, bool is_paused)
{
    const game *self = call->user;
    brm_var var = brm_find_var(call->world, "deed");
    if (is_paused && self->ledger) {
        brm_value number;
        MUST(self, brm_get(call->world, call->agent, var, &number));
        MUST(self, brm_set(call->world, call->agent, var, brm_int(0))); // as in the other twin
        ledger_enter(self->ledger, self->ledger->deeds[number.as_int]);
    }
}

void bind_clerk(game *self)
{
    const brm_task_def stamp = {.size = sizeof stamp, .pause = enter_deed};
    MUST(self, brm_bind_task(self->world, "stamp", &stamp));
}

void hire_clerk(game *self)
{
    const brm_agent_def def = {.size = sizeof def, .tree = self->clerk_tree, .user = self};
    MUST(self, brm_spawn(self->world, &def, &self->progress.clerk));
    MUST(self, brm_step(self->world, self->epoch));
}

void tell_clerk(game *self, brm_world *world, deed coming)
{
    int number = self->ledger ? self->ledger->deed_count++ : 0;
    brm_agent clerk = self->progress.clerk;
    if (number == MAX_DEEDS) {
        abort();
    }
    if (self->ledger) {
        self->ledger->deeds[number] = coming;
    }
    // These fail only in a world that is being destroyed, whose clerk has gone.
    brm_set(world, clerk, brm_find_var(world, "deed"), brm_int(number));
    brm_pause(world, clerk);
    brm_resume(world, clerk);
}
