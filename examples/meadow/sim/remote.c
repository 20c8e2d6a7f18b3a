// Entities that another machine owns.
#include "state.h"

// Enough to see a condition out, should the entity become this machine's.
enum {
    GRACE_SECONDS = 3
};

// How far apart machines begin in the spare room. It is prime, so that few begin at one place.
enum {
    SLOTS_PER_MACHINE = 97
};

void meadow_set_remote(meadow *m, meadow_id id, bool is_remote, brm_agent agent)
{
    entity *e = entity_by_id(m, id);
    if (!e) {
        return;
    }
    if (is_remote) {
        meadow_attach(m, id, (brm_agent){0});
        set_flags(m, e, (e->flags & ~(unsigned)MEADOW_STEERED) | MEADOW_REMOTE);
        return;
    }
    set_flags(m, e, e->flags & ~(unsigned)MEADOW_REMOTE);
    if (agent.generation) {
        meadow_attach(m, id, agent);
    } else if (!e->agent.generation) {
        give_agent(m, e);
    }
}

static entity *container_for(const meadow *m, const entity *e, unsigned flags)
{
    meadow_id id =
        flags & MEADOW_CAUGHT ? meadow_nearest(m, "trap sprung", e->position, 2) : e->home;
    return id == e->id ? NULL : entity_by_id(m, id);
}

void meadow_mirror(meadow *m, const meadow_view *view)
{
    entity *e = entity_by_id(m, view->id);
    if (!e) {
        return;
    }
    if (is_creature(m, e) && terrain_holds(&m->land, view->position)) {
        grid_move(m, e, view->position);
    }
    order_face(e, view->facing);
    e->health = view->health;

    unsigned own = MEADOW_STEERED | MEADOW_REMOTE;
    unsigned flags = (view->flags & (MEADOW_STEERED - 1U)) | (e->flags & own);
    unsigned gained = flags & ~(unsigned)e->flags;
    tick grace = m->steps + SECONDS(GRACE_SECONDS);
    e->burns_until = gained & MEADOW_BURNING ? grace : e->burns_until;
    e->spooked_until = gained & MEADOW_SPOOKED ? grace : e->spooked_until;
    e->recovers_at = gained & (MEADOW_SPENT | MEADOW_CAUGHT) ? grace : e->recovers_at;

    entity *container =
        gained & MEADOW_HIDDEN && is_creature(m, e) ? container_for(m, e, flags) : NULL;
    if (container) {
        go_inside(m, e, container, 0);
    } else if (!(flags & MEADOW_HIDDEN)) {
        leave_container(m, e);
    }
    set_flags(m, e, flags);
    const char *look = view->look ? brm_intern(m->world, view->look) : NULL;
    if (look) {
        set_look(m, e, look);
    }
}

void meadow_set_machine(meadow *m, uint32_t number)
{
    m->first_shared = m->first_shared ? m->first_shared : m->things.end;
    m->first_own = number * SLOTS_PER_MACHINE;
    m->things.end = m->things.limit;
}

meadow_id meadow_next_new_thing(meadow *m)
{
    for (uint32_t slot = m->first_shared; slot && slot < m->things.end; slot++) {
        entity *e = &m->entities[slot];
        if (e->is_new) {
            e->is_new = false;
            return e->id;
        }
    }
    return 0;
}

bool meadow_mirror_thing(meadow *m, const meadow_view *view)
{
    uint32_t slot = view->id & SLOT_MASK;
    if (!m->first_shared || slot < m->first_shared || slot >= m->things.end ||
        view->kind >= m->species_count || m->species[view->kind].is.walk_speed > 0) {
        return false;
    }
    entity *e = &m->entities[slot];
    if (!e->exists || e->id != view->id || e->kind != view->kind ||
        e->position.x != view->position.x || e->position.z != view->position.z) {
        meadow_remove(m, e->id);
        if (!terrain_is_open(&m->land, view->position) ||
            !entity_make(m, view->id, view->kind, view->position, 0)) {
            return false;
        }
    }
    if (!(view->flags & MEADOW_SPENT)) {
        set_flags(m, e, e->flags & ~(unsigned)MEADOW_SPENT);
    } else if (!(e->flags & MEADOW_SPENT)) {
        spend(m, e);
    }
    return true;
}
