// A colony's life: its founding, its steps, the days and the raids.
#include <stdlib.h>

#include "../../../src/util/hash.h"
#include "state.h"

enum {
    DAY_STEPS = COLONY_DAY_SECONDS * COLONY_STEPS_PER_SECOND,
    NIGHTFALL = DAY_STEPS * 3 / 4,
};

brm_result check(colony *c, brm_result result, const char *cause)
{
    if (result != BRM_OK) {
        c->error = cause ? cause : brm_last_error(c->world);
    }
    return result;
}

const char *colony_last_error(const colony *c)
{
    return c && c->error ? c->error : "out of memory";
}

static void inform_all(colony *c, const char *variable, brm_value value)
{
    brm_set(c->world, (brm_agent){0}, brm_find_var(c->world, variable), value);
}

static brm_result found(colony *c)
{
    c->is.random = brm_mix(c->is.seed);
    c->is.next_raid = (50 + draw(c, 20)) * COLONY_STEPS_PER_SECOND;
    furnish(c);
    inform_all(c, "hearth", brm_vector(HEARTH));
    brm_result result = brm_group_create(c->world, &c->is.colonists);
    result = check(c, result == BRM_OK ? brm_group_create(c->world, &c->is.raiders) : result, NULL);
    for (int i = 0; result == BRM_OK && i < COLONISTS; i++) {
        thing *colonist;
        brm_vec3 position = {HEARTH.x - 1.5F + (float)(i % 4), 0, HEARTH.z + (i < 4 ? 0.0F : 1.0F)};
        result = add_person(c, COLONY_COLONIST, position, &colonist);
    }
    return result;
}

static brm_result create_world(colony *c)
{
    brm_world_def def = {.size = sizeof def,
                         .seed = c->is.seed,
                         .log = c->def.log,
                         .reset = c->def.reset,
                         .context = c->def.context};
    return check(c, brm_world_create(&def, &c->world), "out of memory");
}

static brm_result prepare(colony *c)
{
    return !c->def.prepare || c->def.prepare(c->def.context, c)
               ? BRM_OK
               : check(c, BRM_ERROR_ARGUMENT, "its brains were not loaded");
}

brm_result colony_create(const colony_def *def, colony **made)
{
    colony *c = *made = calloc(1, sizeof *c);
    if (!c) {
        return BRM_ERROR_MEMORY;
    }
    c->def = *def;
    c->is.seed = def->seed;
    brm_result (*const stages[])(colony *) = {
        read_save,    create_world,   create_paths, bind_people, bind_questions,
        bind_actions, compile_brains, load_trees,   prepare,     def->save ? restore : found};
    brm_result result = BRM_OK;
    for (size_t i = 0; result == BRM_OK && i < sizeof stages / sizeof *stages; i++) {
        result = stages[i](c);
    }
    return result;
}

void colony_destroy(colony *c)
{
    if (c) {
        c->def.story = NULL; // Loads that are dropped as the world ends are no part of it.
        brm_world_destroy(c->world);
        brm_senses_destroy(c->senses);
        brm_paths_destroy(c->paths);
        free_brains(c);
        free(c);
    }
}

static brm_result bring_raid(colony *c)
{
    static const brm_vec3 ways_in[] = {
        {38.5F, 0, 12.5F}, {1.5F, 0, 11.5F}, {26.5F, 0, 1.5F}, {15.5F, 0, 20.5F}};
    static const colony_kind party[] = {COLONY_BRUTE, COLONY_ARCHER, COLONY_THIEF, COLONY_BRUTE};
    brm_vec3 way = ways_in[draw(c, sizeof ways_in / sizeof *ways_in)];
    uint32_t count = colony_day(c) < 3 ? 3 : 4;
    c->is.next_raid = c->is.frame + (130 + draw(c, 80)) * COLONY_STEPS_PER_SECOND;
    brm_result result = BRM_OK;
    for (uint32_t i = 0; result == BRM_OK && i < count; i++) {
        thing *raider;
        brm_vec3 position = {way.x + (i % 2 ? 0.4F : -0.4F), 0, way.z + (i < 2 ? 0.4F : -0.4F)};
        result = add_person(c, party[i], position, &raider);
        if (raider && i == 0) {
            tell(c, COLONY_RAID_CAME, raider, NULL);
        }
    }
    return result;
}

void colony_call_raid(colony *c)
{
    c->is.next_raid = c->is.frame;
}

static void pass_time(colony *c)
{
    static const float rates[COLONY_KIND_COUNT] = {
        [COLONY_BUSH] = 1.0F / 130, [COLONY_OAK] = 1.0F / 400, [COLONY_CAMPFIRE] = -1.0F / 90};
    uint32_t hour = c->is.frame % DAY_STEPS;
    if (hour == 0 || hour == NIGHTFALL) {
        inform_all(c, "is_night", brm_bool(hour != 0));
        tell(c, hour == 0 ? COLONY_DAWNED : COLONY_NIGHT_FELL, NULL, NULL);
    }
    if (hour % COLONY_STEPS_PER_SECOND == 0) {
        EACH_THING (c, it) {
            it->growth = fminf(1, fmaxf(0, it->growth + rates[it->kind]));
        }
    }
}

static brm_result move_walkers(colony *c, brm_time elapsed)
{
    brm_result result = BRM_OK;
    for (uint32_t i = 0; result == BRM_OK && i < c->changed_count; i++) {
        const thing *it = colony_find(c, c->changed_cells[i]);
        result = brm_paths_set_cells(c->paths, (uint32_t)it->position.x, (uint32_t)it->position.z,
                                     1, 1, is_solid(it));
    }
    c->changed_count = 0;
    result = result == BRM_OK ? brm_paths_update(c->paths, elapsed) : result;
    return check(c, result, brm_paths_last_error(c->paths));
}

brm_result colony_step(colony *c)
{
    brm_time now = colony_now(c);
    pass_time(c);
    brm_result result = c->is.frame >= c->is.next_raid ? bring_raid(c) : BRM_OK;
    result = result == BRM_OK ? check(c, brm_step(c->world, now), NULL) : result;
    c->is.frame++;
    result = result == BRM_OK ? move_walkers(c, colony_now(c) - now) : result;
    return result == BRM_OK ? update_people(c) : result;
}

brm_world *colony_world(const colony *c)
{
    return c->world;
}

brm_time colony_now(const colony *c)
{
    return c->is.frame * BRM_SECOND / COLONY_STEPS_PER_SECOND;
}

uint32_t colony_day(const colony *c)
{
    return c->is.frame / DAY_STEPS + 1;
}

bool colony_is_night(const colony *c)
{
    return c->is.frame % DAY_STEPS >= NIGHTFALL;
}

uint64_t colony_hash(colony *c)
{
    uint64_t hash = 0;
    brm_hash(c->world, &hash);
    EACH_THING (c, it) {
        thing copy = *it;
        copy.agent.generation = 0; // A load may change these.
        hash = brm_hash_bytes(hash, &copy, sizeof copy);
    }
    return hash;
}
