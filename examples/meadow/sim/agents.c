// The link between an entity and the agent that drives it.
#include <stdlib.h>
#include <string.h>

#include "state.h"

enum {
    STOPS_AGENT = MEADOW_HIDDEN | MEADOW_SPENT | MEADOW_STEERED
};

meadow_id meadow_entity_of(const meadow *m, brm_agent agent)
{
    const entity *e = entity_of_agent(m, agent);
    return e ? e->id : 0;
}

// A brain that does not declare a variable refuses the write, which is as it should be.
void inform_agent(meadow *m, const entity *e, unsigned old_flags)
{
    if (!e->agent.generation) {
        return;
    }
    unsigned changed = old_flags ^ e->flags;
    if (changed & MEADOW_BURNING) {
        brm_set(m->world, e->agent, m->name.on_fire, brm_bool(e->flags & MEADOW_BURNING));
    }
    if (changed & MEADOW_SPOOKED) {
        brm_set(m->world, e->agent, m->name.haunted, brm_bool(e->flags & MEADOW_SPOOKED));
    }
    if (!is_creature(m, e)) {
        brm_set(m->world, e->agent, m->name.occupied, brm_bool(e->first_inside != 0));
    }
    if (e->flags & STOPS_AGENT && !(old_flags & STOPS_AGENT)) {
        brm_stop(m->world, e->agent);
    } else if (old_flags & STOPS_AGENT && !(e->flags & STOPS_AGENT)) {
        brm_restart(m->world, e->agent);
    }
}

static bool make_room_for(meadow *m, brm_agent agent)
{
    if (agent.index < m->agent_capacity) {
        return true;
    }
    size_t capacity = (size_t)agent.index + agent.index / 2 + 64;
    agent_link *links = realloc(m->links, capacity * sizeof *links);
    if (!links) {
        return false;
    }
    memset(links + m->agent_capacity, 0, (capacity - m->agent_capacity) * sizeof *links);
    m->links = links;
    m->agent_capacity = (uint32_t)capacity;
    return true;
}

static void drop_agent(meadow *m, entity *e)
{
    const meadow_species *s = &m->species[e->kind].is;
    brm_agent agent = e->agent;
    if (s->drop_agent) {
        s->drop_agent(s->context, m, e->id, agent);
    } else {
        brm_remove(m->world, agent);
    }
    if (entity_of_agent(m, agent) == e) {
        m->links[agent.index] = (agent_link){0, 0};
    }
    e->agent = (brm_agent){0};
    order_stop(e);
}

bool meadow_attach(meadow *m, meadow_id id, brm_agent agent)
{
    entity *e = entity_by_id(m, id);
    entity *driven = entity_of_agent(m, agent);
    if (!e || (driven && driven != e) || !make_room_for(m, agent)) {
        return false;
    }
    if (e->agent.generation && !driven) {
        drop_agent(m, e);
    }
    if (agent.generation) {
        e->agent = agent;
        m->links[agent.index] = (agent_link){id & SLOT_MASK, agent.generation};
        // The agent may have come from elsewhere, so nothing that it believes is taken as known.
        inform_agent(m, e, ~(unsigned)e->flags & ~(unsigned)STOPS_AGENT);
    }
    return true;
}

bool give_agent(meadow *m, entity *e)
{
    const meadow_species *s = &m->species[e->kind].is;
    brm_agent agent = {0};
    if (s->make_agent) {
        agent = s->make_agent(s->context, m, e->id);
    } else if (s->tree.id) {
        brm_agent_def def = {.size = sizeof def, .tree = s->tree, .seed = e->id};
        if (brm_spawn(m->world, &def, &agent) != BRM_OK) {
            return false;
        }
    }
    return !agent.generation || meadow_attach(m, e->id, agent);
}

void meadow_steer(meadow *m, meadow_id id, brm_vec3 direction, bool run)
{
    entity *e = entity_by_id(m, id);
    if (e && is_creature(m, e) && !(e->flags & MEADOW_REMOTE)) {
        set_flags(m, e, e->flags | MEADOW_STEERED);
        if (!(e->flags & (MEADOW_HIDDEN | MEADOW_SPENT))) {
            order_walk(m, e, direction, run);
        }
    }
}

void meadow_let_go(meadow *m, meadow_id id)
{
    entity *e = entity_by_id(m, id);
    if (e) {
        set_flags(m, e, e->flags & ~(unsigned)MEADOW_STEERED);
    }
}
