// An entity's flags and look, and all that follows from them.
#include <string.h>

#include "state.h"

enum {
    OUT_OF_ACTION = MEADOW_HIDDEN | MEADOW_SPENT,
    IN_MOTION = MEADOW_MOVING | MEADOW_RUNNING
};

static tag_set present_tags(const meadow *m, const entity *e)
{
    if (e->flags & OUT_OF_ACTION) {
        return e->kind == MEADOW_TRAP && !(e->flags & MEADOW_HIDDEN) ? m->tag.sprung : 0;
    }
    return m->species[e->kind].tags | (e->flags & MEADOW_BURNING ? m->tag.burning : 0) |
           (strcmp(e->look, "berries") == 0 ? m->tag.ripe : 0);
}

void apply_condition(meadow *m, entity *e)
{
    grid_set_tags(m, e, present_tags(m, e));
    unsigned tile = m->species[e->kind].has.tile;
    if (tile) {
        terrain_set(&m->land, e->position, e->flags & OUT_OF_ACTION ? 0 : tile);
    }
}

void set_flags(meadow *m, entity *e, unsigned flags)
{
    unsigned old_flags = e->flags;
    unsigned changed = old_flags ^ flags;
    if (changed & flags & MEADOW_HIDDEN) {
        grid_remove(m, e);
    } else if (changed & MEADOW_HIDDEN) {
        grid_add(m, e);
    }
    if (changed & (OUT_OF_ACTION | MEADOW_STEERED | MEADOW_REMOTE)) {
        order_stop(e);
        flags &= ~(unsigned)IN_MOTION;
    }
    e->flags = (uint16_t)flags;
    apply_condition(m, e);
    inform_agent(m, e, old_flags);
}

void set_look(meadow *m, entity *e, const char *look)
{
    bool is_change = strcmp(e->look, look) != 0;
    bool is_first = !e->look[0];
    e->look = look;
    apply_condition(m, e);
    if (is_change && !is_first) {
        story_report(m, MEADOW_SHOWED, e, NULL, look);
    }
}

void spend(meadow *m, entity *e)
{
    int seconds = m->species[e->kind].has.recovery_seconds;
    e->health = 0;
    e->recovers_at = seconds ? m->steps + SECONDS(seconds) : INT64_MAX;
    set_flags(m, e, e->flags | MEADOW_SPENT);
}

void go_inside(meadow *m, entity *e, entity *container, unsigned flags)
{
    grid_move(m, e, container->position);
    e->container = container->id;
    e->next_inside = container->first_inside;
    container->first_inside = e->id;
    set_flags(m, e, e->flags | MEADOW_HIDDEN | flags);
    inform_agent(m, container, container->flags);
}

void leave_container(meadow *m, entity *e)
{
    entity *container = entity_by_id(m, e->container);
    if (!container) {
        return;
    }
    meadow_id *link = &container->first_inside;
    while (*link != e->id) {
        link = &m->entities[*link & SLOT_MASK].next_inside;
    }
    *link = e->next_inside;
    e->container = e->next_inside = 0;
    inform_agent(m, container, container->flags);
}

void come_out(meadow *m, entity *e)
{
    const entity *container = entity_by_id(m, e->container);
    leave_container(m, e);
    set_flags(m, e, e->flags & ~(unsigned)(MEADOW_HIDDEN | MEADOW_CAUGHT));
    story_report(m, MEADOW_CAME_OUT, e, container, NULL);
}

bool let_out(meadow *m, entity *container)
{
    bool has_let_out = false;
    entity *resident = entity_by_id(m, container->first_inside);
    while (resident) {
        entity *next = entity_by_id(m, resident->next_inside);
        if (!(resident->flags & MEADOW_REMOTE)) {
            come_out(m, resident);
            has_let_out = true;
        }
        resident = next;
    }
    return has_let_out;
}
