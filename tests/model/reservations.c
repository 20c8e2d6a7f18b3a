// Claims of entities.
#include "mind.h"

static int number_of(brm_entity entity)
{
    return (int)(entity >> 40);
}

static bool holds_beneath(const copy *at, brm_entity entity)
{
    bool found = at && at->entity == entity;
    for (int i = 0; at && i < at->child_count && !found; i++) {
        found = holds_beneath(at->children[i], entity);
    }
    return found;
}

static bool holds(const mind *self, brm_entity entity)
{
    return holds_beneath(self->tree, entity) || holds_beneath(self->body, entity);
}

void note_reservations(crowd *self)
{
    for (int i = 0; i < MAX_AGENTS && self->brain->features & WITH_DATA; i++) {
        for (int number = 1; number < ENTITY_COUNT; number++) {
            self->minds[i].held[number] = holds(&self->minds[i], (brm_entity)number << 40);
        }
    }
}

bool is_claimed(const mind *self, brm_entity entity)
{
    bool found = false;
    for (int i = 0; i < MAX_AGENTS; i++) {
        found = found || (i != self->number && self->crowd->minds[i].held[number_of(entity)]);
    }
    count_case(self, CASE_CLAIMED_BY_ANOTHER, found);
    return found;
}

static bool has_room(const mind *self, brm_entity entity, int max)
{
    int holders = 0;
    for (int i = 0; i < MAX_AGENTS; i++) {
        const mind *other = &self->crowd->minds[i];
        bool is_holder = other->held[number_of(entity)] || holds(other, entity);
        if (is_holder && other == self) {
            return true;
        }
        holders += is_holder;
    }
    return holders < max;
}

brm_status visit_reservation(mind *self, copy *at)
{
    if (!at->is_running) {
        brm_entity entity = evaluate(self, at, at->node->exprs[0]).as_entity;
        int max = int_or(self, at, 1, 1);
        if (!entity || !has_room(self, entity, max)) {
            count_case(self, CASE_RESERVATION_REFUSED, entity);
            return BRM_FAILURE;
        }
        count_case(self, CASE_RESERVATION_GRANTED, true);
        at->entity = entity;
    }
    brm_status status = visit(self, at->children[0]);
    at->entity = status == BRM_RUNNING ? at->entity : 0;
    return status;
}
