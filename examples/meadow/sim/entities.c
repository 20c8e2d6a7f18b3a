// Making, finding and removing entities.
#include <stdlib.h>

#include "state.h"

enum {
    FIRE_SECONDS = 8
};

bool entities_init(meadow *m, uint32_t creatures, uint32_t things)
{
    uint32_t first_thing = 1 + creatures;
    m->creatures = (region){1, 1, first_thing, 0};
    m->things = (region){first_thing, first_thing, first_thing + things, 0};
    m->entities = calloc(m->things.limit, sizeof *m->entities);
    m->has_orders = calloc(m->things.limit, 1);
    return m->entities && m->has_orders;
}

void entities_free(meadow *m)
{
    free(m->entities);
    free(m->has_orders);
}

static region *region_of(meadow *m, meadow_kind kind)
{
    return m->species[kind].is.walk_speed > 0 ? &m->creatures : &m->things;
}

// Other machines fill these slots too, so no list of the free ones is kept.
static meadow_id take_shared_id(const meadow *m)
{
    uint32_t count = m->things.end - m->first_shared;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = m->first_shared + (m->first_own + i) % count;
        const entity *old = &m->entities[slot];
        if (!old->exists) {
            return old->id ? old->id + (1U << SLOT_BITS) : slot;
        }
    }
    return 0;
}

// 0 if there is no room.
static meadow_id take_id(meadow *m, region *slots)
{
    if (slots == &m->things && m->first_shared) {
        return take_shared_id(m);
    }
    if (slots->first_free) {
        const entity *old = &m->entities[slots->first_free];
        slots->first_free = old->next_in_cell;
        return old->id + (1U << SLOT_BITS);
    }
    return slots->end < slots->limit ? slots->end++ : 0;
}

entity *entity_make(meadow *m, meadow_id id, meadow_kind kind, brm_vec3 position, meadow_id home)
{
    species *s = &m->species[kind];
    position.y = 0;
    if (s->has.tile) {
        position =
            (brm_vec3){(float)(int32_t)position.x + 0.5F, 0, (float)(int32_t)position.z + 0.5F};
    }
    entity *e = &m->entities[id & SLOT_MASK];
    *e = (entity){
        .position = position,
        .id = id,
        .flags = kind == MEADOW_FIRE ? MEADOW_BURNING : 0,
        .kind = (uint8_t)kind,
        .exists = true,
        .orders.facing = {0, 0, 1},
        .home = home,
        .birthplace = position,
        .health = s->is.health,
        .ordinal = s->spawned++,
        .look = "",
        .speech = "",
    };
    grid_add(m, e);
    apply_condition(m, e);
    if (!give_agent(m, e)) {
        meadow_remove(m, id);
        return NULL;
    }
    if (kind == MEADOW_FIRE) {
        e->burns_until = m->steps + SECONDS(FIRE_SECONDS);
        nature_spread_fire(m, e);
    }
    return e;
}

meadow_id meadow_spawn(meadow *m, meadow_kind kind, brm_vec3 position, meadow_id home)
{
    if (kind >= m->species_count || !terrain_is_open(&m->land, position)) {
        return 0;
    }
    meadow_id id = take_id(m, region_of(m, kind));
    entity *made = id ? entity_make(m, id, kind, position, home) : NULL;
    if (!made) {
        return 0;
    }
    made->is_new = true;
    return id;
}

void meadow_remove(meadow *m, meadow_id id)
{
    entity *e = entity_by_id(m, id);
    if (!e) {
        return;
    }
    meadow_attach(m, id, (brm_agent){0});
    let_out(m, e);
    while (e->first_inside) {
        leave_container(m, entity_by_id(m, e->first_inside));
    }
    leave_container(m, e);
    set_flags(m, e, e->flags | MEADOW_HIDDEN);
    region *slots = region_of(m, e->kind);
    *e = (entity){.id = id, .next_in_cell = slots->first_free};
    slots->first_free = id & SLOT_MASK;
}

bool meadow_teleport(meadow *m, meadow_id id, brm_vec3 position)
{
    entity *e = entity_by_id(m, id);
    if (!e || !is_creature(m, e) || !terrain_is_open(&m->land, position)) {
        return false;
    }
    grid_move(m, e, position);
    // Its tasks may be asleep on a course that no longer holds.
    if (e->agent.generation) {
        brm_wake(m->world, e->agent);
    }
    return true;
}

static meadow_view view_of(const meadow *m, const entity *e)
{
    return (meadow_view){
        .id = e->id,
        .kind = e->kind,
        .position = e->position,
        .facing = e->orders.facing,
        .flags = e->flags,
        .health = e->health,
        .home = e->home,
        .agent = e->agent,
        .look = e->look,
        .deed = e->orders.slow.rule ? e->orders.slow.rule->name : "",
        .speech = m->steps < e->speaks_until ? e->speech : "",
    };
}

bool meadow_look(const meadow *m, meadow_id id, meadow_view *view)
{
    const entity *e = entity_by_id(m, id);
    if (e) {
        *view = view_of(m, e);
    }
    return e != NULL;
}

meadow_id meadow_next(const meadow *m, meadow_id id)
{
    for (uint32_t slot = (id & SLOT_MASK) + 1; slot < m->things.end; slot++) {
        if (slot >= m->creatures.end && slot < m->things.begin) {
            slot = m->things.begin - 1;
        } else if (m->entities[slot].exists) {
            return m->entities[slot].id;
        }
    }
    return 0;
}

meadow_id meadow_first(const meadow *m, meadow_kind kind)
{
    meadow_id id = meadow_next(m, 0);
    while (id && m->entities[id & SLOT_MASK].kind != kind) {
        id = meadow_next(m, id);
    }
    return id;
}

typedef struct viewer {
    const meadow *m;
    void (*visit)(void *context, const meadow_view *view);
    void *context;
} viewer;

static void show_to_viewer(void *context, entity *e)
{
    const viewer *v = context;
    meadow_view view = view_of(v->m, e);
    v->visit(v->context, &view);
}

void meadow_each_within(const meadow *m, brm_vec3 low, brm_vec3 high,
                        void (*visit)(void *context, const meadow_view *view), void *context)
{
    grid_each(m, low, high, show_to_viewer, &(viewer){m, visit, context});
}
