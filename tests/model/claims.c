// Places. A slot's home holds its count as the step began, and an agent's own copy adds its
// changes.
#include "mind.h"

static int *gains_of(mind *self, int slot)
{
    return &self->crowd->gains[slot][slot == VAR_GROUP_SLOT ? self->group : GROUP_COUNT];
}

static int own_change(mind *self, int slot)
{
    return self->vars[slot].as_int - home_of(self, slot)->as_int;
}

static int count_places(const copy *at, int slot)
{
    int count = at && at->has_place && at->node->subject == slot;
    for (int i = 0; at && i < at->child_count; i++) {
        count += count_places(at->children[i], slot);
    }
    return count;
}

void count_gains(mind *self)
{
    for (int slot = VAR_GROUP_SLOT; slot <= VAR_WORLD_SLOT; slot++) {
        int change = own_change(self, slot);
        *gains_of(self, slot) += change > 0 ? change : 0;
    }
}

void free_place(mind *self, copy *claim)
{
    if (claim->has_place) {
        claim->has_place = false;
        assign(self, NULL, claim->node->subject, brm_int(-1), true);
    }
}

brm_status visit_claim(mind *self, copy *at)
{
    int slot = at->node->subject;
    if (!at->is_running) {
        // Earlier agents cannot have taken a place that this one held as the step began.
        int own = own_change(self, slot) - count_places(self->incumbent, slot);
        int others = own < 0 ? 0 : *gains_of(self, slot);
        if (home_of(self, slot)->as_int + others + own >= int_or(self, at, 0, 1)) {
            return BRM_FAILURE;
        }
        at->has_place = true;
        assign(self, NULL, slot, brm_int(1), true);
    }
    brm_status status = at->awaited     ? await_exit(self, at)
                        : at->has_place ? visit(self, at->children[0])
                                        : interrupt(self, at, BRM_STOP_GUARD, BRM_FAILURE);
    if (status != BRM_RUNNING) {
        free_place(self, at);
    }
    return status;
}

static void move_places(mind *self, copy *at, brm_value *from, brm_value *to)
{
    if (at->is_running && at->node->kind == NODE_CLAIM && at->node->subject == VAR_GROUP_SLOT) {
        from->as_int -= at->has_place;
        at->has_place = to->as_int < int_or(self, at, 0, 1);
        to->as_int += at->has_place;
    }
    for (int i = 0; i < at->child_count; i++) {
        move_places(self, at->children[i], from, to);
    }
}

void change_group(mind *self, int group)
{
    if (self->group == group) {
        return;
    }
    brm_value *from = home_of(self, VAR_GROUP_SLOT);
    self->group = group;
    read_shared(self);
    move_places(self, self->tree, from, home_of(self, VAR_GROUP_SLOT));
    if (self->body) {
        move_places(self, self->body, from, home_of(self, VAR_GROUP_SLOT));
    }
}
