// A meadow's life: making it, stepping it, and summing it up.
#include <stdlib.h>
#include <string.h>

#include "state.h"

static void find_names(meadow *m)
{
    m->name.on_fire = brm_find_var(m->world, "on_fire");
    m->name.haunted = brm_find_var(m->world, "haunted");
    m->name.occupied = brm_find_var(m->world, "occupied");
    m->name.is_day = brm_find_var(m->world, "is_day");
    m->name.is_night = brm_find_var(m->world, "is_night");
    m->name.is_spring = brm_find_var(m->world, "is_spring");
    m->name.is_winter = brm_find_var(m->world, "is_winter");
    m->name.gohome = brm_find_event(m->world, "gohome");
    m->name.picked = brm_find_event(m->world, "picked");
    m->name.hit = brm_find_event(m->world, "hit");
}

static brm_result create_world(meadow *m)
{
    brm_world_def def = {
        .size = sizeof def,
        .seed = m->def.seed,
        .log = m->def.log,
        .context = m->def.context,
        .jobs = m->def.jobs,
    };
    return brm_world_create(&def, &m->world);
}

static brm_result bring_to_life(meadow *m)
{
    find_names(m);
    if (m->def.prepare && !m->def.prepare(m->def.context, m)) {
        return BRM_ERROR_ARGUMENT;
    }
    sky_publish(m);
    return scenario_populate(m) ? BRM_OK : BRM_ERROR_MEMORY;
}

brm_result meadow_create(const meadow_def *def, meadow **out)
{
    static brm_result (*const stages[])(meadow *) = {
        scenario_lay_out, create_world, species_define_built_in,
        body_bind,        brains_load,  bring_to_life,
    };
    *out = NULL;
    meadow *m = calloc(1, sizeof *m);
    if (!m) {
        return BRM_ERROR_MEMORY;
    }
    m->def = *def;
    m->random = scramble(def->seed);
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++) {
        brm_result result = stages[i](m);
        if (result != BRM_OK) {
            meadow_destroy(m);
            return result;
        }
    }
    *out = m;
    return BRM_OK;
}

void meadow_destroy(meadow *m)
{
    if (!m) {
        return;
    }
    for (meadow_id id = m->entities ? meadow_next(m, 0) : 0; id; id = meadow_next(m, id)) {
        if (m->species[entity_by_id(m, id)->kind].is.drop_agent) {
            meadow_attach(m, id, (brm_agent){0});
        }
    }
    brm_world_destroy(m->world);
    brains_free(m);
    grid_free(m);
    entities_free(m);
    terrain_free(&m->land);
    free(m->links);
    free(m);
}

brm_result meadow_think(meadow *m)
{
    return brm_step(m->world, meadow_now(m));
}

void meadow_advance(meadow *m)
{
    orders_carry_out(m);
    nature_advance(m);
    m->steps++;
    sky_advance(m);
    scenario_direct(m);
}

brm_result meadow_step(meadow *m)
{
    brm_result result = meadow_think(m);
    meadow_advance(m);
    return result;
}

brm_time meadow_now(const meadow *m)
{
    return m->steps * BRM_SECOND / MEADOW_STEPS_PER_SECOND;
}

brm_vec3 meadow_size(const meadow *m)
{
    return (brm_vec3){(float)m->land.width, 0, (float)m->land.depth};
}

brm_world *meadow_world(const meadow *m)
{
    return m->world;
}

brm_body_def *meadow_body(meadow *m)
{
    return &m->body;
}

static uint64_t bits_of(float high, float low)
{
    uint32_t bits[2];
    memcpy(&bits[0], &high, sizeof high);
    memcpy(&bits[1], &low, sizeof low);
    return (uint64_t)bits[0] << 32 | bits[1];
}

static uint64_t fold(uint64_t hash, const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hash = scramble(hash + words[i] + 1);
    }
    return hash;
}

static uint64_t fold_entity(uint64_t hash, const entity *e)
{
    const uint64_t words[] = {
        e->id,
        e->kind,
        e->flags,
        e->tags,
        e->container,
        (uint32_t)e->health,
        bits_of(e->position.x, e->position.z),
        bits_of(e->orders.facing.x, e->orders.facing.z),
        bits_of(e->orders.speed, e->orders.has_end ? e->orders.end : 0),
        (uint64_t)(e->orders.slow.rule ? e->orders.slow_ends : 0),
        (uint64_t)e->burns_until,
        (uint64_t)e->spooked_until,
        (uint64_t)e->recovers_at,
    };
    for (const char *letter = e->look; *letter; letter++) {
        hash = scramble(hash + (unsigned char)*letter);
    }
    return fold(hash, words, sizeof words / sizeof *words);
}

uint64_t meadow_hash(meadow *m)
{
    uint64_t agents = 0;
    brm_hash(m->world, &agents);
    const uint64_t clocks[] = {(uint64_t)m->steps, (uint64_t)m->calendar, m->random};
    uint64_t hash = fold(fold(agents, clocks, 3), m->tallies, MEADOW_VERB_COUNT);
    for (meadow_id id = meadow_next(m, 0); id; id = meadow_next(m, id)) {
        hash = fold_entity(hash, entity_by_id(m, id));
    }
    return hash;
}
