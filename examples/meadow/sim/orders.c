// Taking an entity's orders, and carrying them out.
#include <math.h>

#include "state.h"

enum {
    SPEECH_SECONDS = 3,
    FRIGHT_RANGE = 6
};

bool order_face(entity *e, brm_vec3 direction)
{
    float length = sqrtf(direction.x * direction.x + direction.z * direction.z);
    if (!(length > 1e-6F && length < INFINITY)) {
        return false;
    }
    e->orders.has_end = false;
    e->orders.facing = (brm_vec3){direction.x / length, 0, direction.z / length};
    return true;
}

void order_stop(entity *e)
{
    e->orders.speed = 0;
    e->orders.run = false;
    e->orders.has_end = false;
    e->orders.slow.rule = NULL;
}

void order_walk(meadow *m, entity *e, brm_vec3 direction, bool run)
{
    order_stop(e);
    if (order_face(e, direction)) {
        const meadow_species *s = &m->species[e->kind].is;
        e->orders.speed = is_creature(m, e) && run ? s->run_speed : s->walk_speed;
        e->orders.run = run;
        m->has_orders[e->id & SLOT_MASK] = true;
    }
}

static float along_facing(const entity *e, brm_vec3 point)
{
    return point.x * e->orders.facing.x + point.z * e->orders.facing.z;
}

void order_halt_at(entity *e, brm_vec3 end)
{
    e->orders.has_end = true;
    e->orders.end = along_facing(e, end);
}

orders *order_news(meadow *m, entity *e)
{
    m->has_orders[e->id & SLOT_MASK] = true;
    e->orders.has_news = true;
    return &e->orders;
}

// What meets an obstacle at a slant slides along it.
static void walk(meadow *m, entity *e)
{
    brm_vec3 from = e->position;
    float stride = e->orders.speed / MEADOW_STEPS_PER_SECOND;
    if (e->orders.has_end) {
        float left = e->orders.end - along_facing(e, from);
        stride = left < stride ? (left > 0 ? left : 0) : stride;
    }
    brm_vec3 to = moved(from, e->orders.facing, stride);
    if ((int32_t)to.x == (int32_t)from.x && (int32_t)to.z == (int32_t)from.z && to.x >= 0 &&
        to.z >= 0) {
        e->position = to;
        return;
    }
    const brm_vec3 ways[] = {to, {to.x, 0, from.z}, {from.x, 0, to.z}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (terrain_can_walk(&m->land, from, ways[i])) {
            grid_move(m, e, ways[i]);
            return;
        }
    }
}

static void note_flight(meadow *m, const entity *e)
{
    if (e->tags & m->tag.prey && !(e->flags & (MEADOW_BURNING | MEADOW_SPOOKED))) {
        brm_search search = {.center = e->position, .range = FRIGHT_RANGE};
        const entity *threat = grid_nearest(m, (tag_filter){m->tag.threat, 0}, &search, e);
        if (threat) {
            story_report(m, MEADOW_FLED, e, threat, NULL);
        }
    }
}

static void move_entity(meadow *m, entity *e)
{
    unsigned old_flags = e->flags;
    unsigned flags = old_flags & ~(unsigned)(MEADOW_MOVING | MEADOW_RUNNING);
    if (e->orders.speed > 0) {
        flags |= e->orders.run ? MEADOW_MOVING | MEADOW_RUNNING : MEADOW_MOVING;
    }
    e->flags = (uint16_t)flags;
    if (flags & ~old_flags & MEADOW_RUNNING) {
        note_flight(m, e);
    }
    if (e->orders.speed > 0) {
        walk(m, e);
    }
}

static void deliver_news(meadow *m, entity *e)
{
    orders given = e->orders;
    bool has_ended = given.slow.rule && m->steps >= given.slow_ends;
    e->orders.look = e->orders.line = NULL;
    e->orders.instant.rule = NULL;
    e->orders.slow.rule = has_ended ? NULL : given.slow.rule;
    e->orders.has_news = e->orders.slow.rule != NULL;

    if (given.look) {
        set_look(m, e, given.look);
    }
    if (given.line) {
        e->speech = given.line;
        e->speaks_until = m->steps + SECONDS(SPEECH_SECONDS);
        story_report(m, MEADOW_SAID, e, NULL, given.line);
    }
    if (given.instant.rule) {
        deed_attempt(m, e, given.instant);
    }
    if (has_ended) {
        bool is_done = deed_attempt(m, e, given.slow);
        brm_finish(m->world, given.ticket, is_done ? BRM_SUCCESS : BRM_FAILURE);
    }
}

static void carry_out_in(meadow *m, region slots)
{
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        if (!m->has_orders[slot]) {
            continue;
        }
        entity *e = &m->entities[slot];
        m->has_orders[slot] = e->orders.speed > 0 || e->orders.has_news;
        if (!(e->flags & MEADOW_REMOTE)) {
            move_entity(m, e);
        }
        if (e->orders.has_news) {
            deliver_news(m, e);
        }
    }
}

void orders_carry_out(meadow *m)
{
    carry_out_in(m, m->creatures);
    carry_out_in(m, m->things);
}
